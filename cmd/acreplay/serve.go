package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform/probe"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/watch"
)

// usualPort is where servers listen unless they are told otherwise.
const usualPort = 9000

type serveCommand struct {
	liveFlags
	logs   logFlags
	player playerFlag
	drag   bool
	config host.Config
}

func newServe(a *app) *cobra.Command {
	c := &serveCommand{liveFlags: liveFlags{app: a}}
	cmd := &cobra.Command{
		Use:   "serve [LOG]",
		Short: "Be the server for an unmodified client, and judge what it sends",
		Long: `Serve logs any client in, with any account and password, and offers it the
character "Tester". In the world it plays the client what the server sent in LOG,
or with no LOG a session that it generates from --seed. It answers no action.

It judges the client's packets and messages, prints each finding as it happens,
and sums up when it ends. Neither the account nor any chat is recorded.`,
		Example: `  acreplay serve --once
  acreplay serve session.pcap --speed 10 --record mine.acr
  acreplay serve scenario:bow --loss 0.02 --repeat 0.02 --reorder 0.02 --seed 7`,
		Args: takes(1),
		RunE: c.run,
	}
	c.register(cmd, usualPort)
	c.logs.registerAs(cmd, "capture-port")
	flags := cmd.Flags()
	flags.Float64Var(&c.config.Speed, "speed", 1, "play the log this many `times` as fast; any other than 1 turns off the rules that time the client's moves")
	flags.BoolVar(&c.config.Once, "once", false, "end after one client has had the log")
	flags.BoolVar(&c.config.Barrier, "barrier", false, "after each burst, wait until the client answers a DDDInterrogation")
	flags.BoolVar(&c.drag, "drag", false, "force each recorded position and motion on the player, to watch a recording")
	flags.Var(&c.player, "player", "the player, for a log whose messages do not tell")
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, args []string) error {
	const slowest, fastest = 0.01, 1e6
	if speed := c.config.Speed; !(speed >= slowest && speed <= fastest) {
		return fmt.Errorf("--speed is %g: want %g to %.0f", speed, slowest, fastest)
	}
	name, err := c.readScript(args)
	if err != nil {
		return err
	}
	udp, pair, err := c.open()
	if err != nil {
		return err
	}
	defer udp.CloseAll()
	isUntimed := c.config.Speed != 1 || c.drag
	w := c.newWatch(watch.Config{Vantage: conduct.Server, Untimed: isUntimed})
	ctx := interruptible(cmd.Context())
	summary := present.Live{Servable: c.config.Script.Messages(), Notes: []string{probe.Unseen}}
	c.announce(pair, fmt.Sprintf("with %s of %s", words.Count(summary.Servable, "message"), name))
	c.config.Faults = c.faults
	server := host.New(udp, pair, w, c.config)
	udp.Run(ctx, server)

	summary.Ignored = server.Ignored
	if summary.Served = server.Sent; isUntimed {
		summary.Notes = append(summary.Notes, "With --speed or --drag, the rules that time the client's moves are off.")
	}
	c.conclude("serve", w.Finish(), summary)
	return nil
}

// readScript returns what to call the log.
func (c *serveCommand) readScript(args []string) (name string, err error) {
	if len(args) == 0 {
		c.config.Script, err = probe.Generate(c.faults.Seed)
		return fmt.Sprintf("a session generated from seed %d", c.faults.Seed), err
	}
	log, err := c.logs.open(args[0])
	if err != nil {
		return "", err
	}
	defer log.Close()
	c.warnOfGaps(log, c.player.value)
	c.config.Script, err = host.NewScript(log, host.ScriptOptions{Player: c.player.value, Drag: c.drag})
	return log.Name, err
}
