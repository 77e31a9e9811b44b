// Package geom is the arithmetic of positions and headings. Every product is
// converted before it is added, so that no machine fuses the two and all
// machines get the same bits.
package geom

import (
	"math"

	"github.com/acreplay/acreplay/sim/wire"
)

// Epsilon is the tolerance of the game's geometry.
const Epsilon float32 = 0.0002

const (
	landblockMetres = 192
	cellMetres      = 24
	mapCells        = 2040
)

// Landblock returns the x and y of a cell's landblock (POS-2).
func Landblock(cell wire.CellID) (x, y int) { return int(cell >> 24), int(cell >> 16 & 0xFF) }

// Outdoors reports whether cell is one of a landblock's 64 outdoor cells (POS-3).
func Outdoors(cell wire.CellID) bool { return cell&0xFFFF >= 1 && cell&0xFFFF <= 0x40 }

// Valid reports whether p may be given to a body or sent (POS-8).
func Valid(p *wire.Position) bool {
	x, y := Landblock(p.Cell)
	low := p.Cell & 0xFFFF
	if x > 0xFE || y > 0xFE || !Outdoors(p.Cell) && (low < 0x100 || low == 0xFFFE) {
		return false
	}
	var norm float64
	for _, c := range &p.Rotation {
		norm += float64(float64(c) * float64(c))
	}
	return finite(p.Origin[0], p.Origin[1], p.Origin[2]) && math.Abs(norm-1) <= 0.001
}

// Finite reports whether v has no NaN and no infinity.
func Finite(v wire.Vec3) bool { return finite(v[0], v[1], v[2]) }

func finite(x, y, z float32) bool { return x*0 == 0 && y*0 == 0 && z*0 == 0 }

// IsNormal reports whether a valid position is plainly one that Normalize leaves as it is.
func IsNormal(p *wire.Position) bool {
	if !Outdoors(p.Cell) {
		return true
	}
	index := uint32(p.Cell&0xFFFF) - 1
	x, y, west, south := p.Origin[0], p.Origin[1], float32(index/8*cellMetres), float32(index%8*cellMetres)
	return x >= Epsilon && y >= Epsilon && x >= west && y >= south && x < west+cellMetres && y < south+cellMetres
}

// Normalize moves an outdoor position into the landblock and cell that its
// origin lies in (POS-5). It reports false if that is off the map.
func Normalize(p wire.Position) (wire.Position, bool) {
	if !Outdoors(p.Cell) {
		return p, Finite(p.Origin)
	}
	blockX, blockY := Landblock(p.Cell)
	cellX, x, okX := normalizeAxis(blockX, p.Origin[0])
	cellY, y, okY := normalizeAxis(blockY, p.Origin[1])
	if !okX || !okY || !Finite(p.Origin) {
		return p, false
	}
	p.Cell = wire.CellID(cellX/8<<24 | cellY/8<<16 | (cellX%8*8 + cellY%8 + 1))
	p.Origin[0], p.Origin[1] = x, y
	return p, true
}

func normalizeAxis(block int, at float32) (cell uint32, local float32, ok bool) {
	if Abs(at) < Epsilon {
		at = 0
	}
	global := float64(8*block) + math.Floor(float64(at)/cellMetres)
	if !(global >= 0 && global < mapCells) {
		return 0, 0, false
	}
	return uint32(global), at - float32(landblockMetres*(int(global)/8-block)), true
}

// Abs returns the magnitude of x.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
