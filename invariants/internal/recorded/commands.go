package recorded

import (
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// topTurnSpeed is the raw speed of the fastest mouse turn.
	topTurnSpeed = 1.5
	// barSlack is how far a power bar's reading may lie outside 0 to 1.
	barSlack = 0.001
	// The weakest jump rises at liftMin, and the fastest run takes off at launchMax, in m/s.
	liftMin, launchMax = 2.59, 18.2
	// attackPause is the silence after which an attack request begins a new attack.
	attackPause = 5 * time.Second
	// actionsKept is how many stamps are remembered of actions that may be listed again.
	actionsKept = 32
)

func moving(s *wire.RawState) bool {
	forward := s.Forward.Command
	return forward == wire.WalkForward || forward == wire.WalkBackwards || forward == wire.RunForward ||
		s.Sidestep.Command != 0 || s.Turn.Command != 0
}

// checkKeys flags a MoveToState that is not valid, or that does not tell the keys as retail does (OUT-12, OUT-13).
func (j *Judge) checkKeys(e wire.Entry, s *wire.RawState) {
	j.Tested[validKeys]++
	j.Tested[retailKeys]++
	hold := max(s.HoldKey, s.Forward.HoldKey, s.Sidestep.HoldKey, s.Turn.HoldKey)
	switch sidestep, turn := s.Sidestep.Command, s.Turn.Command; {
	case hold > wire.HoldRun:
		j.flag(validKeys, e, "has hold key %d; the highest is 2, Run", hold)
	case !pose.Finite(s.Forward.Speed, s.Sidestep.Speed, s.Turn.Speed):
		j.flag(validKeys, e, "has speeds %g forward, %g sidestep and %g turn, which are not all finite", s.Forward.Speed, s.Sidestep.Speed, s.Turn.Speed)
	case sidestep != 0 && sidestep != wire.SideStepRight && sidestep != wire.SideStepLeft:
		j.flag(validKeys, e, "has sidestep command %v (%#08x), and not SideStepRight or SideStepLeft", sidestep, uint32(sidestep))
	case turn != 0 && turn != wire.TurnRight && turn != wire.TurnLeft:
		j.flag(validKeys, e, "has turn command %v (%#08x), and not TurnRight or TurnLeft", turn, uint32(turn))
	}
	switch {
	case s.Forward.Command == wire.RunForward:
		j.flag(retailKeys, e, "has forward command RunForward; retail sends WalkForward with hold key Run")
	case s.Turn.Command != 0 && (s.Turn.Speed <= 0 || s.Turn.Speed > topTurnSpeed):
		j.flag(retailKeys, e, "has %v at speed %g; retail's is above 0 and at most %g", s.Turn.Command, s.Turn.Speed, topTurnSpeed)
	}
}

// actions holds the stamps of the client's latest actions, as a ring.
type actions struct {
	stamps [actionsKept]uint16
	count  int
}

// checkActions flags a new action whose stamp is not newer, or that lacks the autonomous bit (OUT-17).
func (j *Judge) checkActions(s *Sample) {
	seen := &j.past.actions
	for _, a := range s.state.Actions {
		if slices.Contains(seen.stamps[:min(seen.count, actionsKept)], a.Stamp) {
			continue
		}
		j.Tested[actionStamp]++
		switch previous := seen.stamps[(seen.count+actionsKept-1)%actionsKept]; {
		case seen.count > 0 && !fresh(a.Stamp, previous):
			j.flag(actionStamp, s.Entry, "has action %v with stamp %d, which is not newer than the previous action's %d", a.Command, a.Stamp, previous)
		case !a.Autonomous:
			j.flag(actionStamp, s.Entry, "has action %v with stamp %d, which lacks the autonomous bit", a.Command, a.Stamp)
		}
		seen.stamps[seen.count%actionsKept] = a.Stamp
		seen.count++
	}
}

// fresh compares two 15-bit stamps (MOT-14), as 16-bit ones of twice the value.
func fresh(stamp, than uint16) bool { return permit.Newer(wire.Stamp(stamp<<1), wire.Stamp(than<<1)) }

func onBar(reading float32) bool { return reading >= -barSlack && reading <= 1+barSlack }

// checkJump flags an extent or a velocity that no player can reach (OUT-1, OUT-14, OUT-15).
func (j *Judge) checkJump(e wire.Entry, m *wire.Jump) {
	j.Tested[validPower]++
	if !onBar(m.Extent) {
		j.flag(validPower, e, "has extent %g, outside 0 to 1", m.Extent)
	}
	j.Tested[jumpVelocity]++
	v, keys := m.Velocity, &j.past.keys
	// No skill lifts a jump higher than 22.25 m at full extent (MOT-10).
	liftMax := 1.01 * math.Sqrt(19.6*max(0.35, 22.25*float64(m.Extent)))
	switch launch := math.Hypot(float64(v[0]), float64(v[1])); {
	case !pose.Finite(v[:]...):
		j.flag(validPosition, e, "has velocity %v, which is not finite", v)
	case v[2] < liftMin || float64(v[2]) > liftMax:
		j.flag(jumpVelocity, e, "rises at %.2f m/s; an extent of %g gives %g to %.2f m/s", v[2], m.Extent, liftMin, liftMax)
	case launch > launchMax:
		j.flag(jumpVelocity, e, "takes off at %.2f m/s over the ground; the fastest run gives %g m/s", launch, launchMax)
	case keys.exists() && keys.state.Sidestep.Command == 0 && !j.server.driven(j.past.last.At) && max(v[0], -v[0]) > 0.1:
		j.flag(jumpVelocity, e, "has a sideways velocity of %.2f m/s, though %v had no sidestep; the velocity belongs in the body's axes, not the world's",
			v[0], keys.Entry)
	}
}

// checkAttack flags a power or a height out of range, and an attack begun on the move (OUT-14, OUT-16).
func (j *Judge) checkAttack(e wire.Entry, m *wire.Attack) {
	j.Tested[validPower]++
	switch {
	case !onBar(m.Power):
		j.flag(validPower, e, "has power %g, outside 0 to 1", m.Power)
	case m.Height < 1 || m.Height > 3:
		j.flag(validPower, e, "has height %d, and not 1, 2 or 3", m.Height)
	}
	repeated := j.attack.since(e.At - attackPause)
	j.attack = moment{e.At, true}
	keys := &j.past.keys
	if repeated || !keys.exists() {
		return
	}
	// Under the server's control a client attacks without stopping (CMB-2).
	control, s := keys.Stamps.ServerControl, &j.server
	controlled := keys.overruled || control != j.past.last.Stamps.ServerControl ||
		s.heard[wire.ChannelServerControl] && permit.Newer(s.stamps[wire.ChannelServerControl], control)
	if keys.aborting || controlled {
		return
	}
	j.Tested[attackStop]++
	if keys.moving() {
		j.flag(attackStop, e, "began an attack with no stop before it: %v still has forward %v, sidestep %v and turn %v",
			keys.Entry, keys.state.Forward.Command, keys.state.Sidestep.Command, keys.state.Turn.Command)
	}
}
