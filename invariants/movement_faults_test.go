package invariants_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

type tampering = func(*sim.Step, *sim.Report)

// after changes the object g in the report of each step of a kind.
func after(kind sim.StepKind, g sim.GUID, change func(*sim.Object)) tampering {
	return func(step *sim.Step, r *sim.Report) {
		if step.Kind == kind {
			change(r.Object(g))
		}
	}
}

func everyTick(change func(*sim.Tick)) tampering {
	return func(_ *sim.Step, r *sim.Report) {
		for i := range r.Ticks {
			change(&r.Ticks[i])
		}
	}
}

// resend changes a copy of each sent message of type T, or leaves it out on a false.
func resend[T any, P interface {
	*T
	wire.Body
}](change func(P) bool) tampering {
	return func(_ *sim.Step, r *sim.Report) {
		var kept []sim.Sent
		for _, s := range r.Sent {
			if body, ok := wire.Of(wire.Out, s.Message).Body.(P); ok {
				copied := *body
				if !change(&copied) {
					continue
				}
				s.Message = wire.New(P(&copied))
			}
			kept = append(kept, s)
		}
		r.Sent = kept
	}
}

// alsoSend adds a message about the player to the report of each step of a kind.
func alsoSend(kind sim.StepKind, build func(wire.Position) wire.Body) tampering {
	return func(step *sim.Step, r *sim.Report) {
		if o := r.Object(player); step.Kind == kind {
			body := build(wire.Position{Cell: o.Cell, Origin: o.Origin, Rotation: o.Rotation})
			r.Sent = append(slices.Clone(r.Sent), sim.Sent{Step: r.Step - 1, Message: wire.New(body)})
		}
	}
}

func positionReport(p wire.Position) wire.Body { return &wire.AutonomousPosition{Position: p} }

func jumpReport(p wire.Position) wire.Body { return &wire.Jump{Position: p} }

func alsoPlay(p sim.Played) tampering {
	return func(step *sim.Step, r *sim.Report) {
		if step.Kind == sim.StepIn {
			r.Played = append(r.Played, p)
		}
	}
}

func faceEast(o *sim.Object) { o.Rotation = [4]float32{math.Sqrt2 / 2, 0, 0, -math.Sqrt2 / 2} }

const (
	waveCommand sim.Command = 0x13000087
	rivalTurns              = "UpdateMotion guid=rival motion=TurnToHeading heading=45 stamp=1\n" + later
	ownPosition             = "UpdatePosition guid=player cell=0xA9B4001F origin=85,150,94 stamp=1"
)

