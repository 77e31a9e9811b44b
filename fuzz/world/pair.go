package world

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// secondGUIDs is added to the guids that the second server of a pair makes.
const secondGUIDs = 0x01000000

// Pair makes two servers, of which b is Second, into one with two players. Each keeps what its own
// player sees, and hands over what changes hands.
func Pair(a, b *Server) {
	a.peer, b.peer = b, a
	for _, s := range []*Server{a, b} {
		s.partner = s.make(&adventurer)
		s.partner.guid, s.partner.away = s.peer.player.guid, true
	}
}

// Meet brings the other player into view, if it is not, and returns it.
func (s *Server) Meet(now time.Duration) wire.GUID {
	if s.partner.away {
		s.begin(now)
		s.partner.bump(wire.ChannelPosition) // the client may still know it elsewhere
		s.bring(s.partner)
	}
	return s.partner.guid
}

// spoils reports whether a fault is planted, and then notes that it strikes t.
func (s *Server) spoils(fault Fault, t *thing) bool {
	if s.Fault == fault {
		s.Spoiled = append(s.Spoiled, t.guid)
	}
	return s.Fault == fault
}

// adopt returns this server's copy of a thing of its peer's, brought up to date, in a container.
func (s *Server) adopt(t, into *thing) *thing {
	at := slices.IndexFunc(s.things, func(own *thing) bool { return own.guid == t.guid })
	if at < 0 {
		at, s.things = len(s.things), append(s.things, &thing{guid: t.guid, WeenieDesc: t.WeenieDesc, stamps: t.stamps})
	}
	own := s.things[at]
	own.stack, own.room, own.state, own.look, own.gone, own.away, own.behind = t.stack, t.room, t.state, t.look, false, false, false
	// The client may still know it, and takes its new state only with newer stamps.
	for _, channel := range []wire.Channel{wire.ChannelPosition, wire.ChannelState, wire.ChannelObjDesc} {
		own.bump(channel)
	}
	for _, stale := range own.contents() {
		stale.destroy()
		if !slices.ContainsFunc(t.items, func(inner *thing) bool { return inner.guid == stale.guid }) {
			s.delete(stale) // no timer would end it once its pack is back
		}
	}
	for _, inner := range slices.Backward(t.items) {
		s.adopt(inner, own)
	}
	if own.release(); into != nil {
		own.moveTo(into, 0)
	}
	return own
}

// handOver gives the other player an item.
func (s *Server) handOver(t *thing) {
	if !s.spoils(LostGift, t) {
		s.peer.begin(s.cursor)
		s.peer.receive(s.peer.adopt(t, nil))
	}
}

// handOverPart gives the other player a new stack of some of t.
func (s *Server) handOverPart(t *thing, amount int) {
	if !s.spoils(LostGift, t) {
		part := s.peer.make(t.WeenieDesc)
		part.stack = amount
		s.peer.begin(s.cursor)
		s.peer.receive(part)
	}
}

// Gift returns a request by which the player gives the other one an item, or some of it; or nil if it has none.
func (s *Server) Gift() wire.Body {
	t := s.find(s.Offerable())
	if t == nil {
		return nil
	}
	amount := t.stack
	if s.oneIn(3) {
		amount = 1 + s.rng.IntN(t.stack)
	}
	return &wire.GiveObjectRequest{Target: s.partner.guid, Item: t.guid, Amount: int32(amount)}
}

// Contest lays an item on the ground before both players, and returns it.
func (s *Server) Contest(now time.Duration) wire.GUID {
	t := s.makePlainItem()
	s.begin(now)
	s.bring(t)
	s.peer.begin(now)
	s.peer.bring(s.peer.adopt(t, nil))
	return t.guid
}

// EndContest takes the item from the other player's view, if this one has picked it up, or else from its own.
func (s *Server) EndContest(g wire.GUID, now time.Duration) {
	loser := s
	if t := s.find(g); t != nil && s.owned(t) {
		if loser = s.peer; s.spoils(Dupe, t) {
			return
		}
	}
	t := loser.find(g)
	loser.begin(now)
	t.moveTo(loser.partner, 0)
	loser.pickup(t)
}

// Player returns the guid of the server's player.
func (s *Server) Player() wire.GUID { return s.player.guid }
