package invariants

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/sim"
)

// A client other than the core is judged by whether its faults last. What it
// first does wrong with an object makes that object a suspect, and a warning.
// If the object is still wrong once the network is quiet, the warning becomes
// an error: so a lasting fault is named by its cause, not by its symptoms.

// suspect is an object's first fault.
type suspect struct {
	Finding
	// ruleBroken is false for a mere difference from the core.
	ruleBroken bool
}

// accuse makes g a suspect, unless it is one.
func (c *Checker) accuse(f Finding, ruleBroken bool) {
	f.Level, f.Time, f.Count = Warning, c.Now(), 1
	if !ruleBroken && c.isAdrift(f.GUID) {
		return // it follows from the expiry, which has been noted
	}
	if s, added := c.suspects.Add(f.GUID); added {
		*s = suspect{f, ruleBroken}
	}
}

// differ records a difference from the core.
func (c *Checker) differ(g sim.GUID, field, format string, args ...any) {
	if c.suspects.Get(g) == nil && c.aside.Get(g) == nil {
		c.accuse(c.blameStep("differs-from-core", g, field, fmt.Sprintf(format, args...)), false)
	}
}

// note records a difference that is nobody's fault.
func (c *Checker) note(rule string, g sim.GUID, field, format string, args ...any) {
	c.add(Finding{Rule: rule, Level: Info, GUID: g, Fault: NoFault, Cause: cause(rule, "any", field), Message: fmt.Sprintf(format, args...)})
}

// absorb takes a finding of the quiet state that an earlier one explains, and reports whether it did.
func (c *Checker) absorb(f *Finding) bool {
	if c.isAdrift(f.GUID) && f.Level != Info {
		return true
	}
	s := c.suspects.Get(f.GUID)
	if s != nil && f.Level == Error && s.Level != Error {
		s.Level, s.Message = Error, s.Message+"; and once the network is quiet, "+f.Message
	}
	return s != nil
}

// Conclude settles, after the checks of the quiet state, how much the
// session's faults matter. The core's own need no settling.
func (c *Checker) Conclude(x Excuses) {
	if c.twin == nil || c.options.Hostile {
		return
	}
	c.compareQuiet(x)
	if c.suspects.Len() == 0 {
		return
	}
	lasting := Compare(c.State(), c.twin.mirror.State())
	for g, s := range c.suspects.All() {
		at := slices.IndexFunc(lasting, func(d Difference) bool { return d.GUID == g })
		switch {
		case s.Level == Error, s.ruleBroken && (at < 0 || c.isAdrift(g)):
		case x.Reason(g) == "":
			if s.ruleBroken {
				s.Level, s.Message = Error, fmt.Sprintf("%s; and it ends up %s, but in the core %s", s.Message, lasting[at].A, lasting[at].B)
			}
		case !s.ruleBroken:
			// Retail itself goes wrong here, so to differ from it may be to do better.
			s.Level, s.Fault, s.Cause = Info, NoFault, cause(s.Rule, "any", "race")
			s.Message += "; that may be better than retail, since " + x.Reason(g)
		}
	}
}

// suspicions returns the suspects' findings.
func (c *Checker) suspicions() []Finding {
	var findings []Finding
	for _, s := range c.suspects.Values() {
		findings = append(findings, s.Finding)
	}
	return findings
}
