package twin

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// difference is how the client and the core disagree on one guid, leaving out what retail leaves open.
type difference struct {
	guid sim.GUID
	// own and core are nil for an object that is not known.
	own, core *sim.Object
	fields    sim.Fields
	aspects   aspects
	// unwritten holds those of fields that the step's message should have written, and that no later comparison can see.
	unwritten sim.Fields
}

func (t *Twin) differenceOf(g sim.GUID) difference {
	d := difference{guid: g, own: t.Mirror.Get(g), core: t.core.Get(g)}
	switch {
	case d.own != nil && d.core != nil:
		d.unwritten = t.unwrittenFields(d.own, d.core)
		d.fields = t.differingFields(d.own, d.core) | d.unwritten
	case d.own != d.core && t.existenceDiffers(g, d.own, d.core):
		d.aspects = aspectKnown
	}
	if (d.own == nil) == (d.core == nil) && t.equipmentDiffers(g) {
		d.fields |= sim.FieldEquipment
	}
	if t.Mirror.Parts.Has(sim.FieldLists) && (t.listedAmiss(g, d.core) || t.ownListsAmiss(g)) {
		d.fields |= sim.FieldLists
	}
	if t.requestDiffers(g) {
		d.fields |= sim.FieldRequest
	}
	d.aspects |= aspectsOf(d.fields)
	return d
}

// matters reports whether some of the aspects differ in more than a stamp (VRD-1).
func (d *difference) matters(among aspects) bool {
	return (aspectsOf(d.fields&^sim.FieldStamps)|d.existence())&among != 0
}

// existence returns aspectKnown if only one of the two knows the object, and that counts.
func (d *difference) existence() aspects {
	if d.own == nil || d.core == nil {
		return d.aspects & aspectKnown
	}
	return 0
}

// existenceDiffers reports whether it matters that only one of the two knows g.
func (t *Twin) existenceDiffers(g sim.GUID, own, core *sim.Object) bool {
	deadline := t.gone.Get(g)
	expired := core == nil && deadline != nil && *deadline != 0 && *deadline < t.Permits.Now
	switch {
	case t.faultIn(g, aspectKnown) != nil, expired && t.faultIn(g, aspectOwner|aspectPlace) != nil:
		return true
	case expired, core != nil && (core.Deadline != 0 || t.isShutAway(core) || t.walkedBack.Has(g)):
		if _, added := t.expiredApart.Add(g); added {
			t.note(rule.DiffersFromCore, g, "expiry", "%v expires at another time than in the core, which waits 25 s", g)
		}
		return false
	case core != nil:
		return !ghost(core, t.core.Player)
	}
	// A client need not keep a child waiting for its parent, so only what the core destroyed counts.
	e := t.Permits.Step.Effect(g)
	return (deadline != nil || e != nil && e.Fresh) && !ghost(own, t.core.Player)
}

func (t *Twin) followClosing(m *wire.Message) {
	if m == nil {
		return
	}
	switch body := m.Body.(type) {
	case *wire.CloseGroundContainer:
		t.closed.Add(body.Container)
	case *wire.ViewContents:
		t.closed.Delete(body.Container)
	}
}

// isShutAway reports whether an object is in a closed container that is not the player's. If that was not its
// ground container, retail starts no timer and keeps the object for ever (INV-8). A client that forgets it does better.
func (t *Twin) isShutAway(core *sim.Object) bool {
	return t.closed.Has(core.Container) && t.core.Lists(core.Container) == nil && !t.core.Owns(core)
}

// ghost reports whether an object is nowhere and not the player's, which is as good as unknown (OBJ-14).
func ghost(o *sim.Object, player sim.GUID) bool {
	return o.Cell == 0 && o.Parent == 0 && o.GUID != player && o.Wielder != player && o.Container == 0
}

func (t *Twin) differingFields(own, core *sim.Object) sim.Fields {
	m := t.Mirror
	fields := mirror.Settled(core, own, m.Player)
	if t.faultIn(own.GUID, aspectOwner) != nil && core.Wielder == 0 {
		fields |= sim.FieldLocation // one that a move should have cleared
	}
	if core.Deadline != 0 && core.Cell == 0 && !m.Owns(own) && own.Wielder != m.Player {
		fields &^= mirror.Triple // on its way out, it is nobody's
	}
	fields &= mirror.Diff(own, core) & m.Reports &^ own.Missing
	if t.isAstray(own, core) {
		fields |= sim.FieldOrigin
	}
	return fields
}

