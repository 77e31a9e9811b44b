// Package pose measures and words positions, for the rules. It shares no code with the core's geometry.
package pose

import (
	"fmt"
	"math"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// LandblockMetres is the side of a landblock.
	LandblockMetres = 192
	// CellMetres is the side of an outdoor cell.
	CellMetres = 24
	// Epsilon is the tolerance of the game's geometry.
	Epsilon float32 = 0.0002
	// normSlack is how far a rotation's squared norm may be from 1 (OUT-1).
	normSlack = 0.01
)

// Of returns the position of an object.
func Of(o *sim.Object) *wire.Position {
	return &wire.Position{Cell: o.Cell, Origin: o.Origin, Rotation: o.Rotation}
}

// Metres returns the horizontal distance between two positions (POS-7).
func Metres(a, b *wire.Position) float64 {
	dx := LandblockMetres*(float64(b.Cell>>24)-float64(a.Cell>>24)) + float64(b.Origin[0]) - float64(a.Origin[0])
	dy := LandblockMetres*(float64(b.Cell>>16&0xFF)-float64(a.Cell>>16&0xFF)) + float64(b.Origin[1]) - float64(a.Origin[1])
	return math.Sqrt(dx*dx + dy*dy)
}

// Distance returns the distance between two positions, height included.
func Distance(a, b *wire.Position) float64 { return math.Hypot(Metres(a, b), Rise(a, b)) }

// Degrees returns the angle between two positions' headings, the short way round.
func Degrees(a, b *wire.Position) float64 {
	if a.Rotation == b.Rotation {
		return 0
	}
	return Apart(Heading(a.Rotation), Heading(b.Rotation))
}

// Apart returns the angle between two headings, the short way round.
func Apart(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 360)) }

// Valid reports whether p names a place and an orientation (OUT-1).
func Valid(p *wire.Position) bool {
	return ValidCell(p.Cell) && Finite(p.Origin[:]...) && math.Abs(SquaredNorm(p.Rotation[:])-1) <= normSlack
}

// Rise returns the difference in height.
func Rise(a, b *wire.Position) float64 { return math.Abs(float64(b.Origin[2]) - float64(a.Origin[2])) }

// Heading is in degrees, clockwise from north (POS-9).
func Heading(q wire.Quat) float64 {
	w, x, y, z := float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])
	return math.Mod(360+math.Atan2(2*(x*y-w*z), w*w-x*x+y*y-z*z)*180/math.Pi, 360)
}

// Outdoors reports whether a cell is one of the 64 of a landblock's surface.
func Outdoors(cell wire.CellID) bool { return cell&0xFFFF >= 1 && cell&0xFFFF <= 0x40 }

// ValidCell reports whether a cell can exist (POS-3).
func ValidCell(cell wire.CellID) bool {
	low := cell & 0xFFFF
	return cell>>24 != 0xFF && cell>>16&0xFF != 0xFF && (Outdoors(cell) || low >= 0x100 && low != 0xFFFE)
}

// SquaredNorm returns the square of a vector's length. It is 1 for a rotation.
func SquaredNorm(vector []float32) (sum float64) {
	for _, c := range vector {
		sum += float64(float64(c) * float64(c))
	}
	return sum
}

// Finite reports whether no value is infinite or not a number.
func Finite(values ...float32) bool {
	for _, v := range values {
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return false
		}
	}
	return true
}

// SameFrame reports whether two positions are the same within the game's tolerance, in one cell (POS-10).
func SameFrame(a, b *wire.Position) bool {
	return a.Cell == b.Cell && SameOrigin(a.Origin, b.Origin) && SameRotation(a.Rotation, b.Rotation)
}

// SameOrigin is SameFrame for two origins.
func SameOrigin(a, b wire.Vec3) bool {
	return Abs(a[0]-b[0]) <= Epsilon && Abs(a[1]-b[1]) <= Epsilon && Abs(a[2]-b[2]) <= Epsilon
}

// SameRotation is SameFrame for two rotations.
func SameRotation(a, b wire.Quat) bool {
	return Abs(a[0]-b[0]) < Epsilon && Abs(a[1]-b[1]) < Epsilon && Abs(a[2]-b[2]) < Epsilon && Abs(a[3]-b[3]) < Epsilon
}

// Abs returns the magnitude of v.
func Abs(v float32) float32 { return max(v, -v) }

// Place words a position without its heading.
func Place(p *wire.Position) string {
	return fmt.Sprintf("%v (%.2f, %.2f, %.2f)", p.Cell, p.Origin[0], p.Origin[1], p.Origin[2])
}

// Facing words a position with its heading.
func Facing(p *wire.Position) string {
	return fmt.Sprintf("%s facing %.1f°", Place(p), Heading(p.Rotation))
}
