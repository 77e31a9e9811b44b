package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/fuzz/internal/race"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

// The values that Races takes for the zero fields of a RacesConfig.
const (
	DefaultMaxDelay     = order.MaxWireDelay
	DefaultMaxLossDelay = order.MaxLossDelay
	DefaultWindow       = 16
	DefaultMaxStates    = 20_000
)

// RacesConfig sets up Races. The result does not depend on Jobs.
type RacesConfig struct {
	// NewClient makes one client for each job, by default the correct core. One
	// that is a sim.Saver with a method Key() uint64 is searched with a cache of
	// states, any other by replaying. Races closes those that are io.Closers.
	NewClient func() (sim.Client, error)
	// Player is as in replay.Options.
	Player sim.GUID
	// MaxDelay is the longest that a message is late with no packet lost, and
	// MaxLossDelay, which is raised to MaxDelay, the longest with one.
	MaxDelay, MaxLossDelay time.Duration
	// Window is the most messages that are reordered at once beside game events, from 2 to 32, and
	// MaxStates the most states that are visited for one window.
	Window, MaxStates int
	// Jobs is how many windows are searched at once; 0 means 1.
	Jobs int
	// Shard, from 1 to Shards, takes every Shards-th window. With no Shards, all are taken.
	Shard, Shards int
	// Progress, if set, is called after each window, by one job at a time. In a long log, windows grows as it is read.
	Progress func(searched, windows int)
}

// RacesResult is what Races found.
type RacesResult struct {
	// Races holds one race for each cause and level, the worst first.
	Races []*Race
	// Candidates is set for a shard, and holds each pair as a race of its own. Another
	// shard may tell any pair better, and then the next must stand for its cause.
	Candidates []*Race
	// Failures holds the client's errors and panics.
	Failures []invariants.Finding
	// Windows counts those to search, and Searched those that were before ctx ended.
	Windows, Searched int
	// Runs counts the times that the client was set to a state and played on. A window
	// that is settled by the search of one like it counts that one's runs.
	Runs int64
	// Bounds lists the places where some orders were left out.
	Bounds []Bound
	// Undecided counts the pairs that would be races of the server's, had the recording no gap that could explain them.
	Undecided int
}

// Complete reports whether every order within the delays was covered.
func (r *RacesResult) Complete() bool {
	return r.Searched == r.Windows && len(r.Bounds) == 0 && len(r.Failures) == 0
}

// Bound is a place where a search left orders out.
type Bound struct {
	// Limit is "window" or "states".
	Limit string
	GUID  sim.GUID
	Time  time.Duration
	// Messages, for "window", is the size that would have sufficed.
	Messages int
	// Window is the number of the window in the whole search, from 0.
	Window int
}

// Races tries every order of the log's messages that the delays allow, and
// names the pairs whose order changes how an object ends up. If ctx ends first,
// it returns what it has found. As with Search, a result may come with an error.
func Races(ctx context.Context, log *replay.Log, c RacesConfig) (*RacesResult, error) {
	bounds, err := c.bounds()
	if err != nil {
		return nil, err
	}
	_, dark, err := log.Lacks(c.Player)
	if err != nil {
		return nil, err
	}
	if err := log.CheckLimits(c.Player); err != nil {
		return nil, err
	}
	if c.NewClient == nil {
		c.NewClient = func() (sim.Client, error) { return drive.CorrectCore(), nil }
	}
	clients, err := drive.Start(c.Jobs, c.NewClient)
	if err != nil {
		return nil, err
	}
	defer drive.Close(clients...)
	s := raceSearch{RacesConfig: c, bounds: bounds, clients: clients, dark: dark, best: map[raceKind]untold{}}
	err = race.Sessions(log, c.Player, func(session *race.Session) error { return s.search(ctx, session) })
	switch {
	case errors.Is(err, sim.ErrLimit):
		return nil, fmt.Errorf("%s: %w", log.Name, err)
	case err != nil && !errors.Is(err, errSearchEnded):
		return nil, err
	}
	return s.finish(ctx), s.panics.err()
}

