package gains

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Kind says how a deal came about.
type Kind string

// The kinds. Received and Lost are those that no request explains.
const (
	Bought   Kind = "bought"
	Sold     Kind = "sold"
	Traded   Kind = "traded"
	Given    Kind = "given"
	Taken    Kind = "taken"
	Dropped  Kind = "dropped"
	Stored   Kind = "stored"
	Used     Kind = "used"
	Salvaged Kind = "salvaged"
	Died     Kind = "died"
	Received Kind = "received"
	Lost     Kind = "lost"

	// restacked is a split or a merge, until its deal is settled.
	restacked Kind = "restacked"
)

// Kinds lists them all.
var Kinds = []Kind{Bought, Sold, Traded, Given, Taken, Dropped, Stored, Used, Salvaged, Died, Received, Lost}

// phrases holds how each kind is put with its other party, where that differs from its name.
var phrases = map[Kind]string{
	Bought: "bought from", Sold: "sold to", Traded: "traded with", Given: "given to", Taken: "taken from", Stored: "put into",
	Used: "on using", Salvaged: "salvaged with", Received: "received after dealing with", Lost: "lost to",
}

// Words puts a deal on one line.
func (d *Deal) Words(label func(sim.GUID) string) string {
	how := string(d.Kind)
	if d.With != 0 {
		how = phrases[d.Kind] + " " + label(d.With)
	} else if d.Kind == Taken {
		how = "picked up"
	}
	var parts []string
	for _, p := range d.Items {
		parts = append(parts, fmt.Sprintf("%+d %s", p.Count, label(p.GUID)))
	}
	text := words.Some(parts, ", ")
	if d.Coins > 0 {
		text += ", +" + words.Count(d.Coins, "pyreal")
	} else if d.Coins < 0 {
		text += ", -" + words.Count(-d.Coins, "pyreal")
	}
	return how + ": " + strings.TrimPrefix(text, ", ")
}

const (
	// answerTime is how long after a request it may take effect, since the player may have to walk. rewardTime is the same for what it does not name.
	answerTime = 20 * time.Second
	rewardTime = 5 * time.Second
)

// context is what has lately happened that could explain a change.
type context struct {
	requests []wire.Entry
	// offered holds the partner to whom, or by whom, each item was offered.
	offered map[sim.GUID]sim.GUID
	// tradedAt and diedAt are when a trade was last accepted and the player last died, or 0.
	tradedAt, diedAt time.Duration
}

func (c *context) note(e wire.Entry, book *holdings.Book) {
	const kept = 16
	switch m := e.Body.(type) {
	case *wire.AddToTrade:
		c.offered[m.Item] = book.Trade.Partner
	case *wire.TradeNotice:
		if m.Code == wire.NoticeAccept {
			c.tradedAt = e.At
		}
	case *wire.VictimNotification:
		c.diedAt = e.At
	case *wire.Buy, *wire.Sell, *wire.Use, *wire.UseWithTarget, *wire.CreateTinkeringTool:
		c.requests = append(c.requests, e)
	default:
		if e.Is(wire.Request) {
			c.requests = append(c.requests, e)
		}
	}
	c.requests = c.requests[max(len(c.requests)-kept, 0):]
}

// explain returns an empty deal for a change of some count. from held the message's subject before.
func (c *context) explain(e wire.Entry, it *holdings.Item, count int64, from sim.GUID) *Deal {
	if partner, isOffered := c.offered[it.GUID]; isOffered && c.tradedAt != 0 && e.At-c.tradedAt < rewardTime && !c.isAskedSince(c.tradedAt, it.GUID) {
		return &Deal{Kind: Traded, With: partner}
	}
	// First the latest request that names the item, or the pack that it moves with. Then the latest of all.
	for _, r := range slices.Backward(c.requests) {
		if e.At-r.At < answerTime && (names(r, it.GUID) || names(r, e.Subject)) {
			if deal := dealOf(r, count, from); deal != nil && !c.isPayment(it) {
				return deal
			}
		}
	}
	if c.diedAt != 0 && e.At-c.diedAt < answerTime && count < 0 {
		return &Deal{Kind: Died}
	}
	if last := len(c.requests) - 1; last >= 0 && e.At-c.requests[last].At < rewardTime {
		if deal := sideEffectOf(c.requests[last], it, count); deal != nil {
			return deal
		}
	}
	if count > 0 {
		return &Deal{Kind: Received}
	}
	return &Deal{Kind: Lost, With: holderUnlessPlayers(it)}
}

