package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/invariants"
)

// medianRequestsMax is the bound on the median case of all bugs together. Some bugs cannot show in so few requests.
const medianRequestsMax = 3

// botsTable has the bots play the correct model server, and then search for each of its planted bugs from several seeds.
func botsTable(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("bots", flag.ContinueOnError)
	episodes := flags.Int("episodes", 100_000, "play `n` episodes on the correct server")
	seeds := flags.Uint64("seeds", 20, "search for each bug from the seeds 1 to `n`")
	dir := flags.String("cases", "", "save false alarms in `dir`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	bugs := flags.Args()
	if _, err := world.Plant(bugs...); err != nil {
		return err
	}
	if len(bugs) == 0 {
		bugs = world.BugNames()
	}
	return errors.Join(playCorrectServer(ctx, *episodes, *dir), searchServerBugs(ctx, bugs, *seeds), ctx.Err())
}

// playCorrectServer takes a new seed for each batch of episodes, so that a false alarm can be had again in seconds.
func playCorrectServer(ctx context.Context, episodes int, dir string) error {
	const batch = 1000
	var total bots.Result
	var alarms []error
	for seed, left := uint64(1), episodes; left > 0 && ctx.Err() == nil; seed, left = seed+1, left-batch {
		result, err := bots.Run(ctx, bots.Config{Seed: seed, Episodes: min(left, batch)})
		if err != nil {
			return errors.Join(append(alarms, fmt.Errorf("seed %d: %w", seed, err))...)
		}
		command := fmt.Sprintf("acreplay bots --seed %d --episodes %d", seed, min(left, batch))
		for i, found := range result.Findings {
			alarms = append(alarms, fmt.Errorf("%s: %v", command, found.Finding), saveBotsCase(dir, fmt.Sprintf("seed-%d-%d", seed, i+1), found))
		}
		if len(result.Uncounted) > 0 || result.Abandoned {
			alarms = append(alarms, fmt.Errorf("%s: not every episode was played and counted: %v", command, result.Uncounted))
		}
		total.Episodes += result.Episodes
		total.Requests += result.Requests
		total.Elapsed += result.Elapsed
		total.Findings = append(total.Findings, result.Findings...)
	}
	fmt.Println("| Server | Episodes | Requests | Seconds | Findings |\n|---|--:|--:|--:|--:|")
	fmt.Printf("| correct | %d | %d | %.0f | %d |\n\n", total.Episodes, total.Requests, total.Elapsed.Seconds(), len(total.Findings))
	return errors.Join(alarms...)
}

// saveBotsCase writes a finding's case into dir, unless that is "".
func saveBotsCase(dir, name string, found *bots.Finding) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name+".case"), []byte(found.Case.Text(found.Message)), 0o666)
}

func searchServerBugs(ctx context.Context, bugs []string, seeds uint64) error {
	fmt.Println("| Bug | Found | Seconds to find and shrink, median / worst | Requests, median / worst | Rules |\n|---|--:|--:|--:|---|")
	var misses []error
	var allRequests sample
	for _, bug := range bugs {
		var seconds, requests sample
		rules := map[string]bool{}
		for seed := uint64(1); seed <= seeds && ctx.Err() == nil; seed++ {
			found, elapsed, err := firstFinding(ctx, bug, seed)
			if err != nil {
				misses = append(misses, fmt.Errorf("%s, seed %d: %w", bug, seed, err))
				continue
			}
			seconds = append(seconds, elapsed.Seconds())
			requests = append(requests, float64(found.Case.Requests()))
			rules[found.Rule] = true
		}
		if len(seconds) > 0 {
			fmt.Printf("| `%s` | %d of %d | %s | %s | %s |\n", bug, len(seconds), seeds, seconds.cell("%.2f"), requests.cell("%g"),
				strings.Join(slices.Sorted(maps.Keys(rules)), ", "))
		}
		allRequests = append(allRequests, requests...)
	}
	if len(allRequests) > 0 {
		fmt.Printf("| all | %d of %d | | %s | |\n", len(allRequests), int(seeds)*len(bugs), allRequests.cell("%g"))
		if allRequests.median() > medianRequestsMax {
			misses = append(misses, fmt.Errorf("the median case has %g requests: want at most %d", allRequests.median(), medianRequestsMax))
		}
	}
	return errors.Join(misses...)
}

// firstFinding searches up to the first error that has been shrunk. Its case must pass without the bug, or it is a false alarm.
func firstFinding(ctx context.Context, bug string, seed uint64) (first *bots.Finding, elapsed time.Duration, err error) {
	search, cancel := context.WithTimeout(ctx, searchTimeMax)
	defer cancel()
	started := time.Now()
	result, err := bots.Run(search, bots.Config{Seed: seed, Bugs: []string{bug}, Found: func(found *bots.Finding) {
		if search.Err() == nil && found.Level == invariants.Error && found.IsShrunk {
			first, elapsed = found, time.Since(started)
			cancel()
		}
	}})
	if err != nil {
		return nil, 0, err
	}
	if first == nil {
		return nil, 0, fmt.Errorf("not found in %d episodes and %.1f s", result.Episodes, result.Elapsed.Seconds())
	}
	healthy, err := bots.Run(ctx, bots.Config{Seed: seed, Cases: []script.Case{first.Case}})
	if err == nil && len(healthy.Passed) == 0 {
		err = fmt.Errorf("the case of %s does not pass on the correct server: %q", first.Cause, first.Case.Lines())
	}
	return first, elapsed, err
}
