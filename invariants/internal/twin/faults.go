package twin

import (
	"cmp"
	"fmt"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
)

// What a client first does wrong with an object opens a fault, which stays open until the
// object agrees with the core again. All else that goes wrong with it meanwhile is put down
// to that fault. So a fault is named by its cause and not by its symptoms, and one that
// heals hides nothing that comes later. It is a warning unless it lasts (VRD-1).

// suspect holds an object's open faults, one for each of its sides, or nil.
type suspect [len(sides)]*fault

// fault is the first thing that went wrong with one side of an object.
type fault struct {
	breach.Breach
	// wrong holds the aspects that differed from the core when last compared.
	wrong aspects
	// compared is false until the end of the step that opened it.
	compared bool
	// ruleBroken is false for a mere difference from the core.
	ruleBroken bool
	// leader is set if that fault led to this one, which is then no finding of its own.
	leader *fault
	lifetime
	// mayBeBetter says that the client may have kept a message that retail forgets.
	mayBeBetter bool
	// excuse says why retail itself may be wrong about the object, if it may (ORD-6).
	excuse string
}

// Suspect takes a rule that the report being judged broke. It returns its guess at the root, unless an earlier fault explains it.
func (t *Twin) Suspect(b breach.Breach) root.Guess {
	e, o := t.Permits.Step.Effect(b.GUID), t.Mirror.Get(b.GUID)
	switch {
	case t.suspects.Has(b.GUID):
		// Two mistakes may cancel out, and the one must not hide the other (VRD-5).
		if f := t.faultIn(b.GUID, aspectOwner); f != nil && f.Field == aspectOwner.String() && f.Rule == rule.MoveApplied && b.Rule == rule.ServerMovesItems && f.Guess.Ignored == "" {
			f.lasted = cmp.Or(f.lasted, "only a second mistake mends it")
		}
		return root.Guess{}
	case e != nil && e.Fresh && t.unheeded.Has(b.GUID):
		// It may have kept what retail forgets; the comparison with the core will tell.
		t.Attribute(&b)
		return t.guess(&b)
	case b.Rule == rule.OnePlace && o != nil && t.Mirror.Get(o.Parent) == nil && t.core.Get(o.Parent) != nil && !t.WithinIdle:
		return root.Guess{} // the loss of its parent is the fault
	}
	f := t.openFault(b, true)
	if b.Rule == rule.EventOrder && t.outOfTurn == nil {
		t.outOfTurn = f
	}
	return f.Guess
}

func (t *Twin) openFault(b breach.Breach, ruleBroken bool) *fault {
	t.Attribute(&b)
	b.Level, b.Guess = rule.Warning, t.guess(&b)
	aspect := t.generalize(&b)
	return t.open(aspect, &fault{Breach: b, ruleBroken: ruleBroken})
}

func (t *Twin) follow(g sim.GUID, aspect aspects, leader *fault) *fault {
	return t.open(aspect, &fault{Breach: breach.Breach{Level: rule.Error, Fault: rule.ClientFault, GUID: g, Time: t.Now()}, leader: leader})
}

func (t *Twin) open(aspect aspects, f *fault) *fault {
	f.wrong, t.suspects.Ensure(f.GUID)[aspect.side()] = aspect, f
	t.faults = append(t.faults, f)
	t.changed.Add(f.GUID)
	return f
}

// review closes those of an object's faults that have healed, and returns the aspects that no fault explains.
func (t *Twin) review(d *difference) (unexplained aspects) {
	s, wrong := t.suspects.Get(d.guid), d.aspects
	if s == nil {
		return wrong
	}
	unexplained = wrong
	for side, f := range s {
		if f == nil {
			continue
		}
		// What parts in a fault's own step is its doing, and so is all else where the object's very existence is at stake.
		reach := sides[side]
		if !f.compared || (f.wrong|wrong)&aspectKnown != 0 {
			reach = wrong
		}
		if f.compared && f.wrong&wrong == 0 && (f.wrong|wrong)&aspectKnown == 0 || wrong&reach == 0 {
			t.close(f)
			s[side] = nil
			continue
		}
		f.wrong, f.compared = wrong&(reach|f.wrong), true
		t.weigh(f, d)
		unexplained &^= f.wrong
	}
	if *s == (suspect{}) {
		t.suspects.Delete(d.guid)
	}
	return unexplained
}

