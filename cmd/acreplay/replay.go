package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

type replayCommand struct {
	logCommand
	traced bool
	gate   *fuzz.Gate
}

func newReplay(a *app) *cobra.Command {
	c := &replayCommand{logCommand: logCommand{app: a}}
	cmd := &cobra.Command{
		Use:   "replay LOG...",
		Short: "Replay logs and check the rules after every message",
		Long: `Replay gives a log's messages to the client in the order in which they arrived,
and checks the rules after each. It judges the client, what the server sent, and
what the recorded client sent. All occurrences of one mistake are shown as one
finding. Only an error fails the run, unless you give --strict.

A directory stands for the logs below it. Several logs, or several clients in one
capture, get a line each, and their findings are listed together by name.

--trace first prints a line for each thing that happens in one log: an input, a
message with its outcome, a message that is released after waiting, a timer that
expires, a message that is sent, an action that is played, or a finding.

--verbose adds the drift, which is how far the core's bodies are from their next
recorded positions. The core has no terrain, so drift is never a finding.`,
		Example: `  acreplay replay session.pcap
  acreplay replay scenario:bow --bug stale-wielder
  acreplay replay scenario:bow-facing-away --trace
  acreplay replay findings --known known.txt --json`,
		Args: atLeast("LOG"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	c.register(cmd)
	c.client.registerBaseline(cmd)
	c.known.register(cmd)
	c.junit.register(cmd)
	cmd.Flags().BoolVar(&c.traced, "trace", false, "list all that happens in one log: inputs, messages and their effects, actions and findings")
	return a.withProgress(cmd)
}

func (c *replayCommand) run(args []string) error {
	// A wrong flag is one error, not one for each log.
	client, err := c.client.shared()
	if err != nil {
		return err
	}
	if c.gate, err = c.client.newGate(client, 1); err != nil {
		return err
	}
	defer c.gate.Close()
	if c.traced {
		return c.trace(args, client)
	}
	var results []*present.Replay
	for _, arg := range args {
		paths, err := logsIn(arg)
		if err != nil {
			results = append(results, c.unreadable(arg, err))
		}
		for _, path := range paths {
			results = append(results, c.play(path, client)...)
		}
	}
	c.judgeReplays(c.gate, named(results)...)
	c.print(results, len(args) > 1 || isDir(args[0]))
	return nil
}

// judgeReplays is judge for a command with one test for each log.
func (a *app) judgeReplays(gate *fuzz.Gate, results ...*present.Replay) {
	var all present.Findings
	messages := 0
	for _, r := range results {
		all, messages = append(all, r.Findings...), messages+r.MessagesIn
		test := junitCase(r.Log, r.Findings)
		if r.Error != "" {
			test.Error = &junit.Problem{Message: r.Error}
		}
		a.junit.cases = append(a.junit.cases, test)
	}
	if messages == 0 {
		a.partial = "no message was played"
	}
	a.change = gate.Change(all.Plain())
	a.judge(all)
}

// unreadable reports a log that could not be replayed, and returns its result.
func (a *app) unreadable(path string, err error) *present.Replay {
	a.cannot(err)
	return &present.Replay{Log: path, Error: err.Error(), Findings: present.Findings{}}
}

// play replays a log, or each client of a capture that has several.
func (c *replayCommand) play(path string, client sim.Client) (results []*present.Replay) {
	c.logs.allClients = !c.logs.cmd.Flags().Changed("player")
	whole, err := c.openShown(&c.logs, path)
	if err != nil {
		return []*present.Replay{c.unreadable(path, err)}
	}
	defer whole.Close()
	logs, errs := whole.Split()
	for _, log := range logs {
		result, err := c.check(log, client)
		if err != nil {
			result = c.unreadable(log.Name, err)
		}
		results = append(results, result)
	}
	for _, err := range errs {
		results = append(results, c.unreadable(path, err))
	}
	return results
}

func (c *replayCommand) check(log *replay.Log, client sim.Client) (result *present.Replay, err error) {
	index, options := names.New(log), replay.Options{Player: c.client.player.value}
	if c.client.command == "" {
		options.Watch = index.Watch
	} else if index, err = names.Read(log); err != nil {
		// A watched replay is not repeated to place a program's findings exactly, so this reads apart.
		return nil, err
	}
	r, err := c.gate.Play(log, drive.Ahead(client), options)
	if err == nil {
		err = c.client.checkRepeatable(r.Findings)
	}
	if err != nil {
		return nil, err
	}
	result = c.replayed(log.Name, log, r)
	result.Contents = present.NewContents(log.Format(), index, result.Findings)
	return result, nil
}

// named returns the results as people read them. JSON keeps to guids, which no redaction of names changes.
func named(results []*present.Replay) []*present.Replay {
	told := make([]*present.Replay, len(results))
	for i, r := range results {
		told[i] = r.Named()
	}
	return told
}

// replayed returns the result of a log under a name. The log may be nil if nothing was found in it.
func (a *app) replayed(name string, log *replay.Log, r *replay.Result) *present.Replay {
	a.keepPrivate(log, r.Findings)
	return present.NewReplay(name, r, a.known.mark(r.Findings))
}

func (c *replayCommand) print(results []*present.Replay, several bool) {
	switch {
	case several && c.asJSON:
		c.out.JSON(map[string]any{"logs": results})
	case len(results) > 1 && c.asJSON: // one capture, with several clients
		var all []invariants.Finding
		for _, r := range results {
			for _, f := range r.Findings {
				all = rule.Merge(all, f.Finding)
			}
		}
		c.out.JSON(map[string]any{"logs": results, "findings": c.known.mark(all)})
	case several || len(results) > 1:
		c.out.Summary(named(results))
	case results[0].Error != "":
	case c.asJSON:
		c.out.JSON(results[0])
	default:
		c.out.Replay(results[0].Named())
	}
}

// trace replays one log twice: for its verdict, and then for its events.
func (c *replayCommand) trace(args []string, client sim.Client) error {
	if len(args) > 1 || isDir(args[0]) {
		return errors.New("--trace takes one log, not several or a directory")
	}
	log, err := c.logs.open(args[0])
	if err != nil {
		return err
	}
	defer log.Close()
	options := timeline.Options{Player: c.client.player.value}
	events := func(yield func(*timeline.Event) error) error { return timeline.Play(log, client, options, yield) }

	result, err := c.check(log, client)
	if err != nil {
		return err
	}
	for _, f := range result.Findings {
		options.Findings = append(options.Findings, f.Finding)
	}
	c.judgeReplays(c.gate, result.Named())
	if c.asJSON {
		return c.out.TraceJSON(result, events)
	}
	index, err := names.Read(log)
	if err != nil {
		return err
	}
	if err := c.out.Trace(events, log.Header.Names, index.Annotate); err != nil {
		return err
	}
	c.out.Linef("")
	c.out.Replay(result.Named())
	return nil
}
