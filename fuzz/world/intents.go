package world

import (
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Intent returns an inventory input that a player might try now, or nil if
// there is nothing to try it on. Most can be granted; some cannot.
func (s *Session) Intent(kind sim.InputKind) *sim.Input {
	suits := func(t *thing) bool {
		switch kind {
		case sim.InputWield:
			return t.ValidLocations != 0
		case sim.InputSplit, sim.InputMerge:
			return t.stack > 1
		case sim.InputDrop, sim.InputGive:
			return s.owned(t)
		default:
			return true
		}
	}
	// The player may still reach for what it saw in a chest that has closed.
	late := kind != sim.InputUse && s.oneIn(4)
	t := s.any(func(t *thing) bool {
		return t.isItem() && (s.visible(t) || late && t.described && t.root().isChest()) && suits(t)
	})
	if t == nil {
		return nil
	}
	in := &sim.Input{Kind: kind, Item: t.guid}
	part := int32(1 + s.rng.IntN(t.stack))
	switch kind {
	case sim.InputWield:
		if in.Location, in.Amount = s.slotFor(t), part; s.oneIn(6) {
			in.Location = wire.Shield
		} else if in.Location&worn != 0 && s.oneIn(2) {
			in.Location &= -in.Location // a garment dragged onto one of its slots
		}
	case sim.InputPut:
		s.aim(in, t)
	case sim.InputSplit:
		if in.Amount = min(part, int32(t.stack-1)); !s.oneIn(3) {
			s.aim(in, t)
		}
	case sim.InputMerge:
		in.Target = guidOf(s.any(func(other *thing) bool {
			return other != t && s.visible(other) && (other.WeenieDesc == t.WeenieDesc || other.stack > 1 && s.oneIn(4))
		}))
	case sim.InputGive:
		in.Target = guidOf(s.other())
	default:
	}
	if (kind == sim.InputMerge || kind == sim.InputGive) && s.oneIn(3) {
		in.Amount = part
	}
	if in.Validate() != nil {
		return nil
	}
	return in
}

// Tidying returns the input by which the player finds an item that a refusal has moved, or nil if there is none.
func (s *Session) Tidying() *sim.Input {
	for _, t := range s.things {
		if t.misplaced && t.container != nil {
			return &sim.Input{Kind: sim.InputPut, Item: t.guid, Container: t.container.guid}
		}
	}
	return nil
}

// aim picks a container and a slot in it.
func (s *Session) aim(in *sim.Input, t *thing) {
	container := s.any(func(c *thing) bool { return s.holds(c, t) || c == s.open })
	in.Container, in.Slot = container.guid, uint32(s.rng.IntN(len(*container.listFor(t))+1))
}

// Chest returns a chest or corpse in view. If there is none, it sends one and returns 0.
func (s *Session) Chest(now time.Duration) wire.GUID {
	return s.orSend(s.any(func(t *thing) bool { return t.isChest() && s.visible(t) }), now, &chest)
}

// Enemy returns a creature in view. If there is none, it sends one and returns 0.
func (s *Session) Enemy(now time.Duration) wire.GUID { return s.orSend(s.other(), now, creatures...) }

func (s *Session) orSend(t *thing, now time.Duration, classes ...*wire.WeenieDesc) wire.GUID {
	if t == nil {
		s.begin(now)
		s.appear(classes...)
	}
	return guidOf(t)
}

// Fighting reports whether the player is in a combat mode.
func (s *Session) Fighting() bool { return s.mode != wire.ModePeace }
