package movement

import (
	"math"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// topSpeed is the cap of 50 m/s and one quantum of gravity.
	topSpeed = 52
	// normTolerance is how far a quaternion's squared norm may be from 1, with room for float32 sums.
	normTolerance = 0.001 + 1e-6
	// cellTolerance is how far a body may be outside its cell, in metres.
	cellTolerance = 0.001
	// headingTolerance is how far a force position may turn the player, in degrees.
	headingTolerance = 0.001
	// firstPersonStep is the angle by which retail's mouse turns a player in first person.
	firstPersonStep = 8
)

// checkBodies judges each object that changed (SIM-2, SIM-5, SIM-14).
func (j *judge) checkBodies() {
	for _, o := range j.Mirror.Changed {
		now, diff := &o.Now, o.Diff
		switch {
		case !o.Known:
			j.bodies.Delete(now.GUID)
			j.losses++
			continue
		case !o.WasKnown:
			diff = j.Mirror.Reports &^ now.Missing
		case diff&sim.FieldParent != 0 || now.Cell == 0 && diff&sim.FieldCell != 0:
			j.losses++
		}
		if diff&sim.FieldVelocity != 0 {
			if o.WasKnown {
				j.checkVelocityWriter(o)
			}
			if speed := math.Sqrt(pose.SquaredNorm(now.Velocity[:])); speed > topSpeed || j.exact && math.IsNaN(speed) {
				j.fault(rule.BodyBounds, now.GUID, "velocity", "%v moves at %.6g m/s, but the most is %d m/s", now.GUID, speed, topSpeed)
			}
		}
		if now.Cell == 0 || !j.shows(now, mirror.Pose) {
			continue
		}
		if diff&mirror.Pose != 0 {
			j.checkValid(now)
		}
		if j.exact && diff&(mirror.Pose|sim.FieldMotion|sim.FieldState) != 0 {
			j.checkGround(now)
		}
	}
}

// checkValid flags a position that is not valid, or that lies outside the outdoor cell that it names (SIM-2).
func (j *judge) checkValid(o *sim.Object) {
	g, reach := o.GUID, pose.SquaredNorm(o.Origin[:])
	switch norm := pose.SquaredNorm(o.Rotation[:]); {
	case !pose.ValidCell(o.Cell):
		j.fault(rule.ValidPosition, g, "cell", "%v is in %v, which is no cell", g, o.Cell)
	case math.IsNaN(reach) || j.exact && math.IsInf(reach, 0):
		j.fault(rule.ValidPosition, g, "origin", "%v is at %v, which is not finite", g, o.Origin)
	case !(math.Abs(norm-1) <= normTolerance):
		j.fault(rule.ValidPosition, g, "rotation", "%v has the rotation %v, whose squared norm is %.6g and not 1", g, o.Rotation, norm)
	case pose.Outdoors(o.Cell):
		index := int(o.Cell&0xFFFF) - 1
		for axis, low := range [2]int{index / 8 * pose.CellMetres, index % 8 * pose.CellMetres} {
			v := float64(o.Origin[axis])
			if v < float64(low)-cellTolerance || v < 0 || v > float64(low+pose.CellMetres)+cellTolerance || v > pose.LandblockMetres {
				j.fault(rule.ValidPosition, g, "origin", "%v is at %s = %v, but its cell %v spans %d to %d",
					g, axisNames[axis], o.Origin[axis], o.Cell, low, low+pose.CellMetres)
				return
			}
		}
	}
}

// checkGround flags a body that is below its ground, or grounded above it (SIM-14).
func (j *judge) checkGround(o *sim.Object) {
	if o.State&wire.StateMissile != 0 || !j.shows(o, sim.FieldMotion|sim.FieldState) {
		return
	}
	switch g, z, ground := o.GUID, o.Origin[2], o.Motion.Ground; {
	case z < ground:
		j.fault(rule.BodyBounds, g, "ground", "%v is at z = %v, below its ground at %v", g, z, ground)
	case o.Motion.Grounded && z > ground+pose.Epsilon:
		j.fault(rule.BodyBounds, g, "grounded", "%v is grounded at z = %v, above its ground at %v", g, z, ground)
	}
}

// checkVelocityWriter flags a change of velocity in a step that may not write it (SIM-5).
func (j *judge) checkVelocityWriter(o *mirror.Object) {
	step, g := &j.Permits.Step, o.Now.GUID
	switch e := step.Effect(g); {
	case step.Advanced, j.Permits.Object(g) == nil:
	case j.rejected(): // SIM-6 and CHK-3 name the cause better
	case e != nil && (e.Described || e.May&sim.FieldVelocity != 0):
	case g == j.Mirror.Player && slices.ContainsFunc(j.Steps, launches):
	default:
		j.fault(rule.OneVelocityWriter, g, "velocity", "velocity of %v went from %v to %v", g, o.Before.Velocity, o.Now.Velocity)
	}
}

