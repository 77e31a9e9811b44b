package present

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
)

// Bots is the summary of a run of bots.
type Bots struct {
	Episodes  int            `json:"episodes"`
	Requests  int            `json:"requests"`
	Seconds   float64        `json:"seconds"`
	Groups    int            `json:"groups"`
	Seed      uint64         `json:"seed"`
	Uncounted map[string]int `json:"uncounted"`
	Findings  []*BotsFinding `json:"findings"`
	Passed    []PassedCase   `json:"passed,omitempty"`

	server string
	cases  int
}

// PassedCase is a case that broke no rule. Its requests show whether it did what its writer meant.
type PassedCase struct {
	Case     string        `json:"case"`
	Requests []CaseRequest `json:"requests"`
}

// CaseRequest is a line of a case, and what came of it.
type CaseRequest struct {
	Request string `json:"request"`
	Answer  string `json:"answer"`
}

func newPassedCase(path string, answers []bots.Answer) PassedCase {
	passed := PassedCase{Case: path, Requests: []CaseRequest{}}
	for _, a := range answers {
		answer := "sent"
		switch {
		case a.IsRefused && a.IsHeard:
			answer = "a request for this item was refused, and the server also told of the item"
		case a.IsRefused:
			answer = "refused"
		case a.IsHeard:
			answer = "answered"
		}
		passed.Requests = append(passed.Requests, CaseRequest{a.Request.String(), answer})
	}
	return passed
}

// BotsFiles holds the paths of a finding's files.
type BotsFiles struct {
	Case       string   `json:"case"`
	Recordings []string `json:"recordings"`
	Suspects   []string `json:"suspects,omitempty"`
}

// BotsFinding is a finding with its case.
type BotsFinding struct {
	Finding
	botsDetails
}

type botsDetails struct {
	BotsFiles
	Requests int                  `json:"requests"`
	Script   []string             `json:"script"`
	IsShrunk bool                 `json:"shrunk"`
	Others   []invariants.Finding `json:"also,omitempty"`

	isFlaky bool
}

// MarshalJSON adds the keys of the case to those of the finding.
func (f *BotsFinding) MarshalJSON() ([]byte, error) {
	own, err := json.Marshal(f.Finding)
	added, addedErr := json.Marshal(f.botsDetails)
	if err = cmp.Or(err, addedErr); err != nil {
		return nil, err
	}
	return slices.Concat(own[:len(own)-1], []byte{','}, added[1:]), nil
}

// NewBots returns the summary of a search, or of a run of some cases, without its findings. server is "" for the model server.
func NewBots(r *bots.Result, server string, seed uint64, cases []string) *Bots {
	b := &Bots{
		Episodes: r.Episodes, Requests: r.Requests, Seconds: r.Elapsed.Seconds(), Groups: r.Groups, Seed: seed, Uncounted: r.Uncounted,
		Findings: []*BotsFinding{}, server: cmp.Or(server, "the model server"), cases: len(cases),
	}
	for _, number := range slices.Sorted(slices.Values(r.Passed)) {
		b.Passed = append(b.Passed, newPassedCase(cases[number], r.Answers[number]))
	}
	return b
}

// Add appends a finding.
func (b *Bots) Add(f Finding, found *bots.Finding, files BotsFiles) {
	isFlaky := b.cases == 0 && !found.IsRepeatable && found.Rule != rule.ServerAlive
	b.Findings = append(b.Findings, &BotsFinding{f, botsDetails{files, found.Case.Requests(), append([]string{}, found.Case.Lines()...), found.IsShrunk, found.Others, isFlaky}})
}

// Bots prints how much was played, and each finding with its case.
func (p *Printer) Bots(b *Bots) {
	played := fmt.Sprintf("%s with %s", words.Count(b.Episodes, "episode"), words.Count(b.Requests, "request"))
	if b.cases == 0 {
		played += fmt.Sprintf(", from seed %d", b.Seed)
	}
	var all Findings
	for _, f := range b.Findings {
		all = append(all, f.Finding)
	}
	p.verdictOn(all, func() {
		p.Linef("%s of two bots played %s on %s, in %.1f s.", words.Count(b.Groups, "group"), played, b.server, b.Seconds)
		for _, f := range b.Findings {
			p.Linef("")
			p.BotsFinding(f)
		}
		p.passedCases(b.Passed)
	})
}

func (p *Printer) passedCases(cases []PassedCase) {
	if len(cases) > detailedMax && !p.Verbose {
		p.Linef("\n%s passed. --verbose lists what came of their requests.", words.Count(len(cases), "case"))
		return
	}
	for _, c := range cases {
		p.Linef("\n%s passed:", c.Case)
		var rows [][]string
		for _, r := range c.Requests {
			rows = append(rows, []string{"  " + r.Request, r.Answer})
		}
		p.Table(rows)
	}
}

// BotsFinding prints one finding with its case.
func (p *Printer) BotsFinding(f *BotsFinding) {
	plain := f.Finding
	plain.Reproduce = ""
	p.Finding(plain)
	for _, other := range f.Others {
		message, _, _ := strings.Cut(other.Message, "\n")
		p.Linef("  also:      %s", message)
	}
	note := words.Count(f.Requests, "request")
	if f.isFlaky {
		note += ", which have failed only once"
	}
	p.Linef("  case:      %s (%s)", f.Case, note)
	const longest = 24
	for _, line := range f.Script[:min(len(f.Script), longest)] {
		p.Linef("               %s", line)
	}
	if len(f.Script) > longest {
		p.Linef("               ...")
	}
	if len(f.Suspects) > 0 {
		p.Linef("  suspects:  %s under way, saved beside it", words.Count(len(f.Suspects), "other episode"))
	}
	p.Linef("  recorded:  %s", strings.Join(f.Recordings, " "))
	p.Linef("  reproduce: %s", f.Reproduce)
}
