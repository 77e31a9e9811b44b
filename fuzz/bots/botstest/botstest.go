// Package botstest lets bots play a server that a test can meddle with, in packets, on a network with no sockets and no clock.
package botstest

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/network/networktest"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// Address is where the server listens.
var Address = netip.AddrPortFrom(network.Loopback, 9000)

// Server is the model server behind a pair of ports. Its zero value is a correct one.
type Server struct {
	Network networktest.World
	Bugs    []string
	// Refusal, if set, is all that it says to a login.
	Refusal *wire.Message
	// Intercept, if set, sees each message of a bot's first. It may answer in the model's place, with any number of messages.
	Intercept func(request *wire.Message) (answers []*wire.Message, isTaken bool)

	host           *networktest.Host
	pair           network.Pair
	world          *world.World
	sessions       []*session
	isHung, isDead bool
}

type session struct {
	peer    netip.AddrPort
	account string
	conn    *link.Conn
	sorter  link.Sorter
	// model is nil until the handshake is over.
	model *world.Session
}

// Play is bots.Run for the Config's Server, which this one is if that is Address.
func (s *Server) Play(config bots.Config) (*bots.Result, error) {
	bugs, err := world.Plant(s.Bugs...)
	if err != nil {
		return nil, err
	}
	s.world, s.host = world.New(rand.New(rand.NewPCG(1, 0)), world.Config{Bugs: bugs}), s.Network.Host()
	if s.pair, err = s.host.Listen(Address.Port()); err != nil {
		return nil, err
	}
	s.host.Start(s)
	host := s.Network.Host()
	client := bots.NewClient(host, config)
	host.Start(client)
	s.Network.Run(time.Hour, client.IsDone)
	host.Stop()
	return client.Result()
}

// Die ends the server without a word.
func (s *Server) Die() { s.isHung, s.isDead = true, true }

// Hang stops its world. It still acknowledges packets, as a server does whose network has a thread of its own.
func (s *Server) Hang() { s.isHung = true }

// Receive implements network.Machine.
func (s *Server) Receive(now time.Duration, _ network.Socket, from netip.AddrPort, datagram []byte) {
	at := slices.IndexFunc(s.sessions, func(c *session) bool { return c.peer == from })
	if at < 0 {
		var packet transport.Packet
		if packet.Parse(datagram) != nil {
			return
		}
		account, err := link.ReadLogin(&packet, datagram)
		if err != nil {
			return
		}
		at = len(s.sessions)
		s.sessions = append(s.sessions, &session{peer: from, account: account, conn: link.Accept(transport.Connection{Cookie: 1, ClientID: 1, SeedIn: 2, SeedOut: 3})})
	}
	for _, m := range s.sessions[at].conn.Receive(now, datagram) {
		s.sessions[at].sorter.Add(now, m)
	}
}

// Tick implements network.Machine.
func (s *Server) Tick(now time.Duration) {
	for _, c := range s.sessions {
		if c.conn.IsOpen() && !s.isHung {
			s.serve(now, c)
		}
		c.conn.Tick(now)
		for _, out := range c.conn.Drain() {
			s.host.Send(s.pair.Socket(out.SecondPort), c.peer, out.Data)
		}
	}
}

func (s *Server) serve(now time.Duration, c *session) {
	if s.Refusal != nil {
		c.conn.Send(now, 0, s.Refusal.Bytes())
		c.conn.Close(now)
		return
	}
	if c.model == nil {
		c.model = s.world.Connect(c.account, now)
	}
	c.sorter.Release(now, func(_ time.Duration, data []byte) {
		request, _ := wire.Decode(wire.Out, data) // one that does not decode is a stub, which the model ignores
		var answers []*wire.Message
		isTaken := false
		if s.Intercept != nil {
			answers, isTaken = s.Intercept(request)
		}
		for _, answer := range answers {
			c.conn.Send(now, 0, answer.Bytes())
		}
		if !isTaken {
			c.model.Receive(request, now)
		}
	})
	for m := c.model.TakeMessage(now); m != nil && !s.isHung; m = c.model.TakeMessage(now) {
		c.conn.Send(now, 0, m.Bytes())
	}
}

// IsDone implements network.Machine.
func (s *Server) IsDone() bool { return s.isDead }

// Stop implements network.Machine.
func (s *Server) Stop(time.Duration) {}
