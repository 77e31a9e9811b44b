package conduct

import (
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// AckLimit is how long a client has to acknowledge. Retail's takes up to 4.3 s.
	AckLimit = 10 * time.Second
	// RevealingLead is how far beyond a lost packet ACE must see a number before it asks.
	RevealingLead = 2
	// IdleLimit is how long a client has to get that far.
	IdleLimit = 15 * time.Second
	// giveUpLimit is how long a client may go on talking to a server that says nothing.
	giveUpLimit = 3 * time.Minute
)

// upkeep follows what a client must do unprompted to keep its connection sound (LIVE-36).
// It is judged only when the client is heard, since one that is silent may be gone. Its times are on the steady clock.
type upkeep struct {
	// acknowledged is the highest that the client has. owed counts the packets with messages since it last rose, and owedAt is when there were enough.
	acknowledged uint32
	owed         int
	owedAt       time.Duration
	// lastMessage is the client's latest packet with a message, until the client has numbered enough after it.
	lastMessage moment
	// hasBarePackets says that a packet of the client's had no message, so that no recorder has filtered those out.
	hasBarePackets bool
	serverHeardAt  time.Duration
}

func (c *connection) noteOwed(p *transport.Packet) {
	u := &c.upkeep
	if u.serverHeardAt = c.steady; len(p.Fragments) > 0 && p.Sequence > u.acknowledged {
		u.owed++
		if u.owed == laterPackets {
			u.owedAt = c.steady
		}
	}
	if len(c.inbound.Holes) > 0 {
		u.owedAt = c.steady // retail acknowledges nothing while it lacks a packet
	}
}

func (c *connection) checkUpkeep(p *transport.Packet) {
	u := &c.upkeep
	u.hasBarePackets = u.hasBarePackets || len(p.Fragments) == 0
	if c.vantage == Capture && (c.keysIn == nil || !u.hasBarePackets) {
		return
	}
	c.checkAcknowledges(p)
	c.checkIdle(p)
	if c.vantage == Proxy && c.steady-u.serverHeardAt > giveUpLimit {
		u.serverHeardAt = c.steady
		c.blame(c.finding(rule.WaitsForEver, "silence", "the client still sends packets, though the server has been silent for %v", giveUpLimit))
	}
}

func (c *connection) checkAcknowledges(p *transport.Packet) {
	switch u := &c.upkeep; {
	case p.Acknowledged > u.acknowledged:
		u.acknowledged, u.owed = p.Acknowledged, 0
	case len(c.inbound.Holes) > 0 || len(p.Requested) > 0:
		u.owedAt = c.steady
	case u.owed >= laterPackets && c.steady-u.owedAt > AckLimit:
		c.blameUnlessLost(c.finding(rule.NeverAcks, "silent", "for %v the client has acknowledged none of %d packets, which the server must therefore keep", AckLimit, u.owed))
		u.owed = 0
	}
}

func (c *connection) checkIdle(p *transport.Packet) {
	last := &c.upkeep.lastMessage
	if max(c.highestCame, p.Sequence) >= last.number+RevealingLead {
		*last = moment{}
	}
	if last.number != 0 && c.steady-last.at > IdleLimit {
		c.blame(c.finding(rule.IdleSilence, "idle", "in the %v after the message in packet %d the client has not numbered %d more packets, so ACE would not have noticed its loss",
			IdleLimit, last.number, RevealingLead))
		*last = moment{}
	}
	if len(p.Fragments) > 0 && p.Sequence == c.highestCame {
		c.upkeep.lastMessage = moment{p.Sequence, c.steady}
	}
}

// blameUnlessLost is for what a recorder's loss could explain, but not that of a server or a proxy.
func (c *connection) blameUnlessLost(f rule.Finding) {
	if c.vantage == Capture {
		c.blameIfWhole(f)
	} else {
		c.blame(f)
	}
}
