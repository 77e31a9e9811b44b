package episode

import (
	"time"

	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// Conn is a bot's connection to the server.
type Conn interface {
	// Send sends some messages in one packet, if they fit.
	Send(now time.Duration, messages ...*wire.Message)
	Close(now time.Duration)
	// IsClosed reports whether the server has ended it.
	IsClosed() bool
}

// Login is what a bot logs in with. No output has the password.
type Login struct{ Account, Password, Character string }

// Dialer opens a connection, which hands each message to receive in the order in which the server made them.
// A message's time is when it would have come, had nothing been lost.
type Dialer func(login Login, receive func(now, at time.Duration, m *wire.Message)) (Conn, error)

// maxRecords bounds a bot's recording of one episode, against a server that floods it.
const maxRecords, maxRefused = 50_000, 32

// bot is one client. It answers what the lobby and a teleport call for by itself, and keeps what it is told.
type bot struct {
	group   *Group
	login   Login
	conn    Conn
	entrant lobby.Entrant
	// player is its character, or 0. wantsIn says that it is to enter the world as soon as it can.
	player             wire.GUID
	wantsIn, isInLobby bool
	// isIn says that it has arrived in the world, and has not asked to leave.
	isIn bool
	// refusal is the message with which the server turned it away, or nil.
	refusal *wire.Message
	// said is the server's last line of text.
	said string

	actions, unrecorded, pings, pongs, arrivals int
	// refused holds the guids of the last refusals.
	refused []wire.GUID
	// activeAt is when it last heard of an item or of a bot's motion.
	// movedAt is when it was last made to move, and turnedAt to turn or walk.
	activeAt, movedAt, turnedAt, teleportedAt time.Duration
	view
	// records holds all that it has sent and heard, and loginAt the place of its last login among them.
	records []record.Record
	loginAt int
}

// send sends messages with no envelope.
func (b *bot) send(bodies ...wire.Body) {
	messages := make([]*wire.Message, len(bodies))
	for i, body := range bodies {
		m := wire.Build(body, 0, uint32(b.actions+1))
		if m.Wrapped {
			b.actions++
		}
		messages[i] = &m
		switch body.(type) {
		case *wire.Talk, *wire.IdentifyObject, *wire.QueryHealth:
			// The ledger would let a command excuse anything for some seconds. Unrecorded, its effects are gifts and losses, which excuse nothing.
			b.unrecorded++
			continue
		case *wire.PingRequest:
			b.pings++
		}
		b.keep(record.Out, b.group.now, m.Renumbered(uint32(b.actions-b.unrecorded)))
	}
	b.conn.Send(b.group.now, messages...)
}

func (b *bot) command(text string) { b.send(&wire.Talk{Text: "@" + text}) }

// keep records a message, without what is private.
func (b *bot) keep(kind record.Kind, at time.Duration, m *wire.Message) {
	if len(b.records) > 0 {
		at = max(at, b.records[len(b.records)-1].Time)
	}
	switch {
	case !m.Kind.Is(wire.Kept):
		m = m.AsStub()
	case m.Kind.Layout().HasPrivate:
		m, _ = wire.Import(m.Dir, m.Bytes()) // what does not decode is recorded as a stub
	}
	if len(b.records) < maxRecords {
		b.records = append(b.records, record.Record{Kind: kind, Time: at, Message: m})
	}
}

func (b *bot) receive(now, at time.Duration, m *wire.Message) {
	b.group.now = now
	if _, isReady := m.Body.(*wire.ServerReady); isReady {
		b.loginAt, b.view = len(b.records), newView()
		b.pings, b.pongs, b.actions, b.unrecorded = 0, 0, 0, 0
	}
	b.keep(record.In, at, m)
	if b.take(wire.Entry{Message: m, At: at}, b.group) {
		b.activeAt = b.group.now
	}
	switch body := m.Body.(type) {
	case *wire.PingResponse:
		b.pongs++
	case *wire.InventoryServerSaveFailed:
		b.refused = append(b.refused[max(len(b.refused)-maxRefused, 0):], body.Item)
	case *wire.ServerMessage:
		b.said = body.Text
	case *wire.CreateObject:
		if body.Object == b.player && b.wantsIn {
			b.wantsIn, b.isIn = false, true
			b.arrive()
		}
	case *wire.PlayerTeleport:
		b.teleportedAt = now
		b.arrive()
	case *wire.UpdateMotion:
		if body.Object == b.player {
			if b.movedAt = now; body.Body.Type != wire.Interpreted {
				b.turnedAt = now
			}
		}
	default:
		b.receiveInLobby(m)
	}
}

func (b *bot) arrive() {
	b.arrivals++
	b.send(&wire.LoginComplete{})
}

func (b *bot) receiveInLobby(m *wire.Message) {
	if answer := b.entrant.Answer(m); answer != nil {
		b.send(answer)
	}
	b.player = b.entrant.Player
	switch body := m.Body.(type) {
	case *wire.CharacterList:
		b.isInLobby = true
	case *wire.CharacterCreateResponse:
		if body.Result != wire.CharacterCreated {
			b.refusal = m
		}
	case *wire.CharacterError:
		b.refusal = m
	default:
		switch {
		case m.Name() == "AccountBoot":
			b.refusal = m
		case !m.Wrapped && m.Code == lobby.OpInterrogation:
			answer, _ := wire.Decode(wire.Out, lobby.Answer()) // it is a stub that keeps its bytes
			b.conn.Send(b.group.now, answer)
		}
	}
}

func (b *bot) enter() {
	b.wantsIn, b.isInLobby = true, false
	b.send(&wire.EnterWorldRequest{})
}

// forgetBeforeLogin cuts the recording down to what has come since the last login.
func (b *bot) forgetBeforeLogin() {
	b.records, b.loginAt = append(make([]record.Record, 0, len(b.records)), b.records[b.loginAt:]...), 0
}
