package server

import (
	"slices"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// purse is the coin total that the server last stated.
type purse struct {
	stated int64
	// hasStated and hasHeld say that a total has come, and any coins. A log may leave the coins out altogether.
	hasStated, hasHeld bool
	// traffic is the last message about coins, and check the test that waits for it to end.
	traffic entry
	check   *expectation
}

// expectCoinTotal wants the stated total to be that of the coins held, once nothing is said of coins for a while (SND-12).
func (c *Client) expectCoinTotal(e entry, changes []holdings.Change) {
	total, isInt := e.Body.(*wire.PropertyInt)
	switch {
	case isInt && total.Private && total.Key == wire.KeyCoins:
		c.stated, c.hasStated = int64(total.Value), true
	case slices.ContainsFunc(changes, func(change holdings.Change) bool { return change.Class == holdings.CoinClass }):
		c.hasHeld = true
	default:
		return
	}
	if c.traffic = e; !c.hasStated || !c.hasHeld || c.Joined {
		return
	}
	if c.check == nil {
		c.check = c.expect(rule.CoinTotal, settling, c.wrongCoinTotal)
	}
	c.check.due = e.At + settling
}

func (c *Client) wrongCoinTotal() *breach.Breach {
	c.check = nil
	held, isAnyUndescribed := c.Coins(), false
	for it := range c.Held {
		isAnyUndescribed = isAnyUndescribed || !it.Described
	}
	for _, view := range c.listed {
		isAnyUndescribed = isAnyUndescribed || c.Holds(view.Subject)
	}
	switch {
	case held == c.stated:
		return nil
	case isAnyUndescribed:
		return c.cannotDecide(rule.CoinTotal, gap.Description)
	}
	return since(c.began, c.fault(rule.CoinTotal, c.traffic, c.Player, "coins", "the player holds %d coins, but the total that the server last stated is %d", held, c.stated))
}
