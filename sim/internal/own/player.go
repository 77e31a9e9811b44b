// Package own is what only the player has: properties, attributes, vitals, skills, spells, enchantments and the busy count (QUA-1).
package own

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// MaxEntries bounds a table. A character that knows every spell has some 6,000.
const MaxEntries = 10_000

// Player is the one writer of its tables. The ground container and the combat mode have their own, and stay empty here.
type Player struct {
	Tables quality.Set
	// Changed has a bit for each part that was written since the last report cleared it.
	Changed uint32

	// starts holds each attribute's starting value, which a partial record leaves as it is.
	starts quality.Table
	// enchantments is in the order of their arrival, and vitae is the one in its own slot.
	enchantments []enchantment
	vitae        wire.SpellLayer
}

// Reset forgets everything.
func (p *Player) Reset() {
	p.Tables.Clear()
	p.starts, p.enchantments, p.vitae, p.Changed = p.starts[:0], p.enchantments[:0], wire.SpellLayer{}, 0
}

// IsTooLarge reports whether a table has passed MaxEntries.
func (p *Player) IsTooLarge() bool {
	return slices.ContainsFunc(p.Tables[:], func(t quality.Table) bool { return len(t) > MaxEntries })
}

func (p *Player) write(part quality.Part) *quality.Table {
	p.Changed |= 1 << part
	return &p.Tables[part]
}

// Update applies an update or a remove whose stamp was accepted. It reports false for a partial record with no entry to change (QUA-2, QUA-5).
func (p *Player) Update(u *wire.QualityUpdate) bool {
	part, key := quality.Part(u.Type), u.Key
	if part == quality.Vitals {
		key += key & 1
	}
	table := p.write(part)
	switch entry := table.Get(key); {
	case u.Form == wire.FormRemove:
		table.Delete(key)
	case u.Form == wire.FormWhole:
		table.Put(p.entryOf(key, u))
	case entry == nil:
		return false
	case u.Form == wire.FormTraining:
		entry.Training = uint32(u.Number)
	case part == quality.Attributes:
		entry.Number = p.starts.Get(key).Number + u.Number
	default:
		entry.Number = u.Number
	}
	return true
}

// entryOf returns what a whole record stores.
func (p *Player) entryOf(key uint32, u *wire.QualityUpdate) quality.Entry {
	e := quality.Entry{Key: key}
	switch u.Type {
	case wire.QualityBool:
		e.Number = min(u.Number, 1)
	case wire.QualityFloat:
		e.Real = u.Real
	case wire.QualityString:
		e.Text = u.Text
	case wire.QualityPosition:
		e.Number = int64(u.Position.Cell)
	case wire.QualityAttribute:
		p.starts.Put(quality.Entry{Key: key, Number: int64(u.Attribute.Start)})
		e.Number = int64(u.Attribute.Start) + int64(u.Attribute.Ranks)
	case wire.QualityVital:
		e.Number = int64(u.Attribute.Current)
	case wire.QualitySkill:
		e.Training, e.Number = u.Skill.Training, int64(u.Skill.Ranks)
	default:
		e.Number = u.Number
	}
	return e
}

// Describe replaces every table with those of a PlayerDescription (QUA-7).
func (p *Player) Describe(d *wire.PlayerDescription, now time.Duration, bugs bug.Set) {
	for part := range quality.Ground {
		*p.write(part) = p.Tables[part][:0]
	}
	p.starts = p.starts[:0]
	properties, q := &d.Properties, &d.Qualities
	fill(p, wire.QualityInt, properties.Ints, func(u *wire.QualityUpdate, v int32) { u.Number = int64(v) })
	fill(p, wire.QualityInt64, properties.Int64s, func(u *wire.QualityUpdate, v int64) { u.Number = v })
	fill(p, wire.QualityBool, properties.Bools, func(u *wire.QualityUpdate, v uint32) { u.Number = int64(v) })
	fill(p, wire.QualityFloat, properties.Floats, func(u *wire.QualityUpdate, v float64) { u.Real = v })
	fill(p, wire.QualityString, properties.Strings, func(u *wire.QualityUpdate, v string) { u.Text = v })
	fill(p, wire.QualityDataID, properties.DataIDs, func(u *wire.QualityUpdate, v uint32) { u.Number = int64(v) })
	fill(p, wire.QualityGUID, properties.GUIDs, func(u *wire.QualityUpdate, v wire.GUID) { u.Number = int64(v) })
	fill(p, wire.QualityPosition, properties.Positions, func(u *wire.QualityUpdate, v wire.Position) { u.Position = v })
	fill(p, wire.QualitySkill, q.Skills, func(u *wire.QualityUpdate, v wire.Skill) { u.Skill = v })
	for i, attribute := range q.Attributes {
		u := wire.QualityUpdate{Type: wire.QualityAttribute, Key: uint32(i + 1), Attribute: attribute}
		if i >= wire.FirstVital {
			u.Type, u.Key = wire.QualityVital, uint32(2*(i-wire.FirstVital)+1)
		}
		if q.HasAttribute(i) {
			p.Update(&u)
		}
	}
	for _, spell := range inKeyOrder(q.Spells) {
		p.Learn(spell.Key, true)
	}
	p.describeEnchantments(q, now, bugs)
}

func fill[T any](p *Player, typ wire.QualityType, table wire.Table[T], set func(*wire.QualityUpdate, T)) {
	if len(table.Entries) == 0 {
		return
	}
	u := wire.QualityUpdate{Type: typ}
	for _, entry := range inKeyOrder(table) {
		u.Key = entry.Key
		set(&u, entry.Value)
		p.Update(&u)
	}
}

// inKeyOrder returns a table's entries so that each is added at the end.
func inKeyOrder[T any](table wire.Table[T]) []wire.TableEntry[T] {
	byKey := func(a, b wire.TableEntry[T]) int { return cmp.Compare(a.Key, b.Key) }
	if slices.IsSortedFunc(table.Entries, byKey) {
		return table.Entries
	}
	return slices.SortedStableFunc(slices.Values(table.Entries), byKey)
}

// Learn adds a spell to the spellbook, or takes it out (QUA-8).
func (p *Player) Learn(spell uint32, isKnown bool) {
	if book := p.write(quality.Spells); isKnown {
		book.Put(quality.Entry{Key: spell})
	} else {
		book.Delete(spell)
	}
}

// AddBusy changes the busy count, which stops at zero (QUA-16).
func (p *Player) AddBusy(n int64) {
	p.write(quality.Busy)
	p.Tables.SetNumber(quality.Busy, max(p.Tables.Single(quality.Busy).Number+n, 0))
}
