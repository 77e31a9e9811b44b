package twin

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
)

// Absorb takes a breach of the quiet state that an earlier one explains, and reports whether it did.
func (t *Twin) Absorb(b *breach.Breach) bool {
	if b.Field == "lists" && t.faultIn(b.GUID, sides[itemSide]) == nil && t.listsReordered(b.GUID) {
		return true // compareOrders tells of it, as the lesser fault that it is
	}
	if t.lacksDoubleClick(b) {
		t.note(rule.DiffersFromCore, b.GUID, "expiry", "%s; so does the core, unless it is given the player's double clicks", b.Text)
		return true
	}
	first := t.faultOf(b.GUID, aspectByName[b.Field])
	if first == nil {
		if t.expiryDiffers(b.GUID) || b.Field == "origin" && t.misplaced.Has(b.GUID) {
			return true
		}
		if first = t.faultAround(b); first == nil {
			return isShared(b) && t.expiredApart.Len() > 0 && t.listsParted
		}
	}
	if first = cmp.Or(first.leader, first); b.Level == rule.Error && first.Level != rule.Error {
		first.Level, first.Text = rule.Error, first.Text+"; and once the network is quiet, "+b.Text
	}
	return true
}

// lacksDoubleClick reports whether an item of a chest expired only because the client takes no input "use". That input
// starts the timers of the last chest's items (INV-8). Without it they start later, and may outlast a new description.
func (t *Twin) lacksDoubleClick(b *breach.Breach) bool {
	return b.Rule == rule.MatchesServer && b.Field == "known" && b.Fault == rule.ClientFault && t.expiredInside.Has(b.GUID) &&
		t.Mirror.Get(b.GUID) == nil && !slices.Contains(t.Hello.Inputs, sim.InputUse) &&
		(t.CoreShares == nil || !t.CoreShares(b.String(), b.GUID))
}

// isShared reports whether a finding of the quiet state concerns several items, and names just one.
func isShared(b *breach.Breach) bool {
	return b.Field == "overlap" || b.Rule == rule.StackTotals || b.Rule == rule.CombatReady
}

// faultAround returns the open fault of another object that explains a finding of the quiet state, or nil.
func (t *Twin) faultAround(b *breach.Breach) *fault {
	candidates, touched := t.holders(b.GUID), aspectKnown|aspectOwner
	if isShared(b) {
		candidates, touched = t.suspects.Keys(), sides[itemSide]
	}
	for _, g := range candidates {
		if found := t.faultIn(g, touched); found != nil {
			return found
		}
	}
	return nil
}

// Conclude settles, after the checks of the quiet state, how much the session's faults matter.
// endsUp words how an object ends up otherwise than in the core's state, or returns "".
func (t *Twin) Conclude(x view.Excuses, endsUp func(g sim.GUID, core *sim.State) string) {
	t.settleSent(math.MaxInt64)
	// Slots are relative, so where an item was ever missing from a list its order says nothing new.
	if !t.listsParted {
		t.compareOrders(x)
	}
	t.comparePoses(x)
	core := sync.OnceValue(t.core.State)
	for g, s := range t.suspects.All() {
		for _, f := range s {
			switch {
			case f == nil || f.lasted != "" || t.expiryDiffers(g) && f.leader != nil:
			case f.matters || f.ruleBroken && !t.expiryDiffers(g) && endsUp(g, core()) != "":
				f.lasted = cmp.Or(endsUp(g, core()), "nothing corrects it")
			}
		}
	}
	if f := t.outOfTurn; f != nil && t.Permits.Held() > 0 {
		if !slices.Contains(t.faults[t.sessionStart:], f) {
			t.faults = append(t.faults, f)
		}
		f.Level, f.Text = rule.Error, f.Text+"; and the core holds that event for good"
	}
	t.excuse(t.faults[t.sessionStart:], x)
}

// compareOrders warns of lists and equipment that hold what the core's do, in another order.
func (t *Twin) compareOrders(x view.Excuses) {
	m := t.Mirror
	flag := func(g sim.GUID, field, what string, own, core []sim.GUID) {
		text := fmt.Sprintf("%s %v, but the core has the order %v", what, own, core)
		if why := x.Unordered(); why != "" {
			t.note(rule.ListOrder, g, "race", "%s; that may be better than retail, since %s", text, why)
			return
		}
		b := t.quietWarning(rule.ListOrder, g, field, text)
		b.Guess = root.Guess{Root: root.ListOrder, Part: "lists", Rivals: t.pasts.all&^bodyProbes | t.pasts.everyItem}
		if field == "equipment" {
			b.Guess.Root, b.Guess.Part = root.EquipmentOrder, "equipment"
		}
		t.found.Add(b)
	}
	for l := range t.core.AllLists {
		if t.listsReordered(l.Container) && t.core.Get(l.Container) != nil {
			own := m.Lists(l.Container)
			flag(l.Container, "order", l.Container.String()+" lists", slices.Concat(own.Items, own.Packs), slices.Concat(l.Items, l.Packs))
		}
	}
	if own, core := itemsOf(m.Equipment), itemsOf(t.core.Equipment); !t.Hello.Unordered.Has(sim.FieldEquipment) && !slices.ContainsFunc(own, t.unheeded.Has) && reordered(own, core) {
		flag(own[0], "equipment", "the equipment is", own, core)
	}
}

// listsReordered reports whether a container lists what it does in the core, in another order.
func (t *Twin) listsReordered(container sim.GUID) bool {
	own, core := t.Mirror.Lists(container), t.core.Lists(container)
	return own != nil && core != nil && !t.Hello.Unordered.Has(sim.FieldLists) &&
		(reordered(own.Items, core.Items) || reordered(own.Packs, core.Packs))
}

func (t *Twin) comparePoses(x view.Excuses) {
	m := t.Mirror
	for core := range t.core.Objects {
		own := m.Get(core.GUID)
		if own == nil || own.Cell == 0 || core.Cell == 0 || !m.Shows(own, sim.FieldCell|sim.FieldOrigin) || core.Motion.Interpolating {
			continue
		}
		switch metres := metresApart(own, core); {
		case metres <= poseTolerance || t.faultIn(core.GUID, aspectPlace) != nil:
		case t.simulated.Has(core.GUID) || core.GUID == m.Player:
			t.note(rule.DiffersFromCore, core.GUID, "pose", "%v comes to rest %.2f m from where the core has it, whose terrain and animation are stand-ins", core.GUID, metres)
		case !t.failed.Has(core.GUID):
			text := fmt.Sprintf("%v lies %v %v, %.2f m from the server's last position for it", core.GUID, own.Cell, own.Origin, metres)
			b := t.quietWarning(rule.DiffersFromCore, core.GUID, "origin", text)
			if why := x.Reason(b.GUID); why != "" {
				excuseDifference(&b, why)
			} else if h := t.poses.tethers.Get(b.GUID); h != nil {
				b.Guess = t.guessAstray(b.GUID, h.by.Message, h.unheeded)
			}
			if !t.Absorb(&b) {
				t.found.Add(b)
			}
		}
	}
}

func (t *Twin) quietWarning(name string, g sim.GUID, field, text string) breach.Breach {
	return breach.Breach{Cause: rule.Cause{Rule: name, Kind: rule.Quiet, Field: field}, Level: rule.Warning, Fault: rule.ClientFault, GUID: g, Time: t.Now(), Text: text}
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
