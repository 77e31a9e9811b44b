package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
)

type replayCommand struct {
	*app
	logs   logFlags
	client clientFlags
	traced bool
}

func newReplay(a *app) *cobra.Command {
	c := &replayCommand{app: a}
	cmd := &cobra.Command{
		Use:   "replay LOG...",
		Short: "Replay logs and check the rules after every message",
		Long: `Replay gives each log to the client in the log's own order, and checks the rules
after every step. Findings with one cause are shown once. Only an error that is
not known fails the run. A directory stands for the logs below it. Several logs
get a line each, and their findings are grouped by rule.`,
		Example: `  acreplay replay session.pcap
  acreplay replay scenario:bow --bug stale-wielder
  acreplay replay scenario:bow-facing-away --trace
  acreplay replay findings --known known.txt --json`,
		Args: atLeast("LOG"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	c.logs.register(cmd)
	c.client.register(cmd)
	c.known.register(cmd)
	c.junit.register(cmd)
	cmd.Flags().BoolVar(&c.traced, "trace", false, "list all that happens in one log: inputs, messages and their effects, actions and findings")
	a.addJSONFlag(cmd)
	return a.withProgress(cmd)
}

func (c *replayCommand) run(args []string) error {
	// A wrong flag is one error, not one for each log.
	if _, err := c.client.shared(); err != nil {
		return err
	}
	if c.traced {
		return c.trace(args)
	}
	var results []*present.Replay
	for _, arg := range args {
		paths, err := logsIn(arg)
		if err != nil {
			results = append(results, c.unreadable(arg, err))
		}
		for _, path := range paths {
			result, err := c.play(path)
			if err != nil {
				result = c.unreadable(path, err)
			}
			results = append(results, result)
		}
	}
	c.judgeReplays(named(results)...)
	c.print(results, len(args) > 1 || isDir(args[0]))
	return nil
}

// judgeReplays is judge for a command with one test for each log.
func (a *app) judgeReplays(results ...*present.Replay) {
	var all present.Findings
	messages := 0
	for _, r := range results {
		all, messages = append(all, r.Findings...), messages+r.MessagesIn
	}
	if messages == 0 {
		a.partial = "no message was played"
	}
	a.judge(all)
	a.junit.cases = junitReplays(results...)
}

func (c *replayCommand) unreadable(path string, err error) *present.Replay {
	c.cannot(err)
	return &present.Replay{Log: path, Error: err.Error(), Findings: present.Findings{}}
}

func (c *replayCommand) play(path string) (*present.Replay, error) {
	log, err := c.openShown(&c.logs, path)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	return c.check(log)
}

func (c *replayCommand) check(log *replay.Log) (*present.Replay, error) {
	client, err := c.client.shared()
	if err != nil {
		return nil, err
	}
	index, options := names.New(log), replay.Options{Player: c.client.player.value}
	if c.client.command == "" {
		options.Watch = index.Watch
	} else if index, err = names.Read(log); err != nil {
		// A watched replay is not repeated to place a program's findings exactly, so this reads apart.
		return nil, err
	}
	r, err := replay.Play(log, drive.Ahead(client), options)
	if err == nil {
		err = c.client.vouch(r.Findings)
	}
	if err != nil {
		return nil, err
	}
	c.keepPrivate(log, r.Findings)
	result := replayVerdict(log.Name, r, &c.known)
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

func replayVerdict(name string, r *replay.Result, known *knownFlags) *present.Replay {
	result := &present.Replay{
		Log: name, MessagesIn: r.MessagesIn, MessagesOut: r.MessagesOut, Assumed: r.Assumed,
		Duration: float64(r.Duration) / 1e9, Hash: r.Hash, Drift: r.Drift, Findings: known.mark(r.Findings), UndecidedRules: r.Undecided, Decided: r.Decided,
	}
	for _, count := range r.Undecided {
		result.Undecided += count
	}
	if result.Coverage = present.Cover(r.Client, false); r.Thinned {
		result.Notes = append(result.Notes, `The client gives whole states, so it was asked for few amid routine traffic; "changes" in its hello would have all checked.`)
	}
	return result
}

func (c *replayCommand) print(results []*present.Replay, several bool) {
	switch {
	case several && c.asJSON:
		c.out.JSON(map[string]any{"logs": results})
	case several:
		c.out.Summary(named(results))
	case results[0].Error != "":
	case c.asJSON:
		c.out.JSON(results[0])
	default:
		c.out.Replay(results[0].Named())
	}
}

// trace replays one log twice: for its verdict, and then for its events.
func (c *replayCommand) trace(args []string) error {
	if len(args) > 1 || isDir(args[0]) {
		return errors.New("--trace takes one log, not several or a directory")
	}
	log, err := c.logs.open(args[0])
	if err != nil {
		return err
	}
	defer log.Close()
	client, err := c.client.shared()
	if err != nil {
		return err
	}
	options := timeline.Options{Player: c.client.player.value}
	events := func(yield func(*timeline.Event) error) error { return timeline.Play(log, client, options, yield) }

	result, err := c.check(log)
	if err != nil {
		return err
	}
	for _, f := range result.Findings {
		options.Findings = append(options.Findings, f.Finding)
	}
	c.judgeReplays(result.Named())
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
