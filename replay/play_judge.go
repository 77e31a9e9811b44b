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
	x := &lazyExcuses{player: p, log: log, guid: o.Player, end: r.cutter.End()}
	switch {
	case len(r.truth) > 0:
		r.guard(func() error { return r.checker.CheckServer(r.truth, log.Header.Shrunk, x) })
		r.checker.Conclude(x)
		return r.err
	case !r.delayed:
		r.checker.CheckEnd()
		r.checker.Conclude(noExcuses{})
		return nil
	}
	records, err := log.Joined(o.Player)
	if err != nil {
		return err
	}
	x.baseline = NewLog(log.Name, log.Header, baselineOf(records))
	if p.second == nil {
		p.second = newRun(r.client)
	}
	// Both runs end at the same time, so that the same timers have run out (REC-3).
	if err := p.second.settle(x.baseline, x.end); err != nil {
		return err
	}
	r.checker.CheckBaseline(p.second.checker.State(), x.Reason)
	r.checker.Conclude(x)
	return nil
}

// noExcuses serves for a log in its own order.
type noExcuses struct{}

func (noExcuses) Reason(sim.GUID) string { return "" }
func (noExcuses) Unordered() string      { return "" }

// lazyExcuses replays a log on the core only once a difference needs excusing, which is seldom.
type lazyExcuses struct {
	player        *Player
	log, baseline *Log
	guid          sim.GUID
	end           time.Duration
	excuses       *excuse.Excuses
}

func (x *lazyExcuses) Reason(g sim.GUID) string { return x.get().Reason(g) }
func (x *lazyExcuses) Unordered() string        { return x.get().Unordered() }

func (x *lazyExcuses) get() *excuse.Excuses {
	if x.excuses != nil {
		return x.excuses
	}
	records, _ := x.log.Joined(x.guid) // it has been read once already
	core := x.player.core()
	run := core.trace(NewLog(x.log.Name, x.log.Header, records), x.end)
	if x.baseline != nil {
		x.excuses = excuse.New(run, core.trace(x.baseline, x.end), nil)
		return x.excuses
	}
	emitted := make(map[uint32]excuse.Emitted, len(records))
	for i := range records {
		emitted[records[i].ID] = excuse.Emitted{Time: records[i].Time - records[i].Delay, Op: records[i].Op}
	}
	x.excuses = excuse.New(run, nil, emitted)
	return x.excuses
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
