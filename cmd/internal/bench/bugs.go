package main

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"time"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

// The bounds that every search, and the median case, must keep.
const (
	searchRunsMax     = 20_000
	searchTimeMax     = 10 * time.Second
	medianMessagesMax = 6
)

// finds holds the first case of each of some searches.
type finds struct {
	runs, finding, shrinking, messages, records sample
	causes                                      map[string]bool
}

// bugsTable searches for each planted bug from several seeds.
func bugsTable(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("bugs", flag.ContinueOnError)
	seeds := flags.Uint64("seeds", 20, "search from the seeds 1 to `n`")
	dir := flags.String("cases", "", "save the cases in `dir`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *seeds == 0 {
		return fmt.Errorf("-seeds is %d: want at least 1", *seeds)
	}
	bugs := flags.Args()
	if len(bugs) == 0 {
		for _, bug := range sim.Bugs() {
			bugs = append(bugs, bug.Name)
		}
	}
	fmt.Println("| Bug | Runs to find | Seconds to find | Seconds to shrink | Inbound messages | All records | Causes |\n|---|--:|--:|--:|--:|--:|--:|")
	all := finds{causes: map[string]bool{}}
	for _, bug := range bugs {
		own := finds{causes: map[string]bool{}}
		for seed := uint64(1); seed <= *seeds; seed++ {
			c, elapsed, err := firstCase(ctx, bug, seed)
			if err == nil {
				err = save(*dir, fmt.Sprintf("%s-%d", bug, seed), c)
			}
			if err != nil {
				return fmt.Errorf("%s, seed %d: %w", bug, seed, err)
			}
			own.add(c, elapsed)
			all.add(c, elapsed)
		}
		own.print("`" + bug + "`")
	}
	if all.print("all"); all.messages.median() > medianMessagesMax {
		return fmt.Errorf("the median case has %g inbound messages: want at most %d", all.messages.median(), medianMessagesMax)
	}
	return nil
}

// firstCase searches as the command does by default, up to the first error of the client's.
func firstCase(ctx context.Context, bug string, seed uint64) (first *fuzz.Case, elapsed time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, searchTimeMax)
	defer cancel()
	started := time.Now()
	result, err := fuzz.Search(ctx, fuzz.Config{
		NewClient: coreWith(bug), Seed: seed, Runs: searchRunsMax, Jobs: runtime.GOMAXPROCS(0),
		Found: func(c *fuzz.Case) {
			if ctx.Err() == nil && c.Finding.Level == invariants.Error && c.Finding.Fault == invariants.ClientFault {
				first, elapsed = c, time.Since(started)
				cancel()
			}
		},
	})
	if err == nil && first == nil {
		err = fmt.Errorf("not found in %d runs and %.1f s", result.Runs, result.Elapsed.Seconds())
	}
	return first, elapsed, err
}

func (f *finds) add(c *fuzz.Case, elapsed time.Duration) {
	records, _, _ := c.Log.Records() // a log in memory cannot fail
	f.runs = append(f.runs, float64(c.Run+1))
	f.finding = append(f.finding, (elapsed - c.Shrinking).Seconds())
	f.shrinking = append(f.shrinking, c.Shrinking.Seconds())
	f.messages = append(f.messages, float64(c.Finding.Messages))
	f.records = append(f.records, float64(len(records)))
	f.causes[c.Finding.Cause] = true
}

func (f *finds) print(name string) {
	fmt.Printf("| %s | %s | %s | %s | %s | %s | %d |\n", name, f.runs.cell("%g"), f.finding.cell("%.3f"),
		f.shrinking.cell("%.3f"), f.messages.cell("%g"), f.records.cell("%g"), len(f.causes))
}
