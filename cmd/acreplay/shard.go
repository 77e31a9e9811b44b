package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/shard"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
)

// shardFlag makes a search one share of a campaign.
type shardFlag struct {
	index, count int
	// hashes holds one for each log, after begin.
	hashes []string
}

func (f *shardFlag) register(cmd *cobra.Command, work string) {
	cmd.Flags().Var(f, "shard", "take share `I/N` of the "+work+", and leave a result for 'acreplay merge' in shard-I-of-N below --out")
}

func (f *shardFlag) given() bool { return f.count != 0 }

func (f *shardFlag) Type() string { return "shard" }

func (f *shardFlag) String() string {
	if !f.given() {
		return ""
	}
	return fmt.Sprintf("%d/%d", f.index, f.count)
}

func (f *shardFlag) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > shard.CountMax {
		return fmt.Errorf("want I/N such as 1/4, with I from 1 to N, and N at most %d", shard.CountMax)
	}
	f.index, f.count = index, count
	return nil
}

// begin returns the directory for cases: out, or for a shard an emptied one below it.
func (f *shardFlag) begin(out string, logs []*replay.Log) (string, error) {
	if !f.given() {
		return out, nil
	}
	dir := shard.Dir(out, f.index, f.count)
	for _, log := range logs {
		if exists(log.Name) && output.IsWithin(log.Name, dir) {
			return "", fmt.Errorf("%s is in %s, which this shard empties: give another --out", log.Name, dir)
		}
		hash := sha256.New()
		if err := log.WriteText(hash); err != nil {
			return "", err
		}
		f.hashes = append(f.hashes, hex.EncodeToString(hash.Sum(nil)))
	}
	return dir, shard.Reset(dir)
}

// finish writes the result, unless some of the shard's work is undone.
func (f *shardFlag) finish(a *app, dir string, result *shard.Result, interrupted bool) {
	a.partial = "one shard is only a share of the search"
	if interrupted || len(a.troubles) > 0 {
		a.cannot(fmt.Errorf("shard %v is unfinished and leaves no result: run it again", f))
	} else if err := result.Write(dir); err != nil {
		a.cannot(err)
	}
}

// result returns a result with the settings that both searches have.
func (f *shardFlag) result(command string, client *clientFlags, known *knownFlags, privacy *privacyFlags) *shard.Result {
	return &shard.Result{Shard: f.index, Settings: shard.Settings{
		Command: command, Acreplay: version(), Shards: f.count, Logs: f.hashes,
		Bugs: client.bugs, Client: client.command, Player: client.player.value, Known: slices.Compact(slices.Sorted(slices.Values(known.list.Strings()))),
		KeepNames: privacy.keepNames, Unredacted: privacy.unredacted,
	}}
}

func (c *fuzzCommand) shardResult(config fuzz.Config, summary *present.Search, result *fuzz.Result) *shard.Result {
	r := c.shard.result("fuzz", &c.client, &c.known, &c.privacy)
	r.Settings.Seed, r.Settings.Runs, r.Settings.Time, r.Settings.Orders = config.Seed, config.Runs, c.time.String(), config.Orders
	r.Search, r.Others = new(*summary), shard.Others(result.Others)
	r.Search.Findings, r.Reordered = present.Findings{}, result.Reordered
	for _, found := range result.Cases {
		finding := found.Finding
		finding.Log = filepath.Base(finding.Log)
		r.Cases = append(r.Cases, shard.Found{Run: found.Run, Finding: finding})
	}
	return r
}

// shardResult saves the logs of every pair, and returns the result that names them.
func (c *racesCommand) shardResult(result *fuzz.RacesResult, summary *present.Races) *shard.Result {
	r := c.shard.result("races", &c.client, &c.known, &c.privacy)
	r.Settings.MaxDelay, r.Settings.MaxLossDelay = c.delay.String(), c.lossDelay.String()
	r.Settings.Window, r.Settings.MaxStates = c.window, c.states
	r.Races, r.Others = new(*summary), shard.Others(result.Failures)
	r.Races.Findings, r.Races.Races, r.Races.Bounds = present.Findings{}, []present.Race{}, []present.RaceBound{}
	for i, b := range result.Bounds {
		r.Bounds = append(r.Bounds, shard.Bound{RaceBound: summary.Bounds[i], Window: b.Window})
	}
	for _, race := range result.Candidates {
		pair, paths, located := race.Pairs[0], c.save(race), locateRace(race)
		r.Pairs = append(r.Pairs, shard.Pair{
			Rank: pair.Rank, Records: [2]uint32{pair.Records[0].ID, pair.Records[1].ID}, Finding: race.Finding, Shown: summary.Pair(pair),
			Logs: [2]string{filepath.Base(paths[0]), filepath.Base(paths[1])}, Overtaken: located.Record, OvertakenAt: located.Time,
		})
	}
	return r
}
