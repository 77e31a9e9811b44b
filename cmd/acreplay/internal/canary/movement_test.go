package canary_test

import (
	"math"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	waveCommand sim.Command = 0x13000087

	later       = "wait 3s\nUseDone\n"
	rivalTurns  = "UpdateMotion guid=rival motion=TurnToHeading heading=45 stamp=1\n" + later
	ownPosition = "UpdatePosition guid=player cell=0xA9B4001F origin=85,150,94 stamp=1"
)

// steered is a movement input, before which another client's log may yet prove to be a recording.
var steered = simtest.Tap("run")

// movementCanaries are for the rules on a client's movement.
var movementCanaries = []canary{
	{"object-clock", fails, "quantum", "a short quantum", inArena(later, everyTick(func(t *sim.Tick) { t.Shortest = 0.0333 }))},
	{"object-clock", fails, "quantum", "a long quantum", inArena(later, everyTick(func(t *sim.Tick) { t.Longest = 0.2001 }))},
	{"object-clock", fails, "quanta", "eleven quanta", inArena(later, everyTick(func(t *sim.Tick) { t.Quanta = 11 }))},
	{"object-clock", fails, "remainder", "a whole quantum left over", inArena(later, everyTick(func(t *sim.Tick) { t.Remainder = 0.034 }))},
	{"object-clock", fails, "elapsed", "time from nowhere", inArena(later, everyTick(func(t *sim.Tick) { t.Remainder += 2e-6 }))},
	{"object-clock", fails, "remainder", "a remainder from nowhere", inArena(later, everyTick(func(t *sim.Tick) { t.Carried, t.Dropped = 0.01, 0.01 }))},
	{"valid-position", fails, "origin", "outside its cell", inArena(later, after(sim.StepAdvance, rival, func(o *sim.Object) { o.Origin[0] = 96.01 }))},
	{"valid-position", fails, "origin", "not a number", inArena(later, after(sim.StepAdvance, rival, func(o *sim.Object) { o.Origin[2] = float32(math.NaN()) }))},
	{"valid-position", fails, "cell", "no cell", inArena(later, after(sim.StepAdvance, rival, func(o *sim.Object) { o.Cell = 0xA9B40041 }))},
	{"valid-position", fails, "rotation", "a long quaternion", inArena(later, after(sim.StepAdvance, rival, func(o *sim.Object) { o.Rotation[0] = 1.001 }))},
	{"one-position-frame", fails, "cell", "another cell",
		inArena(simtest.Press("forward"), simtest.Resend(func(m *wire.MoveToState) bool { m.Position.Cell++; return true }))},
	{"one-position-frame", fails, "rotation", "another heading",
		inArena(simtest.JumpDown+simtest.JumpUp, simtest.Resend(func(m *wire.Jump) bool { m.Position.Rotation = wire.Quat{0, 0, 0, 1}; return true }))},
	{"one-heading", fails, "rotation", "a key turns at once", inArena(simtest.Press("turn_right"), after(sim.StepInput, player, faceEast))},
	{"one-heading", fails, "rotation", "time alone turns", inArena(steered+later, after(sim.StepAdvance, player, faceEast))},
	{"one-heading", fails, "rotation", "a force position turns", inArena(steered+ownPosition+" force_position=1", after(sim.StepIn, player, faceEast))},
	{"one-velocity-writer", fails, "velocity", "a state writes velocity",
		fromLastLine(looseBow+"SetState guid=bow state=0x8 stamp=1", edit(bow, func(o *sim.Object) { o.Velocity[0] = 1 }))},
	{"one-velocity-writer", fails, "velocity", "an appearance writes velocity",
		fromLastLine(looseBow+"ObjDescEvent guid=bow appearance=1 stamp=1", edit(bow, func(o *sim.Object) { o.Velocity[0] = 1 }))},
	{"one-velocity-writer", fails, "velocity", "a position writes velocity",
		fromLastLine(looseBow+bowPosition+"stamp=1", edit(bow, func(o *sim.Object) { o.Velocity[0] = 1 }))},
	{"one-velocity-writer", fails, "velocity", "a key writes velocity",
		inArena(simtest.Press("forward"), after(sim.StepInput, player, func(o *sim.Object) { o.Velocity[1] = 4 }))},
	{"one-velocity-writer", fails, "velocity", "the player takes a VectorUpdate",
		inArena("VectorUpdate guid=player velocity=0,4,0 stamp=1", after(sim.StepIn, player, func(o *sim.Object) { o.Velocity[1] = 4 }))},
	{"echo-ignored", fails, "origin", "an ordinary position moves", inArena(ownPosition, after(sim.StepIn, player, func(o *sim.Object) { o.Origin[0] = 85 }))},
	{"echo-ignored", fails, "motion", "a rejected motion moves",
		inArena("UpdateMotion guid=player forward=WalkForward", after(sim.StepIn, player, func(o *sim.Object) { o.Motion.Forward.Command = wire.WalkForward }))},
	{"motion-as-sent", fails, "forward", "a run at rate 1",
		inArena(simtest.Press("forward"), after(sim.StepInput, player, func(o *sim.Object) { o.Motion.Forward.Speed = 1 })).exactOnly()},
	{"motion-as-sent", fails, "turn", "left for right",
		inArena(simtest.Press("turn_left"), after(sim.StepInput, player, func(o *sim.Object) { o.Motion.Turn.Speed = 1.5 }))},
	{"motion-as-sent", fails, "node", "a move goes on",
		inArena(simtest.Press("forward"), after(sim.StepInput, player, func(o *sim.Object) { o.Motion.Node = sim.WalkNode }))},
	{"position-cadence", fails, "undue", "a heartbeat", inArena(steered+later, alsoSend(sim.StepEndFrame, positionReport))},
	{"position-cadence", fails, "early", "an answer to a position", inArena(steered+ownPosition, alsoSend(sim.StepIn, positionReport))},
	{"position-cadence", fails, "origin", "no report on the move",
		inArena(simtest.Press("forward")+later, simtest.Resend(func(*wire.AutonomousPosition) bool { return false }))},
	{"pose-published", fails, "rotation", "no report at rest",
		inArena(simtest.Tap("turn_left")+later, simtest.Resend(func(*wire.AutonomousPosition) bool { return false }))},
	{"mouse-turn", fails, "turn", "a fast turn",
		inArena(simtest.LookOn+simtest.MouseSweep, simtest.Resend(func(m *wire.MoveToState) bool { m.State.Turn.Speed = 1.6; return true }))},
	{"mouse-turn", fails, "turn", "a walking turn",
		inArena(simtest.LookOn+simtest.MouseSweep, simtest.Resend(func(m *wire.MoveToState) bool { m.State.Turn.HoldKey = wire.HoldNone; return true }))},
	{"mouse-turn", fails, "interval", "a report every frame",
		inArena(simtest.LookOn+later, alsoSend(sim.StepAdvance, func(p wire.Position) wire.Body { return &wire.MoveToState{State: wire.IdleRaw(), Position: p} }))},
	{"fresh-actions", fails, "autonomous", "the echo of an action",
		inArena("UpdateMotion guid=player actions=Wave:1:1:true stamp=1", alsoPlay(sim.Played{Object: player, Command: waveCommand, Listed: true, Stamp: 1}))},
	{"fresh-actions", fails, "stamp", "half way round",
		inArena("UpdateMotion guid=rival actions=Wave:16384 stamp=1", alsoPlay(sim.Played{Object: rival, Command: waveCommand, Listed: true, Stamp: 16384}))},
	{"fresh-actions", fails, "played", "an event animates", inArena("CommenceAttack", alsoPlay(sim.Played{Object: player, Command: waveCommand}))},
	{"attack-stops", fails, "rotation", "a turn to the target", inArena(simtest.MeleeMode+simtest.AttackDown, func(step *sim.Step, r *sim.Report) {
		if step.Kind == sim.StepInput && step.Input.Kind == sim.InputAttack {
			faceEast(r.Object(player))
		}
	})},
	{"turn-ends", fails, "node", "a turn without end", inArena(steered+rivalTurns, neverEndingTurn)},
	{"turn-ends", fails, "rotation", "a turn beyond its end", inArena(steered+rivalTurns, after(sim.StepAdvance, rival, func(o *sim.Object) {
		if o.Motion.Node == sim.NoNode && o.Rotation[0] != 1 {
			faceEast(o)
		}
	}))},
	{"body-bounds", fails, "velocity", "too fast", inArena(later, after(sim.StepAdvance, rival, func(o *sim.Object) { o.Velocity = [3]float32{40, 34, 0} }))},
	{"body-bounds", fails, "ground", "under ground", inArena(later, after(sim.StepAdvance, rival, func(o *sim.Object) { o.Origin[2] -= 0.001 })).exactOnly()},
	{"body-bounds", fails, "grounded", "standing on air", inArena(later, after(sim.StepAdvance, rival, func(o *sim.Object) { o.Origin[2] += 0.001 })).exactOnly()},
	{"one-jump", fails, "count", "a jump on the press", inArena(simtest.JumpDown, alsoSend(sim.StepInput, jumpReport))},
	{"one-jump", fails, "refused", "a jump with no charge", inArena(simtest.JumpUp, alsoSend(sim.StepInput, jumpReport)).exactOnly()},
	{"one-jump", fails, "missing", "a jump kept quiet", inArena(simtest.JumpDown+simtest.JumpUp, simtest.Resend(func(*wire.Jump) bool { return false }))},
	{"keys-as-held", fails, "forward", "opposite keys cancel", inArena(simtest.Press("forward")+simtest.Press("backward"), simtest.Resend(func(m *wire.MoveToState) bool {
		if m.State.Forward.Command == wire.WalkBackwards {
			m.State.Forward.Command = wire.Ready
		}
		return true
	}))},
	{"keys-as-held", fails, "sidestep", "a remapped key walks",
		inArena(simtest.Press("run")+simtest.Press("turn_left")+simtest.LookOn, simtest.Resend(func(m *wire.MoveToState) bool { m.State.Sidestep.HoldKey = wire.HoldInvalid; return true })).exactOnly()},
}
