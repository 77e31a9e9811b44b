package control

import (
	"time"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/wire"
)

// The figures of CMD-10.
const (
	idleAfter     = 200 * time.Millisecond
	reportEvery   = 500 * time.Millisecond
	filterMemory  = 250 * time.Millisecond
	mouseScale    = 0.0666666701
	deadZone      = 0.02
	fastestTurn   = 1.5
	warmUpSamples = 5
	// largestDelta keeps sums finite, and is far beyond any screen.
	largestDelta = 1e9
)

// mouse turns the player through ordinary turn commands. It never writes the heading (CMD-9).
type mouse struct {
	looking bool
	// dx and dy gather a frame's movements.
	dx, dy float32
	// output is the filter's last, if sampled; count is the run of samples that were not 0.
	output                         float32
	sampled                        bool
	count                          int
	movedAt, sampledAt, reportedAt time.Duration
}

// MouseLook switches mouse look on or off.
func (c *Interpreter) MouseLook(a *Avatar, on bool) {
	c.takeControl(a)
	m := &c.mouse
	if m.looking, m.dx, m.dy = on, 0, 0; on {
		m.count, m.movedAt = 0, a.Now
		a.Motion.Raw.Turn.Command = 0
		c.applySidestep(&a.Motion.Raw)
		c.interpret(a)
	} else {
		c.applyMovement(a)
	}
	c.sendState(a)
}

// MouseMove adds to the frame's sample.
func (c *Interpreter) MouseMove(a *Avatar, dx, dy float32) {
	m := &c.mouse
	if !m.looking {
		return
	}
	bounded := func(x float32) float32 { return max(-largestDelta, min(geom.OrZero(x), largestDelta)) }
	if a.Bugs.Has(bug.MouseWritesHeading) && a.Body.InWorld() {
		rotation := &a.Body.Position.Rotation
		*rotation = geom.Facing(geom.Wrap(geom.Heading(*rotation) + float32(bounded(dx)*a.Settings.MouseSensitivity)))
		return
	}
	m.dx, m.dy = bounded(m.dx+bounded(dx)), bounded(m.dy+bounded(dy))
}

// Looking reports whether mouse look is on, so that frames have samples.
func (c *Interpreter) Looking() bool { return c.mouse.looking }

// SampleMouse issues a frame's one sample: its movement, at the time the frame
// began, or else after a pause an idle one.
func (c *Interpreter) SampleMouse(a *Avatar, began time.Duration) {
	m := &c.mouse
	if dx := m.dx; dx != 0 || m.dy != 0 {
		now := a.Now
		a.Now, m.movedAt, m.dx, m.dy = began, began, 0, 0
		c.sample(a, dx)
		a.Now = now
	} else if a.Now > m.movedAt+idleAfter {
		c.stopTurn(a)
		c.reportTurn(a)
		c.sample(a, 0)
	}
}

func (c *Interpreter) sample(a *Avatar, dx float32) {
	m, smoothing := &c.mouse, a.Settings.MouseSmoothing
	mean := dx
	if m.sampled && a.Now-m.sampledAt <= filterMemory {
		mean = float32((dx + m.output) / 2)
	}
	m.output, m.sampled, m.sampledAt = float32(dx*(1-smoothing))+float32(mean*smoothing), true, a.Now
	amount := float32(float32(m.output*a.Settings.MouseSensitivity) * mouseScale)
	if amount == 0 {
		m.count = 0
		return
	}
	if m.count = min(m.count, warmUpSamples) + 1; m.count <= warmUpSamples {
		return
	}
	if geom.Abs(amount) < deadZone {
		c.stopTurn(a)
		return
	}
	a.Server.AbortAttack(false)
	c.takeControl(a)
	turn := wire.RawAxis{Command: wire.TurnRight, HoldKey: wire.HoldRun, Speed: min(2*geom.Abs(amount), fastestTurn)}
	if amount < 0 {
		turn.Command = wire.TurnLeft
	}
	a.Motion.Raw.Turn = turn
	c.interpret(a)
	c.reportTurn(a)
}

func (c *Interpreter) stopTurn(a *Avatar) {
	c.takeControl(a)
	a.Motion.Raw.Turn.Command = 0
	c.interpret(a)
}

func (c *Interpreter) reportTurn(a *Avatar) {
	if a.Now > c.mouse.reportedAt+reportEvery {
		c.mouse.reportedAt = a.Now
		c.sendState(a)
	}
}
