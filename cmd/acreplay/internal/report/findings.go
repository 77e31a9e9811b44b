package report

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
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
	// Meaning and Usually explain its rule.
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
}

func describe(f invariants.Finding) *finding {
	f.Log = "" // a path may hold a user's name
	r := rule.Named(f.Rule)
	return &finding{Finding: f, Meaning: r.Meaning, Usually: r.Cause, Occurrences: []*occurrence{}}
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
			described.Occurrences = append(described.Occurrences, &occurrence{Record: o.Record, Object: o.GUID, at: o.Time, isExamined: isExamined})
		}
		findings = append(findings, described)
	}
	return findings
}

// evidenceRows returns the fields of an object that it has in any column, or that differ between them.
func evidenceRows(shows func(*track.Object, string) bool, columns ...*sight) (rows [][]string) {
	for _, field := range append(slices.Clone(track.Fields), "sent") {
		var values []string
		for _, c := range columns {
			values = append(values, shorten(c.text(field, shows), valueMax))
		}
		given := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
		setsScene := slices.Contains(alwaysShown, field) && slices.ContainsFunc(given, func(value string) bool { return value != "none" })
		if setsScene || len(slices.Compact(given)) > 1 {
			rows = append(rows, append([]string{field}, values...))
		}
	}
	return rows
}

const valueMax = 400

// alwaysShown holds the fields that set the scene.
var alwaysShown = []string{"known", "container", "wielder", "location", "parent", "cell", "origin", "sent"}
