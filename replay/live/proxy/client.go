package proxy

import (
	"bytes"
	"net/netip"
	"time"

	"github.com/acreplay/acreplay/replay/live/hold"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/watch"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// client is one endpoint that has asked to log in.
type client struct {
	proxy    *Proxy
	peer     network.Peer
	upstream network.Socket
	line     network.Line
	// connections holds one for each route, by its index.
	connections map[int]*connection
	// watched may be touched only in work for Later.
	watched *watch.Client

	bornAt, heardAt, watchAt time.Duration
	// isAnswered says that the server has sent it something, isConnected that a handshake has
	// ended, and isLeaving that the last thing that passed was the end of a connection.
	isAnswered, isConnected, isLeaving bool
}

type connection struct {
	terms transport.Connection
	// editor is nil if nothing is to be held.
	editor *hold.Editor
	// from is the socket from which the client last got a packet.
	from network.Socket
}

func newClient(x *Proxy, now time.Duration, peer netip.AddrPort, upstream network.Socket) *client {
	c := &client{proxy: x, peer: network.Peer{Login: peer}, upstream: upstream, connections: map[int]*connection{}, bornAt: now, heardAt: now}
	x.Later(func() { c.watched = x.watch.Open(now) })
	c.line.Deliver = func(now time.Duration, from network.Socket, datagram []byte) {
		for _, r := range x.routes {
			if isSecond := from == r.pair.Sockets[1]; isSecond || from == r.pair.Sockets[0] {
				x.net.Send(from, c.peer.Endpoint(isSecond), datagram)
				c.show(now, network.Port(r.pair.Address, isSecond), false, datagram)
			}
		}
	}
	return c
}

func (c *client) show(now time.Duration, port netip.AddrPort, outbound bool, datagram []byte) {
	kept := bytes.Clone(datagram)
	c.proxy.Later(func() { c.watched.Take(now, port, outbound, kept) })
}

// awaits reports whether a packet answers a ConnectRequest that the client was sent.
func (c *client) awaits(p *transport.Packet) bool {
	for _, conn := range c.connections {
		if p.Flags&transport.FlagConnectResponse != 0 && conn.terms.Cookie == p.Cookie {
			return true
		}
	}
	return false
}

// parse returns a packet that may be edited, with its key, or nil. What does not parse, or is plainly damaged, passes as it is.
func (c *client) parse(datagram []byte) (*transport.Packet, uint32) {
	p := &c.proxy.packet
	if p.Parse(datagram) != nil || p.Overrun {
		return nil, 0
	}
	key := p.Key(datagram)
	if p.Flags&transport.FlagKeyed == 0 && key != 0 {
		return nil, 0
	}
	return p, key
}

func (c *client) fromClient(now time.Duration, from netip.AddrPort, at int, isSecond bool, datagram []byte) {
	x, conn, route := c.proxy, c.connections[at], c.proxy.routes[at]
	forwarded, resends := datagram, [][]byte(nil)
	p, key := c.parse(datagram)
	if p != nil {
		c.isLeaving = p.Flags&transport.FlagDisconnect != 0
	}
	if p != nil && c.awaits(p) {
		c.isConnected, c.peer.Response = true, from
	}
	if p != nil && conn != nil && conn.editor != nil {
		var isChanged bool
		if resends, isChanged = conn.editor.FromClient(p); isChanged {
			forwarded = p.Append(nil, key)
		}
	}
	// A packet that only asked for one of ours has nothing left to say.
	if len(resends) == 0 || p.Flags != 0 {
		x.net.Send(c.upstream, network.Port(route.server, isSecond), forwarded)
	}
	c.heardAt = now
	c.show(now, network.Port(route.pair.Address, isSecond), true, datagram)
	for _, resend := range resends {
		c.line.Send(now, conn.from, resend, network.Fate{})
	}
}

func (c *client) fromServer(now time.Duration, at int, isSecond bool, datagram []byte) {
	x, from := c.proxy, c.proxy.routes[at].pair.Socket(isSecond)
	c.isAnswered = true
	p, key := c.parse(datagram)
	if p == nil {
		c.line.Send(now, from, datagram, network.Fate{})
		return
	}
	if conn := c.connections[at]; p.Flags&transport.FlagConnectRequest != 0 && (conn == nil || conn.terms != p.Connection) {
		c.connect(at, p.Connection)
	}
	var fate network.Fate
	if len(p.Fragments) > 0 && p.Flags&transport.FlagResent == 0 {
		fate = x.Faults.Fate(int(p.Fragments[0].Sequence^p.Fragments[0].ID<<8), int(p.Fragments[0].Index))
	}
	c.isLeaving = c.isLeaving || p.Flags&transport.FlagNetErrorDisconnect != 0 && len(c.connections) == 1
	conn, isChanged := c.connections[at], x.redirect(p, c.peer.Login.Addr())
	if conn != nil && conn.editor != nil && p.Flags&transport.HandshakeFlags == 0 {
		var isEdited bool
		key, isEdited = conn.editor.FromServer(now, p, key)
		conn.from, isChanged = from, isChanged || isEdited
	}
	if isChanged {
		datagram = p.Append(nil, key)
	}
	c.line.Send(now, from, datagram, fate)
	c.release(now, conn)
}

func (c *client) connect(at int, terms transport.Connection) {
	x, conn := c.proxy, &connection{terms: terms}
	if c.connections[at] = conn; len(x.Holds) == 0 {
		return
	}
	conn.editor = hold.NewEditor(x.Holds, terms)
	conn.editor.Tell = func(rule *hold.Rule, what string) {
		x.Held[rule]++
		x.Later(func() { c.watched.Notef("gets the held %s", what) })
	}
}

func (c *client) release(now time.Duration, conn *connection) {
	if conn == nil || conn.editor == nil {
		return
	}
	for _, datagram := range conn.editor.Release(now) {
		c.line.Send(now, conn.from, datagram, network.Fate{})
	}
}

func (c *client) tick(now time.Duration) {
	c.line.Tick(now)
	for _, conn := range c.connections {
		c.release(now, conn)
	}
	if now >= c.watchAt {
		c.watchAt = now + watch.Interval
		c.proxy.Later(func() { c.watched.Tick(now) })
	}
}

func (c *client) close() {
	hasLeft := c.isLeaving
	c.proxy.Later(func() {
		if hasLeft {
			c.watched.Notef("has left")
		}
		c.watched.Close()
	})
}
