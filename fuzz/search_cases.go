package fuzz

import (
	"cmp"
	"context"
	"slices"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
)

// merge counts a round's findings, and shrinks the first of each new cause.
func (s *search) merge(ctx context.Context, outcomes []outcome) error {
	if err := s.awaitSurveys(); err != nil {
		return err
	}
	for _, o := range outcomes {
		if o.err != nil {
			return o.err
		}
		if o.panic != nil {
			s.panics.add(o.panic, "run %d of seed %d", o.run, s.Seed)
		}
		if !o.ran {
			continue
		}
		s.result.Runs++
		s.reached |= o.reached
		s.result.Messages += int64(o.messages)
		s.result.Undecided += o.undecided
		if r := s.recordingOf(o.run); r != nil {
			r.markReordered(o.stretch)
		}
		mergeFindings := s.mergeFindings
		if s.gate != nil {
			mergeFindings = s.mergeGated
		}
		if err := mergeFindings(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) mergeFindings(ctx context.Context, o outcome) error {
	for _, f := range o.findings {
		switch wantsCase := worthShrinking(f) || s.RaceCases && f.Rule == rule.Race; {
		case wantsCase && s.result.count(f):
		case wantsCase && !s.known.Excuses(f):
			var err error
			if caught := s.workers[0].guard(func() { err = s.addCase(ctx, o.run, f) }); caught != nil {
				s.panics.add(caught, "the shrinking of run %d of seed %d", o.run, s.Seed)
				s.addOthers(o.run, f)
			}
			if err != nil {
				return err
			}
		default:
			s.addOthers(o.run, f)
		}
	}
	return nil
}

// addCase shrinks a finding, and keeps its case.
func (s *search) addCase(ctx context.Context, run int64, f invariants.Finding) error {
	w := s.workers[0]
	log, played := w.generate(s, run)
	f.Time -= played.state.Origin()
	if s.isAsRecorded(run) {
		log = cmp.Or(w.nearby(s.recordings[run], f), log)
	}
	all, err := w.confirm(log, s.Player, f)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(all, func(again invariants.Finding) bool {
		return again.Cause == f.Cause && again.Root == f.Root && again.Level == f.Level
	}); at >= 0 {
		f.GUID, f.Time, f.Record = all[at].GUID, all[at].Time, all[at].Record
	}
	records, err := log.Joined(s.Player)
	if err != nil {
		return err
	}
	c := w.shrink(ctx, log.Header, records, f, all)
	if c.Whole && s.isAsRecorded(run) {
		s.addOthers(run, f) // the user has that log already
		return nil
	}
	c.Run, c.Finding.Count = run, f.Count
	s.keep(c)
	return nil
}

func (s *search) keep(c *Case) {
	s.result.keep(c)
	if s.Found != nil {
		s.Found(c)
	}
}
