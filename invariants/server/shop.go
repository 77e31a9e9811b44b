package server

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// The types of item whose price or effect the rules do not know.
const (
	typeService   = 0x100000
	typeTradeNote = 0x40000
)

// maxOrders bounds the purchases and sales that are judged as one.
const maxOrders = 200

// shop holds the last VendorInfo, and the purchases and sales whose windows are open.
type shop struct {
	info  *wire.VendorInfo
	visit *visit
}

// visit is some purchases and sales whose windows overlap, and that are judged as one.
type visit struct {
	orders []*order
	before inventory
	// strays holds the moves to a vendor of what no sale named.
	strays []entry
	// balances holds each count of coins that the player had meanwhile.
	balances []balance
	// busy says that the window holds another request, the end of a use, or a death.
	busy bool
	end  *expectation
}

type order struct {
	entry
	// info is the vendor's last list, or nil, and sold holds the items of a sale as they were.
	info *wire.VendorInfo
	sold []holdings.Item
	// done says that its UseDone has come.
	answered, refused, done bool
}

// inventory counts what the player holds, by class.
type inventory struct {
	units map[uint32]int64
	// undescribed counts the items whose class is not known.
	undescribed int
}

func (c *Client) count() inventory {
	all := inventory{units: map[uint32]int64{}}
	for it := range c.Held {
		if it.Described {
			all.units[it.Class] += it.Size
		} else {
			all.undescribed++
		}
	}
	for _, view := range c.listed {
		if c.Holds(view.Subject) {
			all.undescribed++
		}
	}
	return all
}

// order opens or extends the window of a purchase or a sale.
func (c *Client) order(e entry) {
	if !e.Kind.Is(wire.Order) {
		if c.visit != nil && c.disturbs(e) && (e.Is(wire.Request) || e.Kind.Is(wire.Exchange)) {
			c.visit.busy = true
		}
		return
	}
	if !e.Is(wire.Order) {
		c.cannotDecide(rule.PricePaid) // it is a stub
		return
	}
	o := &order{entry: e}
	if c.info != nil && c.info.Vendor == e.Subject {
		o.info = c.info
	}
	if sale, ok := e.Body.(*wire.Sell); ok {
		for _, ware := range sale.Wares {
			o.sold = append(o.sold, *cmp.Or(c.Item(ware.Item), &holdings.Item{GUID: ware.Item}))
		}
	}
	if c.visit != nil && len(c.visit.orders) == maxOrders {
		c.visit.busy = true
		return
	}
	if c.visit == nil {
		v := &visit{before: c.count(), busy: c.isBusy()}
		v.end, c.visit = c.expect(rule.PricePaid, answerTime, func() *breach.Breach { return c.judgeVisit(v) }), v
	}
	c.visit.orders, c.visit.end.due = append(c.visit.orders, o), e.At+answerTime
}

func (c *Client) hearShop(e entry, changes []holdings.Change) {
	if e.IsVendorInfo() {
		c.info, _ = e.Body.(*wire.VendorInfo)
	}
	v := c.visit
	if v == nil {
		return
	}
	c.noteBalance(v, e, changes)
	first := func(match func(*order) bool) *order {
		if at := slices.IndexFunc(v.orders, match); at >= 0 {
			return v.orders[at]
		}
		return &order{}
	}
	switch m := e.Body.(type) {
	case *wire.InventoryServerSaveFailed:
		o := first(func(o *order) bool { return !o.answered })
		o.answered, o.refused = true, true
	case *wire.UseDone:
		o := first(func(o *order) bool { return !o.done })
		o.done, v.busy = true, v.busy || o.Message == nil && c.disturbedAt >= v.orders[0].At
	case *wire.VictimNotification:
		v.busy = true
	case *wire.PutObjInContainer:
		if slices.ContainsFunc(v.orders, func(o *order) bool { return o.Subject == m.Container }) && !v.sells(m.Item) {
			v.strays = append(v.strays, e)
		}
	default:
		if !e.IsVendorInfo() {
			return
		}
		first(func(o *order) bool { return !o.answered && (e.Subject == 0 || e.Subject == o.Subject) }).answered = true
	}
	if !slices.ContainsFunc(v.orders, func(o *order) bool { return !o.done }) {
		v.end.due = min(v.end.due, e.At+settling)
	}
}

func (v *visit) sells(g wire.GUID) bool {
	return slices.ContainsFunc(v.orders, func(o *order) bool {
		return slices.ContainsFunc(o.sold, func(it holdings.Item) bool { return it.GUID == g })
	})
}

// judgeVisit wants an answer to each order (SND-5), the wares that were ordered (SND-6), and the right coins (SND-7).
func (c *Client) judgeVisit(v *visit) *breach.Breach {
	c.visit = nil
	for _, o := range v.orders {
		if !o.answered {
			return c.fault(rule.RequestAnswered, o.entry, o.Subject, "request", "%v to %v gets neither that vendor's list nor a refusal, so the client's inventory stays locked", o.entry, o.Subject)
		}
	}
	first, after := v.orders[0], c.count()
	due, known := c.reckon(v.orders)
	if !known || c.murkyAt >= first.At || v.busy || v.before.undescribed+after.undescribed > 0 {
		return c.cannotDecide(rule.PricePaid)
	}
	for _, o := range v.orders {
		c.Decided.Add(o.Name(), 1)
	}
	wrong := c.firstUnsettled(v)
	fault := func(name, field, format string, args ...any) *breach.Breach {
		text := fmt.Sprintf("after %v, %s", wrong.entry, fmt.Sprintf(format, args...))
		if len(v.orders) > 1 {
			text += fmt.Sprintf(", over the %d purchases and sales from %.2f s", len(v.orders), first.At.Seconds())
		}
		return since(c.began, c.fault(name, wrong.entry, wrong.Subject, field, "%s", text))
	}
	for _, class := range slices.Sorted(maps.Keys(due.units)) {
		if gained := after.units[class] - v.before.units[class]; gained != due.units[class] {
			return fault(rule.WaresDelivered, "count", "the player's count of class %d changes by %+d, and not by %+d", class, gained, due.units[class])
		}
	}
	if len(v.strays) > 0 {
		return fault(rule.PricePaid, "item", "%v goes to the vendor, though no sale names it", v.strays[0].Subject)
	}
	if due.otherCurrency {
		return nil
	}
	gained := after.units[holdings.CoinClass] - v.before.units[holdings.CoinClass]
	if due.allows(gained) {
		// The sum is right, but a later size of a stack may have covered up a wrong one.
		odd := c.firstOddBalance(v)
		if odd == nil {
			return nil
		}
		wrong, gained = v.orders[odd.orders-1], odd.gained
		due, _ = c.reckon(v.orders[:odd.orders])
		v.orders = v.orders[:odd.orders]
	}
	return fault(rule.PricePaid, "coins", "the player's coins change by %+d, but the vendor's prices make it %+d", gained, due.coins)
}
