package movement

import (
	"math"

	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// The limits of CLK-1 and SIM-1, in seconds.
const (
	quantumMin    float32 = 1.0 / 30
	quantumMax    float32 = 0.2
	quantaMax             = 10
	timeTolerance         = 1e-6
)

const (
	// turnRate is a turn at speed 1 (MOT-7), in degrees a second.
	turnRate = 1.5 * 180 / math.Pi
	// turnTolerance is how far from its target a turn may end, in degrees.
	turnTolerance = 0.01
)

// checkClocks judges each body's share of an advance (SIM-1, SIM-13).
func (j *judge) checkClocks() {
	for i := range j.Report.Ticks {
		t := &j.Report.Ticks[i]
		j.checkQuanta(t)
		if j.phase != advance || j.Mirror.Get(t.Object) == nil {
			continue
		}
		b := j.bodies.Ensure(t.Object)
		j.checkElapsed(t, b)
		b.remainder, b.tickedAt = t.Remainder, j.Permits.Now
		j.checkTurn(t, &b.turn)
	}
	if j.Mirror.Reports.Has(sim.FieldClock) {
		return
	}
	// Without a clock, only the player is sure to be stepped.
	j.controls.turning = j.shows(j.player, sim.FieldMotion) && j.player.Motion.Node == sim.TurnNode
	if j.phase == advance && j.shows(j.before, sim.FieldMotion) && j.before.Motion.Node == sim.TurnNode && j.frame.Seconds() < 2 {
		length := j.frame.Seconds()
		t := sim.Tick{Object: j.Mirror.Player, Quanta: quantaMax, Spent: length, Longest: quantumMax + float32(length)}
		j.checkTurn(&t, &j.bodies.Ensure(t.Object).turn)
	}
}

func (j *judge) checkQuanta(t *sim.Tick) {
	g, count := t.Object, float64(t.Quanta)
	switch {
	case t.Quanta < 0 || t.Quanta > quantaMax:
		j.fault(rule.ObjectClock, g, "quanta", "%v took %d quanta in one frame, but the most is %d", g, t.Quanta, quantaMax)
	case t.Quanta > 0 && !(t.Shortest >= quantumMin && t.Longest <= quantumMax):
		j.fault(rule.ObjectClock, g, "quantum", "%v took quanta of %v s to %v s, but they must lie between %v s and %v s",
			g, t.Shortest, t.Longest, quantumMin, quantumMax)
	case !(t.Remainder >= 0 && t.Remainder <= float64(quantumMin)):
		j.fault(rule.ObjectClock, g, "remainder", "%v carries %v s, but a remainder lies between 0 and %v s", g, t.Remainder, quantumMin)
	case !(t.Spent >= count*float64(t.Shortest)-timeTolerance && t.Spent <= count*float64(t.Longest)+timeTolerance):
		j.fault(rule.ObjectClock, g, "elapsed", "%v spent %v s on %d quanta of %v s to %v s", g, t.Spent, t.Quanta, t.Shortest, t.Longest)
	}
}

func (j *judge) checkElapsed(t *sim.Tick, b *body) {
	g, length := t.Object, j.frame.Seconds()
	switch counted := t.Spent + t.Remainder + t.Dropped - t.Carried; {
	case j.Last.Length < 0:
	case !(math.Abs(counted-length) <= timeTolerance):
		j.fault(rule.ObjectClock, g, "elapsed", "the clock of %v accounts for %.9g s of a frame of %v s", g, counted, length)
	case t.Carried != 0 && t.Carried != b.remainder && b.tickedAt == j.Permits.Now-j.frame && j.Last.Kind != sim.StepIdle && j.frame > 0:
		j.fault(rule.ObjectClock, g, "remainder", "%v carried %v s into a frame, but had %v s left of the last", g, t.Carried, b.remainder)
	}
}

// turn follows the turn nodes of one server-driven move.
type turn struct {
	// alone says that the move is one turn and no more.
	alone bool
	// aimless says that it has no target to lose. Otherwise the target is
	// safe for as long as losses matches the session's count.
	aimless bool
	losses  uint64
	// spent is the undisturbed time on the present node, and longest its longest quantum.
	spent, longest float64
}

func (t *turn) restart() { t.spent, t.longest = 0, 0 }

// orderTurn notes the move that an accepted motion starts.
func (j *judge) orderTurn(g sim.GUID, m *wire.MovementBody) {
	if m.Type < wire.MoveToObject || m.Type > wire.TurnToHeading || j.Mirror.Get(g) == nil {
		return
	}
	t := &j.bodies.Ensure(g).turn
	*t = turn{
		alone:   m.Type == wire.TurnToObject || m.Type == wire.TurnToHeading,
		aimless: m.Type == wire.MoveToPosition || m.Type == wire.TurnToHeading,
	}
	if j.inWorld(j.Mirror.Get(m.Target)) != nil {
		t.losses = j.losses
	}
}

// checkTurn flags a turn that the server ordered and that takes too long, or ends on another heading (SIM-13).
func (j *judge) checkTurn(tick *sim.Tick, t *turn) {
	g := tick.Object
	before := j.Mirror.Before(g)
	if before == nil || before.Motion.Node != sim.TurnNode {
		t.restart()
		return
	}
	now, was := j.Mirror.Get(g), &before.Motion
	rate := math.Abs(float64(was.Turn.Speed)) * turnRate
	if !j.driven() || !j.shows(now, sim.FieldRotation) || !undisturbed(before) || !undisturbed(now) ||
		!(rate > 0 && rate*float64(quantumMax) < 180) || !(was.Heading >= 0 && was.Heading <= 360) {
		t.restart()
		return
	}
	if now.Motion.Node == sim.TurnNode && now.Motion.Heading == was.Heading {
		t.spent, t.longest = t.spent+tick.Spent, max(t.longest, float64(tick.Longest))
		if limit := 180/rate + 2*t.longest; t.spent > limit {
			j.fault(rule.TurnEnds, g, "node", "%v has turned towards %v° for %.2f s, but at %.1f°/s that takes at most %.2f s",
				g, was.Heading, t.spent, rate, limit)
		}
		return
	}
	t.restart()
	cancelled := !t.aimless && t.losses != j.losses || g == j.Mirror.Player && (!j.Mirror.ServerControl || j.controls.camera)
	// Further quanta of the same frame may belong to later nodes.
	if !cancelled && (t.alone || tick.Quanta == 1) && pose.Apart(pose.Heading(now.Rotation), float64(was.Heading)) > turnTolerance {
		j.fault(rule.TurnEnds, g, "rotation", "%v ended its turn at %.3f°, but was sent to %v°", g, pose.Heading(now.Rotation), was.Heading)
	}
}

// undisturbed reports whether nothing but its turn command turns o, and that about the vertical.
func undisturbed(o *sim.Object) bool {
	m := &o.Motion
	return o.Cell != 0 && m.Grounded && !m.Stuck && !m.Interpolating && o.State&(wire.StateHidden|wire.StateFrozen|wire.StateStatic) == 0 &&
		o.Rotation[1] == 0 && o.Rotation[2] == 0
}
