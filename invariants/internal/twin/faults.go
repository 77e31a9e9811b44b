package twin

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/internal/rule"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/sim"
)

// A client other than the core is judged by whether its faults last. What it
// first does wrong with an object is a warning, and makes that object a suspect
// until it agrees with the core again. All else that goes wrong with it meanwhile
// is put down to that fault, which becomes an error if the object is still wrong
// once the network is quiet: so a lasting fault is named by its cause, not by its
// symptoms, and one that heals hides nothing that comes later.

// suspect holds an object's open faults, one for each of its sides.
type suspect [len(sides)]fault

// fault is the first thing that went wrong with one side of an object.
type fault struct {
	breach.Breach
	open bool
	// wrong holds the aspects that differed from the core when last compared.
	wrong aspects
	// compared is false until the end of the step that opened it.
	compared bool
	// ruleBroken is false for a mere difference from the core.
	ruleBroken bool
	// follows is set in place of Breach if a fault of that object led to this one.
	follows sim.GUID
}

// Suspect takes a rule that the report being judged broke.
func (t *Twin) Suspect(b breach.Breach) {
	if e := t.Ledger.Step.Effect(b.GUID); e != nil && e.Fresh && t.unheeded.Get(b.GUID) != nil {
		return // it may have kept what retail forgets; the comparison with the core will tell
	}
	if t.suspects.Get(b.GUID) == nil {
		t.openFault(b, true)
	}
}

func (t *Twin) openFault(b breach.Breach, ruleBroken bool) {
	t.Attribute(&b)
	b.Level = breach.Warning
	aspect := t.generalize(&b)
	t.open(b.GUID, aspect, fault{Breach: b, ruleBroken: ruleBroken})
}

func (t *Twin) open(g sim.GUID, aspect aspects, f fault) {
	s, added := t.suspects.Add(g)
	if added {
		*s = suspect{}
	}
	f.open, f.wrong = true, aspect
	s[aspect.side()] = f
	t.changed.Add(g)
}

// review takes the aspects in which g now differs from the core. It closes the
// faults that have healed, and returns the aspects that no fault explains.
func (t *Twin) review(g sim.GUID, wrong aspects) (unexplained aspects) {
	s := t.suspects.Get(g)
	if s == nil {
		return wrong
	}
	unexplained = wrong
	for side := range s {
		f := &s[side]
		if !f.open {
			continue
		}
		// What parts in a fault's own step is its doing, and so is all else where the object's very existence is at stake.
		reach := sides[side]
		if !f.compared || (f.wrong|wrong)&aspectKnown != 0 {
			reach = wrong
		}
		if f.compared && f.wrong&wrong == 0 && (f.wrong|wrong)&aspectKnown == 0 || wrong&reach == 0 {
			t.close(f)
			continue
		}
		f.wrong, f.compared = wrong&(reach|f.wrong), true
		unexplained &^= f.wrong
	}
	if !s[0].open && !s[1].open {
		t.suspects.Delete(g)
	}
	return unexplained
}

func (t *Twin) close(f *fault) {
	f.open = false
	if f.follows == 0 {
		t.healed = append(t.healed, f.Breach)
	}
	if f.wrong&(aspectPlace|aspectMotion|aspectVelocity) != 0 {
		t.misplaced.Add(f.GUID)
	}
}

// faultOf returns g's open fault, that of the aspect's side if there are two, or nil.
func (t *Twin) faultOf(g sim.GUID, aspect aspects) *fault {
	if s := t.suspects.Get(g); s != nil {
		for _, side := range [...]int{aspect.side(), 1 - aspect.side()} {
			if s[side].open {
				return &s[side]
			}
		}
	}
	return nil
}

// faultIn returns g's open fault if it touches any of the aspects, or nil.
func (t *Twin) faultIn(g sim.GUID, touched aspects) *fault {
	if s := t.suspects.Get(g); s != nil {
		for side := range s {
			if s[side].open && s[side].wrong&touched != 0 {
				return &s[side]
			}
		}
	}
	return nil
}

// note records a difference that is nobody's fault.
func (t *Twin) note(name string, g sim.GUID, field, format string, args ...any) {
	t.found.Add(breach.Breach{
		Cause: rule.Cause{Rule: name, Kind: "any", Field: field}, Level: breach.Info, Fault: breach.Nobody,
		GUID: g, Time: t.Now(), Text: fmt.Sprintf(format, args...),
	})
}

// Absorb takes a breach of the quiet state that an earlier one explains, and reports whether it did.
func (t *Twin) Absorb(f *breach.Breach) bool {
	field := f.Field
	aspect := aspectByName[field]
	if field == "lists" && t.faultIn(f.GUID, sides[0]) == nil && t.listsReordered(f.GUID) {
		return true // compareOrders tells of it, as the lesser fault that it is
	}
	first := t.faultOf(f.GUID, aspect)
	if first == nil {
		if t.expiryDiffers(f.GUID) || field == "origin" && t.misplaced.Get(f.GUID) != nil {
			return true
		}
		if first = t.faultAround(f); first == nil {
			return isShared(f) && t.expiredApart.Len() > 0 && t.listsParted
		}
	}
	if first.follows != 0 {
		first = t.faultOf(first.follows, aspect)
	}
	if first != nil && first.follows == 0 && f.Level == breach.Error && first.Level != breach.Error {
		first.Level, first.Text = breach.Error, first.Text+"; and once the network is quiet, "+f.Text
	}
	return true
}

// isShared reports whether a finding of the quiet state concerns several items, and names just one.
func isShared(f *breach.Breach) bool {
	return f.Field == "overlap" || f.Rule == rule.StackTotals || f.Rule == rule.CombatReady
}

// faultAround returns the open fault of another object that explains a finding of the quiet state, or nil.
func (t *Twin) faultAround(f *breach.Breach) *fault {
	candidates, touched := t.holders(f.GUID), aspectKnown|aspectOwner
	if isShared(f) {
		candidates, touched = t.suspects.Keys(), sides[0]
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
func (t *Twin) Conclude(x inside.Excuses, endsUp func(g sim.GUID, core *sim.State) string) {
	// Slots are relative, so where an item was ever missing from a list its order says nothing new.
	if !t.listsParted {
		t.compareOrders(x)
	}
	t.comparePoses(x)
	for i := range t.healed {
		excuseDifference(&t.healed[i], x)
	}
	for g, s := range t.suspects.All() {
		for side := range s {
			switch f := &s[side]; {
			case !f.open || f.Level != breach.Warning:
			case !f.ruleBroken:
				excuseDifference(&f.Breach, x)
			case !t.expiryDiffers(g):
				if how := endsUp(g, t.core.State()); how != "" && x.Reason(g) == "" {
					f.Level, f.Text = breach.Error, f.Text+"; and "+how
				}
			}
		}
	}
}

// excuseDifference makes information of a difference from the core where retail itself goes wrong.
func excuseDifference(f *breach.Breach, x inside.Excuses) {
	if f.Rule == rule.DiffersFromCore && f.Level == breach.Warning && x.Reason(f.GUID) != "" {
		f.Level, f.Fault = breach.Info, breach.Nobody
		f.Kind, f.Field = "any", "race"
		f.Text += "; that may be better than retail, since " + x.Reason(f.GUID)
	}
}

// Faults returns the session's faults so far, healed and open.
func (t *Twin) Faults() []breach.Breach {
	faults := slices.Clone(t.healed)
	for _, s := range t.suspects.Values() {
		for side := range s {
			if f := &s[side]; f.open && f.follows == 0 {
				faults = append(faults, f.Breach)
			}
		}
	}
	return faults
}
