package world

import (
	"time"

	"github.com/acreplay/acreplay/sim/internal/inventory"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/wire"
)

// useInterval is the least time between two double clicks (INV-15).
const useInterval = 200 * time.Millisecond

// Use is a double click on an object, or with a target its use on that.
func (w *World) Use(item, target wire.GUID) {
	o := w.requestable(item)
	if o == nil || w.Objects.Now < w.session.nextUse {
		return
	}
	w.session.nextUse = w.Objects.Now + useInterval
	if target != 0 {
		w.request(&wire.UseWithTarget{Item: item, Target: target})
		return
	}
	switch w.Inventory.UseResult(o) {
	case inventory.UseWieldRight, inventory.UseAutoEquip:
		w.Wield(item, 0, 0)
	case inventory.UseWieldLeft:
		w.Wield(item, wire.Shield, 0)
	case inventory.UsePutInPack:
		w.Put(item, 0, 0)
	case inventory.UseItem:
		w.request(&wire.Use{Item: item})
		if w.Inventory.OpensOnGround(o) {
			w.leaveGround(item)
			w.Inventory.SetGround(item)
		}
	default:
		// Trade, salvage and games open a window and send nothing that is modelled.
	}
}

// Wield asks to wield an item, or amount of it; a location of 0 is wherever it fits.
func (w *World) Wield(item wire.GUID, location wire.EquipMask, amount int32) {
	o := w.requestable(item)
	if o == nil {
		return
	}
	if location == 0 {
		location = w.Inventory.SlotFor(o)
	}
	if amount > 0 && uint32(amount) < o.Item.Stack {
		w.request(&wire.StackableSplitToWield{Item: item, Location: location, Amount: amount})
	} else {
		w.request(&wire.GetAndWieldItem{Item: item, Location: location})
	}
}

// Put asks to move an item into a container; 0 is the main pack.
func (w *World) Put(item, container wire.GUID, slot uint32) {
	if container == 0 {
		container = w.Objects.Player
	}
	if w.requestable(item) != nil {
		w.request(&wire.PutItemInContainer{Item: item, Container: container, Slot: slot})
	}
}

// Drop asks to put an item on the ground.
func (w *World) Drop(item wire.GUID) {
	if w.requestable(item) != nil {
		w.request(&wire.DropItem{Item: item})
	}
}

// Give asks to hand over amount of an item; 0 is all.
func (w *World) Give(item, target wire.GUID, amount int32) {
	if o := w.requestable(item); o != nil {
		w.request(&wire.GiveObjectRequest{Target: target, Item: item, Amount: amountOf(o, amount)})
	}
}

// Split asks for a new stack in a container; 0 is the ground.
func (w *World) Split(item, container wire.GUID, slot uint32, amount int32) {
	switch {
	case w.requestable(item) == nil:
	case container == 0:
		w.request(&wire.StackableSplitTo3D{Item: item, Amount: amount})
	default:
		w.request(&wire.StackableSplitToContainer{Item: item, Container: container, Slot: slot, Amount: amount})
	}
}

// Merge asks to move amount of one stack onto another; 0 is all.
func (w *World) Merge(item, target wire.GUID, amount int32) {
	if o := w.requestable(item); o != nil {
		w.request(&wire.StackableMerge{Item: item, Target: target, Amount: amountOf(o, amount)})
	}
}

// requestable returns a known item, or nil if no request may be made now (INV-13).
func (w *World) requestable(item wire.GUID) *objects.Object {
	if w.Inventory.Request.Outstanding || w.Combat.Busy() {
		return nil
	}
	return w.Objects.Known(item)
}

func (w *World) request(action wire.Body) { w.sent(w.Outbox.post(action)) }

func amountOf(o *objects.Object, amount int32) int32 {
	if amount > 0 {
		return amount
	}
	return int32(max(o.Item.Stack, 1))
}
