package control

import (
	"time"

	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/wire"
)

// charge is a jump whose key is held.
type charge struct {
	running bool
	since   time.Duration
}

// Bar returns how full a jump's or an attack's bar is after a time (CMD-11, CMB-2).
func Bar(a *Avatar, held time.Duration) float32 {
	full := time.Second
	if a.Motion.Interpreted.Style == catalog.DualWieldCombat {
		full = 800 * time.Millisecond
	}
	return float32(min(float64(held)/float64(full), 1))
}

// Jump takes one edge of the jump key, which takes no control (CMD-11).
func (c *Interpreter) Jump(a *Avatar, down bool) {
	switch state := &a.Motion.Interpreted; {
	case a.Motion.Dead():
	case down && !c.charge.running && mayCharge(a):
		c.charge = charge{true, a.Now}
		a.Motion.LongJump = a.Body.Grounded && state.Forward.Command == wire.Ready && state.Sidestep.Command == 0 && state.Turn.Command == 0
		a.Server.AbortAttack(true)
		c.sendState(a)
	case !down && c.charge.running:
		extent := max(Bar(a, a.Now-c.charge.since), 0.001)
		c.DropCharge(a)
		a.Motion.CancelMoveTo()
		if mayCharge(a) && a.Body.InWorld() && a.Body.Grounded && !a.Settings.Catalog.ForbidsJump(state.Forward.Command) {
			velocity := a.Motion.TakeOff()
			velocity[2] = a.Settings.Skills.LaunchSpeed(extent)
			a.Body.Launch(velocity)
			a.Server.SendJump(extent, velocity)
		}
	}
}

// DropCharge ends a charge with no jump.
func (c *Interpreter) DropCharge(a *Avatar) {
	if c.charge.running {
		c.charge, a.Motion.LongJump = charge{}, false
	}
}

// mayCharge reports whether the player is upright, and light enough to jump (MOT-11).
func mayCharge(a *Avatar) bool {
	switch a.Motion.Interpreted.Forward.Command {
	case catalog.Fallen, catalog.Crouch, catalog.Sitting, catalog.Sleeping:
		return false
	}
	return a.Settings.Skills.Load() < 2
}
