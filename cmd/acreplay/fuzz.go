package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/progress"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/report"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
)

const (
	// A search with no bound of its own stops after a number of runs, so that it
	// can be repeated, or on a slow machine or client after a time.
	logRunsDefault       = 2000
	generatedRunsDefault = 20000
	timeDefault          = 5 * time.Second
	// A child process manages only some hundreds of runs a second.
	programRunsDefault = 5000
	programTimeDefault = 20 * time.Second
)

type fuzzCommand struct {
	searchCommand
	seed   uint64
	runs   int
	time   timeFlag
	orders []string
	// sessionsDir is where the whole session of each case goes, or "".
	sessionsDir string
}

func newFuzz(a *app) *cobra.Command {
	c := &fuzzCommand{searchCommand: searchCommand{logCommand: logCommand{app: a}}}
	cmd := &cobra.Command{
		Use:   "fuzz [LOG-or-DIR...]",
		Short: "Search generated sessions, or reorderings of logs, for broken rules",
		Long: `With no logs, fuzz generates sessions of play against a model server, and delivers
their messages in orders that a network could produce. With logs, it reorders
their messages, 20 s at a time. Each fault is shrunk to a few messages and saved as
a case, which is a text log that 'acreplay replay' fails. An order under which a
correct client goes wrong too is a race, and fails nothing.

--order chooses what the network may do:

  wire      no packet is lost, and a message is at most 0.1 s late
  loss      any message may be up to 15 s late
  hostile   messages are also lost, repeated, altered and invented

With neither --runs nor --time it stops after 20000 sessions, or 2000 runs of logs,
or else after 5 s. With --client it stops after 5000 runs or 20 s. The same --seed
and --runs give the same findings and files for any --jobs. Ctrl-C keeps what was
found. Cases have stand-ins for the names of players, and no chat.`,
		Example: `  acreplay fuzz
  acreplay fuzz --bug stale-wielder --out cases --report cases.html
  acreplay fuzz --seed 7 --runs 100000 --known known.txt --junit report.xml
  acreplay fuzz --client ./adapter --baseline ./old-adapter
  acreplay fuzz session.pcap --time 10m --order wire
  acreplay fuzz --runs 1000000 --shard 3/8 --out results`,
		RunE: c.run,
	}
	c.register(cmd, "runs", "cases")
	c.client.registerBaseline(cmd)
	flags := cmd.Flags()
	flags.Uint64Var(&c.seed, "seed", 1, "the `number` from which all sessions and orders follow")
	flags.IntVar(&c.runs, "runs", 0, "stop after `n` runs")
	flags.Var(&c.time, "time", "stop after this long, such as 30s")
	flags.StringSliceVar(&c.orders, "order", nil, "the `class` of orders: wire, loss or hostile (repeatable; default wire and loss)")
	flags.StringVar(&c.sessionsDir, "sessions", "", "also save in `dir` the whole session of each case, under the case's name")
	markOutput(flags, "sessions", output.Directory)
	return cmd
}

func (c *fuzzCommand) run(cmd *cobra.Command, args []string) error {
	config, err := c.config(cmd.Flags().Changed("runs"), len(args) == 0)
	if err != nil {
		return err
	}
	for _, log := range readEach(c.app, args, c.openWhole) {
		input, err := c.input(log)
		if err != nil {
			return err
		}
		config.Logs = append(config.Logs, input)
	}
	if len(config.Logs) == 0 && len(args) > 0 {
		return nil // each has been reported
	}
	if err := c.beginShard(config.Logs...); err != nil {
		return err
	}
	// Saving at once keeps a case even if the search is killed. What cannot be
	// saved now is tried again, and reported, at the end.
	config.Found = func(found *fuzz.Case) { _, _ = c.save(found) }
	line := progress.New(c.stderr)
	config.Progress = func(p fuzz.Progress) {
		line.Update(p.Elapsed, words.Count(p.Runs, "run")+", "+words.Count(p.Messages, "message")+", "+words.Count(p.Cases, "case"))
	}

	ctx := interruptible(cmd.Context())
	result, err := fuzz.Search(ctx, config)
	line.Clear()
	if result == nil {
		return err
	}
	c.noteEnd(ctx, err)
	c.tell(config, result, args)
	return nil
}

