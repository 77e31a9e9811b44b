package twin

import (
	"fmt"
	"math"
	"slices"

	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/internal/rule"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/sim"
)

// poseTolerance is how far from the core's a resting object may lie, in metres.
const poseTolerance = 0.1

// compareOrders warns of lists and equipment that hold what the core's do, in another order.
func (t *Twin) compareOrders(x inside.Excuses) {
	m := t.Mirror
	flag := func(g sim.GUID, field, what string, own, core []sim.GUID) {
		text := fmt.Sprintf("%s %v, but the core has the order %v", what, own, core)
		if why := x.Unordered(); why != "" {
			t.note(rule.ListOrder, g, "race", "%s; that may be better than retail, since %s", text, why)
			return
		}
		t.found.Add(t.quietWarning(rule.ListOrder, g, field, text))
	}
	for l := range t.core.AllLists {
		if t.listsReordered(l.Container) && t.core.Get(l.Container) != nil {
			own := m.Lists(l.Container)
			flag(l.Container, "order", l.Container.String()+" lists", slices.Concat(own.Items, own.Packs), slices.Concat(l.Items, l.Packs))
		}
	}
	if own, core := itemsOf(m.Equipment), itemsOf(t.core.Equipment); !t.Hello.Unordered.Has(sim.FieldEquipment) && !t.unheededAny(own) && reordered(own, core) {
		flag(own[0], "equipment", "the equipment is", own, core)
	}
}

func (t *Twin) unheededAny(items []sim.GUID) bool {
	return slices.ContainsFunc(items, func(g sim.GUID) bool { return t.unheeded.Get(g) != nil })
}

// listsReordered reports whether a container lists what it does in the core, in another order.
func (t *Twin) listsReordered(container sim.GUID) bool {
	own, core := t.Mirror.Lists(container), t.core.Lists(container)
	return own != nil && core != nil && !t.Hello.Unordered.Has(sim.FieldLists) &&
		(reordered(own.Items, core.Items) || reordered(own.Packs, core.Packs))
}

func (t *Twin) comparePoses(x inside.Excuses) {
	m := t.Mirror
	for core := range t.core.Objects {
		own := m.Get(core.GUID)
		if own == nil || own.Cell == 0 || core.Cell == 0 || !m.Shows(own, sim.FieldCell|sim.FieldOrigin) || core.Motion.Interpolating {
			continue
		}
		switch metres := apart(own, core); {
		case metres <= poseTolerance:
		case t.simulated.Get(core.GUID) != nil || core.GUID == m.Player:
			t.note(rule.DiffersFromCore, core.GUID, "pose", "%v comes to rest %.2f m from where the core has it, whose terrain and animation are stand-ins", core.GUID, metres)
		case t.failed.Get(core.GUID) == nil:
			text := fmt.Sprintf("%v lies %v %v, %.2f m from the server's last position for it", core.GUID, own.Cell, own.Origin, metres)
			b := t.quietWarning(rule.DiffersFromCore, core.GUID, "origin", text)
			excuseDifference(&b, x)
			if !t.Absorb(&b) {
				t.found.Add(b)
			}
		}
	}
}

func (t *Twin) quietWarning(name string, g sim.GUID, field, text string) breach.Breach {
	return breach.Breach{Cause: rule.Cause{Rule: name, Kind: rule.Quiet, Field: field}, Level: breach.Warning, GUID: g, Time: t.Now(), Text: text}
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
