package fuzz

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/race"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Race is two messages whose order changes how an object ends up.
type Race struct {
	// Finding's Count is the number of Pairs. The rest tells of the first.
	Finding invariants.Finding
	// Pairs holds every pair with this cause and level, the simplest first.
	Pairs []RacePair
	// Logs holds a small log with the first pair in the log's order, and one with it swapped.
	Logs [2]*replay.Log
}

// RacePair is one occurrence of a race.
type RacePair struct {
	// Records holds the two messages, in the log's order.
	Records [2]replay.Record
	// GUID ends up as Outcomes says: in that order, and swapped.
	GUID     sim.GUID
	Outcomes [2]string
	// Plain says that they can swap with no packet lost.
	Plain bool
	// Rank orders pairs under slices.Compare, the simplest first, whichever shards found them.
	Rank []int64
}

type rankedRace struct {
	*race.Race
	rank []int64
}

func rankOf(r *race.Race, window int) []int64 {
	first := map[bool]int64{true: 0, false: 1}
	// A holder's race shows in all that it holds, but is best told of the holder.
	direct := wire.Of(wire.In, r.Pair()[1].Message).Subject == r.GUID
	return []int64{first[r.ClientOnly], first[r.Plain()], first[direct], int64(r.Swaps()), int64(r.Pair()[0].Time), int64(window)}
}

// describeRaces groups races by cause, names each pair once, and cuts two logs
// for each cause. For a shard it also returns each pair with logs of its own.
func describeRaces(ctx context.Context, found []rankedRace, client sim.Client, shard bool) (races, candidates []*Race) {
	slices.SortStableFunc(found, func(a, b rankedRace) int { return slices.Compare(a.rank, b.rank) })
	named := map[[2]uint32]bool{}
	for _, r := range found {
		pair := RacePair{Records: r.Pair(), GUID: r.GUID, Outcomes: [2]string{r.A, r.B}, Plain: r.Plain(), Rank: r.rank}
		ids := [2]uint32{pair.Records[0].ID, pair.Records[1].ID}
		if named[ids] {
			continue
		}
		named[ids] = true
		f := raceFinding(r.Race)
		at := slices.IndexFunc(races, func(other *Race) bool { return other.Finding.Cause == f.Cause && other.Finding.Level == f.Level })
		if at < 0 || shard {
			alone := newRace(f, r.Race, r.Logs(ctx, client))
			if at < 0 {
				at, races = len(races), append(races, new(*alone))
			}
			if shard {
				alone.Pairs, alone.Finding.Count = []RacePair{pair}, 1
				candidates = append(candidates, alone)
			}
		}
		races[at].Pairs = append(races[at].Pairs, pair)
		races[at].Finding.Count++
	}
	return races, candidates
}

func newRace(f invariants.Finding, r *race.Race, records [2][]replay.Record) *Race {
	described := &Race{Finding: f}
	described.Finding.Messages = countInbound(records[1])
	header, pair := replay.Header{Order: replay.OrderLoss, Shrunk: true}, r.Pair()
	for i, outcome := range []string{r.A, r.B} {
		header.Title = fmt.Sprintf("%s before %s: %v ends up %s", nameOf(pair[i]), nameOf(pair[1-i]), r.GUID, outcome)
		described.Logs[i] = replay.NewLog("race", header, records[i])
	}
	return described
}

func nameOf(r replay.Record) string { return wire.Of(wire.In, r.Message).Name() }

func raceFinding(r *race.Race) invariants.Finding {
	pair := r.Pair()
	first, second := nameOf(pair[0]), nameOf(pair[1])
	f := invariants.Finding{Rule: "race", Level: invariants.Info, Time: pair[0].Time, GUID: r.GUID, Fault: invariants.ServerFault, Record: pair[0].ID}
	how := "only packet loss can cause that"
	if r.Plain() {
		f.Level, how = invariants.Error, "plain delivery can cause that, with no packet lost"
	}
	if r.ClientOnly {
		f.Rule, f.Level, f.Fault = "order-independent", invariants.Error, invariants.ClientFault
		how += ", and a correct client ends the same either way"
	}
	f.Cause = fmt.Sprintf("%s/%s+%s/%s", f.Rule, first, second, r.Field)
	f.Message = fmt.Sprintf("%v ends up %s, but %s if %s overtakes the %s %v before it; %s",
		r.GUID, r.A, r.B, second, first, (pair[1].Time - pair[0].Time).Round(time.Millisecond), how)
	return f
}
