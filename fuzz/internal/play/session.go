// Package play generates sessions: it plays the correct core against the model
// server over a network that reorders, and writes down what the core met.
package play

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// tail is the time left after the last message, for a last position report (SIM-9).
const tail = 1300 * time.Millisecond

// Generator makes one session after another. It is not safe for concurrent use.
type Generator struct {
	// Trace, if set, gets the correct core's account of the session.
	Trace *trace.Trace

	hello sim.Hello
	// suited holds the turns that suit it.
	suited []turn
	core   *sim.Core
	world  world.World
	server *world.Session
	// onSent is the method value sent, made once.
	onSent func(sim.Message)

	rng     *rand.Rand
	swarm   swarm
	network order.Network
	sampler order.Sampler
	forger  order.Forger

	now time.Duration
	// plan holds the inputs to come, and flying the messages under way, both in time order.
	plan, flying []replay.Record
	records      []replay.Record
	steps        []sim.Step
	id           uint32
	// acted is a message to send in the next frame, and actions counts those that the log holds.
	acted   *wire.Message
	actions uint32
}

// New returns a generator of sessions that suit a client with this hello.
func New(hello sim.Hello) *Generator {
	core := drive.CorrectCore()
	g := &Generator{hello: hello, core: core}
	g.network.Suit(hello)
	g.onSent = g.sent
	g.suited = slices.DeleteFunc(slices.Clone(turns), func(t turn) bool { return !g.suits(t) })
	return g
}

// Session returns the records of one session, in their order of arrival, which
// are valid until the next call. All its choices come from rng. With no class, nothing is delayed.
func (g *Generator) Session(rng *rand.Rand, class replay.Order) []replay.Record {
	g.begin(rng, class)
	for range g.swarm.turns {
		g.playUntil(g.now + g.pause())
		g.takeTurn()
	}
	return g.end()
}

func (g *Generator) begin(rng *rand.Rand, class replay.Order) {
	g.rng, g.now, g.id, g.actions = rng, 0, 0, 0
	g.plan, g.flying, g.records = g.plan[:0], g.flying[:0], g.records[:0]
	g.pickSwarm()
	g.network.Class = class
	g.network.Restart()
	g.sampler = order.NewSampler(rng, class, 20+8*g.swarm.turns)
	g.forger.Restart(rng)
	g.server = g.world.Restart(rng, g.swarm.server)
	g.core.Trace(g.Trace)
	g.run(sim.Step{Kind: sim.StepReset})
	if g.swarm.server.Relogs {
		g.relog()
	}
	g.configure()
}

// lastEventAfter is when a session with no delays gets a last game event, by which time every request is overdue.
const lastEventAfter = 31 * time.Second

func (g *Generator) end() []replay.Record {
	class := g.network.Class
	g.playAll()
	g.tidyUp()
	if class == "" {
		g.server.Heal(g.now + lastEventAfter)
		g.playAll()
	}
	g.now += tail
	g.add(replay.Record{Kind: replay.RecordFrame, Time: g.now, Frames: int64(tail / (100 * time.Millisecond))})
	if class != replay.OrderHostile {
		truth := g.server.Truth()
		for i := range truth {
			g.add(replay.Record{Kind: replay.RecordTruth, Time: g.now, Expected: &truth[i]})
		}
	}
	return g.records
}

// playAll plays on until nothing is planned or under way.
func (g *Generator) playAll() {
	for at, ok := g.nextEvent(); ok; at, ok = g.nextEvent() {
		g.playUntil(at)
	}
}

// nextEvent returns when something is next sent, delivered or input.
func (g *Generator) nextEvent() (time.Duration, bool) {
	at, ok := g.server.Next()
	for _, queue := range [...][]replay.Record{g.plan, g.flying} {
		if len(queue) > 0 && (!ok || queue[0].Time < at) {
			at, ok = queue[0].Time, true
		}
	}
	return at, ok
}

