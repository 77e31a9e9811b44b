package fuzz

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/race"
	"github.com/acreplay/acreplay/internal/rule"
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

// describe returns a race of one pair, with no logs yet.
func describe(r *race.Race, window int) *Race {
	// A holder's race shows in all that it holds, but is best told of the holder.
	direct := wire.Of(wire.In, r.Pair()[1].Message).Subject == r.GUID
	rank := []int64{firstIf(r.ClientOnly), firstIf(r.Plain()), firstIf(direct), int64(r.Swaps()), int64(r.Pair()[0].Time), int64(window)}
	pair := RacePair{Records: r.Pair(), GUID: r.GUID, Outcomes: [2]string{r.A, r.B}, Plain: r.Plain(), Rank: rank}
	return &Race{Finding: raceFinding(r), Pairs: []RacePair{pair}}
}

func firstIf(preferred bool) int64 {
	if preferred {
		return 0
	}
	return 1
}

func (r *Race) setLogs(records [2][]replay.Record) {
	r.Finding.Messages = countInbound(records[1])
	header, pair := replay.Header{Order: replay.OrderLoss, Shrunk: true}, &r.Pairs[0]
	for i, outcome := range pair.Outcomes {
		header.Title = fmt.Sprintf("%s before %s: %v ends up %s", nameOf(pair.Records[i]), nameOf(pair.Records[1-i]), pair.GUID, outcome)
		r.Logs[i] = replay.NewLog("race", header, records[i])
	}
}

func nameOf(r replay.Record) string { return wire.Of(wire.In, r.Message).Name() }

func raceFinding(r *race.Race) invariants.Finding {
	pair := r.Pair()
	first, second := nameOf(pair[0]), nameOf(pair[1])
	f := invariants.Finding{Rule: rule.Race, Level: invariants.Info, Time: pair[0].Time, GUID: r.GUID, Count: 1, Fault: invariants.ServerFault, Record: pair[0].ID}
	how := "only packet loss can cause that"
	if r.Plain() {
		f.Level, how = invariants.Error, "plain delivery can cause that, with no packet lost"
	}
	if r.ClientOnly {
		f.Rule, f.Level, f.Fault = rule.OrderIndependent, invariants.Error, invariants.ClientFault
		how += ", and a correct client ends the same either way"
	}
	f.Cause = rule.Cause{Rule: f.Rule, Kind: first + "+" + second, Field: r.Field}.String()
	f.Message = fmt.Sprintf("%v ends up %s, but %s if %s overtakes the %s %v before it; %s",
		r.GUID, r.A, r.B, second, first, (pair[1].Time - pair[0].Time).Round(time.Millisecond), how)
	return f
}
