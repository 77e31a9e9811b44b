package movement

import (
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/sim/wire"
)

// news is what a step's accepted messages said of the player.
type news struct {
	// remade says that the player may be a new object.
	remade bool
	// positions counts its positions, of which some were forced or a teleport.
	positions          int
	forced, teleported bool
	// sampled says that a recording gave its pose.
	sampled bool
	// commanded is the last motion that was not an echo.
	commanded *wire.MovementBody
}

// readNews reads the step's messages, and mends the account of each body that they name.
func (j *judge) readNews() {
	step, player := &j.Permits.Step, j.Mirror.Player
	named, effects := step.Effects()
	for i, g := range named {
		switch e := effects[i]; {
		case e.Fresh || e.Doubtful:
			j.bodies.Delete(g)
			j.losses++
			if g == player {
				j.news.remade, j.controls.dead = true, j.mayBeMadeDead(e)
			}
		case e.May != 0:
			if b := j.bodies.Get(g); b != nil {
				b.turn.restart()
			}
		}
	}
	for i := range step.Accepted {
		a := &step.Accepted[i]
		own := a.Subject == player
		switch {
		case a.Motion == nil:
			if a.Teleport {
				j.losses++
			}
			if own {
				j.news.positions++
				j.news.forced, j.news.teleported = j.news.forced || a.Forced, j.news.teleported || a.Teleport
			}
		case own && a.Autonomous:
		default:
			j.orderTurn(a.Subject, a.Motion)
			if own {
				j.news.commanded = a.Motion
				j.controls.dead = isDeath(a.Motion) || j.controls.dead && (a.Motion.Type != wire.Interpreted || j.news.remade)
			}
		}
	}
}

// mayBeMadeDead reports whether the player's new description may have it dead.
func (j *judge) mayBeMadeDead(e *permit.Effect) bool {
	d := e.By.Description()
	if d == nil || e.Doubtful || j.phase != inbound {
		return true
	}
	return d.Physics.Movement != nil && d.Physics.Autonomous == 0 && isDeath(d.Physics.Movement)
}

func isDeath(m *wire.MovementBody) bool {
	return m.Type == wire.Interpreted && m.State.Forward == dead.Short()
}

// sent is the movement messages of one report.
type sent struct {
	// state is the last MoveToState's, or nil.
	state *wire.RawState
	// stopped says that some MoveToState had idle axes.
	stopped bool
	// attacked says that an attack was requested, and rushed that this was before any stop.
	attacked, rushed bool
	jumps            int
}

func (j *judge) readSent() (s sent) {
	for _, out := range j.Report.Sent {
		switch m := out.Message.Body.(type) {
		case *wire.MoveToState:
			s.state, s.stopped = &m.State, s.stopped || isIdle(&m.State)
		case *wire.Jump:
			s.jumps++
		case *wire.Attack:
			s.attacked, s.rushed = true, s.rushed || !s.stopped
		}
	}
	return s
}

func isIdle(s *wire.RawState) bool {
	return s.Forward.Command == wire.Ready && s.Sidestep.Command == 0 && s.Turn.Command == 0
}

// positionOf returns the position in an outbound message, or nil.
func positionOf(body wire.Body) *wire.Position {
	switch m := body.(type) {
	case *wire.MoveToState:
		return &m.Position
	case *wire.AutonomousPosition:
		return &m.Position
	case *wire.Jump:
		if m.Form == wire.JumpRetail {
			return &m.Position
		}
	}
	return nil
}
