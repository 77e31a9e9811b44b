package shard

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

// Search returns what a campaign of fuzz found, and the coverage that its shards share.
func (c *Campaign) Search() (*fuzz.Result, present.Coverage) {
	shards := make([]*fuzz.Result, len(c.results))
	for i, r := range c.results {
		s := r.Search
		shards[i] = &fuzz.Result{Runs: s.Runs, Messages: s.Messages, Elapsed: duration(s.Seconds), Unreached: s.Unreached, Others: r.others()}
		shards[i].Reordered, shards[i].Undecided = r.Reordered, s.Undecided
		for _, found := range r.Cases {
			shards[i].Cases = append(shards[i].Cases, &fuzz.Case{Finding: found.Finding, Log: r.logs[found.Finding.Log], Run: found.Run})
		}
	}
	return fuzz.Merge(shards...), c.results[0].Search.Coverage
}

// Races returns what a campaign of races found, and its summary without the races.
func (c *Campaign) Races() (*fuzz.RacesResult, *present.Races) {
	shards := make([]*fuzz.RacesResult, len(c.results))
	var elapsed time.Duration
	holds := map[[2]uint32]string{}
	for i, r := range c.results {
		s := r.Races
		elapsed += duration(s.Seconds)
		shards[i] = &fuzz.RacesResult{Windows: s.Windows, Searched: s.Searched, Runs: s.Runs, Undecided: s.Undecided, Failures: r.others()}
		for _, b := range r.Bounds {
			shards[i].Bounds = append(shards[i].Bounds, fuzz.Bound{Limit: b.Limit, GUID: b.GUID, Time: duration(b.Seconds), Messages: b.Messages, Window: b.Window})
		}
		for _, p := range r.Pairs {
			shards[i].Candidates = append(shards[i].Candidates, p.race(r.logs))
			holds[p.Records] = p.Shown.Hold
		}
	}
	merged := fuzz.MergeRaces(shards...)
	summary := present.NewRaces(merged, elapsed, duration(c.results[0].Races.Delay))
	summary.HoldFor = func(pair [2]replay.Record) string { return holds[[2]uint32{pair[0].ID, pair[1].ID}] }
	summary.Partial = len(c.Shards.Missing) > 0
	summary.Complete = summary.Complete && !summary.Partial
	return merged, summary
}

func (r *Result) others() (findings []invariants.Finding) {
	for _, found := range r.Others {
		found.Finding.Run, found.Finding.Log = found.Run, ""
		findings = append(findings, found.Finding)
	}
	return findings
}

func (p *Pair) race(logs map[string]*replay.Log) *fuzz.Race {
	pair := fuzz.RacePair{Lines: p.Shown.Messages, GUID: p.Shown.GUID, Outcomes: p.Shown.Outcomes, Plain: p.Shown.Plain, Rank: p.Rank}
	for i := range pair.Records {
		pair.Records[i] = replay.Record{Kind: replay.RecordIn, ID: p.Records[i], Time: duration(p.Shown.Seconds[i])}
	}
	return &fuzz.Race{Finding: p.Finding, Pairs: []fuzz.RacePair{pair}, Logs: [2]*replay.Log{logs[p.Logs[0]], logs[p.Logs[1]]}}
}

func duration(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }
