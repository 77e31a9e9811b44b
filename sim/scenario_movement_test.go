package sim_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// movementCommand runs the commands of the movement stories:
//
//	enter FIELDS       logs in at 10,10,0 with gravity, and passes over the first position report
//	spawn NAME FIELDS  creates a creature at 20,10,0; in both, FIELDS override these defaults
//	press KEY, release KEY   a movement key, or "jump", "mouse_look" or "attack" (pressed with a target)
//	autorun, emote NAME, mode MODE, set "SETTING": VALUE, ...
//	mouse DX FRAMES    moves the mouse in each of these frames
//	advance SECONDS    one advance of any length; "end" ends the frame
//	idle FRAMES        empty frames as one step
func (s *story) movementCommand(verb, rest string) error {
	first, more, _ := strings.Cut(rest, " ")
	switch verb {
	case "enter":
		defer s.forget()
		return errors.Join(s.command("in PlayerCreate guid=player"), s.create("player", rest, "behavior=Player origin=10,10,0"),
			s.command("in PlayerDescription"), s.command("end"))
	case "spawn":
		return s.create(first, more, "origin=20,10,0")
	case "press", "release":
		return s.edge(first, more, verb == "press")
	case "autorun":
		return s.input(`{"kind": "autorun"}`)
	case "emote":
		return s.input(fmt.Sprintf(`{"kind": "emote", "command": %q}`, rest))
	case "mode":
		return s.input(fmt.Sprintf(`{"kind": "combat_mode", "mode": %q}`, rest))
	case "set":
		return s.input(`{"kind": "settings", "settings": {` + rest + `}}`)
	case "mouse":
		var frames int
		_, err := fmt.Sscan(more, &frames)
		for range frames {
			err = errors.Join(err, s.input(`{"kind": "mouse", "dx": `+first+`}`), s.command("wait 0.04"))
		}
		return err
	case "advance":
		length, err := time.ParseDuration(rest + "s")
		s.inner.Advance(length)
		return errors.Join(err, s.run(sim.Step{Kind: sim.StepAdvance, Length: length}))
	case "end":
		return s.run(sim.Step{Kind: sim.StepEndFrame})
	case "idle":
		var frames int64
		_, err := fmt.Sscan(rest, &frames)
		s.inner.Advance(time.Duration(frames) * storyFrame)
		return errors.Join(err, s.run(sim.Step{Kind: sim.StepIdle, Length: storyFrame, Frames: frames}))
	}
	return fmt.Errorf("unknown command %q", verb)
}

func (s *story) create(name, fields, defaults string) error {
	for _, field := range strings.Fields(defaults + " type=Creature state=Gravity cell=0xA9B40001") {
		if key, _, _ := strings.Cut(field, "="); !strings.Contains(" "+fields, " "+key+"=") {
			fields += " " + field
		}
	}
	return s.command("in CreateObject guid=" + name + " " + fields)
}

func (s *story) edge(key, target string, down bool) error {
	switch {
	case target != "":
		return s.input(fmt.Sprintf(`{"kind": %q, "down": %t, "target": %q}`, key, down, target))
	case key == "jump", key == "mouse_look", key == "attack":
		return s.input(fmt.Sprintf(`{"kind": %q, "down": %t}`, key, down))
	}
	return s.input(fmt.Sprintf(`{"kind": "key", "key": %q, "down": %t}`, key, down))
}

