package control

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/physics"
	"github.com/acreplay/acreplay/sim/wire"
)

// reportInterval is how long a change within a cell waits after the last message (CMD-13).
const reportInterval = time.Second

// reported is what the server was last told.
type reported struct {
	at time.Duration
	// position and ground are the last AutonomousPosition's. A MoveToState leaves them (CMD-8).
	position wire.Position
	ground   float32
}

func (c *Interpreter) sendState(a *Avatar) {
	if !c.Observing {
		c.stateSent(a, a.Server.SendState())
	}
}

func (c *Interpreter) stateSent(a *Avatar, sent bool) {
	if !sent {
		return
	}
	c.sent.at = a.Now
	if a.Bugs.Has(bug.MTSResetsBaseline) {
		c.sent.position, c.sent.ground = a.Body.Position, a.Body.Ground
	}
}

// ReportAfter returns the time after which a position report is due, if the body stays as it is (CMD-13).
func (c *Interpreter) ReportAfter(b *physics.Body, bugs bug.Set, now time.Duration) time.Duration {
	const never, atOnce = math.MaxInt64, -1
	position := b.Position
	if bugs.Has(bug.TurnNotPublished) {
		position.Rotation = c.sent.position.Rotation
	}
	switch {
	case c.Observing || !b.InWorld() || !b.Grounded:
		return never
	case position.Cell != c.sent.position.Cell:
		return atOnce
	case now <= c.sent.at+reportInterval && geom.Abs(b.Ground-c.sent.ground) >= geom.Epsilon:
		return atOnce
	case position == c.sent.position || geom.SameFrame(position, c.sent.position):
		return never
	}
	return c.sent.at + reportInterval
}

// Report sends an AutonomousPosition, if the player stands anywhere (CMD-12).
func (c *Interpreter) Report(a *Avatar) {
	if !c.Observing && a.Body.Grounded && a.Server.SendPosition() {
		c.sent = reported{a.Now, a.Body.Position, a.Body.Ground}
	}
}
