package recorded

import (
	"fmt"
	"math"

	"github.com/acreplay/acreplay/sim/wire"
)

const (
	landblockMetres = 192
	cellMetres      = 24
	// epsilon is the tolerance of the game's geometry.
	epsilon float32 = 0.0002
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
func Distance(a, b *wire.Position) float64 { return math.Hypot(Metres(a, b), rise(a, b)) }

// Degrees returns the angle between two positions' headings, the short way round.
func Degrees(a, b *wire.Position) float64 {
	if a.Rotation == b.Rotation {
		return 0
	}
	turn := math.Abs(heading(a) - heading(b))
	return min(turn, 360-turn)
}

// Valid reports whether p names a place and an orientation (OUT-1).
func Valid(p *wire.Position) bool {
	return validCell(p.Cell) && finite(p.Origin[:]...) && math.Abs(squaredNorm(p.Rotation)-1) <= normSlack
}

func rise(a, b *wire.Position) float64 { return math.Abs(float64(b.Origin[2]) - float64(a.Origin[2])) }

// heading is in degrees, clockwise from north (POS-9).
func heading(p *wire.Position) float64 {
	w, x, y, z := float64(p.Rotation[0]), float64(p.Rotation[1]), float64(p.Rotation[2]), float64(p.Rotation[3])
	return math.Mod(360+math.Atan2(2*(x*y-w*z), w*w-x*x+y*y-z*z)*180/math.Pi, 360)
}

func outdoors(cell wire.CellID) bool { return cell&0xFFFF >= 1 && cell&0xFFFF <= 0x40 }

// validCell is POS-3.
func validCell(cell wire.CellID) bool {
	low := cell & 0xFFFF
	return cell>>24 != 0xFF && cell>>16&0xFF != 0xFF && (outdoors(cell) || low >= 0x100 && low != 0xFFFE)
}

func squaredNorm(q wire.Quat) (sum float64) {
	for _, c := range q {
		sum += float64(c) * float64(c)
	}
	return sum
}

func finite(values ...float32) bool {
	for _, v := range values {
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return false
		}
	}
	return true
}

// sameFrame is POS-10, with the cell.
func sameFrame(a, b *wire.Position) bool {
	for i := range a.Origin {
		if d := a.Origin[i] - b.Origin[i]; max(d, -d) > epsilon {
			return false
		}
	}
	for i := range a.Rotation {
		if d := a.Rotation[i] - b.Rotation[i]; max(d, -d) >= epsilon {
			return false
		}
	}
	return a.Cell == b.Cell
}

func place(p *wire.Position) string {
	return fmt.Sprintf("%v (%.2f, %.2f, %.2f)", p.Cell, p.Origin[0], p.Origin[1], p.Origin[2])
}

func pose(p *wire.Position) string { return fmt.Sprintf("%s facing %.1f°", place(p), heading(p)) }
