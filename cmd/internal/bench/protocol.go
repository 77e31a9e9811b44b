package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/process"
	"github.com/acreplay/acreplay/sim"
)

// The bounds on the gain from batching, and on shrinking with a client of slowRate messages a second.
const (
	batchGainMin  = 5
	slowRate      = 5000
	slowShrinkMax = 10 * time.Second
)

// slowBugs are those that the plain protocol can show.
var slowBugs = []string{
	"stale-wielder", "optimistic-wield", "view-takes-ownership", "stale-view-list", "sorted-equipment", "stub-object",
	"obeys-zeros", "drops-early-messages", "unsequenced-events", "orphaned-child", "stamp-no-wrap", "position-writes-velocity",
}

// protocolTable measures searches on the core as a child process.
func protocolTable(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("protocol", flag.ContinueOnError)
	runs := flags.Int("runs", 200, "measure speed over `n` generated sessions")
	seeds := flags.Uint64("seeds", 3, "shrink from the seeds 1 to `n`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *runs < 1 || *seeds == 0 {
		return fmt.Errorf("-runs is %d and -seeds is %d: want at least 1 of each", *runs, *seeds)
	}
	fmt.Println("| Client | Runs a second | Messages a second | With one step a request | Gain |\n|---|--:|--:|--:|--:|")
	for _, plain := range []bool{true, false} {
		if err := batchingRow(ctx, plain, *runs); err != nil {
			return err
		}
	}
	return slowShrinking(ctx, *seeds)
}

// speed is how quickly some generated sessions are played and judged.
func speed(ctx context.Context, plain bool, batch, runs int) (runsPerSecond, messagesPerSecond float64, err error) {
	client, err := childWith(batch, "-plain="+strconv.FormatBool(plain))()
	if err != nil {
		return 0, 0, err
	}
	defer drive.Close(client)
	player, messages, spent := replay.NewPlayer(client), 0, 0.0
	for run := range runs {
		log := fuzz.Session(rand.NewPCG(1, uint64(run)), client.Hello(), replay.OrderWire)
		started := time.Now()
		result, err := player.Play(log, replay.Options{})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return 0, 0, err
		}
		if result.Failed() {
			return 0, 0, fmt.Errorf("the correct core fails session %d: %v", run, result.Findings[0])
		}
		messages, spent = messages+result.MessagesIn, spent+time.Since(started).Seconds()
	}
	return float64(runs) / spent, float64(messages) / spent, nil
}

func batchingRow(ctx context.Context, plain bool, runs int) error {
	sessions, batched, err := speed(ctx, plain, 0, runs)
	if err != nil {
		return err
	}
	_, single, err := speed(ctx, plain, 1, runs)
	if err != nil {
		return err
	}
	name := map[bool]string{true: "plain", false: "every capability"}[plain]
	fmt.Printf("| %s | %.0f | %.0f | %.0f | %.1f |\n", name, sessions, batched, single, batched/single)
	if batched < batchGainMin*single {
		return fmt.Errorf("%s: batching gains a factor of %.1f: want at least %d", name, batched/single, batchGainMin)
	}
	return nil
}

// slowShrinking shrinks the first finding of each search on a slow, plain client.
func slowShrinking(ctx context.Context, seeds uint64) error {
	var seconds, before, after sample
	for _, bug := range slowBugs {
		for seed := uint64(1); seed <= seeds; seed++ {
			searching, cancel := context.WithCancel(ctx)
			var first *fuzz.Case
			_, err := fuzz.Search(searching, fuzz.Config{
				NewClient: childWith(0, "-plain", "-rate", strconv.Itoa(slowRate), bug), Seed: seed, Runs: searchRunsMax,
				Found: func(c *fuzz.Case) {
					if first == nil && c.Finding.Fault == invariants.ClientFault {
						first = c
						cancel()
					}
				},
			})
			if cancel(); err != nil {
				return fmt.Errorf("%s, seed %d: %w", bug, seed, err)
			}
			if first == nil {
				return fmt.Errorf("%s, seed %d: not found", bug, seed)
			}
			seconds, before, after = append(seconds, first.Shrinking.Seconds()), append(before, float64(first.Before)), append(after, float64(first.Finding.Messages))
		}
	}
	fmt.Println("\n| Findings | Seconds to shrink | Inbound messages before | After |\n|--:|--:|--:|--:|")
	fmt.Printf("| %d | %s | %s | %s |\n", len(seconds), seconds.cell("%.2f"), before.cell("%g"), after.cell("%g"))
	if seconds.median() > slowShrinkMax.Seconds() {
		return fmt.Errorf("the median finding takes %.1f s to shrink: want at most %v", seconds.median(), slowShrinkMax)
	}
	return nil
}

// childWith starts this program's serveClient with some arguments.
func childWith(batch int, args ...string) func() (sim.Client, error) {
	return func() (sim.Client, error) {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		return replay.StartClient(append([]string{self, "client"}, args...), replay.ClientOptions{Batch: batch})
	}
}

// serveClient is no table, but the child that protocolTable measures. Its arguments are bugs.
func serveClient(_ context.Context, args []string) error {
	flags := flag.NewFlagSet("client", flag.ContinueOnError)
	plain := flags.Bool("plain", false, "offer no input, capability or optional report")
	rate := flags.Int("rate", 0, "take 1/`n` s longer for each inbound message")
	if err := flags.Parse(args); err != nil {
		return err
	}
	core, err := sim.New(sim.Config{Bugs: flags.Args()})
	if err != nil {
		return err
	}
	var requests io.Reader = os.Stdin
	if *rate > 0 {
		requests = throttled{requests, time.Second / time.Duration(*rate)}
	}
	return process.Serve(core, *plain, requests, os.Stdout)
}

// throttled holds requests back for each inbound message in them.
type throttled struct {
	io.Reader
	each time.Duration
}

func (t throttled) Read(b []byte) (int, error) {
	n, err := t.Reader.Read(b)
	time.Sleep(t.each * time.Duration(bytes.Count(b[:n], []byte(`"in"`))))
	return n, err
}
