package movement

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// reportInterval is how long after its last report the client tests its whole frame (CMD-13).
	reportInterval = time.Second
	// restTime is how long a body stands still before it surely rests: more than one quantum.
	restTime = 250 * time.Millisecond
)

var (
	axisNames     = [...]string{"x", "y", "z"}
	rotationNames = [...]string{"w", "x", "y", "z"}
)

// published is what the server has been told of the player's position.
type published struct {
	// position and ground are the baseline: those of the last AutonomousPosition.
	position wire.Position
	ground   float32
	// unsure says that the client may have another baseline, and groundUnsure another plane.
	unsure, groundUnsure bool
	// sentAt is the time of the last MoveToState or AutonomousPosition, or up to sentDoubt later than that.
	sentAt, sentDoubt time.Duration
	// movedAt is when the player's pose last changed.
	movedAt time.Duration
	// footing is the height at which the player last said that it had contact.
	footing    float32
	hasFooting bool
	// unsettled says that the player has jumped or been placed since the baseline.
	unsettled bool
	// owed says that the player differs from the baseline, so time alone can make a report due.
	owed bool
}

// checkPositions flags a sent position that is not exactly the player's (SIM-3).
func (j *judge) checkPositions() {
	at := j.player
	if j.phase == advance {
		at = j.before
	}
	// A step that places the player twice shows only the second place.
	if j.phase == several || j.news.remade || j.news.positions > 1 {
		return
	}
	for _, out := range j.Report.Sent {
		body := out.Message.Body
		_, isReport := body.(*wire.AutonomousPosition)
		switch p := positionOf(body); {
		case p == nil:
		case isReport && j.phase == advance: // it may not be sent at all, which is SIM-8
		case at == nil && j.Mirror.Reports.Has(sim.FieldCell):
			j.playerFault(rule.OnePositionFrame, "cell", "sent a position in cell %v, but the player is not in the world", p.Cell)
		case j.shows(at, mirror.Pose) && *pose.Of(at) != *p:
			j.positionFault(p, at)
		}
	}
}

func (j *judge) positionFault(p *wire.Position, at *sim.Object) {
	if i := firstUnequal(p.Origin[:], at.Origin[:]); i >= 0 {
		in := ""
		if at.Cell != p.Cell {
			in = " in cell " + at.Cell.String()
		}
		j.playerFault(rule.OnePositionFrame, "origin", "sent %s = %v in cell %v, but the player is at %[1]s = %[4]v%s",
			axisNames[i], p.Origin[i], p.Cell, at.Origin[i], in)
	} else if p.Cell != at.Cell {
		j.playerFault(rule.OnePositionFrame, "cell", "sent the cell %v, but the player is in %v", p.Cell, at.Cell)
	} else if i := firstUnequal(p.Rotation[:], at.Rotation[:]); i >= 0 && p.Rotation != mirror.Negated(at.Rotation) {
		j.playerFault(rule.OnePositionFrame, "rotation", "sent a rotation with %s = %v (heading %.3f°), but the player's has %[1]s = %[4]v (heading %.3f°)",
			rotationNames[i], p.Rotation[i], pose.Heading(p.Rotation), at.Rotation[i], pose.Heading(at.Rotation))
	}
}

// checkCadence flags a position report that is sent when none is due, and one that is due and not sent (SIM-8, SIM-9).
func (j *judge) checkCadence() {
	p, now := &j.published, j.Permits.Now
	if j.WithinIdle && j.Report.Frame > 0 && j.phase != several && p.owed && j.judgedAt < now {
		// The frame before may have ended without a report.
		j.checkNoneDue(j.before, now-j.frame)
	}
	if j.news.remade && !j.exact && p.position.Cell != 0 {
		p.unsure = true
	}
	p.unsettled = p.unsettled || j.news.teleported || j.news.forced
	if a, b := j.before, j.player; a != b && (a == nil || b == nil || *pose.Of(a) != *pose.Of(b)) {
		p.movedAt = now
	}
	for _, out := range j.Report.Sent {
		switch m := out.Message.Body.(type) {
		case *wire.MoveToState:
			p.sentAt, p.sentDoubt = j.timeOf(out)
			p.footing, p.hasFooting = m.Position.Origin[2], m.Contact&wire.ContactGround != 0
		case *wire.AutonomousPosition:
			j.checkReport(out)
			j.setBaseline(&m.Position)
			p.sentAt, p.sentDoubt = j.timeOf(out)
		case *wire.Jump:
			p.unsettled, p.hasFooting = true, false
		}
	}
	if j.news.sampled {
		*p = published{unsure: true}
	}
	p.owed = j.shows(j.player, mirror.Pose) && j.difference(j.player, true) != ""
	if p.owed && (j.phase == endFrame || j.phase == idled && j.Last.Frames > 0 || j.phase == several && j.Last.Kind == sim.StepEndFrame) {
		j.checkNoneDue(j.player, now)
	}
}

// timeOf returns the client's time when it sent a message, and how much earlier it may have been.
func (j *judge) timeOf(out sim.Sent) (at, doubt time.Duration) {
	at = j.Permits.Now
	switch {
	case j.phase == advance && j.controls.lookOpen:
		return at, j.frame
	case j.phase == advance && j.exact && j.controls.sampled:
		// A mouse movement is an input, and sees the start of its frame.
		return at - j.frame, 0
	case j.phase != several:
		return at, 0
	}
	for i := len(j.Steps) - 1; i >= 0; i-- {
		step, length := &j.Steps[i], time.Duration(0)
		switch {
		case step.Kind == sim.StepAdvance:
			length = max(step.Length, 0)
		case step.Kind == sim.StepIdle && j.WithinIdle && i == len(j.Steps)-1:
			length = time.Duration(j.Report.Frame+1) * max(step.Length, 0)
		case step.Kind == sim.StepIdle:
			length = time.Duration(step.Frames) * max(step.Length, 0)
		}
		if i == out.Step-j.First {
			return at, length
		}
		at -= length
	}
	return j.Permits.Now, j.Permits.Now - at
}

