package invariants

import (
	"slices"

	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim"
)

// CheckServer compares the client, after Silence, with the server's truth, and
// checks all else that holds once the network is quiet (CHK-17 to CHK-23). With
// partial, only the objects of truth are judged. The error is the client's own.
func (c *checker) CheckServer(truth []*Expected, partial bool, x inside.Excuses) error {
	excuse := excusing(x.Reason)
	q := quiet{c, func(f *Finding) {
		if partial && f.Rule != "nothing-pending" && truthOf(truth, f.GUID) == nil {
			f.Level, f.Fault = Info, NoFault
		} else {
			excuse(f)
		}
	}, x.Reason}
	q.checkTotals(truth)
	for _, e := range truth {
		q.checkObject(e)
	}
	for _, e := range truth {
		if !e.Gone && e.Fields&c.mirror.Parts&sim.FieldLists != 0 && !c.sameLists(c.mirror.Lists(e.Object.GUID), e) {
			q.checkLists(e, x)
		}
	}
	q.checkAll()
	if slices.ContainsFunc(c.findings, func(f Finding) bool { return f.Level == Error || f.Rule == "race" }) {
		return nil
	}
	return q.probe(truth)
}

func truthOf(truth []*Expected, g sim.GUID) *Expected {
	for _, e := range truth {
		if e.Object.GUID == g {
			return e
		}
	}
	return nil
}

