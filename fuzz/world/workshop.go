package world

import "github.com/acreplay/acreplay/sim/wire"

// Scrap returns an item that the player might salvage or craft with, other than one, or 0.
func (s *Session) Scrap(other wire.GUID) wire.GUID {
	return guidOf(s.any(func(t *thing) bool { return s.isSaleable(t) && t.guid != other }))
}

// salvage uses up the items that are in a pack, and gives a bag for them. The others stay, in silence (EXC-4).
func (s *Session) salvage(items []wire.GUID) {
	const codeSalvageResult = 0x02B4
	taken := false
	for _, g := range items {
		if t := s.find(g); t != nil && s.isSaleable(t) && t.wielder == nil {
			s.useUp(t)
			s.sayBurden()
			taken = true
		}
	}
	if taken {
		s.receive(s.make(&salvageBag))
		s.sendStubEvent(codeSalvageResult)
	}
}

// craft uses one item on another, which may consume either and make a third (EXC-4, EXC-5).
func (s *Session) craft(source, target *thing) {
	if source == nil || target == nil || source == target || !s.isSaleable(source) || !s.isSaleable(target) {
		s.sendEvent(&wire.UseDone{})
		return
	}
	s.perform(s.player, commandPickup)
	s.wait(500)
	for _, t := range []*thing{target, source} {
		switch {
		case s.oneIn(3):
		case t.wielder != nil && t.stack == 1:
			s.takeWielded(t)
			t.destroy()
		default:
			s.consume(t)
		}
	}
	result := s.makePlainItem()
	if container := s.firstRoomFor(result); s.Retail && container != nil {
		result.moveTo(container, 0)
		s.sendEvent(&wire.UseDone{})
		s.create(result) // with no move event
		s.sayCoins()
		return
	}
	s.receive(result)
	s.sendEvent(&wire.UseDone{})
}

// takeWielded is the GONE of EXC-4.
func (s *Session) takeWielded(t *thing) {
	s.off(t)
	s.delete(t)
	s.sayBurden()
}

// perish kills the player, who loses some items to its corpse and wakes nearby (EXC-4).
func (s *Session) perish() {
	defer s.noteAnswered()
	s.closeContainer()
	s.stopFight()
	s.closeTrade()
	s.sendEvent(&wire.VictimNotification{})
	s.send(&wire.PlayerKilled{Victim: s.player.guid})
	s.perform(s.player, commandDead)
	s.wait(500)
	remains := s.make(&corpse)
	for range 1 + s.rng.IntN(2) {
		t := s.any(s.isSaleable)
		switch {
		case t == nil:
			continue
		case t.wielder != nil:
			s.takeWielded(t)
		default:
			t.release()
			s.sayContainer(t, 0)
			s.remove(t)
			s.sayBurden()
		}
		t.moveTo(remains, 0)
	}
	s.bring(remains)
	if s.Qualities {
		s.payForDeath()
	}
	s.wait(500)
	s.hop(s.near(s.home, 6))
	s.perform(s.player, wire.Ready)
}