// playUntil plays at least one frame, and on until a time has come.
func (g *Generator) playUntil(until time.Duration) {
	for played := false; !played || g.now < until; played = true {
		length := g.frameLength()
		at, ok := g.nextEvent()
		if !ok || at > until {
			at = until
		}
		if idle := int64((at - g.now - 1) / length); idle > 0 {
			g.now += time.Duration(idle) * length
			g.add(replay.Record{Kind: replay.RecordFrame, Time: g.now, Frames: idle})
			g.run(sim.Step{Kind: sim.StepIdle, Length: length, Frames: idle})
		} else {
			g.frame(length)
		}
	}
}

func (g *Generator) frame(length time.Duration) {
	// Times are whole milliseconds, so this is the first that belongs to the frame.
	start, end := g.now+time.Millisecond, g.now+length
	for len(g.plan) > 0 && g.plan[0].Time <= end {
		input := g.plan[0].Input
		g.plan = slices.Delete(g.plan, 0, 1)
		g.add(replay.Record{Kind: replay.RecordInput, Time: start, Input: input, Op: g.server.NextOp()})
		g.run(sim.Step{Kind: sim.StepInput, Input: input})
	}
	for sent, ok := g.server.Take(end); ok; sent, ok = g.server.Take(end) {
		g.launch(sent)
	}
	g.steps = append(g.steps[:0], sim.Step{Kind: sim.StepAdvance, Length: length})
	arrived := 0
	for ; arrived < len(g.flying) && g.flying[arrived].Time <= end; arrived++ {
		r := &g.flying[arrived]
		g.steps = append(g.steps, sim.Step{Kind: sim.StepIn, Message: r.Message, ID: r.ID})
	}
	if g.acted != nil {
		g.steps = slices.Insert(g.steps, 1, sim.Step{Kind: sim.StepOut, Message: g.acted})
		g.server.Receive(g.acted, end)
		g.acted = nil
	}
	g.records, g.flying = append(g.records, g.flying[:arrived]...), slices.Delete(g.flying, 0, arrived)
	g.now = end
	g.add(replay.Record{Kind: replay.RecordFrame, Time: end})
	g.steps = append(g.steps, sim.Step{Kind: sim.StepEndFrame})
	g.run(g.steps...)
}

// launch puts a message on the network.
func (g *Generator) launch(sent world.Sent) {
	copies := [2]*wire.Message{sent.Message}
	if g.network.Class == replay.OrderHostile {
		copies = g.forger.Tamper(sent.Message)
	}
	for _, m := range copies {
		if m != nil {
			wish := g.sampler.Delay(m, sent.Time)
			if sent.WorthDelaying && g.oneIn(2) {
				wish = time.Second
			}
			if g.network.Class == "" {
				wish, sent.Time = 0, max(sent.Time, g.now+time.Millisecond)
			}
			delay := g.network.Admit(m, sent.Time, wish)
			g.id++
			g.flying = insert(g.flying, replay.Record{Kind: replay.RecordIn, Time: sent.Time + delay, Delay: delay, Message: m, ID: g.id, Op: sent.Op})
		}
	}
}

// insert adds r to records in time order, after those of its own time.
func insert(records []replay.Record, r replay.Record) []replay.Record {
	at := len(records)
	for at > 0 && records[at-1].Time > r.Time {
		at--
	}
	return slices.Insert(records, at, r)
}

func (g *Generator) add(r replay.Record) {
	g.id++
	r.ID = g.id
	g.records = append(g.records, r)
}

func (g *Generator) run(steps ...sim.Step) {
	_ = g.core.Drive(steps, g.onSent) // no session comes near the core's limits
}

// sent passes a message of the core's to the server. A request also goes into
// the log, where it stands in for its input with a client that takes none.
func (g *Generator) sent(message sim.Message) {
	m := message
	if last := &g.records[len(g.records)-1]; last.Kind == replay.RecordInput && last.Input.Item != 0 {
		g.actions++
		g.add(replay.Record{Kind: replay.RecordOut, Time: last.Time, Op: last.Op, Message: wire.NewAction(g.actions, m.Body)})
	}
	g.server.Receive(m, g.now)
}
