package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/progress"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/report"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/live/hold"
	"github.com/acreplay/acreplay/sim"
)

type racesCommand struct {
	searchCommand
	delay, lossDelay timeFlag
	window, states   int
}

func newRaces(a *app) *cobra.Command {
	c := &racesCommand{searchCommand: searchCommand{logCommand: logCommand{app: a}}}
	c.delay, c.lossDelay = timeFlag{fuzz.DefaultMaxDelay, true}, timeFlag{fuzz.DefaultMaxLossDelay, true}
	cmd := &cobra.Command{
		Use:   "races LOG",
		Short: "Try every order of a log's messages, and name the pairs whose order matters",
		Long: `Races tries every order in which the log's messages could have arrived, and names
each pair whose order changes how an object ends up. It saves a small log for each
of the two orders. It says "complete" if it tried them all, and otherwise which of
--window and --max-states stopped it. That does not change the exit status.

A race that needs no lost packet and no delay over --max-delay is an error, and the
server's fault. The others are only information. Ctrl-C keeps what was found.`,
		Example: `  acreplay races session.pcap
  acreplay races scenario:ace-1755 --report races.html
  acreplay races session.pcap --max-loss-delay 2s --window 20
  acreplay races session.pcap --shard 3/8 --out results`,
		Args: exactly("LOG"),
		RunE: c.run,
	}
	c.register(cmd, "windows", "the logs of each race")
	flags := cmd.Flags()
	flags.Var(&c.delay, "max-delay", "the longest that a message is late with no packet lost")
	flags.Var(&c.lossDelay, "max-loss-delay", "the longest that a lost packet takes to come again, up to 15s")
	flags.IntVar(&c.window, "window", fuzz.DefaultWindow, "reorder at most `n` messages about one object at once, beside game events")
	flags.IntVar(&c.states, "max-states", fuzz.DefaultMaxStates, "visit at most `n` states for one window")
	return cmd
}

func (c *racesCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.checkFlags(); err != nil {
		return err
	}
	log, err := c.logs.open(args[0])
	if err != nil {
		return err
	}
	defer log.Close()
	input, err := c.input(log)
	if err != nil {
		return err
	}
	if err := c.beginShard(input); err != nil {
		return err
	}
	c.warnOfGaps(input, c.client.player.value)
	ctx := interruptible(cmd.Context())
	started, line := time.Now(), progress.New(c.stderr)
	result, err := fuzz.Races(ctx, input, fuzz.RacesConfig{
		NewClient: c.client.newClient, Player: c.client.player.value, MaxDelay: c.delay.value, MaxLossDelay: c.lossDelay.value,
		Window: c.window, MaxStates: c.states, Jobs: c.jobs, Shard: c.shard.index, Shards: c.shard.count,
		Progress: func(searched, windows int) {
			line.Update(time.Since(started), fmt.Sprintf("%d of %s", searched, words.Count(windows, "window")))
		},
	})
	line.Clear()
	if result == nil {
		return err
	}
	c.noteEnd(ctx, err)
	summary := present.NewRaces(result, time.Since(started), max(c.delay.value, c.lossDelay.value))
	if summary.HoldFor, err = holdsFor(result, input, c.client.player.value); err != nil {
		return err
	}
	if len(result.Races)+len(result.Bounds)+len(result.Failures) > 0 {
		index, _ := names.Read(input) // the search has read it whole
		summary.Annotate = index.Annotate
	}
	found := c.racesOutcome(result, summary, c.save)
	if c.shard.given() {
		summary.Shard = c.shard.String()
		c.finishShard(c.shardResult(result, summary))
	}
	if result.Windows == 0 {
		c.partial = "the log has no messages to reorder"
	}
	c.conclude("acreplay races: "+filepath.Base(log.Name), found)
	return nil
}

func (c *racesCommand) checkFlags() error {
	switch {
	case c.delay.value == 0 || c.lossDelay.value == 0:
		return errors.New("--max-delay or --max-loss-delay is 0: want a time such as 0.1")
	case c.window < 2:
		return fmt.Errorf("--window is %d: want at least 2", c.window)
	case c.states < 1:
		return fmt.Errorf("--max-states is %d: want at least 1", c.states)
	}
	return c.check()
}

// holdsFor returns what gives the rule of a proxy for each pair of a result.
func holdsFor(result *fuzz.RacesResult, log *replay.Log, player sim.GUID) (func([2]replay.Record) string, error) {
	var pairs [][2]replay.Record
	for _, race := range slices.Concat(result.Races, result.Candidates) {
		for _, pair := range race.Pairs {
			pairs = append(pairs, pair.Records)
		}
	}
	swaps, err := hold.NewSwaps(log, player, pairs)
	return swaps.Rule, err
}

// racesOutcome saves each race's logs, and gives a summary its races and findings.
func (c *searchCommand) racesOutcome(result *fuzz.RacesResult, summary *present.Races, save func(*fuzz.Race) [2]string) outcome {
	var findings []invariants.Finding
	var parts []report.Part
	for _, race := range result.Races {
		finding, paths := race.Finding, save(race)
		finding.Log = paths[1]
		findings = append(findings, finding)
		added := summary.Add(race, paths)
		swapped := report.Part{
			Title: finding.Cause + ", swapped", Log: race.Logs[1], AsLogged: race.Logs[0], Findings: []invariants.Finding{locateRace(race)},
			Case: shareable(paths[1]), Commands: []string{new(clientFlags).shareableCommand("diff", paths[0], paths[1]), added.ProxyCommand()},
		}
		parts = append(parts, swapped, report.Part{Title: finding.Cause + ", as logged", Log: race.Logs[0], Findings: []invariants.Finding{}})
	}
	summary.Findings = c.known.mark(append(findings, result.Failures...))
	return outcome{
		findings: summary.Findings, json: summary, parts: parts, others: result.Failures,
		print:  func(p *present.Printer) { p.Races(summary) },
		extent: func(p *present.Printer) { p.RacesExtent(summary) },
	}
}

// locateRace returns a race's finding, pointed at the overtaken message in the swapped log.
func locateRace(race *fuzz.Race) invariants.Finding {
	finding := race.Finding
	// The log is in memory, so scanning it cannot fail.
	_, _ = race.Logs[1].Scan(func(r *replay.Record) error {
		if r.Kind == replay.RecordIn && r.Message.String() == race.Pairs[0].Lines[0] {
			finding.Record, finding.Time = r.ID, r.Time
		}
		return nil
	})
	return finding
}

// save writes a race's two logs, and returns their paths.
func (c *racesCommand) save(race *fuzz.Race) (paths [2]string) {
	for i, order := range []string{"/logged", "/swapped"} {
		var err error
		if paths[i], err = c.privacy.save(c.app, c.dir, race.Finding.Cause+order, race.Logs[i]); err != nil {
			c.cannot(err)
		}
	}
	return paths
}
