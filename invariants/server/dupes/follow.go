package dupes

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// firstDynamic is the lowest guid of anything that can be picked up (WLD-7).
	firstDynamic = 0x80000000
	// operation is how far apart the messages of one operation may be made.
	operation = ledger.Settling
	// maxAbout bounds the packs that are remembered of one holding.
	maxAbout = 8
	// maxPack is more than a pack holds.
	maxPack = 256
)

// Follower keeps what the comparison needs of one client's book and ledger. A nil Follower keeps nothing.
type Follower struct {
	world  *World
	client *Source
	// session is nil between sessions.
	*session
	open map[wire.GUID]*holding
	// loginAt is when the PlayerDescription came.
	loginAt time.Duration
}

// Take follows a message of the server's, which the book has taken with some changes.
func (f *Follower) Take(e wire.Entry, book *holdings.Book, changes []holdings.Change) {
	if f == nil {
		return
	}
	e.At += f.client.Start
	if f.session == nil {
		f.session, f.open = &session{Source: f.client, from: e.At, until: e.At, first: e.ID}, map[wire.GUID]*holding{}
	}
	f.first, f.last = min(f.first, e.ID), max(f.last, e.ID)
	// A gap may hide a loss, so every holding ends before it.
	if len(f.open) > 0 && f.hides(gap.Inbound|gap.Timing, f.until, e.At) {
		f.endHoldings(false)
	}
	f.until = e.At
	if _, isLogin := e.Body.(*wire.PlayerDescription); isLogin {
		f.hasLogin, f.loginAt = true, e.At
	}
	if d := e.Description(); d != nil {
		f.takeDescription(e, book)
	}
	for _, change := range changes {
		if change.GUID >= firstDynamic {
			f.takeChange(e, book.Player, change)
		}
	}
	if !e.IsRoutine() {
		f.noteHandover(e, book)
		f.noteUnseenGain(e, book)
	}
}

// EndSession says that the session is over, and whose it was.
func (f *Follower) EndSession(player wire.GUID) {
	if f == nil || f.session == nil {
		return
	}
	f.endHoldings(true)
	if f.player = player; player != 0 {
		slices.SortStableFunc(f.gains, func(a, b *gain) int { return cmp.Compare(a.at, b.at) })
		slices.SortStableFunc(f.transfers, func(a, b *transfer) int { return cmp.Compare(a.at, b.at) })
		f.world.sessions = append(f.world.sessions, f.session)
	}
	f.session = nil
}

// endHoldings ends all of them at the last inbound message.
func (f *Follower) endHoldings(atLogout bool) {
	for _, h := range f.open {
		h.until, h.atLogout = f.until, atLogout
	}
	clear(f.open)
}

// takeDescription completes what is known of an item that has just arrived.
func (f *Follower) takeDescription(e wire.Entry, book *holdings.Book) {
	if e.Subject == book.Player {
		f.world.Names[e.Subject] = e.Description().Weenie.Name
	}
	if h, it := f.open[e.Subject], book.Item(e.Subject); h != nil && it != nil && (h.class == 0 || e.At-h.from <= operation) {
		h.item = itemOf(it)
	}
}

func (f *Follower) takeChange(e wire.Entry, player wire.GUID, change holdings.Change) {
	switch h := f.open[change.GUID]; {
	case change.Kind == holdings.UsedUp:
		if !f.hides(gap.Inbound|gap.Outbound, e.At-gap.Operation, e.At) {
			f.usedUp = append(f.usedUp, &holding{item: itemOf(change.Item), session: f.session, from: e.At, until: e.At, began: markOf(e), about: []wire.GUID{change.Into}})
		}
	case change.Kind == holdings.Resized:
	case change.Kind == holdings.Lost:
		if h != nil {
			h.until = e.At
			delete(f.open, change.GUID)
		}
	case h != nil:
		h.notePack(change.Holder)
	case change.Holder == player || f.open[change.Holder] != nil: // after a gap, the pack that it is said to be in may be somebody else's
		h = &holding{item: itemOf(change.Item), session: f.session, from: e.At, began: markOf(e), atLogin: f.hasLogin && e.At-f.loginAt <= operation}
		h.notePack(change.Holder)
		f.open[change.GUID], f.holdings = h, append(f.holdings, h)
	}
}

func (h *holding) notePack(holder wire.GUID) {
	if holder >= firstDynamic && len(h.about) < maxAbout && !slices.Contains(h.about, holder) {
		h.about = append(h.about, holder)
	}
}