// tell saves and prints what a search found.
func (c *fuzzCommand) tell(config fuzz.Config, result *fuzz.Result, logs []string) {
	for _, found := range result.Cases {
		var err error
		if found.Finding.Log, err = c.save(found); err != nil {
			c.cannot(err)
		}
	}
	if slices.ContainsFunc(result.Cases, func(found *fuzz.Case) bool { return found.Partial }) {
		c.notef("the search ended before every case was shrunk; 'acreplay shrink CASE' goes on with one")
	}
	for _, note := range result.Notes {
		c.notef("%s", note)
	}
	summary := present.NewSearch(result, c.seed, len(config.Logs), present.Cover(result.Client, true))
	summary.Interrupted = c.interrupted
	if config.Runs > 0 && c.runs == 0 && config.Time > 0 && result.Runs < int64(config.Runs) && !summary.Interrupted {
		c.notef("stopped after %v; --runs %d repeats this search", config.Time, result.Runs)
	}
	if c.shard.given() {
		c.finishShard(c.shardResult(config, summary, result))
	}
	if result.Messages == 0 {
		c.partial = "no message was played"
	}
	title := fmt.Sprintf("acreplay fuzz: %s, seed %d", words.Count(result.Runs, "run"), c.seed)
	o := c.fuzzOutcome(result, summary, &c.client)
	o.again = fmt.Sprintf("%s --seed %d --runs %d --verbose", c.client.shareableCommand("fuzz", logs...), c.seed, result.Runs)
	if len(c.orders) > 0 {
		o.again += " --order " + strings.Join(c.orders, ",")
	}
	c.conclude(title, o)
}

// fuzzOutcome gives a summary its findings: those of the saved cases, with commands that replay them on a client, and then the others.
func (c *searchCommand) fuzzOutcome(result *fuzz.Result, summary *present.Search, client *clientFlags) outcome {
	o := outcome{json: summary, others: result.Others, extent: func(p *present.Printer) { p.SearchExtent(summary) }}
	c.change = result.Change
	var saved []invariants.Finding
	logs := map[string]*replay.Log{}
	for _, found := range result.Cases {
		f := found.Finding
		saved, logs[f.Log] = append(saved, f), found.Log
		o.parts = append(o.parts, report.Part{
			Title: known.NameOf(f), Log: found.Log, Findings: []invariants.Finding{f}, Case: shareable(f.Log), Commands: []string{client.shareableCommand("replay", f.Log)},
		})
	}
	summary.Findings = c.known.mark(rule.Merge(saved, result.Others...))
	// For people, objects have the names that their cases give them. JSON keeps to guids.
	named := *summary
	named.Findings = slices.Clone(summary.Findings)
	for i, f := range summary.Findings {
		if f.Log != "" {
			index, _ := names.Read(logs[f.Log]) // a case has been read whole before
			summary.Findings[i].Reproduce = client.replayCommand(f.Log)
			named.Findings[i] = summary.Findings[i]
			named.Findings[i].Message = index.Annotate(f.Message)
		}
	}
	o.findings, o.print = named.Findings, func(p *present.Printer) { p.Search(&named) }
	return o
}

// config checks the flags and turns them into a search of no logs yet.
func (c *fuzzCommand) config(runsGiven, generated bool) (fuzz.Config, error) {
	config := fuzz.Config{
		NewClient: c.client.newClient, NewBaseline: c.client.newBaseline(), Player: c.client.player.value, Known: c.known.list.Strings(),
		Seed: c.seed, Runs: c.runs, Time: c.time.value, Jobs: c.jobs, Shard: c.shard.index, Shards: c.shard.count,
		RaceCases: c.pagePath != "" && !c.shard.given(),
	}
	switch {
	case runsGiven && c.runs < 1:
		return config, fmt.Errorf("--runs is %d: want at least 1", c.runs)
	case c.time.set && c.time.value == 0:
		return config, errors.New("--time is 0: want a time such as 30s")
	case !runsGiven && !c.time.set && c.client.command != "":
		config.Runs, config.Time = programRunsDefault, programTimeDefault
	case !runsGiven && !c.time.set && generated:
		config.Runs, config.Time = generatedRunsDefault, timeDefault
	case !runsGiven && !c.time.set:
		config.Runs, config.Time = logRunsDefault, timeDefault
	}
	if c.shard.given() && !c.time.set {
		config.Time = 0 // a slow machine must not leave a hole in the campaign
	}
	for _, name := range c.orders {
		if !slices.Contains(orderNames(), name) {
			return config, fmt.Errorf("--order is %q: want wire, loss or hostile", name)
		}
		config.Orders = append(config.Orders, replay.Order(name))
	}
	return config, c.check()
}

// openWhole reads a log into memory, since a fault that the search met in one
// log would end the search of all.
func (c *fuzzCommand) openWhole(path string) (*replay.Log, error) {
	log, err := c.logs.open(path)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if err := log.CheckLimits(c.client.player.value); err != nil {
		return nil, err
	}
	loaded, _, err := log.Load()
	return loaded, err
}

func caseTitle(f invariants.Finding) string {
	if f.Level == invariants.Info {
		return f.Cause
	}
	return f.Root
}

// save writes a case, and its session if that is wanted. It returns the case's path.
func (c *fuzzCommand) save(found *fuzz.Case) (string, error) {
	path, err := c.privacy.save(c.app, c.dir, caseTitle(found.Finding), found.Log)
	if err != nil || c.sessionsDir == "" {
		return path, err
	}
	session, err := c.privacy.output(c.app, found.Session)
	if err == nil {
		err = os.MkdirAll(c.sessionsDir, 0o777)
	}
	if err == nil {
		_, err = session.Save(filepath.Join(c.sessionsDir, filepath.Base(path)))
	}
	return path, err
}
