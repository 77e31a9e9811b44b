package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
)

type corpusMinimiseCommand struct {
	*corpusCommand
	client clientFlags
	dryRun bool
}

func newCorpusMinimise(parent *corpusCommand) *cobra.Command {
	c := &corpusMinimiseCommand{corpusCommand: parent}
	cmd := &cobra.Command{
		Use:     "minimise",
		Aliases: []string{"minimize"},
		Short:   "Drop the cases that add nothing, and shrink those that fail",
		Long: `Minimise goes through the cases from the smallest. One that fails is shrunk, or
dropped if another fails for the same causes. One that passes is dropped if the
others exercise all that it does: each kind of input, each decision of the correct
core and each pair of them on one object, and each planted bug that it catches.

A case with expect records, or one written or edited by hand, is never touched.`,
		Example: `  acreplay corpus minimise --dry-run
  acreplay corpus minimise --bug stale-wielder`,
		Args: exactly(),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.client.register(cmd)
	cmd.Flags().BoolVar(&c.dryRun, "dry-run", false, "say what would change, and change nothing")
	return cmd
}

func (c *corpusMinimiseCommand) run(ctx context.Context) error {
	if c.client.player.value != 0 {
		return errors.New("a case holds its own player: give --player to 'acreplay corpus add'")
	}
	client, err := c.client.shared()
	if err != nil {
		return err
	}
	defer drive.Close(client)
	ctx = interruptible(ctx)
	changes, err := c.dir.Minimise(ctx, client, corpus.MinimiseOptions{
		DryRun: c.dryRun,
		Shrink: func(log *replay.Log, cause string) (*replay.Log, error) {
			shrunk, err := fuzz.Shrink(ctx, log, client, fuzz.ShrinkOptions{Cause: cause})
			if err != nil {
				return nil, err
			}
			return shrunk.Log, nil
		},
	})
	if err == nil || len(changes) > 0 {
		c.report(changes)
	}
	if c.dryRun && err == nil {
		c.notef("this was a dry run: nothing has changed")
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted: the other cases are as they were")
	}
	return err
}
