package present

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/known"
)

// Verdict prints a result, the remarks that qualify it, and then the details. After details that would push it off a screen, it repeats the result.
func (p *Printer) Verdict(result string, details func()) {
	const screenLines = 20
	first := p.lines
	p.Linef("%s", result)
	for _, line := range p.remarks {
		p.Linef("%s", line)
	}
	p.remarks = nil
	details()
	if p.lines-first > screenLines {
		p.Linef("\n%s", result)
	}
}

// verdictOn is Verdict for some findings. It never says "ok" of a run that is unfinished.
func (p *Printer) verdictOn(findings Findings, details func()) {
	if p.isUnfinished && !findings.Failed() {
		p.Verdict("unfinished: no verdict", details)
	} else {
		p.Verdict(findings.Verdict(), details)
	}
}

// AddChange has the verdict say what is new since the baseline, and what is mended (VRD-13).
func (p *Printer) AddChange(change *fuzz.Change, findings Findings) {
	fresh, named := []string{}, Findings{}
	for _, f := range findings {
		if f.isMistake() && !f.Old && !f.Known && !slices.Contains(fresh, f.Cause) {
			fresh, named = append(fresh, f.Cause), append(named, f)
		}
	}
	p.AddToJSON("baseline", struct {
		*fuzz.Change
		New []string `json:"new"`
	}{change, fresh})
	if change.ClientOffersMore {
		p.remarks = append(p.remarks, "The client's hello offers more than the baseline's, and that was not judged. A run without --baseline judges it.")
	}
	if change.BaselineOffersMore {
		p.remarks = append(p.remarks, "The client's hello offers less than the baseline's, so less is judged than before the change.")
	}
	if len(fresh) == 0 {
		p.remarks = append(p.remarks, "No fault is new since the baseline.")
	} else {
		p.remarks = append(p.remarks, fmt.Sprintf("New since the baseline: %s.", words.Some(named.Names(), ", ")))
	}
	if uncovered := uncoveredNames(change, findings); len(uncovered) > 0 {
		p.remarks = append(p.remarks, fmt.Sprintf("The baseline never showed these faults. They count as old, because they always came together with an old fault: %s.", words.Some(uncovered, ", ")))
	}
	if len(change.Mended) > 0 {
		p.remarks = append(p.remarks, fmt.Sprintf("Fixed since the baseline: %s.", words.Some(mendedNames(change, findings), ", ")))
	}
}

// uncoveredNames leaves out a finding of which the baseline showed another cause.
func uncoveredNames(change *fuzz.Change, findings Findings) []string {
	shown := slices.Collect(maps.Values(change.Roots))
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		return !slices.Contains(change.Uncovered, f.Cause) || slices.Contains(shown, f.Root)
	}).Names()
}

// mendedNames gives a cause in place of its name if the client still has a finding of that name.
func mendedNames(change *fuzz.Change, findings Findings) (names []string) {
	remaining := findings.Names()
	for _, cause := range change.Mended {
		name := known.NameOf(invariants.Finding{Cause: cause, Root: cmp.Or(change.Roots[cause], cause), Level: invariants.Error, Fault: invariants.ClientFault})
		if slices.Contains(remaining, name) {
			name = cause
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Muted is how much one entry of a list of known findings excused.
type Muted struct {
	Entry string `json:"entry"`
	// Causes counts the different causes, and Count their occurrences.
	Causes int `json:"causes"`
	Count  int `json:"count"`
}

// AddMuted has the verdict count what each entry excused, since a new mistake can hide behind one (VRD-6).
func (p *Printer) AddMuted(list known.List, findings Findings) {
	all := []Muted{}
	var parts []string
	for _, entry := range list {
		m, causes := Muted{Entry: entry.String()}, map[string]bool{}
		for _, f := range findings {
			if f.Level != invariants.Info && entry.Excuses(f.Finding) {
				m.Count += f.Count
				causes[f.Cause] = true
			}
		}
		m.Causes = len(causes)
		if all = append(all, m); m.Causes > 0 {
			parts = append(parts, fmt.Sprintf("%s, %s with %s", entry.Name, words.Count(m.Count, "time"), words.Count(m.Causes, "cause")))
		}
	}
	p.AddToJSON("muted", all)
	if len(parts) > 0 {
		p.remarks = append(p.remarks, Wrap("Muted as known: "+strings.Join(parts, "; ")+".", lineWidth)...)
	}
}

// Remarked returns the lines that follow the next result.
func (p *Printer) Remarked() string { return strings.Join(p.remarks, "\n") }
