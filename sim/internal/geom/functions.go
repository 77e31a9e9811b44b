package geom

import "math"

// The standard library's sines, arc tangents and powers give different bits on
// different machines. These use only +, -, *, / and the square root, which
// IEEE 754 fixes, and are good to about 1e-13: far below a float32's last bit.

// sinCos returns the sine and cosine of an angle in radians.
func sinCos(angle float64) (sin, cos float64) {
	quarters := math.Floor(mul(angle, 2/math.Pi) + 0.5)
	x := angle - mul(quarters, math.Pi/2)
	if !(math.Abs(x) < 1 && math.Abs(quarters) < 1<<52) {
		return 0, 1 // so large an angle has no fraction of a turn left
	}
	square := mul(x, x)
	sin, cos = 1, 1
	for _, k := range [...][2]float64{
		{1.0 / 210, 1.0 / 182}, {1.0 / 156, 1.0 / 132}, {1.0 / 110, 1.0 / 90},
		{1.0 / 72, 1.0 / 56}, {1.0 / 42, 1.0 / 30}, {1.0 / 20, 1.0 / 12}, {1.0 / 6, 1.0 / 2},
	} {
		sin = 1 - mul(mul(square, k[0]), sin)
		cos = 1 - mul(mul(square, k[1]), cos)
	}
	sin = mul(sin, x)
	switch int64(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// atan2 returns the angle of (x, y) in [-π, π], and 0 for the zero vector.
func atan2(y, x float64) float64 {
	small, large := math.Abs(y), math.Abs(x)
	steep := small > large
	if steep {
		small, large = large, small
	}
	t := small / large
	if !(t <= 1) {
		return 0
	}
	// Halving the angle twice brings the tangent below 0.2.
	for range 2 {
		t /= 1 + math.Sqrt(1+mul(t, t))
	}
	angle := mul(4, oddSeries(t, -1))
	if steep {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// oddSeries sums x + sign·x³/3 + x⁵/5 + ...: the arc tangent for -1, the area tangent for 1.
func oddSeries(x, sign float64) float64 {
	square, sum := mul(sign, mul(x, x)), 0.0
	for n := 19.0; n >= 1; n -= 2 {
		sum = 1/n + mul(square, sum)
	}
	return mul(x, sum)
}

// Decay returns base to the power of seconds, for a base held to [0, 1] and seconds in (0, 1].
func Decay(base, seconds float32) float32 {
	if !(base > 0) {
		return 0
	}
	fraction, exponent := math.Frexp(float64(min(base, 1)))
	if fraction < math.Sqrt2/2 {
		fraction, exponent = mul(fraction, 2), exponent-1
	}
	log := mul(2, oddSeries((fraction-1)/(fraction+1), 1)) + mul(float64(exponent), math.Ln2)
	x := mul(log, float64(seconds))
	doublings := math.Floor(mul(x, 1/math.Ln2) + 0.5)
	x -= mul(doublings, math.Ln2)
	sum := 1.0
	for n := 12.0; n >= 1; n-- {
		sum = 1 + mul(x/n, sum)
	}
	return float32(math.Ldexp(sum, int(doublings)))
}
