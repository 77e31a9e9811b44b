package main

import (
	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/sim"
)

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
