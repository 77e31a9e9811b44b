// Package motion is what moves a creature's body: its raw and interpreted
// states, the server's moves and turns, sticking, and interpolation.
package motion

import (
	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/physics"
	"github.com/acreplay/acreplay/sim/wire"
)

// The human animation's rates, which stand in for every creature's (MOT-7).
const (
	walkMetresPerSecond     = 2.602
	runMetresPerSecond      = 4
	sidestepMetresPerSecond = 1.25
	turnRadiansPerSecond    = 1.5
)

// State is one object's motion.
type State struct {
	Raw         Raw
	Interpreted Interpreted
	RunRate     float32
	// LongJump says that forward and sidestep only shape the launch (MOT-12).
	LongJump bool
	// actionStamp is that of the last fresh action (MOT-14).
	actionStamp uint16

	MoveTo MoveTo
	Stick  Stick
	Path   Path
}

// Raw is what the keys say (MOT-1).
type Raw struct {
	HoldKey                 wire.HoldKey
	Style                   wire.Command
	Forward, Sidestep, Turn wire.RawAxis
}

// Interpreted is what moves the body.
type Interpreted struct {
	Style                   wire.Command
	Forward, Sidestep, Turn Axis
}

// Axis is one axis of the interpreted state.
type Axis struct {
	Command wire.Command
	Speed   float32
}

// Reset gives every field its default, and keeps the buffers.
func (s *State) Reset() {
	*s = State{
		Interpreted: Interpreted{wire.NonCombat, Axis{wire.Ready, 1}, Axis{0, 1}, Axis{0, 1}},
		RunRate:     1, Path: Path{nodes: s.Path.nodes[:0]},
	}
	idle := wire.IdleRaw()
	s.SetRaw(&idle)
}

// SetRaw replaces the raw state with a message's.
func (s *State) SetRaw(r *wire.RawState) {
	s.Raw = Raw{r.HoldKey, r.Stance, r.Forward, r.Sidestep, r.Turn}
	// A recorded speed that is not finite must not go out again in a MoveToState.
	for _, axis := range [...]*wire.RawAxis{&s.Raw.Forward, &s.Raw.Sidestep, &s.Raw.Turn} {
		axis.Speed = geom.OrZero(axis.Speed)
	}
}

// Dead reports whether the creature lies dead.
func (s *State) Dead() bool { return s.Interpreted.Forward.Command == catalog.Dead }

// Interpret redoes the interpreted state from the raw one (MOT-3).
func (s *State) Interpret() {
	s.Interpreted = Interpreted{s.Raw.Style, s.interpret(s.Raw.Forward), s.interpret(s.Raw.Sidestep), s.interpret(s.Raw.Turn)}
}

func (s *State) interpret(raw wire.RawAxis) Axis {
	running := raw.HoldKey == wire.HoldRun || raw.HoldKey == wire.HoldInvalid && s.Raw.HoldKey == wire.HoldRun
	a := walked(Axis{raw.Command, geom.OrZero(raw.Speed)})
	if raw.Command == wire.SideStepRight {
		a.Speed = float32(a.Speed * sidestepFactor)
	}
	switch {
	case !running:
	case a.Command == wire.WalkForward:
		if raw.Command == wire.WalkForward && a.Speed > 0 {
			a.Command = wire.RunForward
		}
		a.Speed = float32(a.Speed * s.RunRate)
	case a.Command == wire.SideStepRight:
		a.Speed = max(-3, min(float32(a.Speed*s.RunRate), 3))
	case a.Command == wire.TurnRight:
		a.Speed = float32(a.Speed * 1.5)
	}
	a.Speed = geom.OrZero(a.Speed)
	return a
}

// sidestepFactor is half the walk's nominal rate over the sidestep's.
const sidestepFactor = 1.248

// walked expresses a backward or leftward command as its opposite at a negative speed.
func walked(a Axis) Axis {
	switch a.Command {
	case wire.WalkBackwards:
		return Axis{wire.WalkForward, float32(a.Speed * -0.65)}
	case wire.SideStepLeft:
		return Axis{wire.SideStepRight, float32(a.Speed * -sidestepFactor)}
	case wire.TurnLeft:
		return Axis{wire.TurnRight, -a.Speed}
	}
	return a
}

// StopCompletely cancels any MoveTo and idles both states. Style, hold keys,
// the sidestep and turn speeds and the velocity stay (MOT-4).
func (s *State) StopCompletely() {
	s.MoveTo = MoveTo{}
	s.Raw.Forward.Command, s.Raw.Forward.Speed, s.Raw.Sidestep.Command, s.Raw.Turn.Command = wire.Ready, 1, 0, 0
	s.Interpreted.Forward, s.Interpreted.Sidestep.Command, s.Interpreted.Turn.Command = Axis{wire.Ready, 1}, 0, 0
}

// rates returns the body-local velocity and the turn rate of the animation (MOT-7).
func (s *State) rates(walk float32) (right, ahead, turn float32) {
	switch forward := walked(s.Interpreted.Forward); forward.Command {
	case wire.WalkForward:
		ahead = float32(forward.Speed * walk)
	case wire.RunForward:
		ahead = float32(forward.Speed * runMetresPerSecond)
	}
	if sidestep := walked(s.Interpreted.Sidestep); sidestep.Command == wire.SideStepRight {
		right = float32(sidestep.Speed * sidestepMetresPerSecond)
	}
	if axis := walked(s.Interpreted.Turn); axis.Command == wire.TurnRight {
		turn = float32(axis.Speed * turnRadiansPerSecond)
	}
	return right, ahead, turn
}

// root returns the animation's velocity and turn rate as far as they act on b now.
func (s *State) root(b *physics.Body) (right, ahead, turn float32) {
	if b.Is(wire.StateHidden) {
		return 0, 0, 0
	}
	if right, ahead, turn = s.rates(walkMetresPerSecond); !b.Grounded || s.LongJump {
		return 0, 0, turn
	}
	return right, ahead, turn
}

// RootOffset fills an empty offset with the animation's part of one quantum.
func (s *State) RootOffset(b *physics.Body, offset *physics.Offset, q float32) {
	offset.Rotation = b.Position.Rotation
	right, ahead, turn := s.root(b)
	if right != 0 || ahead != 0 {
		scaled := func(rate float32) float32 { return float32(float32(rate*q) * b.Scale) }
		geom.RotateInto(&offset.Move, &b.Position.Rotation, scaled(right), scaled(ahead), scaled(0))
	}
	if turn != 0 {
		offset.Rotation = geom.Turn(b.Position.Rotation, float32(turn*q))
	}
}

// TakeOff returns the horizontal, body-local velocity of a jump. It has the
// walk's nominal rate, not the one that the animation really covers (MOT-8).
func (s *State) TakeOff() wire.Vec3 {
	right, ahead, _ := s.rates(3.12)
	return geom.Limit(wire.Vec3{right, ahead}, float32(runMetresPerSecond*s.RunRate))
}

// AtRest reports whether a quantum would change nothing (CLK-4).
func (s *State) AtRest(b *physics.Body) bool {
	if !b.Still() || s.Stick.Target != 0 || b.Grounded && (s.MoveTo.Active() || s.Path.Active()) {
		return false
	}
	right, ahead, turn := s.root(b)
	return right == 0 && ahead == 0 && turn == 0
}

// CleanUp ends all that leads somewhere, as a teleport does.
func (s *State) CleanUp() {
	s.CancelMoveTo()
	s.Stick = Stick{}
	s.Path.Clear()
}
