// Package events puts game events back into number order (ORD-2).
package events

import (
	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// MaxHeld bounds the events held at once. A capture that lacks one event holds
// all that follow it, about 3,000 an hour.
const MaxHeld = 200_000

// Sequencer keeps one stream of events for each recipient.
type Sequencer struct {
	streams idmap.Map[wire.GUID, stream]
	held    int
}

type stream struct {
	// last is the number of the last event handled, if any has started the stream.
	last    uint32
	started bool
	held    idmap.Map[uint32, trace.Arrival]
}

// Reset forgets every stream.
func (s *Sequencer) Reset() {
	s.streams.Clear()
	s.held = 0
}

// Held returns the number of events that wait.
func (s *Sequencer) Held() int { return s.held }

// Offer takes an event whose recipient is known or not. Applied means that the
// caller must handle it now and then ask for its successors with Next.
func (s *Sequencer) Offer(a trace.Arrival, known bool) trace.Outcome {
	st, added := s.streams.Add(a.Recipient)
	if added {
		st.last, st.started = 0, false
		st.held.Clear()
	}
	switch {
	case known && (a.Sequence == st.last+1 || a.Sequence == 0 && !st.started):
		st.last, st.started = a.Sequence, true
		return trace.Applied
	case known && a.Sequence <= st.last:
		return trace.Stale
	}
	slot, added := st.held.Add(a.Sequence)
	if !added {
		return trace.Stale
	}
	*slot = a
	s.held++
	return trace.Held
}

// Next releases the held event that is due for a known recipient, if there is one.
func (s *Sequencer) Next(recipient wire.GUID) (trace.Arrival, bool) {
	st := s.streams.Get(recipient)
	if st == nil {
		return trace.Arrival{}, false
	}
	number := st.last + 1
	if !st.started && st.held.Get(0) != nil {
		number = 0
	}
	slot := st.held.Get(number)
	if slot == nil {
		return trace.Arrival{}, false
	}
	a := *slot
	st.held.Delete(number)
	st.last, st.started = number, true
	s.held--
	return a, true
}

// Forget drops a destroyed recipient's count and held events.
func (s *Sequencer) Forget(recipient wire.GUID) {
	if st := s.streams.Get(recipient); st != nil {
		s.held -= st.held.Len()
		s.streams.Delete(recipient)
	}
}
