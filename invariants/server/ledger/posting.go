package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// oneTick is how far apart the messages that a server makes in one step may arrive, unless the network delays one.
const oneTick = 30 * time.Millisecond

// Posting is one change to one stack.
type Posting struct {
	// Entry is the message that told of it. Its Subject is the pack, for an item that only came or went with that.
	wire.Entry
	// Item is the stack as it was just afterwards.
	Item holdings.Item
	// Units is negative for a loss. It is 0 if the stack's earlier size was never stated, or 1 for a whole stack of no known size.
	Units int64
	// IsWhole says that the stack itself came or went, and IsOutside that it is not the player's.
	IsWhole, IsOutside bool
	// IsUnsized says that Units is not known.
	IsUnsized bool
	// IsAnnounced says that a line of text came with it, as with a gift.
	IsAnnounced bool
	// Other is the holder that a whole stack came from or went to, or the holder of an outside stack.
	Other wire.GUID
	// Cause is nil if no request accounts for it.
	Cause *Request
	// Alike counts the changes to an outside stack, this one included, that its request could not tell apart.
	Alike int
	// Stated is the coin total, in a posting that holds nothing else.
	Stated *int64
	// Coins is how many the player holds afterwards, as far as they are described.
	Coins int64

	// during is the request that may have brought a stack which none claims.
	during *Request
	// pack is the arrival of the pack that it is in, if the posting only tells what that holds.
	pack *Posting
	// value is what the units that left were worth, and knownSince when the stack's earlier size was stated.
	value      int64
	knownSince time.Duration
	// isPlaced says that a stack which left has gone to a place, and isNew that one which came was never seen before.
	isPlaced, isNew bool
	// isOrdered says that it came while a purchase of that very item was under way.
	wasWielded, isOrdered bool
}

// isWithin reports whether the stack only came or went with its pack.
func (p *Posting) isWithin() bool { return p.IsWhole && p.Subject != p.Item.GUID }

// postChanges turns what a message did into postings. before is its subject as it was.
func (l *Ledger) postChanges(e wire.Entry, before *holdings.Item, changes []holdings.Change) {
	isPosted := false
	for _, change := range changes {
		if p := l.postingOf(e, before, change); p != nil {
			isPosted = isPosted || change.GUID == e.Subject
			l.post(p)
		}
	}
	if total, isInt := e.Body.(*wire.PropertyInt); isInt && total.Private && total.Key == wire.KeyCoins {
		l.hearCoinTotal(e, int64(total.Value))
	}
	if d := e.Description(); d != nil && d.Weenie.Behavior&wire.BehaviorVendor != 0 && l.vendors[d.Object] == nil {
		l.noteVendor(d.Object, nil)
	}
	if e.Description() != nil && l.Item(e.Subject) == nil {
		l.noteCreature(e.Subject)
	}
	if it := l.Item(e.Subject); it != nil && !isPosted && it.GUID != l.Player {
		l.postOther(e, before, it)
	}
}

func (l *Ledger) newPosting(e wire.Entry, it *holdings.Item) *Posting {
	e.At = l.now
	return &Posting{Entry: e, Item: *it, Coins: l.coins, knownSince: l.now, IsAnnounced: l.hasNotices && l.now-l.noticeAt <= oneTick}
}

// postingOf returns the posting for a change to the player's holdings, or nil if it changes no count.
func (l *Ledger) postingOf(e wire.Entry, before *holdings.Item, change holdings.Change) *Posting {
	if change.Kind == holdings.Restated || change.Kind == holdings.UsedUp {
		return nil
	}
	p, isSubject := l.newPosting(e, change.Item), change.GUID == e.Subject
	if !isSubject {
		before = change.Item
	}
	p.wasWielded = before.Location != 0
	switch change.Kind {
	case holdings.Gained:
		p.IsWhole, p.Units, p.IsUnsized = true, max(change.Size, 1), !change.Sized
		p.Other, p.isNew = before.Holder, isSubject && (!before.Described || before.Gone)
	case holdings.Lost:
		_, isDrop := e.Body.(*wire.PutObjectIn3D)
		root := cmp.Or(l.Item(e.Subject), change.Item)
		p.IsWhole, p.Units, p.IsUnsized = true, -max(change.Size, 1), !change.Sized
		p.value, p.knownSince = change.Value, change.SizedAt
		if isSubject || change.Within {
			p.Other, p.isPlaced = root.Holder, root.Holder != 0 || isDrop || e.Description() != nil && e.Description().Physics.Position.Cell != 0
		}
	default:
		p.Units, p.value, p.knownSince = change.By, before.Value-change.Value, before.SizedAt
	}
	return p
}