// hearMessage notes a sent message for the expectations "order", "bytes", "mts", "ap" and "jump".
func (s *story) hearMessage(body wire.Body, line string, bytes []byte) {
	name, _, _ := strings.Cut(line, " ")
	sample := func(short string, p wire.Position, stamps wire.PlayerStamps) map[string]any {
		name = short
		fields := map[string]any{
			"cell": p.Cell, "origin": rounded(p.Origin[:]...), "heading": headingOf(p.Rotation),
			"stamps": fmt.Sprintf("%d,%d,%d,%d", stamps.Instance, stamps.ServerControl, stamps.Teleport, stamps.ForcePosition),
		}
		s.samples[strings.ToLower(short)] = fields
		return fields
	}
	switch m := body.(type) {
	case *wire.MoveToState:
		f, raw := sample("MTS", m.Position, m.Stamps), &m.State
		f["contact"], f["hold"], f["style"] = m.Contact, holdNames[raw.HoldKey], raw.Stance
		f["forward"], f["sidestep"], f["turn"] = rawAxisText(raw.Forward), rawAxisText(raw.Sidestep), rawAxisText(raw.Turn)
		var actions []string
		for _, a := range raw.Actions {
			actions = append(actions, fmt.Sprintf("%v:%d", a.Command, a.Stamp))
		}
		f["actions"] = orNone(actions, ",")
	case *wire.AutonomousPosition:
		sample("AP", m.Position, m.Stamps)["contact"] = m.Contact
	case *wire.Jump:
		f := sample("Jump", m.Position, m.Stamps)
		f["extent"], f["velocity"] = rounded(m.Extent), rounded(m.Velocity[:]...)
	}
	s.heard["order"], s.lastSent = append(s.heard["order"], name), slices.Clone(bytes)
}

// hearMovement notes "played", as NAME:COMMAND[:SPEED][/KIND/ROUTE], and "quanta",
// as NAME:COUNT for each clock that ran, in the order in which they did.
func (s *story) hearMovement(r *sim.Report) {
	for _, p := range r.Played {
		text := s.name(p.Object) + ":" + axisText(sim.Axis{Command: p.Command, Speed: p.Speed})
		if p.Kind != "" {
			text += "/" + p.Kind + "/" + p.Route
		}
		s.heard["played"] = append(s.heard["played"], text)
	}
	for _, tick := range r.Ticks {
		s.heard["quanta"] = append(s.heard["quanta"], fmt.Sprintf("%s:%d", s.name(tick.Object), tick.Quanta))
	}
}

func motionFields(state *sim.State, o *sim.Object) map[string]any {
	m := &o.Motion
	fields := map[string]any{
		"style": m.Style, "forward": axisText(m.Forward), "sidestep": axisText(m.Sidestep), "turn": axisText(m.Turn),
		"grounded": m.Grounded, "ground": rounded(m.Ground), "omega": rounded(m.Omega[:]...), "rotation": rounded(o.Rotation[:]...),
		"stuck": m.Stuck, "interpolating": m.Interpolating, "drawn": "later",
		"node": map[sim.Node]string{sim.NoNode: "none", sim.WalkNode: "walk", sim.TurnNode: "turn:" + rounded(m.Heading)}[m.Node],
	}
	if at, ok := state.Project(o); ok {
		fields["drawn"] = rounded(at[:]...)
	}
	return fields
}

var holdNames = map[wire.HoldKey]string{wire.HoldInvalid: "Invalid", wire.HoldNone: "None", wire.HoldRun: "Run"}

// axisText is "none" or COMMAND[:SPEED], without a speed of 1.
func axisText(a sim.Axis) string {
	switch {
	case a.Command == 0:
		return "none"
	case rounded(a.Speed) == "1":
		return a.Command.String()
	}
	return a.Command.String() + ":" + rounded(a.Speed)
}

// rawAxisText adds @HOLD for an axis that moves with a hold key of its own.
func rawAxisText(a wire.RawAxis) string {
	text := axisText(sim.Axis{Command: a.Command, Speed: a.Speed})
	if a.HoldKey != wire.HoldInvalid && a.Command != 0 && a.Command != wire.Ready {
		text += "@" + holdNames[a.HoldKey]
	}
	return text
}

func headingOf(q [4]float32) string {
	degrees := math.Atan2(-float64(q[3]), float64(q[0])) * 360 / math.Pi
	return rounded(float32(math.Mod(math.Round(degrees*1000)/1000+720, 360)))
}
