// Package randomplay makes up play sessions for the core's own tests. A seed
// gives the same steps on every machine and with every version of Go: the
// package has its own random numbers, and rounds every product.
//
//	steps := randomplay.Steps(randomplay.Options{Seed: 7, Frames: 300})
//	err := core.Run(steps, report)
//
// The server that it plays is careless, not faithful: the aim is to reach every
// part of the core, so the invariants need not hold.
package randomplay

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// The cast is small, so that messages and inputs keep meeting the same objects.
const (
	// Player is the guid that logs in.
	Player wire.GUID = 0x50000001
	// FirstObject is the lowest guid of the others, of which there are Objects.
	FirstObject wire.GUID = 0x80000001
	Objects               = creatures + items

	creatures = 4
	items     = 6
	pack      = FirstObject + creatures
)

// Options chooses a session. More Frames only add to its end.
type Options struct {
	Seed   uint64
	Frames int
	// Hostile mixes in NaN, infinities, huge numbers, invalid cells, and huge and negative times.
	Hostile bool
}

type generator struct {
	Options
	state uint64
	steps []sim.Step
	// home is the corner of four landblocks around which the session takes place.
	homeX, homeY int
	stamps       map[wire.GUID]*wire.Stamps
	// events is the number of the last game event, and delayed one that is yet to arrive.
	events  uint32
	delayed *wire.Message
}

// Steps returns a session, from its reset to a last state step.
func Steps(o Options) []sim.Step {
	g := &generator{Options: o, state: o.Seed}
	g.homeX, g.homeY = oneOf(g, 0xA9, 0xA9, 0, 0xFE), oneOf(g, 0xB2, 0xB2, 0, 0xFE)
	g.add(sim.Step{Kind: sim.StepReset})
	g.login()
	// Inputs and recorded messages exclude each other, so few sessions have the latter.
	recorded := g.oneIn(8)
	for range o.Frames {
		g.frame(recorded)
	}
	g.add(sim.Step{Kind: sim.StepState})
	return g.steps
}

func (g *generator) frame(recorded bool) {
	for g.oneIn(4) {
		g.add(sim.Step{Kind: sim.StepInput, Input: g.input()})
	}
	g.add(sim.Step{Kind: sim.StepAdvance, Length: g.length()})
	for g.oneIn(4) {
		g.serverMessage()
	}
	if recorded && g.oneIn(6) {
		g.message(sim.StepOut, wire.NewAction(uint32(len(g.steps)), g.recordedAction()))
	}
	if g.oneIn(1000) {
		g.in(&wire.LogOff{})
		g.login()
	}
	g.add(sim.Step{Kind: sim.StepEndFrame})
	if !g.oneIn(4) {
		g.add(sim.Step{Kind: sim.StepState})
	}
	if g.oneIn(40) {
		g.add(sim.Step{Kind: sim.StepIdle, Length: g.length(), Frames: int64(g.below(oneOf(g, 5, 50, 800)))})
	}
}

func (g *generator) length() time.Duration {
	if g.spoils() {
		return oneOf(g, -1, -time.Hour, math.MinInt64, 0, 1, 1000*time.Hour, oneOf[time.Duration](g, 1<<50, 1<<55, math.MaxInt64))
	}
	if g.oneIn(30) {
		return oneOf(g, 0, 150*time.Microsecond, 200*time.Millisecond, 700*time.Millisecond, 2*time.Second, 7*time.Second)
	}
	return oneOf(g, 40*time.Millisecond, time.Second/30, time.Second/60, time.Duration(g.below(120_000_000)))
}

func (g *generator) add(step sim.Step) { g.steps = append(g.steps, step) }

// message goes by way of the bytes, as a log's messages do.
func (g *generator) message(kind sim.StepKind, m *wire.Message) {
	decoded, _ := wire.Decode(m.Dir, m.Bytes())
	g.add(sim.Step{Kind: kind, ID: uint32(len(g.steps)), Message: decoded})
}

func (g *generator) in(body wire.Body) { g.message(sim.StepIn, wire.New(body)) }

// event sends a game event, now and then after its successor.
func (g *generator) event(body wire.Body) {
	g.events++
	m := wire.NewEvent(Player, g.events, body)
	if g.delayed == nil && g.oneIn(6) {
		g.delayed = m
		return
	}
	g.message(sim.StepIn, m)
	if g.delayed != nil && g.oneIn(2) {
		g.message(sim.StepIn, g.delayed)
		g.delayed = nil
	}
}
