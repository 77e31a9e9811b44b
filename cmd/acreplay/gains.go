package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/gains"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/words"
)

type gainsCommand struct {
	*app
	logs    logFlags
	player  playerFlag
	stretch stretchFlags
	kinds   []string
	coins   bool
}

func newGains(a *app) *cobra.Command {
	c := &gainsCommand{app: a}
	cmd := &cobra.Command{
		Use:   "gains LOG",
		Short: "List what the player gained and lost, coins included",
		Long: `Gains lists each purchase, sale, trade, gift, pick-up and loss of the player, with
the items, the other party, the pyreals, and how many pyreals the player then had.
It goes by what the server said, and prints the same count by which the server is
judged. It does not list what a login brings, or a split or a merge among the
player's own stacks.`,
		Example: `  acreplay gains session.pcap --from 8m --to 9m
  acreplay gains session.pcap --kind sold
  acreplay gains session.pcap --coins`,
		Args: exactly("LOG"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0]) },
	}
	c.logs.register(cmd)
	c.stretch.register(cmd, "what happened")
	cmd.Flags().StringSliceVar(&c.kinds, "kind", nil, "only what was `how`: "+strings.Join(kindsOfDeal(), ", "))
	cmd.Flags().BoolVar(&c.coins, "coins", false, "only what changed the player's pyreals")
	cmd.Flags().Var(&c.player, "player", "the player, for a log whose messages do not tell")
	a.addJSONFlag(cmd)
	return a.withProgress(cmd)
}

func kindsOfDeal() (all []string) {
	for _, kind := range gains.Kinds {
		all = append(all, string(kind))
	}
	return all
}

func (c *gainsCommand) run(path string) error {
	for _, kind := range c.kinds {
		if !slices.Contains(kindsOfDeal(), kind) {
			return words.Unknown("kind", kind, kindsOfDeal())
		}
	}
	if err := c.stretch.check(); err != nil {
		return err
	}
	log, err := c.openShown(&c.logs, path)
	if err != nil {
		return err
	}
	defer log.Close()
	c.warnOfGaps(log, c.player.value)
	if log.Header.Shrunk {
		c.notef("records were deleted from %s, so some gains and losses may be missing, or have the wrong cause", log.Name)
	}
	index, err := names.Read(log)
	if err != nil {
		return err
	}
	deals, err := gains.List(log, c.player.value)
	if err != nil {
		return err
	}
	listed := present.NewGains(slices.DeleteFunc(deals, func(d *gains.Deal) bool {
		return !c.stretch.holds(d.Time) || c.coins && d.Coins == 0 || !passes(c.kinds, func(kind string) bool { return kind == string(d.Kind) })
	}))
	if c.asJSON {
		c.out.JSON(listed)
	} else {
		c.out.Gains(listed, index.Short)
	}
	return nil
}
