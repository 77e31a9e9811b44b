package server

import (
	"slices"

	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// balance is how the player's coins stood after one message of a visit.
type balance struct {
	// gained is counted from the visit's start. It is not sure while some item is undescribed.
	gained int64
	sure   bool
	// resized is the stack that the message gave a new size, or 0.
	resized wire.GUID
	// orders is how many the server had begun on.
	orders int
}

func (c *Client) noteBalance(v *visit, e entry, changes []holdings.Change) {
	_, isResize := e.Body.(*wire.SetStackSize)
	if len(changes) == 0 || len(v.balances) > 10*maxOrders {
		return
	}
	now := c.count()
	b := balance{gained: now.units[holdings.CoinClass] - v.before.units[holdings.CoinClass], sure: now.undescribed == 0}
	b.orders = 1 + slices.IndexFunc(v.orders, func(o *order) bool { return !o.done })
	if b.orders == 0 {
		b.orders = len(v.orders)
	}
	if isResize && changes[0].Class == holdings.CoinClass {
		b.resized = e.Subject
	}
	v.balances = append(v.balances, b)
}

// firstUnsettled returns the order that follows the last one after which the coins were seen to be right.
func (c *Client) firstUnsettled(v *visit) *order {
	for settled := len(v.orders) - 1; settled > 0; settled-- {
		due, _ := c.reckon(v.orders[:settled])
		if slices.ContainsFunc(v.balances, func(b balance) bool { return b.gained == due.coins }) {
			return v.orders[settled]
		}
	}
	return v.orders[0]
}

// firstOddBalance returns the first new size of a stack with which the coins fit no number of the orders, at any time
// until that stack's next size; or nil.
func (c *Client) firstOddBalance(v *visit) *balance {
	bills := make([]bill, len(v.orders)+1)
	for i := range bills {
		bills[i], _ = c.reckon(v.orders[:i])
	}
	fits := func(b balance) bool {
		return slices.ContainsFunc(bills, func(due bill) bool { return due.allows(b.gained) })
	}
	isSure := func(b balance) bool { return b.sure }
	for i, b := range v.balances {
		next := slices.IndexFunc(v.balances[i+1:], func(later balance) bool { return later.resized == b.resized })
		// Within one order, a stack may shrink once for each ware.
		if b.resized == 0 || next < 0 || v.balances[i+1+next].orders == b.orders {
			continue
		}
		meanwhile := v.balances[i : i+1+next]
		if slices.ContainsFunc(meanwhile, isSure) && !slices.ContainsFunc(meanwhile, fits) {
			return &v.balances[i]
		}
	}
	return nil
}
