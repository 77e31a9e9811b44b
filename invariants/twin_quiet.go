package invariants

import (
	"fmt"
	"math"
	"slices"

	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/sim"
)

// poseTolerance is how far from the core's a resting object may lie, in metres.
const poseTolerance = 0.1

// compareQuiet compares what only settles once the network is quiet: the order of lists, and poses.
func (c *checker) compareQuiet(x inside.Excuses) {
	// Slots are relative, so where an item was ever missing from a list its order says nothing new.
	if !c.twin.listsParted {
		c.compareOrders(x)
	}
	c.comparePoses(x)
}

func (c *checker) compareOrders(x inside.Excuses) {
	m, t := &c.mirror, c.twin
	flag := func(g sim.GUID, field, what string, own, core []sim.GUID) {
		text := fmt.Sprintf("%s %v, but the core has the order %v", what, own, core)
		if why := x.Unordered(); why != "" {
			c.note("list-order", g, "race", "%s; that may be better than retail, since %s", text, why)
			return
		}
		c.add(Finding{Rule: "list-order", Level: Warning, GUID: g, Fault: ClientFault, Cause: cause("list-order", "quiet", field), Message: text})
	}
	for l := range t.mirror.AllLists {
		if c.listsReordered(l.Container) && t.mirror.Get(l.Container) != nil {
			own := m.Lists(l.Container)
			flag(l.Container, "order", l.Container.String()+" lists", slices.Concat(own.Items, own.Packs), slices.Concat(l.Items, l.Packs))
		}
	}
	if own, core := itemsOf(m.Equipment), itemsOf(t.mirror.Equipment); !c.hello.Unordered.Has(sim.FieldEquipment) && !t.unheededAny(own) && reordered(own, core) {
		flag(own[0], "equipment", "the equipment is", own, core)
	}
}

func (t *twin) unheededAny(items []sim.GUID) bool {
	return slices.ContainsFunc(items, func(g sim.GUID) bool { return t.unheeded.Get(g) != nil })
}

// listsReordered reports whether a container lists what it does in the core, in another order.
func (c *checker) listsReordered(container sim.GUID) bool {
	own, core := c.mirror.Lists(container), c.twin.mirror.Lists(container)
	return own != nil && core != nil && !c.hello.Unordered.Has(sim.FieldLists) &&
		(reordered(own.Items, core.Items) || reordered(own.Packs, core.Packs))
}

func (c *checker) comparePoses(x inside.Excuses) {
	m, t := &c.mirror, c.twin
	q := quiet{checker: c, weigh: func(f *Finding) {
		f.Level = Warning
		excuseDifference(f, x)
	}}
	for core := range t.mirror.Objects {
		own := m.Get(core.GUID)
		if own == nil || own.Cell == 0 || core.Cell == 0 || !m.Shows(own, sim.FieldCell|sim.FieldOrigin) || core.Motion.Interpolating {
			continue
		}
		switch metres := apart(own, core); {
		case metres <= poseTolerance:
		case t.simulated.Get(core.GUID) != nil || core.GUID == m.Player:
			c.note("differs-from-core", core.GUID, "pose", "%v comes to rest %.2f m from where the core has it, whose terrain and animation are stand-ins", core.GUID, metres)
		default:
			q.flag("differs-from-core", core.GUID, "origin", "%v lies %s, %.2f m from the server's last position for it", core.GUID, fmt.Sprint(own.Cell, own.Origin), metres)
		}
	}
}

// reordered reports whether two lists have the same members in different orders.
func reordered(a, b []sim.GUID) bool {
	return !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func itemsOf(equipment []sim.Placement) []sim.GUID {
	items := make([]sim.GUID, len(equipment))
	for i, p := range equipment {
		items[i] = p.Item
	}
	return items
}

// apart returns the horizontal distance between two objects in the world (POS-7).
func apart(a, b *sim.Object) float64 {
	blocks := func(shift int) float64 { return 192 * (float64(a.Cell>>shift&0xFF) - float64(b.Cell>>shift&0xFF)) }
	return math.Hypot(blocks(24)+float64(a.Origin[0]-b.Origin[0]), blocks(16)+float64(a.Origin[1]-b.Origin[1]))
}
