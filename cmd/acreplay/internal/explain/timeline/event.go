package timeline

import (
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
)

// Kind says what an Event is.
type Kind string

// The kinds of event, with the fields of Event that each sets.
const (
	// Input is something that the player did: Input.
	Input Kind = "input"
	// In is a message's arrival: Message and, from a client that keeps a trace, Decision.
	In Kind = "in"
	// Released is the turn of a message that had to wait: Message and Decision.
	Released Kind = "released"
	// Expired is the end of an object's timer: Decision.
	Expired Kind = "expired"
	// Out is a Message that the log's recorded client sent.
	Out Kind = "out"
	// Sent is a Message that the client under test sent.
	Sent Kind = "sent"
	// Played is an action or a combat motion: Played.
	Played Kind = "played"
	// Found is the first occurrence of a Finding.
	Found Kind = "finding"
)

// Event is one thing that happened in a replay.
type Event struct {
	Kind Kind
	// Time is the client's, and never falls: the start of the frame for an
	// input, and its end for a message.
	Time time.Duration
	// Record is the id of the log's record that the event is about, or 0.
	Record uint32
	// Object is what the event is about, or 0.
	Object sim.GUID

	Input    *sim.Input
	Message  sim.Message
	Decision *Decision
	Played   *sim.Played
	Finding  *invariants.Finding
}

// Decision is what the client made of a message or a timer.
type Decision struct {
	trace.Verdict
	// Writes holds each changed part of each object once, in the order of first change.
	Writes []trace.Write
}

// waits reports whether the message will get another decision.
func (d *Decision) waits() bool {
	return d != nil && (d.Outcome == trace.Parked || d.Outcome == trace.Held)
}
