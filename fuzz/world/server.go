// Package world is a model of a game server. It keeps its own truth and
// shares no state logic with the core, so that the two can judge each other.
//
// It does one operation at a time: each changes the truth at once and queues
// its messages, with their waits, behind those of the last.
package world

import (
	"math/rand/v2"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Config says how a session's server behaves.
type Config struct {
	// Retail picks the dialect of SRV-7 over ACE's.
	Retail bool
	// Wrapping starts stamps anywhere, near the wrap too, and not at 0.
	Wrapping bool
	// Failing has it refuse some requests that it could grant (SRV-6).
	Failing bool
	// Echoing has it answer the player's movement.
	Echoing bool
	// Repeating has it repeat attacks, as for a player with that option on.
	Repeating bool
	// Cramped gives packs, the main one too, room for only a few items.
	Cramped bool
	// Learned gives the player so many spells that its description takes several packets.
	Learned bool
	// Second makes its player and its guids those of the second of a Pair.
	Second bool
	// Fault is planted, to test the rules on servers.
	Fault Fault
}

// Fault is a mistake that a server can be made to make.
type Fault uint8

// The faults.
const (
	NoFault Fault = iota
	// Dupe hands an item to the other player of a Pair, and leaves it with the first too.
	Dupe
	// LostGift takes an item for the other player, who never gets it.
	LostGift
	// WrongPrice charges double for a purchase, and some more.
	WrongPrice
	// MissingAnswer refuses a purchase with UseDone alone.
	MissingAnswer
)

// Sent is a message on its way out.
type Sent struct {
	*wire.Message
	Time time.Duration
	Op   uint32
	// WorthDelaying says that a rare situation comes about if the rest of its operation overtakes it.
	WorthDelaying bool
}

// Server is one player's session.
type Server struct {
	Config
	// Spoiled holds the item or vendor of each operation that the Fault has spoiled.
	Spoiled []wire.GUID
	rng     *rand.Rand

	// outbox holds, from taken on, the messages not yet sent, in time order.
	outbox []Sent
	taken  int
	// cursor is the time of the last message queued; no later one precedes it.
	cursor time.Duration
	op     uint32
	event  uint32

	things []*thing
	player *thing
	// home is the middle of the place where everything happens.
	home wire.Position
	// open is the chest or corpse that the player looks into, or nil.
	open     *thing
	nextGUID wire.GUID
	// The next stamps of the player's private properties.
	burdenStamp, coinsStamp, modeStamp uint8
	mode                               wire.CombatMode
	fight                              fight
	// saidCoins is the total that the player was last told, or -1.
	saidCoins int32
	// countedAt is when the last purchase, sale, trade or division of a stack ended.
	countedAt time.Duration
	shop      shop
	trade     trade
	// peer is the other server of a Pair, and partner stands for its player here.
	peer    *Server
	partner *thing
}

// Restart begins a new session with its login, and keeps the buffers.
func (s *Server) Restart(rng *rand.Rand, c Config) {
	*s = Server{Config: c, rng: rng, outbox: s.outbox[:0], things: s.things[:0], mode: wire.ModePeace, saidCoins: -1, countedAt: -time.Hour}
	s.nextGUID = 0x80000000 + wire.GUID(rng.IntN(0x1000))<<8
	if c.Second {
		s.nextGUID += secondGUIDs
	}
	s.begin(0)
	s.login()
}

// NextOp returns the number that the next operation will have.
func (s *Server) NextOp() uint32 { return s.op + 1 }

// Next returns when the server next has something to send, and false if never.
func (s *Server) Next() (time.Duration, bool) {
	if s.taken < len(s.outbox) {
		return s.outbox[s.taken].Time, true
	}
	return s.fight.next, s.fight.target != nil
}

// Take returns the next message that is sent by a time, if there is one.
func (s *Server) Take(by time.Duration) (Sent, bool) {
	if at, ok := s.Next(); !ok || at > by {
		return Sent{}, false
	}
	if s.taken == len(s.outbox) {
		s.begin(s.fight.next)
		s.fightOn()
		return s.Take(by)
	}
	s.taken++
	return s.outbox[s.taken-1], true
}

// begin starts an operation a little after now, or after the last.
func (s *Server) begin(now time.Duration) {
	s.op++
	s.cursor = max(s.cursor, now+time.Duration(1+s.rng.IntN(40))*time.Millisecond)
}

// wait lets up to so many milliseconds pass within an operation.
func (s *Server) wait(milliseconds int) {
	s.cursor += time.Duration(1+s.rng.IntN(milliseconds)) * time.Millisecond
}

func (s *Server) send(body wire.Body) { s.queue(wire.New(body)) }

func (s *Server) sendEvent(body wire.Body) {
	s.event++
	s.queue(wire.NewEvent(s.player.guid, s.event, body))
}

// The codes of messages that only matter for their place in a queue.
const (
	codeSound     = 0xF750
	codeEffect    = 0xF755
	codeTitle     = 0x0029
	codeFriends   = 0x0021
	codeTransient = 0x02EB
)

func (s *Server) sendStubEvent(code uint32) {
	s.event++
	s.queue(wire.NewStub(wire.In, true, code, s.player.guid, s.event, 0))
}

func (s *Server) sound(t *thing) { s.queue(wire.NewStub(wire.In, false, codeSound, 0, 0, t.guid)) }

func (s *Server) queue(m *wire.Message) {
	s.outbox = append(s.outbox, Sent{Message: m, Time: s.cursor, Op: s.op})
}

func (s *Server) oneIn(n int) bool { return s.rng.IntN(n) == 0 }

// any returns a random one of the things that exist and match, or nil.
func (s *Server) any(match func(*thing) bool) *thing {
	var chosen *thing
	seen := 0
	for _, t := range s.things {
		if !t.gone && match(t) {
			if seen++; s.oneIn(seen) {
				chosen = t
			}
		}
	}
	return chosen
}

// find returns the thing g if it exists and the player can reach it, or nil.
func (s *Server) find(g wire.GUID) *thing {
	for _, t := range s.things {
		if t.guid == g && s.visible(t) {
			return t
		}
	}
	return nil
}
