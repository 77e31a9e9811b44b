package ledger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// whole is what the recording must have had for a count to be sure.
const whole = gap.Inbound | gap.Outbound | gap.Timing

// account holds what concluded requests have left over of one class, until it is settled (LED-2).
type account struct {
	class uint32
	// rests holds the first few. sum and allowed cover them all.
	rests   []rest
	sum     int64
	allowed amounts
	// doubt is by how much the sum could differ, if some guesses were wrong.
	doubt amounts
	lack  gap.Lack
}

// rest is a request whose postings of one class do not add up by themselves.
type rest struct {
	*Request
	postings []*Posting
	sum      int64
	allowed  amounts
	doubt    amounts
}

func (r rest) miss() int64 { return r.allowed.miss(r.sum) }

// maxRests bounds those that an account keeps for its finding.
const maxRests = 1000

// classOf returns the account in which a request counts a posting. A stack that was never described counts with the request's other stacks.
func (r *Request) classOf(p *Posting) uint32 {
	if p.Item.Described {
		return p.Item.Class
	}
	if r.isOrder() && r.isPayment(p) {
		return r.currency()
	}
	if at := slices.IndexFunc(r.postings, func(other *Posting) bool { return other.Item.Described }); at >= 0 && !r.isOrder() {
		return r.postings[at].Item.Class
	}
	return 0
}

// total adds up the request's postings of one class.
func (r *Request) total(class uint32) (units int64) {
	for _, p := range r.postings {
		if r.classOf(p) == class {
			units += p.Units
		}
	}
	return units
}

// isNeutral reports whether a posting only moves a whole stack between places that the request's count covers, or is a gift.
func (l *Ledger) isNeutral(r *Request, p *Posting) bool {
	switch {
	case !p.IsWhole:
		return p.Units > 0 && p.IsAnnounced && !r.Names(p.Subject) && !r.isOrder() // a gift that tops up a stack
	case l.isVendor(p.Other) && r.Kind != Give && (p.Units < 0 || !p.IsAnnounced || r.isOrder()):
		return false // only a sale moves anything to a vendor, and only a purchase takes it back
	case p.Units < 0:
		return p.isPlaced && !holdings.IsPlayer(p.Other) && (r.Kind != Give || p.Other != r.With)
	}
	isBack := slices.ContainsFunc(r.postings, func(gone *Posting) bool {
		return gone.Item.GUID == p.Item.GUID && gone.IsWhole && gone.Units < 0 && !gone.isPlaced
	})
	return r.Kind == Move && !isBack
}

// balance compares a concluded request's postings with what it may change (LED-3), and reports whether they fit.
func (l *Ledger) balance(r *Request) bool {
	if r.Kind == Give {
		r.expectGift()
	}
	isBalanced := true
	for _, left := range l.restsOf(r) {
		class := left.class
		// A contested gift may have been refused or granted in another request's name, and a shared change
		// may make up for another request's. So their ranges stay in the account, even if they fit.
		isOpenChoice := r.Kind == Give && r.isContested || r.sharesChange
		if left.allowed.has(left.sum) && r.lack == 0 && !isOpenChoice {
			continue
		}
		isBalanced = isBalanced && left.allowed.has(left.sum)
		a := l.account(class)
		a.sum, a.allowed, a.lack = a.sum+left.sum, a.allowed.plus(left.allowed), cmp.Or(a.lack, r.lack)
		if r.isNearUnknown || r.namesUnknown && (r.Kind == Move || r.Kind == Sell) {
			a.lack = cmp.Or(a.lack, gap.Description)
		}
		left.doubt = l.doubt(r, class)
		if a.doubt = a.doubt.plus(left.doubt); len(a.rests) < maxRests {
			a.rests = append(a.rests, left.rest)
		}
	}
	switch {
	case r.lack != 0 && r.lack != gap.TheEnd && r.exchange() != "":
		l.Clerk.Undecide(r.rule(r.currency()), r.lack)
	case isBalanced:
		l.decide(r)
	}
	return isBalanced
}

type classRest struct {
	class uint32
	rest
}

