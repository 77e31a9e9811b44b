package capture

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/netip"
	"time"

	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	maxClients = 1 << 14
	maxStreams = 1 << 16
)

// demux sorts datagrams by client and stream, and reassembles each apart.
type demux struct {
	ports   []uint16
	only    int                      // the number of the one client to follow, or 0 for all
	deliver func(int, Message) error // gets their messages; with nil they are only counted
	clues   portClues                // nil unless ports are to be suggested
	// surveys says that loss, clocks and the client's conduct are followed too, from a vantage.
	surveys bool
	vantage conduct.Vantage

	clients map[clientKey]*client
	// cookies holds the client of each handshake under way.
	cookies   map[uint64]*client
	speakers  []*client // the clients with messages, by number
	streams   map[streamKey]*stream
	assembler *transport.Assembler
	packet    transport.Packet

	summary       Summary
	firstRejected string
	overLimit     int // packets skipped for want of room for a client or stream
}

type client struct {
	Client  // First and Last are in the file's time
	streams uint32

	losses   losses
	readings readings
	conduct  conduct.Client
	// connection is that of its last ConnectRequest.
	connection transport.Connection
	// isProven says that it has sent a ConnectResponse or a message. Until then early holds what it was sent.
	isProven bool
	early    []arrival
}

// arrival is a whole message, with the packet that completed it.
type arrival struct {
	transport.Message
	key    streamKey
	stream *stream
	at     time.Duration
	packet uint32
}

type streamKey struct {
	client   *client
	server   netip.Addr
	outbound bool
	// channel is the server's port outbound. Inbound it is the header's id,
	// because both ports of a server feed one stream.
	channel uint16
}

type stream struct {
	transport.Stream
	number uint32 // for Key; 0 until it has a message

	connection transport.Connection // of the ConnectRequest that opened it
	connected  bool

	// The rest is kept by a survey alone. unfinished holds when each message that lacks a piece was begun.
	outbound   bool
	numbering  numbering
	clock      senderClock
	unfinished map[[2]uint32]time.Duration
}

func newDemux(ports []uint16) *demux {
	return &demux{
		ports:     ports,
		clients:   make(map[clientKey]*client),
		cookies:   make(map[uint64]*client),
		streams:   make(map[streamKey]*stream),
		assembler: transport.NewAssembler(),
	}
}

func (d *demux) run(r io.Reader, f container.Format) (Summary, error) {
	visit := d.takeDatagram
	if f == container.DerethMessages {
		visit = d.takeMessage
	}
	report, err := container.Scan(r, f, visit)
	d.end()
	d.summary.Frames, d.summary.Warnings = report.Frames, report.Warnings
	if n := d.summary.Rejected; n > 0 {
		d.warn("%d of %d packets are rejected, the first in %s", n, d.summary.Packets, d.firstRejected)
	}
	if d.overLimit > 0 {
		d.warn("%d packets are skipped: the capture exceeds the limit of %d clients or %d streams", d.overLimit, maxClients, maxStreams)
	}
	if n := d.assembler.Abandoned(); n > 0 {
		d.warn("%d unfinished messages are dropped: those in flight exceed the limit of %d messages, %d pieces or %d bytes",
			n, transport.MaxPartialMessages, transport.MaxPartialPieces, transport.MaxPartialBytes)
	}
	for _, c := range d.speakers {
		d.summary.Clients = append(d.summary.Clients, c.describe(d.speakers[0].First))
	}
	return d.summary, err
}

func (d *demux) end() {
	for key, s := range d.streams {
		key.client.losses.end(s)
	}
	for _, c := range d.speakers {
		c.conduct.End()
	}
}

func (d *demux) warn(format string, args ...any) {
	d.summary.Warnings = append(d.summary.Warnings, fmt.Sprintf(format, args...))
}

func (d *demux) takeDatagram(r *container.Record) error {
	d.summary.Datagrams++
	p := &d.packet
	way, ok := findRoute(r, d.ports)
	if !ok {
		if d.clues != nil && p.Parse(r.Payload) == nil {
			d.clues.add(r, p)
		}
		return nil
	}
	d.summary.Packets++
	if err := p.Parse(r.Payload); err != nil {
		d.reject(r, way, err)
		return nil
	}
	// Windows may hand a recorder several packets of one sender as one datagram. Other bytes after a packet mean nothing.
	for rest := r.Payload; ; d.summary.Packets++ {
		if err := d.takePacket(r, way, rest); err != nil {
			return err
		}
		rest = rest[p.Length:]
		if len(rest) == 0 || p.Parse(rest) != nil || p.Flags == 0 {
			return nil
		}
	}
}

