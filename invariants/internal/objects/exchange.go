package objects

import (
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// checkExchange flags an item of the player's that a message of a vendor or a trade has changed (CHK-24).
func (c *Rules) checkExchange() {
	step, sent := &c.Permits.Step, c.Sent()
	if !step.Exchanged && (sent == nil || !sent.Kind.Is(wire.Exchange)) || step.Relisted {
		return
	}
	for _, o := range c.Mirror.Changed {
		g := o.Now.GUID
		if !o.WasKnown || step.Effect(g) != nil || !c.wasOwned(&o.Before) {
			continue
		}
		if field := mirror.First(o.Diff & (mirror.Triple | sim.FieldStack)); o.Known && field != 0 {
			c.Flag(rule.ExchangeMovesNothing, g, field.String(), "%s", change(field, &o.Before, &o.Now))
		} else if !o.Known && !step.Advanced {
			c.Flag(rule.ExchangeMovesNothing, g, "known", "%v was destroyed", g)
		}
	}
	if sent == nil || len(c.Mirror.ChangedLists) == 0 {
		return
	}
	for _, g := range sent.AppendNamed(nil) {
		if o := c.Mirror.Get(g); o != nil && o.Container != 0 && c.wasOwned(o) && c.Mirror.Lists(o.Container) != nil && !c.Mirror.Listed(g, o.Container) {
			c.Flag(rule.ExchangeMovesNothing, g, "lists", "%v is no longer listed in %v", g, o.Container)
		}
	}
}

// checkShopRequest flags a request to a vendor that outlives its answer (CHK-25). It reports whether the step's
// request needs no other check: a purchase or sale may replace any request, and a vendor's answer clears its own (EXC-7).
func (c *Rules) checkShopRequest() bool {
	m, step := c.Mirror, &c.Permits.Step
	if sent := c.Sent(); sent != nil && sent.Is(wire.Order) {
		return true
	}
	g := m.RequestBefore.Item
	if !m.RequestBefore.Outstanding || g != c.vendor || !step.ShopOpened || step.ShopKnown && step.Shop != g {
		return false
	}
	if m.Request == m.RequestBefore {
		c.Flag(rule.ShopRequest, g, "request", "the request to the vendor %v is still outstanding", g)
	}
	return true
}
