// Package host is a server for unmodified clients. It logs each one in, plays it a log or lets it into a world,
// and has a watch judge what it sends.
package host

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/watch"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// maxSessions bounds the clients at once. A new login takes the place of the oldest unfinished handshake.
const maxSessions = 128

// Config says what to serve, and how.
type Config struct {
	// Script is played to each client, unless there is a World.
	Script Script
	World  World
	// Speed multiplies the pace of either. It must be positive, and counts as at most FastestWorld for a World.
	Speed  float64
	Faults network.Faults
	// Once ends the server after one client has had the log or a FullVisit, or has left the world.
	Once bool
	// Barrier has each message wait until the client has handled the one before, which tells which one kills it (LIVE-28).
	Barrier bool
	Hooks   Hooks
}

// Hooks let a probe meddle with a session. Each is optional.
type Hooks struct {
	// Open is called when the handshake ends. If it reports a refusal, the client is not shown the lobby.
	Open func(now time.Duration, conn *link.Conn) (isRefused bool)
	// Account, unless empty, is the name that the CharacterList gives in place of the client's own.
	Account string
	// Interrogate sends the lobby's DDDInterrogation in a way of its own, after the CharacterList.
	Interrogate func(now time.Duration, conn *link.Conn)
	// Outgoing decides the fate of each datagram, and may change it. One of the script's has its Record as its tag.
	Outgoing func(now time.Duration, out *link.Outgoing) network.Fate
	// Incoming may have a packet of the client's lost.
	Incoming func(now time.Duration, conn *link.Conn, p *transport.Packet) (isLost bool)
	// Heard sees each message of the client's.
	Heard func(now time.Duration, m *wire.Message)
}

// Server is a network.Machine.
type Server struct {
	Config
	net    network.Network
	pair   network.Pair
	watch  *watch.Watch
	random *rand.Rand
	// sessions holds the oldest first.
	sessions []*Session
	byPeer   map[netip.AddrPort]*Session
	packet   transport.Packet
	// hasServed says that a client has had the log, or never will.
	hasServed bool

	// Ignored counts the datagrams that were neither a client's nor a login, and WhyIgnored tells of the last.
	Ignored    int
	WhyIgnored error
	// Sent is the most messages of the script or the world that any client was sent.
	Sent int
}

// New returns a server on a pair of the network's.
func New(net network.Network, pair network.Pair, w *watch.Watch, c Config) *Server {
	if c.World != nil {
		c.Speed = min(c.Speed, FastestWorld)
	}
	return &Server{Config: c, net: net, pair: pair, watch: w, random: rand.New(rand.NewPCG(c.Faults.Seed, 0)), byPeer: map[netip.AddrPort]*Session{}}
}

// Receive implements network.Machine.
func (s *Server) Receive(now time.Duration, on network.Socket, from netip.AddrPort, datagram []byte) {
	p := &s.packet
	err := p.Parse(datagram)
	session := s.byPeer[from]
	if err == nil && (p.Flags&transport.FlagConnectResponse != 0 || session == nil) {
		session = cmp.Or(s.matchResponse(on, from), session)
	}
	if session == nil && err == nil {
		session, err = s.admit(now, from, datagram)
	}
	if session == nil {
		if s.Ignored, s.WhyIgnored = s.Ignored+1, err; s.Ignored == 1 {
			s.watch.NoteIgnored(err)
		}
		return
	}
	session.client.Take(now, s.addressOf(on), true, datagram)
	if err == nil && (s.Hooks.Incoming == nil || !s.Hooks.Incoming(now, session.conn, p)) {
		session.receive(now, datagram)
	}
}

// matchResponse returns the session whose ConnectResponse the packet is, or came from the same endpoint as the packet.
func (s *Server) matchResponse(on network.Socket, from netip.AddrPort) *Session {
	for _, session := range s.sessions {
		isResponse := s.packet.Flags&transport.FlagConnectResponse != 0 && session.cookie == s.packet.Cookie
		if isResponse && on == s.pair.Sockets[1] {
			session.peer.Response = from
		}
		if isResponse || session.peer.Response == from {
			return session
		}
	}
	return nil
}

func (s *Server) addressOf(socket network.Socket) netip.AddrPort {
	return network.Port(s.pair.Address, socket == s.pair.Sockets[1])
}

// admit starts a session for a well-formed login, whatever its credentials (LIVE-2).
func (s *Server) admit(now time.Duration, from netip.AddrPort, datagram []byte) (*Session, error) {
	account, err := link.ReadLogin(&s.packet, datagram)
	if err != nil {
		return nil, err
	}
	if len(s.sessions) == maxSessions {
		oldest := slices.IndexFunc(s.sessions, func(other *Session) bool { return other.stage == handshaking })
		if oldest < 0 {
			return nil, errFull
		}
		s.remove(now, s.sessions[oldest])
	}
	const clientIDs = 250 // never 0, which a client that ignores its id would send
	terms := transport.Connection{Cookie: s.random.Uint64(), ClientID: 1 + s.random.Uint32N(clientIDs), SeedIn: s.random.Uint32(), SeedOut: s.random.Uint32()}
	session := newSession(s, now, from, cmp.Or(s.Hooks.Account, account), terms)
	s.sessions, s.byPeer[from] = append(s.sessions, session), session
	return session, nil
}

var errFull = fmt.Errorf("%d clients are logged in already", maxSessions)

// Tick implements network.Machine.
func (s *Server) Tick(now time.Duration) {
	for _, session := range slices.Clone(s.sessions) {
		session.tick(now)
		s.Sent = max(s.Sent, session.sent)
		hasEnded := session.stage == over && (session.EnteredAt != 0 || session.isDead && len(s.sessions) == 1)
		s.hasServed = s.hasServed || session.stage == served || hasEnded
		if session.stage == over {
			s.remove(now, session)
		}
	}
}

func (s *Server) remove(now time.Duration, session *Session) {
	session.close(now)
	delete(s.byPeer, session.peer.Login)
	s.sessions = slices.DeleteFunc(s.sessions, func(other *Session) bool { return other == session })
}

// Latest returns the session of the last login that is still there, or nil.
func (s *Server) Latest() *Session {
	if len(s.sessions) == 0 {
		return nil
	}
	return s.sessions[len(s.sessions)-1]
}

// IsDone implements network.Machine.
func (s *Server) IsDone() bool { return s.Once && s.hasServed }

// Stop implements network.Machine.
func (s *Server) Stop(now time.Duration) {
	for len(s.sessions) > 0 {
		s.remove(now, s.sessions[0])
	}
}
