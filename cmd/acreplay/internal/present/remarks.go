package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/known"
)

// Remarks prints, once, the lines that qualify the verdict.
func (p *Printer) Remarks() {
	for _, line := range p.remarks {
		p.Linef("%s", line)
	}
	p.remarks = nil
}

// AddChange has the verdict say what is new since the baseline, and what is mended (VRD-13).
func (p *Printer) AddChange(change *fuzz.Change, findings Findings) {
	fresh := []string{}
	for _, f := range findings {
		if f.isMistake() && !f.Old && !f.Known && !slices.Contains(fresh, f.Cause) {
			fresh = append(fresh, f.Cause)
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
		p.remarks = append(p.remarks, fmt.Sprintf("New since the baseline: %s.", words.Some(fresh, ", ")))
	}
	if len(change.Uncovered) > 0 {
		p.remarks = append(p.remarks, fmt.Sprintf("Not in the baseline, but taken for old, since no log showed them without an old fault: %s.", words.Some(change.Uncovered, ", ")))
	}
	if len(change.Mended) > 0 {
		p.remarks = append(p.remarks, fmt.Sprintf("Mended, since only the baseline showed them: %s.", words.Some(change.Mended, ", ")))
	}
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

// Remarked returns the lines that Remarks would print.
func (p *Printer) Remarked() string { return strings.Join(p.remarks, "\n") }
