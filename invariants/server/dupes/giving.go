package dupes

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// giveLasts is how long after its request a gift may be carried out. The player may have to walk there.
const giveLasts = 30 * time.Second

// giving follows the player's gift of a part of a stack.
type giving struct {
	// asked is the request, until something answers it.
	asked   *wire.GiveObjectRequest
	askedAt time.Duration
	// part is the last such transfer, which a refusal may still undo.
	part *transfer
}

func (l *live) noteGive(e wire.Entry) {
	if give, ok := e.Body.(*wire.GiveObjectRequest); ok && holdings.IsPlayer(give.Target) && give.Amount > 0 {
		l.giving = giving{asked: give, askedAt: e.At}
	} else if e.Is(wire.Request) || l.asked != nil && e.Subject == l.asked.Item {
		l.giving = giving{}
	}
}

// noteHandover keeps each transfer that an inbound message shows (WLD-5). The book has not yet taken the message.
func (l *live) noteHandover(e wire.Entry) {
	switch m := e.Body.(type) {
	case *wire.PutObjInContainer:
		if holdings.IsPlayer(m.Container) && m.Container != cmp.Or(l.book.Player, e.Recipient) {
			l.giving = giving{}
			l.handOver(e, m.Item, m.Container)
		}
	case *wire.SetStackSize:
		l.notePart(e, m)
	case *wire.InventoryServerSaveFailed:
		if l.part != nil && e.At-l.part.at <= operation {
			l.transfers = slices.DeleteFunc(l.transfers, func(t *transfer) bool { return t == l.part })
		}
		l.giving = giving{}
	}
	if !e.Completes() {
		return
	}
	trade := &l.book.Trade
	l.completions = append(l.completions, completion{trade.Opened, e.At, markOf(e), trade.Partner})
	if trade.Whole && !l.hides(gap.Inbound, trade.Opened, e.At) {
		for _, offered := range trade.Offers[0] {
			l.handOver(e, offered.GUID, trade.Partner)
		}
	}
}

// handOver adds the transfer of a whole item, with its contents.
func (l *live) handOver(e wire.Entry, g, to wire.GUID) {
	it := cmp.Or(l.book.Item(g), &holdings.Item{GUID: g})
	whole := l.newTransfer(e, it, to)
	if g < firstDynamic {
		return
	}
	l.transfers = append(l.transfers, whole)
	for _, inner := range it.Contents() {
		// With no size, a gap may hide that it was taken out.
		if t := l.newTransfer(e, inner, to); t.units != 0 {
			t.pack, l.transfers = g, append(l.transfers, t)
		}
	}
}

func (l *live) newTransfer(e wire.Entry, it *holdings.Item, to wire.GUID) *transfer {
	t := &transfer{item: itemOf(it), from: l.session, to: to, at: e.At, mark: markOf(e)}
	if it.Described && !l.hides(gap.Inbound, it.Since, e.At) {
		t.units = it.Size
	}
	return t
}

func (l *live) notePart(e wire.Entry, m *wire.SetStackSize) {
	it := l.book.Item(m.Item)
	if l.asked == nil || l.asked.Item != m.Item || it == nil {
		return
	}
	t, amount := l.newTransfer(e, it, l.asked.Target), int64(l.asked.Amount)
	taken := t.units - int64(m.Size)
	switch {
	case e.At-l.askedAt > giveLasts || l.hides(gap.Inbound|gap.Outbound, l.askedAt, e.At+operation):
		l.giving = giving{}
	case it.Location != 0 && taken != amount: // a shot, perhaps
	case t.units == 0:
		l.giving = giving{} // nothing shows that this message answers the request
	default:
		t.units, t.taken, t.isPart = amount, taken, true
		l.transfers, l.giving = append(l.transfers, t), giving{part: t}
	}
}
