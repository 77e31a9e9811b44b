package play

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

func exchangeTurns() []turn {
	return []turn{
		{audience: wire.ShoppingAdapters, take: (*Generator).shop},
		{audience: wire.TradingAdapters, take: (*Generator).trade},
		{take: (*Generator).salvage},
		{take: (*Generator).craft},
	}
}

// act has the player send a message for which there is no input, and plays until it is answered.
// A player in a shop or a trade does nothing else meanwhile.
func (g *Generator) act(body wire.Body) {
	g.playAll()
	g.tidyUp()
	g.request(body)
	g.playAll()
}

// request is act without the waiting.
func (g *Generator) request(body wire.Body) {
	g.actions++
	m := wire.NewAction(g.actions, body)
	g.add(replay.Record{Kind: replay.RecordOut, Time: g.now + time.Millisecond, Op: g.server.NextOp(), Message: m})
	g.acted = m
	g.frame(g.frameLength())
}

func (g *Generator) shop() {
	g.playAll()
	g.act(&wire.Use{Item: g.server.Vendor(g.now)})
	for range 1 + g.rng.IntN(3) {
		g.act(g.server.Order())
	}
	g.linger()
}

// windowEnds is long enough for nothing more to be taken for an effect of the last exchange.
const windowEnds = 2500 * time.Millisecond

// linger lets some seconds pass, more often than not, so that what follows is no part of an exchange's window.
func (g *Generator) linger() {
	if !g.oneIn(3) {
		g.playUntil(g.now + windowEnds)
	}
}

func (g *Generator) trade() {
	g.playAll()
	partner := g.server.Trader(g.now)
	g.act(&wire.OpenTradeNegotiations{Partner: partner})
	for range 1 + g.rng.IntN(3) {
		if g.oneIn(2) {
			g.server.PartnerOffers(g.now)
		} else {
			g.offer()
		}
	}
	if !g.oneIn(3) {
		g.act(&wire.AcceptOffer{Partner: partner, HasLists: true})
		g.server.PartnerAccepts(g.now)
	}
	g.act(&wire.TradeCommand{Code: wire.CommandClose})
	g.linger()
}

func (g *Generator) offer() {
	if item := g.server.Offerable(); item != 0 {
		g.act(&wire.OfferItem{Item: item})
	}
}

func (g *Generator) salvage() {
	g.playAll()
	if item := g.server.Scrap(0); item != 0 {
		g.act(&wire.CreateTinkeringTool{Items: []wire.GUID{item}})
	}
}

func (g *Generator) craft() {
	g.playAll()
	item := g.server.Scrap(0)
	switch target := g.server.Scrap(item); {
	case target == 0:
	case slices.Contains(g.hello.Inputs, sim.InputUse):
		g.tidyUp()
		g.after(0, &sim.Input{Kind: sim.InputUse, Item: item, Target: target})
		g.playAll()
	default:
		g.act(&wire.UseWithTarget{Item: item, Target: target})
	}
}
