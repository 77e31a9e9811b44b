package twin

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// What the client sends for its inputs is compared with what the core sends (VRD-12). Each side's
// messages wait until their frames of slack have passed, and those that found no partner are judged.

// topic is a group of messages that depend on the same state of a client.
type topic uint8

const (
	topicItems topic = iota
	topicCombat
	topicMovement
	topics
)

// madeBy returns the topic of a message and the inputs that make it, which are none for one that is not compared.
func madeBy(body wire.Body) (topic, []sim.InputKind) {
	switch body.(type) {
	case *wire.Use, *wire.UseWithTarget:
		return topicItems, []sim.InputKind{sim.InputUse}
	case *wire.GetAndWieldItem, *wire.StackableSplitToWield:
		return topicItems, []sim.InputKind{sim.InputWield, sim.InputUse}
	case *wire.PutItemInContainer:
		return topicItems, []sim.InputKind{sim.InputPut, sim.InputUse}
	case *wire.DropItem:
		return topicItems, []sim.InputKind{sim.InputDrop}
	case *wire.GiveObjectRequest:
		return topicItems, []sim.InputKind{sim.InputGive}
	case *wire.StackableSplitToContainer, *wire.StackableSplitTo3D:
		return topicItems, []sim.InputKind{sim.InputSplit}
	case *wire.StackableMerge:
		return topicItems, []sim.InputKind{sim.InputMerge}
	case *wire.ChangeCombatMode:
		return topicCombat, []sim.InputKind{sim.InputCombatMode}
	case *wire.Attack, *wire.CancelAttack:
		return topicCombat, []sim.InputKind{sim.InputAttack}
	case *wire.Jump:
		return topicMovement, []sim.InputKind{sim.InputJump}
	case *wire.MoveToState:
		return topicMovement, []sim.InputKind{sim.InputKey, sim.InputAutorun, sim.InputJump, sim.InputMouseLook, sim.InputEmote, sim.InputAttack}
	}
	return 0, nil
}

// outgoing is a message of either side's that waits for its partner.
type outgoing struct {
	*wire.Message
	topic topic
	frame int64
	at    time.Duration
	// input is the last input that bears on the topic, if there has been one.
	input sim.Step
	// optional says that it needs no partner, and doubtful that another fault may explain whatever is wrong with it.
	optional, doubtful bool
	// ignoresTurn and ignoresLaunch name parts of one of the core's that a client need not share.
	ignoresTurn, ignoresLaunch bool
	// barSlack is how far a power or an extent may be from this one's.
	barSlack float64
	// awaited is the item whose request the core was waiting on, or 0.
	awaited sim.GUID
}

// outboxes holds what the core and the client have sent lately.
type outboxes struct {
	due, sent []outgoing
	// frame counts the frames that the core has ended, and length is the longer of the last two.
	frame              int64
	length, lastLength time.Duration
	inputs             [topics]sim.Step
	// doubtedUntil holds, for each topic, the first frame whose messages are judged again.
	doubtedUntil [topics]int64
	// unsent is the item of the last request that only one of the two sent, or that they sent differently.
	unsent sim.GUID
	habits
}

func (o *outboxes) reset() { *o = outboxes{due: o.due[:0], sent: o.sent[:0], frame: o.frame} }

// pass counts the frames of a step that the core has finished.
func (o *outboxes) pass(step *sim.Step) {
	o.frame += framesOf(step)
	if step.Kind == sim.StepAdvance || step.Kind == sim.StepIdle {
		o.length, o.lastLength = max(step.Length, o.lastLength), step.Length
	}
}

func framesOf(step *sim.Step) int64 {
	switch step.Kind {
	case sim.StepEndFrame:
		return 1
	case sim.StepIdle:
		return step.Frames
	default:
		return 0
	}
}

// comparesSent reports whether the client takes inputs and shows what it sends, on a log that a server could have sent.
func (t *Twin) comparesSent() bool {
	return t.Strictness != view.Reference && !t.Hostile && len(t.Hello.Inputs) > 0 && t.Hello.Reports.Has(sim.FieldSent)
}

func (t *Twin) isExact() bool { return t.Strictness == view.Exact }

// slack is how many frames apart the two may send a message.
func (t *Twin) slack() int64 {
	if t.isExact() {
		return 0
	}
	return 1
}

