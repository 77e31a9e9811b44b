package own

import (
	"maps"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// values is what the reports do not tell of the player's properties, attributes, vitals and skills.
type values struct {
	// starts holds each attribute's starting value.
	starts      map[uint32]int64
	isDescribed bool
	// raced holds the entries of which retail loses an update that another client may keep.
	raced map[slot]race
}

// race is an update that retail loses.
type race struct {
	why   string
	key   uint32
	stamp uint8
}

// isEndedBy reports whether an update leaves every client with the same value, whether or not it kept the lost one.
func (r race) isEndedBy(u *wire.QualityUpdate) bool {
	return u.Key == r.key && int8(u.Stamp-r.stamp) >= 0 && u.Form != wire.FormRanks && u.Form != wire.FormTraining
}

const (
	whyEarly       = "an update came before its object"
	whyOverwritten = "a description overwrote an update"
)

func (c *Rules) takeUpdate(t *permit.Turn, u *wire.QualityUpdate) {
	if u.Type == wire.QualityPosition {
		c.checkUnmoved(t)
	}
	// Before the login, a client that knows its player can tell what a public update is about, and retail cannot.
	if !u.Private && t.Object != c.Permits.Player && (c.Permits.Player != 0 || t.Object != c.Mirror.Player) {
		return
	}
	s := slot{quality.Part(u.Type), u.Key}
	if u.Type == wire.QualityVital && u.Key%2 == 1 {
		s.key++
	}
	table := c.about(t, s.part, s.key)
	if c.isLenient() {
		c.followRace(t, s, u)
	}
	if u.Type == wire.QualityInt && u.Key == wire.KeyCombatMode && u.Form == wire.FormWhole {
		c.takeServersMode(t, wire.CombatMode(u.Number))
	}
	if t.Fate == permit.Taken {
		c.apply(table, s.key, u)
	}
}

func (c *Rules) followRace(t *permit.Turn, s slot, u *wire.QualityUpdate) {
	switch last, isRaced := c.values.raced[s]; {
	case t.Fate == permit.Early && (!isRaced || last.isEndedBy(u)):
		put(&c.values.raced, s, race{whyEarly, u.Key, u.Stamp})
	case t.Fate != permit.Taken:
	case !c.values.isDescribed && !isRaced:
		put(&c.values.raced, s, race{whyOverwritten, u.Key, u.Stamp})
	case c.values.isDescribed && last.isEndedBy(u):
		delete(c.values.raced, s)
	}
}

// apply changes a table as an accepted update says (QUA-2, QUA-5).
func (c *Rules) apply(table *quality.Table, key uint32, u *wire.QualityUpdate) {
	old := table.Get(key)
	switch u.Form {
	case wire.FormRemove:
		table.Delete(key)
	case wire.FormWhole:
		table.Put(c.whole(key, u))
	case wire.FormTraining:
		if old != nil {
			old.Training = uint32(u.Number)
		}
	default:
		if old != nil && u.Type == wire.QualityAttribute {
			old.Number = c.values.starts[key] + u.Number
		} else if old != nil {
			old.Number = u.Number
		}
	}
}

func (c *Rules) whole(key uint32, u *wire.QualityUpdate) quality.Entry {
	switch u.Type {
	case wire.QualityBool:
		return flagEntry(key, u.Number != 0)
	case wire.QualityPosition:
		return quality.Entry{Key: key, Number: int64(u.Position.Cell)}
	case wire.QualityAttribute:
		return c.attribute(key, u.Attribute)
	case wire.QualityVital:
		return quality.Entry{Key: key, Number: int64(u.Attribute.Current)}
	case wire.QualitySkill:
		return skillEntry(key, u.Skill)
	default:
		return quality.Entry{Key: key, Number: u.Number, Real: u.Real, Text: u.Text}
	}
}

func flagEntry(key uint32, isSet bool) quality.Entry {
	if isSet {
		return quality.Entry{Key: key, Number: 1}
	}
	return quality.Entry{Key: key}
}

func skillEntry(key uint32, s wire.Skill) quality.Entry {
	return quality.Entry{Key: key, Training: s.Training, Number: int64(s.Ranks)}
}

func (c *Rules) attribute(key uint32, a wire.Attribute) quality.Entry {
	put(&c.values.starts, key, int64(a.Start))
	return quality.Entry{Key: key, Number: int64(a.Start) + int64(a.Ranks)}
}

// describeValues replaces the tables and the spellbook (QUA-7).
func (c *Rules) describeValues(t *permit.Turn, d *wire.PlayerDescription) {
	c.aboutAll(t, sim.FieldOf(quality.Ground)-sim.FieldOf(quality.Ints))
	c.values.isDescribed = true
	want, p, q := &c.want, &d.Properties, &d.Qualities
	replace(&want[quality.Ints], p.Ints, numberEntry)
	replace(&want[quality.Int64s], p.Int64s, numberEntry)
	replace(&want[quality.Bools], p.Bools, func(key, v uint32) quality.Entry { return flagEntry(key, v != 0) })
	replace(&want[quality.Floats], p.Floats, func(key uint32, v float64) quality.Entry { return quality.Entry{Key: key, Real: v} })
	replace(&want[quality.Strings], p.Strings, func(key uint32, v string) quality.Entry { return quality.Entry{Key: key, Text: v} })
	replace(&want[quality.DataIDs], p.DataIDs, numberEntry)
	replace(&want[quality.GUIDs], p.GUIDs, numberEntry)
	replace(&want[quality.Positions], p.Positions, func(key uint32, v wire.Position) quality.Entry { return numberEntry(key, v.Cell) })
	replace(&want[quality.Skills], q.Skills, skillEntry)
	replace(&want[quality.Spells], q.Spells, func(key uint32, _ float32) quality.Entry { return quality.Entry{Key: key} })
	want[quality.Attributes], want[quality.Vitals] = want[quality.Attributes][:0], want[quality.Vitals][:0]
	for i, a := range q.Attributes {
		switch {
		case !q.HasAttribute(i):
		case i < wire.FirstVital:
			want[quality.Attributes].Put(c.attribute(uint32(i+1), a))
		default:
			want[quality.Vitals].Put(numberEntry(uint32(2*(i+1-wire.FirstVital)), a.Current))
		}
	}
}

func numberEntry[T ~int32 | ~uint32 | ~int64](key uint32, value T) quality.Entry {
	return quality.Entry{Key: key, Number: int64(value)}
}

// replace fills a table from one on the wire, in which the last entry of a key counts.
func replace[T any](table *quality.Table, from wire.Table[T], entry func(uint32, T) quality.Entry) {
	if *table = (*table)[:0]; len(from.Entries) == 0 {
		return
	}
	byKey := make(map[uint32]T, len(from.Entries))
	for _, e := range from.Entries {
		byKey[e.Key] = e.Value
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		*table = append(*table, entry(key, byKey[key]))
	}
}

// checkUnmoved flags an object that moved in a step whose one message is a position property (CHK-31).
func (c *Rules) checkUnmoved(t *permit.Turn) {
	m := c.Mirror
	before, now := m.Before(t.Object), m.Get(t.Object)
	if len(c.Steps) != 1 || len(c.Permits.Step.Turns) != 1 || c.Permits.Step.Loose || before == nil || now == nil {
		return
	}
	if mirror.Diff(before, now)&mirror.Pose&m.Reports&^(before.Missing|now.Missing) != 0 {
		text := t.Object.String() + " moved from " + poseInWords(before) + " to " + poseInWords(now)
		b := c.flag(rule.PropertyMovesNothing, t.Object, "place", permit.Turn{Arrival: t.Arrival}, false, text)
		b.Kind, b.Guess = "property", root.Guess{Root: root.MovesOnProperty}
	}
}

func poseInWords(o *sim.Object) string { return o.Cell.String() + " " + o.Value(sim.FieldOrigin) }
