package fuzz

import (
	"context"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/fuzz/internal/baseline"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

// mendedEvery is how many runs without a fault there are to each that the baseline plays too, which only tells what is mended.
const mendedEvery = 16

// compareRun plays a run on the baseline, if the client has a fault in it or it is one of the sample.
func (w *worker) compareRun(s *search, run int64, log *replay.Log, result *replay.Result) (*baseline.Comparison, error) {
	if !slices.ContainsFunc(result.Findings, baseline.IsFault) && run%mendedEvery != 0 && !s.isAsRecorded(run) {
		return &baseline.Comparison{}, nil
	}
	w.endTurn()
	return w.gate.compare(log, s.Player, result)
}

// mergeGated gives a case to each of a run's faults that is new, and counts the others as old.
func (s *search) mergeGated(ctx context.Context, o outcome) error {
	var fresh []invariants.Finding
	for _, group := range byCause(o.comparison.Suspects) {
		suspect := group[0]
		suspect.Count = len(group)
		switch {
		case suspect.Standing == baseline.Shadowed && !s.isAsRecorded(o.run):
			// Most of these are old faults that a fix has uncovered. A new one will come in a run that shows it better.
		case s.known.Excuses(suspect.Finding):
		case suspect.Standing >= baseline.Apart && s.result.count(suspect.Finding):
			fresh = append(fresh, suspect.Finding)
		case suspect.Standing == baseline.Apart && s.skips(suspect.Cause):
		default:
			isNew, err := s.addNewCase(ctx, o, suspect)
			if err != nil {
				return err
			}
			if isNew {
				fresh = append(fresh, suspect.Finding)
			} else {
				s.vainTries[suspect.Cause] = vainTries{count: s.vainTries[suspect.Cause].count + 1}
			}
		}
	}
	s.addOthers(o.run, markOld(o.findings, fresh)...)
	return nil
}

// freeTries is how often a cause is shrunk in vain before some of its runs are passed over.
const freeTries = 8

// vainTries counts the shrinkings of one cause that found no case, and the runs passed over since the last.
type vainTries struct{ count, skipped int }

// skips spaces out the tries for a cause that keeps needing an old fault. They would else take all of a search's time.
func (s *search) skips(cause string) bool {
	tries := s.vainTries[cause]
	if tries.skipped >= tries.count-freeTries {
		return false
	}
	tries.skipped++
	s.vainTries[cause] = tries
	return true
}

// addNewCase keeps the case of a suspect, if it shrinks to one that shows it to be new.
func (s *search) addNewCase(ctx context.Context, o outcome, suspect baseline.Suspect) (isNew bool, err error) {
	w := s.workers[0]
	var c *Case
	if caught := w.guard(func() {
		if s.isAsRecorded(o.run) {
			if c, err = w.isolateNearby(ctx, s.recordings[o.run], suspect); c != nil || err != nil {
				return
			}
		}
		log, _ := w.generate(s, o.run)
		if _, err = w.confirm(log, s.Player, suspect.Finding); err == nil {
			c, err = w.isolate(ctx, log, s.Player, suspect, o.comparison.Obstacles, true)
		}
	}); caught != nil {
		s.panics.add(caught, "the shrinking of run %d of seed %d", o.run, s.Seed)
	}
	if c == nil {
		if ctx.Err() != nil && !slices.Contains(s.unsettled, suspect.Cause) {
			s.unsettled = append(s.unsettled, suspect.Cause)
		}
		return false, err
	}
	c.Run, c.Finding.Count = o.run, suspect.Count
	if !s.result.count(c.Finding) { // shrinking may have come to the root of an earlier case
		s.keep(c)
	}
	return true, nil
}

// concludeGate says what the change has mended, and what the search had no time to settle.
func (s *search) concludeGate() {
	s.result.Change = s.gate.Change(s.result.findings())
	if len(s.unsettled) > 0 {
		s.result.Notes = append(s.result.Notes,
			fmt.Sprintf("the search ended before it could tell whether these are new, which more time would settle: %s", words.Some(s.unsettled, ", ")))
	}
}

// findings returns those with a case and those without.
func (r *Result) findings() []invariants.Finding {
	all := slices.Clone(r.Others)
	for _, c := range r.Cases {
		all = append(all, c.Finding)
	}
	return all
}
