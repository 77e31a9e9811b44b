package holdings

import "github.com/acreplay/acreplay/sim/wire"

// CoinClass is the class of the coins in which vendors reckon.
const CoinClass = 273

// Facts are the parts of a description that the rules on holdings read.
type Facts struct {
	Class, Type, Priority uint32
	AmmoType, MaxStack    uint16
	CombatUse             uint8
	Instance              wire.Stamp
	IsContainer           bool
}

// FactsOf returns those of a description, but for its instance.
func FactsOf(w *wire.WeenieDesc) Facts {
	return Facts{
		Class: w.Class, Type: w.ItemType, Priority: w.Priority, AmmoType: w.AmmoType, MaxStack: w.MaxStack, CombatUse: w.CombatUse,
		IsContainer: w.ItemType&wire.TypeContainer != 0 || w.ItemCapacity != 0 || w.Behavior&wire.BehaviorCorpse != 0,
	}
}

// IsLauncher reports whether the item shoots ammunition.
func (f *Facts) IsLauncher() bool { return f.AmmoType != 0 && f.CombatUse != wire.UseAmmunition }

// Wielded is an item in a slot.
type Wielded struct {
	Facts
	Location wire.EquipMask
}

// Conflict reports whether two items cannot be wielded together (INV-20).
func Conflict(a, b Wielded) bool { return a.rulesOut(b) || b.rulesOut(a) }

func (a Wielded) rulesOut(b Wielded) bool {
	const (
		// worn are the slots of clothing and armour, which overlap by priority and not by location.
		worn     wire.EquipMask = 0x08007FFF
		mainHand                = wire.HandSlots &^ wire.Shield
	)
	missile := a.Location&wire.MissileWeapon != 0
	launcher := missile && a.AmmoType != 0
	switch {
	case a.Location&worn != 0 && b.Location&worn != 0:
		return a.Priority&b.Priority != 0
	case b.Location == wire.Shield && (launcher || a.Location&wire.TwoHanded != 0 || a.Location&wire.Held != 0 && a.Type&wire.TypeCaster != 0):
		return true
	case b.Location == wire.Shield && missile:
		return b.CombatUse == wire.UseMelee // a thrown weapon allows a shield, but no off-hand weapon
	case b.Location == wire.Ammunition && launcher:
		return a.AmmoType != b.AmmoType
	case a.Location&mainHand != 0 && b.Location&mainHand != 0 && !launcher && b.AmmoType == 0:
		return true // both need the right hand
	}
	return a.Location&b.Location != 0
}
