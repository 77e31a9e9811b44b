package world

import (
	"slices"

	"github.com/acreplay/acreplay/sim/wire"
)

// sessionOf returns that of a player in the place, or nil for any other thing.
func (s *Session) sessionOf(t *thing) *Session {
	for _, each := range s.sessions {
		if each.player == t {
			return each
		}
	}
	return nil
}

func (s *Session) give(t, to *thing, amount int) {
	receiver := s.sessionOf(to)
	switch {
	case !s.owned(t) || to == nil || to == s.player || !to.isCreature() || !s.isAmount(amount, t.stack) || amount < 0 && t.MaxStack <= 1:
		s.fail(t.guid, 0)
	case t.isAttuned():
		s.fail(t.guid, errorAttuned)
	case receiver != nil && (receiver.isLeaving || receiver.busy > 0 || receiver.firstRoomFor(t) == nil):
		s.fail(t.guid, 0)
	case !s.goTo(to):
	case amount < t.stack:
		s.givePart(t, to, amount)
	default:
		s.giveWhole(t, to)
	}
}

func (s *Session) givePart(t, to *thing, amount int) {
	if s.has(giftHidesRest) {
		t.stack -= amount
		s.remove(t)
	} else {
		s.resize(t, -amount)
	}
	s.sayBurden()
	s.say("You give something.")
	if receiver := s.sessionOf(to); receiver != nil {
		part := s.make(t.WeenieDesc)
		part.stack = amount
		receiver.accept(part)
	}
	s.sound(to)
}

func (s *Session) giveWhole(t, to *thing) {
	toPlayer, wielded := to.WeenieDesc == &adventurer, t.wielder != nil
	t.handedIn = !toPlayer
	if s.Retail && !toPlayer && !wielded {
		s.contain(t, t.moveTo(to, 0))
		s.remove(t)
		return
	}
	if wielded {
		s.off(t)
	} else {
		t.release()
		s.remove(t)
	}
	s.sayBurden()
	here, receiver := s.place, s.sessionOf(to)
	handOver := func() {
		if s.place == here {
			s.sendEvent(&wire.PutObjInContainer{Item: t.guid, Container: to.guid, Type: t.content().Type})
			if s.say("You give something."); toPlayer {
				s.delete(t)
			}
			s.sound(to)
		}
		if receiver == nil || wielded && s.has(wieldedGiftUnseen) {
			t.moveTo(to, 0)
		} else {
			receiver.bringFrom(here, t)
			receiver.accept(t)
		}
	}
	if wielded && toPlayer {
		s.after(animation, handOver)
	} else {
		handOver()
	}
}

// bringFrom moves an item that is on its way to the player into the player's place, which it may have left meanwhile.
func (s *Session) bringFrom(from *place, t *thing) {
	if from != s.place {
		from.things = slices.DeleteFunc(from.things, func(other *thing) bool { return other.root() == t })
		s.things = append(append(s.things, t), t.items...)
	}
}

// accept takes a gift of another player's.
func (s *Session) accept(t *thing) {
	s.take(t)
	s.say("You are given something.")
}

// take puts an item that is nowhere into a pack, or on the ground if the packs have filled up since it set out.
func (s *Session) take(t *thing) {
	t.bump(wire.ChannelPosition) // the client may still know it elsewhere
	if !s.receive(t) {
		s.land(t)
	}
}
