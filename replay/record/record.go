// Package record is what every log format holds: a header and records.
package record

import (
	"errors"
	"fmt"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Header says how a log is to be played and judged. Its JSON form is the first
// line of a text log, beside the format's version.
type Header struct {
	// Title tells a reader what the log is about.
	Title string `json:"title,omitempty"`
	// Order is the class of reordering that made this log from its baseline.
	Order Order `json:"order,omitempty"`
	// Shrunk says that records were deleted, so the log need not end tidily.
	Shrunk bool `json:"shrunk,omitempty"`
	// Unredacted says that the log holds whole messages that a replay does not
	// need, chat among them, and that other clients are given those.
	Unredacted bool `json:"unredacted,omitempty"`
	// Live says that the log was written as the session happened, so that it cannot be made again.
	Live bool `json:"live,omitempty"`
	// Player is the player's guid, for a log whose messages do not tell it.
	Player sim.GUID `json:"player,omitempty"`
	// Gaps holds what a capture's packets showed to be missing (GAP-1). It means nothing in a log that is reordered or shrunk.
	Gaps []gap.Gap `json:"gaps,omitempty"`
	// ServerClock ties the log's times to the server's, and so to other logs of that server.
	ServerClock []dupes.ClockReading `json:"server_clock,omitempty"`
	// Conduct is the verdict on the client's packets, which its messages cannot give again.
	Conduct conduct.Verdict `json:"packets,omitzero"`
	// Names lets a hand-written log say "bow" wherever it takes a guid.
	Names map[string]sim.GUID `json:"names,omitempty"`
}

// IsAsRecorded reports whether the log is as it was recorded or written: neither reordered nor shrunk.
func IsAsRecorded(h Header) bool { return h.Order == "" && !h.Shrunk }

// Derived returns a header without what holds only for the recording itself, and not for a log that is made from it.
func Derived(h Header) Header {
	h.Gaps, h.ServerClock, h.Conduct, h.Live = nil, nil, conduct.Verdict{}, false
	return h
}

// Order is a class of reorderings (ORD-4).
type Order string

// The classes. A log as it was recorded or written has none.
const (
	// OrderWire is what ACE's sender does with no packet lost.
	OrderWire Order = "wire"
	// OrderLoss delays any message, but delivers each once.
	OrderLoss Order = "loss"
	// OrderHostile also drops, repeats and forges messages.
	OrderHostile Order = "hostile"
)

// Kind says what a Record holds.
type Kind uint8

// The kinds of record.
const (
	// In is a message from the server.
	In Kind = iota + 1
	// Out is a message that the recorded client sent.
	Out
	// Input is something that the player did.
	Input
	// Frame marks the end of a frame.
	Frame
	// Truth is what the server holds of an object once all its messages have arrived.
	Truth
	// Expect is what the client should hold of an object at the end of the frame.
	Expect
)

// Record is one entry of a log.
type Record struct {
	// Time counts from the log's start, and never falls within a log.
	Time time.Duration
	// Delay is how much later the record comes than in the baseline.
	Delay time.Duration
	// Message is set for In and Out.
	Message sim.Message
	// Input is set for Input.
	Input *sim.Input
	// Expected is set for Truth and Expect.
	Expected *invariants.Expected
	// Frames, for Frame, is the number of equally long frames since the last
	// mark; 0 means 1.
	Frames int64
	// ID is the record's place in the baseline, from 1; 0 means its place in this log.
	ID uint32
	// Op numbers the server operation that the message is part of; 0 is unknown.
	Op uint32
	// Emission tells the order in which a captured message was made.
	Emission Emission
	Kind     Kind
	// Repeat marks a message that the server sent a second time.
	Repeat bool
	// Assumed marks a message that stands in for a login that was not recorded (JOIN-2).
	Assumed bool
	// Unanswered marks a request whose answer may lie in a gap, which no client is given (GAP-3). It is never stored.
	Unanswered bool
}

// Emission is a message's place in its transport stream. The zero value is unknown.
type Emission struct {
	// Stream is one direction of one connection, from 1. Packet is the sequence of
	// the packet that completed the message, and Fragment that of its fragments.
	Stream, Packet, Fragment uint32
	// Ephemeral says that Fragment names a channel and tells no order.
	Ephemeral bool
}

// EndsSession reports whether r is a message that makes a client forget everything (OBJ-17).
func EndsSession(r *Record) bool { return r.Kind == In && r.Message.EndsSession() }

// CountInbound counts the messages from the server.
func CountInbound(records []Record) int {
	n := 0
	for i := range records {
		if records[i].Kind == In {
			n++
		}
	}
	return n
}

// Check says what is wrong with records[i], which a caller of the library has made.
func Check(records []Record, i int) error {
	switch r := &records[i]; {
	case r.Time < 0:
		return fmt.Errorf("its time %v is before the log's start", r.Time)
	case i > 0 && r.Time < records[i-1].Time:
		return fmt.Errorf("its time %v is before the last record's %v: times must not fall, so sort the records", r.Time, records[i-1].Time)
	case (r.Kind == In || r.Kind == Out) && r.Message == nil:
		return errors.New("its Message is nil: make one with sim.Inbound or sim.Outbound")
	case r.Kind == Input && r.Input == nil:
		return errors.New("its Input is nil, though its Kind is RecordInput")
	case (r.Kind == Truth || r.Kind == Expect) && r.Expected == nil:
		return errors.New("its Expected is nil: make one with invariants.Expect")
	case r.Kind < In || r.Kind > Expect:
		return errors.New("it has no Kind: set one, such as replay.RecordIn")
	}
	return nil
}

// Entry returns the message of an In or Out record, with its place.
func (r *Record) Entry() wire.Entry {
	isOrdered := r.Emission.Stream != 0 && !r.Emission.Ephemeral
	return wire.Entry{Message: r.Message, At: r.Time, ID: r.ID, Assumed: r.Assumed, Modelled: r.Op != 0, Ordered: isOrdered}
}
