// Package ledger counts every item of one player, however its requests overlap (LED-1 to LED-9).
//
// It works in three steps. Each change to a stack becomes a Posting, which goes to the request that explains it best.
// Two seconds after its answer a request is concluded: its postings are summed by class, and compared with what such a
// request may change. Most requests balance and are forgotten. What is left over goes to the Account of its class, which
// is settled once no request can touch it. So a posting that went to the wrong request does no harm, since the two
// remainders cancel out.
package ledger

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// Settling is how long after a request's last message its effects may still come.
	Settling = 2 * time.Second
	// AnswerTime is how long a request may wait for its answer, with a walk to its object.
	AnswerTime = 30 * time.Second
	// maxLive bounds the requests that are not concluded. Beyond it the oldest is concluded early.
	maxLive = 512
)

// Clerk hears what a ledger finds.
type Clerk interface {
	// Report takes a breach, and reports whether the recording is whole enough to be sure of it.
	Report(*breach.Breach) bool
	// Undecide counts an occasion on which a rule lacks what it needs, and Decide an exchange of some kind that was judged.
	Undecide(name string, lack gap.Lack)
	Decide(kind string)
	// Refused tells of the request that a refusal belongs to.
	Refused(r *Request, refusal wire.Entry)
	// Deal tells by how much an order should change the count of a class, going by the vendor's prices.
	Deal(class uint32, least, most int64)
	// Post takes each change to the player's holdings, in order, once its cause is settled.
	Post(*Posting)
}

// Ledger follows one session. Its zero value is ready for use once it has a Clerk.
type Ledger struct {
	holdings.Book
	Clerk Clerk
	// JoinedAt is when the recording began, if Joined says that it lacks the login.
	Joined   bool
	JoinedAt time.Duration

	now time.Duration
	// hasHeard says that some message of the server's has come.
	hasHeard bool
	// live holds the requests that are not concluded, in the order sent. None is due before nextDue.
	live    []*Request
	nextDue time.Duration
	// answered is the request that the message in hand belongs to, or nil.
	answered *Request
	// recent holds the postings that a live request may still claim. posted counts those before them.
	recent   []*Posting
	posted   int
	accounts []*account
	shops
	creatures map[wire.GUID]bool
	// noticeAt is when the server last sent the player a line of text, if hasNotices.
	hasNotices bool
	noticeAt   time.Duration
	// leavingAt is when the client asked to log off, if isLeaving.
	isLeaving bool
	leavingAt time.Duration
}

// Reads reports whether more of a message counts than its time.
func Reads(m *wire.Message) bool {
	_, isProperty := m.Body.(*wire.PropertyInt)
	return !m.IsRoutine() || isProperty || m.Class == wire.ClassEvent || m.Kind.Is(wire.Request|wire.Exchange|wire.Cast|wire.MovesItems|wire.Notice) || isAim(m)
}

// Take reads a message of either direction, in the order in which they were made. It returns what
// the message did to the player's holdings, which is valid until the next call.
func (l *Ledger) Take(e wire.Entry) []holdings.Change {
	l.Pass(e.At)
	if e.Dir == wire.Out {
		l.Book.Take(e)
		l.open(e)
		return nil
	}
	l.answered, l.hasHeard = nil, true
	var before holdings.Item
	if it := l.Item(e.Subject); it != nil {
		before = *it
	}
	changes := l.Book.Take(e)
	if slices.ContainsFunc(changes, func(c holdings.Change) bool { return c.Class == holdings.CoinClass }) {
		l.coins = l.Coins()
	}
	l.postChanges(e, &before, changes)
	l.hear(e)
	return changes
}

// Pass lets time pass.
func (l *Ledger) Pass(now time.Duration) {
	l.now = max(l.now, now)
	if len(l.live) > 0 && l.now > l.nextDue {
		l.concludeDue()
	}
	l.release(l.now - Settling)
}

func (l *Ledger) concludeDue() {
	// Orders are concluded in turn, so that each takes its own wares.
	isOrderWaiting := false
	for _, r := range slices.Clone(l.live) {
		if r.due < l.now && (!r.isOrder() || !isOrderWaiting) {
			l.conclude(r, timeIsUp)
		} else if r.isOrder() {
			isOrderWaiting = true
		}
	}
	l.nextDue = l.now + AnswerTime
	for _, r := range l.live {
		l.nextDue = min(l.nextDue, r.due)
	}
	l.settle()
}

// ending says why a request is concluded.
type ending uint8

const (
	timeIsUp ending = iota
	loggedOut
	// cutShort is the end of the recording, after which more may have come.
	cutShort
)

// End settles everything. Unless the player has logged out, what was still under way may be undecided.
func (l *Ledger) End(isLogout bool) {
	why := cutShort
	if isLogout {
		why = loggedOut
	}
	for len(l.live) > 0 {
		l.conclude(l.live[0], why)
	}
	l.settle()
	l.release(math.MaxInt64)
}

// conclude ends a request, and hands what it leaves over to the accounts.
func (l *Ledger) conclude(r *Request, why ending) {
	l.live = slices.DeleteFunc(l.live, func(other *Request) bool { return other == r })
	switch r.Kind {
	case Move:
		l.claimDropped(r)
	case Split, Merge:
		l.claimHalves(r)
	case Buy:
		l.bill(r)
		l.tellDeal(r)
	case Sell:
		l.pay(r)
		l.tellDeal(r)
	case Trade:
		l.checkTrade(r, why)
	default:
	}
	l.claimTwins(r)
	if why == cutShort && !r.isComplete() {
		r.lack = cmp.Or(r.lack, gap.TheEnd)
	}
	isBalanced := l.balance(r)
	if isBalanced || r.isOrder() {
		l.checkAnswered(r, why)
	}
}

// release hands on the postings up to a time that no live request can claim.
func (l *Ledger) release(until time.Duration) {
	for len(l.recent) > 0 && l.recent[0].At < until && (len(l.live) == 0 || l.live[0].firstPosting > l.posted) {
		p := l.recent[0]
		l.recent[0], l.recent, l.posted = nil, l.recent[1:], l.posted+1
		if p.pack != nil && p.Cause == nil {
			p.Cause = p.pack.Cause
		}
		p.Cause = cmp.Or(p.Cause, p.during)
		if !p.IsOutside || p.Cause != nil {
			l.Clerk.Post(p)
		}
	}
}

// since returns the postings that have come since a request was sent.
func (l *Ledger) since(r *Request) []*Posting { return l.recent[r.firstPosting-l.posted:] }