func (c *RacesConfig) bounds() (race.Bounds, error) {
	b := race.Bounds{PlainDelay: cmp.Or(c.MaxDelay, DefaultMaxDelay), Size: cmp.Or(c.Window, DefaultWindow), States: cmp.Or(c.MaxStates, DefaultMaxStates)}
	b.LossDelay = max(cmp.Or(c.MaxLossDelay, DefaultMaxLossDelay), b.PlainDelay)
	switch {
	case c.MaxDelay < 0 || c.MaxLossDelay < 0 || b.LossDelay > order.MaxLossDelay:
		return b, fmt.Errorf("the delays are %v and %v: want at most %v, and not below 0", b.PlainDelay, cmp.Or(c.MaxLossDelay, b.LossDelay), order.MaxLossDelay)
	case b.Size < 2 || b.Size > race.MaxSize:
		return b, fmt.Errorf("the window is %d: want 2 to %d messages", b.Size, race.MaxSize)
	case b.States < 1:
		return b, fmt.Errorf("the most states is %d: want at least 1", b.States)
	}
	return b, checkShard(c.Shard, c.Shards)
}

func clientFailed(err error, g sim.GUID, at time.Duration, window int) invariants.Finding {
	f := rule.NewFinding(rule.Cause{Rule: rule.ClientFailed, Kind: "races", Field: "error"}, at, g, err.Error())
	f.Run = int64(window)
	return f
}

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
	// Records holds the two messages, in the log's order, and Lines their text. A pair from a shard's result keeps the text alone.
	Records [2]replay.Record
	Lines   [2]string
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
	direct := r.Pair()[1].Message.Subject == r.GUID
	rank := []int64{firstIf(r.ClientOnly), firstIf(r.Plain()), firstIf(direct), int64(r.Swaps()), int64(r.Pair()[0].Time), int64(window)}
	pair := RacePair{Records: r.Pair(), GUID: r.GUID, Outcomes: [2]string{r.A, r.B}, Plain: r.Plain(), Rank: rank}
	pair.Lines = [2]string{pair.Records[0].Message.String(), pair.Records[1].Message.String()}
	return &Race{Finding: raceFinding(r), Pairs: []RacePair{pair}}
}

func firstIf(preferred bool) int64 {
	if preferred {
		return 0
	}
	return 1
}

func (r *Race) setLogs(records [2][]replay.Record) {
	r.Finding.Messages = record.CountInbound(records[1])
	header, pair := replay.Header{Order: replay.OrderLoss, Shrunk: true}, &r.Pairs[0]
	for i, outcome := range pair.Outcomes {
		header.Title = fmt.Sprintf("%s before %s: %v ends up %s", pair.Records[i].Message.Name(), pair.Records[1-i].Message.Name(), pair.GUID, outcome)
		r.Logs[i] = replay.NewLog("race", header, records[i])
	}
}

func raceFinding(r *race.Race) invariants.Finding {
	pair := r.Pair()
	first, second := pair[0].Message.Name(), pair[1].Message.Name()
	name, how := rule.Race, "only packet loss can cause that"
	if r.Plain() {
		how = "that can happen with no packet lost"
	}
	if r.ClientOnly {
		name, how = rule.OrderIndependent, how+", and a correct client ends the same either way"
	}
	f := rule.NewFinding(rule.Cause{Rule: name, Kind: first + "+" + second, Field: r.Field}, pair[0].Time, r.GUID,
		fmt.Sprintf("%v ends up %s, but %s if %s overtakes the %s %v before it; %s",
			r.GUID, r.A, r.B, second, first, (pair[1].Time-pair[0].Time).Round(time.Millisecond), how))
	f.Record = pair[0].ID
	// Every server's login loses some updates in this way, and the next update mends a value (QUA-17).
	if r.Plain() && (r.ClientOnly || !r.IsOfValue()) {
		f.Level = invariants.Error
	}
	return f
}
