package play

import (
	"math/rand/v2"
	"time"

	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim/wire"
)

// Pair generates what two players of one model server meet, with nothing delayed. It is not safe for concurrent use.
type Pair [2]*Generator

// pairFrame is the length of both players' frames. A hitch would set their clocks apart.
const pairFrame = 40 * time.Millisecond

// NewPair returns a generator of such sessions.
func NewPair() Pair {
	hello := drive.CorrectCore().Hello()
	return Pair{New(hello), New(hello)}
}

// Sessions returns each player's records, on one clock, and the items and vendors that a planted fault has struck.
// The records are valid until the next call.
func (p Pair) Sessions(rng *rand.Rand, fault world.Fault) (records [2][]replay.Record, spoiled []wire.GUID) {
	for i, g := range p {
		g.Fault, g.second = fault, i == 1
		g.begin(rng, "")
		g.swarm.frame = pairFrame
	}
	world.Pair(&p[0].server, &p[1].server)
	for range p[0].swarm.turns {
		first := rng.IntN(2)
		pair := Pair{p[first], p[1-first]}
		pair.meet()
		[...]func(Pair){Pair.give, Pair.trade, Pair.contest, Pair.part}[rng.IntN(4)](pair)
	}
	p.keepPace()
	for i, g := range p {
		records[i], spoiled = g.end(), append(spoiled, g.server.Spoiled...)
	}
	return records, spoiled
}

// keepPace plays both players until all is quiet, and their clocks agree.
func (p Pair) keepPace() {
	for _, g := range p {
		g.playAll()
		g.tidyUp()
	}
	latest := max(p[0].now, p[1].now)
	for _, g := range p {
		g.playUntil(latest)
	}
}

func (p Pair) meet() {
	p.keepPace()
	for _, g := range p {
		g.server.Meet(g.now)
	}
	p.keepPace()
}

// part has each player take a turn by itself.
func (p Pair) part() {
	for _, g := range p {
		g.takeTurn()
		g.playAll()
		g.playUntil(g.now + windowEnds)
	}
}

func (p Pair) give() {
	if gift := p[0].server.Gift(); gift != nil {
		p[0].act(gift)
	}
}

func (p Pair) trade() {
	g := p[0]
	g.act(&wire.OpenTradeNegotiations{Partner: p[1].server.Player()})
	for range 1 + g.rng.IntN(3) {
		p.keepPace()
		p[g.rng.IntN(2)].offer()
	}
	for i := range 2 - g.rng.IntN(4)/3 {
		p.keepPace()
		p[i].act(&wire.AcceptOffer{Partner: p[1-i].server.Player(), HasLists: true})
	}
	p.keepPace()
	g.act(&wire.TradeCommand{Code: wire.CommandClose})
}

// contest has both players reach for one item. The server hears the first one first.
func (p Pair) contest() {
	item := p[0].server.Contest(p[0].now)
	p.keepPace()
	p[0].request(&wire.PutItemInContainer{Item: item, Container: p[0].server.Player()})
	p[0].server.EndContest(item, p[0].now)
	p[1].request(&wire.PutItemInContainer{Item: item, Container: p[1].server.Player()})
}
