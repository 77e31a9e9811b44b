package episode

import (
	"cmp"
	"math"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/sim/wire"
)

// Sent is a request as it was sent.
type Sent struct {
	script.Request
	// Number is its amount as a number.
	Number  int32
	Trigger Trigger
	// Kinds holds those of the items that it names, and of their contents.
	Kinds []script.Kind

	item, target wire.GUID
	body         wire.Body
	sentAt       time.Duration
	// isSlow says that its effect may come after an animation.
	isSlow bool
}

// prepare resolves a request against the scene as it is.
func (g *Group) prepare(r script.Request) Sent {
	b := g.bots[r.Bot]
	s := Sent{Request: r, item: g.resolve(b, r.Item), target: g.resolve(b, r.Target)}
	// What stands in for a new stack goes by its own name, so that the case does not hang on the stand-in.
	s.Item, s.Target = cmp.Or(g.named[s.item], s.Item), cmp.Or(g.named[s.target], s.Target)
	s.Number = r.Amount.Of(g.itemOf(r.Bot, s.item).Size)
	s.body = g.bodyOf(&s)
	for _, guid := range []wire.GUID{s.item, s.target} {
		s.Kinds = append(s.Kinds, g.named[guid].Kind())
		for _, inner := range g.itemOf(r.Bot, guid).Contents() {
			if guid != b.player && guid != g.bots[1-r.Bot].player {
				s.Kinds = append(s.Kinds, g.named[inner.GUID].Kind())
			}
		}
	}
	switch r.Verb {
	case script.Buy, script.Sell, script.SellBoth:
		s.Kinds = append(s.Kinds, script.Coins, r.Item.Kind())
	case script.Give, script.Use, script.Trade, script.Drop, script.SplitDrop, script.Close:
		s.isSlow = true
	case script.Accept:
		s.isSlow = b.Trade.Accepted[1]
	case script.Put, script.Wield, script.OffHand, script.Split, script.SplitWield, script.Merge:
		s.isSlow = g.spotOf(r.Bot, s.item) != own || s.target != 0 && g.spotOf(r.Bot, s.target) != own
	}
	s.Trigger = g.triggerOf(&s)
	return s
}

func (g *Group) bodyOf(s *Sent) wire.Body {
	b, partner := g.bots[s.Bot], g.bots[1-s.Bot].player
	slot := g.slotOf(g.named[s.item].Kind())
	sale := func(items ...wire.GUID) wire.Body {
		order := &wire.Sell{Vendor: g.vendor}
		for _, item := range items {
			order.Wares = append(order.Wares, wire.Ware{Item: item, Amount: int32(g.itemOf(s.Bot, item).Size)})
		}
		return order
	}
	switch s.Verb {
	case script.Put:
		return &wire.PutItemInContainer{Item: s.item, Container: s.target}
	case script.Drop:
		return &wire.DropItem{Item: s.item}
	case script.Wield:
		return &wire.GetAndWieldItem{Item: s.item, Location: slot}
	case script.OffHand:
		return &wire.GetAndWieldItem{Item: s.item, Location: wire.Shield}
	case script.Give:
		return &wire.GiveObjectRequest{Item: s.item, Target: s.target, Amount: s.Number}
	case script.Split:
		return &wire.StackableSplitToContainer{Item: s.item, Container: s.target, Amount: s.Number}
	case script.SplitDrop:
		return &wire.StackableSplitTo3D{Item: s.item, Amount: s.Number}
	case script.SplitWield:
		return &wire.StackableSplitToWield{Item: s.item, Location: slot, Amount: s.Number}
	case script.Merge:
		return &wire.StackableMerge{Item: s.item, Target: s.target, Amount: s.Number}
	case script.Use:
		return &wire.Use{Item: s.item}
	case script.Close:
		return &wire.NoLongerViewingContents{Container: s.item}
	case script.Buy:
		return &wire.Buy{Vendor: g.vendor, Wares: []wire.Ware{{Item: s.item, Amount: s.Number}}}
	case script.Sell:
		return sale(s.item)
	case script.SellBoth:
		return sale(s.item, s.target)
	case script.Trade:
		return &wire.OpenTradeNegotiations{Partner: partner}
	case script.Offer:
		return &wire.OfferItem{Item: s.item}
	case script.Accept:
		return &wire.AcceptOffer{Partner: partner, HasLists: true}
	case script.Decline:
		return &wire.TradeCommand{Code: wire.CommandDecline}
	case script.Reset:
		return &wire.TradeCommand{Code: wire.CommandReset}
	case script.EndTrade:
		return &wire.TradeCommand{Code: wire.CommandClose}
	default:
		return &wire.LogOffRequest{Player: b.player}
	}
}

func isOrder(r script.Request) bool {
	return r.Verb == script.Buy || r.Verb == script.Sell || r.Verb == script.SellBoth
}

// isUnaffordable reports whether a purchase costs more than the bot has.
func (g *Group) isUnaffordable(s *Sent) bool {
	b := g.bots[s.Bot]
	if b.shop == nil {
		return false
	}
	value := float64(g.itemOf(s.Bot, s.item).Value) // of what was sold since this bot's list was sent
	for _, w := range b.shop.Wares {
		if w.Item == s.item && w.Weenie != nil {
			if value = float64(w.Weenie.Value); w.Amount == wire.Unlimited {
				value *= float64(s.Number) / float64(max(w.Weenie.Stack, 1))
			}
		}
	}
	return math.Ceil(value*float64(b.shop.SellRate)-0.1) > float64(b.Coins())
}
