package movement

import (
	"math"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// epsilon is retail's tolerance for positions.
const epsilon float32 = 0.0002

// The sides of a landblock and of an outdoor cell, in metres.
const (
	blockSide = 192
	cellSide  = 24
)

var (
	axisNames     = [...]string{"x", "y", "z"}
	rotationNames = [...]string{"w", "x", "y", "z"}
)

func outdoors(cell sim.CellID) bool { return cell&0xFFFF >= 1 && cell&0xFFFF <= 0x40 }

// validCell is POS-3.
func validCell(cell sim.CellID) bool {
	low := cell & 0xFFFF
	return cell>>24 != 0xFF && cell>>16&0xFF != 0xFF && (outdoors(cell) || low >= 0x100 && low != 0xFFFE)
}

func squared(values []float32) (sum float64) {
	for _, v := range values {
		sum += float64(float64(v) * float64(v))
	}
	return sum
}

// heading is POS-9, in degrees from -180 to 180.
func heading(q [4]float32) float64 {
	w, x, y, z := float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])
	return math.Atan2(2*(x*y-w*z), w*w-x*x+y*y-z*z) * (180 / math.Pi)
}

// compass is heading as people read it, from 0 to 360.
func compass(q [4]float32) float64 { return math.Mod(heading(q)+360, 360) }

// apart returns the angle between two headings, the short way round.
func apart(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 360)) }

func abs(v float32) float32 { return max(v, -v) }

// sameOrigin and sameRotation are the two halves of POS-10.
func sameOrigin(a, b [3]float32) bool {
	return abs(a[0]-b[0]) <= epsilon && abs(a[1]-b[1]) <= epsilon && abs(a[2]-b[2]) <= epsilon
}

func sameRotation(a, b [4]float32) bool {
	return abs(a[0]-b[0]) < epsilon && abs(a[1]-b[1]) < epsilon && abs(a[2]-b[2]) < epsilon && abs(a[3]-b[3]) < epsilon
}

// firstUnequal returns the index of the first pair that differs, or -1. A NaN equals itself.
func firstUnequal(a, b []float32) int {
	for i := range a {
		if a[i] != b[i] && math.Float32bits(a[i]) != math.Float32bits(b[i]) {
			return i
		}
	}
	return -1
}

// sameMotion is == except that a NaN equals itself.
func sameMotion(a, b sim.Motion) bool {
	take := func(m *sim.Motion) [8]float32 {
		numbers := [8]float32{m.Forward.Speed, m.Sidestep.Speed, m.Turn.Speed, m.Omega[0], m.Omega[1], m.Omega[2], m.Ground, m.Heading}
		m.Forward.Speed, m.Sidestep.Speed, m.Turn.Speed, m.Omega, m.Ground, m.Heading = 0, 0, 0, [3]float32{}, 0, 0
		return numbers
	}
	x, y := take(&a), take(&b)
	return a == b && firstUnequal(x[:], y[:]) < 0
}

func isAt(o *sim.Object, p *wire.Position) bool {
	return o.Cell == p.Cell && o.Origin == p.Origin && o.Rotation == p.Rotation
}
