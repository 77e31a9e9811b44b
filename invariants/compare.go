package invariants

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// Difference is one way in which two quiet states disagree.
type Difference struct {
	GUID sim.GUID
	// Field is "known", "lists", "equipment" or a field of an object.
	Field string
	// A and B are the two values, in words.
	A, B string
}

// Compare lists what two quiet states disagree on, one difference for each
// guid, leaving out all that a legal reordering may change (REC-4). Both must
// be in guid order, as every State that this module returns is.
func Compare(a, b *sim.State) []Difference {
	left, right := newSettled(a), newSettled(b)
	var differences []Difference
	guids := slices.Concat(left.guids, right.guids)
	slices.Sort(guids)
	for _, g := range slices.Compact(guids) {
		if d, ok := compareOne(g, left, right); ok {
			differences = append(differences, d)
		}
	}
	return differences
}

// settled is a state indexed for comparison.
type settled struct {
	*sim.State
	guids    []sim.GUID
	listedIn map[sim.GUID][]sim.GUID
}

func newSettled(s *sim.State) settled {
	t := settled{State: s, listedIn: map[sim.GUID][]sim.GUID{}}
	for i := range s.Objects {
		t.guids = append(t.guids, s.Objects[i].GUID)
	}
	for _, l := range s.Lists {
		for _, g := range slices.Concat(l.Items, l.Packs) {
			t.guids, t.listedIn[g] = append(t.guids, g), append(t.listedIn[g], l.Container)
		}
	}
	for _, p := range s.Equipment {
		t.guids = append(t.guids, p.Item)
	}
	return t
}

// object returns g unless it is unknown or a ghost (OBJ-14).
func (s settled) object(g sim.GUID) *sim.Object {
	o := s.Object(g)
	if o == nil {
		return nil
	}
	_, listed := slices.BinarySearchFunc(s.Lists, o.Container, func(l sim.Lists, g sim.GUID) int { return cmp.Compare(l.Container, g) })
	owned := g == s.Player || o.Container == s.Player || o.Wielder == s.Player
	if pack := s.Object(o.Container); pack != nil && pack.Container == s.Player {
		owned = true
	}
	if o.Cell == 0 && o.Parent == 0 && !owned && !listed {
		return nil
	}
	return o
}

// whereabouts says in words where g is. It is "gone" only if it is unknown.
func (s settled) whereabouts(g sim.GUID) string {
	switch o := s.Object(g); {
	case o == nil || s.object(g) != nil:
		return mirror.Whereabouts(o)
	case o.Container == 0 && o.Wielder == 0:
		return "known but nowhere"
	default:
		return mirror.Whereabouts(o) + ", where the player cannot see it"
	}
}

// equipment says in words whether the equipment holds g.
func (s settled) equipment(g sim.GUID) string {
	if slices.ContainsFunc(s.Equipment, func(p sim.Placement) bool { return p.Item == g }) {
		return "in the equipment"
	}
	return "not in the equipment"
}

func compareOne(g sim.GUID, left, right settled) (Difference, bool) {
	a, b := left.object(g), right.object(g)
	if (a == nil) != (b == nil) {
		return Difference{g, "known", left.whereabouts(g), right.whereabouts(g)}, true
	}
	if a != nil {
		fields := mirror.Settled(a, b, left.Player)
		if field := mirror.First(mirror.Diff(a, b) & fields &^ (a.Missing | b.Missing)); field != 0 {
			return Difference{g, causeField(field), fmt.Sprintf("with %v %s", field, a.Value(field)), fmt.Sprintf("with %v %s", field, b.Value(field))}, true
		}
	}
	missing := left.Missing | right.Missing
	if !missing.Has(sim.FieldLists) && !slices.Equal(left.listedIn[g], right.listedIn[g]) {
		return Difference{g, "lists", fmt.Sprintf("listed in %v", left.listedIn[g]), fmt.Sprintf("listed in %v", right.listedIn[g])}, true
	}
	if !missing.Has(sim.FieldEquipment) && left.equipment(g) != right.equipment(g) {
		return Difference{g, "equipment", left.equipment(g), right.equipment(g)}, true
	}
	return Difference{}, false
}
