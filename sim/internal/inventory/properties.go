package inventory

import (
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// SetGUID applies an accepted instance id property, and reports whether it had any effect (INV-11).
func (inv *Inventory) SetGUID(o *objects.Object, key uint32, value wire.GUID) bool {
	obeyed := key == wire.KeyWielder && value == 0 && inv.Table.Bugs.Has(bug.ObeysZeros)
	switch {
	case key != wire.KeyContainer && key != wire.KeyWielder, inv.guarded(o) && !obeyed:
		return false
	case key == wire.KeyWielder:
		inv.Table.Write(o, trace.Triple).Item.Wielder = value
	case value == inv.Table.Player:
		inv.move(o, Triple{Container: value}, 0)
	default:
		inv.Table.Write(o, trace.Triple).Item.Container = value
	}
	return true
}

// SetInt is SetGUID for an int property.
func (inv *Inventory) SetInt(o *objects.Object, key, value uint32) bool {
	item := &o.Item
	switch key {
	case wire.KeyLocation:
		if inv.guarded(o) {
			return false
		}
		inv.Table.Write(o, trace.Triple).Item.Location = wire.EquipMask(value)
		return true
	case wire.KeyItemType:
		item.Type = value
	case wire.KeyPriority:
		item.Priority = value
	case wire.KeyItemCapacity:
		item.ItemCapacity = value
	case wire.KeyContainerCapacity:
		item.ContainerCapacity = value
	case wire.KeyValidLocations:
		item.ValidLocations = wire.EquipMask(value)
	case wire.KeyMaxStack:
		item.MaxStack = value
	case wire.KeyStack:
		item.Stack = value
	case wire.KeyUsable:
		item.Usable = value
	case wire.KeyValue:
		item.Value = value
	case wire.KeyAmmoType:
		item.AmmoType = value
	case wire.KeyCombatUse:
		item.CombatUse = value
	default:
		return false
	}
	inv.Table.Write(o, trace.ItemFields)
	return true
}

// SetDetail is SetGUID for the properties that change an object's lock, icon or structure (QUA-1).
func (inv *Inventory) SetDetail(o *objects.Object, u *wire.QualityUpdate) bool {
	switch item := &o.Item; {
	case u.Type == wire.QualityBool && u.Key == wire.KeyLocked && !inv.Table.Bugs.Has(bug.StaysLocked):
		if item.Behavior &^= wire.BehaviorOpenable; u.Number == 0 {
			item.Behavior |= wire.BehaviorOpenable
		}
	case u.Type == wire.QualityDataID && u.Key == wire.KeyIcon:
		item.Icon = uint32(u.Number)
	case u.Type == wire.QualityInt && u.Key == wire.KeyStructure:
		item.Structure = uint32(u.Number)
	default:
		return false
	}
	inv.Table.Write(o, trace.ItemFields)
	return true
}

// SetStack applies an accepted SetStackSize, unless the size is too large (INV-12).
func (inv *Inventory) SetStack(o *objects.Object, size, value uint32) bool {
	if size > o.Item.MaxStack {
		return false
	}
	inv.Table.Write(o, trace.ItemFields).Item.Stack, o.Item.Value = size, value
	inv.answer(o.GUID)
	return true
}

// guarded reports whether placement properties must leave o alone. ACE sends
// wielder = 0 and location = 0 with every successful wield.
func (inv *Inventory) guarded(o *objects.Object) bool {
	return inv.Owned(o) || inv.Request.Outstanding && inv.Request.Item == o.GUID
}
