package fuzz

import (
	"cmp"
	"slices"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
)

// Merge returns what one search of all the shards' runs would have found. It needs at least one.
func Merge(shards ...*Result) *Result {
	sum := &Result{Client: shards[0].Client, Unreached: slices.Clone(shards[0].Unreached)}
	var cases []*Case
	var others [][]invariants.Finding
	for _, shard := range shards {
		sum.Runs += shard.Runs
		sum.Messages += shard.Messages
		sum.Elapsed += shard.Elapsed
		sum.Undecided += shard.Undecided
		sum.Reordered, sum.Notes = sum.Reordered.union(shard.Reordered), append(sum.Notes, shard.Notes...)
		sum.Unreached = slices.DeleteFunc(sum.Unreached, func(name string) bool { return !slices.Contains(shard.Unreached, name) })
		cases, others = append(cases, shard.Cases...), append(others, shard.Others)
	}
	// The findings of one run are all from one shard, and in order already.
	slices.SortStableFunc(cases, func(a, b *Case) int { return cmp.Compare(a.Run, b.Run) })
	for _, c := range cases {
		if !sum.count(c.Finding) {
			sum.keep(new(*c))
		}
	}
	sum.Others = mergeByRun(others)
	sum.Change = mergeChanges(shards, sum.findings())
	return sum
}

// count adds a finding to the case that shows its cause at least as badly, and reports whether there is one.
func (r *Result) count(f invariants.Finding) bool {
	at := r.caseOf(f)
	if at < 0 || f.Level == invariants.Error && r.Cases[at].Finding.Level != invariants.Error {
		return false
	}
	r.Cases[at].Finding.Count += f.Count
	return true
}

// keep adds a case, in place of one that shows the same cause less badly.
func (r *Result) keep(c *Case) {
	if at := r.caseOf(c.Finding); at >= 0 {
		c.Finding.Count += r.Cases[at].Finding.Count
		r.Cases = slices.Delete(r.Cases, at, at+1)
	}
	r.Cases = append(r.Cases, c)
}

func (r *Result) caseOf(f invariants.Finding) int {
	return slices.IndexFunc(r.Cases, func(c *Case) bool { return c.Finding.Cause == f.Cause && c.Finding.Root == f.Root })
}

// mergeByRun merges the shards' findings that have no log, each told by its first worst occurrence.
func mergeByRun(shards [][]invariants.Finding) []invariants.Finding {
	// What comes before any run is the same in every shard that has it.
	all := slices.DeleteFunc(slices.Concat(shards[1:]...), func(f invariants.Finding) bool { return f.Run == beforeAnyRun })
	all = slices.Concat(shards[0], all)
	slices.SortStableFunc(all, func(a, b invariants.Finding) int { return cmp.Compare(a.Run, b.Run) })
	return rule.Merge(nil, all...)
}

// MergeRaces returns what one search of all the shards' windows would have found. It needs at least one.
func MergeRaces(shards ...*RacesResult) *RacesResult {
	sum := &RacesResult{}
	var candidates []*Race
	var failures [][]invariants.Finding
	for _, shard := range shards {
		sum.Windows += shard.Windows
		sum.Searched += shard.Searched
		sum.Undecided += shard.Undecided
		sum.Runs += shard.Runs
		sum.Bounds = append(sum.Bounds, shard.Bounds...)
		candidates, failures = append(candidates, shard.Candidates...), append(failures, shard.Failures)
	}
	slices.SortStableFunc(sum.Bounds, func(a, b Bound) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Window, b.Window)) })
	sum.Candidates = bestTold(candidates)
	sum.Races, sum.Failures = groupByCause(sum.Candidates), mergeByRun(failures)
	return sum
}

// bestTold sorts races of one pair each, the simplest first, and keeps the first that tells of each pair.
func bestTold(candidates []*Race) []*Race {
	slices.SortStableFunc(candidates, func(a, b *Race) int { return slices.Compare(a.Pairs[0].Rank, b.Pairs[0].Rank) })
	told := map[[2]uint32]bool{}
	return slices.DeleteFunc(candidates, func(r *Race) bool {
		ids := [2]uint32{r.Pairs[0].Records[0].ID, r.Pairs[0].Records[1].ID}
		repeated := told[ids]
		told[ids] = true
		return repeated
	})
}

// groupByCause makes one race of the candidates with one cause and level. The first stands for all.
func groupByCause(candidates []*Race) (races []*Race) {
	for _, next := range candidates {
		at := slices.IndexFunc(races, func(r *Race) bool {
			return r.Finding.Cause == next.Finding.Cause && r.Finding.Level == next.Finding.Level
		})
		if at < 0 {
			at, races = len(races), append(races, &Race{Finding: next.Finding, Logs: next.Logs})
		}
		races[at].Pairs = append(races[at].Pairs, next.Pairs[0])
		races[at].Finding.Count = len(races[at].Pairs)
	}
	return races
}
