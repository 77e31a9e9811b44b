package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/corpus"
)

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
