package ledger

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// Kind is what a request can do to the count.
type Kind uint8

// The kinds. Those up to Sell lock the client's inventory until they are answered, and those from Use on may use anything up.
const (
	// Move is a put, a drop or a wield.
	Move Kind = iota
	Split
	Merge
	Give
	Buy
	Sell
	Trade
	// Look is the use of a vendor, a container or a corpse, which moves nothing.
	Look
	Use
	Salvage
	Cast
	Shot
	Death
	// Command is talk, which may be an admin's command, and any other action that may move items.
	Command
)

// Request is something that the player asked for, or that befell it, and that may change the count.
type Request struct {
	// Entry is the message that began it.
	wire.Entry
	Kind Kind
	// With is the vendor, the partner, the receiver or the container, if there is one.
	With wire.GUID
	// Amount is that of a split, a merge or a gift, and target the other stack of a merge.
	Amount int64
	target wire.GUID
	// stacks holds those that it names, and classes all that it can touch.
	stacks  []wire.GUID
	classes []uint32

	// firstPosting counts the postings before it, and postings holds those that are its own.
	firstPosting int
	postings     []*Posting
	// made holds the new stacks among them.
	made []*Posting
	// expected is what its postings may add up to, by class. A class that is not there must not change.
	expected map[uint32]amounts
	// lack is set if the recording cannot show whether they do.
	lack gap.Lack

	// due is when it is concluded, and answeredAt the time of its first answer.
	due, answeredAt time.Duration
	// refusedItem is the guid that its refusal bore.
	refusedItem wire.GUID
	// mayWaitSince is when it was sent, or when an earlier request was that may have taken its UseDone.
	mayWaitSince time.Duration
	// isBeforeAnyAnswer says that a recording with no login has nothing of the server's before it, so that a gap after it would not show.
	isBeforeAnyAnswer bool
	// isHeard says that something came which frees the client's inventory, whether or not it was this request's answer.
	isAnswered, isRefused, isHeard, isDone bool
	// isSlow says that the player may have to walk first, and isContested that another live request named one of its stacks.
	isSlow, isContested bool
	// rivals holds the first few such requests, without their postings.
	rivals []*Request
	// isWithThing says that a gift is to something that cannot answer it, such as a chest or a guid of nothing.
	isWithThing bool
	// namesUnknown says that it names a stack which was never described, in a log with no login. That stack may be of any
	// class, so isNearUnknown marks both it and each request that is under way with it.
	namesUnknown, isNearUnknown bool
	// sharesChange says that one of its postings may be the doing of a request that can use anything up.
	sharesChange bool
	// isCounted says that it has been counted as judged.
	isCounted bool
	order
	// completed is the trade as it stood when it went through.
	completed *holdings.Trade
}

func (r *Request) isOrder() bool { return r.Kind == Buy || r.Kind == Sell }

// Names reports whether the request names a stack.
func (r *Request) Names(g wire.GUID) bool { return slices.Contains(r.stacks, g) }

// isWithNPC reports whether the request deals with somebody who may take and give anything.
func (r *Request) isWithNPC() bool {
	return (r.Kind == Give || r.Kind == Use) && r.With != 0 && !holdings.IsPlayer(r.With) && (!r.isWithThing || !r.isRefused)
}

// isUnreadOrder reports whether the request is an order whose arguments the log lacks, and that may have been granted.
func (r *Request) isUnreadOrder() bool { return r.isOrder() && r.IsStub() && !r.isRefused }

func (r *Request) mayAdd() bool { return r.Kind == Command || r.isWithNPC() || r.isUnreadOrder() }

// mayUseUp reports whether the request may take any part of a stack that it does not name.
func (r *Request) mayUseUp(p *Posting) bool {
	return r.Kind == Shot && p.wasWielded || r.Kind >= Use && r.Kind != Shot || r.mayAdd()
}

func (r *Request) expect(class uint32, more amounts) {
	if r.expected == nil {
		r.expected = map[uint32]amounts{}
	}
	r.expected[class] = r.expected[class].plus(more)
}

