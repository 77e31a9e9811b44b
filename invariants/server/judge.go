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
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/sim/wire"
)

// Options chooses the rules. The zero value judges each client's messages by all of them, but compares no two clients.
type Options struct {
	// Compare, if set, adds the rules across clients, for which every holding of every item is remembered.
	Compare *dupes.Options
	// CompareOnly leaves out the rules on a single client.
	CompareOnly bool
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
	j.clients = append(j.clients, &Client{dark: s.Dark})
	if j.world != nil {
		j.world.Add(s)
	}
	return len(j.clients) - 1
}

// Client returns what is known of one client. Its findings can be read at any time.
func (j *Judge) Client(number int) *Client { return j.clients[number] }

// Take reads a message to or from a client. Each client's messages must come in the order
// in which they were made, with that client's own times. How the clients take turns does not matter.
func (j *Judge) Take(client int, e wire.Entry) {
	if j.world != nil {
		j.world.Take(client, e)
	}
	if j.options.CompareOnly {
		return
	}
	c := j.clients[client]
	for _, b := range c.sender.take(e) {
		c.report(&b)
	}
	if !j.options.CutDown {
		c.take(e)
	}
}

// Verdict is what a judge found in all.
type Verdict struct {
	// Findings holds the worst first.
	Findings  []rule.Finding
	Undecided rule.Counts
	// Comparison is nil unless clients are compared.
	Comparison *dupes.Result
}

// Finish says that no more messages follow.
func (j *Judge) Finish() Verdict {
	var v Verdict
	for _, c := range j.clients {
		c.endSession()
		v.Findings = rule.Merge(v.Findings, c.Findings()...)
		v.Undecided.AddAll(c.Undecided)
	}
	if j.world != nil {
		v.Comparison = j.world.Finish()
		v.Findings = rule.Merge(v.Findings, v.Comparison.Findings()...)
		v.Undecided.AddAll(v.Comparison.Undecided)
	}
	return v
}
