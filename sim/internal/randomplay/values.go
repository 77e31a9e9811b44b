package randomplay

import (
	"math"

	"github.com/acreplay/acreplay/sim/wire"
)

// next is SplitMix64.
func (g *generator) next() uint64 {
	g.state += 0x9E3779B97F4A7C15
	z := (g.state ^ g.state>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

func (g *generator) below(n int) int { return int(g.next() % uint64(n)) }

func (g *generator) oneIn(n int) bool { return g.below(n) == 0 }

func oneOf[T any](g *generator, values ...T) T { return values[g.below(len(values))] }

// spoils reports whether the next value is to be a hostile one.
func (g *generator) spoils() bool { return g.Hostile && g.oneIn(25) }

// number returns whole thousandths from low to high.
func (g *generator) number(low, high int) float32 {
	return g.orSpoiled(float32(float32(1000*low+g.below(1000*(high-low)+1)) / 1000))
}

func (g *generator) orSpoiled(x float32) float32 {
	if !g.spoils() {
		return x
	}
	const nan, infinity, largest, rootOfLargest, smallest = 0x7FC00000, 0x7F800000, 0x7F7FFFFF, 0x5F800000, 1
	// A signalling NaN may come out quiet on some machines, so random bits stay below the NaNs.
	magnitude := oneOf(g, nan, infinity, largest, largest, rootOfLargest, smallest, 0, uint32(g.below(infinity)))
	return math.Float32frombits(magnitude | uint32(g.below(2))<<31)
}

func (g *generator) vector(limit int) wire.Vec3 {
	return wire.Vec3{g.number(-limit, limit), g.number(-limit, limit), g.number(-limit, limit)}
}

// position returns a place near the home corner, mostly within a few steps of a landblock's edge.
func (g *generator) position() wire.Position {
	reach := oneOf(g, 1, 4, 4, 20, 20, 150, 500)
	cellX, x := g.axis(g.homeX, reach)
	cellY, y := g.axis(g.homeY, reach)
	p := wire.Position{
		Cell:   wire.CellID(cellX/8<<24 | cellY/8<<16 | (cellX%8*8 + cellY%8 + 1)),
		Origin: wire.Vec3{x, y, oneOf(g, 94, 94, g.number(92, 98))}, Rotation: g.rotation(),
	}
	if g.oneIn(30) {
		p.Cell = p.Cell&^0xFFFF | 0x0105
	}
	if g.spoils() {
		p.Cell = oneOf(g, 0, 0xFFFF0001, 0xFEFE0040, 1, p.Cell|0xFFFF, p.Cell&^0xFFFF|0x41, wire.CellID(g.next()))
	}
	return p
}

// axis returns a cell of the map and a coordinate in its landblock, within reach metres of where a landblock starts.
func (g *generator) axis(landblock, reach int) (cell int, local float32) {
	const landblockMillimetres, cellMillimetres = 192_000, 24_000
	at := landblock*landblockMillimetres + g.below(2000*reach+1) - 1000*reach
	at = min(max(at, 0), 255*landblockMillimetres-1)
	return at / cellMillimetres, g.orSpoiled(float32(at%landblockMillimetres) / 1000)
}

// rotation turns about the vertical. A rational point of the circle needs no sine.
func (g *generator) rotation() wire.Quat {
	a, b := g.below(201)-100, g.below(100)+1
	norm := float32(a*a + b*b)
	return wire.Quat{g.orSpoiled(float32(a*a-b*b) / norm), 0, 0, float32(2*a*b) / norm}
}

func (g *generator) creature() wire.GUID { return FirstObject + wire.GUID(g.below(creatures)) }

func (g *generator) item() wire.GUID { return pack + wire.GUID(g.below(items)) }

func (g *generator) mover() wire.GUID {
	return oneOf(g, Player, Player, g.creature(), g.creature(), g.creature(), g.creature(), g.item())
}

func (g *generator) slot() wire.EquipMask {
	return oneOf(g, wire.MeleeWeapon, wire.MissileWeapon, wire.Ammunition, wire.Shield)
}

func (g *generator) stampsOf(o wire.GUID) *wire.Stamps {
	if g.stamps[o] == nil {
		// Some stamps start just before they wrap.
		g.stamps[o] = &wire.Stamps{wire.ChannelPosition: oneOf[wire.Stamp](g, 0, 0xFFFC), wire.ChannelMovement: oneOf[wire.Stamp](g, 0, 0xFFFC)}
	}
	return g.stamps[o]
}

// stamp advances one of o's channels once in so many calls, and now and then gives a stale stamp.
func (g *generator) stamp(o wire.GUID, channel wire.Channel, rarity int) wire.Stamp {
	s := &g.stampsOf(o)[channel]
	if g.oneIn(40) {
		return *s - 1
	}
	if g.oneIn(rarity) {
		*s++
	}
	return *s
}

func (g *generator) instance(o wire.GUID) wire.Stamp { return g.stampsOf(o)[wire.ChannelInstance] }
