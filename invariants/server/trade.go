package server

import (
	"cmp"
	"fmt"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
)

// checkCompletion wants both players to have accepted a trade that completes (SND-9), and both offers to change hands (SND-8).
func (c *Client) checkCompletion(e entry) {
	if !e.Completes() {
		return
	}
	t := c.Trade
	c.disturb()
	if !t.Whole {
		c.cannotDecide(rule.TradeDelivered)
		return
	}
	c.Decided.Add("trade", 1)
	for side, who := range []string{"the player", "the partner"} {
		if !t.Accepted[side] {
			c.report(since(t.Opened, c.fault(rule.TradeAgreed, e, c.Player, "accepted", "a trade with %v completes, though %s has not accepted the final offers", t.Partner, who)))
			break
		}
	}
	for side, offer := range t.Offers {
		for _, offered := range offer {
			c.expect(rule.TradeDelivered, settling, func() *breach.Breach {
				field, wrong := c.undelivered(offered, side == 0, e.At)
				if wrong == "" {
					return nil
				}
				return since(t.Opened, c.fault(rule.TradeDelivered, e, offered.GUID, field, "a trade with %v completes, but %s", t.Partner, wrong))
			})
		}
	}
}

// undelivered says what is wrong with an offered item after the trade's completion, or returns "".
func (c *Client) undelivered(offered holdings.Offered, isOwn bool, completed time.Duration) (field, wrong string) {
	it := cmp.Or(c.Item(offered.GUID), &holdings.Item{LostAt: never, GainedAt: never})
	switch {
	case isOwn && it.Held && it.LostAt < offered.At:
		return "kept", fmt.Sprintf("the player keeps %v, which it offered", offered.GUID)
	case isOwn && !it.Held && it.GainedAt < it.LostAt && it.LostAt < completed-settling:
		return "missing", fmt.Sprintf("%v, which the player offered, had left it before", offered.GUID)
	case isOwn:
	case !it.Held && it.GainedAt < offered.At:
		return "missing", fmt.Sprintf("the player never gets %v, which the partner offered", offered.GUID)
	case offered.Size != 0 && it.Size != offered.Size && c.disturbedAt <= completed && c.visit == nil:
		return "stack", fmt.Sprintf("%v comes as a stack of %d, and was offered as one of %d", offered.GUID, it.Size, offered.Size)
	}
	return "", ""
}
