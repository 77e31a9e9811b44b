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

	isOfCore bool
}

// NewSearch returns the summary of a search of so many logs, without its findings.
func NewSearch(r *fuzz.Result, seed uint64, logs int, coverage Coverage) *Search {
	s := &Search{Runs: r.Runs, Messages: r.Messages, Seconds: r.Elapsed.Seconds(), Seed: seed, Logs: logs, Findings: Findings{}, Coverage: coverage}
	s.Reordered, s.Undecided, s.isOfCore = r.Reordered.Share(), r.Undecided, r.Client.Reference
	if logs == 0 {
		s.Unreached = append([]string{}, r.Unreached...)
	}
	return s
}

// Search prints the verdict, how much was searched, and what was found.
func (p *Printer) Search(s *Search) {
	var races, others Findings
	for _, f := range s.Findings {
		if f.Rule == rule.Race && f.Level == invariants.Info {
			races = append(races, f)
		} else {
			others = append(others, f)
		}
	}
	p.verdictOn(s.Findings, func() {
		p.searched(s)
		p.unreached(s)
		if groups := others.worstFirst(); len(groups) > detailedMax && !p.Verbose {
			p.compact(groups)
		} else {
			p.paragraphs(others)
		}
		p.lostRaces(s, races)
	})
}

func (p *Printer) unreached(s *Search) {
	switch {
	case s.Logs > 0:
	case p.Verbose && len(s.Unreached) == 0:
		p.Linef("Every situation was reached.")
	case p.Verbose:
		p.Linef("Situations never reached:\n  %s", strings.Join(s.Unreached, "\n  "))
	case len(s.Unreached) > 0:
		p.Linef("The runs left %s untested, such as this one: %s. More runs may reach them, and --verbose lists them.", words.Count(len(s.Unreached), "rare situation"), s.Unreached[0])
	}
}

// lostRaces tells of the orders under which the retail client goes wrong too.
func (p *Printer) lostRaces(s *Search, races Findings) {
	if len(races) == 0 {
		return
	}
	p.Linef("\ninfo: The search met %s. Those are orders of messages under which even the retail client goes wrong, so they fail nothing.", words.Count(len(races), "race"))
	if s.Logs > 0 {
		p.Linef("  'acreplay races LOG' names each pair of messages, and saves both orders.")
	}
	if p.Verbose {
		slices.SortStableFunc(races, func(a, b Finding) int { return b.Count - a.Count })
		for _, f := range races {
			p.Linef("  %s, %s: %s", f.Name(), words.Count(f.Count, "time"), f.Message)
		}
	}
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
	if s.isOfCore {
		p.Linef("This tested the core, which is acreplay's own model of the client. To test yours, give --client.")
	}
	if s.Interrupted {
		p.Linef("The search was interrupted.")
	}
	if s.Logs > 0 {
		p.reordered(s)
	}
	p.Coverage(s.Coverage)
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
	explainedMax = 5
)

// compact prints many roots so that they fit a screen.
func (p *Printer) compact(groups []Findings) {
	p.Linef("")
	for i, group := range groups {
		f := group[0]
		head := fmt.Sprintf("%s %s, %s", f.Level, f.Name(), words.Count(group.times(), "time"))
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
			p.Linef("  %s", strings.Join(Wrap(clip(f.Message, lineWidth*7/4), lineWidth-4), "\n    "))
			if f.Log != "" {
				p.Linef("  case: %s (%s)", f.Log, words.Count(f.Messages, "inbound message"))
			}
		}
	}
	if first := groups[0][0]; first.Reproduce != "" {
		p.Linef("\nEach case is named after its finding. --verbose tells of all in full, and so does a replay of a case:")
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

// clip cuts text to a number of characters, between two words if it can.
func clip(text string, width int) string {
	const more = "..."
	if runes := []rune(text); len(runes) > width {
		kept := string(runes[:width-len(more)])
		if space := strings.LastIndexByte(kept, ' '); space > len(kept)/2 {
			kept = kept[:space+1]
		}
		return kept + more
	}
	return text
}

// meaning explains the root of a group. For messages that cannot be read it names each kind.
func (fs Findings) meaning() string {
	if fs[0].Root != root.CannotParse {
		return meaningOf(fs[0].Root)
	}
	if len(fs) == 1 {
		return meaningOf(root.CannotParse)
	}
	return ": The client cannot parse these either: " + strings.Join(fs[1:].Names(), ", ")
}
