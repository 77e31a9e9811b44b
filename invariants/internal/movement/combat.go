package movement

import (
	"slices"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// takeAttackKey follows an edge of the attack key. Whether a press had a valid
// target and mode shows only later, by its request.
func (j *judge) takeAttackKey(down bool, s *sent) {
	c := &j.controls
	switch {
	case !down:
		c.attack.queued = true
		return
	case s.stopped && !s.rushed:
		c.attack.covered, c.charge = true, no
	case j.before == nil || !j.inControl(true):
		c.attack.covered = true
	default:
		c.attack.bare = true
	}
	c.charge.doubt()
}

// checkAttack flags an attack request whose key press did not first stop the player (SIM-12).
func (j *judge) checkAttack(s *sent) {
	a := &j.controls.attack
	if !s.attacked || j.phase == several {
		return
	}
	a.queued = false
	// In answer to an AttackDone, a request belongs to an older press.
	if j.phase == inbound {
		return
	}
	if a.bare && !a.covered {
		j.playerFault(rule.AttackStops, "stop", "sent an attack request, but no MoveToState with idle axes when the attack key went down")
	}
	*a = attack{}
}

// takeJumpKey follows an edge of the jump key. An accepted charge sends a MoveToState (CMD-11).
func (j *judge) takeJumpKey(down bool, s *sent) {
	switch c := &j.controls; {
	case !down && j.before != nil && !j.mayBeDead():
		c.charge = no
	case !down:
		c.charge.doubt()
	case s.state != nil:
		c.charge = yes
	case c.charge == no && (!j.exact || j.before == nil):
		c.charge = maybe
	}
}

// checkJumps flags a Jump without an accepted release of the jump key, and such a release without its Jump (SIM-15).
func (j *judge) checkJumps(s *sent) {
	releases := 0
	for i := range j.Steps {
		if step := &j.Steps[i]; step.Kind == sim.StepInput && step.Input.Kind == sim.InputJump && !step.Input.Down {
			releases++
		}
	}
	if s.jumps > releases {
		j.playerFault(rule.OneJump, "count", "Jump messages sent: %d; releases of the jump key: %d", s.jumps, releases)
		return
	}
	if releases == 0 || j.phase != input {
		return
	}
	switch accepted, why := j.jumpAccepted(); {
	case accepted == no && s.jumps > 0:
		j.playerFault(rule.OneJump, "refused", "sent a Jump though %s", why)
	case accepted == yes && s.jumps == 0:
		j.playerFault(rule.OneJump, "missing", "sent no Jump, though a charge was running and the player was free to jump")
	}
}

// jumpAccepted says whether a release of the key makes the player jump, with the reason for a no (MOT-11).
func (j *judge) jumpAccepted() (truth, string) {
	c := &j.controls
	loadKnown := j.exact && !c.skills.unsure
	switch {
	case c.charge == no:
		return no, "no charge was running"
	case loadKnown && c.skills.load() >= 2:
		return no, "the player carries twice its capacity"
	case !j.shows(j.before, sim.FieldMotion):
		return maybe, ""
	}
	switch forward := j.before.Motion.Forward.Command; {
	case !j.before.Motion.Grounded:
		return no, "the player was in the air"
	case slices.Contains([]wire.Command{fallen, crouch, sitting, sleeping}, forward),
		forward >= 0x40000016 && forward <= 0x40000018, forward >= 0x4000001E && forward <= 0x40000039:
		return no, "the player's forward command was " + forward.String()
	case !j.exact && c.skills.load() >= 2, c.skills.unsure:
	case forward == wire.Ready || forward == wire.WalkForward || forward == wire.RunForward:
		return c.charge, ""
	}
	return maybe, ""
}