// launches reports whether a step may write the player's velocity by itself.
func launches(step sim.Step) bool {
	return step.Kind == sim.StepInput && step.Input.Kind == sim.InputJump && !step.Input.Down ||
		step.Kind == sim.StepOut && step.Message.Is(wire.Sample)
}

func (j *judge) rejected() bool {
	return !j.Permits.Step.Active && j.Permits.Step.Refusal != permit.NotRefused
}

// checkEcho flags a change of the player on an echo of its own movement, or on a rejected message (SIM-6).
func (j *judge) checkEcho() {
	n, m := &j.news, j.Mirror
	if j.phase != inbound || j.before == nil || n.remade || n.forced || n.teleported {
		return
	}
	fields, what := mirror.Pose|sim.FieldVelocity|sim.FieldMotion|sim.FieldControl, "an ordinary position"
	switch last := j.Permits.Step.Last; {
	case j.rejected():
		what = "a rejected message"
	case last.Subject != m.Player:
		return
	case n.positions > 0 && (n.commanded != nil || last.Description() != nil):
		fields = mirror.Pose
	case n.positions > 0:
	case n.commanded != nil || last.Description() != nil || len(j.Permits.Step.Accepted) == 0:
		return
	default:
		what = "the echo of its own motion"
	}
	now := m.Get(m.Player)
	if now == nil {
		return
	}
	diff := mirror.Diff(j.before, now) & fields & m.Reports &^ (j.before.Missing | now.Missing)
	if diff&sim.FieldMotion != 0 && sameMotion(j.before.Motion, now.Motion) {
		diff &^= sim.FieldMotion
	}
	switch field := diff & -diff; {
	case (fields & m.Parts).Has(sim.FieldControl) && m.ServerControl != m.ServerControlBefore:
		j.fault(rule.EchoIgnored, m.Player, "control", "control of the player went from the %s to the %s on %s",
			controller(m.ServerControlBefore), controller(m.ServerControl), what)
	case field != 0:
		j.fault(rule.EchoIgnored, m.Player, field.String(), "the player's %v went from %s to %s on %s",
			field, j.before.Value(field), now.Value(field), what)
	}
}

func controller(server bool) string {
	if server {
		return "server"
	}
	return "client"
}

// checkHeading flags a turn of the player that an input or a forced position made directly (SIM-4, SIM-12).
func (j *judge) checkHeading() {
	before, now, n := j.before, j.player, &j.news
	if !j.shows(before, sim.FieldRotation) || !j.shows(now, sim.FieldRotation) || j.phase == several ||
		n.remade || n.teleported || !mirror.Diff(before, now).Has(sim.FieldRotation) {
		return
	}
	broken, why := rule.OneHeading, "with nothing to turn it"
	switch {
	case !j.exact && j.controls.camera && j.phase != inbound && turnedInSteps(before, now):
		return
	case j.phase == input && j.Last.Input.Kind == sim.InputAttack:
		broken, why = rule.AttackStops, "though only the server turns an attacker"
	case j.phase == input:
		why = "though no time passed"
	case n.forced:
		if pose.Apart(pose.Heading(before.Rotation), pose.Heading(now.Rotation)) <= headingTolerance {
			return
		}
		why = "though a force position keeps it"
	case !j.shows(before, sim.FieldMotion) || !j.shows(now, sim.FieldMotion):
		return
	case j.phase == advance && (mayTurn(&before.Motion) || mayTurn(&now.Motion)):
		return
	}
	j.playerFault(broken, "rotation", "the player's heading went from %.3f° to %.3f° %s", pose.Heading(before.Rotation), pose.Heading(now.Rotation), why)
}

func mayTurn(m *sim.Motion) bool {
	return m.Turn.Command != 0 || m.Omega != [3]float32{} || m.Node != sim.NoNode || m.Stuck || m.Interpolating
}

func turnedInSteps(before, now *sim.Object) bool {
	angle := pose.Apart(pose.Heading(before.Rotation), pose.Heading(now.Rotation))
	return angle > firstPersonStep/2 && math.Abs(math.Remainder(angle, firstPersonStep)) <= turnTolerance
}

// firstUnequal returns the index of the first pair that differs, or -1. A NaN equals itself.
func firstUnequal(a, b []float32) int {
	for i := range a {
		if a[i] != b[i] && math.Float32bits(a[i]) != math.Float32bits(b[i]) {
			return i
		}
	}
	return -1
}

// sameMotion is == except that a NaN equals itself.
func sameMotion(a, b sim.Motion) bool {
	take := func(m *sim.Motion) [8]float32 {
		numbers := [8]float32{m.Forward.Speed, m.Sidestep.Speed, m.Turn.Speed, m.Omega[0], m.Omega[1], m.Omega[2], m.Ground, m.Heading}
		m.Forward.Speed, m.Sidestep.Speed, m.Turn.Speed, m.Omega, m.Ground, m.Heading = 0, 0, 0, [3]float32{}, 0, 0
		return numbers
	}
	x, y := take(&a), take(&b)
	return a == b && firstUnequal(x[:], y[:]) < 0
}
