package world

import "github.com/acreplay/acreplay/sim/wire"

// part returns a new stack of some of t, which keeps its size.
func (s *Session) part(t *thing, amount int) *thing {
	part := s.make(t.WeenieDesc)
	part.stack = amount
	return part
}

// isAmount reports whether a request may ask for so many of some.
func (w *World) isAmount(amount, most int) bool {
	const mostNegative = -1000
	return amount <= most && (amount > 0 || amount < 0 && amount > mostNegative && w.has(negativeAmounts))
}

// maySplit refuses an amount that does not leave some of a stack, and reports whether it is sound.
func (s *Session) maySplit(t *thing, amount int) bool {
	isSound := t.MaxStack > 1 && (s.isAmount(amount, t.stack-1) || amount == t.stack && s.has(splitsWhole))
	if !isSound {
		s.fail(t.guid, 0)
	}
	return isSound
}

// shrink takes some from a stack. No stack can be empty.
func (s *Session) shrink(t *thing, amount int) {
	if amount != t.stack {
		s.resize(t, -amount)
	}
}

func (s *Session) splitToContainer(t, container *thing, slot uint32, amount int) {
	if !s.holds(container, t) || len(container.items) >= container.room || !s.mayPass(t, container) {
		s.fail(t.guid, 0)
		return
	}
	reaches := !s.owned(t) || container.root() != s.player
	if !s.maySplit(t, amount) || reaches && !s.reach(s.fartherOf(t, container)) {
		return
	}
	part := s.part(t, amount)
	part.moveTo(container, slot)
	s.create(part)
	s.contain(part, slot)
	if s.shrink(t, amount); reaches {
		s.sayBurden()
		s.rise()
	}
}

func (s *Session) splitToGround(t *thing, amount int) {
	switch {
	case !s.owned(t):
		s.fail(t.guid, 0)
	case t.isAttuned() && !s.has(attunedSplits):
		s.fail(t.guid, errorAttuned)
	case s.maySplit(t, amount) && s.reach(nil):
		s.shrink(t, amount)
		s.sayBurden()
		s.land(s.part(t, amount))
		s.rise()
	}
}

// mayPass reports whether some of a stack may go to where another thing is.
func (s *Session) mayPass(t, to *thing) bool {
	return to.root() == s.player || !s.owned(t) || !t.isAttuned()
}

func (s *Session) splitToWield(t *thing, location wire.EquipMask, amount int) {
	if !s.maySplit(t, amount) || !s.owned(t) && !s.reach(t.root()) {
		return
	}
	part, size, shrinking := s.part(t, amount), t.stack, len(s.outbox)
	s.shrink(t, amount)
	if code := s.fits(part, location); code != 0 {
		// The refusal names a stack that the client never hears of.
		part.destroy()
		s.fail(part.guid, code)
		s.sayBurden()
		s.resize(t, size-t.stack)
		s.outbox[shrinking].WorthDelaying = true
		return
	}
	s.on(part, location)
	if s.create(part); s.isStooped {
		s.rise()
	}
}

func (s *Session) merge(t, target *thing, amount int) {
	switch {
	case target == nil || target == t || target.root().isCreature() && !s.owned(target) || !s.isAmount(amount, t.stack):
		s.fail(t.guid, 0)
		return
	case target.root().WeenieDesc == &corpse || !s.mayPass(t, target) || target.stack+amount < 1:
		s.fail(t.guid, 0)
		return
	case s.isLocked(target):
		s.fail(target.guid, errorOffered)
		return
	case target.WeenieDesc != t.WeenieDesc && !s.has(mergesUnlike) || t.MaxStack <= 1 || target.stack+amount > int(target.MaxStack):
		s.fail(target.guid, errorOtherStack)
		return
	}
	foreign, fromGround := !s.owned(t), t.inWorld()
	reaches := foreign || !s.owned(target)
	if reaches && !s.reach(s.fartherOf(t, target)) {
		return
	}
	whole := amount == t.stack
	if whole && foreign && t.container != nil && s.has(mergedStackStays) {
		t = t.ghost()
	}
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
func (s *Session) useUp(t *thing) {
	if s.remove(t); t.wielder != nil && !s.Retail {
		s.off(t)
	}
	// What still hangs in a hand may never expire: placing its holder stops its timer (OBJ-14).
	t.away = t.parent != nil
	t.destroy()
}

func (s *Session) consume(t *thing) {
	if t.stack > 1 {
		s.resize(t, -1)
	} else {
		s.useUp(t)
	}
	s.sayBurden()
}