func (d *demux) reject(r *container.Record, way route, err error) {
	if r.Cut && d.packet.IsShort(r.Payload) {
		if c := d.findClient(way.client, r.Time); c != nil && d.surveys {
			d.follow(d.keyOf(c, way), r, true)
		}
		return
	}
	if c := d.clients[way.client]; c != nil && d.surveys && !r.Cut {
		c.conduct.Take(conduct.Datagram{At: r.Time, Server: way.server, Outbound: way.outbound, Data: r.Payload, Rejected: err})
	}
	if d.summary.Rejected++; d.summary.Rejected == 1 {
		d.firstRejected = fmt.Sprintf("frame %d: %v", r.Frame, err)
	}
}

func (d *demux) takePacket(r *container.Record, way route, data []byte) error {
	p := &d.packet
	c := d.clientOf(way, r.Time)
	if c == nil || d.ignores(c) {
		return nil
	}
	key := d.keyOf(c, way)
	if !way.outbound && p.Flags&transport.FlagConnectRequest != 0 {
		d.connect(key, way.server.Port(), p.Connection)
	}
	if d.surveys {
		d.follow(key, r, false)
		c.conduct.Take(conduct.Datagram{At: r.Time, Server: way.server, Outbound: way.outbound, Data: data, Packet: p})
	}
	if len(p.Fragments) == 0 {
		return d.releaseEarly(c)
	}
	return d.takeFragments(key, r.Time)
}

func (d *demux) keyOf(c *client, way route) streamKey {
	if way.outbound {
		return streamKey{c, way.server.Addr(), true, way.server.Port()}
	}
	return streamKey{c, way.server.Addr(), false, d.packet.ID}
}

// clientOf returns the packet's client, or nil. Only a handshake or a fragment makes a new one.
func (d *demux) clientOf(way route, at time.Duration) *client {
	p, c := &d.packet, d.clients[way.client]
	switch {
	case !way.outbound && p.Flags&transport.FlagConnectRequest != 0:
		// ACE's log tells clients by a session number, which goes to the next person once it is free.
		if c != nil && way.numbered && c.Number != 0 && c.connection != p.Connection && len(d.speakers) < maxClients {
			delete(d.clients, way.client)
		}
		if c = d.findClient(way.client, at); c != nil {
			if c.connection != p.Connection {
				c.early = nil // it answered another login
			}
			delete(d.cookies, c.connection.Cookie)
			c.connection, c.losses.connected, d.cookies[p.Cookie] = p.Connection, true, c
		}
	case way.outbound && p.Flags&transport.FlagConnectResponse != 0:
		// A router may give a player's traffic to the server's second port another source port.
		if first := d.cookies[p.Cookie]; first != nil && (c == nil || c.Number == 0) && len(d.clients) < maxClients {
			c, d.clients[way.client] = first, first
		}
		if c != nil {
			c.isProven = true
		}
	case len(p.Fragments) > 0 || way.outbound && conduct.HasWrongVersion(p):
		c = d.findClient(way.client, at)
	}
	return c
}

// follow has a survey note what the packet shows of loss and of the recorder's clock.
func (d *demux) follow(key streamKey, r *container.Record, isCut bool) {
	p, l, s := &d.packet, &key.client.losses, d.findStream(key)
	before := l.now
	l.now = max(l.now, r.Time)
	l.clock.take(r.Time, before, max(key.client.Last, l.born), r.Untimed)
	if p.Flags&transport.FlagTimeSync != 0 && !key.outbound && !isCut && !r.Untimed && r.Time == l.now {
		key.client.readings.take(r.Time, p.TimeSync)
	}
	if s == nil || p.Sequence < transport.FirstNumbered {
		return
	}
	// A live clock cannot step, though a busy machine may read a packet late.
	if !r.Untimed && d.vantage == conduct.Capture {
		l.clock.compare(&s.clock, p.Time, before, r.Time)
	}
	l.follow(s, p, isCut)
	l.lastOf[direction(key.outbound)] = s
	l.hear(l.lastOf[direction(!key.outbound)], p)
	l.acknowledges = l.acknowledges || key.outbound && p.Acknowledged >= transport.FirstNumbered
}

// notePieces has a survey keep the time at which each unfinished message was begun.
func (d *demux) notePieces(s *stream, at time.Duration, finished []transport.Message) {
	for _, f := range d.packet.Fragments {
		key := [2]uint32{f.Sequence, f.ID}
		if _, begun := s.unfinished[key]; f.Count > 1 && !begun && len(s.unfinished) < maxOpenHoles {
			if s.unfinished == nil {
				s.unfinished = map[[2]uint32]time.Duration{}
			}
			s.unfinished[key] = at
		}
	}
	for _, m := range finished {
		delete(s.unfinished, [2]uint32{m.Sequence, m.ID})
	}
}