// open begins the request that a message of the client's makes, if it makes one.
func (l *Ledger) open(e wire.Entry) {
	r := &Request{Entry: e, stacks: []wire.GUID{e.Subject}}
	isMine := func(g wire.GUID) bool { return g == l.Player || l.Holds(g) }
	switch m := e.Body.(type) {
	case *wire.PutItemInContainer:
		r.Kind, r.With, r.isSlow = Move, m.Container, !isMine(m.Container)
	case *wire.DropItem, *wire.GetAndWieldItem:
		r.Kind = Move
	case *wire.StackableSplitToContainer:
		r.Kind, r.With, r.Amount, r.isSlow = Split, m.Container, int64(m.Amount), !isMine(m.Container)
	case *wire.StackableSplitTo3D:
		r.Kind, r.Amount = Split, int64(m.Amount)
	case *wire.StackableSplitToWield:
		r.Kind, r.With, r.Amount = Split, l.Player, int64(m.Amount)
	case *wire.StackableMerge:
		r.Kind, r.Amount, r.target, r.isSlow = Merge, int64(m.Amount), m.Target, !isMine(m.Target)
		r.stacks = append(r.stacks, m.Target)
	case *wire.GiveObjectRequest:
		r.Kind, r.With, r.Amount, r.isSlow = Give, m.Target, int64(m.Amount), true
		r.isWithThing = !l.mayBeCreature(m.Target)
	case *wire.Buy:
		l.openOrder(r, Buy, m.Wares)
	case *wire.Sell:
		l.openOrder(r, Sell, m.Wares)
	case *wire.Use:
		l.openUse(r)
	case *wire.UseWithTarget:
		r.Kind, r.stacks, r.isSlow = Use, append(r.stacks, m.Target), true
	case *wire.CreateTinkeringTool:
		r.Kind, r.stacks = Salvage, m.Items
	case *wire.Attack:
		if m.Missile {
			l.begin(e, Shot)
		}
		return
	case *wire.LogOffRequest:
		l.isLeaving, l.leavingAt = true, l.now
		return
	default:
		l.openUnread(e)
		return
	}
	r.isSlow = r.isSlow || r.Kind <= Give && !isMine(e.Subject)
	l.add(r)
}

// maxCreatures bounds those that are remembered.
const maxCreatures = 4096

// noteCreature remembers an object that has been described, and that the book does not keep.
func (l *Ledger) noteCreature(g wire.GUID) {
	if l.creatures == nil {
		l.creatures = map[wire.GUID]bool{}
	}
	if len(l.creatures) < maxCreatures {
		l.creatures[g] = true
	}
}

func (l *Ledger) mayBeCreature(g wire.GUID) bool {
	if it := l.Item(g); it != nil && it.Described {
		return false
	}
	return l.creatures[g] || l.Joined || len(l.creatures) == maxCreatures
}

func (l *Ledger) openUse(r *Request) {
	switch it := l.Item(r.Subject); {
	case l.isVendor(r.Subject) || holdings.IsPlayer(r.Subject) || it != nil && it.IsContainer:
		r.Kind = Look
	case l.mayBeCreature(r.Subject) && (it == nil || !it.Held):
		r.Kind, r.With = Use, r.Subject
	default:
		r.Kind = Use
	}
	r.isSlow = true
}

// openUnread begins a request whose arguments the log does not keep.
func (l *Ledger) openUnread(e wire.Entry) {
	switch {
	case e.Kind.Is(wire.Cast):
		l.add(&Request{Entry: e, Kind: Cast})
	case e.Kind.Is(wire.MovesItems):
		l.begin(e, Command)
	case e.Kind.Is(wire.Order):
		l.begin(e, Buy).classes = []uint32{holdings.CoinClass} // nothing tells it from a sale, since either may do anything
	case e.IsStub() && e.Kind.Is(wire.Request|wire.Exchange):
		l.begin(e, Command)
	}
}

// begin opens something that needs no answer.
func (l *Ledger) begin(e wire.Entry, kind Kind) *Request {
	r := &Request{Entry: e, Kind: kind}
	l.add(r)
	return r
}

