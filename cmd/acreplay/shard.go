package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/shard"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

// shardFlag makes a search one share of a campaign.
type shardFlag struct {
	index, count int
	// hashes holds one for each log, after beginShard.
	hashes []string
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

// beginShard has the cases of a shard go to an emptied directory below --out.
func (c *searchCommand) beginShard(logs ...*replay.Log) error {
	if !c.shard.given() {
		return nil
	}
	c.dir = shard.Dir(c.dir, c.shard.index, c.shard.count)
	for _, log := range logs {
		if exists(log.Name) && output.IsWithin(log.Name, c.dir) {
			return fmt.Errorf("%s is in %s, which this shard empties: give another --out", log.Name, c.dir)
		}
		hash := sha256.New()
		if err := log.WriteText(hash); err != nil {
			return err
		}
		c.shard.hashes = append(c.shard.hashes, hex.EncodeToString(hash.Sum(nil)))
	}
	return shard.Reset(c.dir)
}

// finishShard writes the result, unless some of the shard's work is undone.
func (c *searchCommand) finishShard(result *shard.Result) {
	c.partial = "one shard is only a share of the search"
	if c.interrupted || len(c.troubles) > 0 {
		c.cannot(fmt.Errorf("shard %v is unfinished and leaves no result: run it again", &c.shard))
	} else if err := result.Write(c.dir); err != nil {
		c.cannot(err)
	}
}

// newShardResult returns a result with the settings that both searches have, and the findings that have no log.
func (c *searchCommand) newShardResult(command string, others []invariants.Finding) *shard.Result {
	r := &shard.Result{Shard: c.shard.index, Settings: shard.Settings{
		Command: command, Acreplay: version(), Shards: c.shard.count, Logs: c.shard.hashes,
		Bugs: c.client.bugs, Client: c.client.command, Player: c.client.player.value,
		Known: slices.Compact(slices.Sorted(slices.Values(c.known.list.Strings()))), KeepNames: c.privacy.keepNames, Unredacted: c.privacy.unredacted,
	}}
	for _, f := range others {
		r.Others = append(r.Others, shard.Found{Run: f.Run, Finding: f})
	}
	return r
}

func (c *fuzzCommand) shardResult(config fuzz.Config, summary *present.Search, result *fuzz.Result) *shard.Result {
	r := c.newShardResult("fuzz", result.Others)
	r.Settings.Seed, r.Settings.Runs, r.Settings.Time, r.Settings.Orders = config.Seed, config.Runs, c.time.String(), config.Orders
	r.Settings.Baseline = c.client.baseline.command
	r.Search, r.Reordered, r.Change = summary, result.Reordered, result.Change
	for _, found := range result.Cases {
		finding := found.Finding
		finding.Log = filepath.Base(finding.Log)
		r.Cases = append(r.Cases, shard.Found{Run: found.Run, Finding: finding})
	}
	return r
}

// shardResult saves the logs of every pair, and returns the result that names them.
func (c *racesCommand) shardResult(result *fuzz.RacesResult, summary *present.Races) *shard.Result {
	r := c.newShardResult("races", result.Failures)
	r.Settings.MaxDelay, r.Settings.MaxLossDelay = c.delay.String(), c.lossDelay.String()
	r.Settings.Window, r.Settings.MaxStates = c.window, c.states
	r.Races = new(*summary)
	r.Races.Findings, r.Races.Races, r.Races.Bounds = present.Findings{}, []present.Race{}, []present.RaceBound{}
	for i, b := range result.Bounds {
		r.Bounds = append(r.Bounds, shard.Bound{RaceBound: summary.Bounds[i], Window: b.Window})
	}
	for _, race := range result.Candidates {
		pair, paths := race.Pairs[0], c.save(race)
		r.Pairs = append(r.Pairs, shard.Pair{
			Rank: pair.Rank, Records: [2]uint32{pair.Records[0].ID, pair.Records[1].ID}, Finding: race.Finding, Shown: summary.Pair(pair),
			Logs: [2]string{filepath.Base(paths[0]), filepath.Base(paths[1])},
		})
	}
	return r
}
