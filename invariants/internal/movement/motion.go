package movement

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// The factors of MOT-3.
const (
	backwardFactor = 0.65
	sidestepFactor = 1.248
	sidestepMax    = 3
	runTurnFactor  = 1.5
	// speedTolerance is relative, and leaves room for float32 products in any order.
	speedTolerance = 1e-4
)

// The limits of CMD-10.
const (
	mouseReportInterval = 500 * time.Millisecond
	mouseSpeedMin       = 0.04 - 1e-6
	mouseSpeedMax       = 1.5
)

// axes is a raw state without its actions.
type axes struct {
	hold                    wire.HoldKey
	forward, sidestep, turn wire.RawAxis
}

// skills is what the settings say of the character.
type skills struct {
	run, strength, augmentations, burden int
	exhausted                            bool
	// unsure says that a setting was out of range, and so may or may not have been taken.
	unsure bool
}

func defaultSkills() skills { return skills{run: 200, strength: 100} }

func (s *skills) take(in *sim.Input) {
	set := in.Settings
	if set == nil {
		return
	}
	s.unsure = s.unsure || in.Validate() != nil
	assign(&s.run, set.RunSkill)
	assign(&s.strength, set.Strength)
	assign(&s.augmentations, set.Augmentations)
	assign(&s.burden, set.Burden)
	assign(&s.exhausted, set.Exhausted)
}

func assign[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

// load returns the burden as a share of what the character can carry (MOT-5).
func (s *skills) load() float64 {
	if s.strength <= 0 {
		return 3
	}
	return float64(max(s.burden, 0)) / float64(s.strength*(150+30*min(max(s.augmentations, 0), 5)))
}

// runRate returns the factor on the speed of a character that runs (MOT-6).
func (s *skills) runRate() float64 {
	k := float64(s.run)
	switch {
	case s.exhausted:
		return 1
	case k == 800:
		return 4.5
	}
	return (min(max(2-s.load(), 0), 1)*11*k/(k+200) + 4) / 4
}

// checkMotion flags a player under the client's control that does not move as its last MoveToState says (SIM-7).
func (j *judge) checkMotion(s *sent) {
	c := &j.controls
	switch {
	case !j.Mirror.Parts.Has(sim.FieldControl) || j.Mirror.ServerControl || !j.shows(j.player, sim.FieldMotion):
		c.toldKnown = false
		return
	case j.phase == several:
	case s.state != nil:
		c.told, c.toldKnown = axes{s.state.HoldKey, s.state.Forward, s.state.Sidestep, s.state.Turn}, true
	case !j.exact && j.phase == input && (j.Last.Input.Key == "run" || j.Last.Input.Kind == sim.InputSettings),
		!j.exact && j.news.teleported:
		c.toldKnown = false // the next MoveToState shows it
	}
	m := &j.player.Motion
	if m.Node != sim.NoNode {
		j.playerFault(rule.MotionAsSent, "node", "the client has control, but the player still runs the server's move")
	}
	if !c.toldKnown || c.looking || c.lookOpen {
		return
	}
	// Another client may have its skills from the server.
	rate := math.NaN()
	if j.exact && !c.skills.unsure {
		rate = c.skills.runRate()
	}
	j.checkInterpreted("forward", m.Forward, c.told.forward, rate)
	j.checkInterpreted("sidestep", m.Sidestep, c.told.sidestep, rate)
	j.checkInterpreted("turn", m.Turn, c.told.turn, rate)
}

// checkInterpreted compares one axis. Where the run rate is not known, only a speed's sign is judged.
func (j *judge) checkInterpreted(name string, got sim.Axis, raw wire.RawAxis, rate float64) {
	running := runs(j.controls.told.hold, raw)
	command, speed := interpret(raw, running, rate)
	same := math.Abs(float64(got.Speed)-speed) <= speedTolerance*math.Abs(speed)
	if math.IsNaN(speed) {
		_, speed = interpret(raw, running, 1)
		same = (got.Speed < 0) == (speed < 0)
	}
	if idleAxis(command) && idleAxis(got.Command) || command == got.Command && same {
		return
	}
	j.playerFault(rule.MotionAsSent, name, "the player's %s axis is %s, but its last MoveToState gives %s",
		name, wordAxis(got.Command, got.Speed), wordAxis(command, float32(speed)))
}

// interpret returns the command and the speed with which a raw axis moves a body (MOT-3).
func interpret(raw wire.RawAxis, running bool, rate float64) (wire.Command, float64) {
	speed, turnFactor := float64(raw.Speed), runTurnFactor
	if !running {
		rate, turnFactor = 1, 1
	}
	if raw.Command == wire.SideStepLeft || raw.Command == wire.TurnLeft {
		speed = -speed
	}
	switch raw.Command {
	case wire.WalkForward:
		if running && speed > 0 {
			return wire.RunForward, speed * rate
		}
		return wire.WalkForward, speed * rate
	case wire.WalkBackwards:
		return wire.WalkForward, -backwardFactor * speed * rate
	case wire.SideStepLeft, wire.SideStepRight:
		if speed *= sidestepFactor * rate; running {
			speed = max(-sidestepMax, min(speed, sidestepMax))
		}
		return wire.SideStepRight, speed
	case wire.TurnLeft, wire.TurnRight:
		return wire.TurnRight, speed * turnFactor
	}
	return raw.Command, speed
}

// checkMouse flags a mouse turn with the wrong speed or hold key, or one that is reported too soon after the last (SIM-10).
func (j *judge) checkMouse() {
	c := &j.controls
	if !c.looking || c.lookOpen || j.phase == several {
		return
	}
	for _, out := range j.Report.Sent {
		m, ok := out.Message.Body.(*wire.MoveToState)
		if !ok {
			continue
		}
		if turn := m.State.Turn; turn.Command != 0 && j.inControl(false) &&
			!(turn.Speed >= mouseSpeedMin && turn.Speed <= mouseSpeedMax && turn.HoldKey != wire.HoldNone && runs(m.State.HoldKey, turn)) {
			j.playerFault(rule.MouseTurn, "turn", "sent the mouse turn %s, but it must have a speed from 0.04 to 1.5 and the hold key Run",
				wordRaw(m.State.HoldKey, turn))
		}
		if j.phase != advance && (j.phase != input || j.Last.Input.Kind != sim.InputMouse) {
			continue
		}
		now, _ := j.timeOf(out)
		if gap := now - c.reportedAt; c.reported && gap+j.slack() <= mouseReportInterval {
			j.playerFault(rule.MouseTurn, "interval", "sent a mouse report %.3f s after the last, but they must be more than 0.5 s apart", gap.Seconds())
		}
		c.reportedAt, c.reported = now-j.slack(), true
	}
}
