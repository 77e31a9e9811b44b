// Package trace is the core's own account of what it did with each message.
// Excuses, search feedback and explanations read it. The invariants never do:
// they must judge clients that have no trace.
package trace

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Outcome is what became of a message.
type Outcome uint8

// The outcomes. A message that waits gets another entry when its turn comes.
const (
	// Applied: it took effect.
	Applied Outcome = iota
	// Ignored: it passed every gate, and a rule gives it no effect.
	Ignored
	// Stale: a stamp or number says that something newer came first.
	Stale
	// Lost: it came too early and nothing keeps it.
	Lost
	// Parked: it waits for an object's description.
	Parked
	// Held: it waits for an earlier game event, or for the login.
	Held
	// Expired is no message's outcome: an object's timer ran out.
	Expired
	Outcomes = iota
)

var outcomeNames = [Outcomes]string{"applied", "ignored", "dropped", "lost", "parked", "held", "expired"}

func (o Outcome) String() string { return outcomeNames[o] }

// Part is a piece of an object's state.
type Part uint8

// The parts. Contents is written to an item whose container's fate decides its own.
const (
	Created Part = iota
	Destroyed
	Triple
	ItemFields
	Place
	Velocity
	State
	Appearance
	Motion
	Stamps
	Timer
	Contents
)

var partNames = [...]string{
	"created", "destroyed", "owner", "item", "place", "velocity", "state", "appearance", "motion", "stamps", "timer", "contents",
}

func (p Part) String() string { return partNames[p] }

// Write is one change to one object.
type Write struct {
	Object wire.GUID
	Part   Part
}

// Arrival is a message with its number in the log.
type Arrival struct {
	*wire.Message
	ID uint32
}

// Verdict is an outcome with the rule that decided it.
type Verdict struct {
	Outcome Outcome
	Rule    string
}

// Entry is one decision. An expiry has no message.
type Entry struct {
	Arrival
	Verdict
	Time time.Duration
	// Object is the message's subject, or the object that expired.
	Object wire.GUID
	// Known says whether Object was known before.
	Known bool
	// Writes is valid until the trace is reset.
	Writes []Write
}

// Trace collects entries. A nil *Trace collects nothing.
type Trace struct {
	Entries []Entry
	writes  []Write
	// claimed is how many of writes belong to an entry already.
	claimed int
}

// Source is a client that can keep a trace.
type Source interface {
	// Trace has the client append to t from now on; nil stops it.
	Trace(t *Trace)
}

// Begin disowns the writes since the last entry, which no message caused.
func (t *Trace) Begin() {
	if t != nil {
		t.writes = t.writes[:t.claimed]
	}
}

// Wrote notes a change, which will belong to the next entry.
func (t *Trace) Wrote(object wire.GUID, part Part) {
	if t != nil {
		t.writes = append(t.writes, Write{object, part})
	}
}

// Add appends an entry and gives it the writes noted since the last one.
func (t *Trace) Add(e Entry) {
	if t != nil {
		e.Writes = t.writes[t.claimed:len(t.writes):len(t.writes)]
		t.claimed = len(t.writes)
		t.Entries = append(t.Entries, e)
	}
}

// Reset empties the trace and keeps its buffers.
func (t *Trace) Reset() {
	t.Entries, t.writes, t.claimed = t.Entries[:0], t.writes[:0], 0
}
