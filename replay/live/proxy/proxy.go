// Package proxy stands between clients and their server. It forwards datagrams, holds the messages that rules
// choose, and has a watch record and judge each client's side (LIVE-30, LIVE-35).
package proxy

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay/live/hold"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/watch"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// maxClients bounds those at once. A new login takes the place of the oldest unfinished handshake.
	maxClients = 256
	// A client is forgotten after so much silence: before its handshake is over, after its Disconnect, and otherwise.
	handshakeLimit = 30 * time.Second
	leavingLimit   = 3 * time.Second
	silenceLimit   = 3 * time.Minute
)

// Config says where to forward to, and how to meddle.
type Config struct {
	// Server is the lower port of the server's pair.
	Server netip.AddrPort
	Faults network.Faults
	Holds  []*hold.Rule
	// Later, if set, runs the work of the watch, in order but out of the way of the datagrams.
	Later func(func())
}

// Proxy is a network.Machine.
type Proxy struct {
	Config
	net   network.Network
	watch *watch.Watch
	// routes begins with that of Server. The others come from referrals.
	routes []route
	// clients holds the oldest first.
	clients  []*client
	byPeer   map[netip.AddrPort]*client
	bySocket map[network.Socket]*client
	packet   transport.Packet
	// warned holds the warnings that were given, each of which is given once.
	warned map[string]bool

	// Ignored counts the datagrams that were neither a client's nor a login.
	Ignored int
	// Held counts the messages that each rule has held.
	Held map[*hold.Rule]int
}

// route joins a pair of our ports to one of the server's.
type route struct {
	pair   network.Pair
	server netip.AddrPort
}

// New returns a proxy on a pair of the network's.
func New(net network.Network, pair network.Pair, w *watch.Watch, c Config) *Proxy {
	if c.Later == nil {
		c.Later = func(work func()) { work() }
	}
	return &Proxy{
		Config: c, net: net, watch: w, routes: []route{{pair, c.Server}},
		byPeer: map[netip.AddrPort]*client{}, bySocket: map[network.Socket]*client{}, warned: map[string]bool{}, Held: map[*hold.Rule]int{},
	}
}

// Receive implements network.Machine.
func (x *Proxy) Receive(now time.Duration, on network.Socket, from netip.AddrPort, datagram []byte) {
	if c := x.bySocket[on]; c != nil {
		if at := slices.IndexFunc(x.routes, func(r route) bool { return from == r.server || from == network.Port(r.server, true) }); at >= 0 {
			c.fromServer(now, at, from != x.routes[at].server, datagram)
		}
		return
	}
	c, err := x.byPeer[from], error(nil)
	if c == nil {
		c, err = x.admit(now, from, datagram)
	}
	if c == nil {
		if x.Ignored++; x.Ignored == 1 {
			x.Later(func() { x.watch.NoteIgnored(err) })
		}
		return
	}
	at := slices.IndexFunc(x.routes, func(r route) bool { return slices.Contains(r.pair.Sockets[:], on) })
	c.fromClient(now, from, at, on == x.routes[at].pair.Sockets[1], datagram)
}

var (
	errNotLogin = errors.New("it has no LoginRequest header, or a wrong checksum")
	errFull     = fmt.Errorf("%d clients are logged in already", maxClients)
)

// admit returns the client of a datagram from a new endpoint: a login, or the answer to a handshake under way.
func (x *Proxy) admit(now time.Duration, from netip.AddrPort, datagram []byte) (*client, error) {
	p := &x.packet
	if err := p.Parse(datagram); err != nil {
		return nil, err
	}
	// A router may give a player's traffic to the second port another source port.
	if at := slices.IndexFunc(x.clients, func(c *client) bool { return c.awaits(p) || c.peer.Response == from }); at >= 0 {
		return x.clients[at], nil
	}
	if p.Flags&transport.FlagLoginRequest == 0 || p.Overrun || p.Key(datagram) != 0 {
		return nil, errNotLogin
	}
	if len(x.clients) == maxClients {
		oldest := slices.IndexFunc(x.clients, func(c *client) bool { return !c.isConnected })
		if oldest < 0 {
			return nil, errFull
		}
		x.remove(x.clients[oldest])
	}
	upstream, err := x.net.Open(x.Server.Addr())
	if err != nil {
		return nil, err
	}
	c := newClient(x, now, from, upstream)
	x.clients, x.byPeer[from], x.bySocket[upstream] = append(x.clients, c), c, c
	return c, nil
}

// Tick implements network.Machine.
func (x *Proxy) Tick(now time.Duration) {
	for _, c := range slices.Backward(x.clients) {
		c.tick(now)
		silence := now - c.heardAt
		if !c.isAnswered && now-c.bornAt > leavingLimit {
			x.warn("the server does not answer a login; is --server right, and the server running?")
		}
		if silence > silenceLimit || c.isLeaving && silence > leavingLimit || !c.isConnected && silence > handshakeLimit {
			x.remove(c)
		}
	}
}

func (x *Proxy) remove(c *client) {
	c.close()
	x.net.Close(c.upstream)
	delete(x.byPeer, c.peer.Login)
	delete(x.bySocket, c.upstream)
	x.clients = slices.DeleteFunc(x.clients, func(other *client) bool { return other == c })
}

func (x *Proxy) warn(text string) {
	if !x.warned[text] {
		x.warned[text] = true
		x.Later(func() { x.watch.Notef("warning: %s", text) })
	}
}

// IsDone implements network.Machine.
func (x *Proxy) IsDone() bool { return false }

// Stop implements network.Machine.
func (x *Proxy) Stop(time.Duration) {
	for len(x.clients) > 0 {
		x.remove(x.clients[0])
	}
}
