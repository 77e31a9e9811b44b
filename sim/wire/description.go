package wire

import (
	"fmt"
	"math"
)

// Description is the payload of CreateObject and UpdateObject.
//
// Here and in the other structures with a Flags word, a field that the wire
// omits holds its default, which is zero unless stated. Encoding sets the flag
// of every field that differs from its default, so builders may leave Flags 0.
type Description struct {
	Object     GUID
	Appearance ObjDesc
	Physics    PhysicsDesc
	Weenie     WeenieDesc
}

func (d *Description) subject() GUID { return d.Object }

func (d *Description) code(c *coder) {
	u32(c, &d.Object)
	d.Appearance.walk(c)
	d.Physics.walk(c)
	d.Weenie.walk(c)
}

func (d *Description) spell(l *line) {
	l.guid("guid", &d.Object)
	d.Weenie.spell(l)
	if l.asACE {
		d.Physics.Setup = d.Weenie.StockSetup()
	}
	d.Physics.spell(l)
	d.Appearance.spell(l)
}

const (
	objDescVersion uint8 = 0x11

	physicsHasMovement  uint32 = 0x10000
	physicsHasPlacement uint32 = 0x20000
)

// ObjDesc is an object's appearance. Ids include their base.
type ObjDesc struct {
	Palette     uint32
	Subpalettes []Subpalette
	Textures    []TextureChange
	Parts       []PartChange
	// RetailPacking says that ids 0x4000 to 0x7FFF above their base take four
	// bytes, as retail sends them. ACE uses two; the meaning is the same.
	RetailPacking bool
}

func (d *ObjDesc) walk(c *coder) {
	count := func(n int) uint8 { return uint8(min(n, math.MaxUint8)) }
	head := [...]uint8{objDescVersion, count(len(d.Subpalettes)), count(len(d.Textures)), count(len(d.Parts))}
	for i := range head {
		u8(c, &head[i])
	}
	if head[1] > 0 {
		packed(c, &d.Palette, basePalette, &d.RetailPacking)
	}
	for i := range sized(c, &d.Subpalettes, uint32(head[1]), 4) {
		s := &d.Subpalettes[i]
		packed(c, &s.Palette, basePalette, &d.RetailPacking)
		u8(c, &s.Offset)
		u8(c, &s.Length)
	}
	for i := range sized(c, &d.Textures, uint32(head[2]), 5) {
		t := &d.Textures[i]
		u8(c, &t.Part)
		packed(c, &t.Old, baseTexture, &d.RetailPacking)
		packed(c, &t.New, baseTexture, &d.RetailPacking)
	}
	for i := range sized(c, &d.Parts, uint32(head[3]), 3) {
		u8(c, &d.Parts[i].Part)
		packed(c, &d.Parts[i].Mesh, baseMesh, &d.RetailPacking)
	}
	c.align()
}

// Hash returns a digest of the appearance as the wire carries it. It is never
// 0, and is the same on every machine.
func (d *ObjDesc) Hash() uint64 {
	const fnvBasis, fnvPrime = 14695981039346656037, 1099511628211
	h := uint64(fnvBasis)
	mix := func(high, low uint32) {
		h = (h ^ (uint64(high)<<32 | uint64(low))) * fnvPrime
		h ^= h >> 29
	}
	mix(uint32(len(d.Subpalettes)), uint32(len(d.Textures)))
	if len(d.Subpalettes) > 0 {
		mix(0, packedOffset(d.Palette, basePalette))
	}
	for _, s := range d.Subpalettes {
		mix(uint32(s.Offset)<<8|uint32(s.Length), packedOffset(s.Palette, basePalette))
	}
	for _, t := range d.Textures {
		mix(0, uint32(t.Part))
		mix(packedOffset(t.Old, baseTexture), packedOffset(t.New, baseTexture))
	}
	for _, p := range d.Parts {
		mix(uint32(p.Part), packedOffset(p.Mesh, baseMesh))
	}
	return max(h, 1)
}

// spell stands a number in for the appearance. Each number parses to an ObjDesc
// of its own, and any other ObjDesc prints as a number made from its hash.
func (d *ObjDesc) spell(l *line) {
	var n uint32
	switch changes := len(d.Subpalettes) + len(d.Textures) + len(d.Parts); {
	case changes == 0:
	case changes == 1 && len(d.Parts) == 1 && d.Parts[0].Part == 0 && d.Parts[0].Mesh-baseMesh-1 < appearanceMax:
		n = d.Parts[0].Mesh - baseMesh
	default:
		n = uint32(d.Hash()%appearanceMax) + 1
	}
	number(l, "appearance", &n)
	switch {
	case n > appearanceMax:
		l.fail("appearance", fmt.Errorf("%d exceeds limit %d", n, appearanceMax))
	case l.parsing && n != 0:
		d.Parts = []PartChange{{Mesh: baseMesh + n}}
	}
}

// appearanceMax is the largest number that "appearance=" takes.
const appearanceMax = 0xFFFFFF

// Subpalette recolours a range of the palette.
type Subpalette struct {
	Palette        uint32
	Offset, Length uint8
}

// TextureChange replaces a texture of one part.
type TextureChange struct {
	Part     uint8
	Old, New uint32
}

// PartChange replaces the mesh of one part.
type PartChange struct {
	Part uint8
	Mesh uint32
}
