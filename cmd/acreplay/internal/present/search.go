package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
)

// listedMax bounds each list of causes or situations, so that a summary fits a screen.
const listedMax = 5

// Search is the result of a search.
type Search struct {
	Runs     int64   `json:"runs"`
	Messages int64   `json:"messages"`
	Seconds  float64 `json:"seconds"`
	Seed     uint64  `json:"seed"`
	// Logs is 0 if the sessions were generated.
	Logs        int  `json:"logs"`
	Interrupted bool `json:"interrupted,omitempty"`
	// Reordered and Undecided are as in fuzz.Result.
	Reordered float64  `json:"reordered,omitempty"`
	Undecided int      `json:"undecided,omitempty"`
	Findings  Findings `json:"findings"`
	Coverage
	// Unreached lists the situations that no generated session came to. It is nil for a search of logs.
	Unreached []string `json:"unreached,omitzero"`
}

// NewSearch returns the summary of a search of so many logs, without its findings.
func NewSearch(r *fuzz.Result, seed uint64, logs int, coverage Coverage) *Search {
	s := &Search{Runs: r.Runs, Messages: r.Messages, Seconds: r.Elapsed.Seconds(), Seed: seed, Logs: logs, Findings: Findings{}, Coverage: coverage}
	s.Reordered, s.Undecided = r.Reordered.Share(), r.Undecided
	if logs == 0 {
		s.Unreached = append([]string{}, r.Unreached...)
	}
	return s
}

// Search prints how much was searched, what was found and what was never reached.
func (p *Printer) Search(s *Search) {
	p.searched(s)
	var races, others Findings
	for _, f := range s.Findings {
		if f.Rule == rule.Race && f.Level == invariants.Info {
			races = append(races, f)
		} else {
			others = append(others, f)
		}
	}
	if groups := others.ByRoot(); len(groups) > detailedMax {
		p.compact(groups)
		p.Linef("")
		if len(races)+len(s.Unreached) > 0 {
			p.Linef("--json also lists %s that a correct client loses too, and %s never reached.", words.Count(len(races), "race"), words.Count(len(s.Unreached), "situation"))
		}
	} else {
		p.detailed(s, groups, races)
	}
	if s.Logs == 0 && len(s.Unreached) == 0 {
		p.Linef("Every situation was reached.")
	}
	p.verdict(s.Findings)
}

// SearchExtent prints just how much was searched, and what was never reached.
func (p *Printer) SearchExtent(s *Search) {
	if p.searched(s); len(s.Unreached) > 0 {
		p.Linef("Situations never reached: %s.", words.Some(s.Unreached, "; "))
	}
}

func (p *Printer) searched(s *Search) {
	searched := words.Count(s.Runs, "generated session")
	if s.Logs > 0 {
		searched = words.Count(s.Runs, "run") + " of " + words.Count(s.Logs, "log")
	}
	p.Linef("%s, %s, %.1f s, seed %d", searched, words.Count(s.Messages, "message"), s.Seconds, s.Seed)
	if s.Interrupted {
		p.Linef("The search was interrupted.")
	}
	if s.Logs > 0 {
		p.reordered(s)
	}
	p.Coverage(s.Coverage)
}

func (p *Printer) detailed(s *Search, groups []Findings, races Findings) {
	for _, group := range groups {
		p.Linef("")
		p.Finding(group[0], group[1:]...)
	}
	slices.SortStableFunc(races, func(a, b Finding) int { return b.Count - a.Count })
	lines := make([]string, len(races))
	for i, f := range races {
		lines[i] = fmt.Sprintf("%s, %s: %s", f.Cause, words.Count(f.Count, "time"), f.Message)
	}
	p.brief("Races, which a correct client loses too (the server's fault):", lines)
	if len(races) > 0 && s.Logs > 0 {
		p.Linef("'acreplay races LOG' names each pair, saves both orders, and fails if plain delivery can swap one.")
	}
	p.brief("Situations never reached:", s.Unreached)
	if len(s.Findings)+len(s.Unreached) > 0 {
		p.Linef("")
	}
}

// brief prints the first lines of a list, if it has any.
func (p *Printer) brief(heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	p.Linef("\n%s", heading)
	for _, line := range lines[:min(len(lines), listedMax)] {
		p.Linef("  %s", line)
	}
	if len(lines) > listedMax {
		p.Linef("  and %d more; --json lists all", len(lines)-listedMax)
	}
}

// reordered says how much of the logs the runs reached (GAP-6).
func (p *Printer) reordered(s *Search) {
	advice := ""
	if s.Reordered < 1 {
		advice = "; more --runs or --time reach the rest"
	}
	p.Linef("The runs reordered %d%% of the messages%s.", int(100*s.Reordered), advice)
	if s.Undecided > 0 {
		p.Linef("Undecided, since what the recording lacks could explain them: %s.", words.Count(s.Undecided, "finding"))
	}
}

const (
	// detailedMax is how many roots of a search get a paragraph each.
	detailedMax = 3
	// explainedMax is how many, of more than that, get their message and case. The rest get one line.
	explainedMax = 6
)

// compact prints many roots so that they fit a screen: the worst first, and known and old ones last.
func (p *Printer) compact(groups []Findings) {
	slices.SortStableFunc(groups, func(a, b Findings) int { return a[0].rank() - b[0].rank() })
	p.Linef("")
	for i, group := range groups {
		f, name := group[0], group[0].Cause
		if f.isMistake() {
			name = f.Root
		}
		head := fmt.Sprintf("%s %s, %s", f.Level, name, words.Count(group.times(), "time"))
		if f.Fault != invariants.ClientFault {
			head += " (" + blame(f.Fault) + ")"
		}
		switch {
		case f.Excuse() != "":
			p.Linef("%s", f.excused(head))
		case f.Level == invariants.Info || i >= explainedMax:
			p.Linef("%s", clip(head+cmp.Or(group.meaning(), ": "+f.Message), lineWidth))
		default:
			p.Linef("%s", clip(head+group.meaning(), lineWidth))
			p.Linef("  %s", clip(f.Message, lineWidth-2))
			if f.Log != "" {
				p.Linef("  case: %s (%s)", f.Log, words.Count(f.Messages, "inbound message"))
			}
		}
	}
	if first := groups[0][0]; first.Reproduce != "" {
		p.Linef("\nEach case is named after its root, and --json lists all. Replaying one tells its whole story:")
		p.Linef("  %s", first.Reproduce)
	}
}

func (f Finding) rank() int {
	levels := []invariants.Level{invariants.Error, invariants.Warning, invariants.Info}
	switch {
	case f.Known:
		return len(levels)
	case f.Old:
		return len(levels) + 1
	}
	return slices.Index(levels, f.Level)
}

// clip cuts text to a number of characters.
func clip(text string, width int) string {
	const more = "..."
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-len(more)]) + more
	}
	return text
}

// meaning explains the root of a group. For messages that cannot be read it names each kind.
func (fs Findings) meaning() string {
	if fs[0].Root != root.CannotParse {
		return meaningOf(fs[0].Root)
	}
	var causes []string
	for _, f := range fs {
		causes = append(causes, f.Cause)
	}
	return ": " + strings.Join(causes, ", ")
}
