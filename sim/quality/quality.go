// Package quality is the form in which a client shows the player's own state: properties, attributes, vitals, skills,
// spells, enchantments, the open container, the combat mode and the busy count. It holds data, and knows no rule.
//
// Every part is a table of entries in key order, so that one loop compares, copies or prints them all:
//
//	var own quality.Set
//	own[quality.Ints].Put(quality.Entry{Key: 25, Number: 7})
//	own.SetNumber(quality.Busy, 1)
package quality

import (
	"cmp"
	"math"
	"slices"

	"github.com/acreplay/acreplay/sim/wire"
)

// Part is one table of the player's own state.
type Part uint8

// The parts. The first eleven are those of wire.QualityType, in its order. Those from Vitae on are single values.
const (
	Ints Part = iota
	Int64s
	Bools
	Floats
	Strings
	DataIDs
	GUIDs
	Positions
	Attributes
	Vitals
	Skills
	Spells
	Enchantments
	Vitae
	Ground
	CombatMode
	Busy
	Parts = iota
)

var partNames = [Parts]string{
	"ints", "int64s", "bools", "floats", "strings", "dids", "iids", "positions", "attributes", "vitals", "skills",
	"spells", "enchantments", "vitae", "ground", "combat_mode", "busy",
}

// String returns the part's key in the client protocol.
func (p Part) String() string { return partNames[p] }

// PartNames returns the key of each part.
func PartNames() []string { return slices.Clone(partNames[:]) }

// ParsePart returns the part of a key in the client protocol.
func ParsePart(name string) (Part, bool) {
	i := slices.Index(partNames[:], name)
	return Part(max(i, 0)), i >= 0
}

// IsSingle reports whether the part is one value. That has the key 0, and its table is empty while it holds its default.
func (p Part) IsSingle() bool { return p >= Vitae }

// Entry is one value. What its part does not use is zero.
type Entry struct {
	// Key is the id of a property, attribute, skill or spell, the even id of a vital, or an EnchantmentKey.
	Key uint32
	// Training is a skill's training class.
	Training uint32
	// Number is an int, a bool as 0 or 1, an id, a position's cell, an attribute's starting value plus ranks,
	// a vital's current value, a skill's ranks, the ground container, the combat mode or the busy count.
	Number int64
	// Real is a float, the vitae, or the time in seconds at which an enchantment ends, which may be Never.
	Real float64
	Text string
	// InForce says that an enchantment is the one of its category that counts (QUA-13).
	InForce bool
	Omits   Omissions
}

// Never is the end of an enchantment that has none.
const Never = -1

// Omissions is a set of details that a client leaves out of an entry.
type Omissions uint8

// The details. With OmitsCount, the busy count only says whether the client is busy.
const (
	OmitsEnd Omissions = 1 << iota
	OmitsInForce
	OmitsCount
)

// Equal is == except that a NaN equals itself.
func (e Entry) Equal(other Entry) bool {
	if math.IsNaN(e.Real) && math.IsNaN(other.Real) {
		e.Real, other.Real = 0, 0
	}
	return e == other
}

// EnchantmentKey returns the key of an enchantment.
func EnchantmentKey(id wire.SpellLayer) uint32 { return uint32(id.Spell)<<16 | uint32(id.Layer) }

// SpellLayerOf undoes EnchantmentKey.
func SpellLayerOf(key uint32) wire.SpellLayer {
	return wire.SpellLayer{Spell: uint16(key >> 16), Layer: uint16(key)}
}

// Table holds entries in the order of their keys, each key once.
type Table []Entry

func (t Table) find(key uint32) (int, bool) {
	return slices.BinarySearchFunc(t, key, func(e Entry, key uint32) int { return cmp.Compare(e.Key, key) })
}

// Get returns the entry of a key, or nil. It is valid until the table changes.
func (t Table) Get(key uint32) *Entry {
	if i, found := t.find(key); found {
		return &t[i]
	}
	return nil
}

// Put adds an entry, or replaces that of its key.
func (t *Table) Put(e Entry) {
	if i, found := t.find(e.Key); found {
		(*t)[i] = e
	} else {
		*t = slices.Insert(*t, i, e)
	}
}

// Delete removes the entry of a key, if there is one.
func (t *Table) Delete(key uint32) {
	if i, found := t.find(key); found {
		*t = slices.Delete(*t, i, i+1)
	}
}

// Equal reports whether two tables hold the same.
func (t Table) Equal(other Table) bool { return slices.EqualFunc(t, other, Entry.Equal) }

// Pairs calls visit, in key order, with the two entries of each key that either table has. One of them may be nil.
func Pairs(a, b Table, visit func(key uint32, inA, inB *Entry)) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Key < b[0].Key:
			visit(a[0].Key, &a[0], nil)
			a = a[1:]
		case len(a) == 0 || b[0].Key < a[0].Key:
			visit(b[0].Key, nil, &b[0])
			b = b[1:]
		default:
			visit(a[0].Key, &a[0], &b[0])
			a, b = a[1:], b[1:]
		}
	}
}

// Set is all of the player's own state. Its zero value is that before a login.
type Set [Parts]Table

// defaultOf returns what a single value holds while its table is empty.
func defaultOf(part Part) Entry {
	switch part {
	case Vitae:
		return Entry{Real: 1}
	case CombatMode:
		return Entry{Number: int64(wire.ModePeace)}
	default:
		return Entry{}
	}
}

// Single returns the value of a part that has only one.
func (s *Set) Single(part Part) Entry {
	if len(s[part]) > 0 {
		return s[part][0]
	}
	return defaultOf(part)
}

// SetSingle changes the value of a part that has only one.
func (s *Set) SetSingle(part Part, e Entry) {
	if s[part] = s[part][:0]; e != defaultOf(part) {
		s[part] = append(s[part], e)
	}
}

// SetNumber is SetSingle for the ground container, the combat mode or the busy count.
func (s *Set) SetNumber(part Part, n int64) { s.SetSingle(part, Entry{Number: n}) }

// Clear empties every table, and keeps its memory.
func (s *Set) Clear() {
	for part := range s {
		s[part] = s[part][:0]
	}
}

// Clone returns a copy that shares nothing with s. An empty table is nil in it, so that equal sets compare equal.
func (s *Set) Clone() (copied Set) {
	for part, table := range s {
		copied[part] = append(Table(nil), table...)
	}
	return copied
}