// newOutgoing copies a message, whose memory its sender may use again. It reports false for one that is not compared.
func (t *Twin) newOutgoing(m *wire.Message, frame int64) (outgoing, bool) {
	topic, inputs := madeBy(m.Body)
	if inputs == nil {
		return outgoing{}, false
	}
	kept, _ := wire.Decode(wire.Out, wire.NewAction(0, m.Body).Bytes())
	o := &t.outboxes
	return outgoing{
		Message: kept, topic: topic, frame: frame, at: t.Now(), input: o.inputs[topic],
		optional: t.Silent || !slices.ContainsFunc(inputs, func(kind sim.InputKind) bool { return slices.Contains(t.Hello.Inputs, kind) }),
		doubtful: frame < o.doubtedUntil[topic], barSlack: t.barSlack(),
	}, true
}

// takeDue notes what the core sent on a step.
func (t *Twin) takeDue(r *sim.Report) {
	for _, sent := range r.Sent {
		if due, ok := t.newOutgoing(sent.Message, t.outboxes.frame+r.Frame); ok {
			t.weighDue(&due)
			t.outboxes.due = append(t.outboxes.due, due)
		}
	}
}

// CompareSent takes what the client sent with the report being judged, and judges all that has had its slack.
func (t *Twin) CompareSent() {
	if !t.comparesSent() {
		return
	}
	if t.orbitsCamera() {
		t.DoubtSteering(true)
	}
	for _, m := range t.Report.Sent {
		if sent, ok := t.newOutgoing(m.Message, t.frameOf(m)); ok {
			t.weighSent(&sent)
			t.outboxes.sent = append(t.outboxes.sent, sent)
		}
	}
	if !t.WithinIdle { // the core takes an idle step whole, at its end
		t.settleSent(t.outboxes.frame)
	}
}

// frameOf returns the frame in which the client sent a message of the report being judged.
func (t *Twin) frameOf(m sim.Sent) int64 {
	frame, finished := t.outboxes.frame, t.Steps
	if t.WithinIdle {
		if m.Step >= t.Report.Step {
			return frame + t.Report.Frame
		}
		finished = finished[:len(finished)-1]
	}
	for i := len(finished) - 1; i >= 0 && t.First+i >= m.Step; i-- {
		frame -= framesOf(&finished[i])
	}
	return frame
}

// settleSent pairs the messages that agree, and judges the others if nothing that is sent from a frame on can be their partner.
func (t *Twin) settleSent(frame int64) {
	o := &t.outboxes
	// A message that must be sent has the first claim on a partner.
	for _, optional := range [...]bool{false, true} {
		o.due = slices.DeleteFunc(o.due, func(due outgoing) bool {
			if due.optional != optional {
				return false
			}
			_, paired := t.takePartner(&due, func(sent *outgoing) bool { return t.wrongField(&due, sent) == "" })
			return paired
		})
	}
	isOver := func(m outgoing) bool { return m.frame+t.slack() < frame }
	o.due = slices.DeleteFunc(o.due, func(due outgoing) bool {
		if isOver(due) {
			t.judgeDue(&due)
		}
		return isOver(due)
	})
	o.sent = slices.DeleteFunc(o.sent, func(sent outgoing) bool {
		// It may yet prove to be the wrong form of a message that is due.
		over := isOver(sent) && !slices.ContainsFunc(o.due, func(due outgoing) bool { return t.areNear(&due, &sent) })
		if over && !sent.optional {
			t.flagExtra(&sent)
		}
		return over
	})
}

func (t *Twin) areNear(due, sent *outgoing) bool {
	return due.topic == sent.topic && max(due.frame-sent.frame, sent.frame-due.frame) <= t.slack()
}

// takePartner removes the first of the client's messages that is near one of the core's and fits it.
func (t *Twin) takePartner(due *outgoing, fits func(*outgoing) bool) (outgoing, bool) {
	o := &t.outboxes
	// Messages are in the order of their frames.
	first, _ := slices.BinarySearchFunc(o.sent, due.frame-t.slack(), func(m outgoing, frame int64) int { return int(m.frame - frame) })
	for i := first; i < len(o.sent) && o.sent[i].frame <= due.frame+t.slack(); i++ {
		if sent := o.sent[i]; sent.topic == due.topic && fits(&sent) {
			o.sent = slices.Delete(o.sent, i, i+1)
			return sent, true
		}
	}
	return outgoing{}, false
}

