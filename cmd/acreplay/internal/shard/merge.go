package shard

import (
	"cmp"
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

// Search returns the summary of a campaign of fuzz without its findings, and
// the cases that one search of all its runs would have kept.
func (c *Campaign) Search() (*present.Search, []fuzz.Case) {
	first := c.results[0].Search
	sum := &present.Search{Seed: c.Settings.Seed, Logs: len(c.Settings.Logs), Coverage: first.Coverage, Unreached: slices.Clone(first.Unreached)}
	var all []fuzz.Case
	for _, r := range c.results {
		sum.Runs, sum.Messages, sum.Seconds = sum.Runs+r.Search.Runs, sum.Messages+r.Search.Messages, sum.Seconds+r.Search.Seconds
		sum.Unreached = slices.DeleteFunc(sum.Unreached, func(name string) bool { return !slices.Contains(r.Search.Unreached, name) })
		for _, found := range r.Cases {
			all = append(all, fuzz.Case{Finding: found.Finding, Log: r.logs[found.Finding.Log], Run: found.Run})
		}
	}
	// The findings of one run are all from one shard, and in order already.
	slices.SortStableFunc(all, func(a, b fuzz.Case) int { return cmp.Compare(a.Run, b.Run) })
	var cases []fuzz.Case
	for _, next := range all {
		switch at := slices.IndexFunc(cases, func(c fuzz.Case) bool { return c.Finding.Cause == next.Finding.Cause }); {
		case at < 0:
			cases = append(cases, next)
		case next.Finding.Level == invariants.Error && cases[at].Finding.Level != invariants.Error:
			next.Finding.Count += cases[at].Finding.Count
			cases = append(slices.Delete(cases, at, at+1), next)
		default:
			cases[at].Finding.Count += next.Finding.Count
		}
	}
	return sum, cases
}

// Others returns the findings that have no log, each told by its first worst occurrence.
func (c *Campaign) Others() []invariants.Finding {
	var all []Found
	for i, r := range c.results {
		for _, found := range r.Others {
			// A client that fails before any window fails so in every shard.
			if found.Finding.Log = ""; found.Run >= 0 || i == 0 {
				all = append(all, found)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Found) int { return cmp.Compare(a.Run, b.Run) })
	var merged []invariants.Finding
	for _, found := range all {
		merged = invariants.Merge(merged, found.Finding)
	}
	return merged
}

// Race is the pairs with one cause and level. The first stands for all, and Finding counts them.
type Race struct {
	Pair
	Pairs []present.RacePair
	// Orders holds the logs that Pair names.
	Orders [2]*replay.Log
}

// Races returns the summary of a campaign of races without its findings, and
// the races that one search of all its windows would have named.
func (c *Campaign) Races() (*present.Races, []Race) {
	partial := len(c.Shards.Missing) > 0
	sum := &present.Races{Complete: !partial, Partial: partial, Delay: c.results[0].Races.Delay, Bounds: []present.RaceBound{}, Races: []present.Race{}}
	var bounds []Bound
	var all []Race
	for _, r := range c.results {
		sum.Complete, sum.Runs, sum.Seconds = sum.Complete && r.Races.Complete, sum.Runs+r.Races.Runs, sum.Seconds+r.Races.Seconds
		sum.Windows, sum.Searched = sum.Windows+r.Races.Windows, sum.Searched+r.Races.Searched
		bounds = append(bounds, r.Bounds...)
		for _, p := range r.Pairs {
			all = append(all, Race{Pair: p, Orders: [2]*replay.Log{r.logs[p.Logs[0]], r.logs[p.Logs[1]]}})
		}
	}
	slices.SortStableFunc(bounds, func(a, b Bound) int {
		return cmp.Or(cmp.Compare(a.Seconds, b.Seconds), cmp.Compare(a.Window, b.Window))
	})
	for _, b := range bounds {
		sum.Bounds = append(sum.Bounds, b.RaceBound)
	}
	return sum, group(all)
}

// group names each pair once, under the cause that tells it best.
func group(all []Race) (races []Race) {
	slices.SortStableFunc(all, func(a, b Race) int { return slices.Compare(a.Rank, b.Rank) })
	named := map[[2]uint32]bool{}
	for _, next := range all {
		if named[next.Records] {
			continue
		}
		named[next.Records] = true
		at := slices.IndexFunc(races, func(r Race) bool {
			return r.Finding.Cause == next.Finding.Cause && r.Finding.Level == next.Finding.Level
		})
		if at < 0 {
			at, races = len(races), append(races, next)
		}
		races[at].Pairs = append(races[at].Pairs, next.Shown)
		races[at].Finding.Count = len(races[at].Pairs)
	}
	return races
}
