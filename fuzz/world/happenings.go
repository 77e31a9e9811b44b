package world

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Happening is an operation that the player did not ask for.
type Happening uint8

// The happenings.
const (
	Gift Happening = iota
	Purchase
	Tinkering
	Closing
	Appearance
	Redescription
	OthersWield
	OthersLoot
	OthersStow
	OthersMove
	OthersJump
	OthersAct
	Death
	Relogin
	Decay
	Absence
	Teleport
	Correction
	OwnDeath
	Happenings = iota
)

// forgetAfter is how long the server remembers that the player knows something out of view (SRV-5).
const forgetAfter = 25 * time.Second

// Happen does one operation, if there is anything for it to act on.
func (s *Session) Happen(h Happening, now time.Duration) {
	s.begin(now)
	s.happen(h)
}

func (s *Session) happen(h Happening) {
	defer s.sayCoins()
	switch h {
	case Gift:
		s.gift()
	case Purchase:
		s.purchase()
	case Tinkering:
		s.tinker()
	case Closing:
		s.closeContainer()
	case Appearance:
		s.appear(scenery...)
	case Redescription:
		// Retail's servers describe objects again long after.
		if t := s.any(s.visible); s.oneIn(3) {
			s.create(s.player)
		} else {
			s.create(t)
		}
	case Relogin:
		s.relogin()
	case Decay:
		s.decay()
	case Teleport:
		s.teleport()
	case OwnDeath:
		s.perish()
	case Correction:
		s.correct()
	default:
		s.happenToOther(h)
	}
}

func (s *Session) other() *thing {
	return s.any(func(t *thing) bool { return t.isCreature() && !t.isPlayed && !t.isResident && s.visible(t) })
}

func (s *Session) happenToOther(h Happening) {
	q := s.other()
	if (q == nil || (h == Death || h == Absence) && s.oneIn(2)) && s.comeBack() {
		return
	}
	if q == nil && h == OthersWield {
		s.armNewcomer()
		return
	}
	if q == nil {
		s.appear(creatures...)
		return
	}
	switch h {
	case OthersWield:
		s.otherWields(q)
	case OthersLoot:
		s.otherLoots(q)
	case OthersStow:
		s.otherStows(q)
	case OthersMove:
		s.roam(q)
	case OthersJump:
		s.leap(q)
	case OthersAct:
		s.act(q)
	case Death:
		s.die(q)
	default:
		q.away, q.leftAt = true, s.cursor
	}
}

// gift gives the player something new, or something back.
func (s *Session) gift() {
	t := s.any(func(t *thing) bool {
		return t.container != nil && !t.container.isPlayed && !t.container.isResident && t.container.WeenieDesc == &adventurer
	})
	if t == nil {
		t = s.makeItem()
	}
	if s.receive(t) {
		s.say("You are given something.")
	} else if t.container == nil {
		t.destroy()
	}
}

// receive puts t in the player's first pack with room, as ACE tells it (SRV-4), and reports whether there was one.
func (s *Session) receive(t *thing) bool {
	container := s.firstRoomFor(t)
	if container == nil {
		return false
	}
	t.moveTo(container, 0)
	for _, inner := range t.items {
		inner.savedIn = nil
	}
	s.create(t)
	s.show(t)
	s.contain(t, 0)
	s.sayBurden()
	return true
}

// purchase is one whose request the log lacks.
func (s *Session) purchase() {
	coins := s.any(func(t *thing) bool { return t.WeenieDesc == &coin && t.stack > 1 && s.owned(t) })
	if coins == nil || !s.Retail || !s.isIdle() {
		s.gift()
		return
	}
	t := s.makePlainItem()
	if container := s.firstRoomFor(t); container != nil {
		s.contain(t, t.moveTo(container, 0))
		s.create(t)
		s.resize(coins, -1)
		s.sayCoins()
	}
}

// isIdle reports whether a stack can change unasked, without that looking like the effect of a request (LED-3).
func (s *Session) isIdle() bool { return !s.Live && s.cursor > s.busyUntil }

// tinker alters an item as a recipe does. Only the UpdateObject tells of its new look and light.
func (s *Session) tinker() {
	t := s.any(func(t *thing) bool { return s.owned(t) && !t.isPack() && t.WeenieDesc != &coin })
	if t == nil {
		return
	}
	grows := t.MaxStack > 1 && s.isIdle()
	if grows && s.oneIn(2) {
		t.stack++
		s.send(&wire.PropertyInt{Object: t.guid, Key: wire.KeyStack, Value: int32(t.stack), Stamp: next(&t.stackStamp)})
		return
	}
	t.look++
	t.state ^= stateLighted
	if grows {
		t.stack++
	}
	if t.container != nil {
		t.moveTo(t.container, 0)
	}
	s.send(&wire.UpdateObject{Description: s.describe(t)})
	if t.wielder != nil {
		s.restyle(s.player)
	}
}

// otherWields has q put its weapon away, or draw one. The description follows its ParentEvent.
func (s *Session) otherWields(q *thing) {
	if t := s.wielded(q, wire.HandSlots); t != nil {
		t.moveTo(q, 0)
		s.sound(q)
		s.restyle(q)
		s.delete(t)
		return
	}
	t := s.any(func(t *thing) bool { return t.container == q && t.ValidLocations&wire.HandSlots != 0 })
	if t == nil {
		t = s.make(&shield)
	}
	s.otherDraws(q, t)
}

func (s *Session) otherDraws(q, t *thing) {
	t.wieldBy(q, t.ValidLocations)
	s.sound(q)
	s.attach(t)
	s.restyle(q)
	s.create(t)
}

