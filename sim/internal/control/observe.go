package control

import (
	"github.com/acreplay/acreplay/sim/wire"
)

// ObserveState follows a recorded MoveToState (OBS-4).
func (c *Interpreter) ObserveState(a *Avatar, m *wire.MoveToState) {
	c.takeBody(a)
	a.Motion.SetRaw(&m.State)
	a.Motion.LongJump, c.sent.at = m.Contact&wire.ContactLongJump != 0, a.Now
	c.interpret(a)
}

// ObservePosition follows a recorded AutonomousPosition, once the body has taken its pose.
func (c *Interpreter) ObservePosition(a *Avatar) {
	c.sent = reported{a.Now, a.Body.Position, a.Body.Ground}
}

// ObserveJump follows a recorded Jump (OBS-5).
func (c *Interpreter) ObserveJump(a *Avatar, velocity wire.Vec3) {
	a.Motion.CancelMoveTo()
	c.charge, a.Motion.LongJump = charge{}, false
	if a.Body.InWorld() {
		a.Body.Launch(velocity)
	}
}

// StopObserving gives the player back to the keys, from wherever the recording left it.
func (c *Interpreter) StopObserving(a *Avatar) {
	if !c.Observing {
		return
	}
	c.Observing, a.Motion.RunRate = false, a.Settings.Skills.RunRate()
	c.LoseControl()
}
