package report

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// A page lists occurrencesMax in all, and gives evidenceMax of them their evidence.
const (
	occurrencesMax = 10_000
	evidenceMax    = 600
)

// finding is one cause, with all that the page shows of it.
type finding struct {
	Finding invariants.Finding `json:"finding"`
	Name    string             `json:"name"`
	// Group is shared by the findings that are listed as one, and is 0 for one that stands alone. Excuse is "known", "old" or "".
	Group  int    `json:"group,omitempty"`
	Excuse string `json:"excuse,omitempty"`
	// Mistake says what the client does wrong, and Meaning and Usually explain the rule.
	Mistake  string   `json:"mistake,omitempty"`
	Meaning  string   `json:"meaning,omitempty"`
	Usually  string   `json:"usually,omitempty"`
	Case     string   `json:"case,omitempty"`
	Commands []string `json:"commands,omitempty"`
	// Columns heads the evidence of each occurrence.
	Columns     []string      `json:"columns,omitempty"`
	Occurrences []*occurrence `json:"occurrences"`
}

// occurrence is one time that a rule was broken.
type occurrence struct {
	// moment is just after it.
	moment
	Record uint32   `json:"record,omitempty"`
	Object sim.GUID `json:"guid,omitempty"`
	// Evidence holds a field's name and then its value for each column.
	Evidence [][]string `json:"evidence,omitempty"`

	at         time.Duration
	isExamined bool
	tally      *rule.Tally
}

func describe(f invariants.Finding) *finding {
	f.Log = "" // a path may hold a user's name
	r := rule.Named(f.Rule)
	shown := present.Finding{Finding: f}
	return &finding{Finding: f, Name: shown.Name(), Mistake: shown.Mistake(), Meaning: r.Meaning, Usually: r.Cause, Occurrences: []*occurrence{}}
}

func (f *finding) isShownAs(shown present.Finding) bool {
	own := f.Finding
	return own.Cause == shown.Cause && own.Root == shown.Root && own.Old == shown.Old && (own.Level == invariants.Info) == (shown.Level == invariants.Info)
}

// findingsOf returns those of a part, with their occurrences in the replay of its log.
func findingsOf(part Part, result *replay.Result, shares int) []*finding {
	shown := part.Findings
	if shown == nil {
		shown = result.Findings
	}
	findings := []*finding{}
	for _, f := range shown {
		described := describe(f)
		described.Case, described.Commands = part.Case, part.Commands
		all := slices.DeleteFunc(slices.Clone(result.Occurrences), func(o invariants.Finding) bool {
			return o.Cause != f.Cause || o.Root != f.Root || (o.Level == invariants.Info) != (f.Level == invariants.Info)
		})
		if len(all) == 0 {
			all = append(all, f)
		}
		for i, o := range all[:min(len(all), occurrencesMax/shares/len(shown)+1)] {
			isExamined := o.GUID != 0 && i <= evidenceMax/shares/len(shown)
			described.Occurrences = append(described.Occurrences, &occurrence{Record: o.Record, Object: o.GUID, at: o.Time, isExamined: isExamined, tally: o.Tally})
		}
		findings = append(findings, described)
	}
	return findings
}
