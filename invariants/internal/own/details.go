package own

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// detail is one of the fields of an object's description that a property update can change (QUA-1).
type detail struct {
	object sim.GUID
	field  sim.Fields
}

// detailState is kept for a detail that has had an update in its object's life, or just before it.
type detailState struct {
	// race is set while retail has lost an update that another client may keep.
	race race
	// stamp and key are the last accepted update's.
	stamp uint8
	key   uint32
}

var detailFields = [...]sim.Fields{sim.FieldOpenable, sim.FieldIcon, sim.FieldStructure}

func (c *Rules) takeDetail(t *permit.Turn, u *wire.QualityUpdate) {
	d := detail{t.Object, sim.DetailOf(u)}
	if d.field == 0 || t.Fate == permit.Stale {
		return
	}
	if c.details[d] == nil {
		put(&c.details, d, &detailState{})
	}
	state := c.details[d]
	if state.key, state.stamp = u.Key, u.Stamp; t.Fate == permit.Early {
		state.race = race{whyEarly, u.Key, u.Stamp}
	} else if state.race.isEndedBy(u) {
		state.race = race{}
	}
}

// takeDescription notes that a refresh overwrites the updates before it, though it may be older than they are.
func (c *Rules) takeDescription(t *permit.Turn) {
	if len(c.details) == 0 {
		return
	}
	for _, field := range detailFields {
		switch state := c.details[detail{t.Object, field}]; {
		case state == nil || state.race.why == whyEarly:
		case t.Fate == permit.Refresh:
			state.race = race{whyOverwritten, state.key, state.stamp}
		default:
			delete(c.details, detail{t.Object, field})
		}
	}
}

// checkDetails judges each object whose details the step changed, or should have (CHK-30).
func (c *Rules) checkDetails() {
	m, step := c.Mirror, &c.Permits.Step
	if m.Reports&sim.FieldDetails == 0 || step.Loose || c.Permits.Ahead() {
		return
	}
	var few [8]sim.GUID
	var unused sim.Object
	guids := few[:0]
	for _, o := range m.Changed {
		if o.Diff&sim.FieldDetails != 0 {
			guids = append(guids, o.Now.GUID)
		}
	}
	for i := range step.Turns {
		if t := &step.Turns[i]; t.Input == nil && t.Object != 0 && writtenDetails(t, &unused) != 0 {
			guids = append(guids, t.Object)
		}
	}
	slices.Sort(guids)
	for _, g := range slices.Compact(guids) {
		if e, o := step.Effect(g), m.Get(g); o != nil && c.Permits.Object(g) != nil && (e == nil || !e.Doubtful) && !slices.Contains(step.Wares, g) {
			c.checkDetailsOf(o)
		}
	}
}

// writtenDetails returns the details that an inbound message is about, and writes them to o unless it was refused.
func writtenDetails(t *permit.Turn, o *sim.Object) sim.Fields {
	if d := t.Description(); d != nil {
		o.Openable, o.Icon, o.Structure = d.Weenie.Behavior&wire.BehaviorOpenable != 0, d.Weenie.Icon, uint32(d.Weenie.Structure)
		return sim.FieldDetails
	}
	u, _ := t.Quality()
	field := sim.DetailOf(&u)
	switch {
	case t.Fate != permit.Taken:
	case field == sim.FieldOpenable:
		o.Openable = u.Number == 0
	case field == sim.FieldIcon:
		o.Icon = uint32(u.Number)
	case field == sim.FieldStructure:
		o.Structure = uint32(u.Number)
	}
	return field
}

func (c *Rules) checkDetailsOf(o *sim.Object) {
	m, step := c.Mirror, &c.Permits.Step
	var want sim.Object
	judged := sim.Fields(0)
	if before := m.Before(o.GUID); before != nil {
		want.Openable, want.Icon, want.Structure, judged = before.Openable, before.Icon, before.Structure, sim.FieldDetails&^before.Missing
	}
	by := [len(detailFields)]*permit.Turn{}
	for i := range step.Turns {
		t := &step.Turns[i]
		if t.Object != o.GUID || t.Input != nil {
			continue
		}
		written := writtenDetails(t, &want)
		if t.Fate == permit.Taken || t.Fate == permit.Refresh {
			judged |= written
		}
		for at, field := range detailFields {
			if written.Has(field) {
				by[at] = t
			}
		}
	}
	wrong := mirror.Diff(o, &want) & judged & m.Reports &^ o.Missing
	for at, field := range detailFields {
		if !wrong.Has(field) || field == sim.FieldIcon && o.Icon&^iconBase == want.Icon&^iconBase {
			continue
		}
		blamed := permit.Turn{Arrival: step.Last}
		if by[at] != nil {
			blamed = *by[at]
		}
		text := fmt.Sprintf("%v of %v is %s, but should be %s", field, o.GUID, o.Value(field), want.Value(field))
		b := c.flag(rule.DescriptionUpdated, o.GUID, field.String(), blamed, len(m.Changed) == 0 && m.QualitiesChanged == 0, text)
		if state := c.details[detail{o.GUID, field}]; state != nil && state.race.why != "" && c.isLenient() {
			excuse(b, state.race.why)
		}
	}
}

// iconBase is the part of an icon's id that a description leaves out, and that a client need not add.
const iconBase = 0x06000000
