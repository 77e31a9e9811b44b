package inventory

import (
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/wire"
)

// Request is the one request that the server has not answered (INV-13).
type Request struct {
	Outstanding bool
	Item        wire.GUID
	// These are the only kinds of request that a rule tells from the others (INV-14, EXC-7).
	pickUp, shop bool
}

// Sent records an action as the outstanding request, if it is one. Sending
// changes no triple and no list.
func (inv *Inventory) Sent(m *wire.Message) {
	o := inv.Table.Known(m.Subject)
	request := Request{Outstanding: true, Item: m.Subject}
	switch action := m.Body.(type) {
	case *wire.PutItemInContainer:
		request.pickUp = o == nil || o.Item.Container == 0 && o.Item.Location == 0
	case *wire.GetAndWieldItem:
		if o != nil && inv.Table.Bugs.Has(bug.OptimisticWield) {
			inv.move(o, Triple{Wielder: inv.Table.Player, Location: action.Location}, 0)
		}
	case *wire.Use:
		inv.used, inv.seesUses = action.Item, true
		return
	case *wire.Buy:
		request.shop = true
	case *wire.Sell:
		request.shop = true
		for _, ware := range action.Wares {
			inv.partWith(ware.Item, action.Vendor)
		}
	case *wire.OfferItem:
		inv.partWith(action.Item, inv.Exchange.Partner)
		return
	case *wire.DropItem, *wire.StackableSplitToContainer, *wire.StackableSplitTo3D,
		*wire.StackableMerge, *wire.GiveObjectRequest:
	default:
		return
	}
	inv.Request = request
}

// Refused clears the request, whichever guid the server's refusal names (INV-14).
func (inv *Inventory) Refused() { inv.Request = Request{} }

func (inv *Inventory) answer(g wire.GUID) {
	if inv.Request.Item == g {
		inv.Request = Request{}
	}
}
