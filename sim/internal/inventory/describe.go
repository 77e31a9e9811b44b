package inventory

import (
	"slices"

	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Reask reports whether a refresh of o should make the client ask for another
// description, which it does once for each disagreement (INV-5).
func (inv *Inventory) Reask(o *objects.Object, d *wire.WeenieDesc) bool {
	o.Item.Reasked = !o.Item.Reasked && tripleOf(o) != Triple{d.Container, d.Wielder, d.Location}
	return o.Item.Reasked
}

// noIcon is what an icon of 0 reads as, once it has been packed for the wire.
const noIcon = 0x06000000

// Describe applies a description's item fields, which have no stamp (INV-5).
func (inv *Inventory) Describe(o *objects.Object, d *wire.WeenieDesc) {
	item := &inv.Table.Write(o, trace.ItemFields).Item
	item.Stack, item.MaxStack, item.Value = uint32(d.Stack), uint32(d.MaxStack), d.Value
	item.ValidLocations, item.Priority, item.Usable = d.ValidLocations, d.Priority, d.Usable
	item.Type, item.Behavior = d.ItemType, d.Behavior
	item.ItemCapacity, item.ContainerCapacity = uint32(d.ItemCapacity), uint32(d.ContainerCapacity)
	item.AmmoType, item.CombatUse = uint32(d.AmmoType), uint32(d.CombatUse)
	if item.Icon, item.Structure = d.Icon, uint32(d.Structure); d.Icon == noIcon {
		item.Icon = 0
	}

	if d.Container != 0 {
		inv.move(o, Triple{Container: d.Container}, inv.Lists.slotOf(o.GUID, d.Container, needsPackSlot(item)))
	} else {
		inv.moveKeepingEntry(o, Triple{Wielder: d.Wielder, Location: d.Location})
	}
	item.Wielder = d.Wielder
	for g := range inv.Lists.entries(o.GUID) {
		inv.cancelTimer(g)
	}
}

// moveKeepingEntry is move, except that the login's wire order survives the
// descriptions that follow it.
func (inv *Inventory) moveKeepingEntry(o *objects.Object, to Triple) {
	at := slices.IndexFunc(inv.Equipment, func(p wire.Placement) bool {
		return p.Item == o.GUID && p.Location == to.Location
	})
	inv.move(o, to, 0)
	if at > 0 && at < len(inv.Equipment) && inv.Equipment[0].Item == o.GUID {
		entry := inv.Equipment[0]
		copy(inv.Equipment, inv.Equipment[1:at+1])
		inv.Equipment[at] = entry
		inv.equipmentWritten()
	}
}

// DescribePlayer applies a PlayerDescription (INV-6).
func (inv *Inventory) DescribePlayer(d *wire.PlayerDescription) {
	player := inv.Table.Player
	inv.limitList(len(d.Inventory))
	inv.Table.Sweep(len(inv.Table.Entries()))
	for _, o := range inv.Table.Entries() {
		if o.Known && (o.Item.Container == player || o.Item.Wielder == player) {
			inv.assign(o.GUID, Triple{})
		}
	}
	inv.traceEntries(player)
	inv.Lists.replace(player, d.Inventory, false)
	for _, entry := range d.Inventory {
		inv.assign(entry.Item, Triple{Container: player})
	}
	inv.Equipment, inv.described = append(inv.Equipment[:0], d.Equipment...), true
	inv.equipmentWritten()
	for _, p := range d.Equipment {
		inv.assign(p.Item, Triple{Wielder: player, Location: p.Location})
	}
}

func (inv *Inventory) assign(g wire.GUID, to Triple) {
	if o := inv.Table.Known(g); o != nil {
		item := &inv.Table.Write(o, trace.Triple).Item
		item.Container, item.Wielder, item.Location = to.Container, to.Wielder, to.Location
	}
}
