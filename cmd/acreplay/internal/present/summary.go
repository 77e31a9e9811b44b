package present

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
)

// Contents is what a log holds.
type Contents struct {
	format, player string
	census         names.Census
	// findings holds those of the replay, with their objects named.
	findings Findings
}

// NewContents takes from an index all that printing needs, so that the index need not be kept.
func NewContents(format string, index *names.Index, findings Findings) *Contents {
	c := &Contents{format: format, player: index.Label(index.Player()), census: index.Census(), findings: slices.Clone(findings)}
	for i, f := range findings {
		c.findings[i].Message = index.Annotate(f.Message)
	}
	return c
}

// Named returns a copy of r whose findings name their objects.
func (r *Replay) Named() *Replay {
	named := *r
	if r.Contents != nil {
		named.Findings = r.Contents.findings
	}
	return &named
}

func (r *Replay) broke(rule string) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == rule })
}

func (p *Printer) contents(r *Replay) {
	c, lost := r.Contents, "Nothing is known to be lost."
	if r.broke(rule.DamagedLog) {
		lost = "Some of it is damaged or lost: see damaged-log below."
	}
	format := c.format
	if format == "memory" {
		format = "built in"
	}
	p.Linef("Contents (%s): %s, player %s, %s, %s that the player had.",
		format, words.Count(c.census.Sessions, "session"), c.player, words.Count(c.census.Objects, "object"), words.Count(c.census.Items, "item"))
	p.Linef("%s", lost)
}

// Summary prints a line for each log, the findings of all grouped by root or rule, and the totals.
func (p *Printer) Summary(results []*Replay) {
	var rows [][]string
	for _, r := range results {
		if r.Error != "" {
			rows = append(rows, []string{r.Log, "", "", "", "", "unreadable"})
			continue
		}
		verdict := r.Findings.Verdict()
		if r.Assumed > 0 && !r.broke(rule.DamagedLog) {
			verdict += " (begins after login)"
		}
		if r.Undecided > 0 {
			verdict += fmt.Sprintf("; %d undecided", r.Undecided)
		}
		rows = append(rows, []string{r.Log, fmt.Sprintf("%d in", r.MessagesIn), fmt.Sprintf("%d out", r.MessagesOut), fmt.Sprintf("%.2f s", r.Duration), "hash " + r.Hash, verdict})
	}
	p.Table(rows)
	// One client played them all, so what it leaves unchecked is said once.
	if played := slices.DeleteFunc(slices.Clone(results), func(r *Replay) bool { return r.Error != "" }); len(played) > 0 {
		p.Coverage(slices.MaxFunc(played, func(a, b *Replay) int { return len(a.Notes) - len(b.Notes) }).Coverage)
	}
	for _, group := range byHeading(results) {
		p.headingGroup(group)
	}
	p.Linef("")
	p.Remarks()
	p.Linef("%s", totals(results, "log"))
}

// totals counts the results by how they ended. The noun says what was replayed.
func totals(results []*Replay, noun string) string {
	var failed, unreadable int
	for _, r := range results {
		if r.Error != "" {
			unreadable++
		} else if r.Findings.Failed() {
			failed++
		}
	}
	return fmt.Sprintf("%s: %d ok, %d failed, %d unreadable", words.Count(len(results), noun), len(results)-failed-unreadable, failed, unreadable)
}

// sighting is a finding with the log that gave it.
type sighting struct {
	Finding
	from *Replay
}

// heading is what a finding is listed under: its root if it is the client's mistake, and else its rule.
func (f Finding) heading() string {
	if f.isMistake() {
		return f.Root
	}
	return f.Rule
}

// byHeading groups the findings of all logs by heading and level, the worst first.
func byHeading(results []*Replay) [][]sighting {
	var all []sighting
	for _, r := range results {
		for _, f := range r.Findings {
			all = append(all, sighting{f, r})
		}
	}
	order := func(a, b sighting) int {
		return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.heading(), b.heading()), cmp.Compare(a.Level, b.Level))
	}
	slices.SortStableFunc(all, order)
	var groups [][]sighting
	for i, s := range all {
		if i == 0 || order(all[i-1], s) != 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], s)
	}
	return groups
}

// headingGroup prints the findings under one heading: how many, and the first of each cause.
func (p *Printer) headingGroup(group []sighting) {
	times, logs, logsByCause := 0, map[*Replay]bool{}, map[string]int{}
	var firsts []sighting
	for _, s := range group {
		times, logs[s.from] = times+s.Count, true
		if logsByCause[s.Cause]++; logsByCause[s.Cause] == 1 {
			firsts = append(firsts, s)
		}
	}
	head := group[0].excused(fmt.Sprintf("%s %s", group[0].Level, group[0].heading()))
	p.Linef("\n%s: %s in %s", head, words.Count(times, "time"), words.Count(len(logs), "log"))
	for _, s := range firsts[:min(len(firsts), listedMax)] {
		p.Linef("  %s in %s, first in %s at %.2f s (%s)", s.Cause, words.Count(logsByCause[s.Cause], "log"), s.from.Log, s.Time.Seconds(), blame(s.Fault))
		p.Linef("    %s", indented(s.Message, "      "))
	}
	if more := len(firsts) - listedMax; more > 0 {
		p.Linef("  and %s; --json lists all", words.Count(more, "more cause"))
	}
	if group[0].Level == invariants.Error && group[0].Excuse() == "" {
		p.rule(group[0].Rule)
	}
}
