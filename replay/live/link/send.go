package link

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	serverID = 11 // as ACE's
	// maxListed is how many numbers fit in one request or refusal.
	maxListed = 114
)

// keptPacket is a numbered packet, with all that it takes to send it again.
type keptPacket struct {
	transport.Packet
	key        uint32
	tag, piece int
}

// Send sends a message, with one fragment to a packet, and keeps its bytes. Its datagrams bear the tag.
func (c *Conn) Send(now time.Duration, tag int, message []byte) {
	for i, f := range c.cut(message) {
		c.sendNumbered(now, keptPacket{Packet: transport.Packet{Flags: transport.FlagFragments, Fragments: []transport.Fragment{f}}, tag: tag, piece: i})
	}
}

// SendTogether sends short messages in one packet.
func (c *Conn) SendTogether(now time.Duration, tag int, messages ...[]byte) {
	p := keptPacket{Packet: transport.Packet{Flags: transport.FlagFragments}, tag: tag}
	for _, message := range messages {
		p.Fragments = append(p.Fragments, c.cut(message)...)
	}
	c.sendNumbered(now, p)
}

// SendTimeSync sends a numbered packet that holds only the time.
func (c *Conn) SendTimeSync(now time.Duration) {
	c.timeSyncAt = now + c.pace.timeSync
	c.sendNumbered(now, keptPacket{Packet: transport.Packet{Flags: transport.FlagTimeSync, TimeSync: gameTime(now)}})
}

func (c *Conn) cut(message []byte) []transport.Fragment {
	label := transport.Label(message, c.isClient, c.nextMessage)
	c.nextMessage++
	if c.bugs.Has(SkipsAMessageNumber) && label.Sequence == 2 {
		c.nextMessage++
	}
	if c.bugs.Has(NeverCuts) {
		label.Count, label.Data = 1, message
		return []transport.Fragment{label}
	}
	return transport.Pieces(label, message)
}

func (c *Conn) sendNumbered(now time.Duration, p keptPacket) {
	if c.state != open {
		return
	}
	if c.isClient {
		c.timeSyncAt = now + c.pace.timeSync
	}
	if c.hasHeaders && len(p.Fragments) > 0 {
		p.Flags |= transport.FlagAcknowledge | transport.FlagTimeSync | transport.FlagEchoResponse | transport.FlagFlow
		p.Acknowledged, p.TimeSync = c.received.Contiguous(), gameTime(now)
	}
	c.lastSequence++
	p.Sequence, p.Flags, p.key = c.lastSequence, p.Flags|transport.FlagKeyed, c.keysOut.Next()
	if c.bugs.Has(WrongKeys) {
		c.keysOut = transport.NewKeyStream(c.terms.SeedOut)
	}
	c.kept.Set(p.Sequence, p)
	c.emitKept(now, p)
}

func (c *Conn) emitKept(now time.Duration, p keptPacket) {
	c.emit(now, &p.Packet, p.key)
	out := &c.outbox[len(c.outbox)-1]
	out.Tag, out.Piece = p.tag, p.piece
}

func (c *Conn) emit(now time.Duration, p *transport.Packet, key uint32) {
	out := Outgoing{Sequence: p.Sequence, Flags: p.Flags}
	if c.isClient {
		p.ID, p.Time = uint16(c.terms.ClientID), uint16(now/(time.Second/2))
		out.SecondPort = p.Flags&transport.FlagConnectResponse != 0 && !c.bugs.Has(RespondsToLowerPort)
	} else {
		p.ID, p.Time = serverID, uint16(int64(gameTime(now)))
		out.SecondPort = c.state == open
	}
	if c.bugs.Has(WrongID) {
		p.ID = 0
	}
	out.Data = p.Append(nil, key)
	c.outbox = append(c.outbox, out)
}

// resend answers a request. It refuses only what is too old to be kept, and ignores what was never sent.
func (c *Conn) resend(now time.Duration, numbers []uint32) {
	var forgotten []uint32
	for _, number := range numbers[:min(len(numbers), 2*maxListed)] {
		if p, isKept := c.kept.Get(number); isKept && !c.bugs.Has(RefusesResends) {
			p.Flags |= transport.FlagResent
			c.emitKept(now, p)
		} else if (isKept || int64(number)+int64(c.kept.Limit) <= int64(c.lastSequence)) && len(forgotten) < maxListed {
			forgotten = append(forgotten, number)
		}
	}
	if len(forgotten) == 0 {
		return
	}
	refusal := keptPacket{Packet: transport.Packet{Sequence: c.lastSequence, Flags: transport.FlagRefuse, Refused: forgotten}}
	if !c.isClient {
		c.lastSequence++ // as ACE does (LIVE-39)
		refusal.Sequence = c.lastSequence
		c.kept.Set(refusal.Sequence, refusal)
	}
	c.emitKept(now, refusal)
}

func (c *Conn) acknowledge(now time.Duration) {
	c.acknowledgeAt = now + c.pace.acknowledge
	p := transport.Packet{Sequence: c.lastSequence, Flags: transport.FlagAcknowledge, Acknowledged: c.received.Contiguous()}
	if c.bugs.Has(AcksAcrossGap) {
		p.Acknowledged = c.received.Highest
	}
	c.emit(now, &p, 0)
}

func (c *Conn) askForMissing(now time.Duration) {
	c.askAt = now + c.pace.ask
	p := transport.Packet{Sequence: c.lastSequence, Flags: transport.FlagRequest}
	for _, hole := range c.received.Holes[:min(len(c.received.Holes), maxListed)] {
		p.Requested = append(p.Requested, hole.Number)
	}
	var key uint32
	if c.bugs.Has(KeysRequests) {
		p.Flags, key = p.Flags|transport.FlagKeyed, c.keysOut.Next()
	}
	c.emit(now, &p, key)
}

// Expect says that the other end has sent a packet, so that it is asked for unless it comes.
func (c *Conn) Expect(sequence uint32) { c.received.Reach(sequence, struct{}{}) }
