package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// rewardTime is how long after its answer an NPC may go on taking and giving.
	rewardTime = 5 * time.Second
	// longestWalk is after how long ACE gives up a walk, with some seconds for the animation.
	longestWalk = 17 * time.Second
	// longestAnimation is more than any request takes that needs no walk.
	longestAnimation = 3 * time.Second
)

// answer notes a message that belongs to a request, which then stays live for a little longer. r may be nil.
func (l *Ledger) answer(r *Request) {
	if r == nil || r.Kind == Trade && !r.isDone {
		return
	}
	l.answered = r
	if !r.isAnswered {
		r.isAnswered, r.isHeard, r.answeredAt = true, true, l.now
	}
	r.due = l.now + Settling
	if r.isWithNPC() {
		r.due = l.now + rewardTime
	}
	l.nextDue = min(l.nextDue, r.due)
}

// hear takes from an inbound message what it says of the requests, beyond its postings.
func (l *Ledger) hear(e wire.Entry) {
	switch m := e.Body.(type) {
	case *wire.InventoryServerSaveFailed:
		l.hearRefusal(e, m.Item)
	case *wire.UseDone:
		l.hearUseDone()
	case *wire.PutObjInContainer, *wire.WieldObject, *wire.PutObjectIn3D:
		l.hearMove(e)
	case *wire.ViewContents:
		l.downgradeUse(m.Container)
	case *wire.CommenceAttack:
		l.begin(e, Shot)
	case *wire.UpdateMotion:
		// The attack itself is missing from a log of inputs, or from one that begins after it.
		if isAim(e.Message) && m.Object == l.Player && l.first(func(r *Request) bool { return r.Kind == Shot && !r.isAnswered }) == nil {
			l.begin(e, Shot)
		}
	case *wire.AttackDone:
		l.answerAll(Shot)
	case *wire.VictimNotification:
		l.begin(e, Death)
	case *wire.PlayerTeleport:
		l.answerAll(Death)
	}
	switch {
	case e.Kind.Is(wire.Notice):
		l.hearNotice()
	case e.IsVendorInfo():
		l.hearVendor(e)
	case e.Kind.Is(wire.Trade) || e.Completes():
		l.hearTrade(e)
	case e.Subject != 0 && e.Is(wire.WritesRequest|wire.WritesKnown):
		l.hearOfItem(e.Subject)
	}
}

// isAim reports whether a message has somebody aim a missile, at any angle.
func isAim(m *wire.Message) bool {
	const aimLevel, aimLow90 = 0x1E, 0x2A
	motion, isMotion := m.Body.(*wire.UpdateMotion)
	return isMotion && motion.Body.State.Forward >= aimLevel && motion.Body.State.Forward <= aimLow90
}

// hearOfItem follows a message that frees the inventory of a client which waits for that item (INV-14).
// It does not stand in for the answer to one request if it is the answer to another that was sent at another time.
func (l *Ledger) hearOfItem(g wire.GUID) {
	for _, r := range l.live {
		isAnothers := l.answered != nil && !l.answered.isContested && (l.answered.At-r.At).Abs() > time.Second
		r.isHeard = r.isHeard || r.Kind <= Give && r.Names(g) && !isAnothers && !l.isSuperseded(r)
	}
}

// isOverdue reports whether a request has had no answer in the time that it should take.
func (l *Ledger) isOverdue(r *Request) bool {
	return !r.isAnswered && (l.now-r.At > longestWalk || l.now-r.At > longestAnimation && !r.isSlow)
}

// isSuperseded reports whether a request is overdue, and the client has since asked for something else on one of its stacks.
func (l *Ledger) isSuperseded(r *Request) bool {
	return l.isOverdue(r) && l.last(func(later *Request) bool {
		return later.At > r.At+time.Second && slices.ContainsFunc(r.stacks, later.Names)
	}) != nil
}

func (l *Ledger) answerAll(kind Kind) {
	for _, r := range l.live {
		if r.Kind == kind && !r.isAnswered {
			l.answer(r)
		}
	}
}

