// Package movement judges how a client moves its bodies and what it tells the
// server of that (SIM-1 to SIM-16). It keeps its own account of the held keys,
// the timers and the action stamps, and shares no code with the core.
//
// Where the steps leave something open, the account says so, and the rules
// that need it wait until it is settled again.
package movement

import (
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// Checks is the account of one session. It is plain data, and ready after Reset.
type Checks struct {
	// observing says that a recorded client moves the player (OBS-2), and
	// steered that a movement input has come.
	observing, steered bool
	// judgedAt is the time of the last report, and frame the length of the last frame.
	judgedAt, frame time.Duration

	controls  controls
	published published
	bodies    idmap.Map[sim.GUID, body]
	// losses counts the steps in which a move could have lost its target (MTO-9).
	losses uint64

	faults  breach.List
	claimed []bool
}

// body is what is remembered of an object that has ticked, played or been sent somewhere.
type body struct {
	remainder float64
	tickedAt  time.Duration
	gate      actionGate
	turn      turn
}

// Reset begins a session. The report that ended the last one is not judged, yet
// it may have covered the first steps of this one.
func (c *Checks) Reset(v *view.View) {
	c.bodies.Clear()
	*c = Checks{controls: newControls(), losses: 1, bodies: c.bodies, faults: c.faults, claimed: c.claimed}
	for o := range v.Mirror.Objects {
		c.bodies.Ensure(o.GUID).gate.unsure = true
	}
	if v.Mirror.Get(v.Mirror.Player) != nil {
		c.published.unsure, c.controls.dead = true, true
	}
	for i := range v.Steps {
		switch step := &v.Steps[i]; {
		case step.Kind == sim.StepInput && step.Input.Kind == sim.InputSettings:
			c.controls.skills.unsure = true
		case step.Kind == sim.StepInput && step.Input.Kind.Moves():
			c.controls.takeUnseen(step.Input, true, false)
		case step.Kind == sim.StepOut && step.Message.Is(wire.Sample):
			c.observing, c.published.unsure = true, true
		}
	}
}

// phase is what the one step before a report did.
type phase uint8

const (
	nothing phase = iota
	input
	outbound
	advance
	inbound
	endFrame
	// idled is the state after an idle step, whose unreported frames changed nothing.
	idled
	// several steps leave only what holds whatever their order.
	several
)

// judge is the work on one report.
type judge struct {
	*Checks
	*view.View
	phase phase
	// exact says that the client's timers and motion get no slack.
	exact bool
	// player and before are the player now and at the last report, or nil while it is not in the world.
	player, before *sim.Object
	news           news
}

// Judge checks one report. The breaches are valid until the next call.
func (c *Checks) Judge(v *view.View) []breach.Breach {
	c.faults = c.faults[:0]
	m, r := v.Mirror, v.Report
	j := judge{Checks: c, View: v, phase: phaseOf(v), exact: v.Strictness != view.Lenient}
	if k := v.Last.Kind; k == sim.StepAdvance || k == sim.StepIdle {
		c.frame = max(v.Last.Length, 0)
	}
	if j.phase == input || j.phase == outbound || j.phase == several {
		j.followMode()
	}
	named, _ := v.Permits.Step.Effects()
	if len(m.Changed)+len(r.Sent)+len(r.Played)+len(named) > 0 || j.pending() {
		j.player, j.before = j.inWorld(m.Get(m.Player)), j.inWorld(m.Before(m.Player))
		j.readNews()
		j.checkBodies()
		j.checkEcho()
		j.checkClocks()
		j.checkActions()
		j.checkPlayer()
	} else if len(r.Ticks) > 0 {
		j.checkClocks()
	}
	c.judgedAt = v.Permits.Now
	return c.faults
}

// pending reports whether a step that changed and sent nothing can still matter.
func (j *judge) pending() bool {
	switch j.phase {
	case nothing:
		return false
	case advance, endFrame, idled:
		return j.published.owed || j.controls.mouse != [2]float32{} || j.controls.turning
	case inbound:
		return j.Mirror.ServerControl != j.Mirror.ServerControlBefore || j.controls.attack.queued
	default:
		return true
	}
}

func phaseOf(v *view.View) phase {
	switch {
	case len(v.Steps) == 0:
		return nothing
	case len(v.Steps) > 1:
		return several
	case v.WithinIdle && v.Report.Ended:
		return endFrame
	case v.WithinIdle:
		return advance
	}
	switch v.Last.Kind {
	case sim.StepInput:
		return input
	case sim.StepOut:
		return outbound
	case sim.StepAdvance:
		return advance
	case sim.StepIn:
		return inbound
	case sim.StepEndFrame:
		return endFrame
	case sim.StepIdle:
		return idled
	default:
		return nothing
	}
}

// followMode starts and stops observing (OBS-2), and follows the settings, which hold in either mode.
func (j *judge) followMode() {
	for i := range j.Steps {
		switch step := &j.Steps[i]; {
		case step.Kind == sim.StepInput && step.Input.Kind == sim.InputSettings:
			j.controls.skills.take(step.Input)
		case step.Kind == sim.StepInput && step.Input.Kind.Moves() && j.Mirror.Before(j.Mirror.Player) != nil:
			j.observing, j.steered = false, true
		case step.Kind == sim.StepOut && step.Message.Is(wire.Sample):
			j.observing, j.news.sampled = true, true
			j.controls.observed()
			j.published = published{unsure: true}
		}
	}
}

// driven reports whether the rules on the player's own movement apply. Until
// another client has had a movement input, its log may yet prove a recording.
func (j *judge) driven() bool { return !j.observing && (j.exact || j.steered) }

// checkPlayer judges what the player did and sent, and keeps the account of it.
func (j *judge) checkPlayer() {
	if j.observing {
		if j.phase == several {
			j.takeSeveral()
		}
		return
	}
	j.checkHeading()
	if !j.Mirror.Parts.Has(sim.FieldSent) {
		j.followLook()
		return
	}
	sent := j.readSent()
	j.checkPositions()
	j.followControls(&sent)
	j.checkCadence()
}

func (j *judge) inWorld(o *sim.Object) *sim.Object {
	if o == nil || o.Cell == 0 && j.Mirror.Shows(o, sim.FieldCell) {
		return nil
	}
	return o
}

// shows reports whether o is in the world and has values for the fields.
func (j *judge) shows(o *sim.Object, fields sim.Fields) bool {
	return o != nil && j.Mirror.Shows(o, fields)
}

// slack is how far a client's timers may be off.
func (j *judge) slack() time.Duration {
	if j.exact {
		return 0
	}
	return j.frame
}

// fault records a broken rule, unless g took a message that its stamps forbid:
// that is the cause then, and the object rules name it.
func (j *judge) fault(rule string, g sim.GUID, field, format string, args ...any) {
	if before, now := j.Mirror.Before(g), j.Mirror.Get(g); before != nil && now != nil {
		stamps := mirror.Diff(before, now) & sim.FieldStamps & j.Mirror.Reports &^ (before.Missing | now.Missing)
		if e := j.Permits.Step.Effect(g); e != nil && !e.Fresh && !e.Doubtful && stamps&^e.May != 0 {
			return
		}
	}
	j.faults.Flag(rule, g, field, format, args...)
}

// playerFault is fault for a rule that holds only while the player is driven.
func (j *judge) playerFault(rule, field, format string, args ...any) {
	if j.driven() {
		j.fault(rule, j.Mirror.Player, field, format, args...)
	}
}
