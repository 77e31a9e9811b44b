package world

import "github.com/acreplay/acreplay/sim/wire"

// use answers a double click that the client did not turn into a request.
func (s *Session) use(t *thing) {
	switch {
	case t != nil && (t.isLocked || t != s.open && s.viewerOf(t) != nil):
		s.sendStubEvent(codeTransient) // it is locked or in use
	case t == nil || t.isChest() || t.isPack() && t.inWorld():
		// The client has left its ground container, whatever comes of this.
		reopens := t != nil && t != s.open
		if s.closeContainer(); reopens {
			s.openContainer(t)
		}
	case t.WeenieDesc == &merchant:
		s.openShop(t)
	case s.owned(t) && t.Usable == usable && !s.isOffered(t):
		s.consume(t)
	}
	s.sendEvent(&wire.UseDone{})
}

func (s *Session) openContainer(t *thing) {
	s.approach(s.player, t, wire.DefaultMoveParams())
	s.open = t
	if t.WeenieDesc == &chest {
		s.perform(t, commandOn)
	}
	s.view(t)
	for _, inner := range t.packs {
		if inner.isPack() {
			s.view(inner)
		}
	}
	for _, item := range t.contents() {
		s.create(item)
		for _, inner := range item.items {
			s.create(inner)
		}
	}
}

func (s *Session) closeContainer() {
	if s.open == nil {
		return
	}
	if s.open.WeenieDesc == &chest {
		s.perform(s.open, commandOff)
		s.wait(300)
	}
	s.sendEvent(&wire.CloseGroundContainer{Container: s.open.guid})
	s.open = nil
}

// viewerOf returns the one player who looks into t, or nil.
func (s *Session) viewerOf(t *thing) *Session {
	for _, each := range s.sessions {
		if each.open == t {
			return each
		}
	}
	return nil
}

// closeForAll closes t, if anybody looks into it.
func (s *Session) closeForAll(t *thing) {
	if viewer := s.viewerOf(t); viewer != nil {
		viewer.closeContainer()
	}
}