// unwrittenFields returns the field that the step's one message changed in the core and not in the
// client, if it is one whose value the two need not share.
func (t *Twin) unwrittenFields(own, core *sim.Object) sim.Fields {
	last := t.Permits.Step.Last
	if last.Message == nil || last.Subject != own.GUID || len(t.Steps) != 1 || core.Cell == 0 && core.Appearance == 0 {
		return 0
	}
	ownBefore, coreBefore := t.Mirror.Before(own.GUID), t.core.Before(own.GUID)
	if ownBefore == nil || coreBefore == nil {
		return 0
	}
	var field sim.Fields
	switch body := last.Body.(type) {
	case *wire.ObjDescEvent:
		field = sim.FieldAppearance
	case *wire.VectorUpdate:
		if core.Cell != 0 && own.Velocity != core.Velocity && own.Velocity != [3]float32(body.Velocity) {
			field = sim.FieldVelocity
		}
	case *wire.UpdateMotion:
		// A client with real animations may be anywhere in a move, but must take up a new pose.
		if posed := core.Motion.Forward.Command; body.Body.Type == wire.Interpreted && own.GUID != t.Mirror.Player &&
			posed != coreBefore.Motion.Forward.Command && posed != own.Motion.Forward.Command {
			field = sim.FieldMotion
		}
	}
	return field & t.Mirror.Reports &^ own.Missing & mirror.Diff(core, coreBefore) &^ mirror.Diff(own, ownBefore)
}

// equipmentDiffers reports whether the client's equipment disagrees on g with the core's and with the item's own wielder.
func (t *Twin) equipmentDiffers(g sim.GUID) bool {
	m := t.Mirror
	equipped, core := m.Equipped(g), t.core.Get(g)
	return m.Parts.Has(sim.FieldEquipment) && t.Permits.Described &&
		equipped != t.core.Equipped(g) && equipped != (core != nil && core.Wielder == m.Player)
}

// listedAmiss reports whether the client lists g twice, or whether a list that both keep
// disagrees with the core's and with the item's own container. core is nil for an unknown item.
func (t *Twin) listedAmiss(g sim.GUID, core *sim.Object) bool {
	m := t.Mirror
	if m.Listings(g) > max(t.core.Listings(g), 1) {
		return true
	}
	for l := range m.AllLists {
		listed, within := m.Listed(g, l.Container), core != nil && core.Container == l.Container
		if listed != within && t.core.Lists(l.Container) != nil && listed != t.core.Listed(g, l.Container) {
			return true
		}
	}
	return false
}

// ownListsAmiss reports whether the client has no lists for a container that the server has listed, or
// keeps those of one that it has closed. It may have lists for any other.
func (t *Twin) ownListsAmiss(container sim.GUID) bool {
	own, core := t.Mirror.Lists(container), t.core.Lists(container)
	if core != nil {
		// A client may derive its lists from the items, so only those that it knows count.
		return own == nil && t.Mirror.Get(container) != nil && slices.ContainsFunc(slices.Concat(core.Items, core.Packs), func(g sim.GUID) bool { return t.Mirror.Get(g) != nil })
	}
	closed := t.faultIn(container, aspectLists) != nil || slices.Contains(t.core.ChangedLists, container)
	return closed && own != nil && len(own.Items)+len(own.Packs) > 0
}

// requestDiffers reports whether the client waits on g when the core does not, or has stopped waiting too soon.
// One that never waits at all is lax, and no more.
func (t *Twin) requestDiffers(g sim.GUID) bool {
	waiting := sim.Request{Outstanding: true, Item: g}
	own, core := t.Mirror.Request == waiting, t.core.Request == waiting
	return t.Mirror.Parts.Has(sim.FieldRequest) && own != core && (own || t.faultIn(g, aspectRequest) != nil)
}

// words says how the two disagree on a field, or on whether the object exists.
func (t *Twin) words(d *difference, field sim.Fields) string {
	g := d.guid
	switch {
	case field == sim.FieldRequest:
		return fmt.Sprintf("the request for %v is outstanding, but in the core it is not", g)
	case field == sim.FieldLists && t.ownListsAmiss(g) && t.Mirror.Lists(g) == nil:
		return fmt.Sprintf("%v has no lists, though the server has shown what it holds", g)
	case field == sim.FieldLists && t.ownListsAmiss(g):
		return fmt.Sprintf("%v still has its lists, though the server has closed it", g)
	case field == sim.FieldLists, field == sim.FieldEquipment:
		return fmt.Sprintf("%v is %s in the core, which has it otherwise in its %v", g, mirror.Whereabouts(d.core), field)
	case d.core == nil:
		return fmt.Sprintf("%v is still %s, but the core has destroyed it", g, mirror.Whereabouts(d.own))
	case d.own == nil:
		return fmt.Sprintf("%v is unknown, but the core has it %s", g, mirror.Whereabouts(d.core))
	case field == sim.FieldOrigin:
		return t.wordsAstray(d.own, d.core)
	case field == sim.FieldAppearance:
		return fmt.Sprintf("appearance of %v did not change", g)
	}
	return fmt.Sprintf("%v of %v is %s, but in the core %s", field, g, d.own.Value(field), d.core.Value(field))
}