var movementFaults = []struct {
	// name starts with the id of the rule, and field ends the finding's cause.
	name, script, field string
	tamper              tampering
}{
	{"SIM-1 a short quantum", later, "quantum", everyTick(func(t *sim.Tick) { t.Shortest = 0.0333 })},
	{"SIM-1 a long quantum", later, "quantum", everyTick(func(t *sim.Tick) { t.Longest = 0.2001 })},
	{"SIM-1 eleven quanta", later, "quanta", everyTick(func(t *sim.Tick) { t.Quanta = 11 })},
	{"SIM-1 a whole quantum left over", later, "remainder", everyTick(func(t *sim.Tick) { t.Remainder = 0.034 })},
	{"SIM-1 time from nowhere", later, "elapsed", everyTick(func(t *sim.Tick) { t.Remainder += 2e-6 })},
	{"SIM-1 a remainder from nowhere", later, "remainder", everyTick(func(t *sim.Tick) { t.Carried, t.Dropped = 0.01, 0.01 })},
	{"SIM-2 outside its cell", later, "origin", after(sim.StepAdvance, rival, func(o *sim.Object) { o.Origin[0] = 96.01 })},
	{"SIM-2 not a number", later, "origin", after(sim.StepAdvance, rival, func(o *sim.Object) { o.Origin[2] = float32(math.NaN()) })},
	{"SIM-2 no cell", later, "cell", after(sim.StepAdvance, rival, func(o *sim.Object) { o.Cell = 0xA9B40041 })},
	{"SIM-2 a long quaternion", later, "rotation", after(sim.StepAdvance, rival, func(o *sim.Object) { o.Rotation[0] = 1.001 })},
	{"SIM-3 another cell", press("forward"), "cell", resend(func(m *wire.MoveToState) bool { m.Position.Cell++; return true })},
	{"SIM-3 the other sign", jumpDown + jumpUp, "rotation", resend(func(m *wire.Jump) bool { m.Position.Rotation[0] = -1; return true })},
	{"SIM-4 a key turns at once", press("turn_right"), "rotation", after(sim.StepInput, player, faceEast)},
	{"SIM-4 time alone turns", later, "rotation", after(sim.StepAdvance, player, faceEast)},
	{"SIM-4 a force position turns", ownPosition + " force_position=1", "rotation", after(sim.StepIn, player, faceEast)},
	{"SIM-5 a key writes velocity", press("forward"), "velocity", after(sim.StepInput, player, func(o *sim.Object) { o.Velocity[1] = 4 })},
	{"SIM-5 the player takes a VectorUpdate", "VectorUpdate guid=player velocity=0,4,0 stamp=1", "velocity",
		after(sim.StepIn, player, func(o *sim.Object) { o.Velocity[1] = 4 })},
	{"SIM-6 an ordinary position moves", ownPosition, "origin", after(sim.StepIn, player, func(o *sim.Object) { o.Origin[0] = 85 })},
	{"SIM-6 a rejected motion moves", "UpdateMotion guid=player forward=WalkForward", "motion",
		after(sim.StepIn, player, func(o *sim.Object) { o.Motion.Forward.Command = wire.WalkForward })},
	{"SIM-7 a run at rate 1", press("forward"), "forward", after(sim.StepInput, player, func(o *sim.Object) { o.Motion.Forward.Speed = 1 })},
	{"SIM-7 left for right", press("turn_left"), "turn", after(sim.StepInput, player, func(o *sim.Object) { o.Motion.Turn.Speed = 1.5 })},
	{"SIM-7 a move goes on", press("forward"), "node", after(sim.StepInput, player, func(o *sim.Object) { o.Motion.Node = sim.WalkNode })},
	{"SIM-8 a heartbeat", later, "undue", alsoSend(sim.StepEndFrame, positionReport)},
	{"SIM-8 an answer to a position", ownPosition, "early", alsoSend(sim.StepIn, positionReport)},
	{"SIM-8 no report on the move", press("forward") + later, "origin", resend(func(*wire.AutonomousPosition) bool { return false })},
	{"SIM-9 no report at rest", tap("turn_left") + later, "rotation", resend(func(*wire.AutonomousPosition) bool { return false })},
	{"SIM-10 a fast turn", lookOn + mouseSweep, "turn", resend(func(m *wire.MoveToState) bool { m.State.Turn.Speed = 1.6; return true })},
	{"SIM-10 a walking turn", lookOn + mouseSweep, "turn", resend(func(m *wire.MoveToState) bool { m.State.Turn.HoldKey = wire.HoldNone; return true })},
	{"SIM-10 a report every frame", lookOn + later, "interval",
		alsoSend(sim.StepAdvance, func(p wire.Position) wire.Body { return &wire.MoveToState{State: wire.IdleRaw(), Position: p} })},
	{"SIM-11 the echo of an action", "UpdateMotion guid=player actions=Wave:1:1:true stamp=1", "autonomous",
		alsoPlay(sim.Played{Object: player, Command: waveCommand, Listed: true, Stamp: 1})},
	{"SIM-11 half way round", "UpdateMotion guid=rival actions=Wave:16384 stamp=1", "stamp",
		alsoPlay(sim.Played{Object: rival, Command: waveCommand, Listed: true, Stamp: 16384})},
	{"SIM-11 an event animates", "CommenceAttack", "played", alsoPlay(sim.Played{Object: player, Command: waveCommand})},
	{"SIM-12 a turn to the target", meleeMode + attackDown, "rotation", func(step *sim.Step, r *sim.Report) {
		if step.Kind == sim.StepInput && step.Input.Kind == sim.InputAttack {
			faceEast(r.Object(player))
		}
	}},
	{"SIM-13 a turn without end", rivalTurns, "node", neverEnding()},
	{"SIM-13 a turn beyond its end", rivalTurns, "rotation", after(sim.StepAdvance, rival, func(o *sim.Object) {
		if o.Motion.Node == sim.NoNode && o.Rotation[0] != 1 {
			faceEast(o)
		}
	})},
	{"SIM-14 too fast", later, "velocity", after(sim.StepAdvance, rival, func(o *sim.Object) { o.Velocity = [3]float32{40, 34, 0} })},
	{"SIM-14 under ground", later, "ground", after(sim.StepAdvance, rival, func(o *sim.Object) { o.Origin[2] -= 0.001 })},
	{"SIM-14 standing on air", later, "grounded", after(sim.StepAdvance, rival, func(o *sim.Object) { o.Origin[2] += 0.001 })},
	{"SIM-15 a jump on the press", jumpDown, "count", alsoSend(sim.StepInput, jumpReport)},
	{"SIM-15 a jump with no charge", jumpUp, "refused", alsoSend(sim.StepInput, jumpReport)},
	{"SIM-15 a jump kept quiet", jumpDown + jumpUp, "missing", resend(func(*wire.Jump) bool { return false })},
	{"SIM-16 opposite keys cancel", press("forward") + press("backward"), "forward", resend(func(m *wire.MoveToState) bool {
		if m.State.Forward.Command == wire.WalkBackwards {
			m.State.Forward.Command = wire.Ready
		}
		return true
	})},
	{"SIM-16 a remapped key walks", press("run") + press("turn_left") + lookOn, "sidestep",
		resend(func(m *wire.MoveToState) bool { m.State.Sidestep.HoldKey = wire.HoldInvalid; return true })},
}

