package link

import (
	"bytes"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// longestHold is how long a message waits for an earlier one, and maxHeld how many may wait.
	longestHold = 10 * time.Second
	maxHeld     = 10_000
)

// Sorter hands on the messages of a Conn in the order in which they were made, as ACE does for a client's. Its zero value is ready.
type Sorter struct {
	// held is sorted by sequence. next is the one that is due, once hasBegun.
	held     []heldMessage
	next     uint32
	hasBegun bool
}

type heldMessage struct {
	transport.Message
	at time.Duration
}

// Add takes a message that has just arrived.
func (s *Sorter) Add(now time.Duration, m transport.Message) {
	if !s.hasBegun {
		s.next, s.hasBegun = m.Sequence, true
	}
	at := len(s.held)
	for at > 0 && s.held[at-1].Sequence > m.Sequence {
		at--
	}
	m.Data = bytes.Clone(m.Data)
	s.held = slices.Insert(s.held, at, heldMessage{m, now})
}

// Release yields the messages that are due. Each has the time at which it would have come, had it been neither lost nor overtaken.
func (s *Sorter) Release(now time.Duration, yield func(at time.Duration, data []byte)) {
	if len(s.held) == 0 || s.held[0].Sequence > s.next && now-s.held[0].at < longestHold && len(s.held) < maxHeld {
		return
	}
	for i := len(s.held) - 2; i >= 0; i-- {
		s.held[i].at = min(s.held[i].at, s.held[i+1].at)
	}
	for s.next = max(s.next, s.held[0].Sequence); len(s.held) > 0 && s.held[0].Sequence <= s.next; {
		m := s.held[0]
		s.held, s.next = s.held[1:], max(s.next, m.Sequence+1)
		yield(m.at, m.Data)
	}
}