// hearMove answers a move that changes no count, such as one between the player's packs.
func (l *Ledger) hearMove(e wire.Entry) {
	if l.answered == nil {
		isAnswered := func(r *Request) bool { return !r.isAnswered && r.isMoveAnsweredBy(e) }
		l.answer(cmp.Or(l.first(func(r *Request) bool { return isAnswered(r) && !l.isOverdue(r) }), l.first(isAnswered)))
	}
	if l.answered == nil {
		if r := l.first(func(r *Request) bool { return r.isRefused && r.isMoveAnsweredBy(e) }); r != nil {
			l.passRefusalOn(r, fitsExactly)
		}
	}
}

func (r *Request) isMoveAnsweredBy(e wire.Entry) bool {
	var asked bool
	switch e.Body.(type) {
	case *wire.PutObjInContainer:
		_, asked = r.Body.(*wire.PutItemInContainer)
	case *wire.WieldObject:
		_, asked = r.Body.(*wire.GetAndWieldItem)
	case *wire.PutObjectIn3D:
		_, asked = r.Body.(*wire.DropItem)
	}
	return asked && r.Subject == e.Subject
}

// passRefusalOn mends a guess. If a request that seemed refused is carried out, the refusal was that of another on the same stack.
func (l *Ledger) passRefusalOn(r *Request, fit fitness) {
	if !r.isRefused || fit != fitsExactly {
		return
	}
	isRival := func(other *Request) bool { return r.mayHaveRefusalOf(other) && !other.isAnswered }
	if rival := cmp.Or(l.first(func(other *Request) bool { return isRival(other) && other.Names(r.refusedItem) }), l.first(isRival)); rival != nil {
		l.answer(rival)
		rival.isRefused, rival.answeredAt = true, r.answeredAt
		r.isRefused, r.answeredAt = false, l.now
	}
}

// mayHaveRefusalOf reports whether the refusal that a request was given could as well have been another's.
func (r *Request) mayHaveRefusalOf(other *Request) bool {
	return other.Kind <= Give && !other.isRefused && !other.isComplete() && other.At <= r.answeredAt && slices.ContainsFunc(other.stacks, r.Names)
}

// hearRefusal gives a refusal to a request that it can answer (LED-2). It may bear any guid (SRV-6), and bears the player's for an order.
func (l *Ledger) hearRefusal(e wire.Entry, g wire.GUID) {
	isOpen := func(r *Request) bool { return r.Kind <= Sell && !r.isAnswered }
	// ACE takes from a stack before it knows that the new one can be wielded, and then refuses in the name of that.
	isTaken := func(r *Request) bool {
		return r.Kind == Split && !r.isRefused && r.isAnswered && l.now-r.answeredAt <= oneTick && l.Item(g) == nil
	}
	isWielding := func(r *Request) bool {
		_, is := r.Body.(*wire.StackableSplitToWield)
		return is && len(r.postings) < 2
	}
	isPlayer := g == l.Player || l.Player == 0 && holdings.IsPlayer(g)
	refused := cmp.Or(
		l.first(func(r *Request) bool {
			return isPlayer && (r.isOrder() && !r.isDone && !r.isRefused || isOpen(r) && r.Subject == g)
		}),
		l.first(func(r *Request) bool {
			return isOpen(r) && r.Subject == g && !r.isOrder() && l.now-r.At <= holdings.SameTick
		}),
		l.first(func(r *Request) bool { return isOpen(r) && r.Subject == g && !r.isOrder() && !l.isOverdue(r) }),
		l.first(func(r *Request) bool { return isOpen(r) && r.Names(g) && !l.isOverdue(r) }),
		l.first(func(r *Request) bool { return isOpen(r) && r.Names(g) }),
		l.last(func(r *Request) bool { return r.Names(g) }),
		l.last(func(r *Request) bool { return isTaken(r) && isWielding(r) }),
		l.first(func(r *Request) bool { return isOpen(r) && isWielding(r) && l.Item(g) == nil }),
		l.last(isTaken),
		l.first(func(r *Request) bool { return isOpen(r) && !l.isOverdue(r) }),
		l.first(isOpen),
	)
	if refused != nil {
		refused.isRefused, refused.refusedItem = true, g
		if refused.Kind <= Sell {
			l.answer(refused)
			refused.isHeard = true
			l.Clerk.Refused(refused, e)
		}
	}
}

