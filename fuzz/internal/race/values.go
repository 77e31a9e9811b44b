package race

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// value is one entry of the player's own state, or one detail of an object's description. Updates
// of different values commute, so each has its own window, with the descriptions that overwrite it (QUA-17).
type value struct {
	object sim.GUID
	// field is a part of the player's own state, which has an entry for key, or else one of sim.FieldDetails.
	field sim.Fields
	key   uint32
}

func (v value) isOwnState() bool { return v.field&sim.FieldQualities != 0 }

// valueOf returns what a message updates, if that is any.
func (s *Session) valueOf(m *wire.Message) (value, bool) {
	u, isUpdate := m.Quality()
	switch {
	case !isUpdate:
		return value{}, false
	case !u.Private && u.Object != s.player:
		return value{object: u.Object, field: sim.DetailOf(&u)}, sim.DetailOf(&u) != 0
	case u.Type == wire.QualityVital:
		u.Key += u.Key & 1
	}
	return value{s.player, sim.FieldOf(quality.Part(u.Type)), u.Key}, true
}

// valueWindows returns a window for each value that the client reports, and whose last updates can swap with something.
func (s *Session) valueWindows(b Bounds) (windows []*Window) {
	for _, v := range slices.SortedFunc(maps.Keys(s.updates), func(a, b value) int {
		return cmp.Or(cmp.Compare(a.object, b.object), cmp.Compare(a.field, b.field), cmp.Compare(a.key, b.key))
	}) {
		updates := slices.DeleteFunc(slices.Clone(s.updates[v]), func(i int) bool { return !s.isMovable(i) })
		if len(updates) == 0 || !s.reports.Has(v.field) {
			continue
		}
		if members := s.lastWriters(v, updates, b); len(members) > 1 && s.records[members[0]].Time < s.ownsUntil {
			o := s.subject(v.object)
			o.value = v
			windows = append(windows, &Window{subject: o, bounds: b, members: members})
		}
	}
	return windows
}

// lastWriters returns a value's last few updates and descriptions, as far back as one can be delayed past the last.
func (s *Session) lastWriters(v value, updates []int, b Bounds) []int {
	members := slices.Clone(updates[max(len(updates)-lastFew, 0):])
	for _, i := range s.landmarks[v.object] {
		if s.inbound[i] == nil {
			continue
		}
		_, isLogin := s.inbound[i].Body.(*wire.PlayerDescription)
		if m := s.inbound[i]; s.isMovable(i) && (isLogin && v.object == s.player || m.Subject == v.object && m.Description() != nil) {
			members = append(members, i)
		}
	}
	slices.Sort(members)
	members = members[max(len(members)-min(2*lastFew, b.Size), 0):]
	last := s.records[members[len(members)-1]].Time
	members = slices.DeleteFunc(members, func(i int) bool { return last-s.records[i].Time > b.LossDelay })
	if !slices.Contains(members, updates[len(updates)-1]) {
		return nil
	}
	return members
}

// differ returns how a value ends up in two states, unless they agree.
func (v value) differ(a, b *sim.State) Outcome {
	for part := range v.field.QualityParts {
		inA, inB := a.Qualities[part].Get(v.key), b.Qualities[part].Get(v.key)
		if inA == inB || inA != nil && inB != nil && inA.Equal(*inB) || (a.Missing | b.Missing).Has(v.field) {
			return Outcome{}
		}
		with := func(e *quality.Entry) string { return fmt.Sprintf("with %s %s", part.Name(v.key), part.Spell(e)) }
		return Outcome{GUID: v.object, Field: part.String(), A: with(inA), B: with(inB)}
	}
	inA, inB := a.Object(v.object), b.Object(v.object)
	if inA == nil || inB == nil || mirror.Diff(inA, inB)&v.field&^(inA.Missing|inB.Missing) == 0 {
		return Outcome{}
	}
	with := func(o *sim.Object) string { return fmt.Sprintf("with %v %s", v.field, o.Value(v.field)) }
	return Outcome{GUID: v.object, Field: v.field.String(), A: with(inA), B: with(inB)}
}

// IsOfValue reports whether the race decides a property, an attribute, a vital or a skill, and no item or place.
func (r *Race) IsOfValue() bool { return r.window.value.field != 0 }
