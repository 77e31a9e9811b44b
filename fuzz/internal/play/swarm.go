package play

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// swarm is what one session is made of. Each picks a few kinds of turn and
// leaves the others out altogether, which reaches deeper than a little of all.
type swarm struct {
	server world.Config
	turns  int
	kinds  []turn
	// frame is the length of every frame, or 0 for uneven ones; pace bounds the pause between turns.
	frame, pace time.Duration
}

// turn is one thing that the player or the world does.
type turn struct {
	// needs lists the inputs that it gives, and outs the requests that can stand in for them.
	needs []sim.InputKind
	outs  []string
	take  func(*Generator)
	// audience is that of the messages which the client must know, if not all clients do.
	audience wire.Audience
}

var turns = slices.Concat(inventoryTurns(), steeringTurns(), exchangeTurns(), worldTurns())

func inventoryTurns() []turn {
	const wield, put = "GetAndWieldItem", "PutItemInContainer"
	request := func(kind sim.InputKind, outs ...string) turn {
		return turn{needs: []sim.InputKind{kind}, outs: outs, take: func(g *Generator) { g.after(0, g.server.Intent(kind)) }}
	}
	return []turn{
		request(sim.InputUse, wield, put, "Use"),
		request(sim.InputWield, wield, "StackableSplitToWield"),
		request(sim.InputPut, put),
		request(sim.InputDrop, "DropItem"),
		request(sim.InputGive, "GiveObjectRequest"),
		request(sim.InputSplit, "StackableSplitToContainer", "StackableSplitTo3D"),
		request(sim.InputMerge, "StackableMerge"),
		{needs: []sim.InputKind{sim.InputUse}, outs: []string{"Use"}, take: (*Generator).openChest},
		{needs: []sim.InputKind{sim.InputDrop}, outs: []string{"DropItem"}, take: (*Generator).litter},
	}
}

func worldTurns() []turn {
	var all []turn
	for h := range world.Happening(world.Happenings) {
		all = append(all, turn{take: func(g *Generator) { g.happen(h) }})
	}
	return all
}

// happen has the server do something unasked. A stack that changes so while a request is open would be a fault of the server's (LED-3).
// So in a session with no delays, which is the kind that the server is judged on, such a change overlaps no request.
func (g *Generator) happen(h world.Happening) {
	standsAlone := g.network.Class == "" && (h == world.Tinkering || h == world.Purchase)
	if standsAlone {
		g.playAll()
	}
	if g.server.Happen(h, g.now); standsAlone {
		g.playAll()
	}
}

// suits reports whether a turn can be part of the client's sessions. A client that makes
// no requests itself gets the server's side of each, whether or not it is told of the request (VRD-9).
func (g *Generator) suits(t turn) bool {
	if t.audience != wire.NoAdapter && !drive.Knows(&g.hello, t.audience) {
		return false
	}
	lacks := func(kind sim.InputKind) bool { return !slices.Contains(g.hello.Inputs, kind) }
	ignores := func(out string) bool { return g.hello.Outs != nil && !slices.Contains(g.hello.Outs, out) }
	makesRequests := slices.ContainsFunc(g.hello.Inputs, func(kind sim.InputKind) bool { return slices.Contains(requestInputs, kind) })
	return !slices.ContainsFunc(t.needs, lacks) || t.outs != nil && (!makesRequests || !slices.ContainsFunc(t.outs, ignores))
}

var requestInputs = []sim.InputKind{sim.InputUse, sim.InputWield, sim.InputPut, sim.InputDrop, sim.InputGive, sim.InputSplit, sim.InputMerge}

func (g *Generator) pickSwarm() {
	s := swarm{kinds: g.swarm.kinds[:0], turns: 2 + g.rng.IntN(10)}
	s.server = world.Config{
		Retail: g.oneIn(3), Wrapping: g.oneIn(2), Failing: g.oneIn(3), Echoing: g.oneIn(2), Repeating: g.oneIn(2),
		Cramped: g.oneIn(4), Learned: g.oneIn(8),
	}
	s.frame = time.Duration([...]int{0, 0, 17, 40, 100, 200}[g.rng.IntN(6)]) * time.Millisecond
	s.pace = time.Duration([...]int{100, 400, 1200}[g.rng.IntN(3)]) * time.Millisecond
	rarity := 2 + g.rng.IntN(6)
	for _, t := range g.suited {
		if g.oneIn(rarity) {
			s.kinds = append(s.kinds, t)
		}
	}
	if g.addQualities(&s); len(s.kinds) == 0 {
		s.kinds = append(s.kinds, turns[len(turns)-1-g.rng.IntN(world.Happenings)])
	}
	g.swarm = s
}

func (g *Generator) takeTurn() {
	g.tidyUp()
	g.swarm.kinds[g.rng.IntN(len(g.swarm.kinds))].take(g)
}

// tidyUp has the player look for an item that a refusal has moved, so that it and the server agree again.
func (g *Generator) tidyUp() {
	if g.server.Tidying() != nil {
		g.playAll()
		g.after(0, g.server.Tidying())
		g.playAll()
	}
}

// pause returns the time before the next turn. Now and then every timer runs out in one.
func (g *Generator) pause() time.Duration {
	if g.oneIn(40) {
		return 20*time.Second + g.upTo(10*time.Second)
	}
	return g.upTo(g.swarm.pace)
}

// frameLength returns the next frame's. Uneven ones include hitches that the clock discards (CLK-2).
func (g *Generator) frameLength() time.Duration {
	switch {
	case g.swarm.frame != 0:
		return g.swarm.frame
	case g.oneIn(60):
		return g.upTo(3 * time.Second)
	}
	return g.upTo(250 * time.Millisecond)
}

// openChest uses a chest or corpse. A use starts the timers of all that was in
// the last one, and no message stops them (OBJ-14), so the player waits for
// what it took to arrive.
func (g *Generator) openChest() {
	g.playAll()
	if chest := g.server.Chest(g.now); chest != 0 {
		g.after(0, &sim.Input{Kind: sim.InputUse, Item: chest})
		g.playUntil(g.now)
	}
}

// litter drops an item just as one decays. If that is the same item, the answer may come after it has gone.
func (g *Generator) litter() {
	g.after(0, g.server.Intent(sim.InputDrop))
	g.playUntil(g.now)
	g.server.Happen(world.Decay, g.now)
}

func (g *Generator) oneIn(n int) bool { return g.rng.IntN(n) == 0 }

func (g *Generator) upTo(longest time.Duration) time.Duration {
	return time.Duration(1+g.rng.Int64N(longest.Milliseconds())) * time.Millisecond
}
