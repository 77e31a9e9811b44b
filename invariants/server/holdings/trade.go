package holdings

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// lateOffer is how long ACE holds back the partner's AddToTrade, so that an accept may pass it (SND-9).
	lateOffer = 100 * time.Millisecond
	maxOffer  = 1000
)

// Trade is a secure trade, as the server has told it. Arrays hold the player's side, and then the partner's.
type Trade struct {
	// Partner is 0 if the trade's start was not seen. Whole is false then, and if any of its events is a stub.
	Partner wire.GUID
	Whole   bool
	// Opened is when the offers were last empty.
	Opened time.Duration
	Offers [2][]Offered
	// Accepted says who has accepted since the last change of an offer, and AcceptedAt when.
	Accepted   [2]bool
	AcceptedAt [2]time.Duration
}

// Offered is an item in an offer, as it was last described before anything moved.
type Offered struct {
	GUID wire.GUID
	At   time.Duration
	// Size is 0 if it was never described.
	Size  int64
	Class uint32
}

func (t *Trade) take(e wire.Entry, b *Book) {
	if !e.Kind.Is(wire.Trade) {
		return
	}
	switch m := e.Body.(type) {
	case *wire.RegisterTrade:
		*t = Trade{Partner: m.Partner, Whole: true, Opened: e.At}
	case *wire.CloseTrade:
		*t = Trade{}
	case *wire.ClearTradeAcceptance:
		t.empty(e.At)
	case *wire.AddToTrade:
		t.unlist(m.Item, m.Side, e.At)
		if m.Side-1 < 2 && len(t.Offers[m.Side-1]) < maxOffer {
			t.Offers[m.Side-1] = append(t.Offers[m.Side-1], Offered{GUID: m.Item, At: e.At})
		}
	case *wire.RemoveFromTrade:
		t.unlist(m.Item, m.Side, e.At)
	case *wire.TradeFailure:
		// A refusal to add an item changes no offer.
		if slices.ContainsFunc(t.Offers[0], func(o Offered) bool { return o.GUID == m.Item }) {
			t.unlist(m.Item, wire.OwnSide, e.At)
		}
	case *wire.TradeNotice:
		t.notice(m, e.At, b)
	default:
		t.Whole = false
	}
}

func (t *Trade) empty(now time.Duration) {
	*t = Trade{Partner: t.Partner, Whole: t.Partner != 0, Opened: now}
}

func (t *Trade) unlist(item wire.GUID, side uint32, now time.Duration) {
	if side-1 >= 2 {
		return
	}
	t.Offers[side-1] = slices.DeleteFunc(slices.Clone(t.Offers[side-1]), func(o Offered) bool { return o.GUID == item })
	for i := range t.Accepted {
		t.Accepted[i] = t.Accepted[i] && side == wire.PartnersSide && now-t.AcceptedAt[i] <= lateOffer
	}
}

func (t *Trade) notice(m *wire.TradeNotice, now time.Duration, b *Book) {
	side := 1
	if m.Actor == b.Player || m.Actor == 0 {
		side = 0
	}
	switch m.Code {
	case wire.NoticeAccept:
		t.Accepted[side], t.AcceptedAt[side] = m.Actor != 0, now
		t.measure(b)
	case wire.NoticeDecline:
		t.Accepted[side] = false
	case wire.NoticeReset:
		t.empty(now)
	}
}

// measure notes the size of each offered item.
func (t *Trade) measure(b *Book) {
	for _, offer := range t.Offers {
		for i := range offer {
			if it := b.items[offer[i].GUID]; it != nil && it.Described {
				offer[i].Size, offer[i].Class = it.Size, it.Class
			}
		}
	}
}

// IsOffering reports whether an item is in the player's own offer.
func (t *Trade) IsOffering(g wire.GUID) bool {
	return slices.ContainsFunc(t.Offers[0], func(o Offered) bool { return o.GUID == g })
}
