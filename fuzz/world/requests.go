package world

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Receive answers a message that the client sent at a time.
func (s *Session) Receive(m *wire.Message, now time.Duration) {
	if s.begin(now); s.player == nil {
		s.receiveInLobby(m)
		return
	}
	s.heardAt = now
	if s.answer(m); !m.Is(wire.Sample) {
		s.noteAnswered()
	}
}

func (s *Session) noteAnswered() {
	const settling = 2500 * time.Millisecond
	s.busyUntil = s.cursor + settling
}

func (s *Session) answer(m *wire.Message) {
	s.asked = m
	defer s.sayCoins()
	if s.receiveMovement(m) || s.receiveExchange(m) || s.receiveCommand(m) {
		return
	}
	t := s.find(m.Subject)
	switch r := m.Body.(type) {
	case *wire.LoginComplete:
		s.arrive()
	case *wire.LogOffRequest:
		s.logOff()
	case *wire.ForceObjectDescSend:
		if t != nil {
			s.restyle(t)
		}
	case *wire.Use:
		s.use(t)
	case *wire.UseWithTarget:
		s.craft(t, s.find(r.Target))
	case *wire.CastSpell:
		s.cast()
	case *wire.NoLongerViewingContents:
		if r.Container == guidOf(s.open) {
			s.closeContainer()
		}
	case *wire.StackableSplitToWield:
		s.request(m, t)
	default:
		if m.Is(wire.Request) {
			s.request(m, t)
		}
	}
}

// subjectOf returns the item of a request, given what the player can reach under that guid now.
func (s *Session) subjectOf(m *wire.Message, found *thing) *thing {
	switch m.Body.(type) {
	case *wire.StackableMerge:
		if s.has(mergeRace) && s.hasArrived && found == nil {
			return s.named.ghost()
		}
	case *wire.PutItemInContainer:
		if s.has(doublePickup) && s.hasArrived && found == nil && s.named.root().isPlayed && s.named.wasTakenAt == s.cursor {
			twin := s.named.ghost()
			s.things = append(s.things, twin)
			return twin
		}
	}
	return found
}

// request answers an inventory request about t, which is nil if out of reach.
func (s *Session) request(m *wire.Message, t *thing) {
	switch t = s.subjectOf(m, t); {
	case t == nil:
		s.fail(m.Subject, errorClosed)
		return
	case s.isLocked(t):
		s.fail(t.guid, errorOffered)
		return
	case s.isTooBusy() && needsHands(m):
		s.fail(t.guid, errorTooBusy)
		return
	case !t.isItem() || t.root().isCreature() && !s.owned(t):
		s.fail(t.guid, errorStuck)
		return
	case s.Failing && !t.misplaced && s.oneIn(8):
		// A quest's refusal names no item.
		codes := [...]uint32{0, errorTooBusy, errorCancelled, errorAttuned}
		named := t.guid
		if s.oneIn(2) {
			named = 0
		}
		s.fail(named, codes[s.rng.IntN(len(codes))])
		return
	}
	switch r := m.Body.(type) {
	case *wire.GetAndWieldItem:
		s.wield(t, r.Location)
	case *wire.PutItemInContainer:
		s.store(t, s.find(r.Container), r.Slot)
	case *wire.DropItem:
		s.drop(t)
	case *wire.GiveObjectRequest:
		s.give(t, s.find(r.Target), int(r.Amount))
	case *wire.StackableSplitToContainer:
		s.splitToContainer(t, s.find(r.Container), r.Slot, int(r.Amount))
	case *wire.StackableSplitTo3D:
		s.splitToGround(t, int(r.Amount))
	case *wire.StackableSplitToWield:
		s.splitToWield(t, r.Location, int(r.Amount))
	case *wire.StackableMerge:
		s.merge(t, s.find(r.Target), int(r.Amount))
	}
}

func needsHands(m *wire.Message) bool {
	switch m.Body.(type) {
	case *wire.PutItemInContainer, *wire.DropItem, *wire.GiveObjectRequest:
		return true
	}
	return false
}
