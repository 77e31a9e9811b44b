package fuzz

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/race"
	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
)

// raceSearch is one call of Races. It takes a log's sessions one at a time, and keeps little of each.
type raceSearch struct {
	RacesConfig
	bounds  race.Bounds
	clients []sim.Client
	dark    *gap.Dark
	// numbered counts the windows so far, those of other shards too.
	numbered int
	result   RacesResult
	// best holds the simplest race of each kind. Cutting logs is slow, so only those get them.
	best   map[raceKind]untold
	panics panics
}

type raceKind struct {
	cause string
	level invariants.Level
}

func kindOf(r *Race) raceKind { return raceKind{r.Finding.Cause, r.Finding.Level} }

// untold is a candidate that has no logs yet, and the race from which to cut them.
type untold struct {
	candidate *Race
	race      *race.Race
	window    int
}

// searched is what became of one window.
type searched struct {
	window *race.Window
	number int
	result *race.Result
	err    error
	panic  *jobs.Panic
	// whole says that ctx did not end first.
	whole bool
}

var errSearchEnded = errors.New("the search has ended")

func (s *raceSearch) search(ctx context.Context, session *race.Session) error {
	if err := session.Prepare(s.clients[0]); errors.Is(err, sim.ErrLimit) {
		return err
	} else if err != nil {
		s.result.Failures = rule.Merge(s.result.Failures, clientFailed(err, 0, 0, beforeAnyRun))
		return errSearchEnded
	}
	var windows []searched
	for _, w := range session.Windows(s.bounds) {
		if s.Shards == 0 || s.numbered%s.Shards == s.Shard-1 {
			windows = append(windows, searched{window: w, number: s.numbered})
		}
		s.numbered++
	}
	s.result.Windows += len(windows)
	jobs.Run(ctx, s.clients, len(windows), func(client sim.Client, i int) {
		w := &windows[i]
		w.panic = jobs.Guard(func() { w.result, w.err = w.window.Search(ctx, client) })
		w.whole = ctx.Err() == nil
	}, func(done int) {
		if s.Progress != nil {
			s.Progress(s.result.Searched+done, s.result.Windows)
		}
	})
	candidates, races := s.gather(windows)
	for _, candidate := range bestTold(candidates) {
		s.keep(ctx, races[candidate], session.End())
	}
	if s.result.Searched < s.result.Windows {
		return errSearchEnded
	}
	return nil
}

// gather adds the windows to the result. It returns a candidate for each race, and the race behind each candidate.
func (s *raceSearch) gather(windows []searched) (candidates []*Race, races map[*Race]untold) {
	result, races := &s.result, map[*Race]untold{}
	for _, w := range windows {
		if w.whole {
			result.Searched++
		}
		if w.panic != nil {
			s.panics.add(w.panic, "the window of %v at %.2f s", w.window.Object(), w.window.Start().Seconds())
		}
		if w.err != nil {
			result.Failures = rule.Merge(result.Failures, clientFailed(w.err, w.window.Object(), w.window.Start(), w.number))
		}
		if w.result == nil {
			continue
		}
		result.Runs += w.result.Runs
		for _, r := range w.result.Races {
			candidate := describe(r, w.number)
			candidates, races[candidate] = append(candidates, candidate), untold{candidate, r, w.number}
		}
		if w.window.Split != 0 {
			result.Bounds = append(result.Bounds, Bound{"window", w.window.Object(), w.window.Start(), w.window.Split, w.number})
		}
		if w.result.Cut {
			result.Bounds = append(result.Bounds, Bound{"states", w.window.Object(), w.window.Start(), 0, w.number})
		}
	}
	return candidates, races
}

// keep adds a candidate to the result, unless a message that the recording lacks, up to the end, could mend it (GAP-4).
func (s *raceSearch) keep(ctx context.Context, u untold, end time.Duration) {
	f := &u.candidate.Finding
	if f.Fault == invariants.ServerFault && s.dark.Hides(gap.Inbound, f.Time-gap.Operation, end) {
		s.result.Undecided++
		return
	}
	best, hasBest := s.best[kindOf(u.candidate)]
	// In a shard, any pair may come to stand for its cause.
	leads := s.Shards != 0 || !hasBest || slices.Compare(u.candidate.Pairs[0].Rank, best.candidate.Pairs[0].Rank) < 0
	if leads && !s.confirm(u) {
		return
	}
	s.result.Candidates = append(s.result.Candidates, u.candidate)
	switch {
	case s.Shards != 0:
		u.candidate.setLogs(u.race.Logs(ctx, s.clients[0]))
	case leads:
		s.best[kindOf(u.candidate)] = u
	}
}

// confirm reports whether a race shows among all the other messages too. That takes whole
// replays, so it is asked only of the pairs that stand for their causes.
func (s *raceSearch) confirm(u untold) bool {
	shows, err := u.race.Confirm(s.clients[0])
	if err != nil {
		s.result.Failures = rule.Merge(s.result.Failures, clientFailed(err, u.candidate.Pairs[0].GUID, u.candidate.Finding.Time, u.window))
	} else if shows {
		*u.candidate = *describe(u.race, u.window)
	}
	return shows
}

func (s *raceSearch) finish(ctx context.Context) *RacesResult {
	for _, u := range s.best {
		u.candidate.setLogs(u.race.Logs(ctx, s.clients[0]))
	}
	result := MergeRaces(&s.result)
	if s.Shards == 0 {
		result.Candidates = nil
	}
	return result
}
