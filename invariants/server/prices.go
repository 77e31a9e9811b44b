package server

import (
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// bill is what some purchases and sales should change.
type bill struct {
	// units holds the change in the count of each class that was ordered.
	units map[uint32]int64
	// coins may be off by one for each of stacks. With otherCurrency they are not known.
	coins, stacks int64
	otherCurrency bool
}

func (b *bill) allows(gained int64) bool { return max(gained-b.coins, b.coins-gained) <= b.stacks }

// reckon returns the bill of some orders, and false if it needs a list or a description that the log lacks.
func (c *Client) reckon(orders []*order) (bill, bool) {
	b := bill{units: map[uint32]int64{}}
	for _, o := range orders {
		if o.info == nil {
			return b, false
		}
		if purchase, ok := o.Body.(*wire.Buy); ok {
			for _, ordered := range purchase.Wares {
				c.billPurchase(&b, o, ordered)
			}
		}
	}
	// Two sales may name one item, which is paid for once unless it was bought back in between.
	type holding struct {
		item  wire.GUID
		since time.Duration
	}
	paid := map[holding]bool{}
	for _, o := range orders {
		for _, was := range o.sold {
			now := c.Item(was.GUID)
			if now == nil || !was.Described {
				return b, false
			}
			if h := (holding{was.GUID, was.GainedAt}); was.Held && now.LostAt >= o.At && !o.refused && !paid[h] {
				paid[h] = true
				b.addSale(&was, o.info.BuyRate)
			}
		}
	}
	delete(b.units, holdings.CoinClass)
	return b, true
}

func (c *Client) billPurchase(b *bill, o *order, ordered wire.Ware) {
	at := slices.IndexFunc(o.info.Wares, func(listed wire.Ware) bool { return listed.Item == ordered.Item && listed.Weenie != nil })
	if at < 0 {
		b.otherCurrency = true // it is no longer listed, so its price is not known
		return
	}
	w := o.info.Wares[at].Weenie
	listed, units := int64(max(w.Stack, 1)), int64(max(ordered.Amount, 0))
	perStack := int64(max(w.MaxStack, 1))
	// What a player sold keeps its guid, and is bought whole.
	if it := c.Item(ordered.Item); it != nil && it.GainedAt >= o.At {
		units, perStack = listed, listed
	}
	if o.refused {
		units = 0
	}
	if w.ItemType&typeService == 0 {
		b.units[w.Class] += units
	}
	b.otherCurrency = b.otherCurrency || o.info.Currency != 0 || w.ItemType&typeTradeNote != 0 || w.Class == holdings.CoinClass
	price := func(units int64) int64 {
		return max(1, int64(math.Ceil(float64(o.info.SellRate)*float64(w.Value)*float64(units)/float64(listed)-0.1)))
	}
	full, rest := units/perStack, units%perStack
	b.coins, b.stacks = b.coins-full*price(perStack), b.stacks+full
	if rest > 0 {
		b.coins, b.stacks = b.coins-price(rest), b.stacks+1
	}
}

func (b *bill) addSale(it *holdings.Item, rate float32) {
	b.coins += max(1, int64(math.Floor(float64(rate)*float64(it.Value)+0.1)))
	b.stacks++
	b.otherCurrency = b.otherCurrency || it.Type&typeTradeNote != 0
	if _, ordered := b.units[it.Class]; ordered {
		b.units[it.Class] -= it.Size
	}
}
