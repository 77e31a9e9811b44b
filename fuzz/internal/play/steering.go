package play

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Every gesture ends: what it presses, it lets go of.
func steeringTurns() []turn {
	needs := func(kinds ...sim.InputKind) []sim.InputKind { return kinds }
	return []turn{
		{needs: needs(sim.InputKey), take: (*Generator).holdKey},
		{needs: needs(sim.InputKey), take: (*Generator).holdKey},
		{needs: needs(sim.InputKey, sim.InputAutorun), take: (*Generator).autorun},
		{needs: needs(sim.InputJump), take: func(g *Generator) { g.hold(sim.Input{Kind: sim.InputJump}) }},
		{needs: needs(sim.InputMouseLook, sim.InputMouse), take: (*Generator).look},
		{needs: needs(sim.InputKey, sim.InputMouseLook, sim.InputMouse), take: func(g *Generator) { g.holdKey(); g.look(); g.holdKey() }},
		{needs: needs(sim.InputKey, sim.InputEmote), take: (*Generator).gesture},
		{needs: needs(sim.InputCombatMode), take: func(g *Generator) { g.after(0, &sim.Input{Kind: sim.InputCombatMode}) }},
		{needs: needs(sim.InputCombatMode, sim.InputAttack), take: (*Generator).attack},
		{needs: needs(sim.InputCombatMode, sim.InputAttack), take: (*Generator).hunt},
	}
}

// after plans an input, if there is one, for a time from now.
func (g *Generator) after(wait time.Duration, input *sim.Input) {
	if input != nil {
		g.plan = insert(g.plan, replay.Record{Time: g.now + wait, Input: input})
	}
}

// hold presses something now and lets go of it later, and returns when.
func (g *Generator) hold(up sim.Input) time.Duration {
	down, held := up, g.upTo(1500*time.Millisecond)
	down.Down = true
	g.after(0, &down)
	g.after(held, &up)
	return held
}

func (g *Generator) holdKey() {
	keys := [...]string{"forward", "forward", "backward", "turn_left", "turn_right", "sidestep_left", "sidestep_right", "run"}
	if !g.server.Strayed() {
		g.hold(sim.Input{Kind: sim.InputKey, Key: keys[g.rng.IntN(len(keys))]})
	}
}

func (g *Generator) autorun() {
	if !g.server.Strayed() {
		g.after(0, &sim.Input{Kind: sim.InputAutorun})
		g.after(g.upTo(1500*time.Millisecond), &sim.Input{Kind: sim.InputKey, Key: "stop", Down: true})
	}
}

// look turns the player with the mouse.
func (g *Generator) look() {
	held, dx := g.hold(sim.Input{Kind: sim.InputMouseLook}), float32(g.rng.IntN(161)-80)
	for at, moves := time.Duration(0), g.rng.IntN(14); moves > 0 && at < held; moves-- {
		g.after(at, &sim.Input{Kind: sim.InputMouse, DX: dx, DY: float32(g.rng.IntN(3))})
		at += max(g.swarm.frame, 40*time.Millisecond)
	}
}

func (g *Generator) gesture() {
	if keys := [...]string{"stop", "crouch", "sit", "sleep"}; g.oneIn(2) {
		g.after(0, &sim.Input{Kind: sim.InputKey, Key: keys[g.rng.IntN(len(keys))], Down: true})
	} else {
		g.after(0, &sim.Input{Kind: sim.InputEmote, Command: "Wave"})
	}
}

func (g *Generator) attack() {
	target := g.server.Enemy(g.now)
	switch {
	case target == 0:
	case !g.server.Fighting():
		g.after(0, &sim.Input{Kind: sim.InputCombatMode})
	default:
		g.hold(sim.Input{Kind: sim.InputAttack, Target: target, Height: uint32(1 + g.rng.IntN(3))})
	}
}

// hunt takes all the steps to an attack in one turn, which few sessions would otherwise come to: an enemy, a stance and a swing.
func (g *Generator) hunt() {
	for range 3 {
		g.playAll()
		g.attack()
	}
}

// configure gives some sessions other settings than the defaults.
func (g *Generator) configure() {
	if !slices.Contains(g.hello.Inputs, sim.InputSettings) || g.oneIn(2) {
		return
	}
	g.after(0, &sim.Input{Kind: sim.InputSettings, Settings: &sim.Settings{
		RunSkill: new(g.rng.IntN(300)), JumpSkill: new(g.rng.IntN(500)), Burden: new(g.rng.IntN(20_000)),
		RunByDefault: new(!g.oneIn(3)), AutoRepeat: new(g.swarm.server.Repeating), AttackPower: new(float32(g.rng.IntN(7)) / 6),
	}})
}