// neverEnding holds the rival in the first turn node that it shows.
func neverEnding() tampering {
	var turning sim.Motion
	return func(step *sim.Step, r *sim.Report) {
		o := r.Object(rival)
		if o.Motion.Node == sim.TurnNode {
			turning = o.Motion
		} else if turning.Node == sim.TurnNode {
			o.Motion = turning
			if step.Kind == sim.StepAdvance && len(r.Ticks) == 1 {
				r.Ticks = append(r.Ticks, r.Ticks[0])
				r.Ticks[1].Object = rival
			}
		}
	}
}

func TestFaultsWithMovement(t *testing.T) {
	for _, f := range movementFaults {
		t.Run(f.name, func(t *testing.T) {
			log := script(t, arena+f.script)
			require.Empty(t, play(t, log, meddle(newCore(t))).Findings, "the script must be fair")

			client := meddle(newCore(t))
			client.tamper = f.tamper
			findings := play(t, log, client).Findings
			require.NotEmpty(t, findings)
			assert.Equal(t, strings.Fields(f.name)[0], ruleID(t, findings[0]), findings[0])
			assert.True(t, strings.HasSuffix(findings[0].Cause, "/"+f.field), "%s: %v", findings[0].Cause, findings[0])
		})
	}
}

func TestRetailsWaysAreAcceptedFromAllButTheCore(t *testing.T) {
	ignore := func(kind sim.InputKind) func(sim.Step) []sim.Step {
		return func(step sim.Step) []sim.Step {
			if step.Kind == sim.StepInput && step.Input.Kind == kind {
				return nil
			}
			return []sim.Step{step}
		}
	}
	for name, c := range map[string]struct {
		script  string
		rewrite func(sim.Step) []sim.Step
		tamper  tampering
	}{
		"the camera orbits": {script: lookOn + press("turn_left") + later, rewrite: ignore(sim.InputMouseLook)},
		"a turn key under mouse look has no hold key": {
			script: press("run") + lookOn + press("turn_left"),
			tamper: resend(func(m *wire.MoveToState) bool { m.State.Sidestep.HoldKey = wire.HoldInvalid; return true }),
		},
		"the run key sends nothing": {
			script: press("forward") + press("run"),
			tamper: resend(func(m *wire.MoveToState) bool { return m.State.HoldKey == wire.HoldRun }),
		},
		"a report comes a frame late": {script: tap("turn_left") + later, rewrite: lateTimers()},
	} {
		t.Run(name, func(t *testing.T) {
			log := script(t, arena+c.script)
			other, core := foreign(newCore(t), 0), meddle(newCore(t))
			other.rewrite, other.tamper, core.rewrite, core.tamper = c.rewrite, c.tamper, c.rewrite, c.tamper
			assert.Empty(t, faultsOf(play(t, log, other)))
			assert.True(t, play(t, log, core).Failed())
		})
	}
}

// lateTimers leaves out the end of the frame in which a second has passed since the last input.
func lateTimers() func(sim.Step) []sim.Step {
	const framesInASecond = 25
	frames := math.MinInt32
	return func(step sim.Step) []sim.Step {
		switch step.Kind {
		case sim.StepInput:
			frames = 0
		case sim.StepEndFrame:
			if frames++; frames == framesInASecond+1 {
				return nil
			}
		default:
		}
		return []sim.Step{step}
	}
}

func TestReportingAClockDoesNotMakeAClientTheCore(t *testing.T) {
	log := script(t, arena+tap("turn_left")+later)
	for _, exact := range []bool{false, true} {
		other := meddle(newCore(t))
		other.hello.Reference, other.hello.Exact, other.rewrite = false, exact, lateTimers()
		broken := slices.ContainsFunc(play(t, log, other).Findings, func(f invariants.Finding) bool { return f.Rule == "pose-published" })
		assert.Equal(t, exact, broken, "with exact %t", exact)
	}
}
