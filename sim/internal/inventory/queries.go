package inventory

import (
	"slices"

	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/wire"
)

// UseResult is what a double click does (INV-15).
type UseResult uint8

// The results, by retail's numbers.
const (
	UseNothing UseResult = iota
	UseItem
	UsePutInPack
	UseWieldRight
	UseAutoEquip
	UseTrade
	UseSalvage
	UseStartGame
	UseWieldLeft
)

// The groups of slots that a double click fills.
const (
	armourSlots   wire.EquipMask = 0x00007E00
	clothingSlots wire.EquipMask = 0x080001FF
	jewelSlots    wire.EquipMask = 0x7C0F8000
)

// notUsable is the bit of an item's usability that forbids using it.
const notUsable = 0x1

// Owned reports whether the player has o, at most one pack deep (INV-9).
func (inv *Inventory) Owned(o *objects.Object) bool {
	player := inv.Table.Player
	if o.GUID == player || o.Item.Container == player || o.Item.Wielder == player {
		return true
	}
	if own := inv.Lists.Of(player); own != nil && o.Item.Container != 0 && slices.Contains(own.Packs, o.Item.Container) {
		return true
	}
	return slices.ContainsFunc(inv.Equipment, func(p wire.Placement) bool { return p.Item == o.GUID })
}

// UseResult decides what a double click on o does (INV-15).
func (inv *Inventory) UseResult(o *objects.Object) UseResult {
	item, player, owned := &o.Item, inv.Table.Player, inv.Owned(o)
	weapon := item.CombatUse != 0 || item.Type&wire.TypeCaster != 0 || item.Behavior&wire.BehaviorWieldOnUse != 0
	loose := item.Container == 0 && item.Behavior&wire.BehaviorStuck == 0 || item.Container != 0 && item.Container == inv.ground
	fits := func(slots wire.EquipMask) bool { return item.ValidLocations&slots != 0 && item.Location&slots == 0 }
	switch {
	case owned && item.Wielder != player && weapon:
		if item.Behavior&wire.BehaviorWieldLeft != 0 {
			return UseWieldLeft
		}
		return UseWieldRight
	case loose && (item.Wielder == 0 || item.Wielder == player) && !needsPackSlot(item):
		return UsePutInPack
	case owned && (fits(armourSlots) || fits(clothingSlots) || fits(jewelSlots)):
		return UseAutoEquip
	case owned && item.Type&wire.TypeTinkering != 0:
		return UseSalvage
	case !owned && item.Type&wire.TypeGameboard != 0:
		return UseStartGame
	case item.Usable&notUsable == 0:
		return UseItem
	case item.Behavior&wire.BehaviorPlayer != 0 && o.GUID != player:
		return UseTrade
	}
	return UseNothing
}

// OpensOnGround reports whether using o makes it the ground container (QUA-14).
func (inv *Inventory) OpensOnGround(o *objects.Object) bool {
	holds := o.Item.ItemCapacity != 0 || o.Item.ContainerCapacity != 0
	return holds && o.Item.Behavior&wire.BehaviorOpenable != 0 && o.Item.Type&wire.TypeCreature == 0 && !inv.Owned(o)
}

// SlotFor returns where o goes when the player names no slot: clothing and
// armour cover all of theirs, anything else takes its first free one.
func (inv *Inventory) SlotFor(o *objects.Object) wire.EquipMask {
	valid := o.Item.ValidLocations
	if valid&(armourSlots|clothingSlots) != 0 {
		return valid
	}
	for rest := valid; rest != 0; rest &= rest - 1 {
		if slot := rest & -rest; inv.at(slot) == 0 {
			return slot
		}
	}
	return valid & -valid
}

// DefaultMode returns the combat mode that suits what is wielded (INV-17).
func (inv *Inventory) DefaultMode() wire.CombatMode {
	if inv.Table.Known(inv.Table.Player) == nil {
		return wire.ModePeace
	}
	if g := inv.at(wire.MeleeWeapon | wire.MissileWeapon | wire.TwoHanded); g != 0 {
		switch weapon := inv.Table.Known(g); {
		case weapon == nil:
			return wire.ModePeace
		case weapon.Item.CombatUse == uint32(wire.UseMissile):
			return wire.ModeMissile
		}
		return wire.ModeMelee
	}
	if g := inv.at(wire.Held); g != 0 {
		if held := inv.Table.Known(g); held != nil && held.Item.Type&wire.TypeCaster != 0 {
			return wire.ModeMagic
		}
		return wire.ModePeace
	}
	return wire.ModeMelee
}

// Ammunition returns what a missile attack would use up, or 0 (INV-18).
func (inv *Inventory) Ammunition() wire.GUID {
	if thrown := inv.Table.Known(inv.at(wire.MissileWeapon)); thrown != nil && thrown.Item.MaxStack > 1 {
		return thrown.GUID
	}
	return inv.at(wire.Ammunition)
}

// at returns the first item from the head that takes one of slots, or 0 (INV-16).
func (inv *Inventory) at(slots wire.EquipMask) wire.GUID {
	for _, p := range inv.Equipment {
		if p.Location&slots != 0 {
			return p.Item
		}
	}
	return 0
}
