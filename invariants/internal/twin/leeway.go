package twin

import (
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/recorded"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// A client need not send what retail merely happens to send, and is not blamed
// twice for a fault in its state. This file decides which messages those are (VRD-12).

const (
	// doubleClickPause is how long retail ignores further double clicks (INV-15).
	doubleClickPause = 200 * time.Millisecond
	// longestFlight is how long after a jump the terrain may decide whether the player is in the air.
	longestFlight = 5 * time.Second
	// turnsUnreported is how many reports of mouse turns in a row a client may lack, since its timer runs apart from the core's.
	turnsUnreported = 2
)

// habits is what has gone before, as far as it decides whether a message must be sent.
type habits struct {
	// isAnswering says that the core's messages come straight from an input.
	isAnswering bool
	// useAgainAt is when retail takes the next double click, and isHasty says that the last input was one that came sooner.
	useAgainAt time.Duration
	isHasty    bool
	// awaited is the item whose request the core was waiting on at the last input, or 0.
	awaited sim.GUID
	// isUncancelled says that an attack has begun since the core's last CancelAttack, and isSwinging that it is also unanswered.
	isUncancelled, isSwinging bool
	// dueAttack and sentAttack are the last of each side, and dueState is the core's last MoveToState.
	dueAttack, sentAttack outgoing
	dueState              *wire.MoveToState
	isLooking             bool
	// mouseTurns counts, by direction, the core's reports of mouse turns since the client's last.
	mouseTurns [2]int
	// landedBy is when the last jump is surely over.
	landedBy time.Duration
}

// followStep takes a step before the core does.
func (t *Twin) followStep(step *sim.Step) {
	o := &t.outboxes
	if step.Kind != sim.StepState {
		o.isAnswering = step.Kind == sim.StepInput
	}
	switch step.Kind {
	case sim.StepInput:
		t.followInput(step)
	case sim.StepIn:
		switch step.Message.Body.(type) {
		case *wire.CommenceAttack:
			o.isUncancelled, o.isSwinging = true, true
		case *wire.AttackDone:
			o.isSwinging = false
		}
	default:
	}
}

func (t *Twin) followInput(step *sim.Step) {
	o, in := &t.outboxes, step.Input
	// Without a state of its own, nothing tells in which frame the core answered the input.
	isBlurred := len(t.Steps) != 1 || t.Permits.Ahead()
	switch {
	case in.Item != 0:
		o.inputs[topicItems] = *step
		if isBlurred || t.requestMayDiffer(in) {
			t.doubt(topicItems, o.frame+t.slack()+1)
		}
		o.awaited, o.isHasty = t.core.Request.Item, in.Kind == sim.InputUse && t.Now() < o.useAgainAt
		if in.Kind == sim.InputUse {
			o.useAgainAt = t.Now() + doubleClickPause + o.length
		}
		return
	case in.Kind == sim.InputCombatMode:
		o.inputs[topicCombat] = *step
		if isBlurred || in.Mode == "" && t.someItemDiffers() {
			t.doubt(topicCombat, math.MaxInt64)
		}
		return
	case in.Kind == sim.InputAttack && in.Down:
		o.isUncancelled = true
		if t.mayDiffer(in.Target) {
			t.doubt(topicCombat, math.MaxInt64)
			t.doubt(topicMovement, math.MaxInt64)
		}
	case in.Kind == sim.InputMouseLook:
		o.isLooking = in.Down
	}
	o.inputs[topicCombat], o.inputs[topicMovement] = *step, *step
	switch {
	case isBlurred || in.Kind.Moves() && t.mayDiffer(t.core.Player):
		t.DoubtSteering(true)
	case in.Kind == sim.InputAttack && o.doubtedUntil[topicCombat] > o.frame:
		t.DoubtSteering(true) // an attack lets go of the keys
	}
}

// mayDiffer reports whether the client may have g otherwise than the core, for a reason that is told or excused elsewhere.
func (t *Twin) mayDiffer(g sim.GUID) bool {
	return (t.Mirror.Get(g) == nil) != (t.core.Get(g) == nil) || t.suspects.Has(g) || t.failed.Has(g) || t.unheeded.Has(g) || t.expiryDiffers(g)
}

func (t *Twin) someItemDiffers() bool {
	return slices.ContainsFunc(t.suspects.Keys(), func(g sim.GUID) bool { return t.faultIn(g, sides[itemSide]) != nil }) ||
		slices.ContainsFunc(slices.Concat(t.Mirror.Equipment, t.core.Equipment), func(p sim.Placement) bool { return t.mayDiffer(p.Item) })
}

// requestMayDiffer reports whether an earlier difference can change what the client makes of an input about an item.
func (t *Twin) requestMayDiffer(in *sim.Input) bool {
	o, own, core := &t.outboxes, t.Mirror.RequestBefore, t.core.Request
	choosesByItself := in.Kind == sim.InputUse || in.Kind == sim.InputWield && in.Location == 0
	return t.mayDiffer(in.Item) || choosesByItself && t.someItemDiffers() ||
		own.Outstanding && own != core || core.Outstanding && (core.Item == o.unsent || own != core && t.mayDiffer(core.Item)) ||
		!t.Mirror.Parts.Has(sim.FieldRequest) && o.unsent != 0 ||
		o.doubtedUntil[topicCombat] > o.frame && o.isUncancelled // an attack blocks requests (INV-13)
}

// weighDue decides whether the client must send a message of the core's.
func (t *Twin) weighDue(due *outgoing) {
	o, isIncidental := &t.outboxes, false
	switch m := due.Body.(type) {
	case *wire.ChangeCombatMode:
	case *wire.Attack:
		isIncidental = isSecondRequest(&o.dueAttack, due)
		o.dueAttack, o.isUncancelled, o.isSwinging = *due, true, true
		due.doubtful = due.doubtful || t.mayDiffer(m.Target)
	case *wire.CancelAttack:
		// Retail repeats it until the attack is answered, and sends one with every jump (CMD-11).
		byJump := o.isAnswering && due.input.Input.Kind == sim.InputJump
		isIncidental = !o.isUncancelled || byJump && !o.isSwinging
		o.isUncancelled, o.isSwinging = o.isUncancelled && isIncidental, false
		due.optional = t.Silent // a jump makes it too
	case *wire.Jump:
		isIncidental = t.Now() < o.landedBy
		due.ignoresLaunch = !t.isExact() && (t.core.ServerControl || !slices.Contains(t.Hello.Inputs, sim.InputSettings))
		o.landedBy = t.Now() + longestFlight
	case *wire.MoveToState:
		isIncidental = t.isIncidentalState(due, m)
		due.ignoresTurn = o.isLooking && !t.isExact()
		o.dueState = m
	default:
		// The core asks for whatever it is told to. A client may know better.
		due.optional = due.optional || recorded.RuledOut(due.Body, t.Facts) != ""
	}
	due.optional = due.optional || isIncidental && !t.isExact()
}

// isSecondRequest reports whether an attack only tells the server the power of the repeats that follow another (CMB-4).
func isSecondRequest(first, second *outgoing) bool {
	if first.Message == nil || first.frame != second.frame {
		return false
	}
	a, b := *first.Body.(*wire.Attack), *second.Body.(*wire.Attack)
	return a.Target == b.Target && a.Height == b.Height && b.Power < a.Power
}

// isIncidentalState reports whether a MoveToState of the core's tells the server nothing that it must hear just then.
func (t *Twin) isIncidentalState(due *outgoing, m *wire.MoveToState) bool {
	o := &t.outboxes
	if !o.isAnswering {
		t.countMouseTurn(due, m)
		due.optional = due.optional || !o.isLooking // a teleport's, or an attack's that had waited
		return true
	}
	switch in := due.input.Input; {
	case in.Kind == sim.InputKey && in.Key == "run":
		return true // retail leaves the run key to its next state
	case in.Kind == sim.InputAttack:
		due.doubtful = true // SIM-12 tells of a stop that is missing
	}
	hasActions := len(m.State.Actions) > 0
	for i := len(o.due) - 1; i >= 0 && o.due[i].frame == due.frame && !t.isExact(); i-- {
		if earlier, ok := o.due[i].Body.(*wire.MoveToState); ok && len(earlier.State.Actions) == 0 && !o.due[i].optional {
			o.due[i].optional = true // one state may stand for all of a frame's inputs
			return hasActions && t.Now() < o.landedBy
		}
	}
	if hasActions {
		return t.Now() < o.landedBy
	}
	before := &wire.MoveToState{State: wire.IdleRaw(), Stamps: m.Stamps}
	before.State.HoldKey, before.State.Stance = m.State.HoldKey, m.State.Stance
	if o.dueState != nil {
		before = o.dueState
	}
	return before.Stamps == m.Stamps && wrongKeys(&before.State, &m.State, o.isLooking) == ""
}

// orbitsCamera reports whether the client has just ignored the start of mouse look, as retail does unless an option is set.
func (t *Twin) orbitsCamera() bool {
	return !t.isExact() && t.Acted != nil && t.Acted.Kind == sim.StepInput &&
		t.Acted.Input.Kind == sim.InputMouseLook && t.Acted.Input.Down && len(t.Report.Sent) == 0
}

// countMouseTurn flags a client that goes on without reporting the turns that the mouse makes.
func (t *Twin) countMouseTurn(due *outgoing, m *wire.MoveToState) {
	o, side := &t.outboxes, slices.Index(turnCommands, m.State.Turn.Command)
	if side < 0 || !o.isLooking || t.isExact() || t.Silent {
		return
	}
	if o.mouseTurns[side]++; o.mouseTurns[side] > turnsUnreported {
		t.flagSent(due, "missing", "%v was due%s, but the client has sent none of the last %d reports of that turn", due, due.occasion(), o.mouseTurns[side])
	}
}

var turnCommands = []wire.Command{wire.TurnLeft, wire.TurnRight}

// weighSent decides whether a message of the client's may be one that the core does not send.
func (t *Twin) weighSent(sent *outgoing) {
	o, isIncidental := &t.outboxes, false
	switch m := sent.Body.(type) {
	case *wire.ChangeCombatMode, *wire.CancelAttack:
	case *wire.Attack:
		isIncidental = isSecondRequest(&o.sentAttack, sent)
		o.sentAttack = *sent
		sent.doubtful = sent.doubtful || o.dueAttack.Message != nil && t.mayDiffer(o.dueAttack.Subject)
	case *wire.Jump:
		// It may have landed sooner than the core. A second Jump for one release breaks SIM-15.
		isIncidental = t.Now() < o.landedBy
	case *wire.MoveToState:
		// The rules of movement hold a repeated state to the keys.
		isIncidental = true
		sent.optional = sent.optional || !o.isAnswering && !o.isLooking
		if side := slices.Index(turnCommands, m.State.Turn.Command); side >= 0 {
			o.mouseTurns[side] = 0
		}
	default:
		tracksNoRequests := t.Hello.Outs != nil && len(t.Hello.Outs) == 0 && !t.Hello.Reports.Has(sim.FieldRequest)
		isIncidental = o.isHasty && o.awaited == 0 || tracksNoRequests && o.awaited != 0
		sent.awaited = o.awaited
	}
	sent.optional = sent.optional || isIncidental && !t.isExact()
}
