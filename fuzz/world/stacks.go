package world

import "github.com/acreplay/acreplay/sim/wire"

// part returns a new stack of some of t, or nil after refusing the amount. t keeps its size.
func (s *Server) part(t *thing, amount int) *thing {
	if amount < 1 || amount >= t.stack {
		s.fail(t.guid, 0)
		return nil
	}
	part := s.make(t.WeenieDesc)
	part.stack = amount
	return part
}

func (s *Server) splitToContainer(t, container *thing, slot uint32, amount int) {
	if !s.holds(container, t) || len(container.items) >= container.room {
		s.fail(t.guid, 0)
		return
	}
	part := s.part(t, amount)
	if part == nil {
		return
	}
	reaches := !s.owned(t) || container.root() != s.player
	if reaches {
		s.reach(s.fartherOf(t, container))
	}
	part.moveTo(container, slot)
	s.create(part)
	s.contain(part, slot)
	if s.resize(t, -amount); reaches {
		s.sayBurden()
		s.rise()
	}
}

func (s *Server) splitToGround(t *thing, amount int) {
	if part := s.part(t, amount); part != nil {
		s.reach(nil)
		s.resize(t, -amount)
		s.sayBurden()
		s.land(part)
		s.rise()
	}
}

func (s *Server) splitToWield(t *thing, location wire.EquipMask, amount int) {
	part := s.part(t, amount)
	if part == nil {
		return
	}
	s.resize(t, -amount)
	if code := s.fits(part, location); code != 0 {
		// The refusal names a stack that the client never hears of.
		part.destroy()
		s.fail(part.guid, code)
		s.sayBurden()
		s.resize(t, amount)
		return
	}
	s.on(part, location)
	s.create(part)
}

func (s *Server) merge(t, target *thing, amount int) {
	switch {
	case target == nil || target == t || target.root().isCreature() && !s.owned(target) || amount < 1 || amount > t.stack:
		s.fail(t.guid, 0)
		return
	case target.root().WeenieDesc == &corpse:
		s.fail(t.guid, 0)
		return
	case target.WeenieDesc != t.WeenieDesc || target.stack+amount > int(target.MaxStack):
		s.fail(target.guid, errorOtherStack)
		return
	}
	foreign, fromGround := !s.owned(t), t.inWorld()
	reaches := foreign || !s.owned(target)
	if reaches {
		s.reach(s.fartherOf(t, target))
	}
	whole := amount == t.stack
	switch {
	case !whole:
		s.resize(t, -amount)
		s.resize(target, amount)
	case s.Retail:
		s.resize(target, amount)
		s.useUp(t)
	default:
		s.useUp(t)
		s.resize(target, amount)
	}
	if foreign && !s.Retail {
		s.create(t) // even when it is used up
	}
	if reaches {
		s.sayBurden()
		s.rise()
	}
	if whole && fromGround {
		s.delete(t)
	}
}

// useUp takes the last of a stack from the player. No DeleteObject follows.
func (s *Server) useUp(t *thing) {
	if s.remove(t); t.wielder != nil && !s.Retail {
		s.off(t)
	}
	// What still hangs in a hand may never expire: placing its holder stops its timer (OBJ-14).
	t.away = t.parent != nil
	t.destroy()
}

func (s *Server) consume(t *thing) {
	if t.stack > 1 {
		s.resize(t, -1)
	} else {
		s.useUp(t)
	}
	s.sayBurden()
}
