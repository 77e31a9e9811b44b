package twin

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// A fault is brief only if a message that was already under way mends it. It lasts if it takes
// a later operation or an expiry to end it, or if nothing does (VRD-1).

const (
	// operationLength is how long an operation is taken to go on, in a log that does not number them.
	operationLength = 2 * time.Second
	// sameRequest is how soon after an input its message may be recorded.
	sameRequest = 250 * time.Millisecond
)

// sending tells when a step's message or input came about.
type sending struct {
	// op is the server's operation, or 0 if the log does not tell.
	op uint32
	at time.Duration
}

// sendings follows the operations that the steps belong to.
type sendings struct {
	// expected holds, by id, what the log says of records whose steps are yet to come.
	expected idmap.Map[uint32, sending]
	// last is that of the last step with a message or an input, and highestOp the latest operation met.
	last      sending
	highestOp uint32
}

// lifetime is what decides whether a fault lasts.
type lifetime struct {
	// matters says that it is now more than a stamp. It has been since the moment since, at which operation since.op had begun.
	matters bool
	since   sending
	// awaitsAnswer says that the player's own request began it, and askedAgain that the player has since asked about its object.
	awaitsAnswer, askedAgain bool
	// lasted words how it lasted, if it has. overwritten says that this was by a later operation.
	lasted      string
	overwritten bool
}

// Expect notes the operation of a record and when it was sent, before its step comes.
func (t *Twin) Expect(id, op uint32, sentAt time.Duration) {
	*t.sendings.expected.Ensure(id) = sending{op, sentAt}
}

// takeSending follows a step with a message or an input.
func (t *Twin) takeSending(step *sim.Step) {
	s := &t.sendings
	s.last = sending{at: t.Now()}
	if told := s.expected.Get(step.ID); told != nil {
		s.last = *told
		s.expected.Delete(step.ID)
	}
	overtaken := s.last.op != 0 && s.last.op < s.highestOp
	s.highestOp = max(s.highestOp, s.last.op)
	switch {
	case step.Kind == sim.StepInput:
		t.askAgain(step.Input.Item)
	case step.Kind == sim.StepOut:
		t.askAgain(step.Message.Subject)
	case overtaken:
		t.doubtOverwritten(step.Message)
	}
}

func (t *Twin) askAgain(g sim.GUID) {
	for _, f := range t.openFaults(g) {
		// A log may give one request both as an input and as the message that it made.
		if f != nil && t.Now() > f.since.at+sameRequest {
			f.askedAgain = true
		}
	}
}

// doubtOverwritten takes a message that later operations overtook. It might have mended a fault that one of those overwrote.
func (t *Twin) doubtOverwritten(m *wire.Message) {
	for _, f := range t.faults[t.sessionStart:] {
		if f.overwritten && t.wasUnderWay(f) && slices.Contains(m.AppendNamed(nil), f.GUID) {
			f.lasted, f.overwritten = "", false
		}
	}
}

// wasUnderWay reports whether the last message would have come had the player done nothing more after the fault.
func (t *Twin) wasUnderWay(f *fault) bool {
	m := t.sendings.last
	if m.op != 0 {
		return m.op <= f.since.op || m.at <= f.since.at
	}
	return m.at <= f.since.at || !f.askedAgain && (f.awaitsAnswer || m.at <= f.since.at+operationLength)
}

// weigh follows an open fault through a comparison.
func (t *Twin) weigh(f *fault, d *difference) {
	switch matters := d.matters(f.wrong); {
	case aspectsOf(d.unwritten)&f.wrong != 0:
		f.lasted = "nothing else tells it"
	case matters && !f.matters:
		f.matters, f.since = true, sending{t.sendings.highestOp, t.Now()}
		f.awaitsAnswer, f.askedAgain = t.Acted != nil, false
	case !matters:
		t.mend(f)
	}
}

// mend notes that a fault has stopped mattering, and judges what it took.
func (t *Twin) mend(f *fault) {
	if !f.matters {
		return
	}
	f.matters = false
	switch last, now := t.Permits.Step.Last, t.Now(); {
	case f.lasted != "":
	case last.Message != nil && !t.wasUnderWay(f):
		f.lasted, f.overwritten = fmt.Sprintf("it lasts until a later operation's %s, at %.2f s", last.Name(), now.Seconds()), true
	case last.Message == nil && (t.Silent || now > f.since.at+operationLength):
		f.lasted = "no message mends it"
	}
}
