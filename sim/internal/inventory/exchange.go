package inventory

import (
	"slices"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/wire"
)

// Exchange is the open shop and the trade under way. Neither changes who has an item (CHK-24).
type Exchange struct {
	// Vendor is that of the last VendorInfo. Its wares are no known objects (EXC-6).
	Vendor wire.GUID
	Wares  []wire.GUID
	// Offers and Accepted hold the player's side, and then the partner's. An offer may name unknown guids (EXC-8).
	Partner  wire.GUID
	Offers   [2][]wire.GUID
	Accepted [2]bool
}

// OpenShop applies a VendorInfo (EXC-6). A nil one is a stub, which may be from any vendor.
func (inv *Inventory) OpenShop(info *wire.VendorInfo) {
	if r := &inv.Request; r.shop && (info == nil || info.Vendor == r.Item) && !inv.Table.Bugs.Has(bug.StuckShopRequest) {
		*r = Request{}
	}
	if info == nil {
		return
	}
	inv.SetGround(0)
	x := &inv.Exchange
	x.Vendor, x.Wares = info.Vendor, nil
	for _, ware := range info.Wares {
		x.Wares = append(x.Wares, ware.Item)
	}
}

// Trade applies an event of a trade (EXC-8).
func (inv *Inventory) Trade(event wire.Body) {
	x := &inv.Exchange
	switch m := event.(type) {
	case *wire.RegisterTrade:
		x.Partner = m.Partner
	case *wire.AddToTrade:
		inv.limitList(x.list(m.Item, m.Side, true))
		if m.Side == wire.PartnersSide && inv.Table.Known(m.Item) != nil {
			inv.cancelTimer(m.Item)
			inv.eachContent(m.Item, inv.cancelTimer)
		}
	case *wire.RemoveFromTrade:
		x.list(m.Item, m.Side, false)
	case *wire.TradeFailure:
		x.list(m.Item, wire.OwnSide, false)
	case *wire.TradeNotice:
		x.notice(m, inv.Table.Player)
	case *wire.ClearTradeAcceptance:
		x.empty()
	case *wire.CloseTrade:
		x.empty()
		x.Partner = 0
	}
}

// list puts an item on one side's offer or takes it off, and returns the offer's length. It makes a new slice, since reports share the old.
func (x *Exchange) list(item wire.GUID, side uint32, listed bool) int {
	if side != wire.OwnSide && side != wire.PartnersSide {
		return 0
	}
	offer := &x.Offers[side-1]
	switch at := slices.Index(*offer, item); {
	case listed && at < 0:
		*offer = append(slices.Clip(*offer), item)
	case !listed && at >= 0:
		*offer = slices.Concat((*offer)[:at], (*offer)[at+1:])
	}
	x.Accepted = [2]bool{}
	return len(*offer)
}

func (x *Exchange) notice(m *wire.TradeNotice, player wire.GUID) {
	side := 1
	if m.Actor == player || m.Actor == 0 {
		side = 0
	}
	switch m.Code {
	case wire.NoticeAccept:
		x.Accepted[side] = m.Actor != 0
	case wire.NoticeDecline:
		x.Accepted[side] = false
	case wire.NoticeReset:
		x.empty()
	}
}

func (x *Exchange) empty() { x.Offers, x.Accepted = [2][]wire.GUID{}, [2]bool{} }

// partWith is the planted bug that takes an item from the player as soon as it is offered or sold.
func (inv *Inventory) partWith(item, to wire.GUID) {
	if o := inv.Table.Known(item); o != nil && inv.Table.Bugs.Has(bug.OptimisticSale) {
		inv.move(o, Triple{Container: to}, 0)
	}
}
