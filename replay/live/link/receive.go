package link

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire/transport"
)

// Receive takes a datagram, and returns the messages that it completes, on arrival and whatever is missing before
// them (LIVE-6). They are valid until the next call, and as long as the datagram. A packet that is not sound has no effect.
func (c *Conn) Receive(now time.Duration, datagram []byte) []transport.Message {
	p := &c.packet
	if c.state == closed || p.Parse(datagram) != nil || p.Overrun {
		return nil
	}
	if p.Flags&transport.HandshakeFlags != 0 {
		if p.Key(datagram) == 0 {
			c.takeHandshake(now, p)
		}
		return nil
	}
	if c.state == loggingIn || !c.isSound(p, datagram) {
		return nil
	}
	if c.isClient && c.state == connecting {
		c.begin(now)
	}
	if c.state != open {
		return nil
	}
	isRepeat := p.IsNumbered() && c.received.Has(p.Sequence)
	if isRepeat && c.bugs.Has(HandlesRepeats) {
		return c.assemble(c.assembler.Open(false), p)
	}
	if !c.number(p) {
		return nil
	}
	c.takeHeaders(now, p)
	if isRepeat || len(p.Fragments) == 0 {
		return nil
	}
	return c.assemble(c.stream, p)
}

func (c *Conn) isSound(p *transport.Packet, datagram []byte) bool {
	key := p.Key(datagram)
	switch {
	case c.bugs.Has(IgnoresChecksums):
		return true
	case p.Flags&transport.FlagKeyed == 0:
		return key == 0
	}
	ahead := transport.KeysAhead
	if c.isClient && p.Sequence > c.received.Highest {
		ahead += int(min(p.Sequence-c.received.Highest, transport.MaxHoles))
	}
	_, found := c.keysIn.Use(key, p.Sequence, ahead+len(c.received.Holes))
	return found
}

// number notes what the packet shows of the other end's numbers, and reports false if it is too far ahead to take.
func (c *Conn) number(p *transport.Packet) bool {
	if p.IsNumbered() || c.isClient && p.IsNumberedByServer() {
		return c.received.Take(p.Sequence, struct{}{})
	}
	c.Expect(p.Sequence)
	return true
}

func (c *Conn) takeHeaders(now time.Duration, p *transport.Packet) {
	if p.Acknowledged <= c.lastSequence {
		c.acknowledged = max(c.acknowledged, p.Acknowledged)
	}
	for _, number := range p.Refused {
		c.received.Close(number)
	}
	if !c.bugs.Has(NeverResends) {
		c.resend(now, p.Requested)
	}
	if request := p.Header(transport.FlagEchoRequest); request != nil && !c.isClient {
		c.echo(now, request)
	}
	if p.Flags&(transport.FlagDisconnect|transport.FlagNetErrorDisconnect) != 0 {
		c.state = closed
	}
}

func (c *Conn) assemble(stream transport.Stream, p *transport.Packet) []transport.Message {
	if c.bugs.Has(MisreadsHeaders) && p.Flags&(transport.FlagTimeSync|transport.FlagEchoResponse|transport.FlagFlow) != 0 {
		return nil // it finds no fragment where it looks for one
	}
	for i, f := range p.Fragments {
		if c.bugs.Has(ReadsOneFragment) || c.bugs.Has(AlignsFragments) && len(f.Data)%4 != 0 {
			p.Fragments = p.Fragments[:i+1]
			break
		}
	}
	return c.assembler.Take(stream, p).Messages
}
