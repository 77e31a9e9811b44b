package bots

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/internal/episode"
	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// A server asks for a lost packet only once later ones have come. So an unanswered bot sends more, and sooner than its link would.
	nudgeAfter = 250 * time.Millisecond
	// tendEvery is how often the connections' timers are looked at.
	tendEvery = 50 * time.Millisecond
)

// Client is all the bots of a run, as a network.Machine. It sends to the server's two ports, and nowhere else.
type Client struct {
	*swarm
	net   network.Network
	conns map[network.Socket]*udpConn
	// tendAt is when the connections are next looked at.
	tendAt time.Duration
}

// NewClient returns one that plays the Config's Server.
func NewClient(net network.Network, config Config) *Client {
	c := &Client{net: net, conns: map[network.Socket]*udpConn{}}
	config.Groups = cmp.Or(config.Groups, DefaultGroups)
	c.swarm = newSwarm(config, c.dialer, newLogin)
	c.elapsed = func() time.Duration { return c.now }
	c.err = config.Check()
	return c
}

// newLogin returns random names with no vowel, so that they spell nothing that a server forbids.
func newLogin() episode.Login {
	const letters, length = "bcdfghjklmnpqrstvwxz", 9
	name := []byte(rand.Text()[:length])
	for i, random := range name {
		name[i] = letters[int(random)%len(letters)]
	}
	return episode.Login{Account: "bot" + string(name), Character: "Bot" + string(name), Password: strings.ToLower(rand.Text())}
}

// Result returns what the run has done and found, once it has stopped.
func (c *Client) Result() (*Result, error) {
	if c.err != nil && !errors.Is(c.err, episode.ErrStopped) {
		return &c.result, fmt.Errorf("%v: %w", c.Server, c.err)
	}
	return &c.result, nil
}

func (c *Client) dialer(rouse func()) episode.Dialer {
	return func(login episode.Login, receive func(now, at time.Duration, m *wire.Message)) (episode.Conn, error) {
		socket, err := c.net.Open(c.Server.Addr())
		if err != nil {
			return nil, err
		}
		c.conns[socket] = &udpConn{client: c, socket: socket, link: link.Dial(login.Account, login.Password, 0), receive: receive, rouse: rouse}
		return c.conns[socket], nil
	}
}

// Receive implements network.Machine.
func (c *Client) Receive(now time.Duration, on network.Socket, from netip.AddrPort, datagram []byte) {
	conn := c.conns[on]
	if conn == nil || from != c.Server && from != network.Port(c.Server, true) {
		return
	}
	c.now = now
	for _, m := range conn.link.Receive(now, datagram) {
		conn.sorter.Add(now, m)
		c.heardAt, conn.isAnswered = now, true
	}
	conn.deliver(now)
	conn.flush()
}

// Tick implements network.Machine.
func (c *Client) Tick(now time.Duration) {
	if c.err != nil {
		return
	}
	c.pass(now)
	if now < c.tendAt {
		return
	}
	c.tendAt = now + tendEvery
	c.tellProgress()
	for _, socket := range slices.Sorted(maps.Keys(c.conns)) {
		c.conns[socket].tend(now)
	}
}

// IsDone implements network.Machine.
func (c *Client) IsDone() bool { return c.isDone() }

// Stop implements network.Machine.
func (c *Client) Stop(now time.Duration) { c.finish(now) }

// udpConn is one bot's connection.
type udpConn struct {
	client  *Client
	socket  network.Socket
	link    *link.Conn
	sorter  link.Sorter
	receive func(now, at time.Duration, m *wire.Message)
	rouse   func()
	// sentAt is when it last sent a numbered packet. isAnswered says that a message has come since it last sent one.
	sentAt     time.Duration
	isAnswered bool
}

func (u *udpConn) Send(now time.Duration, messages ...*wire.Message) {
	var packet [][]byte
	size := 0
	for _, m := range messages {
		data := m.Bytes()
		if size += len(data) + transport.FragmentHeaderBytes; size > transport.PieceBytes && packet != nil {
			u.link.SendTogether(now, 0, packet...)
			packet, size = nil, len(data)+transport.FragmentHeaderBytes
		}
		packet = append(packet, data)
	}
	u.link.SendTogether(now, 0, packet...)
	u.sentAt, u.isAnswered = now, false
	u.flush()
}

func (u *udpConn) deliver(now time.Duration) {
	u.sorter.Release(now, func(at time.Duration, data []byte) {
		// What a log keeps has its private text blanked. The rest is read once, and recorded as a stub.
		m, _ := wire.Decode(wire.In, data) // one that does not decode is a stub, which tells nothing
		if m.Kind.Is(wire.Kept) && !m.Kind.Is(wire.Routine) {
			m, _ = wire.Import(wire.In, data)
		}
		u.receive(now, at, m)
		u.rouse()
	})
}

func (u *udpConn) tend(now time.Duration) {
	if u.link.IsOpen() && now-u.sentAt >= nudgeAfter && !u.isAnswered {
		u.sentAt = now
		u.link.SendTimeSync(now)
	}
	u.link.Tick(now)
	u.deliver(now)
	if u.flush(); u.link.IsClosed() {
		u.rouse()
	}
}

func (u *udpConn) flush() {
	for _, out := range u.link.Drain() {
		u.client.net.Send(u.socket, network.Port(u.client.Server, out.SecondPort), out.Data)
	}
}

func (u *udpConn) Close(now time.Duration) {
	u.link.Close(now)
	u.flush()
	u.client.net.Close(u.socket)
	delete(u.client.conns, u.socket)
}

func (u *udpConn) IsClosed() bool { return u.link.IsClosed() }
