package conduct

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// laterPackets is how many must follow a missing one before a client has to notice.
	laterPackets = 3
	// repeatedly is how often a capture must show something before the recorder's loss no longer explains it.
	repeatedly = 3
	// recorderSlack is by how much a recorder may misplace a packet.
	recorderSlack = 100 * time.Millisecond
)

// undelivered is a packet of the server's that the client has not been given.
type undelivered struct {
	// deliveredBefore is the count of packets when it was missed.
	deliveredBefore int
	// isPlain says that enough have followed it, since plainAt. heardBefore is the count of the client's packets then.
	isPlain     bool
	plainAt     time.Duration
	heardBefore int

	// asked counts the client's requests for it. isKeyedOnly says that all were keyed, since askedAt on the steady clock, and that this is still to be judged.
	asked       int
	askedAt     time.Duration
	isKeyedOnly bool
	// heardAtAsking is the count of the client's packets at askedAt.
	heardAtAsking int
	// stuck counts the acknowledgements since then that stop just short of it, and across is the first that passed it.
	stuck  int
	across moment
	// isJudged says that the client has asked for it, or is blamed for not asking.
	isJudged bool
}

// followDelivery keeps track of what the client lacks.
func (c *connection) followDelivery(p *transport.Packet) {
	if p.Sequence < transport.FirstNumbered {
		return
	}
	missed := undelivered{deliveredBefore: c.delivered}
	if c.inbound.Highest == 0 {
		c.inbound.Highest = p.Sequence
	}
	var fits bool
	if p.IsNumberedByServer() {
		c.noteArrival(p)
		fits = c.inbound.Take(p.Sequence, missed)
	} else {
		fits = c.inbound.Reach(p.Sequence, missed)
	}
	if !fits {
		c.inbound, c.isDoubtful = transport.Numbers[undelivered]{Highest: p.Sequence}, true
	}
	for _, number := range p.Refused {
		c.inbound.Close(number)
	}
	for i := len(c.inbound.Holes) - 1; i >= 0 && !c.inbound.Holes[i].Note.isPlain; i-- {
		if u := &c.inbound.Holes[i].Note; c.delivered-u.deliveredBefore >= laterPackets {
			u.isPlain, u.plainAt, u.heardBefore = true, c.now, c.heard
		}
	}
}

// noteArrival takes a numbered packet. In a capture, one that comes late shows that the client really lacked it.
func (c *connection) noteArrival(p *transport.Packet) {
	if p.Sequence > c.inbound.Highest {
		c.delivered++
		if p.Sequence <= c.overAck.number && c.now-c.overAck.at > recorderSlack {
			c.blameIfWhole(c.finding(rule.AcksAGap, "unsent", "the client acknowledged packet %d before the server had sent it", c.overAck.number))
			c.overAck = moment{}
		}
		return
	}
	u := c.inbound.Find(p.Sequence)
	if u == nil || c.vantage != Capture {
		return
	}
	isOriginal := p.Flags&transport.FlagResent == 0
	if u.across.number != 0 && c.now-u.across.at > recorderSlack && (isOriginal || u.asked == 1) {
		c.blameIfWhole(c.acrossGap(u.across, p.Sequence))
	}
	if isOriginal && u.isOverdue(c.now) && c.heard-u.heardBefore >= repeatedly {
		c.blameIfWhole(c.neverAsked(p.Sequence))
	}
}

func (u *undelivered) isOverdue(now time.Duration) bool {
	return !u.isJudged && u.isPlain && now-u.plainAt > Patience
}

func (c *connection) noteRequests(p *transport.Packet) {
	isKeyed := p.Flags&transport.FlagKeyed != 0
	switch {
	case len(p.Requested) == 0:
	case isKeyed:
		c.keyedRequests, c.keyedAt = c.keyedRequests+1, c.now
	default:
		c.plainRequests++
	}
	for _, number := range p.Requested {
		c.noteAsked(number, isKeyed)
	}
}

func (c *connection) noteAsked(number uint32, isKeyed bool) {
	u := c.inbound.Find(number)
	if u == nil {
		return
	}
	if c.vantage == Capture && u.across.number != 0 && c.now-u.across.at > recorderSlack {
		c.blame(c.acrossGap(u.across, number)) // by its own word it lacks what it acknowledged
		u.across = moment{}
	}
	if u.asked == 0 {
		u.askedAt, u.heardAtAsking, u.isKeyedOnly = c.steady, c.heard, true
	}
	u.asked++
	u.isJudged, u.isKeyedOnly = true, u.isKeyedOnly && isKeyed
}

