package present

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
)

// Case is a case of a corpus, as it is listed.
type Case struct {
	*corpus.Case
	Title string `json:"title"`
}

// Cases prints a line for each case, and their number.
func (p *Printer) Cases(cases []Case) {
	rows := [][]string{{"CASE", "MESSAGES", "EXPECTS", "EDITED", "TITLE"}}
	for _, c := range cases {
		edited := "no"
		if c.Edited {
			edited = "yes"
		}
		rows = append(rows, []string{c.Path, strconv.Itoa(c.Messages), strconv.Itoa(c.Expects), edited, strings.Join(strings.Fields(c.Title), " ")})
	}
	if len(cases) > 0 {
		p.Table(rows)
	}
	p.Linef("%s", words.Count(len(cases), "case"))
}

// Changes prints what became of each file and, for several, the totals.
func (p *Printer) Changes(changes []corpus.Change) {
	counts := map[corpus.Action]int{}
	for _, c := range changes {
		counts[c.Action]++
		switch {
		case c.Action == corpus.Unreadable: // a diagnostic has said why
		case c.Reason == "":
			p.Linef("%-7s %s", c.Action, c.Path)
		default:
			p.Linef("%-7s %s: %s", c.Action, c.Path, c.Reason)
		}
	}
	var sums []string
	for _, action := range []corpus.Action{corpus.Added, corpus.Kept, corpus.Dropped, corpus.Unreadable} {
		if counts[action] > 0 {
			sums = append(sums, fmt.Sprintf("%d %s", counts[action], action))
		}
	}
	if len(changes) > 1 {
		p.Linef("%s", strings.Join(sums, ", "))
	}
}

// Verified prints the totals, and the cases that have an error or a warning.
func (p *Printer) Verified(results []*Replay) {
	p.Verdict(totals(results, "case"), func() {
		if at := slices.IndexFunc(results, func(r *Replay) bool { return r.Error == "" }); at >= 0 {
			p.Coverage(results[at].Coverage)
		}
		for _, r := range results {
			if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Level != invariants.Info }) {
				p.Linef("\n%s: %s", r.Log, r.Findings.Verdict())
				p.paragraphs(r.Findings)
			}
		}
	})
}
