package invariants

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/internal/mirror"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim"
)

// comparedStamps are those that every order of the same messages leaves equal (REC-4).
const comparedStamps sim.Fields = 1<<wire.ChannelPosition | 1<<wire.ChannelMovement | 1<<wire.ChannelState |
	1<<wire.ChannelVector | 1<<wire.ChannelObjDesc | 1<<wire.ChannelInstance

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

// CheckBaseline compares the client's state, after Silence, with its own state
// after the same messages in their first order. A difference for which excuse
// gives a reason is a race, and only information.
func (c *checker) CheckBaseline(baseline *sim.State, excuse func(sim.GUID) string) {
	for _, d := range Compare(c.State(), baseline) {
		quiet{checker: c, weigh: excusing(excuse)}.flag("order-independent", d.GUID, d.Field, "%v ends up %s, but in the log's own order %s", d.GUID, d.A, d.B)
	}
}

// excusing turns the findings about excused guids into races.
func excusing(excuse func(sim.GUID) string) func(*Finding) {
	return func(f *Finding) {
		if why := excuse(f.GUID); why != "" {
			f.Cause = "race" + f.Cause[len(f.Rule):]
			f.Rule, f.Level, f.Fault, f.Message = "race", Info, ServerFault, f.Message+": "+why
		}
	}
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

func (s settled) equipped(g sim.GUID) bool {
	return slices.ContainsFunc(s.Equipment, func(p sim.Placement) bool { return p.Item == g })
}

func compareOne(g sim.GUID, left, right settled) (Difference, bool) {
	a, b := left.object(g), right.object(g)
	if (a == nil) != (b == nil) {
		return Difference{g, "known", whereabouts(a), whereabouts(b)}, true
	}
	if a != nil {
		fields := sim.FieldContainer | sim.FieldWielder | sim.FieldStack | sim.FieldParent | sim.FieldState | comparedStamps
		if a.Wielder == left.Player {
			fields |= sim.FieldLocation
		}
		if (a.Cell == 0) != (b.Cell == 0) {
			fields |= sim.FieldCell
		}
		if field := first(mirror.Diff(a, b) & fields &^ (a.Missing | b.Missing)); field != 0 {
			return Difference{g, causeField(field), fmt.Sprintf("with %v %s", field, a.Value(field)), fmt.Sprintf("with %v %s", field, b.Value(field))}, true
		}
	}
	missing := left.Missing | right.Missing
	if !missing.Has(sim.FieldLists) && !slices.Equal(left.listedIn[g], right.listedIn[g]) {
		return Difference{g, "lists", fmt.Sprintf("listed in %v", left.listedIn[g]), fmt.Sprintf("listed in %v", right.listedIn[g])}, true
	}
	if words := map[bool]string{true: "in the equipment", false: "not in the equipment"}; !missing.Has(sim.FieldEquipment) && left.equipped(g) != right.equipped(g) {
		return Difference{g, "equipment", words[left.equipped(g)], words[right.equipped(g)]}, true
	}
	return Difference{}, false
}

func whereabouts(o *sim.Object) string {
	switch {
	case o == nil:
		return "gone"
	case o.Container != 0:
		return "in " + o.Container.String()
	case o.Wielder != 0:
		return "wielded by " + o.Wielder.String()
	case o.Parent != 0:
		return "attached to " + o.Parent.String()
	case o.Cell != 0:
		return "in cell " + o.Cell.String()
	}
	return "known"
}
