package objects

import (
	"github.com/acreplay/acreplay/internal/rule"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants/internal/ledger"
	"github.com/acreplay/acreplay/sim"
)

// wornSlots are those of clothing and armour, which overlap by priority and not by location.
const wornSlots wire.EquipMask = 0x08007FFF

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
		if otherFacts != nil && (conflicts(p, facts, other, otherFacts) || conflicts(other, otherFacts, p, facts)) && q.excuses.Reason(other.Item) == "" {
			q.Flag(rule.EquipmentAgrees, p.Item, "overlap", "%v in %v cannot be wielded along with %v in %v", p.Item, p.Location, other.Item, other.Location)
		}
	}
}

// conflicts reports whether wielding a rules out b.
func conflicts(a sim.Placement, aFacts *ledger.Facts, b sim.Placement, bFacts *ledger.Facts) bool {
	const mainHand = wire.HandSlots &^ wire.Shield
	launcher := a.Location&wire.MissileWeapon != 0 && aFacts.AmmoType != 0
	switch {
	case a.Item == b.Item:
		return true
	case a.Location&wornSlots != 0 && b.Location&wornSlots != 0:
		return aFacts.Priority&bFacts.Priority != 0
	case b.Location == wire.Shield && (launcher || a.Location&wire.TwoHanded != 0 || a.Location&wire.Held != 0 && aFacts.Type&wire.TypeCaster != 0):
		return true
	case b.Location == wire.Ammunition && launcher:
		return aFacts.AmmoType != bFacts.AmmoType
	case a.Location&mainHand != 0 && b.Location&mainHand != 0 && !launcher && bFacts.AmmoType == 0:
		return true // both need the right hand
	}
	return a.Location&b.Location != 0
}
