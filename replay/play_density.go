package replay

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

// A whole state after every step is what makes another client slow. So it is
// asked for none between frames unless it moves the player, and on a long log
// for only a few during the routine traffic of positions and motions.
const (
	// denseMessages is how many messages of a log are all followed by a state.
	denseMessages = 1000
	// routineRun is how many routine messages then share one.
	routineRun = 50
	// denseBefore is how long before a finding a second replay asks for every state.
	denseBefore = 10 * time.Second
)

// density decides which steps are followed by a state step.
type density struct {
	// around holds the times of findings, before which every state is asked for.
	around []time.Duration
	// unseen says that steps have gone by since the last state; routine counts the messages among them.
	unseen            bool
	messages, routine int
	// thinned says that some message has gone without a state.
	thinned bool
}

// step queues a step, with the states that it calls for.
func (r *run) step(s sim.Step) {
	switch d := &r.density; {
	case r.unchecked:
		r.steps = append(r.steps, s)
	case r.hello.Reference || r.everyState || r.steered || r.hello.ChangesOnly:
		r.steps = append(r.steps, s, sim.Step{Kind: sim.StepState})
	case !isEvent(&s):
		r.steps, d.unseen = append(r.steps, s), true
		if s.Kind == sim.StepIdle {
			r.look()
		}
	case r.isRoutine(&s):
		r.steps, d.unseen, d.thinned = append(r.steps, s), true, true
	default:
		r.look()
		r.steps, d.routine = append(r.steps, s, sim.Step{Kind: sim.StepState}), 0
	}
	if len(r.steps) >= batchSteps {
		r.flush()
	}
}

// look asks for a state, unless the last one is still good.
func (r *run) look() {
	if r.density.unseen {
		r.steps, r.density.unseen = append(r.steps, sim.Step{Kind: sim.StepState}), false
	}
}

func (r *run) isRoutine(s *sim.Step) bool {
	d, now := &r.density, r.cutter.End()
	d.messages, d.routine = d.messages+1, d.routine+1
	if s.Message == nil || d.messages <= denseMessages || d.routine >= routineRun ||
		slices.ContainsFunc(d.around, func(at time.Duration) bool { return now > at-denseBefore && now <= at }) {
		return false
	}
	return wire.Of(wire.In, s.Message).IsRoutine()
}

// faultTimes returns when the client was found at fault.
func faultTimes(findings []invariants.Finding) []time.Duration {
	var times []time.Duration
	for _, f := range findings {
		if f.Fault == invariants.ClientFault {
			times = append(times, f.Time)
		}
	}
	return times
}

// inPacketOrder returns a capture as a transport that sorts packets would
// deliver it: each inbound message waits for those of earlier packets.
func inPacketOrder(records []Record) []Record {
	var inbound []int
	due := make([]int, len(records))
	for i := range records {
		if due[i] = i; records[i].Kind == RecordIn && records[i].Emission.Stream != 0 {
			inbound = append(inbound, i)
		}
	}
	slices.SortStableFunc(inbound, func(a, b int) int {
		x, y := records[a].Emission, records[b].Emission
		return cmp.Or(cmp.Compare(x.Stream, y.Stream), cmp.Compare(x.Packet, y.Packet))
	})
	for n := 1; n < len(inbound); n++ {
		if at, before := inbound[n], inbound[n-1]; records[at].Emission.Stream == records[before].Emission.Stream {
			due[at] = max(at, due[before])
		}
	}
	order := make([]int, len(records))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(due[a], due[b]), cmp.Compare(records[a].Emission.Packet, records[b].Emission.Packet))
	})
	sorted := make([]Record, len(records))
	for i, at := range order {
		sorted[i] = records[at]
		sorted[i].Time = records[due[at]].Time
	}
	return sorted
}
