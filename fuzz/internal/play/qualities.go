package play

import (
	"slices"

	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// qualityTurns are for the sessions that are about the player's own state.
var qualityTurns = func() []turn {
	all := []turn{
		{take: (*Generator).cast},
		{take: (*Generator).changeMode},
		{take: func(g *Generator) { g.server.Happen(world.OwnDeath, g.now) }},
		{needs: []sim.InputKind{sim.InputUse}, outs: []string{"Use"}, take: (*Generator).openChest},
	}
	for c := range world.Change(world.Changes) {
		all = append(all, turn{take: func(g *Generator) { g.server.Change(c, g.now) }})
	}
	return all
}()

// addQualities makes one session in four about the player's own state too, if the client reports any of that.
// The others stay as they are, so that the search for all else loses little.
func (g *Generator) addQualities(s *swarm) {
	if !drive.Knows(&g.hello, wire.QualityAdapters) || !g.oneIn(4) {
		return
	}
	s.server.Qualities, s.server.Relogs = true, g.oneIn(6)
	for _, t := range qualityTurns {
		if g.suits(t) && g.oneIn(2) {
			s.kinds = append(s.kinds, t)
		}
	}
}

// relog ends the player's first stay and begins the second. Nothing is under way across either moment, as between two connections.
func (g *Generator) relog() {
	g.playAll()
	g.server.LogOut(g.now)
	g.playAll()
	g.actions = 0
	g.server.LogIn(g.now)
}

// cast casts a spell, and at times another before the first is answered.
func (g *Generator) cast() {
	for range 1 + g.rng.IntN(2) {
		spell := &wire.CastSpell{Spell: 2}
		if g.oneIn(2) {
			spell.IsTargeted, spell.Target = true, g.server.Player()
		}
		g.request(spell)
	}
}

// changeMode goes into combat or out of it, by an input if the client takes that.
func (g *Generator) changeMode() {
	switch {
	case slices.Contains(g.hello.Inputs, sim.InputCombatMode):
		g.after(0, &sim.Input{Kind: sim.InputCombatMode})
	case g.server.Fighting():
		g.request(&wire.ChangeCombatMode{Mode: wire.ModePeace})
	default:
		g.request(&wire.ChangeCombatMode{Mode: wire.ModeMelee})
	}
}
