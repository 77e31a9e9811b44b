package invariants

import (
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// truthCheck compares a client's quiet state with what the server holds.
type truthCheck struct {
	*view.View
	breach.List
	truth   []*Expected
	excuses Excuses
}

// objects returns how the client's objects differ from the server's (CHK-17, CHK-22).
func (q *truthCheck) objects() []breach.Breach {
	q.List = nil
	q.checkTotals()
	for _, e := range q.truth {
		q.checkObject(e)
	}
	return q.List
}

func (q *truthCheck) checkObject(e *Expected) {
	m, g := q.Mirror, e.Object.GUID
	o := m.Get(g)
	if !e.Gone {
		if field, got, want := e.mismatch(m, o); want == "known" {
			q.Flag(rule.MatchesServer, g, lastingCause(field), "%v ends up unknown to the client, but the server still has it", g)
		} else if field != "" {
			q.Flag(rule.MatchesServer, g, lastingCause(field), "%v ends up %s, but the server has it %s", g, got, want)
		}
	} else if o != nil && (o.Cell != 0 || o.Parent != 0 || q.Mirror.Owns(o)) {
		q.Flag(rule.MatchesServer, g, "known", "%v ends up %s, but the server has taken it away", g, mirror.Whereabouts(o))
	}
}

// lastingCause joins the fields that one lost or stale message leaves wrong together.
func lastingCause(field string) string {
	switch field {
	case "cell", "parent":
		return "place"
	case "stamps":
		return "state"
	}
	return field
}

// lists returns how a container's lists differ from the server's: in their members, or else in their order.
func (q *truthCheck) lists(e *Expected) (members, order breach.List) {
	if e.Gone || e.hasListsOf(q.View) {
		return nil, nil
	}
	container := e.Object.GUID
	l := q.Mirror.Lists(container)
	if l == nil {
		members.Flag(rule.MatchesServer, container, "lists", "%v has no lists, though the server has shown what it holds", container)
		return members, nil
	}
	got, want := slices.Concat(l.Items, l.Packs), slices.Concat(e.Items, e.Packs)
	for _, g := range slices.Concat(got, want) {
		if !slices.Contains(want, g) {
			members.Flag(rule.MatchesServer, g, "lists", "%v is listed in %v, but on the server it is not listed", g, container)
		} else if !slices.Contains(got, g) {
			members.Flag(rule.MatchesServer, g, "lists", "%v is not listed in %v, but on the server it is listed", g, container)
		}
	}
	if len(members) == 0 && len(got) == len(want) {
		order.Flag(rule.MatchesServer, container, "lists", "%v lists %v, but the server has them as %v", container, got, want)
	}
	return members, order
}

// checkTotals flags the stacks of a class of which the player has more or fewer than the server says (CHK-22).
func (q *truthCheck) checkTotals() {
	m := q.Mirror
	counts := func(e *Expected) (got, want int) {
		if o := m.Get(e.Object.GUID); o != nil && q.Mirror.Owns(o) {
			got = int(o.Stack)
		}
		if !e.Gone && q.Mirror.Owns(&e.Object) {
			want = int(e.Object.Stack)
		}
		return got, want
	}
	for _, e := range q.truth {
		facts := q.Facts(e.Object.GUID)
		if facts == nil || facts.MaxStack <= 1 || !e.Gone && !e.Fields.Has(sim.FieldStack|mirror.Triple) || !m.Reports.Has(sim.FieldStack|mirror.Triple) {
			continue
		}
		if got, want := counts(e); got == want || got == 0 || q.excuses.Reason(e.Object.GUID) != "" {
			continue
		}
		var gotAll, wantAll int
		for _, other := range q.truth {
			if f := q.Facts(other.Object.GUID); f != nil && f.Class == facts.Class && q.excuses.Reason(other.Object.GUID) == "" {
				got, want := counts(other)
				gotAll, wantAll = gotAll+got, wantAll+want
			}
		}
		if gotAll != wantAll {
			q.Flag(rule.StackTotals, e.Object.GUID, "stack", "the player has %d of the kind of %v, but on the server %d", gotAll, e.Object.GUID, wantAll)
		}
	}
}

// readiness asks by inputs what no state shows: which combat mode a toggle
// picks, and whether a double click wields a weapon (CHK-23).
func (q *truthCheck) readiness(ask func(...*sim.Input) (wire.Body, bool)) []breach.Breach {
	q.List = nil
	m := q.Mirror
	mode, ammunition, weapon := q.armament()
	if m.Parts.Has(sim.FieldAmmunition) && m.Ammunition != ammunition {
		q.Flag(rule.CombatReady, max(ammunition, m.Ammunition), "ammunition", "the ammunition is %v, but by the server's equipment %v", m.Ammunition, ammunition)
	}
	if ask == nil || !m.Reports.Has(sim.FieldSent) || m.Get(m.Player) == nil || !slices.Contains(q.Hello.Inputs, sim.InputCombatMode) {
		return q.List
	}
	peace := &sim.Input{Kind: sim.InputCombatMode, Mode: "peace"}
	sent, answered := ask(peace, &sim.Input{Kind: sim.InputCombatMode})
	if change, ok := sent.(*wire.ChangeCombatMode); answered && (!ok || change.Mode != mode) {
		q.Flag(rule.CombatReady, m.Player, "mode", "toggling combat sends %s, but the server's equipment calls for %v", spelled(sent), mode)
	}
	if weapon != 0 && slices.Contains(q.Hello.Inputs, sim.InputUse) {
		sent, answered = ask(peace, &sim.Input{Kind: sim.InputUse, Item: weapon})
		if _, ok := sent.(*wire.GetAndWieldItem); answered && !ok {
			q.Flag(rule.CombatReady, weapon, "use", "a double click on %v, which is not wielded, does not wield it", weapon)
		}
	}
	return q.List
}

// armament works out from the truth the combat mode and the ammunition (INV-17, INV-18), and finds a weapon that is owned and not wielded.
func (q *truthCheck) armament() (mode wire.CombatMode, ammunition, weapon sim.GUID) {
	mode = wire.ModeMelee
	thrown := false
	for _, e := range q.truth {
		o, facts := &e.Object, q.Facts(e.Object.GUID)
		switch {
		case e.Gone || facts == nil || !q.Mirror.Owns(o):
		case o.Wielder == 0 && (facts.CombatUse != 0 || facts.Type&wire.TypeCaster != 0):
			weapon = o.GUID
		case o.Location == wire.MissileWeapon:
			mode, thrown = wire.ModeMissile, facts.MaxStack > 1
			if thrown {
				ammunition = o.GUID
			}
		case o.Location == wire.Ammunition && !thrown:
			ammunition = o.GUID
		case o.Location == wire.Held:
			mode = wire.ModePeace
			if facts.Type&wire.TypeCaster != 0 {
				mode = wire.ModeMagic
			}
		}
	}
	return mode, ammunition, weapon
}

func spelled(sent wire.Body) string {
	if sent == nil {
		return "nothing"
	}
	return wire.NewAction(0, sent).String()
}
