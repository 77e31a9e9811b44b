package conduct

import (
	"fmt"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// checkPacket flags a packet of the client's that a server would throw away (LIVE-18).
func (c *connection) checkPacket(d Datagram) {
	var f rule.Finding
	switch {
	case d.Rejected != nil:
		c.checkRejected(d)
		return
	case d.Packet.Overrun && c.vantage != Capture:
		f = c.finding(rule.BadPacket, "layout", "%s has optional headers that overrun it", describe(d.Packet))
	case c.isSound(d, c.keysOut):
		return
	case d.Packet.Flags&transport.FlagKeyed == 0:
		f = c.finding(rule.BadPacket, "checksum", "%s has a wrong checksum", describe(d.Packet))
	default:
		f = c.finding(rule.BadPacket, "key", "%s has a wrong checksum, or a key that is not among the next %d unused", describe(d.Packet), transport.KeysAhead)
	}
	c.blame(f)
}

// checkRejected allows that a captured record is damaged, unless the server's keys vouch for the file and it lacks no packet.
func (c *connection) checkRejected(d Datagram) {
	switch f := c.finding(rule.BadPacket, "layout", "a datagram of %d bytes does not parse: %v", len(d.Data), d.Rejected); {
	case c.vantage != Capture:
		c.blame(f)
	case c.keysIn != nil:
		c.blameIfWhole(f)
	default:
		c.leaveOpen(f)
	}
}

// isSound reports whether a packet's checksum is right, as far as can be told.
func (c *connection) isSound(d Datagram, keys *transport.Keys) bool {
	p := d.Packet
	switch {
	case p.Overrun:
		return true
	case p.Flags&transport.FlagKeyed == 0:
		return p.Key(d.Data) == 0
	case keys == nil || c.isDoubtful:
		return true
	}
	const maxFarSearches = 64
	ahead := transport.KeysAhead
	if c.vantage == Capture && c.farSearches < maxFarSearches {
		ahead = transport.MaxHoles // the recorder may have lost a long run
	}
	if _, found := keys.Use(p.Key(d.Data), p.Sequence, ahead); found {
		return true
	}
	c.farSearches++
	return c.vantage == Capture && c.isBeyondKeys(d)
}

// isBeyondKeys reports whether a captured packet is so late or so early that its key could not have been found.
func (c *connection) isBeyondKeys(d Datagram) bool {
	highest := c.inbound.Highest
	if d.Outbound {
		highest = c.outbound.Highest
	}
	ahead := int64(d.Packet.Sequence) - int64(highest)
	return d.Packet.IsNumbered() && (ahead < -transport.KeysAhead || ahead > transport.KeysAhead) || d.Packet.Flags&transport.FlagResent != 0
}

// checkAddress flags a packet that ACE could not route to its session (LIVE-20).
func (c *connection) checkAddress(d Datagram) {
	p := d.Packet
	if !c.isAnswered {
		return
	}
	if c.isLowerPort && d.Server.Port() != c.server.Port() {
		c.blame(c.finding(rule.PacketAddress, "port", "%s goes to the server's second port, which takes only the ConnectResponse", describe(p)))
	}
	if p.ID == uint16(c.terms.ClientID) {
		return
	}
	f := c.finding(rule.PacketAddress, "id", "%s has client id %d, not the %d of the ConnectRequest", describe(p), p.ID, c.terms.ClientID)
	if p.Flags&transport.FlagDisconnect != 0 {
		f = c.finding(rule.PacketAddress, "disconnect", "the Disconnect has client id %d, not the %d of the ConnectRequest, so the character stays in the world until it times out",
			p.ID, c.terms.ClientID)
		f.Level = rule.Warning
	}
	c.blame(f)
}

func describe(p *transport.Packet) string {
	return fmt.Sprintf("packet %d (flags 0x%X)", p.Sequence, p.Flags)
}
