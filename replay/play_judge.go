package replay

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/internal/excuse"
	"github.com/acreplay/acreplay/sim"
)

// judgeEnd checks the client once the network has been quiet for long enough.
func (p *Player) judgeEnd(log *Log, o Options) error {
	r := p.run
	if !r.playing || log.Header.Order == OrderHostile {
		return nil
	}
	if r.silence(); r.err != nil {
		return r.err
	}
	if !r.delayed {
		r.checker.CheckEnd()
		return nil
	}
	records, err := log.Joined(o.Player)
	if err != nil {
		return err
	}
	baseline := NewLog(log.Name, log.Header, baselineOf(records))
	if p.second == nil {
		p.second = newRun(r.client)
	}
	// Both runs end at the same time, so that the same timers have run out (REC-3).
	end := r.cutter.End()
	if err := p.second.settle(baseline, end); err != nil {
		return err
	}
	var excuses *excuse.Excuses
	r.checker.CheckBaseline(p.second.checker.State(), func(g sim.GUID) string {
		if excuses == nil {
			run := p.core().trace(NewLog(log.Name, log.Header, records), end)
			excuses = excuse.New(run, p.core().trace(baseline, end), nil)
		}
		return excuses.Reason(g)
	})
	return nil
}

// settle plays a log up to a time, and then the silence.
func (r *run) settle(log *Log, until time.Duration) error {
	if err := r.play(log, Options{}, span{until: until}); err != nil {
		return err
	}
	r.silence()
	return r.err
}

// baselineOf returns the records in the order and at the times they had before their delays.
func baselineOf(records []Record) []Record {
	baseline := slices.Clone(records)
	for i := range baseline {
		baseline[i].Time, baseline[i].Delay = max(baseline[i].Time-baseline[i].Delay, 0), 0
	}
	slices.SortStableFunc(baseline, func(a, b Record) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID))
	})
	return baseline
}

// blame lays at the server's door the lasting errors that the correct core has too.
func (p *Player) blame(log *Log, o Options, findings []invariants.Finding) {
	var own []invariants.Finding
	asked := false
	for i := range findings {
		f := &findings[i]
		if f.Fault != invariants.ClientFault || !strings.Contains(f.Cause, "/quiet/") {
			continue
		}
		if !asked {
			own, asked = p.core().findings(log, Options{Player: o.Player}), true
		}
		if slices.ContainsFunc(own, func(o invariants.Finding) bool { return o.Cause == f.Cause && o.GUID == f.GUID }) {
			f.Fault = invariants.ServerFault
		}
	}
}

// reference is the correct core, against which excuses and blame are settled.
type reference struct {
	core *sim.Core
	*Player
}

func (p *Player) core() *reference {
	if p.reference == nil {
		core, _ := sim.New(sim.Config{}) // fails only for a bug's name
		p.reference = &reference{core, NewPlayer(core)}
	}
	return p.reference
}

// trace returns the core's account of a log that some client has just played.
func (r *reference) trace(log *Log, until time.Duration) *trace.Trace {
	t := &trace.Trace{}
	r.core.Trace(t)
	defer r.core.Trace(nil)
	_ = r.run.settle(log, until) // past one of the core's limits, the trace so far serves
	return t
}

// findings returns what the core's own replay finds, with nobody blamed.
func (r *reference) findings(log *Log, o Options) []invariants.Finding {
	if r.run.play(log, o, span{judged: true}) == nil {
		_ = r.judgeEnd(log, o) // as in trace
	}
	return r.run.checker.Findings()
}