// noteUnseenGain keeps what may be a gain, in a log that does not show all that the player has: an item that goes into a container of which nothing is known.
func (f *Follower) noteUnseenGain(e wire.Entry, book *holdings.Book) {
	move, isMove := e.Body.(*wire.PutObjInContainer)
	if !isMove || move.Container < firstDynamic {
		return
	}
	if it, pack := book.Item(move.Item), book.Item(move.Container); it != nil && !it.Held && pack != nil && !pack.Described {
		f.gains = append(f.gains, &gain{item: itemOf(it), at: e.At, mark: markOf(e), units: it.Size})
	}
}

// noteHandover keeps each whole item that a message shows to go to another player (WLD-5).
func (f *Follower) noteHandover(e wire.Entry, book *holdings.Book) {
	if move, isMove := e.Body.(*wire.PutObjInContainer); isMove && holdings.IsPlayer(move.Container) && move.Container != cmp.Or(book.Player, e.Recipient) {
		f.handOver(e, book, move.Item, move.Container)
	}
	if !e.Completes() {
		return
	}
	trade, opened := &book.Trade, book.Trade.Opened+f.Start
	f.completions = append(f.completions, completion{opened, e.At, markOf(e), trade.Partner})
	if !trade.Whole || f.hides(gap.Inbound, opened, e.At) {
		return
	}
	for _, offered := range trade.Offers[0] {
		// An item that is offered along with its pack goes with that.
		it := book.Item(offered.GUID)
		if it == nil || !slices.ContainsFunc(trade.Offers[0], func(pack holdings.Offered) bool { return pack.GUID == it.Holder }) {
			f.handOver(e, book, offered.GUID, trade.Partner)
		}
	}
}

// handOver adds the transfer of a whole item, with its contents.
func (f *Follower) handOver(e wire.Entry, book *holdings.Book, g, to wire.GUID) {
	if g < firstDynamic {
		return
	}
	it := cmp.Or(book.Item(g), &holdings.Item{GUID: g})
	f.transfers = append(f.transfers, f.newTransfer(e, it, to))
	for _, inner := range it.Contents() {
		// With no size, a gap may hide that it was taken out.
		if t := f.newTransfer(e, inner, to); t.units != 0 {
			t.pack, f.transfers = g, append(f.transfers, t)
		}
	}
}

func (f *Follower) newTransfer(e wire.Entry, it *holdings.Item, to wire.GUID) *transfer {
	t := &transfer{item: itemOf(it), from: f.session, to: to, at: e.At, mark: markOf(e)}
	if it.Described && !f.hides(gap.Inbound, f.Start+it.Since, e.At) {
		t.units = it.Size
	}
	return t
}

// Post keeps what the ledger says of the player's gains, of the parts of stacks that it gave, and of what it took from stacks that others can reach (LED-6).
func (f *Follower) Post(p *ledger.Posting) {
	if f == nil || f.session == nil || p.Stated != nil || p.Item.GUID < firstDynamic {
		return
	}
	e, r := p.Entry, p.Cause
	e.At += f.Start
	_, isLogin := e.Body.(*wire.PlayerDescription)
	switch {
	case p.IsOutside:
		if !p.IsWhole && p.Units < 0 && r.Gains(-p.Units) {
			f.takings = append(f.takings, &taking{item: itemOf(&p.Item), session: f.session, at: e.At, mark: markOf(e), units: -p.Units, left: p.Item.Size, alike: p.Alike})
		}
	case p.Pack() != nil && !p.IsWhole:
		// The pack has come back, and what it holds was changed meanwhile.
		for _, g := range slices.Backward(f.gains[max(len(f.gains)-maxPack, 0):]) {
			if g.guid == p.Item.GUID {
				g.units = p.Item.Size
				break
			}
		}
	case p.Units >= 0 && !isLogin:
		// What answers the player's own split, merge or order came from nobody else.
		if r == nil || !r.Makes(p) {
			g := &gain{item: itemOf(&p.Item), at: e.At, mark: markOf(e), isUnasked: r == nil && p.IsLoose()}
			if p.Item.Described {
				g.units = p.Units
			}
			f.gains = append(f.gains, g)
		}
	case r != nil && !p.IsWhole:
		gift, isInDoubt := r.GiftOf(p)
		if gift == nil || f.hides(gap.Inbound|gap.Outbound, gift.At+f.Start, e.At+operation) {
			return
		}
		if t := f.newTransfer(e, &p.Item, gift.With); t.units != 0 {
			t.units, t.taken, t.isPart, t.isInDoubt = gift.Amount, -p.Units, true, isInDoubt
			f.transfers = append(f.transfers, t)
		}
	}
}

func markOf(e wire.Entry) Mark { return Mark{e.Name(), e.ID} }