// postOther posts a change to a stack that the player does not hold, or whose earlier size is not known.
func (l *Ledger) postOther(e wire.Entry, before, it *holdings.Item) {
	if before.Gone && e.Is(wire.Move) && !it.Gone {
		l.notePlaced(it)
		return
	}
	// In a log with no login, an item that was never described may well be the player's.
	isMine := it.Held || l.Joined && !before.Described && before.Holder == 0 && !before.Gone
	_, isRemove := e.Body.(*wire.InventoryRemoveObject)
	_, isResize := e.Body.(*wire.SetStackSize)
	if len(l.live) == 0 && (!isMine || !isResize && !isRemove && !e.Is(wire.Move)) {
		return
	}
	p := l.newPosting(e, it)
	p.IsOutside, p.Other, p.knownSince, p.IsUnsized = !isMine, before.Holder, before.SizedAt, !before.Sized
	switch {
	case e.Description() != nil && (!before.Described || before.Gone) && !it.Gone:
		if it.Held {
			return // what a list named is now described
		}
		p.IsOutside, p.IsWhole, p.isNew, p.IsUnsized = true, true, true, false
		p.Units, p.Other, p.knownSince = it.Size, it.Holder, l.now
	case it.Gone && !before.Gone, isRemove && l.now-before.GoneAt <= oneTick && !l.wasPosted(it):
		p.IsWhole, p.Units = true, -max(it.Size, 1)
	case isMine && !it.Held && e.Is(wire.Move) && (it.Holder == 0 || holdings.IsPlayer(it.Holder) || l.isVendor(it.Holder) || l.isGiven(it)):
		p.IsWhole, p.isPlaced, p.Units, p.Other = true, true, -max(it.Size, 1), it.Holder
	case isResize && !before.Sized:
	case before.Sized && it.Size != before.Size:
		p.Units, p.value = it.Size-before.Size, before.Value-it.Value
	default:
		return
	}
	l.post(p)
}

func (l *Ledger) isGiven(it *holdings.Item) bool {
	return l.first(func(r *Request) bool { return r.Kind == Give && r.Subject == it.GUID && r.With == it.Holder }) != nil
}

// lately yields the postings of the last moments, the newest first.
func (l *Ledger) lately(yield func(*Posting) bool) {
	for _, p := range slices.Backward(l.recent) {
		if l.now-p.At > Settling || !yield(p) {
			return
		}
	}
}

func (l *Ledger) wasPosted(it *holdings.Item) bool {
	for p := range l.lately {
		if p.Item.GUID == it.GUID && p.Cause != nil && p.IsWhole {
			return true
		}
	}
	return false
}

// notePlaced completes the postings of a stack that was removed, and is now said to be in some place.
func (l *Ledger) notePlaced(it *holdings.Item) {
	for p := range l.lately {
		if p.Subject == it.GUID && p.IsWhole && p.Units < 0 && !p.IsOutside && !p.isPlaced {
			p.isPlaced, p.Other = true, it.Holder
		}
	}
}

func (l *Ledger) post(p *Posting) {
	if _, isRemove := p.Body.(*wire.InventoryRemoveObject); !p.IsOutside || isRemove {
		l.attribute(p)
	}
	l.recent = append(l.recent, p)
	if p.Cause == nil {
		l.answerByUnclaimed(p)
	}
}

// IsLoose reports whether the posting brings a stack that was never seen before, and not as the contents of a pack.
func (p *Posting) IsLoose() bool { return p.isNew && p.pack == nil }

// Pack returns the arrival of the pack whose contents this posting tells, or nil.
func (p *Posting) Pack() *Posting { return p.pack }
