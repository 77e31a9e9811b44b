package conduct

import (
	"hash/crc32"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// maxRequests bounds the server's requests that are followed at once.
const maxRequests = 256

// content is a digest of the fragments of a packet that came at some time.
type content struct {
	sum uint32
	at  time.Duration
}

// request is the server's asking for one of the client's packets.
type request struct {
	number      uint32
	first, last time.Duration
	count       int
	// heardBefore is the count of the client's packets at the first.
	heardBefore         int
	isJudged, isRefused bool
}

// followSequence keeps track of the numbers that the client has used, and flags one that it uses twice (LIVE-19).
func (c *connection) followSequence(p *transport.Packet) {
	for _, number := range p.Refused {
		c.noteRefusal(number)
	}
	if !p.IsNumbered() {
		return
	}
	if c.outbound.Highest == 0 {
		c.outbound.Highest = p.Sequence
	}
	if !c.outbound.Take(p.Sequence, struct{}{}) {
		if c.vantage != Capture {
			c.blame(c.finding(rule.PacketSequence, "skipped", "the client's numbers leap from %d to %d", c.outbound.Highest, p.Sequence))
		}
		c.outbound = transport.Numbers[struct{}]{Highest: p.Sequence}
		c.messages.forget()
	}
	c.highestCame = max(c.highestCame, p.Sequence)
	c.dropRequest(p.Sequence)
	if len(p.Fragments) == 0 {
		return
	}
	now := content{at: c.now}
	for _, f := range p.Fragments {
		now.sum += crc32.ChecksumIEEE(f.Data) + f.Sequence<<8 + uint32(f.Index)
	}
	switch before, seen := c.contents.Get(p.Sequence); {
	case !seen:
		c.contents.Set(p.Sequence, now)
	case before.sum == now.sum:
	case c.vantage == Capture && c.now-before.at > 2*Patience:
		c.isDoubtful = true // the recorder may have missed a new handshake
	default:
		c.blame(c.finding(rule.PacketSequence, "reused", "packet %d comes again with other fragments, which the server will drop as a repeat", p.Sequence))
	}
}

func (c *connection) noteRequest(number uint32) {
	at := slices.IndexFunc(c.requests, func(r request) bool { return r.number == number })
	switch {
	case at >= 0:
		c.requests[at].last = c.now
		c.requests[at].count++
	// No client can resend what it has yet to send.
	case number >= transport.FirstNumbered && number <= c.highestCame && len(c.requests) < maxRequests:
		c.requests = append(c.requests, request{number: number, first: c.now, last: c.now, count: 1, heardBefore: c.heard})
	}
}

// noteRefusal flags the refusal of a packet that the server still needs (LIVE-36). A capture may lack the server's
// acknowledgement of it, so there it counts only if the server goes on asking.
func (c *connection) noteRefusal(number uint32) {
	if c.outbound.Find(number) != nil {
		c.outbound.Close(number)
		c.messages.forget()
	}
	at := slices.IndexFunc(c.requests, func(r request) bool { return r.number == number })
	switch {
	case at < 0:
	case number <= c.supplied:
		c.dropRequest(number)
	case c.vantage == Capture:
		c.requests[at].isRefused = true
	default:
		c.dropRequest(number)
		c.blame(c.refusal(number))
	}
}

func (c *connection) refusal(number uint32) rule.Finding {
	return c.finding(rule.RefusesResend, "request", "the client refuses to resend packet %d, which the server lacks; ACE ignores a refusal, and holds all later packets for ever", number)
}

func (c *connection) dropRequest(number uint32) {
	c.requests = slices.DeleteFunc(c.requests, func(r request) bool { return r.number == number })
}

// noteSupplied takes the server's acknowledgement: it has all up to there, so it wants none of that any more.
func (c *connection) noteSupplied(acknowledged uint32) {
	c.supplied = max(c.supplied, acknowledged)
	c.requests = slices.DeleteFunc(c.requests, func(r request) bool { return r.number <= acknowledged })
	for len(c.outbound.Holes) > 0 && c.outbound.Holes[0].Number <= acknowledged {
		c.outbound.Holes, c.isLossy = c.outbound.Holes[1:], true
		c.messages.forget()
	}
}

// checkUnsupplied flags a packet that the server has asked for in vain: one that was lost (LIVE-23), or one that never was (LIVE-19).
func (c *connection) checkUnsupplied() {
	for i := range c.requests {
		r := &c.requests[i]
		isThere := c.vantage == Server || c.heard > r.heardBefore
		isPlain := c.vantage != Capture || r.count >= repeatedly && r.last-r.first >= Patience && c.heard-r.heardBefore >= repeatedly
		if r.isJudged || c.now-r.first <= Patience || !isThere || !isPlain {
			continue
		}
		switch r.isJudged = true; {
		case r.isRefused:
			c.blame(c.refusal(r.number))
		case c.outbound.Find(r.number) != nil:
			c.blame(c.finding(rule.PacketSequence, "skipped", "the client's packet %d never came, though later ones did and the server has asked for it for %v", r.number, Patience))
		default:
			c.blame(c.finding(rule.NeverResends, "request", "%v after the server asked for packet %d, the client has neither resent nor refused it", Patience, r.number))
		}
	}
}
