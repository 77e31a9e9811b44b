package conduct

import (
	"hash/crc32"
	"time"

	"github.com/acreplay/acreplay/internal/recent"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// messages follows the numbers that a client gives its messages. ACE dispatches them strictly in order, from 1.
type messages struct {
	// numbers notes when each missing one was first missed, on the steady clock. It means nothing unless hasBase.
	numbers transport.Numbers[time.Duration]
	hasBase bool
	// digests holds one of the first piece of each of the latest.
	digests recent.Map[uint32, uint32]
	// isShared says that the client has several connections at once, among which retail's shares out one series of numbers.
	isShared bool
}

// forget starts afresh from the next message, because some may have been in a packet that the watcher will never see.
func (m *messages) forget() { m.numbers.Holes, m.hasBase = nil, false }

// checkFragments flags a fragment that ACE would drop, or whose message it would never dispatch (LIVE-36).
func (c *connection) checkFragments(p *transport.Packet) {
	for _, f := range p.Fragments {
		if len(f.Data) > transport.PieceBytes {
			c.blame(c.finding(rule.FragmentSize, "size", "%s has a fragment of %d bytes, and ACE drops a packet with one of more than %d",
				describe(p), transport.FragmentHeaderBytes+len(f.Data), transport.FragmentHeaderBytes+transport.PieceBytes))
		}
		if !c.messages.isShared && (c.vantage != Capture || !transport.Ephemeral(f.ID)) {
			c.followMessage(f)
		}
	}
}

func (c *connection) followMessage(f transport.Fragment) {
	m := &c.messages
	if f.Sequence == 0 && c.keysIn != nil {
		c.blame(c.finding(rule.MessageSequence, "zero", "a message has the number 0, but ACE counts from 1 and never dispatches it"))
		return
	}
	if !m.hasBase {
		m.numbers.Highest, m.hasBase = max(m.numbers.Highest, f.Sequence), true
	}
	if !m.numbers.Take(f.Sequence, c.steady) {
		if c.vantage != Capture {
			c.blame(c.finding(rule.MessageSequence, "skipped", "the client's message numbers leap from %d to %d, so ACE dispatches no more", m.numbers.Highest, f.Sequence))
		}
		m.numbers = transport.Numbers[time.Duration]{Highest: f.Sequence}
	}
	if f.Index != 0 || c.keysIn == nil {
		return
	}
	digest := crc32.ChecksumIEEE(f.Data)
	if before, seen := m.digests.Get(f.Sequence); seen && before != digest {
		c.blame(c.finding(rule.MessageSequence, "reused", "two messages have the number %d, and ACE never dispatches the second", f.Sequence))
	}
	m.digests.Set(f.Sequence, digest)
}

// isMessageMissing reports whether a message is missing that no missing packet can hold.
func (c *connection) isMessageMissing() bool {
	return len(c.messages.numbers.Holes) > 0 && len(c.outbound.Holes) == 0 && !c.messages.isShared
}

// checkSkippedMessages flags a message number that the client has had time to supply (LIVE-36).
func (c *connection) checkSkippedMessages() {
	if holes := c.messages.numbers.Holes; c.isMessageMissing() && c.steady-holes[0].Note > Patience {
		c.blame(c.finding(rule.MessageSequence, "skipped", "no message has the number %d, though no packet is missing, so ACE dispatches none after it", holes[0].Number))
		c.messages.numbers.Holes = nil
	}
}
