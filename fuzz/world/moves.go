package world

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// holds reports whether the player may put t in a container (SRV-2).
func (s *Session) holds(container, t *thing) bool {
	if container == nil || takesPackSlot(t.WeenieDesc) {
		return container == s.player
	}
	root := container.root()
	return container == s.player || container == s.open && container.WeenieDesc != &corpse || container.isPack() && (root == s.player || root == s.open)
}

// store is every way of putting a whole item in a container.
func (s *Session) store(t, container *thing, slot uint32) {
	fromGround, taken, stays := t.inWorld(), !s.owned(t), container != nil && container.root() == s.player
	switch viewer := s.viewerOf(t); {
	case !s.holds(container, t) && !s.fillsClosed(container, t), viewer != nil && viewer != s:
		s.fail(t.guid, 0)
		return
	case !taken && !stays && t.isAttuned():
		s.fail(t.guid, errorAttuned)
		return
	case taken && !stays && t.root() != container.root() && !s.has(foreignMove):
		s.fail(t.guid, 0) // it must be picked up first
		return
	case !container.hasRoomFor(t):
		s.overfill(t)
		return
	case (taken || !stays) && !s.reach(s.fartherOf(t, container)):
		return
	case viewer != nil:
		s.closeContainer()
	}

	wielded, from, savedIn := t.wielder != nil, t.container, t.savedIn
	switch {
	case wielded && stays:
		s.unwield(t)
	case wielded:
		s.off(t)
		s.sayBurden()
	case fromGround && s.Retail:
		s.pickup(t)
	}
	s.put(t, container, slot, s.Retail && stays && !wielded)
	if t.misplaced = false; fromGround {
		t.wasTakenAt = s.cursor
	}
	if !taken && stays && (s.has(lateSave) && from != nil && from.isPack() && container == s.player || s.has(packSavedLate) && savedIn == s.player) {
		t.savedIn = savedIn
	}
	if taken || !stays {
		s.sayBurden()
		s.show(t)
		s.rise()
	}
	if fromGround && !s.Retail {
		s.pickup(t)
	}
}

func (s *Session) fillsClosed(container, t *thing) bool {
	return s.has(closedContainer) && container != nil && container.WeenieDesc == &chest && !t.isPack() && s.owned(t)
}

// fartherOf returns what the player must walk up to, to move something between two places of which one may be its own.
func (s *Session) fartherOf(from, to *thing) *thing {
	if from.root() == s.player {
		return to.root()
	}
	return from.root()
}

// overfill refuses a put into a full pack, after the item has left its place (SRV-6).
// One from the ground comes back as it was. The player's own lands in the main pack, with no word of that.
func (s *Session) overfill(t *thing) {
	switch fallback := s.firstRoomFor(t); {
	case t.inWorld() && !s.Live:
		s.fail(t.guid, 0)
		s.pickup(t)
		s.cursor += time.Second
		s.delete(t)
		s.cursor += time.Second
		s.reveal(t)
	case s.owned(t) && fallback != nil:
		if t.wielder != nil {
			s.unwield(t)
		}
		s.fail(t.guid, 0)
		t.moveTo(fallback, 0)
		t.misplaced = true
	default:
		s.fail(t.guid, 0)
	}
}

func (s *Session) drop(t *thing) {
	switch {
	case !s.owned(t):
		s.fail(t.guid, 0)
		return
	case t.isAttuned():
		s.fail(t.guid, errorAttuned)
		return
	case !s.reach(nil):
		return
	}
	switch {
	case t.wielder == nil:
		s.sayContainer(t, 0)
	case s.Retail:
		s.restyle(s.player)
		s.sayWielder(t, 0, 0)
	default:
		s.off(t)
	}
	if t.release(); s.Retail {
		t.position = s.near(s.home, 2)
		s.wait(800)
		s.sendEvent(&wire.PutObjectIn3D{Item: t.guid})
		s.sayContainer(t, 0)
	} else {
		s.sayBurden()
		s.land(t)
		s.sayContainer(t, 0)
		s.sendEvent(&wire.PutObjectIn3D{Item: t.guid})
	}
	s.position(t)
	s.rise()
}

// land puts an item that is nowhere on the ground, as all onlookers see it.
func (s *Session) land(t *thing) {
	if t.position = s.near(s.home, 2); s.Live {
		t.position = s.near(s.player.position, 1)
	}
	t.state |= wire.StateEthereal
	s.reveal(t)
	t.position = s.near(t.position, 1)
	t.bump(wire.ChannelTeleport)
	s.position(t)
	s.setState(t, t.state&^wire.StateEthereal)
}
