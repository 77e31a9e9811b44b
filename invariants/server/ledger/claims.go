package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// answerByUnclaimed takes a posting that no request has yet for an answer, where nothing else would show one.
func (l *Ledger) answerByUnclaimed(p *Posting) {
	if r := l.first(func(r *Request) bool { return !r.isAnswered && l.isShownBy(r, p) }); r != nil {
		l.answer(r)
	} else if r := l.first(func(r *Request) bool { return r.isRefused && r.isSlow && l.isShownBy(r, p) }); r != nil {
		l.passRefusalOn(r, fitsExactly)
	}
}

// isShownBy reports whether an unclaimed posting shows that a split or a merge was carried out.
func (l *Ledger) isShownBy(r *Request, p *Posting) bool {
	switch {
	case r.Kind == Merge:
		isBetweenOthers := r.Subject != r.target && !l.Holds(r.Subject) && !l.Holds(r.target)
		return p.IsOutside && isBetweenOthers && r.Names(p.Subject) && max(p.Units, -p.Units) == r.Amount
	case r.Kind != Split:
		return false
	case !r.isSlow:
		// A server that makes the new stack and forgets the old one says nothing else.
		return !p.IsOutside && r.couldMake(p) && (p.Units == r.Amount || p.IsUnsized && !p.IsAnnounced)
	}
	return l.hasBothHalves(r)
}

// hasBothHalves reports whether an outside stack has just shrunk and a new stack has come, as a split asks.
// If they come in one instant, one of the two may have any size.
func (l *Ledger) hasBothHalves(r *Request) bool {
	isAsked := func(p *Posting, units int64) bool { return p.Units == units || p.IsUnsized }
	for made := range l.lately {
		if made.At < r.At || made.Cause != nil || !r.couldMake(made) {
			continue
		}
		for shrunk := range l.lately {
			isOneAsked, isOtherAsked := isAsked(made, r.Amount), isAsked(shrunk, -r.Amount)
			isPair := isOneAsked && isOtherAsked || (isOneAsked || isOtherAsked) && (made.At-shrunk.At).Abs() <= oneTick && !made.IsAnnounced
			if shrunk.At >= r.At && shrunk.Subject == r.Subject && shrunk.Units <= 0 && isPair {
				return true
			}
		}
	}
	return false
}

// sum adds up the request's postings on one stack.
func (r *Request) sum(g wire.GUID) (units int64, hasAny bool) {
	for _, p := range r.postings {
		if p.Item.GUID == g {
			units, hasAny = units+p.Units, true
		}
	}
	return units, hasAny
}

// nearest returns the unclaimed posting since a request that matches and lies nearest to its answer, or nil.
// One that looks like a gift comes late, and one that is not where a split has asked for it comes last.
func (l *Ledger) nearest(r *Request, match func(*Posting) bool) (best *Posting) {
	distance := func(p *Posting) time.Duration {
		d := (p.At - cmp.Or(r.answeredAt, r.At)).Abs()
		switch isGiftLike := p.IsAnnounced && !p.IsOutside || p.pack != nil; {
		case isGiftLike && r.isNearAnswer(p, oneTick):
			d += oneTick
		case isGiftLike:
			d += AnswerTime
		}
		if r.Kind == Split && p.Item.Holder != r.With {
			d += 2 * AnswerTime
		}
		return d
	}
	for _, p := range l.since(r) {
		if p.Cause == nil && p.Stated == nil && match(p) && (best == nil || distance(p) < distance(best)) {
			best = p
		}
	}
	return best
}

func (r *Request) isNearAnswer(p *Posting, within time.Duration) bool {
	return r.isAnswered && (p.At-r.answeredAt).Abs() <= within
}

