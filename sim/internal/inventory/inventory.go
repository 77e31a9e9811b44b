// Package inventory owns every item's container, wielder and location, the
// ordered lists that show them, and the one outstanding request.
package inventory

import (
	"cmp"
	"slices"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// maxEquipment bounds the placement list; a player has 31 slots.
const maxEquipment = 1_000

// Inventory is the state of INV-1 that is not in the objects themselves.
type Inventory struct {
	Table *objects.Table `snapshot:"-"`

	Lists Lists
	// Equipment is the placement list, head first. It exists once described.
	Equipment []wire.Placement
	described bool
	// EquipmentChanged and Notices gather until the next report clears them.
	EquipmentChanged bool
	Notices          []Notice

	Request  Request
	Exchange Exchange
	// ground is the open chest or corpse (INV-8), or 0.
	ground wire.GUID
	// used is the object of the last Use, until its contents are shown. seesUses says that the session has had a Use.
	used     wire.GUID
	seesUses bool

	// opened is eachContent's work list; it ends a pack that lists itself.
	opened idmap.Map[wire.GUID, struct{}] `snapshot:"-"`
}

// Notice tells the user interface of one move event (INV-3).
type Notice struct {
	Item     wire.GUID
	From, To Triple
	Slot     uint32
}

// Triple says who has an item.
type Triple struct {
	Container, Wielder wire.GUID
	Location           wire.EquipMask
}

func tripleOf(o *objects.Object) Triple {
	return Triple{o.Item.Container, o.Item.Wielder, o.Item.Location}
}

// Reset forgets everything.
func (inv *Inventory) Reset() {
	inv.Lists.reset()
	inv.Equipment, inv.described, inv.EquipmentChanged = inv.Equipment[:0], false, false
	inv.Notices, inv.Request, inv.Exchange, inv.ground = inv.Notices[:0], Request{}, Exchange{}, 0
	inv.used, inv.seesUses = 0, false
}

// move is the one transition of an item's triple (INV-2).
func (inv *Inventory) move(o *objects.Object, to Triple, slot uint32) {
	inv.relist(o.GUID, to.Container, slot, needsPackSlot(&o.Item))
	item := &inv.Table.Write(o, trace.Triple).Item
	item.Container = to.Container
	switch player := inv.Table.Player; {
	case to.Wielder == player:
		inv.equip(wire.Placement{Item: o.GUID, Location: to.Location, Priority: item.Priority})
		item.Wielder = player
	case item.Wielder == player:
		inv.equip(wire.Placement{Item: o.GUID})
		if to.Container == 0 || !inv.Table.Bugs.Has(bug.StaleWielder) {
			item.Wielder = 0
		}
	}
	item.Location = to.Location
	inv.answer(o.GUID)
}

// relist takes g out of every list, and puts it in container's, if that has lists.
func (inv *Inventory) relist(g, container wire.GUID, slot uint32, pack bool) {
	inv.Lists.evict(g, inv.Table.Bugs.Has(bug.StaleViewList))
	inv.limitList(inv.Lists.insert(g, container, slot, pack))
}

// limitList notes a list that has grown too long.
func (inv *Inventory) limitList(entries int) {
	if entries > maxListed {
		inv.Table.Exceeded("entries of one list", maxListed)
	}
}

// equip removes p's item from the placement list and, if p has a location, puts p at the head.
func (inv *Inventory) equip(p wire.Placement) {
	if !inv.described {
		return
	}
	inv.Equipment = slices.DeleteFunc(inv.Equipment, func(e wire.Placement) bool { return e.Item == p.Item })
	if p.Location != 0 {
		inv.Equipment = slices.Insert(inv.Equipment, 0, p)
	}
	inv.equipmentWritten()
}

func (inv *Inventory) equipmentWritten() {
	inv.EquipmentChanged = true
	if len(inv.Equipment) > maxEquipment {
		inv.Table.Exceeded("wielded items", maxEquipment)
	}
	if inv.Table.Bugs.Has(bug.SortedEquipment) {
		slices.SortFunc(inv.Equipment, func(a, b wire.Placement) int { return cmp.Compare(a.Item, b.Item) })
	}
}

// MoveEvent applies a PutObjInContainer, WieldObject or PutObjectIn3D (INV-3).
// pack is the event's word on which list an unknown item joins.
func (inv *Inventory) MoveEvent(g wire.GUID, to Triple, slot uint32, pack bool) {
	notice := Notice{Item: g, To: to, Slot: slot}
	o := inv.Table.Known(g)
	if o == nil && g != 0 && inv.Table.Bugs.Has(bug.StubObject) {
		o = inv.Table.Create(g)
	}
	if o != nil {
		notice.From = tripleOf(o)
		inv.move(o, to, slot)
	} else {
		inv.relist(g, to.Container, slot, pack)
		if inv.Table.Bugs.Has(bug.SuppressedNotice) {
			return
		}
	}
	inv.Notices = append(inv.Notices, notice)
}

// Remove takes g from the player. It stays known until it expires (INV-4).
func (inv *Inventory) Remove(g wire.GUID) {
	o := inv.Table.Known(g)
	if o == nil {
		inv.relist(g, 0, 0, false)
		return
	}
	inv.move(o, Triple{}, 0)
	inv.Table.StartTimer(g)
	inv.eachContent(g, inv.Table.StartTimer)
}

// Destroy does the inventory's part of destroying o, known or not (OBJ-11).
func (inv *Inventory) Destroy(o *objects.Object) {
	inv.move(o, Triple{}, 0)
	for g := range inv.Lists.entries(o.GUID) {
		inside := inv.Table.Known(g)
		if inside == nil || inside.Item.Container == o.GUID && !inside.Body.InWorld() {
			inv.Table.Trace.Wrote(g, trace.Contents)
			inv.Table.StartTimer(g)
		}
	}
}

// needsPackSlot reports whether an item is listed among packs (INV-1).
func needsPackSlot(item *objects.Item) bool {
	return item.Behavior&wire.BehaviorPackSlot != 0 || item.ItemCapacity != 0 || item.ContainerCapacity != 0
}
