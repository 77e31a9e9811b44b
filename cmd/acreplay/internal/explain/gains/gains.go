// Package gains lists what a player gained and lost, and how. It prints the ledger, and so goes by the server's messages (LED-10).
package gains

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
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

	// cause is the request that accounts for it, or nil. last is the time of its last posting.
	cause *ledger.Request
	last  time.Duration
	// isUnsized says that it changed a stack of no known size, and isShared one that is not the player's.
	isUnsized, isShared bool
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
	l := NewLister()
	err := log.ScanJoined(player, func(r *replay.Record) error {
		l.Add(r)
		return nil
	})
	return l.Deals(), err
}

// NewLister returns a lister for one log.
func NewLister() *Lister {
	l := &Lister{}
	l.judge = server.NewJudge(server.Options{ItemsOnly: true, Guesses: true, Post: l.post})
	client := l.judge.Add(dupes.Source{})
	l.take = func(r *replay.Record) { l.judge.Take(client, r.Entry()) }
	return l
}

// Add takes the next record of Log.ScanJoined.
func (l *Lister) Add(r *replay.Record) {
	if r.Message != nil && ledger.Reads(r.Message) {
		l.emitter.Add(r, l.take)
	}
}

// Deals ends the log, and returns what List does.
func (l *Lister) Deals() []*Deal {
	l.emitter.Flush(l.take)
	l.judge.Finish()
	for _, d := range l.deals {
		d.settle()
		l.purse.balance(d)
	}
	return slices.DeleteFunc(l.deals, func(d *Deal) bool { return len(d.Items) == 0 && d.Coins == 0 })
}

// Lister is List for a caller who scans the log itself.
type Lister struct {
	judge   *server.Judge
	emitter record.Emitter
	take    func(*replay.Record)
	deals   []*Deal
	purse   purse
}

// post counts a change with the deal that it belongs to.
func (l *Lister) post(p *ledger.Posting, isOld bool) {
	l.purse.take(p)
	if isOld || p.Stated != nil {
		return
	}
	const together, lookBack = 500 * time.Millisecond, 32
	deal := dealOf(p)
	recent := l.deals[max(len(l.deals)-lookBack, 0):]
	if at := slices.IndexFunc(recent, func(d *Deal) bool {
		isRestacking := d.Kind == restacked
		return d.Kind == deal.Kind && (d.With == deal.With || isRestacking) && d.cause == deal.cause && (d.cause != nil || p.At-d.last <= together)
	}); at >= 0 {
		deal = recent[at]
	} else {
		deal.Time, deal.Record, l.deals = p.At.Seconds(), p.ID, append(l.deals, deal)
	}
	deal.last, deal.isUnsized = p.At, deal.isUnsized || p.IsUnsized && !p.IsWhole
	if p.IsOutside {
		deal.With, deal.isShared = p.Other, true
		return
	}
	deal.Items = append(deal.Items, &Part{GUID: p.Item.GUID, Name: p.Item.Name, Count: p.Units, class: p.Item.Class})
	deal.Balance = p.Coins
}

// settle sums the coins and each item, and drops what only moved between the player's own stacks.
func (d *Deal) settle() {
	var summed []*Part
	var net int64
	for _, p := range d.Items {
		net += p.Count
		switch at := slices.IndexFunc(summed, func(other *Part) bool { return other.GUID == p.GUID }); {
		case p.class == holdings.CoinClass:
			d.Coins += p.Count
		case at >= 0:
			summed[at].Count += p.Count
		default:
			summed = append(summed, p)
		}
	}
	d.Items = slices.DeleteFunc(append([]*Part{}, summed...), func(p *Part) bool { return p.Count == 0 })
	if d.Kind == restacked {
		d.settleRestacking(net)
	}
}

// settleRestacking names a split or a merge by what it did to the player's count.
func (d *Deal) settleRestacking(net int64) {
	switch {
	case !d.isShared && (net == 0 || d.isUnsized):
		d.Items, d.Coins = nil, 0
	case !d.isShared && net > 0:
		d.Kind = Received
	case !d.isShared:
		d.Kind = Lost
	case net > 0:
		d.Kind = Taken
	case d.With == 0:
		d.Kind = Dropped
	default:
		d.Kind = Stored
	}
}
