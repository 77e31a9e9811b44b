package world

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// errand is the request in hand. In a live world one that needs an animation is heard twice:
// first to start that, and again at its end, when all that it names may have changed.
type errand struct {
	asked   *wire.Message
	heardAt time.Duration
	// hasArrived says that this is the second time, and named is what the request named at the first.
	hasArrived bool
	named      *thing
	// isStooped says that the player has yet to rise, and busy counts what keeps it from most requests.
	isStooped bool
	busy      int
	// busyUntil is until when anything that befalls the player's items would be put down to its last request.
	busyUntil time.Duration
}

// reach has the player stoop, after walking up to a target if there is one. It reports false if the request must wait for that.
func (s *Session) reach(target *thing) bool {
	if s.hasArrived {
		return true
	}
	if target != nil && target.inWorld() && s.oneIn(2) {
		s.approach(s.player, target, wire.DefaultMoveParams())
	}
	s.position(s.player)
	s.perform(s.player, commandPickup)
	s.isStooped = true
	s.wait(200)
	return !s.defers(target != nil)
}

// goTo is reach for a request that needs no stooping.
func (s *Session) goTo(target *thing) bool {
	if s.hasArrived {
		return true
	}
	s.approach(s.player, target, wire.DefaultMoveParams())
	return !s.defers(false)
}

// defers has a live world hear the request again after an animation, and reports whether it will.
func (s *Session) defers(makesBusy bool) bool {
	if !s.Live {
		return false
	}
	m, named, instance, effort := s.asked, s.find(s.asked.Subject), s.player.instance(), 0
	if makesBusy {
		effort = 1
	}
	s.busy += effort
	s.after(animation, func() {
		if s.player == nil || s.player.instance() != instance {
			return
		}
		s.busy -= effort
		s.hasArrived, s.named = true, named
		if s.answer(m); s.isStooped {
			s.rise()
		}
		s.hasArrived, s.named = false, nil
	})
	return true
}

func (s *Session) rise() {
	s.isStooped = false
	s.sound(s.player)
	s.perform(s.player, wire.Ready)
}

// isTooBusy reports whether a request that needs the player's hands must be refused.
func (s *Session) isTooBusy() bool { return s.busy > 0 && !s.hasArrived }