// claimOutside counts the change to an outside stack that came with the request's answer (LED-1). Its other
// changes are other players' doing. sign is that of the change which the request asks for.
func (l *Ledger) claimOutside(r *Request, g wire.GUID, sign int64) {
	if _, hasChanged := r.sum(g); hasChanged || r.isRefused && len(r.postings) == 0 {
		return
	}
	due := r.Amount
	if len(r.postings) > 0 && r.Kind == Merge {
		due = max(r.postings[0].Units, -r.postings[0].Units)
	}
	isOf := func(p *Posting) bool {
		return p.IsOutside && p.Item.GUID == g && !p.isNew && (p.Units*sign > 0 || p.IsUnsized) && !l.isVendor(p.Other)
	}
	// The deletion of a stack that somebody else has taken comes earlier than the answer, and a resize may come at any time.
	isInTime := func(p *Posting) bool {
		return !r.isAnswered || r.isNearAnswer(p, Settling) && (!p.IsWhole || p.At >= r.answeredAt-holdings.SameTick)
	}
	p := l.nearest(r, func(p *Posting) bool {
		return isOf(p) && p.Units == sign*due && isInTime(p) && (r.isAnswered || !r.isContested)
	})
	if p == nil {
		p = l.nearest(r, func(p *Posting) bool { return isOf(p) && r.isAnswered && isInTime(p) && !l.isAwaited(p) })
	}
	if p == nil {
		return
	}
	for _, other := range l.since(r) {
		if other.Item.GUID == g && other.Units == p.Units && (other.Item.Size == p.Item.Size || (other.At-p.At).Abs() <= Settling) {
			p.Alike++
		}
	}
	r.take(p)
}

// claimHalves takes what a split or a merge has done to stacks that were not the player's.
func (l *Ledger) claimHalves(r *Request) {
	if l.claimOutside(r, r.Subject, -1); r.Kind == Split {
		l.claimNewStack(r)
	} else {
		l.claimOutside(r, r.target, +1)
	}
	l.claimOutside(r, r.Subject, -1) // the other half may show what to look for
}

// claimDropped counts another size in the description that follows a drop.
func (l *Ledger) claimDropped(r *Request) {
	if len(r.postings) == 0 || !r.postings[0].isPlaced {
		return
	}
	if p := l.nearest(r, func(p *Posting) bool {
		return p.IsOutside && p.Subject == r.Subject && p.Description() != nil && !p.IsWhole && p.At >= r.answeredAt && r.isNearAnswer(p, oneTick)
	}); p != nil {
		r.take(p)
	}
}

// couldMake reports whether a new stack is of the class that a split makes, and is where it was asked for.
func (r *Request) couldMake(p *Posting) bool {
	isOfClass := p.Item.Class == 0 || len(r.classes) == 0 || r.classes[0] == 0 || r.classes[0] == p.Item.Class
	isInPlace := p.Item.Holder == r.With || r.With != 0 && !p.IsOutside
	return p.isNew && p.IsWhole && isOfClass && isInPlace && p.Item.GUID != r.Subject
}

// claimNewStack counts the one new stack that a split makes. Any others are gifts, or other players' drops (LED-3).
func (l *Ledger) claimNewStack(r *Request) {
	change, hasChanged := r.sum(r.Subject)
	size := r.Amount
	if change < 0 {
		size = -change
	}
	isSized := func(p *Posting) bool {
		return r.couldMake(p) && (p.Units == size || p.Units == r.Amount || p.IsUnsized)
	}
	var made *Posting
	switch {
	case r.isContested && (change != 0 || !hasChanged):
		// Whether it was granted is a guess, so it takes only a stack that comes just as its own shrinks.
		isPaired := func(p *Posting) bool {
			return r.couldMake(p) && l.shrinksWith(r, p) && (hasChanged || !p.IsAnnounced && !l.isAwaited(p))
		}
		made = l.nearest(r, func(p *Posting) bool { return isPaired(p) && isSized(p) })
		if made == nil && change < 0 {
			made = l.nearest(r, func(p *Posting) bool { return isPaired(p) && !p.IsAnnounced && !l.isAwaited(p) })
		}
	case change == 0 && r.isRefused:
		// It has made none, unless one comes with the refusal itself.
		made = l.nearest(r, func(p *Posting) bool {
			return isSized(p) && !p.IsOutside && r.isNearAnswer(p, holdings.SameTick) && !p.IsAnnounced && !l.isAwaited(p)
		})
	case hasChanged:
		isFree := func(p *Posting) bool {
			return (p.At-r.postings[0].At).Abs() <= oneTick || !l.isAwaited(p) && (!p.IsOutside || !r.isRefused)
		}
		made = cmp.Or(
			l.nearest(r, func(p *Posting) bool { return isSized(p) && p.Units == size && isFree(p) }),
			l.nearest(r, func(p *Posting) bool { return isSized(p) && isFree(p) }),
			l.nearest(r, func(p *Posting) bool {
				return r.couldMake(p) && r.isNearAnswer(p, Settling) && !l.isAwaited(p) && !r.sharesChange
			}),
		)
	default:
		made = l.nearest(r, func(p *Posting) bool {
			isOwnDrop := !r.isSlow && p.At-r.At <= longestAnimation
			return r.couldMake(p) && (p.Units == size || p.IsUnsized) && (!p.IsOutside && (!p.IsAnnounced || r.isNearAnswer(p, oneTick)) || p.IsOutside && isOwnDrop) && !l.isAwaited(p)
		})
	}
	if made != nil {
		r.claim(made)
	}
}

