package movement

import (
	"slices"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	actionStampMask = 0x7FFF
	actionStampHalf = 0x3FFF
)

// actionGate is an object's stored action stamp (MOT-14).
type actionGate struct {
	stamp uint16
	// unsure says that its description was one of many in a step, and so not seen.
	unsure bool
}

func (g *actionGate) admits(stamp uint16) bool {
	if stamp > g.stamp {
		return stamp-g.stamp <= actionStampHalf
	}
	return g.stamp-stamp > actionStampHalf
}

// checkActions flags an action that a body played and that no motion allowed (SIM-11). Each motion
// claims the actions that it allows, and none may be left unclaimed.
func (j *judge) checkActions() {
	step, played := &j.Permits.Step, j.Report.Played
	if !j.Mirror.Reports.Has(sim.FieldPlayed) || len(played) == 0 && step.Last.Message == nil {
		return
	}
	j.claimed = slices.Grow(j.claimed[:0], len(played))[:len(played)]
	clear(j.claimed)
	named, effects := step.Effects()
	for i, g := range named {
		if e := effects[i]; e.Fresh || e.Doubtful {
			j.claimDescription(g, e.Doubtful || j.phase != inbound || e.By.Description() != nil && e.By.Message != step.Last.Message)
		}
	}
	for i := range step.Accepted {
		if a := &step.Accepted[i]; a.Motion != nil {
			j.claimMotion(a.Subject, a.Motion, a.Autonomous)
		}
	}
	if len(played) == 0 {
		return
	}
	j.claimOwn()
	for i := range played {
		if !j.claimed[i] {
			j.unasked(&played[i])
		}
	}
}

// claimDescription handles the motion with which g was made.
func (j *judge) claimDescription(g sim.GUID, hidden bool) {
	if d := j.Permits.Step.Last.Description(); !hidden && d != nil && d.Object == g {
		if d.Physics.Movement != nil {
			j.claimMotion(g, d.Physics.Movement, d.Physics.Autonomous != 0)
		}
		return
	}
	if j.Mirror.Get(g) != nil {
		j.bodies.Ensure(g).gate.unsure = true
	}
	for i := range j.Report.Played {
		j.claimed[i] = j.claimed[i] || j.Report.Played[i].Object == g
	}
}

func (j *judge) claimMotion(g sim.GUID, m *wire.MovementBody, autonomous bool) {
	own := g == j.Mirror.Player
	if m.Type != wire.Interpreted || own && autonomous {
		return
	}
	if i := j.next(g, false); i >= 0 && plays(&j.Report.Played[i], m.State.Forward) {
		j.claimed[i] = true
	}
	if len(m.State.Actions) == 0 {
		return
	}
	gate := &actionGate{unsure: true}
	if j.Mirror.Get(g) != nil {
		gate = &j.bodies.Ensure(g).gate
	}
	for _, action := range m.State.Actions {
		stamp := action.Stamp & actionStampMask
		if own && action.Autonomous || !gate.unsure && !gate.admits(stamp) {
			continue
		}
		gate.stamp = stamp
		if i := j.next(g, true); i >= 0 {
			if p := &j.Report.Played[i]; p.Stamp&actionStampMask == stamp && plays(p, action.Command) {
				j.claimed[i], gate.unsure = true, false
			}
		}
	}
}

// claimOwn allows the player's emotes, and the actions of a recorded MoveToState (OBS-4).
func (j *judge) claimOwn() {
	for i := range j.Steps {
		count := 0
		switch step := &j.Steps[i]; {
		case step.Kind == sim.StepInput && step.Input.Kind == sim.InputEmote:
			count = 1
		case step.Kind == sim.StepOut:
			if m, ok := step.Message.Body.(*wire.MoveToState); ok {
				count = len(m.State.Actions)
			}
		}
		for ; count > 0; count-- {
			if next := j.next(j.Mirror.Player, true); next >= 0 {
				j.claimed[next] = true
			}
		}
	}
	if j.phase == several && j.steered {
		// Emotes between the server's actions leave no way to pair them in order.
		for i := range j.Report.Played {
			p := &j.Report.Played[i]
			j.claimed[i] = j.claimed[i] || p.Listed && p.Object == j.Mirror.Player
		}
	}
}

// next returns the index of the first unclaimed action or forward command of g, or -1.
func (j *judge) next(g sim.GUID, listed bool) int {
	for i := range j.Report.Played {
		if p := &j.Report.Played[i]; !j.claimed[i] && p.Object == g && p.Listed == listed {
			return i
		}
	}
	return -1
}

// plays reports whether p is the command on the wire. One that no catalog lists resolves to 0 (CAT-1).
func plays(p *sim.Played, word wire.ShortCommand) bool {
	return p.Command == 0 || p.Command.Short() == word
}

// unasked words the fault of something played that nothing allowed.
func (j *judge) unasked(p *sim.Played) {
	g := p.Object
	for _, a := range j.Permits.Step.Accepted {
		if a.Subject != g || a.Motion == nil || !p.Listed {
			continue
		}
		for _, action := range a.Motion.State.Actions {
			switch {
			case action.Stamp&actionStampMask != p.Stamp&actionStampMask || !plays(p, action.Command):
			case g == j.Mirror.Player && (action.Autonomous || a.Autonomous):
				j.fault(rule.FreshActions, g, "autonomous", "the player played %v with stamp %d, which is the echo of its own action", p.Command, p.Stamp)
				return
			default:
				j.fault(rule.FreshActions, g, "stamp", "%v played %v with stamp %d, which is not newer than its stored %d",
					g, p.Command, p.Stamp, j.bodies.Ensure(g).gate.stamp)
				return
			}
		}
	}
	j.fault(rule.FreshActions, g, "played", "%v played %v, which the server did not send", g, p.Command)
}
