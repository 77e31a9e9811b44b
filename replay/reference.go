package replay

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay/internal/excuse"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
)

// lazyExcuses replays a log on the core only once a difference needs excusing, which is seldom.
type lazyExcuses struct {
	reference     func() *reference
	log, baseline *Log
	player        sim.GUID
	end           time.Duration
	excuses       *excuse.Excuses
}

func (x *lazyExcuses) Reason(g sim.GUID) string { return x.get().Reason(g) }
func (x *lazyExcuses) Unordered() string        { return x.get().Unordered() }

func (x *lazyExcuses) get() *excuse.Excuses {
	if x.excuses != nil {
		return x.excuses
	}
	records, _ := x.log.Joined(x.player) // it has been read once already
	core := x.reference()
	run := core.trace(NewLog(x.log.Name, x.log.Header, records), x.end)
	if x.baseline == nil && slices.ContainsFunc(records, func(r Record) bool { return r.Emission.Stream != 0 }) {
		x.baseline = NewLog(x.log.Name, x.log.Header, record.EmissionOrder(records))
	}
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

// reference is the correct core, against which excuses and blame are settled.
type reference struct {
	core *sim.Core
	*Player
}

// trace returns the core's account of a log that some client has just played.
func (r *reference) trace(log *Log, until time.Duration) *trace.Trace {
	t := &trace.Trace{}
	r.core.Trace(t)
	defer r.core.Trace(nil)
	_ = r.run.settle(log, until) // past one of the core's limits, the trace so far serves
	return t
}

// quietFaults returns each cause and object of what the core's own replay finds once all is quiet.
func (r *reference) quietFaults(log *Log, o Options) map[quietFault]bool {
	if r.run.play(log, o, span{judged: true}) == nil {
		_ = r.judgeEnd(log, o) // as in trace
	}
	faults := map[quietFault]bool{}
	for _, f := range r.run.judge.Occurrences(nil) {
		faults[quietFault{f.Cause, f.GUID}] = isLasting(&f)
	}
	return faults
}

type quietFault struct {
	cause string
	guid  sim.GUID
}
