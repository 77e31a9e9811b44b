// Package pose measures and words the positions in messages, for the rules. It shares no code with the core's geometry.
package pose

import (
	"fmt"
	"math"

	"github.com/acreplay/acreplay/sim/wire"
)

const (
	landblockMetres = 192
	// CellMetres is the side of an outdoor cell.
	CellMetres = 24
	// Epsilon is the tolerance of the game's geometry.
	Epsilon float32 = 0.0002
	// normSlack is how far a rotation's squared norm may be from 1 (OUT-1).
	normSlack = 0.01
)

// Metres returns the horizontal distance between two positions (POS-7).
func Metres(a, b *wire.Position) float64 {
	dx := landblockMetres*(float64(b.Cell>>24)-float64(a.Cell>>24)) + float64(b.Origin[0]) - float64(a.Origin[0])
	dy := landblockMetres*(float64(b.Cell>>16&0xFF)-float64(a.Cell>>16&0xFF)) + float64(b.Origin[1]) - float64(a.Origin[1])
	return math.Sqrt(dx*dx + dy*dy)
}

// Distance returns the distance between two positions, height included.
func Distance(a, b *wire.Position) float64 { return math.Hypot(Metres(a, b), Rise(a, b)) }

// Degrees returns the angle between two positions' headings, the short way round.
func Degrees(a, b *wire.Position) float64 {
	if a.Rotation == b.Rotation {
		return 0
	}
	turn := math.Abs(Heading(a) - Heading(b))
	return min(turn, 360-turn)
}

// Valid reports whether p names a place and an orientation (OUT-1).
func Valid(p *wire.Position) bool {
	return ValidCell(p.Cell) && Finite(p.Origin[:]...) && math.Abs(SquaredNorm(p.Rotation)-1) <= normSlack
}

// Rise returns the difference in height.
func Rise(a, b *wire.Position) float64 { return math.Abs(float64(b.Origin[2]) - float64(a.Origin[2])) }

// Heading is in degrees, clockwise from north (POS-9).
func Heading(p *wire.Position) float64 {
	w, x, y, z := float64(p.Rotation[0]), float64(p.Rotation[1]), float64(p.Rotation[2]), float64(p.Rotation[3])
	return math.Mod(360+math.Atan2(2*(x*y-w*z), w*w-x*x+y*y-z*z)*180/math.Pi, 360)
}

// Outdoors reports whether a cell is one of the 64 of a landblock's surface.
func Outdoors(cell wire.CellID) bool { return cell&0xFFFF >= 1 && cell&0xFFFF <= 0x40 }

// ValidCell reports whether a cell can exist (POS-3).
func ValidCell(cell wire.CellID) bool {
	low := cell & 0xFFFF
	return cell>>24 != 0xFF && cell>>16&0xFF != 0xFF && (Outdoors(cell) || low >= 0x100 && low != 0xFFFE)
}

// SquaredNorm is 1 for a rotation.
func SquaredNorm(q wire.Quat) (sum float64) {
	for _, c := range q {
		sum += float64(c) * float64(c)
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
	for i := range a.Origin {
		if d := a.Origin[i] - b.Origin[i]; max(d, -d) > Epsilon {
			return false
		}
	}
	for i := range a.Rotation {
		if d := a.Rotation[i] - b.Rotation[i]; max(d, -d) >= Epsilon {
			return false
		}
	}
	return a.Cell == b.Cell
}

// Place words a position without its heading.
func Place(p *wire.Position) string {
	return fmt.Sprintf("%v (%.2f, %.2f, %.2f)", p.Cell, p.Origin[0], p.Origin[1], p.Origin[2])
}

// Facing words a position with its heading.
func Facing(p *wire.Position) string { return fmt.Sprintf("%s facing %.1f°", Place(p), Heading(p)) }