func (j *judge) setBaseline(at *wire.Position) {
	z := at.Origin[2]
	p := &j.published
	*p = published{position: *at, ground: z, groundUnsure: true, movedAt: p.movedAt, footing: z, hasFooting: true}
	if j.phase != several && j.shows(j.player, mirror.Pose|sim.FieldMotion) && *pose.Of(j.player) == *at {
		p.ground, p.groundUnsure = j.player.Motion.Ground, false
	}
}

// difference names the first part of o that differs from the baseline: its
// frame if the interval is over, and else its plane (CMD-13).
func (j *judge) difference(o *sim.Object, late bool) string {
	switch p := &j.published; {
	case o.Cell != p.position.Cell:
		return "cell"
	case late && !pose.SameOrigin(o.Origin, p.position.Origin):
		return "origin"
	case late && !pose.SameRotation(o.Rotation, p.position.Rotation):
		return "rotation"
	case j.exact && !p.groundUnsure && j.shows(o, sim.FieldMotion) && !(pose.Abs(o.Motion.Ground-p.ground) < pose.Epsilon):
		return "ground"
	}
	return ""
}

// due names the change of o that calls for a report, or returns "". Once the interval is over, its ground no longer does (CMD-13).
func (j *judge) due(o *sim.Object, late bool) string {
	if field := j.difference(o, late); field != "ground" || !late {
		return field
	}
	return ""
}

// checkReport judges an AutonomousPosition that was sent.
func (j *judge) checkReport(out sim.Sent) {
	p, o := &j.published, j.player
	since := j.Permits.Now - p.sentAt
	switch {
	case j.news.forced:
	case j.phase == several:
		if i := out.Step - j.First; i >= 0 && i < len(j.Steps) && (j.Steps[i].Kind == sim.StepAdvance || j.Steps[i].Kind == sim.StepInput) {
			j.playerFault(rule.PositionCadence, "early", "sent an AutonomousPosition before the frame's inbound messages")
		}
	case j.phase == inbound && j.news.remade: // its force position may be one that the permits could not follow
	case j.phase != endFrame:
		j.playerFault(rule.PositionCadence, "early", "sent an AutonomousPosition before the end of the frame, with no force position")
	case j.shows(o, sim.FieldMotion) && !o.Motion.Grounded:
		j.playerFault(rule.PositionCadence, "airborne", "sent an AutonomousPosition in the air, at z = %v over ground at %v", o.Origin[2], o.Motion.Ground)
	case p.unsure || !j.shows(o, mirror.Pose):
	case j.exact && !p.groundUnsure && j.due(o, since > reportInterval) == "" && j.due(o, since+p.sentDoubt > reportInterval) == "",
		// Another client's plane is unknown, but it cannot change under a player that stays put.
		!j.exact && !p.unsettled && p.movedAt <= p.sentAt && j.difference(o, true) == "":
		j.playerFault(rule.PositionCadence, "undue", "sent an AutonomousPosition that was not due, %.3f s after the last report: the player is at %s, and the last one said %s",
			since.Seconds(), wordPosition(pose.Of(o)), wordPosition(&p.position))
	}
}

// checkNoneDue judges the player o at the end of a frame.
func (j *judge) checkNoneDue(o *sim.Object, now time.Duration) {
	p := &j.published
	if !j.shows(o, mirror.Pose) {
		return
	}
	if j.shows(o, sim.FieldMotion) && !o.Motion.Grounded || !j.shows(o, sim.FieldMotion) && !p.restsOnFooting(o, now) {
		return
	}
	late := now-j.slack() > p.sentAt+reportInterval
	field := j.due(o, late)
	if field == "rotation" && pose.SameRotation(mirror.Negated(o.Rotation), p.position.Rotation) {
		return // retail reports a change of sign, but no client has to
	}
	if field == "ground" && now > p.sentAt-p.sentDoubt+reportInterval {
		return
	}
	if field == "" || p.unsure && (!late || p.position.Cell == 0) {
		return
	}
	broken, told := rule.PositionCadence, "none was sent yet"
	if p.position.Cell != 0 {
		told = "the last one said " + wordPosition(&p.position)
	}
	if late && p.movedAt < now {
		broken = rule.PosePublished
	}
	j.playerFault(broken, field, "no AutonomousPosition for a change of %s, %.3f s after the last report: the player is at %s, but %s",
		field, (now - p.sentAt).Seconds(), wordPosition(pose.Of(o)), told)
}

// restsOnFooting infers that o is grounded, for a client that does not say.
func (p *published) restsOnFooting(o *sim.Object, now time.Duration) bool {
	return p.hasFooting && o.State&wire.StateMissile == 0 && now-p.movedAt > restTime && pose.Abs(o.Origin[2]-p.footing) <= pose.Epsilon
}

func wordPosition(p *wire.Position) string {
	return fmt.Sprintf("%v %v heading %.2f°", p.Cell, p.Origin, pose.Heading(p.Rotation))
}