// restsOf sums up a request's postings and what it may change, by class.
func (l *Ledger) restsOf(r *Request) (all []*classRest) {
	of := func(class uint32) *classRest {
		if at := slices.IndexFunc(all, func(c *classRest) bool { return c.class == class }); at >= 0 {
			return all[at]
		}
		all = append(all, &classRest{class, rest{Request: r, allowed: r.expected[class]}})
		return all[len(all)-1]
	}
	isPaidUnseen := false
	for _, p := range r.postings {
		if l.isNeutral(r, p) {
			continue
		}
		c := of(r.classOf(p))
		c.postings, c.sum = append(c.postings, p), c.sum+p.Units
		switch {
		case p.IsUnsized && r.isOrder() && c.class == holdings.CoinClass && r.hasStatedChange:
			isPaidUnseen = true
		case p.IsUnsized && (r.Kind != Give || !p.IsWhole) && r.Kind != Trade:
			r.lack = cmp.Or(r.lack, gap.Description)
		case l.Joined && p.At-l.JoinedAt < AnswerTime && p.Units < 0 && !r.Names(p.Subject) && !r.isOrder():
			r.lack = cmp.Or(r.lack, gap.TheStart) // something that began before the recording may have used it up
		}
	}
	if isPaidUnseen {
		of(holdings.CoinClass).sum = r.statedChange
	}
	for _, class := range slices.Sorted(maps.Keys(r.expected)) {
		of(class)
	}
	return all
}

// expectGift lets a gift take its amount, or nothing.
func (r *Request) expectGift() {
	isTaken := false
	for _, p := range r.postings {
		isFirst := !isTaken || p.isWithin()
		if isFirst && p.Cause == r && p.Subject == r.Subject && p.Units < 0 && r.givesExactly(p) && (!p.isPlaced || r.isGiftTo(p.Other)) {
			isTaken = isTaken || !p.isWithin()
			r.expect(r.classOf(p), r.choice(p.Units))
		}
	}
	if !isTaken && len(r.classes) > 0 && r.Amount > 0 {
		r.expect(r.classes[0], r.choice(-r.Amount).or(exactly(0)))
	}
}

// isGiftTo reports whether the request, or a rival that it may be mistaken for, is a gift to somebody.
func (r *Request) isGiftTo(g wire.GUID) bool {
	return r.With == g || slices.ContainsFunc(r.rivals, func(rival *Request) bool { return rival.Kind == Give && rival.With == g })
}

// choice returns the change that a gift makes, as far as its answer shows whether it was granted.
func (r *Request) choice(change int64) amounts {
	switch {
	case r.isContested || r.isWithNPC():
		return exactly(change).or(exactly(0))
	case r.isRefused:
		return nil
	}
	return exactly(change)
}

// exchange returns the name under which a request counts as judged, or "".
func (r *Request) exchange() string {
	isPart := slices.ContainsFunc(r.postings, func(p *Posting) bool { return !p.IsWhole })
	switch {
	case !r.isAnswered:
		return ""
	case r.isOrder():
		return r.Name()
	case r.Kind == Split || r.Kind == Merge || r.Kind == Give && isPart:
		return "split, merge or part gift"
	}
	return ""
}

func (l *Ledger) decide(r *Request) {
	if kind := r.exchange(); kind != "" && !r.isCounted {
		r.isCounted = true
		l.Clerk.Decide(kind)
	}
}

func (l *Ledger) account(class uint32) *account {
	at := slices.IndexFunc(l.accounts, func(a *account) bool { return a.class == class })
	if at < 0 {
		at, l.accounts = len(l.accounts), append(l.accounts, &account{class: class})
	}
	return l.accounts[at]
}

// settle closes each account that no live request can touch.
func (l *Ledger) settle() {
	l.accounts = slices.DeleteFunc(l.accounts, func(a *account) bool {
		if l.first(func(r *Request) bool { return r.touches(a.class) }) != nil {
			return false
		}
		l.close(a)
		return true
	})
}

func (r *Request) touches(class uint32) bool {
	return slices.Contains(r.classes, class) || slices.ContainsFunc(r.postings, func(p *Posting) bool { return p.Item.Class == class })
}

func (l *Ledger) close(a *account) {
	slices.SortStableFunc(a.rests, func(x, y rest) int { return cmp.Compare(x.answeredAt, y.answeredAt) })
	blamed, by := a.blame()
	switch {
	case by != 0 && a.lack != 0:
		if a.lack == gap.TheEnd || !slices.ContainsFunc(a.rests, func(r rest) bool { return r.lack != 0 && r.exchange() != "" }) {
			l.Clerk.Undecide(blamed.rule(a.class), a.lack)
		}
	case by == 0 || l.Clerk.Report(l.finding(a, blamed, by)):
		for _, r := range a.rests {
			if r.lack == 0 || r.lack == gap.TheEnd {
				l.decide(r.Request)
			}
		}
	}
}
