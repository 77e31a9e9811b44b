package twin

import (
	"fmt"
	"math"
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// The core's terrain and animation are stand-ins, so another client's bodies may go elsewhere.
// But none gets farther from where the server last placed it than it could have travelled (VRD-2).

const (
	// poseTolerance is how far from the core's a resting object may lie, in metres.
	poseTolerance = 0.1
	// topSpeed is more than the fastest run or charge, in m/s.
	topSpeed = 30
	// headStart allows for a move that begins within a frame, and overshoot for one that ends within a step.
	headStart = 500 * time.Millisecond
	overshoot = 2
	// A client may take placingTime to obey a placement, and may glide to a correction at as little as glideSpeed.
	placingTime = time.Second
	glideSpeed  = 1
	// longestGlide is short enough that every body has arrived once the network is quiet.
	longestGlide = 20 * time.Second
)

// tether says how far a body may be from where the server last placed it.
type tether struct {
	anchor wire.Position
	// by is the message that placed it, at placedAt. unheeded says that the client did nothing on it.
	by       trace.Arrival
	placedAt time.Duration
	unheeded bool
	// due is the time from which it is judged.
	due time.Duration
	// slack is the distance that it is allowed whatever the time. From movingSince it also gets speed, if that is not 0.
	slack, speed float64
	movingSince  time.Duration
	// commanded says that its last motion was one that moves a body.
	commanded bool
}

func (h *tether) reach(now time.Duration) float64 {
	return poseTolerance + h.slack + h.speed*(now-h.movingSince).Seconds()
}

// setMoving lets the body travel from now on, at top speed or that much faster.
func (h *tether) setMoving(now time.Duration, faster float64) {
	if h.speed == 0 {
		h.movingSince = now - headStart
	}
	if speed := topSpeed + faster; speed > h.speed {
		h.speed = speed
	}
}

// poses holds the tether of each body in the world.
type poses struct {
	tethers idmap.Map[sim.GUID, tether]
	// waiting holds the bodies that are not yet due.
	waiting guidSet
	// steered says that the player moves itself, by inputs or as a recording says.
	steered bool
}

func (p *poses) reset() {
	p.tethers.Clear()
	p.waiting.Clear()
	p.steered = false
}

// take follows a step with a message or an input.
func (p *poses) take(step *sim.Step) {
	p.steered = p.steered || step.Kind == sim.StepInput && step.Input.Kind.Moves() || step.Kind == sim.StepOut && step.Message.Is(wire.Sample)
}

// followPoses moves the tethers as the step says, and has the bodies compared whose time has come.
func (t *Twin) followPoses() {
	if !t.Mirror.Reports.Has(sim.FieldCell | sim.FieldOrigin) {
		return
	}
	p, step, now := &t.poses, &t.Permits.Step, t.Permits.Now
	for _, g := range t.changed.Keys() {
		t.followBody(g)
	}
	for i := range step.Accepted {
		if h := p.tethers.Get(step.Accepted[i].Subject); h != nil {
			t.followUpdate(h, &step.Accepted[i])
		}
	}
	if h := p.tethers.Get(t.core.Player); h != nil && p.steered {
		h.commanded = true
		h.setMoving(now, 0)
	}
	for i := p.waiting.Len() - 1; i >= 0; i-- {
		if g := p.waiting.Keys()[i]; p.tethers.Get(g) == nil || now >= p.tethers.Get(g).due {
			p.waiting.Delete(g)
			t.changed.Add(g)
		}
	}
}

// followBody ties a body that has entered the core's world, and lets go of one that has left it.
func (t *Twin) followBody(g sim.GUID) {
	core := t.core.Get(g)
	if core == nil || core.Cell == 0 {
		t.poses.tethers.Delete(g)
		return
	}
	h, added := t.poses.tethers.Add(g)
	if e := t.Permits.Step.Effect(g); added || e != nil && e.Fresh {
		*h = tether{commanded: walks(&core.Motion) || core.Motion.Node != sim.NoNode || core.Motion.Stuck}
		by := t.Permits.Step.Last
		if e != nil {
			by = e.By
		}
		t.place(g, h, *pose.Of(core), by, 0)
		if len(t.Steps) > 1 {
			h.setMoving(t.Permits.Now-longestGlide, 0) // it may have entered at any of the steps
		}
	}
	if core.Velocity != [3]float32{} {
		h.setMoving(t.Permits.Now, math.Hypot(float64(core.Velocity[0]), float64(core.Velocity[1])))
	}
}

// followUpdate takes a position or a motion that passed its stamp tests.
func (t *Twin) followUpdate(h *tether, a *permit.Accepted) {
	now, isPlayer := t.Permits.Now, a.Subject == t.core.Player
	switch {
	case a.Motion != nil:
		if h.commanded = displaces(a.Motion); h.commanded {
			h.setMoving(now, 0)
		}
	case !pose.Valid(a.Position):
	case a.Teleport || a.Forced:
		t.place(a.Subject, h, *a.Position, a.Arrival, 0)
	case isPlayer || !a.Grounded():
		// Retail does not go there, and another client may.
		h.slack = max(h.slack, pose.Metres(&h.anchor, a.Position))
		if !isPlayer {
			h.setMoving(now, 0)
		}
	default:
		glide := (pose.Metres(&h.anchor, a.Position) + h.reach(now)) / glideSpeed
		t.place(a.Subject, h, *a.Position, a.Arrival, time.Duration(min(glide, longestGlide.Seconds())*float64(time.Second)))
	}
}

// displaces reports whether a motion may take a body anywhere.
func displaces(m *wire.MovementBody) bool {
	switch m.Type {
	case wire.TurnToHeading, wire.TurnToObject:
		return false
	case wire.Interpreted:
		s := &m.State
		return s.Forward != 0 && s.Forward != wire.Ready.Short() || s.Sidestep != 0 || len(s.Actions) > 0 || m.Options&wire.OptionSticky != 0
	}
	return true
}

// place ties a body to a new anchor, to which the client may take some time to glide.
func (t *Twin) place(g sim.GUID, h *tether, to wire.Position, by trace.Arrival, glide time.Duration) {
	now, wasMoving := t.Permits.Now, h.speed != 0
	*h = tether{anchor: to, by: by, placedAt: t.Now(), unheeded: t.clientUnchanged() && t.Mirror.Get(g) != nil, due: now, commanded: h.commanded}
	if wasMoving {
		h.slack = overshoot
	}
	if core := t.core.Get(g); h.commanded || core != nil && core.Velocity != [3]float32{} {
		h.setMoving(now, 0)
	}
	if own := t.Mirror.Get(g); own != nil && pose.Metres(pose.Of(own), &to) > poseTolerance {
		h.due += placingTime + glide
		t.poses.waiting.Add(g)
	}
}

// isAstray reports whether the client has a body out of reach both of its anchor and of the core's.
func (t *Twin) isAstray(own, core *sim.Object) bool {
	h, now := t.poses.tethers.Get(own.GUID), t.Permits.Now
	if h == nil || own.Cell == 0 || core.Cell == 0 || !t.Mirror.Shows(own, sim.FieldCell|sim.FieldOrigin) {
		return false
	}
	// A placement that the client has yet to obey does not mend what was wrong before it.
	if now < h.due && t.faultIn(own.GUID, aspectPlace) == nil {
		return false
	}
	return min(pose.Metres(pose.Of(own), &h.anchor), metresApart(own, core)) > h.reach(now)
}

func (t *Twin) wordsAstray(own, core *sim.Object) string {
	h := t.poses.tethers.Get(own.GUID)
	return fmt.Sprintf("%v lies %v %v, %.2f m from where the core has it, and could have gone %.2f m since the server placed it",
		own.GUID, own.Cell, own.Origin, metresApart(own, core), h.reach(t.Permits.Now)-poseTolerance)
}

// openAstray opens the fault of a body that is out of reach. It is put down to the step's message
// if the body jumped on that, and else to the one that last placed it.
func (t *Twin) openAstray(b breach.Breach) *fault {
	g, h := b.GUID, t.poses.tethers.Get(b.GUID)
	by, ignored := h.by, h.unheeded
	b.Time = h.placedAt
	if before, last := t.Mirror.Before(g), t.Permits.Step.Last; last.Message != nil && before != nil && mirror.Diff(before, t.Mirror.Get(g))&(sim.FieldCell|sim.FieldOrigin) != 0 {
		by, ignored, b.Time = last, false, t.Now()
	}
	b.Cause, b.Level = rule.Cause{Rule: rule.DiffersFromCore, Kind: rule.Quiet, Field: "origin"}, rule.Warning
	b.Guess = t.guessAstray(g, by.Message, ignored)
	if by.Message != nil {
		b.Record, b.Text = by.ID, b.Text+", after "+by.String()
	}
	return t.open(aspectPlace, &fault{Breach: b})
}

// metresApart returns the horizontal distance between two objects in the world.
func metresApart(a, b *sim.Object) float64 { return pose.Metres(pose.Of(a), pose.Of(b)) }
