package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
)

// Suite is a choice of checks.
type Suite struct{ checks []check }

// Select returns the checks with these names or subjects; with none, all.
func Select(names []string) (*Suite, error) {
	choice := conform.Choice{Names: names}
	chosen := slices.DeleteFunc(slices.Clone(checks), func(c check) bool { return !choice.Takes(c.subject, c.name) })
	return &Suite{chosen}, choice.Err()
}

// Trials returns those that the checks need, each of which takes a client of its own.
func (s *Suite) Trials() (trials []*Trial) {
	add := func(p *plan) {
		if !slices.ContainsFunc(trials, func(t *Trial) bool { return t.plan == p }) {
			trials = append(trials, &Trial{plan: p})
		}
	}
	for _, c := range s.checks {
		for _, p := range c.plans() {
			add(p)
		}
	}
	return trials
}

// plans returns those of the trials that run whenever the check does.
func (c check) plans() []*plan {
	if c.needsControl || c.trial.explainDeath != nil {
		return []*plan{plain, c.trial}
	}
	return []*plan{c.trial}
}

// outcome is a suite whose trials have run.
type outcome struct {
	*Suite
	trials map[*plan]*Trial
}

// Report reads the outcome of the trials, once they have run.
func (s *Suite) Report(trials []*Trial) (rows []conform.Check) {
	o := outcome{s, map[*plan]*Trial{}}
	for _, t := range trials {
		o.trials[t.plan] = t
	}
	for _, t := range trials {
		if t.plan.explainDeath != nil && t.death != nil && !t.hasEntered() && o.trials[plain].hasEntered() {
			t.plan.explainDeath(t)
			t.death = nil
		}
	}
	for _, c := range s.checks {
		rows = append(rows, o.row(c))
	}
	return rows
}

func (o outcome) row(c check) conform.Check {
	own := o.trials[c.trial]
	row := conform.Check{Subject: c.subject, Name: c.name, Title: c.title, Findings: c.pick(own.findings)}
	if c.isEverywhere {
		o.addOtherTrials(c, &row)
	}
	isFaulty := slices.ContainsFunc(row.Findings, func(f invariants.Finding) bool { return f.Level != invariants.Info })
	switch {
	case c.needsControl && o.trials[plain].answers == 0 && o.trials[plain].death == nil:
		// Nothing shows what this client handles. That fails one check, so that it gains nothing by its silence.
		if row.Findings = c.pick(o.trials[plain].findings); o.has("plain") {
			row.Findings, row.Skipped = nil, "it does not answer a DDDInterrogation, which is the only sign that a packet was handled: see 'plain'"
		}
	case isFaulty:
	case own.death == nil || (c.name == "login" || c.isEverywhere) && own.hasEntered():
		row.Skipped = own.unjudged[c.name]
	case o.carrier(own) != "" && o.carrier(own) != c.name:
		row.Skipped = fmt.Sprintf("the client did not get that far: see '%s'", o.carrier(own))
	default:
		row.Findings = append(row.Findings, *own.death)
	}
	return row
}

// addOtherTrials adds the findings that other checks' traps have provoked, and names a check for each cause that is new.
func (o outcome) addOtherTrials(c check, row *conform.Check) {
	seen := map[*plan]bool{c.trial: true}
	for _, other := range slices.Concat([]check{c}, o.checks) {
		for _, p := range other.plans() {
			if seen[p] {
				continue
			}
			seen[p] = true
			causes := len(row.Findings)
			row.Findings = rule.Merge(row.Findings, c.pick(o.trials[p].findings)...)
			if len(row.Findings) > causes && other.name != c.name && !slices.Contains(row.Traps, other.name) {
				row.Traps = append(row.Traps, other.name)
			}
		}
	}
}

func (s *Suite) has(name string) bool {
	return slices.ContainsFunc(s.checks, func(c check) bool { return c.name == name })
}

// carrier names the check of the suite that fails for the same kind of death as a trial's, or returns "".
func (o outcome) carrier(dead *Trial) string {
	name, trial := "login", o.trials[plain]
	if dead.hasEntered() {
		name, trial = "alive", o.trials[generated]
	}
	if o.has(name) && trial.death != nil && trial.hasEntered() == dead.hasEntered() {
		return name
	}
	return ""
}

func (c check) pick(findings []invariants.Finding) []invariants.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f invariants.Finding) bool {
		return !slices.ContainsFunc(c.causes, func(start string) bool { return strings.HasPrefix(f.Cause, start+"/") })
	})
}