func (l *Ledger) hearUseDone() {
	done := cmp.Or(
		l.first(func(r *Request) bool { return !r.isDone && r.Kind == Look && r.list != nil }),
		l.first(func(r *Request) bool { return !r.isDone && r.isOrder() && r.isHeard }),
		l.first(func(r *Request) bool { return !r.isDone && (r.Kind == Look || r.Kind == Use || r.Kind == Cast) }),
		l.first(func(r *Request) bool { return !r.isDone && r.isOrder() }),
	)
	if done != nil {
		isHeard := done.isHeard || !done.isOrder() // a UseDone does not free the inventory (EXC-7)
		l.answer(done)
		done.isDone, done.isHeard = true, isHeard
		// If its own UseDone lies in a gap, this one was a later request's.
		for _, later := range l.live {
			if !later.isDone {
				later.mayWaitSince = min(later.mayWaitSince, done.mayWaitSince)
			}
		}
	}
}

// downgradeUse takes back what a use may do, once its object shows itself to be a vendor or a container.
func (l *Ledger) downgradeUse(g wire.GUID) {
	for _, r := range l.live {
		if _, isUse := r.Body.(*wire.Use); isUse && r.Subject == g {
			r.Kind = Look
		}
	}
}

// hearNotice marks what has just arrived as a likely gift, since a server announces each.
func (l *Ledger) hearNotice() {
	l.hasNotices, l.noticeAt = true, l.now
	for _, p := range slices.Backward(l.recent) {
		if l.now-p.At > holdings.SameTick {
			break
		}
		p.IsAnnounced = true
	}
}

// checkAnswered wants an answer to an inventory request or an order, and a UseDone for a use (SND-5, SND-13).
func (l *Ledger) checkAnswered(r *Request, why ending) {
	isUse := r.Kind == Look || r.Kind == Use
	var b *breach.Breach
	switch {
	case r.isHeard || r.Kind > Sell && !isUse || l.isLeaving && r.At > l.leavingAt:
		return
	case why == cutShort:
		l.Clerk.Undecide(rule.RequestAnswered, gap.TheEnd)
		return
	case r.isBeforeAnyAnswer:
		l.Clerk.Undecide(rule.RequestAnswered, gap.TheStart)
		return
	case why == loggedOut && !l.hadTimeBeforeLogout(r):
		return
	case isUse:
		b = breach.At(r.Entry, rule.RequestAnswered, r.Subject, "done", "%v for %v gets no UseDone, so the client stays busy", r.Entry, r.Subject)
		b.Level = rule.Warning
	case r.isOrder():
		b = breach.At(r.Entry, rule.RequestAnswered, r.With, "request",
			"%v to %v gets neither that vendor's list nor a refusal, so the client's inventory stays locked", r.Entry, r.With)
	default:
		b = breach.At(r.Entry, rule.RequestAnswered, r.Subject, "request",
			"%v for %v gets neither an answer nor a refusal, so the client's inventory stays locked", r.Entry, r.Subject)
	}
	b.Needs, b.Since, b.Until = whole, r.mayWaitSince-gap.Operation, min(l.now, r.due)
	l.Clerk.Report(b)
}

// hadTimeBeforeLogout reports whether a request could have been carried out before the player began to leave.
func (l *Ledger) hadTimeBeforeLogout(r *Request) bool {
	waited := l.now - r.At
	if l.isLeaving {
		waited = l.leavingAt - r.At
	}
	return r.isOrder() || waited >= longestWalk || waited >= Settling && !r.isSlow
}