// shrinksWith reports whether a split's stack has lost something in the instant of another posting, and no rival has had that.
func (l *Ledger) shrinksWith(r *Request, p *Posting) bool {
	return slices.ContainsFunc(l.since(r), func(loss *Posting) bool {
		return loss.Subject == r.Subject && loss.Units <= 0 && (loss.Cause == r || loss.Cause == nil) && !loss.IsWhole && (loss.At-p.At).Abs() <= oneTick
	})
}

// claim takes a stack that the request has made.
func (r *Request) claim(made *Posting) {
	r.take(made)
	r.made = append(r.made, made)
}

// claimTwins takes each further stack that is just like one which the request has made, and that comes in the same instant.
// A gift might do so too, but a server announces each gift. So this needs a recording that has such lines of text, or an order.
func (l *Ledger) claimTwins(r *Request) {
	if !l.hasNotices && !r.isOrder() || l.first(func(other *Request) bool { return other.Kind >= Use && other.Kind != Shot || other.mayAdd() }) != nil {
		return
	}
	for _, made := range r.made {
		if twin := l.nearest(r, func(p *Posting) bool {
			isAlike := p.Item.GUID != made.Item.GUID && p.Item.Class == made.Item.Class && p.Units == made.Units && p.Item.Holder == made.Item.Holder
			return p.isNew && isAlike && !p.IsOutside && (p.At-made.At).Abs() <= oneTick && !p.IsAnnounced && !l.isAwaited(p)
		}); twin != nil {
			r.take(twin)
		}
	}
}

// isAwaited reports whether a posting is just what some live request waits for.
func (l *Ledger) isAwaited(p *Posting) bool {
	return l.first(func(r *Request) bool {
		switch {
		case r.isRefused || r.At > p.At:
			return false
		case r.Kind == Buy:
			return p.Units > 0 && !p.IsOutside && (slices.Contains(r.classes[1:], p.Item.Class) || r.Names(p.Item.GUID))
		case r.Kind == Sell:
			return p.Units > 0 && !p.IsOutside && p.Item.Class == holdings.CoinClass
		case r.Kind == Trade:
			return l.fitOfTrade(r, p) != fitsNot
		case p.isNew:
			return r.Kind == Split && r.couldMake(p) && p.Units == r.Amount
		}
		return r.Names(p.Subject) && max(p.Units, -p.Units) == r.Amount
	}) != nil
}

// isComplete reports whether all that a request changes has come, so that nothing after the log's end could mend its count.
func (r *Request) isComplete() bool {
	_, hasSource := r.sum(r.Subject)
	_, hasTarget := r.sum(r.target)
	switch r.Kind {
	case Merge:
		return hasSource && hasTarget
	case Split:
		return hasSource && len(r.made) > 0
	case Buy, Sell:
		return r.isDone && len(r.made) > 0 && len(r.postings) > len(r.made) && r.hasResizedOrSold()
	default:
		return false
	}
}

func (r *Request) hasResizedOrSold() bool {
	return r.Kind == Sell || slices.ContainsFunc(r.postings, func(p *Posting) bool { return !p.IsWhole })
}