// armNewcomer has a creature come into view, and wield what it finds on the ground.
// If its description is late, the client hears of a parent that it does not know, for a child that it does.
func (s *Session) armNewcomer() {
	t := s.any(func(t *thing) bool { return t.inWorld() && t.ValidLocations&wire.HandSlots != 0 })
	if t == nil {
		t = s.make(&sword)
		s.bring(t)
	}
	q, description := s.make(creatures[s.rng.IntN(len(creatures))]), len(s.outbox)
	s.bring(q)
	s.outbox[description].WorthDelaying = true
	// These are operations of their own, since no one operation describes an item in two places (ORD-6).
	s.op++
	s.otherHandles(q, t)
	s.op++
	s.otherDraws(q, t)
}

// otherLoots has q pick something up, or drop something. Onlookers get no DeleteObject.
func (s *Session) otherLoots(q *thing) {
	t := s.any(func(t *thing) bool {
		return t.isItem() && (t.container == q || t.parent == q || t.inWorld() && !t.away)
	})
	if t == nil {
		s.bring(s.makeItem())
		return
	}
	s.otherHandles(q, t)
}

// otherHandles has q pick t up if it is on the ground, and else drop it.
func (s *Session) otherHandles(q, t *thing) {
	s.perform(q, commandPickup)
	s.wait(200)
	switch {
	case t.inWorld():
		s.closeForAll(t)
		t.moveTo(q, 0)
		s.pickup(t)
	case t.wielder != nil && s.Retail:
		// Assumed: an onlooker gets the public messages of the player's own drop (SRV-7). A capture of one would settle it.
		s.restyle(q)
		s.sayWielder(t, 0, 0)
		t.release()
		t.position = s.near(s.home, 2)
		s.position(t)
	default:
		if t.wielder != nil {
			s.restyle(q)
		}
		t.release()
		s.land(t)
		s.position(t)
	}
	s.sound(q)
	s.perform(q, wire.Ready)
}

// otherStows has q fill a chest that the player is not looking into, from its
// own things, the ground or another chest. Onlookers see little of it.
func (s *Session) otherStows(q *thing) {
	closed := func(t *thing) bool { return t != nil && t.isChest() && s.viewerOf(t) == nil && s.visible(t) }
	into := s.any(closed)
	if into == nil {
		into = s.make(&chest)
		s.bring(into)
	}
	s.perform(q, commandPickup)
	s.wait(200)
	for _, t := range s.things {
		inReach := t.container == q || closed(t.container) || t.inWorld() && !t.away
		if t.isItem() && !t.isPack() && inReach && !s.oneIn(3) {
			if t.inWorld() {
				s.pickup(t)
			}
			t.moveTo(into, 0)
		}
	}
	s.perform(q, wire.Ready)
}

// die destroys q. A creature leaves a corpse with its things; a player just logs out.
func (s *Session) die(q *thing) {
	s.endDealingsWith(q)
	if q.WeenieDesc != &adventurer {
		s.perform(q, commandDead)
		s.wait(500)
		remains := s.make(&corpse)
		remains.position = q.position
		s.makeItem().moveTo(remains, 0)
		for _, t := range q.contents() {
			t.moveTo(remains, 0)
		}
		s.reveal(remains)
	}
	q.gone = true
	s.delete(q)
	for _, t := range s.things {
		if t.wielder == q {
			s.delete(t) // even ammunition, which was never described
		}
	}
}

// relogin has another player log out and straight back in, as its next instance.
func (s *Session) relogin() {
	q := s.any(func(t *thing) bool {
		return t.WeenieDesc == &adventurer && !t.isPlayed && !t.isResident && s.visible(t)
	})
	if q == nil {
		q = s.make(&adventurer)
		s.bring(q)
		s.wait(500)
	}
	s.endDealingsWith(q)
	deletion := len(s.outbox)
	s.die(q)
	s.outbox[deletion].WorthDelaying = true
	s.wait(500)
	s.revive(q)
}

func (s *Session) endDealingsWith(q *thing) {
	for _, each := range s.sessions {
		if each.fight.target == q {
			each.stopFight()
		}
		if each.trade != nil && each.trade.isWith(q) {
			each.closeTrade()
		}
	}
}

// revive brings q back as its next instance.
func (s *Session) revive(q *thing) {
	q.gone, q.actions = false, nil
	q.stamps = wire.Stamps{wire.ChannelInstance: q.instance() + 1}
	s.enterView(q)
}

// decay destroys an item or a corpse that lies on the ground.
func (s *Session) decay() {
	t := s.any(func(t *thing) bool { return t.inWorld() && !t.away && (t.isItem() || t.WeenieDesc == &corpse) })
	if t == nil {
		return
	}
	s.closeForAll(t)
	t.destroy()
	s.delete(t)
}

// comeBack returns a creature that died, as its next instance, or one that walked away.
func (s *Session) comeBack() bool {
	for _, q := range s.things {
		switch {
		case !q.isCreature():
			continue
		case q.gone && !s.Retail && q.WeenieDesc != &adventurer:
			continue // with ACE only players have instances (SRV-1)
		case q.gone:
			s.revive(q)
		case !q.away:
			continue
		case s.cursor-q.leftAt > forgetAfter:
			s.enterView(q)
		default:
			q.away = false
		}
		return true
	}
	return false
}

// Heal sends a game event that changes nothing.
func (s *Session) Heal(now time.Duration) {
	s.begin(now)
	s.sendEvent(&wire.UpdateHealth{Object: s.player.guid, Fraction: 1})
}
