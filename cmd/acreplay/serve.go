package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform/probe"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz/world"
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
	bugs   []string
	config host.Config
}

func newServe(a *app) *cobra.Command {
	c := &serveCommand{liveFlags: liveFlags{app: a}}
	cmd := &cobra.Command{
		Use:   "serve [LOG]",
		Short: "Act as the server for an unmodified client, and judge what it sends",
		Long: `Serve logs any client in, with any account and password, and offers it the
character "Tester". Given a LOG, it plays each client what the server sent there,
and answers no action. With no LOG it hosts the model server: all clients share a
town in which things happen by --seed, and can pick things up, trade and shop.
'acreplay bots --server' can play it too.

It judges the client's packets and messages, prints each finding as it happens,
and sums up when it ends. Neither the account nor any chat is recorded.

--bug plants one of these faults in the model server:
` + serverBugList(),
		Example: `  acreplay serve --once
  acreplay serve --bug merge-race
  acreplay serve session.pcap --speed 10 --record mine.acr
  acreplay serve scenario:bow --loss 0.02 --repeat 0.02 --reorder 0.02 --seed 7`,
		Args: takes(1),
		RunE: c.run,
	}
	c.register(cmd, usualPort)
	c.logs.registerAs(cmd, "capture-port")
	flags := cmd.Flags()
	flags.Float64Var(&c.config.Speed, "speed", 1, "play the log or the world this many `times` as fast; any other than 1 turns off the rules that time the client's moves")
	flags.BoolVar(&c.config.Once, "once", false, "end after one client has had the log, or 20 s of the world")
	flags.StringSliceVar(&c.bugs, "bug", nil, "with no log, plant the bug `name` in the model server (repeatable)")
	flags.BoolVar(&c.config.Barrier, "barrier", false, "after each message, wait until the client answers a DDDInterrogation, which finds the message that kills it")
	flags.BoolVar(&c.drag, "drag", false, "force each recorded position and motion on the player, to watch a recording")
	flags.Var(&c.player, "player", "the player, for a log whose messages do not tell")
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, args []string) error {
	const slowest, fastest = 0.01, 1e6
	if speed := c.config.Speed; !(speed >= slowest && speed <= fastest) {
		return fmt.Errorf("--speed is %g: want %g to %.0f", speed, slowest, fastest)
	}
	what, err := c.prepare(args)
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
	c.announce(pair, "with "+what)
	c.config.Faults = c.faults
	server := host.New(udp, pair, w, c.config)
	udp.Run(ctx, server)

	summary.Ignored = server.Ignored
	if summary.Served = server.Sent; isUntimed {
		summary.Notes = append(summary.Notes, "With --speed or --drag, the rules that time the client's moves are off.")
	}
	result := w.Finish()
	if c.config.World != nil {
		// A world has no last message, so a client that has entered it has missed none.
		summary.Servable = summary.Served
		if result.Clients > 0 && summary.Served == 0 {
			c.omit(errors.New("no client entered the world"))
		}
	}
	c.conclude("serve", result, summary)
	return nil
}

// prepare reads the log or makes the world, and returns what to call it.
func (c *serveCommand) prepare(args []string) (what string, err error) {
	switch {
	case len(args) == 0:
		return c.makeWorld()
	case len(c.bugs) > 0:
		return "", errors.New("--bug plants a fault in the model server, and cannot go with a log, which is served as it is")
	}
	log, err := c.logs.open(args[0])
	if err != nil {
		return "", err
	}
	defer log.Close()
	c.warnOfGaps(log, c.player.value)
	c.config.Script, err = host.NewScript(log, host.ScriptOptions{Player: c.player.value, Drag: c.drag})
	return fmt.Sprintf("%s of %s", words.Count(c.config.Script.Messages(), "message"), log.Name), err
}

func (c *serveCommand) makeWorld() (what string, err error) {
	bugs, err := world.Plant(c.bugs...)
	if err != nil {
		return "", err
	}
	town := world.NewTown(c.faults.Seed, bugs)
	c.config.World = func(account string, now time.Duration) host.Guest { return town.Connect(account, now) }
	what = fmt.Sprintf("the model server's world from seed %d", c.faults.Seed)
	if len(c.bugs) > 0 {
		what += " and the planted " + strings.Join(c.bugs, ", ")
	}
	return what, nil
}
