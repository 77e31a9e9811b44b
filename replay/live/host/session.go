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
	// maxReplies bounds those to the requests of the lobby, for each stay there.
	maxReplies = 20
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

// Session is one client's connection.
type Session struct {
	server *Server
	conn   *link.Conn
	line   network.Line
	client *watch.Client
	peer   network.Peer
	cookie uint64
	// account goes into the CharacterList, and nowhere else.
	account string
	stage   stage
	replies int

	// OpenedAt is when the handshake ended and EnteredAt when the client last entered the world, or 0.
	OpenedAt, EnteredAt time.Duration

	player
	liveness
	arrival
}

func newSession(s *Server, now time.Duration, peer netip.AddrPort, account string, terms transport.Connection) *Session {
	session := &Session{server: s, conn: link.Accept(terms), client: s.watch.Open(now), peer: network.Peer{Login: peer}, cookie: terms.Cookie, account: account}
	session.heardAt = now
	session.line.Deliver = func(now time.Duration, from network.Socket, datagram []byte) {
		s.net.Send(from, session.peer.Endpoint(from == s.pair.Sockets[1]), datagram)
		session.client.Take(now, s.addressOf(from), false, datagram)
	}
	return session
}

func (s *Session) receive(now time.Duration, datagram []byte) {
	s.hear(now)
	for _, whole := range s.conn.Receive(now, datagram) {
		m, _ := wire.Decode(wire.Out, whole.Data) // the watch reports a flaw
		s.takeMessage(now, m)
	}
	if s.stage == handshaking && s.conn.IsOpen() {
		s.OpenedAt = now
		s.greet(now)
	}
	s.flush(now)
}

func (s *Session) greet(now time.Duration) {
	interrogate := s.server.Hooks.Interrogate
	if interrogate == nil {
		s.conn.Send(now, 0, lobby.Interrogation())
		s.asked++
	}
	s.offerCharacter(now)
	if interrogate != nil {
		interrogate(now, s.conn)
	}
}

func (s *Session) offerCharacter(now time.Duration) {
	s.stage, s.replies, s.arrival = choosing, 0, arrival{}
	s.conn.Send(now, 0, lobby.CharacterList(s.server.Script[s.part].Player, s.account))
	s.conn.Send(now, 0, lobby.ServerName())
}

func (s *Session) takeMessage(now time.Duration, m *wire.Message) {
	if heard := s.server.Hooks.Heard; heard != nil {
		heard(now, m)
	}
	switch name := m.Name(); {
	case !m.Wrapped && m.Code == lobby.OpAnswer:
		// Later answers are those of a barrier.
		if s.answered++; s.answered == 1 {
			s.reply(now, lobby.End())
		}
	case name == "CharacterEnterWorldRequest" && s.stage == choosing:
		s.reply(now, wire.New(&wire.ServerReady{}).Bytes())
	case name == "CharacterEnterWorld" && s.stage == choosing:
		s.enter(now)
	case name == "LoginComplete":
		s.takeLoginComplete(now)
	case name == "CharacterLogOff" && s.stage != choosing && s.logOffs < maxReplies:
		s.logOffs++
		s.server.hasServed = true
		s.conn.Send(now, 0, wire.New(&wire.LogOff{}).Bytes())
		s.offerCharacter(now)
	}
}

func (s *Session) reply(now time.Duration, message []byte) {
	if s.replies++; s.replies <= maxReplies {
		s.conn.Send(now, 0, message)
	}
}

// flush sends what the connection has made. Faults strike only the first sending of the log's own messages (LIVE-7).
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
	switch s.stage {
	case playing:
		s.play(now)
	case draining:
		s.drain(now)
	}
	s.conn.Tick(now)
	s.flush(now)
	s.line.Tick(now)
	s.checkLoginComplete(now)
	s.checkAlive(now)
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
	}
	s.conn.Close(now)
	s.flush(now)
	s.client.Close()
}

// SendTimeSync sends a numbered packet with no message.
func (s *Session) SendTimeSync(now time.Duration) { s.conn.SendTimeSync(now) }

// IsOver reports whether the client has left, or has been given up.
func (s *Session) IsOver() bool { return s.stage == over }

// IsServed reports whether the client has had the whole script, and every verdict on that is in.
func (s *Session) IsServed() bool { return s.stage == served }