// judgeDue flags a message of the core's that the client sent wrongly, or not at all.
func (t *Twin) judgeDue(due *outgoing) {
	if due.optional && due.topic != topicItems {
		return
	}
	sent, found := t.takePartner(due, func(sent *outgoing) bool { return sent.Code == due.Code && !t.isSuperseded(sent) })
	if !found && !due.optional {
		sent, found = t.takePartner(due, func(sent *outgoing) bool { return due.topic == topicItems || isAttack(due) && isAttack(sent) })
	}
	switch {
	case found:
		field := t.wrongField(due, &sent)
		due.doubtful = due.doubtful || sent.doubtful
		t.flagSent(due, field, "%v was due%s, but the client sent %v, %s", due, due.occasion(), &sent, wrongInWords(due, &sent, field))
	case !due.optional:
		t.flagSent(due, "missing", "%v was due%s, but the client did not send it %s", due, due.occasion(), t.slackInWords())
	default:
		t.outboxes.unsent = due.Subject
	}
}

// isSuperseded reports whether a message of the client's is a MoveToState that another follows in its frame.
func (t *Twin) isSuperseded(m *outgoing) bool {
	if _, isState := m.Body.(*wire.MoveToState); isState {
		for _, other := range slices.Backward(t.outboxes.sent) {
			if other.frame == m.frame && other.Code == m.Code {
				return other.Message != m.Message
			}
		}
	}
	return false
}

func (t *Twin) flagExtra(sent *outgoing) {
	why := ""
	if sent.awaited != 0 {
		why = ", since the request for " + sent.awaited.String() + " was unanswered"
	}
	t.flagSent(sent, "extra", "the client sent %v%s, but no such message was due %s%s", sent, sent.occasion(), t.slackInWords(), why)
}

func isAttack(m *outgoing) bool {
	_, is := m.Body.(*wire.Attack)
	return is
}

// String leaves out the message's number, which is not compared.
func (m *outgoing) String() string {
	line, _, _ := strings.Cut(m.Message.String(), " seq=")
	return line
}

func (m *outgoing) occasion() string {
	if m.input.Input == nil {
		return ""
	}
	return " after the input " + m.input.Input.String()
}

func (t *Twin) slackInWords() string {
	if t.isExact() {
		return "in that frame"
	}
	return "within a frame of then"
}

// flagSent records an error, unless an earlier one may explain it. Its root is its cause, unless a probe shows why the client missed a motion.
func (t *Twin) flagSent(m *outgoing, field, format string, args ...any) {
	about := m.Subject
	if m.topic == topicItems {
		t.outboxes.unsent = about
	} else if about == 0 {
		about = t.core.Player
	}
	if !m.doubtful {
		cause := rule.Cause{Rule: rule.SentAsDue, Kind: m.Name(), Field: field}
		b := breach.New(cause, m.at, about, format, args...)
		b.Record, b.Guess = m.input.ID, root.Guess{Root: cause.String()}
		if m.topic != topicItems {
			b.Guess.Chances = t.pasts.steering
		}
		t.found.Add(*b)
	}
	if m.topic != topicItems {
		t.doubt(m.topic, math.MaxInt64) // no report shows when the two are in step again
	}
}

// doubt sets aside the messages of a topic that wait, and those to come before a frame.
func (t *Twin) doubt(about topic, until int64) {
	o := &t.outboxes
	if o.doubtedUntil[about] >= until {
		return
	}
	o.doubtedUntil[about] = until
	for _, side := range [...][]outgoing{o.due, o.sent} {
		for i := range side {
			side[i].doubtful = side[i].doubtful || side[i].topic == about
		}
	}
}

// DoubtSteering says that the player has broken a rule of movement, which explains the movement
// that it sends just now. If the rules have lost track of it, that goes for its attacks too, and for good.
func (t *Twin) DoubtSteering(lostTrack bool) {
	t.doubt(topicMovement, t.outboxes.frame+t.slack()+1)
	if lostTrack {
		t.doubt(topicMovement, math.MaxInt64)
		t.doubt(topicCombat, math.MaxInt64)
	}
}
