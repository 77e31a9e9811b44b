package geom

import (
	"math"

	"github.com/acreplay/acreplay/sim/wire"
)

// Add returns a + b.
func Add(a, b wire.Vec3) wire.Vec3 { return wire.Vec3{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Scale returns v times k.
func Scale(v wire.Vec3, k float32) wire.Vec3 {
	return wire.Vec3{float32(v[0] * k), float32(v[1] * k), float32(v[2] * k)}
}

// Length returns the length of v.
func Length(v wire.Vec3) float32 { return Norm(v[0], v[1], v[2]) }

// LengthSquared returns the square of that.
func LengthSquared(v wire.Vec3) float32 { return float32(square(v[0]) + square(v[1]) + square(v[2])) }

// Limit returns v, scaled down if it is longer than most.
func Limit(v wire.Vec3, most float32) wire.Vec3 {
	length := math.Sqrt(square(v[0]) + square(v[1]) + square(v[2]))
	if length <= float64(most) {
		return v
	}
	k := float64(most) / length
	return wire.Vec3{float32(float64(v[0]) * k), float32(float64(v[1]) * k), float32(float64(v[2]) * k)}
}

// Offset returns the vector from a to b, across landblocks (POS-7).
func Offset(a, b wire.Position) wire.Vec3 {
	x, y, z := Between(&a, &b)
	return wire.Vec3{x, y, z}
}

// Between is Offset for work that is done in every frame: Go keeps no array in registers.
func Between(a, b *wire.Position) (x, y, z float32) {
	ax, ay := Landblock(a.Cell)
	bx, by := Landblock(b.Cell)
	return float32(float64(landblockMetres*(bx-ax)) + float64(b.Origin[0]) - float64(a.Origin[0])),
		float32(float64(landblockMetres*(by-ay)) + float64(b.Origin[1]) - float64(a.Origin[1])),
		b.Origin[2] - a.Origin[2]
}

// Norm is Length for what Between returns.
func Norm(x, y, z float32) float32 { return float32(math.Sqrt(square(x) + square(y) + square(z))) }

// Distance returns the length of that vector.
func Distance(a, b wire.Position) float32 { return Norm(Between(&a, &b)) }

// Within reports whether Distance is at most so many metres. It spares most near pairs the square root.
func Within(a, b *wire.Position, metres float32) bool {
	const roundingRoom = 1
	alongAxes := Abs(b.Origin[0]-a.Origin[0]) + Abs(b.Origin[1]-a.Origin[1]) + Abs(b.Origin[2]-a.Origin[2])
	return a.Cell>>16 == b.Cell>>16 && alongAxes < metres-roundingRoom || Norm(Between(a, b)) <= metres
}

// Cylinder is a body's size.
type Cylinder struct{ Radius, Height float32 }

// CylinderDistance returns the gap between a mover and another body (POS-11).
func CylinderDistance(mover wire.Position, moverSize Cylinder, other wire.Position, otherSize Cylinder) float32 {
	radial := Distance(mover, other) - moverSize.Radius - otherSize.Radius
	vertical := other.Origin[2] - (mover.Origin[2] + moverSize.Height)
	if mover.Origin[2] > other.Origin[2] {
		vertical = mover.Origin[2] - (other.Origin[2] + otherSize.Height)
	}
	switch both := Length(wire.Vec3{radial, vertical}); {
	case radial > 0 && vertical > 0:
		return both
	case radial < 0 && vertical < 0:
		return -both
	}
	return radial
}

// SameFrame reports whether two origins and orientations count as equal (POS-10).
func SameFrame(a, b wire.Position) bool {
	for i := range a.Origin {
		if Abs(a.Origin[i]-b.Origin[i]) > Epsilon {
			return false
		}
	}
	for i := range a.Rotation {
		if Abs(a.Rotation[i]-b.Rotation[i]) >= Epsilon {
			return false
		}
	}
	return true
}

// OrZero returns x, or 0 for a NaN or an infinity.
func OrZero(x float32) float32 {
	if math.Float32bits(x)&0x7F800000 == 0x7F800000 {
		return 0
	}
	return x
}

func square(x float32) float64 { return mul(float64(x), float64(x)) }

// mul is a product that no compiler may fuse with a later sum.
func mul(a, b float64) float64 { return float64(a * b) }