func (d *demux) takeFragments(key streamKey, at time.Duration) error {
	c, s := key.client, d.findStream(key)
	if s == nil {
		return nil
	}
	outcome := d.assembler.Take(s.Stream, &d.packet)
	if outcome.Duplicate {
		c.RepeatedPackets++
	} else if d.surveys {
		d.notePieces(s, c.losses.now, outcome.Messages)
	}
	c.Unfinished += outcome.Unfinished
	for _, whole := range outcome.Messages {
		a := arrival{whole, key, s, at, d.packet.Sequence}
		if c.mayBePing(a) {
			a.Data = bytes.Clone(a.Data)
			c.early = append(c.early, a)
			continue
		}
		c.isProven = true
		if err := cmp.Or(d.releaseEarly(c), d.takeArrival(a)); err != nil {
			return err
		}
	}
	return nil
}

// mayBePing reports whether all so far could be a launcher's status ping: a login that is answered and never taken up (LIVE-37).
// A capture of the server's packets alone has no ConnectResponse either, but goes on for longer.
func (c *client) mayBePing(a arrival) bool {
	const longestAnswer = 4
	if c.isProven || a.key.outbound || len(c.early) == longestAnswer {
		return false
	}
	return c.losses.connected || transport.Opcode(a.Data) == opCharacterError
}

// releaseEarly takes what a client was sent before it proved to be one.
func (d *demux) releaseEarly(c *client) error {
	for ; c.isProven && len(c.early) > 0; c.early = c.early[1:] {
		if err := d.takeArrival(c.early[0]); err != nil {
			return err
		}
	}
	return nil
}

func (d *demux) takeArrival(a arrival) error {
	c, m := a.key.client, d.count(a.key, a.stream, a.at, a.Message)
	if !d.follows(c) {
		return nil
	}
	m.Key.Packet, m.Repeat, m.Data = a.packet, d.assembler.Repeat(a.stream.Stream, a.Message), bytes.Clone(m.Data)
	return d.deliver(c.Number, m)
}

// takeMessage handles a record that is a whole message already.
func (d *demux) takeMessage(r *container.Record) error {
	key := streamKey{client: d.findClient(clientKey{}, r.Time), outbound: r.Direction == container.Out}
	whole := transport.Message{Sequence: uint32(r.BlobID), ID: uint32(r.BlobID >> 32), Data: r.Payload}
	m := d.count(key, d.findStream(key), r.Time, whole)
	if !d.follows(key.client) {
		return nil
	}
	m.Data = bytes.Clone(m.Data)
	return d.deliver(key.client.Number, m)
}

// count adds a message to its client's totals, and gives it a time and a key.
func (d *demux) count(key streamKey, s *stream, at time.Duration, whole transport.Message) Message {
	c := key.client
	if c.Number == 0 {
		d.speakers = append(d.speakers, c)
		c.Number, c.First, c.Last = len(d.speakers), at, at
	}
	if s.number == 0 {
		c.streams++
		s.number = c.streams
	}
	c.Last = max(c.Last, at) // a recorder's clock can step back
	if key.outbound {
		c.Out++
	} else {
		c.In++
		if c.Player == 0 {
			c.Player = playerOf(whole.Data)
		}
	}
	return Message{
		Time:     c.Last - c.First,
		Outbound: key.outbound,
		Data:     whole.Data,
		Key:      Key{Stream: s.number, Fragment: whole.Sequence, Ephemeral: transport.Ephemeral(whole.ID)},
	}
}

// connect ends the streams that a ConnectRequest replaces, unless it is a resend.
func (d *demux) connect(inbound streamKey, port uint16, connection transport.Connection) {
	if s := d.streams[inbound]; s != nil && s.connected && s.connection == connection {
		return
	}
	for _, key := range []streamKey{inbound, {inbound.client, inbound.server, true, port}, {inbound.client, inbound.server, true, port - 1}} {
		if s := d.streams[key]; s != nil {
			key.client.losses.end(s)
			delete(d.streams, key)
		}
	}
	if s := d.findStream(inbound); s != nil {
		s.connection, s.connected = connection, true
	}
}

// ignores reports whether c is known not to be the client that is followed.
func (d *demux) ignores(c *client) bool {
	return d.only != 0 && c.Number != 0 && c.Number != d.only
}

func (d *demux) follows(c *client) bool { return d.deliver != nil && !d.ignores(c) }

// findClient returns nil if the client is new and there is no room for it.
func (d *demux) findClient(key clientKey, at time.Duration) *client {
	c := d.clients[key]
	if c == nil {
		if len(d.clients) == maxClients {
			d.overLimit++
			return nil
		}
		c = &client{Client: Client{Port: key.endpoint.Port(), Session: key.session}}
		c.losses.born, c.losses.now, c.losses.clock.last = at, at, at
		c.conduct.Vantage, d.clients[key] = d.vantage, c
	}
	return c
}

// findStream returns nil if the stream is new and there is no room for it.
func (d *demux) findStream(key streamKey) *stream {
	s := d.streams[key]
	if s == nil {
		if len(d.streams) == maxStreams {
			d.overLimit++
			return nil
		}
		s = &stream{Stream: d.assembler.Open(key.outbound), outbound: key.outbound}
		d.streams[key] = s
	}
	return s
}
