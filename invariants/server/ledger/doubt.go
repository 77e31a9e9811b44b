package ledger

import (
	"slices"

	"github.com/acreplay/acreplay/invariants/server/holdings"
)

// doubt returns by how much a request's count of a class would differ, had the ledger guessed otherwise. Where requests
// and players cut across each other, no message says whose a change to an outside stack is, or a new stack on the ground.
// The server is blamed only if no reading adds up.
func (l *Ledger) doubt(r *Request, class uint32) (leeway amounts) {
	mayDiffer := func(units int64) { leeway = leeway.plus(exactly(units).or(exactly(0))) }
	// Retail leaves out a size that the next purchase replaces. If that stack was never described, only the coin total shows the payment.
	if r.hasUnseenCoins && class == holdings.CoinClass && r.total(class) == 0 {
		paid := r.Amount
		if r.hasStatedChange {
			paid = -r.statedChange
		}
		mayDiffer(paid)
	}
	for _, p := range l.since(r) {
		switch isOthers := p.IsOutside || p.isNew && p.IsAnnounced; {
		case p.Item.Class != class || p.Stated != nil:
		case p.Cause == r && isOthers && (r.hasResizingRival() || r.isRefused || l.hasCompany(r, p)):
			mayDiffer(p.Units)
		case p.Cause == nil && (p.IsOutside || p.isNew) && l.couldBeHalf(r, p):
			mayDiffer(-p.Units)
		}
	}
	return leeway
}

// hasCompany reports whether a request's outside stack has had another change since, so that somebody else is at work on it too.
func (l *Ledger) hasCompany(r *Request, own *Posting) bool {
	return slices.ContainsFunc(l.since(r), func(p *Posting) bool {
		return p.Cause != r && p.Item.GUID == own.Item.GUID && (p.At-own.At).Abs() <= Settling
	})
}

// couldBeHalf reports whether an unclaimed posting could be the other half of a change that a request has been given, rightly or not.
func (l *Ledger) couldBeHalf(r *Request, p *Posting) bool {
	isNamed := r.Kind == Merge && r.Names(p.Subject) || r.Kind == Split && (p.Subject == r.Subject || r.couldMake(p))
	return slices.ContainsFunc(r.postings, func(own *Posting) bool {
		isRivals := own.Units == -p.Units && (isNamed || l.isNamedByRival(r, p))
		apart := (own.At - p.At).Abs()
		return r.isContested && isRivals && apart <= Settling || isNamed && apart <= oneTick && (r.isRefused || l.hasCompany(r, p))
	})
}

func (l *Ledger) isNamedByRival(r *Request, p *Posting) bool {
	return slices.ContainsFunc(r.rivals, func(rival *Request) bool {
		return rival.Kind == Merge && rival.Names(p.Subject) || rival.Kind == Split && (p.Subject == rival.Subject || rival.couldMake(p))
	})
}

// hasResizingRival reports whether a request that can change a stack's size, or make a new one, was under way on the same stack.
func (r *Request) hasResizingRival() bool {
	return len(r.rivals) == maxRivals || slices.ContainsFunc(r.rivals, func(rival *Request) bool { return rival.Kind != Move })
}
