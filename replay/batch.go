package replay

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// batchSteps is how many steps go to a client at once.
const batchSteps = 4096

// The silence is cut into so many frames of this length.
const (
	silenceFrame  = 200 * time.Millisecond
	silenceFrames = int64(drive.Silence / silenceFrame)
)

// batch queues a client's steps, with the state steps that they call for, and sends them when there are enough.
type batch struct {
	driver   *drive.Driver
	observer drive.Observer
	steps    []sim.Step
	// everyState asks for a state after each step, and lastState for one at the end of each batch only.
	everyState, lastState bool
	density               density
	// unseen says that steps have gone by since the last state.
	unseen bool
	// err is the client's failure, after which no step is sent.
	err error
}

// add queues a step of the frame that ends now.
func (b *batch) add(s sim.Step, now time.Duration) {
	switch {
	case b.lastState:
		b.queue(s)
	case b.everyState:
		b.steps = append(b.steps, s, sim.Step{Kind: sim.StepState})
		b.unseen = false
	case s.Kind == sim.StepIdle:
		b.queue(s)
		b.look()
	case !drive.IsEvent(&s) || b.density.skips(&s, now):
		b.queue(s)
	default:
		b.look()
		b.steps = append(b.steps, s, sim.Step{Kind: sim.StepState})
	}
	if len(b.steps) >= batchSteps {
		b.flush()
	}
}

func (b *batch) queue(s sim.Step) { b.steps, b.unseen = append(b.steps, s), true }

// look asks for a state, unless the last one is still good.
func (b *batch) look() {
	if b.unseen {
		b.steps, b.unseen = append(b.steps, sim.Step{Kind: sim.StepState}), false
	}
}

func (b *batch) flush() {
	if b.lastState {
		b.look()
	}
	if len(b.steps) > 0 && b.err == nil {
		b.err = b.driver.Run(b.steps, b.observer)
	}
	b.steps = b.steps[:0]
}

// The steps that let every timer run out, for a client that takes idle steps and for one that does not.
var (
	idleSilence    = []sim.Step{{Kind: sim.StepIdle, Frames: silenceFrames, Length: silenceFrame}, {Kind: sim.StepState}}
	spelledSilence = append(slices.Repeat([]sim.Step{{Kind: sim.StepAdvance, Length: silenceFrame}, {Kind: sim.StepEndFrame}}, int(silenceFrames)), sim.Step{Kind: sim.StepState})
)

func silenceFor(hello *sim.Hello) []sim.Step {
	if hello.Idles {
		return idleSilence
	}
	return spelledSilence
}

// silence lets every timer run out.
func (b *batch) silence(hello *sim.Hello) {
	b.steps, b.unseen = append(b.steps, silenceFor(hello)...), false
	b.flush()
}

// ask gives the client inputs that nothing observes, and returns the last message that it sent.
func (b *batch) ask(inputs ...*sim.Input) (sent wire.Body, answered bool) {
	if b.err != nil {
		return nil, false
	}
	var steps []sim.Step
	for _, input := range inputs {
		steps = append(steps, sim.Step{Kind: sim.StepInput, Input: input})
	}
	b.err = b.driver.Run(append(steps, sim.Step{Kind: sim.StepState}), drive.Func(func(r *sim.Report) {
		if n := len(r.Sent); n > 0 {
			sent = r.Sent[n-1].Message.Body
		}
	}))
	return sent, b.err == nil
}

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

// density decides which of a slow client's messages go without a state.
type density struct {
	// around holds the times of findings, before which every state is asked for.
	around []time.Duration
	// routine counts the messages since the last state.
	messages, routine int
	// thinned says that some message has gone without a state.
	thinned bool
}

// skips reports whether a message or input, in the frame that ends now, needs no state of its own.
func (d *density) skips(s *sim.Step, now time.Duration) bool {
	d.messages++
	d.routine++
	nearFinding := slices.ContainsFunc(d.around, func(at time.Duration) bool { return now > at-denseBefore && now <= at })
	if s.Message == nil || d.messages <= denseMessages || d.routine >= routineRun || nearFinding || !s.Message.IsRoutine() {
		d.routine = 0
		return false
	}
	d.thinned = true
	return true
}