// checkObject is CHK-17 for one object's own fields.
func (q quiet) checkObject(e *Expected) {
	m, g := &q.mirror, e.Object.GUID
	o := m.Get(g)
	if !e.Gone {
		if field, got, want := q.mismatch(e, o); want == "known" {
			q.flag("matches-server", g, lastingCause(field), "%v ends up unknown to the client, but the server still has it", g)
		} else if field != "" {
			q.flag("matches-server", g, lastingCause(field), "%v ends up %s, but the server has it %s", g, got, want)
		}
	} else if o != nil && (o.Cell != 0 || o.Parent != 0 || q.owns(o)) {
		q.flag("matches-server", g, "known", "%v ends up %s, but the server has taken it away", g, whereabouts(o))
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

func (q quiet) owns(o *sim.Object) bool {
	m := &q.mirror
	pack := m.Get(o.Container)
	return o.Container == m.Player || o.Wielder == m.Player || pack != nil && pack.Container == m.Player
}

// checkLists explains how a container's lists differ from the server's.
func (q quiet) checkLists(e *Expected, x inside.Excuses) {
	container := e.Object.GUID
	l := q.mirror.Lists(container)
	if l == nil {
		q.flag("matches-server", container, "lists", "%v has no lists, though the server has shown what it holds", container)
		return
	}
	got, want, sameMembers := slices.Concat(l.Items, l.Packs), slices.Concat(e.Items, e.Packs), true
	for _, g := range slices.Concat(got, want) {
		if listed := slices.Contains(got, g); listed != slices.Contains(want, g) {
			words := map[bool]string{true: "listed", false: "not listed"}
			q.flag("matches-server", g, "lists", "%v is %s in %v, but on the server it is %s", g, words[listed], container, words[!listed])
			sameMembers = false
		}
	}
	if sameMembers && len(got) == len(want) {
		q.weigh = excusing(func(sim.GUID) string { return x.Unordered() })
		q.flag("matches-server", container, "lists", "%v lists %v, but the server has them as %v", container, got, want)
	}
}

// checkTotals is CHK-22. It names the first stack of a class that is miscounted.
func (q quiet) checkTotals(truth []*Expected) {
	m := &q.mirror
	counts := func(e *Expected) (got, want int) {
		if o := m.Get(e.Object.GUID); o != nil && q.owns(o) {
			got = int(o.Stack)
		}
		if !e.Gone && q.owns(&e.Object) {
			want = int(e.Object.Stack)
		}
		return got, want
	}
	for _, e := range truth {
		facts := q.facts(e.Object.GUID)
		if facts == nil || facts.MaxStack <= 1 || !e.Gone && !e.Fields.Has(sim.FieldStack|triple) || !m.Reports.Has(sim.FieldStack|triple) {
			continue
		}
		if got, want := counts(e); got == want || got == 0 || q.excuse(e.Object.GUID) != "" {
			continue
		}
		var gotAll, wantAll int
		for _, other := range truth {
			if f := q.facts(other.Object.GUID); f != nil && f.Class == facts.Class && q.excuse(other.Object.GUID) == "" {
				got, want := counts(other)
				gotAll, wantAll = gotAll+got, wantAll+want
			}
		}
		if gotAll != wantAll {
			q.flag("stack-totals", e.Object.GUID, "stack", "the player has %d of the kind of %v, but on the server %d", gotAll, e.Object.GUID, wantAll)
		}
	}
}

// probe is CHK-23. It asks by inputs what no state shows: which combat mode a
// toggle picks, and whether a double click wields a weapon.
func (q quiet) probe(truth []*Expected) error {
	m := &q.mirror
	mode, ammunition, weapon := q.readiness(truth)
	if m.Parts.Has(sim.FieldAmmunition) && m.Ammunition != ammunition {
		q.flag("combat-ready", max(ammunition, m.Ammunition), "ammunition", "the ammunition is %v, but by the server's equipment %v", m.Ammunition, ammunition)
	}
	if !m.Reports.Has(sim.FieldSent) || m.Get(m.Player) == nil || !slices.Contains(q.hello.Inputs, sim.InputCombatMode) {
		return nil
	}
	peace := &sim.Input{Kind: sim.InputCombatMode, Mode: "peace"}
	sent, err := q.ask(peace, &sim.Input{Kind: sim.InputCombatMode})
	if change, ok := sent.(*wire.ChangeCombatMode); err == nil && (!ok || change.Mode != mode) {
		q.flag("combat-ready", m.Player, "mode", "toggling combat sends %v, but the server's equipment calls for %v", sent, mode)
	}
	if err != nil || weapon == 0 || !slices.Contains(q.hello.Inputs, sim.InputUse) {
		return err
	}
	sent, err = q.ask(peace, &sim.Input{Kind: sim.InputUse, Item: weapon})
	if _, ok := sent.(*wire.GetAndWieldItem); err == nil && !ok {
		q.flag("combat-ready", weapon, "use", "a double click on %v, which is not wielded, does not wield it", weapon)
	}
	return err
}

// ask gives the client two inputs, and returns the last thing that it sent.
func (c *checker) ask(first, second *sim.Input) (sent wire.Body, err error) {
	c.scratch = append(c.scratch[:0], sim.Step{Kind: sim.StepInput, Input: first}, sim.Step{Kind: sim.StepInput, Input: second}, sim.Step{Kind: sim.StepState})
	err = c.client.Run(c.scratch, func(r *sim.Report) {
		if n := len(r.Sent); n > 0 {
			sent = wire.Of(wire.Out, r.Sent[n-1].Message).Body
		}
	})
	return sent, err
}

// readiness works out from the truth INV-17 and INV-18, and finds a weapon that is owned and not wielded.
func (q quiet) readiness(truth []*Expected) (mode wire.CombatMode, ammunition, weapon sim.GUID) {
	mode = wire.ModeMelee
	thrown := false
	for _, e := range truth {
		o, facts := &e.Object, q.facts(e.Object.GUID)
		switch {
		case e.Gone || facts == nil || !q.owns(o):
		case o.Wielder == 0 && (facts.CombatUse != 0 || facts.Type&wire.TypeCaster != 0):
			weapon = o.GUID
		case o.Location == wire.MissileWeapon:
			if mode, thrown = wire.ModeMissile, facts.MaxStack > 1; thrown {
				ammunition = o.GUID
			}
		case o.Location == wire.Ammunition && !thrown:
			ammunition = o.GUID
		case o.Location == wire.Held:
			if mode = wire.ModePeace; facts.Type&wire.TypeCaster != 0 {
				mode = wire.ModeMagic
			}
		}
	}
	return mode, ammunition, weapon
}
