package inventory

import (
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// View replaces a container's lists and changes no triple (INV-7).
func (inv *Inventory) View(v *wire.ViewContents) {
	inv.limitList(len(v.Contents))
	inv.traceEntries(v.Container)
	inv.Lists.replace(v.Container, v.Contents, true)
	if inv.Table.Bugs.Has(bug.ViewTakesOwnership) {
		for _, entry := range v.Contents {
			inv.assign(entry.Item, Triple{Container: v.Container})
		}
	}
	c := inv.Table.Known(v.Container)
	if c == nil {
		return
	}
	// ACE shows a pack that was picked up before it takes it out of the world.
	// Only a View that was asked for opens anything, but a log with no Use in it may simply lack the client's side (QUA-14).
	if c.Body.InWorld() && !inv.Owned(c) && (inv.used == c.GUID || !inv.seesUses) {
		inv.SetGround(c.GUID)
		inv.used = 0
	}
	inv.eachContent(c.GUID, inv.cancelTimer)
	if inv.ground == c.GUID && !inv.Request.pickUp {
		inv.answer(c.GUID)
	}
}

// Close discards a container's lists (INV-8).
func (inv *Inventory) Close(container wire.GUID) {
	inv.traceEntries(container)
	if inv.ground == container {
		inv.SetGround(0)
		inv.answer(container)
	}
	inv.Lists.discard(container)
}

// Ground returns the ground container, or 0.
func (inv *Inventory) Ground() wire.GUID { return inv.ground }

// SetGround changes the ground container. What was in the old one expires.
func (inv *Inventory) SetGround(container wire.GUID) {
	if inv.ground != container && inv.ground != 0 {
		inv.eachContent(inv.ground, inv.Table.StartTimer)
	}
	inv.ground = container
}

// eachContent visits what a container lists, and what the known packs among
// those list in turn (INV-8).
func (inv *Inventory) eachContent(container wire.GUID, visit func(wire.GUID)) {
	inv.opened.Clear()
	inv.opened.Add(container)
	for i := 0; i < inv.opened.Len(); i++ {
		for g := range inv.Lists.entries(inv.opened.Keys()[i]) {
			inv.Table.Trace.Wrote(g, trace.Contents)
			visit(g)
			if o := inv.Table.Known(g); o != nil && needsPackSlot(&o.Item) {
				inv.opened.Add(g)
			}
		}
	}
}

func (inv *Inventory) cancelTimer(g wire.GUID) {
	if o := inv.Table.Entry(g); o != nil {
		inv.Table.CancelTimer(o)
	}
}

// traceEntries notes that a container's present entries are about to be dropped.
func (inv *Inventory) traceEntries(container wire.GUID) {
	if inv.Table.Trace != nil {
		for g := range inv.Lists.entries(container) {
			inv.Table.Trace.Wrote(g, trace.Contents)
		}
	}
}
