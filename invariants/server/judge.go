// Package server judges a server by the messages that it exchanged with any number of clients: how items change
// hands, whether requests are answered, and where things are put. It needs no model of a client, and no log:
//
//	judge := server.NewJudge(server.Options{Compare: &dupes.Options{}})
//	alice, bob := judge.Add(dupes.Source{Among: 2}), judge.Add(dupes.Source{Among: 2, Index: 1})
//	judge.Take(alice, wire.Entry{Message: m, At: now})
//	judge.Take(bob, wire.Entry{Message: n, At: now})
//	for _, finding := range judge.Finish().Findings { ... }
package server

import (
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/sim/wire"
)

// Options chooses the rules. The zero value judges each client's messages by all of them, but compares no two clients.
type Options struct {
	// Compare, if set, adds the rules across clients, for which every holding of every item is remembered.
	Compare *dupes.Options
	// ItemsOnly leaves out all but the count of items, which needs only the messages that ledger.Reads, and the times of the others.
	ItemsOnly bool
	// Post, if set, is given each change to a player's holdings. isOld says that it is only news of what the player had before the session.
	Post func(p *ledger.Posting, isOld bool)
	// Deal, if set, is told by how much each purchase or sale should change the player's count of a class.
	Deal func(class uint32, least, most int64)
	// Guesses takes assumed messages and offers as proof of who holds an item. That suits a list of gains, and no verdict.
	Guesses bool
	// CutDown says that messages were deleted, so that only the rules which single messages prove are checked.
	CutDown bool
}

// Judge follows one server.
type Judge struct {
	options Options
	clients []*Client
	// world is nil unless clients are compared.
	world *dupes.World
}

// NewJudge returns a judge that knows no client yet.
func NewJudge(o Options) *Judge {
	j := &Judge{options: o}
	if o.Compare != nil {
		j.world = dupes.NewWorld(*o.Compare)
	}
	return j
}

// Add makes a client known, and returns its number.
func (j *Judge) Add(s dupes.Source) int {
	c := &Client{options: &j.options, source: s}
	if j.world != nil {
		c.follower = j.world.Add(s)
	}
	j.clients = append(j.clients, c)
	return len(j.clients) - 1
}

// Client returns what is known of one client. Its findings can be read at any time.
func (j *Judge) Client(number int) *Client { return j.clients[number] }

// Take reads a message to or from a client. Each client's messages must come in the order
// in which they were made, with that client's own times. How the clients take turns does not matter.
func (j *Judge) Take(client int, e wire.Entry) {
	c := j.clients[client]
	if !j.options.ItemsOnly {
		for _, b := range c.sender.take(e) {
			c.report(&b)
		}
	}
	if !j.options.CutDown {
		c.take(e)
	}
}

// Pass says that a client's time has come to now, and that all its messages up to then have been taken.
func (j *Judge) Pass(client int, now time.Duration) {
	c := j.clients[client]
	if c.release(now); c.started && len(c.ahead.entries) == 0 {
		c.pass(now)
	}
}

// Verdict is what a judge found in all.
type Verdict struct {
	// Findings holds the worst first.
	Findings []rule.Finding
	// These add up those of each Client.
	Undecided, Lacking, Decided rule.Counts
	// Comparison is nil unless clients are compared.
	Comparison *dupes.Result
}

// Finish says that no more messages follow.
func (j *Judge) Finish() Verdict {
	var v Verdict
	for _, c := range j.clients {
		c.release(math.MaxInt64)
		c.keepEnding(false)
		v.Undecided.AddAll(c.Undecided)
		v.Lacking.AddAll(c.Lacking)
		v.Decided.AddAll(c.Decided)
	}
	// An incident tells more than one client's messages can, so it stands for that client's finding on the same object.
	hasIncident := map[wire.GUID]bool{}
	if j.world != nil {
		v.Comparison = j.world.Finish()
		v.Findings = v.Comparison.Findings()
		v.Undecided.AddAll(v.Comparison.Undecided)
		for _, incident := range v.Comparison.Incidents {
			hasIncident[incident.GUID] = true
		}
	}
	for _, c := range j.clients {
		for i := range c.found {
			if found := &c.found[i]; !hasIncident[found.GUID] || slices.ContainsFunc(found.Others, func(p breach.Place) bool { return !hasIncident[p.GUID] }) {
				v.Findings = rule.Merge(v.Findings, found.Finding())
			}
		}
	}
	return v
}
