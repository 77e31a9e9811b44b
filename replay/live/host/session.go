package host

import (
	"net/netip"
	"time"

	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/watch"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	handshakeLimit = 30 * time.Second
	// silenceLimit is when a client that owes nothing is taken to have left.
	silenceLimit = time.Minute
)

type stage uint8

const (
	handshaking stage = iota
	choosing
	playing
	// draining waits for the client to have all, and for the verdicts that are still to come.
	draining
	served
	over
)

// feed is where a session's messages come from: a script, or a world. It is first called when the handshake ends.
type feed interface {
	// begin shows the client the lobby.
	begin(now time.Duration)
	// take is given each of the client's messages as it arrives, both whole and decoded. Neither is valid after the call.
	take(now time.Duration, whole transport.Message, m *wire.Message)
	// advance sends what is due.
	advance(now time.Duration)
	// isPlayerStillToCome reports whether the player's first CreateObject of this stay has yet to be sent.
	isPlayerStillToCome() bool
	end(now time.Duration)
}

// Session is one client's connection.
type Session struct {
	server *Server
	conn   *link.Conn
	line   network.Line
	client *watch.Client
	peer   network.Peer
	cookie uint64
	// account goes into the CharacterList, and into no output.
	account string
	stage   stage
	feed    feed

	// OpenedAt is when the handshake ended and EnteredAt when the client last entered the world, or 0.
	OpenedAt, EnteredAt time.Duration

	sending
	barrier
	liveness
	arrival
}

func newSession(s *Server, now time.Duration, peer netip.AddrPort, account string, terms transport.Connection) *Session {
	session := &Session{server: s, conn: link.Accept(terms), client: s.watch.Open(now), peer: network.Peer{Login: peer}, cookie: terms.Cookie, account: account}
	session.heardAt = now
	session.feed = &playback{Session: session}
	if s.World != nil {
		session.feed = &visit{Session: session}
	}
	session.line.Deliver = func(now time.Duration, from network.Socket, datagram []byte) {
		s.net.Send(from, session.peer.Endpoint(from == s.pair.Sockets[1]), datagram)
		session.client.Take(now, s.addressOf(from), false, datagram)
	}
	return session
}

func (s *Session) receive(now time.Duration, datagram []byte) {
	s.hear(now)
	for _, whole := range s.conn.Receive(now, datagram) {
		s.takeMessage(now, whole)
	}
	if s.stage == handshaking && s.conn.IsOpen() {
		s.OpenedAt = now
		s.greet(now)
	}
	if s.server.Barrier && s.OpenedAt != 0 {
		s.feed.advance(now) // it need not wait for the next tick
	}
	s.flush(now)
}

func (s *Session) greet(now time.Duration) {
	if open := s.server.Hooks.Open; open != nil && open(now, s.conn) {
		s.stage = choosing
		return
	}
	interrogate := s.server.Hooks.Interrogate
	if interrogate == nil {
		s.conn.Send(now, 0, lobby.Interrogation())
		s.asked, s.askedAt = s.asked+1, now
	}
	s.feed.begin(now)
	if interrogate != nil {
		interrogate(now, s.conn)
	}
}

func (s *Session) takeMessage(now time.Duration, whole transport.Message) {
	m, _ := wire.Decode(wire.Out, whole.Data) // the watch reports a flaw
	if heard := s.server.Hooks.Heard; heard != nil {
		heard(now, m)
	}
	switch {
	case !m.Wrapped && m.Code == lobby.OpAnswer:
		// Later answers are those of a barrier.
		if s.answered++; s.answered == 1 {
			s.conn.Send(now, 0, lobby.End())
		}
	case m.Name() == "LoginComplete":
		s.takeLoginComplete(now)
	}
	s.feed.take(now, whole, m)
}

// flush sends what the connection has made. Faults strike only the first sending of the feed's own messages (LIVE-7).
func (s *Session) flush(now time.Duration) {
	for _, out := range s.conn.Drain() {
		var fate network.Fate
		if outgoing := s.server.Hooks.Outgoing; outgoing != nil {
			fate = outgoing(now, &out)
		} else if out.Tag > 0 && out.Flags&transport.FlagResent == 0 {
			fate = s.server.Faults.Fate(out.Tag, out.Piece)
		}
		if out.Flags&transport.FlagKeyed != 0 && !fate.IsLost {
			s.noteDelivered(now + fate.Delay)
		}
		s.line.Send(now, s.server.pair.Socket(out.SecondPort), out.Data, fate)
	}
}

func (s *Session) tick(now time.Duration) {
	if s.OpenedAt != 0 {
		s.tendBarrier(now)
		s.feed.advance(now)
	}
	if s.stage == draining {
		s.drain(now)
	}
	s.conn.Tick(now)
	s.flush(now)
	s.line.Tick(now)
	s.checkLoginComplete(now)
	s.checkAlive(now)
	s.excuseSilence()
	s.client.Tick(now)
	switch silence := now - s.heardAt; {
	case s.conn.IsClosed() || s.isDead || silence > silenceLimit:
		s.stage = over
	case s.stage == handshaking && silence > handshakeLimit:
		s.stage = over
	}
}

func (s *Session) close(now time.Duration) {
	if s.conn.IsClosed() {
		s.client.Notef("has left")
	} else if now-s.heardAt > silenceLimit {
		s.client.Notef("is taken to have left, after a minute's silence; %s", s.LastRecords())
	}
	if s.OpenedAt != 0 {
		s.feed.end(now)
	}
	s.conn.Close(now)
	s.flush(now)
	s.excuseSilence()
	s.client.Close()
}

// SendTimeSync sends a numbered packet with no message.
func (s *Session) SendTimeSync(now time.Duration) { s.conn.SendTimeSync(now) }

// IsVerdictPending reports whether a time limit on the client's packets is running.
func (s *Session) IsVerdictPending() bool { return s.client.Packets().IsWaiting() }

// IsOver reports whether the client has left, or has been given up.
func (s *Session) IsOver() bool { return s.stage == over }

// IsServed reports whether the client has had the whole script, and every verdict on that is in.
func (s *Session) IsServed() bool { return s.stage == served }
