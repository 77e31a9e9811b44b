package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

type stateCommand struct {
	logCommand
	at timeFlag
}

func newState(a *app) *cobra.Command {
	c := &stateCommand{logCommand: logCommand{app: a}}
	cmd := &cobra.Command{
		Use:   "state LOG",
		Short: "Print the client's state as JSON, at the end or at a time",
		Long: `State replays a log, and prints as JSON the client's objects, its lists of contents,
its equipment and its unanswered request, with the player's properties, skills and
spells. It judges nothing. With a time beyond the last record it shows the state
after the client's timers have run for that long.`,
		Example: `  acreplay state session.pcap
  acreplay state session.pcap --at 1m30s
  acreplay state scenario:bow --at 2.5 --bug stale-wielder`,
		Args: exactly("LOG"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0]) },
	}
	c.register(cmd)
	cmd.Flags().Var(&c.at, "at", "time since the log's start, such as 12.5 or 1m30s (default: the end)")
	cmd.Flags().Lookup("json").Usage = "changes nothing: a state is always JSON"
	return a.withProgress(cmd)
}

func (c *stateCommand) run(path string) error {
	log, client, err := c.start(path)
	if err != nil {
		return err
	}
	defer log.Close()
	state, err := c.state(log, client)
	if err != nil {
		return err
	}
	c.out.State(state)
	return nil
}

func (c *stateCommand) state(log *replay.Log, client sim.Client) (*sim.State, error) {
	options := replay.Options{Player: c.client.player.value, KeepState: true}
	var problems []replay.Problem
	options.Damaged = func(p replay.Problem) {
		if !slices.Contains(problems, p) {
			problems = append(problems, p)
		}
	}
	defer func() { c.warn(log, problems) }()
	if c.at.set {
		return replay.StateAt(log, client, c.at.value, options)
	}
	result, err := replay.Play(log, client, options)
	if err != nil {
		return nil, err
	}
	return result.State, nil
}
