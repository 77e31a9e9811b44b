package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

type corpusAddCommand struct {
	*corpusCommand
	logs    logFlags
	privacy privacyFlags
	player  playerFlag
	objects []string
	title   string
}

func newCorpusAdd(parent *corpusCommand) *cobra.Command {
	c := &corpusAddCommand{corpusCommand: parent}
	cmd := &cobra.Command{
		Use:   "add LOG-or-DIR...",
		Short: "Store logs as cases",
		Long: `Add stores each log, in whatever format, as a text log. Adding one twice changes
nothing, even if the case has been edited since. A case has stand-ins for the
names of players, and no chat.

--expect ends the case with an object's fields as the correct core has them then.
That guards against a bug which breaks no rule. Edit the line as you like: only
the keys that it holds are checked.`,
		Example: `  acreplay corpus add findings
  acreplay corpus add session.pcap --expect 0x80000012 --title "The bow stays in its pack"`,
		Args: atLeast("LOG"),
		RunE: func(_ *cobra.Command, args []string) error {
			c.report(readEach(c.app, args, c.add))
			return nil
		},
	}
	c.logs.register(cmd)
	c.privacy.register(cmd)
	flags := cmd.Flags()
	flags.Var(&c.player, "player", "the player, for a log whose messages do not tell; it is stored in the case")
	flags.StringArrayVar(&c.objects, "expect", nil, "expect the last state of `object`: a guid, or a part of its name (repeatable)")
	flags.StringVar(&c.title, "title", "", "the `text` that says what the case is about, and starts its name (default: the log's)")
	return cmd
}

func (c *corpusAddCommand) add(path string) (corpus.Change, error) {
	log, err := c.logs.open(path)
	if err != nil {
		return corpus.Change{}, err
	}
	defer log.Close()
	log.Header.Title, log.Header.Player = cmp.Or(c.title, log.Header.Title), cmp.Or(c.player.value, log.Header.Player)
	shared, err := c.privacy.input(log)
	if err == nil {
		shared, err = c.privacy.output(c.app, shared)
	}
	if err != nil {
		return corpus.Change{}, err
	}
	records, problems, err := shared.Records()
	if err != nil {
		return corpus.Change{}, err
	}
	c.warn(log, problems)
	guids := make([]sim.GUID, len(c.objects))
	for i, object := range c.objects {
		if guids[i], err = findObject(log, object); err != nil {
			return corpus.Change{}, err
		}
	}
	whole, err := corpus.Expect(replay.NewLog(log.Name, shared.Header, records), guids...)
	if err != nil {
		return corpus.Change{}, err
	}
	return c.dir.Add(whole)
}
