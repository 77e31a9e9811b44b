package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/fuzz/internal/baseline"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// isolation steers the shrinking of a suspect's log away from the baseline's faults.
type isolation struct {
	*worker
	// suspect and obstacles are those of the smallest log so far. No smaller one may be worse in either.
	suspect   baseline.Suspect
	obstacles int
	// failure is the baseline's on that log, if it has one.
	failure *invariants.Finding
	// toTheEnd says that the case is wanted, and not only the verdict.
	toTheEnd bool
	stop     context.CancelFunc
	err      error
}

// isolate shrinks a log to a case that shows a suspect alone. It returns nil if there is none, or if ctx ends before it has one.
func (w *worker) isolate(ctx context.Context, log *replay.Log, player sim.GUID, suspect baseline.Suspect, obstacles int, toTheEnd bool) (*Case, error) {
	records, err := log.Joined(player)
	if err != nil {
		return nil, err
	}
	shrinking, stop := context.WithCancel(ctx)
	defer stop()
	i := &isolation{worker: w, suspect: suspect, obstacles: obstacles, toTheEnd: toTheEnd, stop: stop}
	s := w.newShrinking(log.Header, records, suspect.Finding)
	s.shows = i.shows
	c := s.run(shrinking, records)
	switch {
	case i.err != nil:
		return nil, i.err
	case i.suspect.Standing == baseline.Unseen && i.failure != nil && ctx.Err() == nil:
		return nil, baseline.Unusable(fmt.Errorf("it cannot tell whether %s is new, since on its case %s", suspect.Cause, i.failure.Message))
	case i.suspect.Standing != baseline.Alone:
		return nil, nil
	}
	if isNew, err := w.gate.baseline.Confirm(c.Log, w.client, c.Finding); err != nil || !isNew {
		return nil, err
	}
	return c, nil
}

// isolateNearby is isolate on just the stretch of a recording that leads up to a suspect.
func (w *worker) isolateNearby(ctx context.Context, r *recording, suspect baseline.Suspect) (*Case, error) {
	log := w.nearby(r, suspect.Finding)
	if log == nil {
		return nil, nil
	}
	c, err := w.shrinkNew(ctx, log, ShrinkOptions{Cause: suspect.Cause})
	if errors.Is(err, ErrNoViolation) {
		return nil, nil
	}
	return c, err
}

// shrinkNew is Shrink behind a gate.
func (w *worker) shrinkNew(ctx context.Context, log *replay.Log, o ShrinkOptions) (*Case, error) {
	result, err := w.player.PlayForOccurrences(log, o.Player)
	if err != nil {
		return nil, err
	}
	c, err := w.gate.baseline.Compare(log, o.Player, result)
	if err != nil {
		return nil, err
	}
	for _, group := range byCause(c.Suspects) {
		if f := group[0]; o.Cause != "" && f.Cause != o.Cause && f.Root != o.Cause {
			continue
		}
		if _, found, err := w.isolateAny(ctx, log, o.Player, group, c.Obstacles, true); found != nil || err != nil {
			return found, err
		}
	}
	return nil, fmt.Errorf("%s: apart from old faults, %w", log.Name, ErrNoViolation)
}

// triesPerCause bounds the objects for which one log is shrunk in vain, for each cause and level.
const triesPerCause = 8

// isolateAny returns the first suspect of one cause that isolate finds a case for, and that case.
func (w *worker) isolateAny(ctx context.Context, log *replay.Log, player sim.GUID, group []baseline.Suspect, obstacles int, toTheEnd bool) (invariants.Finding, *Case, error) {
	var tried []sim.GUID
	for _, suspect := range group {
		if len(tried) == triesPerCause || slices.Contains(tried, suspect.GUID) {
			continue
		}
		tried = append(tried, suspect.GUID)
		if c, err := w.isolate(ctx, log, player, suspect, obstacles, toTheEnd); c != nil || err != nil {
			return suspect.Finding, c, err
		}
	}
	return invariants.Finding{}, nil, nil
}

// shows is the test of each smaller log.
func (i *isolation) shows(log *replay.Log) (invariants.Finding, bool) {
	want := i.suspect
	if want.Standing == baseline.Shared {
		return invariants.Finding{}, false
	}
	isWanted := func(f invariants.Finding) bool {
		return f.Cause == want.Cause && f.Level == want.Level && f.GUID == want.GUID
	}
	result, err := i.player.PlayForOccurrences(log, 0)
	if err != nil || !slices.ContainsFunc(baseline.Faults(result), isWanted) {
		return invariants.Finding{}, false
	}
	c, err := i.gate.baseline.Compare(log, 0, result)
	if err != nil {
		i.err = err
		i.stop()
		return invariants.Finding{}, false
	}
	at := slices.IndexFunc(c.Suspects, func(s baseline.Suspect) bool { return isWanted(s.Finding) })
	switch {
	case at < 0 && want.Standing == baseline.Unseen:
		// Spared its crash, the baseline has the same fault.
		i.suspect.Standing = baseline.Shared
		i.stop()
		return invariants.Finding{}, false
	case at < 0 || c.Suspects[at].Standing < want.Standing:
		return invariants.Finding{}, false
	case c.Suspects[at].Standing == want.Standing && c.Obstacles > i.obstacles:
		return invariants.Finding{}, false
	}
	i.suspect, i.obstacles, i.failure = c.Suspects[at], c.Obstacles, c.Failure
	if i.suspect.Standing == baseline.Alone && !i.toTheEnd {
		// In a log that is not yet small, an update that the baseline missed may have nothing to do with the fault.
		if isNew, _ := i.gate.baseline.Confirm(log, i.client, i.suspect.Finding); isNew { // an error comes again at the end
			i.stop()
		}
	}
	return i.suspect.Finding, true
}
