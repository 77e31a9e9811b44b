// Package gains lists what a player gained and lost, and how. It goes by the server's messages, and by no client's state.
package gains

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Deal is what one operation did to the player's holdings.
type Deal struct {
	Time   float64 `json:"t"`
	Record uint32  `json:"record"`
	Kind   Kind    `json:"kind"`
	// With is the vendor, the partner or the container, or what was used, if there is one.
	With  sim.GUID `json:"with,omitempty"`
	Items []*Part  `json:"items"`
	// Coins is the change in pyreals, and Balance how many the player then has, as far as the log shows.
	Coins   int64 `json:"coins"`
	Balance int64 `json:"balance"`

	// request is the record that asked for it, or 0.
	request uint32
	last    time.Duration
}

// Part is one item of a deal. Coins are none.
type Part struct {
	GUID sim.GUID `json:"guid"`
	Name string   `json:"name,omitempty"`
	// Count is negative for a loss.
	Count int64 `json:"count"`

	class uint32
}

// List returns the deals of a log, in order. What a login brings is none. player is as in replay.Options.
func List(log *replay.Log, player sim.GUID) ([]*Deal, error) {
	var l lister
	var emitter record.Emitter
	l.beginSession()
	err := log.ScanJoined(player, func(r *replay.Record) error {
		if r.Message != nil {
			emitter.Add(r, l.take)
		}
		return nil
	})
	emitter.Flush(l.take)
	for _, d := range l.deals {
		d.settle()
	}
	return slices.DeleteFunc(l.deals, func(d *Deal) bool { return len(d.Items) == 0 && d.Coins == 0 }), err
}

type lister struct {
	deals []*Deal
	book  holdings.Book
	context
	// undescribed holds the gains whose size is still to come.
	undescribed map[sim.GUID]gain
	// atLogin holds the items that the login listed, until they have come.
	atLogin map[sim.GUID]bool
	loginAt time.Duration
}

type gain struct {
	*Deal
	*Part
}

func (l *lister) beginSession() {
	*l = lister{deals: l.deals, undescribed: map[sim.GUID]gain{}, atLogin: map[sim.GUID]bool{}, loginAt: -time.Hour}
	l.offered = map[sim.GUID]sim.GUID{}
}

func (l *lister) take(r *replay.Record) {
	if record.EndsSession(r) {
		l.beginSession()
		return
	}
	e := wire.Entry{Message: r.Message, At: r.Time, ID: r.ID}
	isLogin := l.noteLogin(e) || r.Assumed
	l.note(e, &l.book)
	from := sim.GUID(0)
	if it := l.book.Item(e.Subject); it != nil {
		from = it.Holder
	}
	changes := l.book.Take(e)
	if g, isAwaited := l.undescribed[e.Subject]; isAwaited && e.Description() != nil {
		it := l.book.Item(e.Subject)
		g.Count, g.Name, g.class, g.Balance = it.Size, it.Name, it.Class, l.coins()
		delete(l.undescribed, e.Subject)
	}
	for _, change := range changes {
		if change.Kind == holdings.Gained && l.atLogin[change.GUID] {
			delete(l.atLogin, change.GUID)
		} else if count := countOf(change); count != 0 && !isLogin {
			l.add(e, change.Item, count, from)
		}
	}
}

// noteLogin keeps what a login lists, and reports whether a message is part of the login itself.
func (l *lister) noteLogin(e wire.Entry) bool {
	const listing, describing = 20 * time.Second, 250 * time.Millisecond
	switch m := e.Body.(type) {
	case *wire.PlayerCreate, *wire.PlayerDescription:
		l.loginAt = e.At
		return true
	case *wire.ViewContents:
		if pack := l.book.Item(m.Container); e.At-l.loginAt < listing && pack != nil && pack.Held && pack.GainedAt <= l.loginAt+describing {
			for _, g := range e.AppendNamed(nil) {
				l.atLogin[g] = !l.book.Holds(g)
			}
		}
	}
	return e.At-l.loginAt < describing
}

func countOf(change holdings.Change) int64 {
	switch change.Kind {
	case holdings.Gained:
		return max(change.Size, 1)
	case holdings.Lost:
		return -max(change.Size, 1)
	case holdings.Resized:
		return change.By
	default:
		return 0
	}
}

// add counts a change with the deal that it belongs to. from held the message's subject before.
func (l *lister) add(e wire.Entry, it *holdings.Item, count int64, from sim.GUID) {
	const together, lookBack = 500 * time.Millisecond, 8
	deal := l.explain(e, it, count, from)
	recent := l.deals[max(len(l.deals)-lookBack, 0):]
	if at := slices.IndexFunc(recent, func(d *Deal) bool {
		return d.Kind == deal.Kind && d.With == deal.With && d.request == deal.request && (d.request != 0 || e.At-d.last <= together)
	}); at >= 0 {
		deal = recent[at]
	} else {
		deal.Time, deal.Record, l.deals = e.At.Seconds(), e.ID, append(l.deals, deal)
	}
	part := &Part{GUID: it.GUID, Name: it.Name, Count: count, class: it.Class}
	deal.Items, deal.last, deal.Balance = append(deal.Items, part), e.At, l.coins()
	if !it.Described && count > 0 {
		l.undescribed[it.GUID] = gain{deal, part}
	}
}

func (l *lister) coins() (sum int64) {
	for it := range l.book.Held {
		if it.Class == holdings.CoinClass {
			sum += it.Size
		}
	}
	return sum
}

// settle sums the coins and each item, and drops what only moved between the player's own stacks.
func (d *Deal) settle() {
	var summed []*Part
	byClass := map[uint32]int64{}
	for _, p := range d.Items {
		byClass[p.class] += p.Count
		switch at := slices.IndexFunc(summed, func(other *Part) bool { return other.GUID == p.GUID }); {
		case p.class == holdings.CoinClass:
			d.Coins += p.Count
		case at >= 0:
			summed[at].Count += p.Count
		default:
			summed = append(summed, p)
		}
	}
	d.Items = slices.DeleteFunc(append([]*Part{}, summed...), func(p *Part) bool { return p.Count == 0 || d.Kind == restacked && byClass[p.class] == 0 })
	// What is left came from a stack that is not the player's, or went to one.
	if d.Kind == restacked && (d.Coins > 0 || len(d.Items) > 0 && byClass[d.Items[0].class] > 0) {
		d.Kind = Taken
	} else if d.Kind == restacked {
		d.Kind = Stored
	}
}
