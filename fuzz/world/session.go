package world

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Sent is a message on its way out.
type Sent struct {
	*wire.Message
	Time time.Duration
	Op   uint32
	// WorthDelaying says that a rare situation comes about if the rest of its operation overtakes it.
	WorthDelaying bool
}

// Session is one client's connection.
type Session struct {
	*World
	account    string
	characters []*character
	// outbox holds, from taken on, the messages not yet sent, in time order.
	outbox []Sent
	taken  int
	// isFirstStay says that the player will log out and in again.
	isFirstStay bool
	stay
}

// stay is all that a session forgets at a logout. In the lobby it has no player and no place.
type stay struct {
	*place
	character *character
	player    *thing
	event     uint32
	isLeaving bool
	// open is the container that the player looks into, vendor the one whose list it last got, and selected what it last asked about.
	open, vendor, selected *thing
	// The next stamps of the player's private properties.
	burdenStamp, coinsStamp, modeStamp uint8
	mode                               wire.CombatMode
	fight                              fight
	// saidCoins is the total that the player was last told.
	saidCoins int32
	trade     *trade
	errand
	sheet
	aura
}

// Next returns when the session next has something to send, and false if that is not known yet.
func (s *Session) Next() (time.Duration, bool) {
	if s.taken < len(s.outbox) {
		return s.outbox[s.taken].Time, true
	}
	return s.fight.next, s.fight.target != nil
}

// Take returns the next message that is sent by a time, if there is one.
func (s *Session) Take(by time.Duration) (Sent, bool) {
	s.Pass(by)
	if at, ok := s.Next(); !ok || at > by {
		return Sent{}, false
	}
	if s.taken == len(s.outbox) {
		s.begin(s.fight.next)
		s.fightOn()
		return s.Take(by)
	}
	sent := s.outbox[s.taken]
	if s.taken++; s.taken == len(s.outbox) {
		s.outbox, s.taken = s.outbox[:0], 0
	}
	return sent, true
}

// TakeMessage is Take for a caller that needs only the message, which is nil if there is none.
func (s *Session) TakeMessage(by time.Duration) *wire.Message {
	sent, _ := s.Take(by)
	return sent.Message
}

func (s *Session) send(body wire.Body) { s.queue(wire.New(body)) }

func (s *Session) sendEvent(body wire.Body) {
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

func (s *Session) sendStubEvent(code uint32) {
	s.event++
	s.queue(wire.NewStub(wire.In, true, code, s.player.guid, s.event, 0))
}

func (s *Session) say(text string) { s.send(&wire.ServerMessage{Text: text}) }

// queue adds a message to the outbox. Within one tick, a live world sends all of its UI queue before its world queue, as ACE does.
func (s *Session) queue(m *wire.Message) {
	at, sent := len(s.outbox), Sent{Message: m, Time: s.cursor, Op: s.op}
	if !s.Live || at == s.taken {
		s.outbox = append(s.outbox, sent)
		return
	}
	sent.Time = max(sent.Time, s.outbox[at-1].Time)
	for m.Class != wire.ClassWorld && at > s.taken && s.outbox[at-1].Class == wire.ClassWorld && s.outbox[at-1].Time == sent.Time {
		at--
	}
	s.outbox = slices.Insert(s.outbox, at, sent)
}

// onlookers yields the other players in the place.
func (s *Session) onlookers(yield func(*Session) bool) {
	for _, other := range s.sessions {
		if other != s && !yield(other) {
			return
		}
	}
}

// tell sends a message about t to the player, and to the onlookers if they see t.
func (s *Session) tell(t *thing, m *wire.Message) {
	s.queue(m)
	s.tellOnlookers(t, m)
}

func (s *Session) tellOnlookers(t *thing, m *wire.Message) {
	if t.isShown {
		for other := range s.onlookers {
			other.queue(m)
		}
	}
}

// any returns a random one of the things that exist and match, or nil.
func (s *Session) any(match func(*thing) bool) *thing {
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
func (s *Session) find(g wire.GUID) *thing {
	for _, t := range s.things {
		if t.guid == g && s.visible(t) {
			return t
		}
	}
	return nil
}