func (t *Twin) close(f *fault) {
	t.mend(f)
	t.noteDelay(f)
	if f.wrong&(aspectPlace|aspectMotion|aspectVelocity) != 0 {
		t.misplaced.Add(f.GUID)
	}
}

// openFaults returns those of g, which are all nil for an object that has none.
func (t *Twin) openFaults(g sim.GUID) suspect { return *cmp.Or(t.suspects.Get(g), &suspect{}) }

// faultOf returns g's open fault, that of the aspect's side if there are several, or nil.
func (t *Twin) faultOf(g sim.GUID, aspect aspects) *fault {
	s := t.openFaults(g)
	return cmp.Or(s[aspect.side()], cmp.Or(s[:]...))
}

// faultIn returns g's open fault if it touches any of the aspects, or nil.
func (t *Twin) faultIn(g sim.GUID, touched aspects) *fault {
	for _, f := range t.openFaults(g) {
		if f != nil && f.wrong&touched != 0 {
			return f
		}
	}
	return nil
}

// noteOutOfTurn remembers an event that changed the client while the core holds it. That is no fault unless its turn never comes.
func (t *Twin) noteOutOfTurn() {
	last := t.Permits.Step.Last
	if t.outOfTurn != nil || t.Hello.Unsequenced || t.Permits.Step.Refusal != permit.OutOfTurn || len(t.Steps) != 1 || t.clientUnchanged() {
		return
	}
	t.outOfTurn = &fault{ruleBroken: true, Breach: breach.Breach{
		Cause: rule.Cause{Rule: rule.EventOrder, Kind: "event", Field: "any"}, Guess: root.Guess{Root: root.EventsOutOfOrder},
		Level: rule.Warning, Fault: rule.ClientFault, GUID: last.Subject, Time: t.Now(), Record: last.ID, Text: "the state changed on " + last.String(),
	}}
}

// note records a difference that is nobody's fault.
func (t *Twin) note(name string, g sim.GUID, field, format string, args ...any) {
	t.found.Add(breach.Breach{
		Cause: rule.Cause{Rule: name, Kind: "any", Field: field}, Level: rule.Info, Fault: rule.NoFault,
		GUID: g, Time: t.Now(), Text: fmt.Sprintf(format, args...),
	})
}

// Excuse takes the word of x on the faults so far.
func (t *Twin) Excuse(x view.Excuses) { t.excuse(t.faults, x) }

func (t *Twin) excuse(faults []*fault, x view.Excuses) {
	for _, f := range faults {
		if f.excuse == "" && f.Level != rule.Error && (f.lasted != "" || !f.ruleBroken) {
			f.excuse = x.Reason(f.GUID)
		}
	}
}

// Faults returns the faults so far, healed and open, each at the level that it has earned.
func (t *Twin) Faults() []breach.Breach {
	lastedFor := map[*fault]string{}
	for _, f := range t.faults {
		if first := cmp.Or(f.leader, f); f.lasted != "" && f.excuse == "" && !f.mayBeBetter && lastedFor[first] == "" {
			lastedFor[first] = f.lasted
		}
	}
	var faults []breach.Breach
	for _, f := range t.faults {
		b := f.Breach
		switch {
		case f.leader != nil:
			continue
		case b.Level == rule.Error:
		case f.excuse != "" && !f.ruleBroken:
			excuseDifference(&b, f.excuse)
		case lastedFor[f] != "" && f.excuse == "":
			b.Level, b.Text = rule.Error, b.Text+"; and "+lastedFor[f]
		}
		faults = append(faults, b)
	}
	return faults
}

// Followers returns, for each object that went wrong because another did, the other's fault as if it were its own.
func (t *Twin) Followers() []breach.Breach {
	var followers []breach.Breach
	for _, f := range t.faults {
		if f.leader != nil {
			b := f.leader.Breach
			b.GUID, b.Time = f.GUID, f.Time
			followers = append(followers, b)
		}
	}
	return followers
}

// excuseDifference makes information of a difference from the core where retail itself goes wrong.
func excuseDifference(b *breach.Breach, why string) {
	b.Level, b.Fault, b.Guess = rule.Info, rule.NoFault, root.Guess{}
	b.Cause = rule.Cause{Rule: rule.DiffersFromCore, Kind: "any", Field: "race"}
	b.Text += "; that may be better than retail, since " + why
}
