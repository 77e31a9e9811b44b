package main

import (
	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/corpus"
)

func newScenarios(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "scenarios",
		Short: "List the built-in scenarios",
		Long: `Scenarios lists the built-in logs, each with the planted bug that fails it. Any
command takes one as scenario:NAME, or as NAME if there is no such file.`,
		Example: `  acreplay scenarios
  acreplay replay scenario:bow --bug stale-wielder`,
		Args: exactly(),
		Run: func(*cobra.Command, []string) {
			if asJSON {
				a.out.JSON(map[string]any{"scenarios": corpus.Scenarios()})
				return
			}
			rows := [][]string{{"SCENARIO", "BUG", "STORY"}}
			for _, s := range corpus.Scenarios() {
				rows = append(rows, []string{s.Name, s.Bug, s.Title})
			}
			a.out.Table(rows)
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}
