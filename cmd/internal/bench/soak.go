package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

// soakTable searches the correct core, where every error is a false alarm.
func soakTable(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("soak", flag.ContinueOnError)
	runs := flags.Int("runs", 1_000_000, "make `n` runs in each order class")
	seed := flags.Uint64("seed", 1, "search from seed `n`")
	dir := flags.String("cases", "", "save false alarms in `dir`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	classes := flags.Args()
	if len(classes) == 0 {
		classes = []string{string(replay.OrderWire), string(replay.OrderLoss), string(replay.OrderHostile)}
	}
	fmt.Println("| Order | Runs | Messages | Seconds | Errors |\n|---|--:|--:|--:|--:|")
	var alarms []error
	for _, class := range classes {
		result, err := fuzz.Search(ctx, fuzz.Config{
			NewClient: coreWith(), Seed: *seed, Runs: *runs, Jobs: runtime.GOMAXPROCS(0), Orders: []replay.Order{replay.Order(class)},
		})
		if err != nil {
			return err
		}
		count := 0
		for _, c := range result.Cases {
			if c.Finding.Level == invariants.Error {
				count += c.Finding.Count
				alarms = append(alarms, fmt.Errorf("%s, run %d, %d in all: %v", class, c.Run, c.Finding.Count, c.Finding),
					save(*dir, fmt.Sprintf("%s-%d", class, c.Run), c))
			}
		}
		fmt.Printf("| %s | %d | %d | %.0f | %d |\n", class, result.Runs, result.Messages, result.Elapsed.Seconds(), count)
	}
	return errors.Join(append(alarms, ctx.Err())...)
}
