package geom

import (
	"math"

	"github.com/acreplay/acreplay/sim/wire"
)

// Facing returns the orientation of a heading, in degrees clockwise from north (POS-9).
func Facing(heading float32) wire.Quat {
	sin, cos := sinCos(mul(float64(heading), math.Pi/360))
	return wire.Quat{float32(cos), 0, 0, float32(0 - sin)}
}

// Heading returns the heading of an orientation, in [0, 360).
func Heading(q wire.Quat) float32 {
	east, north, _ := rotate(&q, 0, 1, 0)
	return compass(east, north)
}

// Bearing returns the heading along an offset, or 0 if that is nearly vertical.
func Bearing(offset wire.Vec3) float32 {
	if Length(wire.Vec3{offset[0], offset[1]}) < Epsilon {
		return 0
	}
	return compass(float64(offset[0]), float64(offset[1]))
}

func compass(east, north float64) float32 { return wrap(mul(atan2(east, north), 180/math.Pi)) }

// Wrap returns a heading in [0, 360).
func Wrap(heading float32) float32 { return wrap(float64(heading)) }

func wrap(degrees float64) float32 {
	if h := float32(degrees - mul(360, math.Floor(degrees/360))); h > 0 && h < 360 {
		return h
	}
	return 0
}

// Rotate takes a vector from a body's axes into the world's.
func Rotate(q wire.Quat, v wire.Vec3) wire.Vec3 {
	RotateInto(&v, &q, v[0], v[1], v[2])
	return v
}

// RotateInto is Rotate for work that is done in every frame.
func RotateInto(v *wire.Vec3, q *wire.Quat, right, ahead, up float32) {
	x, y, z := rotate(q, float64(right), float64(ahead), float64(up))
	v[0], v[1], v[2] = float32(x), float32(y), float32(z)
}

func rotate(q *wire.Quat, x, y, z float64) (float64, float64, float64) {
	w, i, j, k := float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])
	tx, ty, tz := mul(2, mul(j, z)-mul(k, y)), mul(2, mul(k, x)-mul(i, z)), mul(2, mul(i, y)-mul(j, x))
	return x + mul(w, tx) + mul(j, tz) - mul(k, ty),
		y + mul(w, ty) + mul(k, tx) - mul(i, tz),
		z + mul(w, tz) + mul(i, ty) - mul(j, tx)
}

// Turn returns q turned clockwise about the body's own vertical. The
// quaternion is multiplied, so its sign follows its history (POS-9).
func Turn(q wire.Quat, radians float32) wire.Quat {
	sin, cos := sinCos(mul(float64(radians), 0.5))
	return product(widen(q), [4]float64{cos, 0, 0, -sin})
}

// Spin returns q rotated about a vector in world axes, by its length in radians.
func Spin(q wire.Quat, by wire.Vec3) wire.Quat {
	angle := math.Sqrt(square(by[0]) + square(by[1]) + square(by[2]))
	sin, cos := sinCos(mul(angle, 0.5))
	k := sin / angle
	return product([4]float64{cos, mul(float64(by[0]), k), mul(float64(by[1]), k), mul(float64(by[2]), k)}, widen(q))
}

func widen(q wire.Quat) [4]float64 {
	return [4]float64{float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])}
}

// product returns a·b, normalised.
func product(a, b [4]float64) wire.Quat {
	w := mul(a[0], b[0]) - mul(a[1], b[1]) - mul(a[2], b[2]) - mul(a[3], b[3])
	x := mul(a[0], b[1]) + mul(a[1], b[0]) + mul(a[2], b[3]) - mul(a[3], b[2])
	y := mul(a[0], b[2]) - mul(a[1], b[3]) + mul(a[2], b[0]) + mul(a[3], b[1])
	z := mul(a[0], b[3]) + mul(a[1], b[2]) - mul(a[2], b[1]) + mul(a[3], b[0])
	k := 1 / math.Sqrt(mul(w, w)+mul(x, x)+mul(y, y)+mul(z, z))
	return wire.Quat{float32(mul(w, k)), float32(mul(x, k)), float32(mul(y, k)), float32(mul(z, k))}
}
