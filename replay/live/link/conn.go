// Package link is one end of a connection, the server's or the client's: its handshake, keys, acknowledgements,
// resends and fragments. It has no socket and no clock. Datagrams and times go in, and datagrams come out:
//
//	conn := link.Dial("account", "password", 0)
//	for _, message := range conn.Receive(now, datagram) { ... }
//	conn.Send(now, 0, reply)
//	conn.Tick(now)
//	for _, out := range conn.Drain() { ... }
package link

import (
	"time"

	"github.com/acreplay/acreplay/internal/recent"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// keptPackets is how many packets can be resent, acknowledged or not (LIVE-5). It is an hour of busy play.
// A server asks a client only for its last few.
const keptPackets, keptByClient = 1 << 17, 1 << 9

// pace holds how often one end does what nothing prompts.
type pace struct{ acknowledge, ask, timeSync time.Duration }

var (
	serverPace = pace{acknowledge: 2 * time.Second, ask: time.Second, timeSync: 20 * time.Second}
	// ACE asks for a lost packet only once later ones have come, so an idle client goes on numbering some (LIVE-36).
	clientPace = pace{acknowledge: time.Second, ask: 300 * time.Millisecond, timeSync: 2 * time.Second}
)

type state uint8

const (
	// loggingIn is a client without a ConnectRequest, and connecting either end until it knows that the other has the keys.
	loggingIn state = iota
	connecting
	open
	closed
)

// Conn is one end of a connection. It is not safe for concurrent use.
type Conn struct {
	isClient bool
	bugs     Bugs
	pace     pace
	state    state
	terms    transport.Connection
	// login is a client's LoginRequest header.
	login []byte
	// logins counts the times that it has sent that.
	logins int

	// keysOut keys what this end sends. lastSequence and nextMessage number its packets and its messages.
	keysOut      *transport.KeyStream
	lastSequence uint32
	nextMessage  uint32
	kept         recent.Map[uint32, keptPacket]
	outbox       []Outgoing
	// hasHeaders says that its packets with messages have optional headers too.
	hasHeaders bool
	// acknowledged is the highest of this end's packets that the other has acknowledged.
	acknowledged uint32

	keysIn    *transport.Keys
	received  transport.Numbers[struct{}]
	assembler *transport.Assembler
	stream    transport.Stream
	packet    transport.Packet

	// These hold when each thing is next due, or next allowed.
	handshakeAt, acknowledgeAt, askAt, timeSyncAt, echoAt time.Duration
}

// Outgoing is a datagram to be sent.
type Outgoing struct {
	Data            []byte
	Sequence, Flags uint32
	// SecondPort says that it goes from or to the upper port of the server's pair (LIVE-1).
	SecondPort bool
	// Tag is what Send was given for the message in it, and Piece which of that message's packets it is.
	Tag, Piece int
}

func newConn(isClient bool, p pace) *Conn {
	c := &Conn{isClient: isClient, pace: p, assembler: transport.NewAssembler()}
	c.kept.Limit = keptPackets
	c.stream = c.assembler.Open(!isClient)
	c.received.Highest = transport.FirstNumbered - 1
	return c
}

// KeepOnly lowers the number of packets that can be resent.
func (c *Conn) KeepOnly(packets int) { c.kept.Limit = packets }

// AddHeaders has each later packet with a message bear the optional headers that the retail server puts before its fragments.
func (c *Conn) AddHeaders() { c.hasHeaders = true }

// IsOpen reports whether the handshake is over and neither end has left.
func (c *Conn) IsOpen() bool { return c.state == open }

// IsClosed reports whether either end has left.
func (c *Conn) IsClosed() bool { return c.state == closed }

// LastSequence returns the number of the last packet that this end has numbered.
func (c *Conn) LastSequence() uint32 { return c.lastSequence }

// Acknowledged returns the highest of this end's packets that the other has acknowledged.
func (c *Conn) Acknowledged() uint32 { return c.acknowledged }

// Drain returns the datagrams that are to be sent, and forgets them.
func (c *Conn) Drain() []Outgoing {
	outbox := c.outbox
	c.outbox = nil
	return outbox
}

// Tick sends what is due (LIVE-4).
func (c *Conn) Tick(now time.Duration) {
	if c.isClient && c.state < open {
		c.repeatHandshake(now)
	}
	if c.state != open {
		return
	}
	if now >= c.timeSyncAt && !c.bugs.Has(IsSilentWhenIdle) {
		c.SendTimeSync(now)
	}
	if now >= c.askAt && len(c.received.Holes) > 0 && !c.bugs.Has(NeverAsks) {
		c.askForMissing(now)
	}
	if now >= c.acknowledgeAt && !c.bugs.Has(NeverAcks) {
		c.acknowledge(now)
	}
}

// Close tells the other end that this one leaves. The retail client heeds only NetErrorDisconnect (LIVE-9).
func (c *Conn) Close(now time.Duration) {
	switch {
	case c.state != open:
	case c.isClient:
		c.emit(now, &transport.Packet{Sequence: c.lastSequence, Flags: transport.FlagDisconnect}, 0)
	default:
		c.sendNumbered(now, keptPacket{Packet: transport.Packet{Flags: transport.FlagNetErrorDisconnect}})
	}
	c.state = closed
}
