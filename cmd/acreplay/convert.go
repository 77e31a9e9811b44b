package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay"
)

type convertCommand struct {
	*app
	logs    logFlags
	player  playerFlag
	privacy privacyFlags
	redact  bool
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
  acreplay convert session.pcap for-the-bug-report.acr --redact`,
		Args: exactly("IN", "OUT"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0], args[1]) },
	}
	c.logs.register(cmd)
	cmd.Flags().Var(&c.player, "player", "name this player in the log's header")
	cmd.Flags().BoolVar(&c.redact, "redact", false, "also replace the names and guids of players")
	cmd.Flags().BoolVar(&c.privacy.unredacted, "unredacted", false, "with --all-messages, write the whole messages, chat too")
	cmd.MarkFlagsMutuallyExclusive("redact", "unredacted")
	a.addJSONFlag(cmd)
	return a.withProgress(cmd)
}

func (c *convertCommand) run(in, out string) error {
	log, err := c.openShown(&c.logs, in)
	if err != nil {
		return err
	}
	defer log.Close()
	if c.player.value != 0 {
		log.Header.Player = c.player.value
	}
	written, err := c.privacy.output(c.app, log)
	if err == nil && c.redact {
		written, err = log.Redacted(replay.Redaction{Names: true, GUIDs: true})
	}
	if err != nil {
		return err
	}
	problems, err := written.Save(out)
	if err != nil {
		return err
	}
	c.warn(log, problems)
	info, err := os.Stat(out)
	if err != nil {
		return err
	}
	c.printResult(map[string]any{"log": out, "from": log.Format(), "bytes": info.Size()}, func() {
		c.out.Linef("%s: %s, from %s (%s)", out, words.Count(info.Size(), "byte"), log.Name, log.Format())
	})
	return nil
}