// checkKeyedOnly flags a packet that stays missing while the client asks for it only in a way that ACE ignores (LIVE-36).
// One keyed request is no fault: retail keys about half of its own.
func (c *connection) checkKeyedOnly(number uint32, u *undelivered) {
	isThere := c.vantage == Server || c.vantage == Proxy && c.heard > u.heardAtAsking || u.asked >= repeatedly && c.plainRequests == 0
	if u.isKeyedOnly && c.steady-u.askedAt > Patience && isThere {
		u.isKeyedOnly = false
		c.blame(c.finding(rule.KeyedRequest, "gap", "for %v the client has asked for packet %d only in keyed packets, and ACE ignores a request that is keyed", Patience, number))
	}
}

// checkAllKeyed warns of the same where the server heeds keyed requests, so that the client never has to ask again.
func (c *connection) checkAllKeyed() {
	isBlamed := slices.ContainsFunc(c.found, func(f rule.Finding) bool { return f.Rule == rule.KeyedRequest })
	if c.keyedRequests >= repeatedly && c.plainRequests == 0 && !isBlamed {
		f := c.finding(rule.KeyedRequest, "all", "all %d of the client's requests for a resend were keyed, and ACE ignores those; 'conform --udp' tells whether it ever asks otherwise", c.keyedRequests)
		f.Level, f.Time = rule.Warning, c.keyedAt
		c.blame(f)
	}
}

// checkAcknowledgement flags one that has the server discard a packet which the client lacks (LIVE-22).
func (c *connection) checkAcknowledgement(number uint32) {
	if number < transport.FirstNumbered {
		return
	}
	isKnown := c.vantage != Capture
	switch holes := c.inbound.Holes; {
	case isKnown && number > c.inbound.Highest:
		c.blame(c.finding(rule.AcksAGap, "unsent", "the client acknowledges packet %d, but the server has sent none after %d", number, c.inbound.Highest))
	case isKnown && len(holes) > 0 && holes[0].Number < number:
		c.blame(c.acrossGap(moment{number, c.now}, holes[0].Number))
	case !isKnown && c.inbound.Highest != 0 && number > c.inbound.Highest:
		c.overAck = moment{number, c.now}
	}
	for i := 0; !isKnown && i < len(c.inbound.Holes) && c.inbound.Holes[i].Number <= number+1; i++ {
		switch hole := &c.inbound.Holes[i]; {
		case hole.Number < number && hole.Note.across.number == 0:
			hole.Note.across = moment{number, c.now}
		case hole.Number == number+1 && hole.Note.isPlain:
			hole.Note.stuck++
		}
	}
}

// checkUndelivered flags a missing packet that the client has had time to ask for (LIVE-21).
func (c *connection) checkUndelivered() {
	for i := range c.inbound.Holes {
		number, u := c.inbound.Holes[i].Number, &c.inbound.Holes[i].Note
		isThere := c.vantage == Server || c.vantage == Proxy && c.heard > u.heardBefore
		if u.isOverdue(c.now) && (isThere || u.stuck >= repeatedly) {
			u.isJudged = true
			c.blame(c.neverAsked(number))
		}
		c.checkKeyedOnly(number, u)
	}
	if c.vantage != Capture {
		return
	}
	c.inbound.Holes = slices.DeleteFunc(c.inbound.Holes, func(h transport.Hole[undelivered]) bool {
		isPast := h.Note.across.number != 0 && c.now-h.Note.across.at > 2*Patience
		if isPast {
			c.giveUp(&h.Note)
		}
		return isPast
	})
}

// giveUp takes it that the recorder lost a packet, though the client may have too.
func (c *connection) giveUp(u *undelivered) {
	if u.across.number != 0 {
		c.undecided.Add(rule.AcksAGap, 1)
	}
	if u.isOverdue(c.now) {
		c.undecided.Add(rule.NeverAsks, 1)
	}
	c.isLossy = true
}

func (c *connection) acrossGap(ack moment, missing uint32) rule.Finding {
	f := c.finding(rule.AcksAGap, "gap", "the client acknowledges packet %d while it lacks packet %d, which the server may then discard", ack.number, missing)
	f.Time = ack.at
	return f
}

func (c *connection) neverAsked(missing uint32) rule.Finding {
	return c.finding(rule.NeverAsks, "gap", "packet %d is missing, and %v after %d later ones came the client has not asked for it", missing, Patience, laterPackets)
}
