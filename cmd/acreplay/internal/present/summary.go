package present

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/internal/words"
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
	p.Linef("It has %s of the player %s and %s, of which the player had %d. %s",
		words.Count(c.census.Sessions, "session"), c.player, words.Count(c.census.Objects, "object"), c.census.Items, lost)
	if p.Verbose {
		p.Linef("Its format is %s.", c.format)
	}
}

// Summary prints the totals, a line for each log, and the findings of all the logs by name.
func (p *Printer) Summary(results []*Replay) {
	p.Verdict(totals(results, "log"), func() {
		var rows [][]string
		for _, r := range results {
			rows = append(rows, p.summaryRow(r))
		}
		p.Table(rows)
		// One client played them all, so what it leaves unchecked is said once.
		if played := slices.DeleteFunc(slices.Clone(results), func(r *Replay) bool { return r.Error != "" }); len(played) > 0 {
			p.Coverage(slices.MaxFunc(played, func(a, b *Replay) int { return len(a.Notes) - len(b.Notes) }).Coverage)
		}
		for _, group := range byName(results) {
			p.sightings(group)
		}
	})
}

func (p *Printer) summaryRow(r *Replay) []string {
	if r.Error != "" {
		return []string{r.Log, "", "", "", "unreadable"}
	}
	verdict := r.Findings.Verdict()
	if r.Assumed > 0 && !r.broke(rule.DamagedLog) {
		verdict += " (begins after login)"
	}
	if r.Undecided > 0 {
		verdict += fmt.Sprintf("; %d undecided", r.Undecided)
	}
	if p.Verbose {
		verdict += "; hash " + r.Hash
	}
	return []string{r.Log, fmt.Sprintf("%d in", r.MessagesIn), fmt.Sprintf("%d out", r.MessagesOut), fmt.Sprintf("%.2f s", r.Duration), verdict}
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

// byName groups the findings of all logs by name and level, the worst first.
func byName(results []*Replay) [][]sighting {
	var all []sighting
	for _, r := range results {
		for _, f := range r.Findings {
			all = append(all, sighting{f, r})
		}
	}
	order := func(a, b sighting) int {
		return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Level, b.Level))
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

// sightings prints the findings of one name: how many there are, and the first.
func (p *Printer) sightings(group []sighting) {
	first, times, logs := group[0], 0, map[*Replay]bool{}
	for _, s := range group {
		times, logs[s.from] = times+s.Count, true
	}
	p.Linef("\n%s: %s in %s (%s)", first.excused(fmt.Sprintf("%s %s", first.Level, first.Name())), words.Count(times, "time"), words.Count(len(logs), "log"), blame(first.Fault))
	p.Linef("  first in %s at %.2f s: %s", first.from.Log, first.Time.Seconds(), indented(first.Message, "    "))
	if mistake := first.Mistake(); mistake != "" {
		p.Linef("  mistake:   %s", mistake)
	}
	if first.Fails() {
		p.rule(first.Rule)
	}
}
