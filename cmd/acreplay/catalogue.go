package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/reference"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/sim"
)

// The commands in this file list what is built in: scenarios, rules and bugs.

func newScenarios(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scenarios [NAME]",
		Short: "List the built-in scenarios, or print one",
		Long: `Scenarios lists the built-in logs, each with the planted bug that fails it. Any
command takes one as scenario:NAME, or as NAME if there is no such file.
With a NAME it prints that log with its notes, as a start for one of your own.`,
		Example: `  acreplay scenarios
  acreplay scenarios double-swing > mine.jsonl
  acreplay replay scenario:bow --bug stale-wielder`,
		Args: takes(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return a.printScenario(strings.TrimPrefix(args[0], scenarioPrefix))
			}
			a.listScenarios()
			return nil
		},
	}
	a.addJSONFlag(cmd)
	return cmd
}

func (a *app) listScenarios() {
	if a.asJSON {
		a.out.JSON(map[string]any{"scenarios": corpus.Scenarios()})
		return
	}
	rows := [][]string{{"SCENARIO", "SUBJECT", "BUG", "STORY"}}
	for _, s := range corpus.Scenarios() {
		rows = append(rows, []string{s.Name, s.Subject, s.Bug, s.Title})
	}
	a.out.Table(rows)
}

func (a *app) printScenario(name string) error {
	text, err := corpus.ScenarioText(name)
	if err != nil {
		return err
	}
	if !a.asJSON {
		a.out.Linef("%s", strings.TrimSuffix(string(text), "\n"))
		return nil
	}
	all := corpus.Scenarios()
	a.out.JSON(struct {
		corpus.Scenario
		Text string `json:"text"`
	}{all[slices.IndexFunc(all, func(s corpus.Scenario) bool { return s.Name == name })], string(text)})
	return nil
}

func newRules(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules [NAME]",
		Short: "Explain the findings: what each means, its usual cause, and whose fault it is",
		Long: `Rules lists every rule that acreplay checks. Given the name of a finding or of a
rule, it explains that. It also explains any id that an output cites, such as OBJ-6,
or a whole family of ids, such as OBJ.`,
		Example: `  acreplay rules
  acreplay rules one-owner
  acreplay rules OBJ-6`,
		Args:              takes(1),
		ValidArgsFunction: completeFrom(ruleNames),
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return a.explainRule(args[0])
			case a.asJSON:
				a.out.RulesJSON(invariants.Rules())
			default:
				a.out.Rules(invariants.Rules())
			}
			return nil
		},
	}
	a.addJSONFlag(cmd)
	return cmd
}

func (a *app) explainRule(asked string) error {
	name, _, _ := strings.Cut(asked, "/")
	rules := slices.DeleteFunc(invariants.Rules(), func(r invariants.Rule) bool {
		return !strings.EqualFold(r.Name, name) && !slices.Contains(strings.Split(r.ID, ", "), strings.ToUpper(name))
	})
	entries := reference.Find(name)
	if meaning := root.Meaning(asked); len(rules) == 0 && meaning != "" {
		entries = append(entries, reference.Entry{ID: asked, Subject: "a client's mistake", Text: meaning})
	}
	switch {
	case len(rules)+len(entries) == 0:
		return fmt.Errorf("no rule has the name or id %q; 'acreplay rules' lists those of findings%s", asked, words.Suggest(name, ruleNames()))
	case a.asJSON:
		a.out.AddToJSON("reference", entries)
		a.out.RulesJSON(rules)
		return nil
	}
	for _, r := range rules {
		a.out.Rule(r)
	}
	a.out.Reference(entries)
	return nil
}

func newBugs(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bugs",
		Short: "List the bugs that --bug can plant in the core",
		Long: `Bugs lists the client faults that can be planted in the core, to see how a
finding looks and what a search can catch.`,
		Example: `  acreplay bugs
  acreplay fuzz scenario:bow --bug obeys-zeros`,
		Args: exactly(),
		Run: func(*cobra.Command, []string) {
			rows := [][]string{{"BUG", "BREAKS", "FAULT"}}
			var objects []map[string]string
			for _, bug := range sim.Bugs() {
				rows = append(rows, []string{bug.Name, bug.Breaks, bug.Fault})
				objects = append(objects, map[string]string{"name": bug.Name, "breaks": bug.Breaks, "fault": bug.Fault})
			}
			a.printResult(map[string]any{"bugs": objects}, func() { a.out.Table(rows) })
		},
	}
	a.addJSONFlag(cmd)
	return cmd
}
