package dupes

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// firstDynamic is the lowest guid of anything that can be picked up (WLD-7).
	firstDynamic = 0x80000000
	// operation is how far apart the messages of one operation may be made.
	operation = 2 * time.Second
	// maxAbout bounds the packs that are remembered of one holding.
	maxAbout = 8
)

// follower turns one client's messages into sessions.
type follower struct {
	world  *World
	client *Source
	// live is nil between sessions.
	*live
}

// live is what is needed only while a session lasts.
type live struct {
	*session
	book holdings.Book
	open map[wire.GUID]*holding
	// arriving holds each gain whose description may still follow.
	arriving map[wire.GUID]*gain
	giving
	// entered says that its PlayerCreate has come. loginAt is when its PlayerDescription did.
	entered bool
	loginAt time.Duration
}

func (f *follower) take(e wire.Entry) {
	e.At += f.client.Start
	if f.live != nil && f.isNewLogin(e) {
		f.endSession()
	}
	if f.live == nil {
		if e.Dir == wire.Out {
			return
		}
		f.live = &live{
			session: &session{Source: f.client, from: e.At, until: e.At, first: e.ID},
			open:    map[wire.GUID]*holding{}, arriving: map[wire.GUID]*gain{}, book: holdings.Book{Player: f.client.Player},
		}
	}
	f.first, f.last = min(f.first, e.ID), max(f.last, e.ID)
	if e.Dir == wire.Out {
		f.book.Take(e)
		f.noteGive(e)
		return
	}
	// A gap may hide a loss, so every holding ends before it.
	if len(f.open) > 0 && f.hides(gap.Inbound|gap.Timing, f.until, e.At) {
		f.endHoldings(false)
	}
	f.until = e.At
	if e.EndsSession() {
		f.endSession()
	} else if Reads(e.Message) {
		f.hear(e)
	}
}

// isNewLogin reports whether a message begins a session, though the end of the last was not recorded.
func (f *follower) isNewLogin(e wire.Entry) bool {
	switch m := e.Body.(type) {
	case *wire.PlayerCreate:
		return f.entered || f.book.Player != 0 && m.Player != f.book.Player || f.hasLogin && e.At-f.loginAt > gap.Operation
	case *wire.PlayerDescription:
		return f.hasLogin && e.Sequence == 1 || f.book.Player != 0 && e.Recipient != f.book.Player && holdings.IsPlayer(e.Recipient)
	}
	return false
}

func (f *follower) endSession() {
	if f.live == nil {
		return
	}
	f.endHoldings(true)
	if f.player = f.book.Player; f.player != 0 {
		f.world.sessions = append(f.world.sessions, f.session)
	}
	f.live = nil
}

// endHoldings ends all of them at the last inbound message.
func (l *live) endHoldings(atLogout bool) {
	for _, h := range l.open {
		h.until, h.atLogout = l.until, atLogout
	}
	clear(l.open)
}

func (f *follower) hear(e wire.Entry) {
	switch e.Body.(type) {
	case *wire.PlayerCreate:
		f.entered = true
	case *wire.PlayerDescription:
		f.hasLogin, f.loginAt = true, e.At
	}
	d := e.Description()
	if d != nil && d.Object == f.book.Player {
		f.world.Names[d.Object] = d.Weenie.Name
	}
	if d != nil && d.Weenie.ItemType&wire.TypeCreature != 0 && d.Weenie.Behavior&wire.BehaviorStuck != 0 {
		return // nobody holds a creature, and most of a server's objects are that
	}
	f.noteHandover(e)
	changes := f.book.Take(e)
	redescribed := d != nil && f.takeDescription(e)
	for _, change := range changes {
		if change.GUID >= firstDynamic && (!redescribed || change.Kind != holdings.Resized) {
			f.takeChange(e, change)
		}
	}
	f.noteUnseenGain(e)
}

// takeDescription completes what is known of an item that has just arrived, and reports whether it is one.
func (l *live) takeDescription(e wire.Entry) bool {
	it := l.book.Item(e.Subject)
	if it == nil {
		return false
	}
	if h := l.open[it.GUID]; h != nil && (h.class == 0 || e.At-h.from <= operation) {
		h.item = itemOf(it)
	}
	g := l.arriving[it.GUID]
	delete(l.arriving, it.GUID)
	if g == nil || g.class != 0 && e.At-g.at > operation {
		return false
	}
	g.item, g.units = itemOf(it), it.Size
	return true
}

func (l *live) takeChange(e wire.Entry, change holdings.Change) {
	switch h := l.open[change.GUID]; {
	case change.Kind == holdings.UsedUp:
		if !l.hides(gap.Inbound|gap.Outbound, e.At-gap.Operation, e.At) {
			l.usedUp = append(l.usedUp, &holding{item: itemOf(change.Item), session: l.session, from: e.At, until: e.At, began: markOf(e), about: []wire.GUID{change.Into}})
		}
	case change.Kind == holdings.Resized:
		if change.By > 0 {
			l.gains = append(l.gains, &gain{item: itemOf(change.Item), at: e.At, mark: markOf(e), units: change.By})
		}
	case change.Kind == holdings.Lost:
		if h != nil {
			h.until = e.At
			delete(l.open, change.GUID)
		}
	case h != nil:
		h.notePack(change.Holder)
	default:
		l.arrive(e, change.Item)
		// After a gap, the pack that it is said to be in may be somebody else's.
		if change.Holder == l.book.Player || l.open[change.Holder] != nil {
			l.begin(e, change.Item)
		}
	}
}

func (l *live) begin(e wire.Entry, it *holdings.Item) {
	h := &holding{item: itemOf(it), session: l.session, from: e.At, began: markOf(e), atLogin: l.hasLogin && e.At-l.loginAt <= operation}
	h.notePack(it.Holder)
	l.open[it.GUID], l.holdings = h, append(l.holdings, h)
}

func (h *holding) notePack(holder wire.GUID) {
	if holder >= firstDynamic && len(h.about) < maxAbout && !slices.Contains(h.about, holder) {
		h.about = append(h.about, holder)
	}
}

func (l *live) arrive(e wire.Entry, it *holdings.Item) {
	if _, isLogin := e.Body.(*wire.PlayerDescription); isLogin {
		return
	}
	g := &gain{item: itemOf(it), at: e.At, mark: markOf(e), units: it.Size}
	l.gains = append(l.gains, g)
	if e.Description() == nil || e.Subject != it.GUID {
		l.arriving[it.GUID] = g
	}
}

// noteUnseenGain keeps what may be a gain, in a log that does not show all that the player has: an item that
// goes into a container of which nothing is known, and a change to a stack that was never described.
func (l *live) noteUnseenGain(e wire.Entry) {
	it := l.book.Item(e.Subject)
	if it == nil {
		return
	}
	switch e.Body.(type) {
	case *wire.PutObjInContainer:
		if pack := l.book.Item(it.Holder); !it.Held && it.Holder >= firstDynamic && pack != nil && !pack.Described {
			l.arrive(e, it)
		}
	case *wire.SetStackSize:
		if !it.Described {
			l.gains = append(l.gains, &gain{item: item{guid: it.GUID}, at: e.At, mark: markOf(e)})
		}
	}
}

func markOf(e wire.Entry) Mark { return Mark{e.Name(), e.ID} }

// Reads reports whether more of a message counts than its time.
func Reads(m *wire.Message) bool {
	return !m.IsRoutine() || m.Kind.Is(wire.Exchange) || m.Class == wire.ClassEvent
}
