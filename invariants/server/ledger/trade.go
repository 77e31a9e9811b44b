package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// hearTrade keeps a request live from the first accept until the trade completes or the offers change.
func (l *Ledger) hearTrade(e wire.Entry) {
	r := l.last(func(r *Request) bool { return r.Kind == Trade && !r.isDone })
	notice, _ := e.Body.(*wire.TradeNotice)
	isAccept := notice != nil && notice.Code == wire.NoticeAccept
	_, isFailure := e.Body.(*wire.TradeFailure)
	if r == nil && (isAccept || e.Completes()) {
		r = l.begin(e, Trade)
		r.With = l.Trade.Partner
	}
	switch {
	case r == nil || isFailure:
	case isAccept:
		r.due = l.now + AnswerTime
	case e.Completes():
		trade := l.Trade
		r.Entry, r.completed, r.isDone = e, &trade, true
		l.answer(r)
	case !l.Trade.Accepted[0] && !l.Trade.Accepted[1]:
		r.isDone = true
		l.answer(r)
	}
}

// offer returns the entry of a stack in one side's offer, or nil.
func (l *Ledger) offer(r *Request, side int, g wire.GUID) *holdings.Offered {
	offers := cmp.Or(r.completed, &l.Trade).Offers[side]
	if at := slices.IndexFunc(offers, func(o holdings.Offered) bool { return o.GUID == g }); at >= 0 {
		return &offers[at]
	}
	return nil
}

func (l *Ledger) fitOfTrade(r *Request, p *Posting) fitness {
	side := 0
	if p.Units > 0 {
		side = 1
	}
	isAgreed := r.completed != nil || l.Trade.Accepted == [2]bool{true, true}
	switch {
	case p.IsOutside || !p.IsWhole || p.isPlaced && p.Other != r.With || r.isDone && r.completed == nil:
		return fitsNot
	case l.offer(r, side, p.Subject) == nil || slices.ContainsFunc(r.postings, func(own *Posting) bool { return own.Item.GUID == p.Item.GUID }):
		return fitsNot
	case isAgreed || !l.Trade.Whole:
		return fitsExactly
	}
	return fitsClass
}

// checkTrade wants both players to have accepted a trade that completes (SND-9), and both offers to change hands (SND-8).
// If it does not complete, nothing may change.
func (l *Ledger) checkTrade(r *Request, why ending) {
	t := r.completed
	if t == nil {
		if !l.Trade.Whole && !r.isDone {
			r.postings = nil
		}
		return
	}
	postings := r.postings
	r.postings = nil // each is checked by itself
	if !t.Whole {
		l.Clerk.Undecide(rule.TradeDelivered, gap.TheStart)
		return
	}
	isDecided := true
	report := func(name string, g wire.GUID, field, wrong string) {
		b := breach.At(r.Entry, name, g, field, "a trade with %v completes, %s", t.Partner, wrong)
		b.Needs, b.Since, b.Until = whole, min(t.Opened, r.At-gap.Operation), min(l.now, r.due)
		isDecided = l.Clerk.Report(b) && isDecided
	}
	if side := slices.Index(t.Accepted[:], false); side >= 0 {
		report(rule.TradeAgreed, l.Player, "accepted", "though "+[]string{"the player", "the partner"}[side]+" has not accepted the final offers")
	}
	for side, offer := range t.Offers {
		for _, offered := range offer {
			field, wrong := l.undelivered(r, offered, side == 0, postings)
			switch {
			case wrong == "":
			case why == cutShort && field != "stack":
				l.Clerk.Undecide(rule.TradeDelivered, gap.TheEnd)
				isDecided = false
			default:
				report(rule.TradeDelivered, offered.GUID, field, "but "+wrong)
			}
		}
	}
	if isDecided {
		l.Clerk.Decide("trade")
	}
}

// undelivered says what is wrong with an offered item after the trade's completion, or returns "".
func (l *Ledger) undelivered(r *Request, offered holdings.Offered, isOwn bool, postings []*Posting) (field, wrong string) {
	isIt := func(p *Posting) bool {
		return p.Item.GUID == offered.GUID && p.IsWhole && !p.IsOutside && !p.isPlaced && isOwn == (p.Units < 0)
	}
	var moved *Posting
	if at := slices.IndexFunc(postings, func(p *Posting) bool { return p.Item.GUID == offered.GUID && isOwn == (p.Units < 0) }); at >= 0 {
		moved = postings[at]
	} else if at := slices.IndexFunc(l.recent, func(p *Posting) bool { return isIt(p) && p.At >= offered.At && r.isNearAnswer(p, Settling) }); at >= 0 {
		moved = l.recent[at]
		moved.Cause = cmp.Or(moved.Cause, r)
	}
	it := l.Item(offered.GUID)
	switch {
	case moved == nil && isOwn && l.Holds(offered.GUID):
		return "kept", fmt.Sprintf("the player keeps %v, which it offered", offered.GUID)
	case moved == nil && isOwn && it != nil && it.Described && (it.LostAt > 0 || !l.Joined):
		return "missing", fmt.Sprintf("%v, which the player offered, had left it before", offered.GUID)
	case moved == nil && !isOwn:
		return "missing", fmt.Sprintf("the player never gets %v, which the partner offered", offered.GUID)
	case !isOwn && offered.Size != 0 && moved.Units != offered.Size:
		return "stack", fmt.Sprintf("%v comes as a stack of %d, and was offered as one of %d", offered.GUID, moved.Units, offered.Size)
	}
	return "", ""
}
