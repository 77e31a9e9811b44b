package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// attribute gives a posting to the live request that explains it best. New stacks, and changes to
// stacks that are not the player's, wait until a request is concluded and claims them.
func (l *Ledger) attribute(p *Posting) {
	if l.followsItsPack(p) || l.correctsItsGift(p) {
		return
	}
	named, fit := l.bestFit(p)
	var wide *Request
	switch {
	case p.IsOutside:
	case p.IsWhole && p.Units > 0:
		l.attributeArrival(p, named, fit)
		return
	case p.Units <= 0:
		wide = cmp.Or(l.last(func(r *Request) bool { return r.mayUseUp(p) && r.Names(p.Subject) }), l.last(func(r *Request) bool { return r.mayUseUp(p) }))
	default:
		wide = l.last((*Request).mayAdd)
	}
	switch {
	case wide != nil && named != nil && named != wide:
		// Either may have done it, so the count may be off by any part of it.
		named.expect(p.Item.Class, between(0, p.Units))
		named.sharesChange = true
		if isPayment := named.isOrder() && fit == fitsRoughly; fit < fitsExactly && !isPayment {
			p.Cause = wide
			named.postings = append(named.postings, p)
			return
		}
	case wide != nil && fit < fitsExactly:
		p.Cause = wide
		if wide.isAnswered {
			l.answer(wide)
		} else if wide.Kind == Give && wide.Subject == p.Subject {
			l.answer(wide)
		}
		return
	case named == nil:
		return
	}
	named.take(p)
	if l.passRefusalOn(named, fit); fit > fitsClass || named.isAnswered {
		isHeard := named.isHeard || !named.isOrder()
		l.answer(named)
		named.isHeard = isHeard
	}
}

func (r *Request) take(p *Posting) {
	p.Cause, r.postings = r, append(r.postings, p)
	if r.Kind == Split && p.Subject == r.Subject && !slices.Contains(r.classes, p.Item.Class) {
		r.classes = []uint32{p.Item.Class} // its stack has been described since it was sent
	}
}

func (l *Ledger) attributeArrival(p *Posting, named *Request, fit fitness) {
	if p.isOrdered = l.isBeingBought(p.Subject); fit >= fitsAgain && !p.isOrdered {
		named.take(p)
		l.passRefusalOn(named, fit)
		l.answer(named)
		return
	}
	p.during = l.last(func(r *Request) bool { return r.Kind == Use || r.Kind == Salvage || r.mayAdd() })
}

// followsItsPack gives a posting the cause of its pack's arrival, if it only brings the pack's contents up to date.
func (l *Ledger) followsItsPack(p *Posting) bool {
	pack := l.Item(cmp.Or(p.Item.Holder, p.Subject))
	if _, isList := p.Body.(*wire.ViewContents); pack == nil || !pack.Held || l.now-pack.GainedAt > Settling || !isList && p.Description() == nil {
		return false
	}
	for arrival := range l.lately {
		if arrival.Item.GUID == pack.GUID && arrival.Units > 0 && !arrival.IsOutside {
			p.pack = arrival
			return !p.isNew || p.IsWhole && p.Units < 0
		}
	}
	return false
}

// correctsItsGift does likewise for the description of a gift whose size was last stated before the giver had it.
func (l *Ledger) correctsItsGift(p *Posting) bool {
	if p.IsWhole || p.Description() == nil {
		return false
	}
	for arrival := range l.lately {
		if arrival.Item.GUID == p.Item.GUID && arrival.IsWhole && arrival.Units > 0 && arrival.IsAnnounced && l.now-arrival.At <= holdings.SameTick {
			p.pack = arrival
			return true
		}
	}
	return false
}

// fitness is how well a request explains a posting.
type fitness uint8

const (
	fitsNot fitness = iota
	// fitsClass is a request that can touch the class, but does not name the stack.
	fitsClass
	// fitsAgain is one that names the stack, but has had its change to it. fitsRoughly still waits for one, of another amount.
	fitsAgain
	fitsRoughly
	fitsExactly
	// fitsBack is a refused one whose change is being undone.
	fitsBack
)

// standing decides between requests that fit a posting equally well.
type standing uint8

const (
	isRefused standing = iota
	isOver
	// mayBeRefused has been given a refusal that may be a rival's.
	mayBeRefused
	isAnimated
	isQuick
	isUnderWay
)

func (l *Ledger) standingOf(r *Request) standing {
	switch {
	case r.isRefused && r.isContested && len(r.postings) == 0 && slices.ContainsFunc(l.live, r.mayHaveRefusalOf):
		return mayBeRefused
	case r.isRefused || r.isOrder() && r.isDone || l.isOverdue(r):
		return isRefused
	case r.isAnswered && l.now-r.answeredAt <= oneTick:
		return isUnderWay
	case r.isAnswered:
		return isOver
	case r.isSlow || r.Kind == Split && r.With == 0:
		return isAnimated
	}
	return isQuick
}

