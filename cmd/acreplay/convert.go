package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
)

type convertCommand struct {
	*app
	logs   logFlags
	player guidFlag
	asJSON bool
}

func newConvert(a *app) *cobra.Command {
	c := &convertCommand{app: a}
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Write a log as .acr, .jsonl or .pcap",
		Long: `Convert writes a log in the format of OUT's extension: .acr (small), .jsonl (text,
for reading and editing) or .pcap (messages only). A capture loses its chat and
account names on the way. OUT appears whole or not at all.`,
		Example: `  acreplay convert session.pcap session.acr
  acreplay convert session.pcapng session.jsonl --port 9050
  acreplay convert scenario:bow bow.jsonl`,
		Args: exactly("IN", "OUT"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0], args[1]) },
	}
	c.logs.register(cmd)
	cmd.Flags().Var(&c.player, "player", "name this player in the log's header")
	addJSONFlag(cmd, &c.asJSON)
	return cmd
}

func (c *convertCommand) run(in, out string) error {
	if err := checkOutput(in, out); err != nil {
		return err
	}
	log, err := c.logs.open(in)
	if err != nil {
		return err
	}
	defer log.Close()
	if c.player.value != 0 {
		log.Header.Player = c.player.value
	}
	problems, err := log.Save(out)
	if err != nil {
		return err
	}
	c.warn(log, problems)
	info, err := os.Stat(out)
	if err != nil {
		return err
	}
	if c.asJSON {
		c.out.JSON(map[string]any{"log": out, "from": log.Format(), "bytes": info.Size()})
	} else {
		c.out.Linef("%s: %s, from %s (%s)", out, present.Count(info.Size(), "byte"), log.Name, log.Format())
	}
	return nil
}
