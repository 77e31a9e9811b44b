package invariants

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/internal/inside"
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
	Finding
	open bool
	// wrong holds the aspects that differed from the core when last compared.
	wrong aspects
	// compared is false until the end of the step that opened it.
	compared bool
	// ruleBroken is false for a mere difference from the core.
	ruleBroken bool
	// follows is set in place of Finding if a fault of that object led to this one.
	follows sim.GUID
}

// accuse opens a fault in the step being judged.
func (c *checker) accuse(f Finding, ruleBroken bool) {
	if e := c.ledger.Step.Effect(f.GUID); ruleBroken && e != nil && e.Fresh && c.twin.unheeded.Get(f.GUID) != nil {
		return // it may have kept what retail forgets; the comparison with the core will tell
	}
	f.Level, f.Time, f.Count = Warning, c.Now(), 1
	aspect := c.generalize(&f)
	c.open(f.GUID, aspect, fault{Finding: f, ruleBroken: ruleBroken})
}

func (c *checker) open(g sim.GUID, aspect aspects, f fault) {
	s, added := c.suspects.Add(g)
	if added {
		*s = suspect{}
	}
	f.open, f.wrong = true, aspect
	s[aspect.side()] = f
	c.twin.changed.Add(g)
}

// review takes the aspects in which g now differs from the core. It closes the
// faults that have healed, and returns the aspects that no fault explains.
func (c *checker) review(g sim.GUID, wrong aspects) (unexplained aspects) {
	s := c.suspects.Get(g)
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
			c.close(f)
			continue
		}
		f.wrong, f.compared = wrong&(reach|f.wrong), true
		unexplained &^= f.wrong
	}
	if !s[0].open && !s[1].open {
		c.suspects.Delete(g)
	}
	return unexplained
}

func (c *checker) close(f *fault) {
	if f.open = false; f.follows == 0 {
		c.findings = append(c.findings, f.Finding)
	}
	if f.wrong&(aspectPlace|aspectMotion|aspectVelocity) != 0 {
		c.twin.misplaced.Add(f.GUID)
	}
}

// faultOf returns g's open fault, that of the aspect's side if there are two, or nil.
func (c *checker) faultOf(g sim.GUID, aspect aspects) *fault {
	if s := c.suspects.Get(g); s != nil {
		for _, side := range [...]int{aspect.side(), 1 - aspect.side()} {
			if s[side].open {
				return &s[side]
			}
		}
	}
	return nil
}

// faultIn returns g's open fault if it touches any of the aspects, or nil.
func (c *checker) faultIn(g sim.GUID, touched aspects) *fault {
	if s := c.suspects.Get(g); s != nil {
		for side := range s {
			if s[side].open && s[side].wrong&touched != 0 {
				return &s[side]
			}
		}
	}
	return nil
}

// note records a difference that is nobody's fault.
func (c *checker) note(rule string, g sim.GUID, field, format string, args ...any) {
	c.add(Finding{Rule: rule, Level: Info, GUID: g, Fault: NoFault, Cause: cause(rule, "any", field), Message: fmt.Sprintf(format, args...)})
}

// absorb takes a finding of the quiet state that an earlier one explains, and reports whether it did.
func (c *checker) absorb(f *Finding) bool {
	_, field := splitCause(f.Cause)
	aspect := aspectByName[field]
	if field == "lists" && c.faultIn(f.GUID, sides[0]) == nil && c.listsReordered(f.GUID) {
		return true // compareQuiet tells of it, as the lesser fault that it is
	}
	first := c.faultOf(f.GUID, aspect)
	if first == nil {
		if c.isAdrift(f.GUID) || field == "origin" && c.twin.misplaced.Get(f.GUID) != nil {
			return true
		}
		if first = c.faultAround(f, field); first == nil {
			return isShared(f, field) && c.twin.adrift.Len() > 0 && c.twin.listsParted
		}
	}
	if first.follows != 0 {
		first = c.faultOf(first.follows, aspect)
	}
	if first != nil && first.follows == 0 && f.Level == Error && first.Level != Error {
		first.Level, first.Message = Error, first.Message+"; and once the network is quiet, "+f.Message
	}
	return true
}

// isShared reports whether a finding of the quiet state concerns several items, and names just one.
func isShared(f *Finding, field string) bool {
	return field == "overlap" || f.Rule == "stack-totals" || f.Rule == "combat-ready"
}

// faultAround returns the open fault of another object that explains a finding of the quiet state, or nil.
func (c *checker) faultAround(f *Finding, field string) *fault {
	candidates, touched := c.holders(f.GUID), aspectKnown|aspectOwner
	if isShared(f, field) {
		candidates, touched = c.suspects.Keys(), sides[0]
	}
	for _, g := range candidates {
		if found := c.faultIn(g, touched); found != nil {
			return found
		}
	}
	return nil
}

// Conclude settles, after the checks of the quiet state, how much the
// session's faults matter. The core's own need no settling.
func (c *checker) Conclude(x inside.Excuses) {
	if c.twin == nil || c.options.Hostile {
		return
	}
	c.compareQuiet(x)
	for i := range c.findings {
		excuseDifference(&c.findings[i], x)
	}
	if c.suspects.Len() == 0 {
		return
	}
	lasting := Compare(c.State(), c.twin.mirror.State())
	for g, s := range c.suspects.All() {
		at := slices.IndexFunc(lasting, func(d Difference) bool { return d.GUID == g })
		for side := range s {
			switch f := &s[side]; {
			case !f.open || f.Level != Warning:
			case !f.ruleBroken:
				excuseDifference(&f.Finding, x)
			case at >= 0 && !c.isAdrift(g) && x.Reason(g) == "":
				f.Level, f.Message = Error, fmt.Sprintf("%s; and it ends up %s, but in the core %s", f.Message, lasting[at].A, lasting[at].B)
			}
		}
	}
}

// excuseDifference makes information of a difference from the core where retail itself goes wrong.
func excuseDifference(f *Finding, x inside.Excuses) {
	if f.Rule == "differs-from-core" && f.Level == Warning && x.Reason(f.GUID) != "" {
		f.Level, f.Fault, f.Cause = Info, NoFault, cause(f.Rule, "any", "race")
		f.Message += "; that may be better than retail, since " + x.Reason(f.GUID)
	}
}

// suspicions returns the findings of the open faults.
func (c *checker) suspicions() []Finding {
	var findings []Finding
	for _, s := range c.suspects.Values() {
		for side := range s {
			if f := &s[side]; f.open && f.follows == 0 {
				findings = append(findings, f.Finding)
			}
		}
	}
	return findings
}