// isPayment keeps an earlier request for a stack of coins from explaining what a vendor does to it.
func (c *context) isPayment(it *holdings.Item) bool {
	return it.Class == holdings.CoinClass && c.requests[len(c.requests)-1].Is(wire.Order)
}

func holderUnlessPlayers(it *holdings.Item) sim.GUID {
	if it.Held {
		return 0
	}
	return it.Holder
}

func (c *context) isAskedSince(since time.Duration, g sim.GUID) bool {
	return slices.ContainsFunc(c.requests, func(r wire.Entry) bool { return r.At > since && names(r, g) })
}

func names(r wire.Entry, g sim.GUID) bool {
	switch m := r.Body.(type) {
	case *wire.StackableMerge:
		return g == m.Item || g == m.Target
	case *wire.UseWithTarget:
		return g == m.Item || g == m.Target
	case *wire.CreateTinkeringTool:
		return slices.Contains(m.Items, g)
	case *wire.Buy:
		return slices.ContainsFunc(m.Wares, func(w wire.Ware) bool { return w.Item == g })
	}
	return g != 0 && slices.Contains(r.AppendNamed(nil), g)
}

// dealOf returns the deal in which a request changes an item that it names, or nil if it would not change it that way.
func dealOf(r wire.Entry, count int64, from sim.GUID) *Deal {
	deal := &Deal{request: r.ID}
	isGain := count > 0
	switch m := r.Body.(type) {
	case *wire.Buy:
		deal.Kind, deal.With = Bought, m.Vendor
	case *wire.Sell:
		deal.Kind, deal.With = Sold, m.Vendor
	case *wire.GiveObjectRequest:
		deal.Kind, deal.With = Given, m.Target
	case *wire.DropItem, *wire.StackableSplitTo3D:
		deal.Kind = Dropped
	case *wire.Use, *wire.UseWithTarget:
		deal.Kind, deal.With = Used, r.Subject
	case *wire.CreateTinkeringTool:
		deal.Kind, deal.With = Salvaged, m.Tool
	case *wire.StackableMerge, *wire.StackableSplitToContainer, *wire.StackableSplitToWield:
		deal.Kind = restacked
	case *wire.PutItemInContainer:
		if deal.Kind, deal.With = Stored, m.Container; isGain {
			deal.Kind, deal.With = Taken, from
		}
	case *wire.GetAndWieldItem:
		if deal.Kind, deal.With = Taken, from; !isGain {
			return nil
		}
	default:
		return nil
	}
	return deal
}

// sideEffectOf returns the deal in which a request changes an item that it does not name, or nil.
func sideEffectOf(r wire.Entry, it *holdings.Item, count int64) *Deal {
	isGain := count > 0
	switch m := r.Body.(type) {
	case *wire.Buy:
		return dealOf(r, count, 0)
	case *wire.Sell:
		if isGain && (it.Class == holdings.CoinClass || !it.Described) {
			return dealOf(r, count, 0)
		}
	case *wire.CreateTinkeringTool, *wire.StackableSplitToContainer, *wire.StackableSplitToWield, *wire.UseWithTarget, *wire.Use:
		if isGain {
			return dealOf(r, count, 0)
		}
	case *wire.GiveObjectRequest:
		if isGain {
			return &Deal{Kind: Received, With: m.Target, request: r.ID}
		}
	}
	return nil
}
