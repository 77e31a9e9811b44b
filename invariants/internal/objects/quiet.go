package objects

import (
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// quiet is one pass over the rules for a quiet network.
type quiet struct {
	*view.View
	breach.List
	excuses view.Excuses
}

// Quiet checks that a client's state agrees with itself once the network is quiet,
// and that nothing is left waiting (CHK-18 to CHK-21).
func Quiet(v *view.View, excuses view.Excuses) []breach.Breach {
	q, m := &quiet{View: v, excuses: excuses}, v.Mirror
	for l := range m.AllLists {
		if m.Get(l.Container) != nil {
			q.checkEntries(l.Container, l.Items, false)
			q.checkEntries(l.Container, l.Packs, true)
		}
	}
	for o := range m.Objects {
		q.checkItem(o)
	}
	if v.Permits.Described && m.Parts.Has(sim.FieldEquipment) {
		q.checkEquipment()
	}
	switch {
	case m.Request.Outstanding:
		q.Flag(rule.NothingPending, m.Request.Item, "request", "the request for %v was never answered", m.Request.Item)
	case m.HeldEvents > 0 && m.Parts.Has(sim.FieldPending) || v.Permits.Held() > 0:
		q.Flag(rule.NothingPending, m.Player, "events", "game events still wait for an earlier one that never came; there are %d", max(m.HeldEvents, v.Permits.Held()))
	case m.Placeholders > 0 && m.Parts.Has(sim.FieldPending):
		q.Flag(rule.NothingPending, 0, "placeholders", "%d placeholders outlived their timers", m.Placeholders)
	}
	return q.List
}

// checkEntries flags an entry of a list that is unknown, elsewhere, repeated or of the wrong kind (CHK-18).
func (q *quiet) checkEntries(container sim.GUID, entries []sim.GUID, packs bool) {
	m := q.Mirror
	for _, g := range entries {
		switch o, facts := m.Get(g), q.Facts(g); {
		case o == nil:
			q.Flag(rule.ListsAgree, g, "known", "%v lists %v, which is not known", container, g)
		case m.Shows(o, sim.FieldContainer) && o.Container != container:
			q.Flag(rule.ListsAgree, g, "container", "%v lists %v, whose container is %v", container, g, o.Container)
		case m.Listings(g) > 1:
			q.Flag(rule.ListsAgree, g, "lists", "%v is listed %d times", g, m.Listings(g))
		case facts != nil && facts.IsPack() != packs:
			q.Flag(rule.ListsAgree, g, "packs", "%v lists %v in the wrong one of items and packs", container, g)
		}
	}
}

// checkItem flags an item that its container does not list (CHK-18), or whose body is not where the item is (CHK-20).
func (q *quiet) checkItem(o *sim.Object) {
	m, g := q.Mirror, o.GUID
	packed := o.Container != 0 && m.Shows(o, sim.FieldContainer)
	if packed && m.Get(o.Container) != nil && m.Lists(o.Container) != nil && !m.Listed(g, o.Container) {
		q.Flag(rule.ListsAgree, g, "unlisted", "%v is in %v, which does not list it", g, o.Container)
	}
	inHand := o.Wielder == m.Player && o.Location&wire.HandSlots != 0 && m.Shows(o, sim.FieldWielder|sim.FieldLocation|sim.FieldParent)
	switch {
	case q.Facts(g) == nil:
	case inHand && o.Parent != m.Player:
		q.Flag(rule.ItemsInPlace, g, "parent", "the player wields %v in %v, but its parent is %v", g, o.Location, o.Parent)
	case packed && o.Parent != 0:
		q.Flag(rule.ItemsInPlace, g, "parent", "%v is in %v, but attached to %v", g, o.Container, o.Parent)
	case packed && o.Cell != 0:
		q.Flag(rule.ItemsInPlace, g, "cell", "%v is in %v, but also in cell %v", g, o.Container, o.Cell)
	}
}

// checkEquipment flags equipment that is not exactly what the player wields (CHK-19).
func (q *quiet) checkEquipment() {
	m := q.Mirror
	for i, p := range m.Equipment {
		switch o := m.Get(p.Item); {
		case o == nil:
			q.Flag(rule.EquipmentAgrees, p.Item, "known", "the equipment holds %v, which is not known", p.Item)
		case m.Shows(o, sim.FieldWielder) && o.Wielder != m.Player:
			q.Flag(rule.EquipmentAgrees, p.Item, "wielder", "the equipment holds %v, whose wielder is %v", p.Item, o.Wielder)
		case m.Shows(o, sim.FieldLocation) && o.Location != p.Location:
			q.Flag(rule.EquipmentAgrees, p.Item, "location", "the equipment has %v in %v, but its location is %v", p.Item, p.Location, o.Location)
		default:
			q.checkFits(p, m.Equipment[:i])
		}
	}
	for o := range m.Objects {
		if o.Wielder != m.Player || !m.Shows(o, sim.FieldWielder) {
			continue
		}
		if o.Location == 0 && m.Shows(o, sim.FieldLocation) {
			q.Flag(rule.EquipmentAgrees, o.GUID, "no location", "the player wields %v with no location, and a wielder needs one", o.GUID)
		} else if !m.Equipped(o.GUID) {
			q.Flag(rule.EquipmentAgrees, o.GUID, "equipment", "the player wields %v, but the equipment lacks it", o.GUID)
		}
	}
}

// checkFits flags an entry that does not fit its slot, or that rules out one before it (INV-20).
func (q *quiet) checkFits(p sim.Placement, others []sim.Placement) {
	facts := q.Facts(p.Item)
	if facts == nil || p.Location == 0 {
		return
	}
	offHand := p.Location == wire.Shield && facts.ValidLocations&wire.MeleeWeapon != 0
	if p.Location&facts.ValidLocations == 0 && !offHand {
		q.Flag(rule.EquipmentAgrees, p.Item, "valid locations", "%v is wielded in %v, which is not among its valid locations %v", p.Item, p.Location, facts.ValidLocations)
	}
	for _, other := range others {
		otherFacts := q.Facts(other.Item)
		if otherFacts != nil && (p.Item == other.Item || holdings.Conflict(wielded(p, facts), wielded(other, otherFacts))) && q.excuses.Reason(other.Item) == "" {
			q.Flag(rule.EquipmentAgrees, p.Item, "overlap", "%v in %v cannot be wielded along with %v in %v", p.Item, p.Location, other.Item, other.Location)
		}
	}
}

func wielded(p sim.Placement, f *permit.Facts) holdings.Wielded {
	return holdings.Wielded{Location: p.Location, Facts: holdings.Facts{Type: f.Type, Priority: f.Priority, AmmoType: uint16(f.AmmoType), CombatUse: uint8(f.CombatUse)}}
}
