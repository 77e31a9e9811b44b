package replay

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/wire"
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
	if s.Message == nil || d.messages <= denseMessages || d.routine >= routineRun || nearFinding || !wire.Of(wire.In, s.Message).IsRoutine() {
		d.routine = 0
		return false
	}
	d.thinned = true
	return true
}
