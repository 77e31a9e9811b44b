package main

import (
	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/replay/process"
	"github.com/acreplay/acreplay/sim"
)

func newClient() *cobra.Command {
	var bugs []string
	var plain bool
	cmd := &cobra.Command{
		Use:   "client",
		Short: "Run the core as an adapter, speaking the client protocol on stdin and stdout",
		Long: `Client reads one JSON request a line from stdin and answers each on stdout, as
an adapter for your own client must. Use it to see what a correct answer looks
like, or to drive the core from another language.`,
		Example: `  acreplay client < requests.jsonl
  acreplay fuzz --client "acreplay client --plain --bug stale-wielder"`,
		Args: exactly(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			core, err := sim.New(sim.Config{Bugs: bugs})
			if err != nil {
				return err
			}
			return process.Serve(core, plain, cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	addBugFlag(cmd, &bugs)
	cmd.Flags().BoolVar(&plain, "plain", false, "offer no input, capability or optional field, as a first adapter would")
	return cmd
}