// bestFit returns the request that has most likely made a change, or nil.
func (l *Ledger) bestFit(p *Posting) (best *Request, bestFit fitness) {
	for _, r := range l.live {
		fit := l.fitOf(r, p)
		if fit == fitsNot || fit < bestFit || fit <= fitsAgain && l.isLaterLoss(r, p) {
			continue
		}
		if fit == fitsExactly && l.standingOf(r) < isQuick && l.first(func(order *Request) bool { return order.isOrder() && !order.isDone && order.isPayment(p) }) != nil {
			continue // it only happens to have asked for as much as an order costs
		}
		// What nobody waits for goes to the latest request.
		if fit > bestFit || l.standingOf(r) > l.standingOf(best) || l.standingOf(r) == l.standingOf(best) && (fit <= fitsAgain || l.standingOf(r) <= mayBeRefused) {
			best, bestFit = r, fit
		}
	}
	return best, bestFit
}

// isLaterLoss reports whether a loss comes too long after a request's answer to be part of it. With no request open, a loss is legal (LED-3).
func (l *Ledger) isLaterLoss(r *Request, p *Posting) bool {
	// ACE hands a wielded gift over half a second after it takes it.
	const giftTime = 750 * time.Millisecond
	within := holdings.SameTick
	if r.Kind == Give && r.Names(p.Subject) {
		within = giftTime
	}
	return p.Units < 0 && r.isAnswered && l.now-r.answeredAt > within
}

func (l *Ledger) fitOf(r *Request, p *Posting) fitness {
	isArrival := p.IsWhole && p.Units > 0
	hasChanged := slices.ContainsFunc(r.postings, func(own *Posting) bool { return own.Item.GUID == p.Item.GUID && own.Units*p.Units >= 0 })
	isNamed := r.Names(p.Subject) || r.Names(p.Item.GUID)
	switch {
	case p.IsOutside && (r.Kind != Merge || r.Subject != p.Subject):
		return fitsNot
	case r.isUnreadOrder():
		return fitsNot
	case r.Kind == Trade:
		return l.fitOfTrade(r, p)
	case r.isOrder() && r.isPayment(p):
		return fitsRoughly
	case r.Kind > Sell:
		if !p.IsWhole && p.Units > 0 && r.Kind >= Use {
			return fitsClass // what only uses up excuses no growth
		}
		return fitsNot
	case isArrival && isNamed && (r.Kind != Move || r.isAnswered && !r.isRefused && !r.isNearAnswer(p, holdings.SameTick)):
		if slices.ContainsFunc(r.postings, func(own *Posting) bool {
			return own.Item.GUID == p.Item.GUID && own.IsWhole && own.Units < 0 && !own.isPlaced
		}) {
			return fitsAgain // it comes back
		}
		return fitsNot
	case !isNamed || r.Kind == Buy:
		if p.Item.Class != 0 && slices.Contains(r.classes, p.Item.Class) || r.isOrder() && p.isPlaced && p.Other == r.With {
			return fitsClass
		}
		return fitsNot
	case r.isRefused && r.isUndoneBy(p):
		return fitsBack
	case hasChanged:
		return fitsAgain
	}
	return l.fitOfNamed(r, p)
}

// isUndoneBy reports whether a posting puts back what the request has just taken from a stack.
func (r *Request) isUndoneBy(p *Posting) bool {
	change, _ := r.sum(p.Item.GUID)
	return change < 0 && change == -p.Units && r.isNearAnswer(p, holdings.SameTick)
}

// fitOfNamed compares the first change to a stack with what the request asks of it.
func (l *Ledger) fitOfNamed(r *Request, p *Posting) fitness {
	isLoss := p.Units < 0 || p.IsUnsized && !p.IsWhole
	var isExact, isRough bool
	switch r.Kind {
	case Move:
		isExact, isRough = r.isMoveAnsweredBy(p.Entry) && (!r.isAnswered || r.isRefused) && !l.isVendor(p.Item.Holder), p.IsWhole && !r.isAnswered
	case Split:
		isExact, isRough = !p.IsWhole && (p.Units == -r.Amount || p.IsUnsized), !p.IsWhole && isLoss
	case Merge:
		isRough = !p.isPlaced && (p.Subject == r.Subject && isLoss || p.Subject == r.target && !p.IsWhole && p.Units >= 0)
		isExact = isRough && (max(p.Units, -p.Units) == r.Amount || p.IsUnsized)
	case Give:
		isRough = isLoss && (!p.isPlaced || p.Other == r.With)
		isExact = isRough && r.givesExactly(p)
	case Sell:
		isRough = isLoss && (!p.isPlaced && !r.isDone || p.isPlaced && p.Other == r.With)
		isExact = isRough && p.isPlaced
	default:
	}
	switch {
	case isExact:
		return fitsExactly
	case isRough:
		return fitsRoughly
	}
	return fitsAgain
}

// givesExactly reports whether a loss is what a gift asks for. A whole stack goes for any amount from its size up.
func (r *Request) givesExactly(p *Posting) bool {
	return p.IsUnsized || p.Units == -r.Amount || p.IsWhole && (p.isWithin() || r.Amount > -p.Units || p.Item.MaxStack <= 1 && p.Units == -1)
}