func (l *Ledger) add(r *Request) {
	if len(l.live) == maxLive {
		l.conclude(l.live[0], cutShort)
	}
	for _, g := range r.stacks {
		it := l.Item(g)
		r.namesUnknown = r.namesUnknown || l.Joined && r.Kind <= Sell && r.listed(g) == nil && (it == nil || !it.Described)
		if it != nil {
			r.classes = append(r.classes, it.Class)
			for _, inner := range it.Contents() {
				r.classes = append(r.classes, inner.Class)
			}
		}
	}
	for _, other := range l.live {
		isUnderWay := !other.isAnswered && !l.isOverdue(other) || other.isAnswered && l.now-other.answeredAt <= holdings.SameTick
		if r.Kind <= Sell && other.Kind <= Sell && isUnderWay && (slices.ContainsFunc(r.stacks, other.Names) || r.maySpend(other) || other.maySpend(r)) {
			r.addRival(other)
			other.addRival(r)
		}
		if isUnderWay && (r.namesUnknown || other.namesUnknown) {
			r.isNearUnknown, other.isNearUnknown = true, true
		}
	}
	r.mayWaitSince, r.isBeforeAnyAnswer = r.At, l.Joined && !l.hasHeard
	r.firstPosting, r.due = l.posted+len(l.recent), l.now+AnswerTime
	if r.Kind == Command || r.Kind == Salvage {
		r.isAnswered, r.due = true, l.now+Settling
	}
	if len(l.live) == 0 || r.due < l.nextDue {
		l.nextDue = r.due
	}
	l.live = append(l.live, r)
}

// maySpend reports whether a purchase may be paid from a stack that another request names.
func (r *Request) maySpend(other *Request) bool {
	return r.Kind == Buy && !other.isOrder() && slices.Contains(other.classes, r.currency())
}

// IsContested reports whether another request named one of its stacks while both were under way.
func (r *Request) IsContested() bool { return r.isContested }

const maxRivals = 8

func (r *Request) addRival(other *Request) {
	if r.isContested = true; len(r.rivals) < maxRivals {
		r.rivals = append(r.rivals, &Request{Entry: other.Entry, Kind: other.Kind, With: other.With, Amount: other.Amount, stacks: other.stacks, classes: other.classes})
	}
}

// first returns the oldest live request that matches, or nil.
func (l *Ledger) first(match func(*Request) bool) *Request {
	if at := slices.IndexFunc(l.live, match); at >= 0 {
		return l.live[at]
	}
	return nil
}

// last returns the newest live request that matches, or nil.
func (l *Ledger) last(match func(*Request) bool) *Request {
	for _, r := range slices.Backward(l.live) {
		if match(r) {
			return r
		}
	}
	return nil
}

// IsBeingMoved reports whether the player has asked to move an item, and has no answer yet.
func (l *Ledger) IsBeingMoved(g wire.GUID) bool {
	return l.first(func(r *Request) bool { return r.Kind == Move && r.Subject == g && !r.isAnswered }) != nil && !l.isBeingBought(g)
}

func (l *Ledger) isBeingBought(g wire.GUID) bool {
	return l.first(func(r *Request) bool { return r.Kind == Buy && !r.isRefused && !r.isDone && r.Names(g) }) != nil
}

// GiftOf returns the gift to another player that has taken part of a stack, or nil. It is in doubt if the loss may
// be a rival's, or if it was given to a rival. The line of text that comes with a gift tells it only from a move.
func (r *Request) GiftOf(loss *Posting) (gift *Request, isInDoubt bool) {
	isGift := func(r *Request) bool { return r.Kind == Give && holdings.IsPlayer(r.With) && r.Subject == loss.Subject }
	if isGift(r) && len(r.postings) > 0 && r.postings[0] == loss && (!r.isRefused || r.isContested) {
		return r, slices.ContainsFunc(r.rivals, func(rival *Request) bool { return rival.Kind != Move || !loss.IsAnnounced || len(r.postings) > 1 })
	}
	if at := slices.IndexFunc(r.rivals, func(rival *Request) bool { return isGift(rival) && rival.Amount == -loss.Units }); at >= 0 && loss.IsAnnounced {
		return r.rivals[at], true
	}
	return nil, false
}

// Makes reports whether a gain is the request's own work, and so cannot have come from another player.
func (r *Request) Makes(p *Posting) bool {
	mayBeGift := r.Kind == Split && p.IsAnnounced && p.Item.Holder != r.With
	return slices.Contains(r.made, p) && !mayBeGift || r.Kind == Merge && !p.IsWhole && p.Subject == r.target
}

// Gains reports whether the request has brought the player some units.
func (r *Request) Gains(units int64) bool {
	return slices.ContainsFunc(r.postings, func(p *Posting) bool { return !p.IsOutside && p.Units == units && !p.IsAnnounced })
}
