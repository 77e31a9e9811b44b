// Package combat turns the attack key into requests. It never turns the player
// and never picks a swing: both come from the server (CMB-1).
package combat

import (
	"time"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/control"
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/wire"
)

// Fighter is the player for the length of one call.
type Fighter struct {
	*control.Avatar
	Control *control.Interpreter
	Arena   Arena
}

// Arena is what an attack needs of the world.
type Arena interface {
	Attackable(target wire.GUID) bool
	SendAttack(wire.Attack)
}

// System is the state of CMB-2 to CMB-6. The zero value is at peace.
type System struct {
	Mode wire.CombatMode

	target wire.GUID
	height uint32
	// power is the requested power.
	power float32
	// held says that a request is in progress: the key is down.
	held bool
	// released says that the key is up and the request waits for the bar, and
	// queued that it waits for the next AttackDone.
	released, queued bool
	// building says that the bar has been filling since barStart.
	building bool
	barStart time.Duration
	// pending says that the server owes an AttackDone.
	pending, repeating bool
}

// SetMode changes the mode. Leaving melee and missile mode forgets every attack (CMB-5).
func (s *System) SetMode(mode wire.CombatMode) {
	if s.Mode = mode; !s.armed() {
		*s = System{Mode: mode}
	}
}

func (s *System) armed() bool { return s.Mode == wire.ModeMelee || s.Mode == wire.ModeMissile }

// Busy reports whether an attack is in progress, which blocks inventory requests (INV-13).
func (s *System) Busy() bool { return s.held || s.pending }

// Ticking reports whether frames can change anything.
func (s *System) Ticking() bool { return s.building || (s.held || s.released) && !s.pending }

// ready reports whether the player can attack: always in melee mode, and with missiles only while it stands in a shooting stance (CMB-3).
func (s *System) ready(f Fighter) bool {
	state := &f.Motion.Interpreted
	return s.Mode == wire.ModeMelee ||
		s.Mode == wire.ModeMissile && state.Forward.Command == wire.Ready && f.Settings.Catalog.Shoots(state.Style)
}

// Press starts an attack (CMB-2). Its full stop publishes the heading from which the server times its turn.
func (s *System) Press(f Fighter, target wire.GUID, height uint32) {
	if !s.armed() || !f.Arena.Attackable(target) {
		return
	}
	s.target, s.height, s.power = target, height, 1
	s.held, s.released, s.queued, s.building = true, false, false, false
	f.Control.DropCharge(f.Avatar)
	if f.Control.InControl && !f.Bugs.Has(bug.AttackWithoutStop) {
		f.Control.FullStop(f.Avatar)
	}
	s.startBar(f)
}

// Release lets go of the attack key. The request goes out now, once the bar is full enough, or after the pending answer (CMB-4).
func (s *System) Release(f Fighter) { s.release(f, max(f.Settings.AttackPower, s.bar(f))) }

func (s *System) release(f Fighter, power float32) {
	if !s.held {
		return
	}
	setting := f.Settings.AttackPower
	s.power, s.held = power, false
	switch {
	case s.pending:
		s.queued = true
	case s.bar(f) >= setting || s.repeating:
		if s.request(f) && power > setting {
			s.power = setting
			s.request(f)
		}
	default:
		s.released = true
	}
}

// Tick runs the power bar for one frame.
func (s *System) Tick(f Fighter) {
	if s.building && !s.ready(f) {
		s.building, s.repeating = false, s.repeating && s.held
	}
	s.startBar(f)
	if s.released && s.building && s.bar(f) >= s.power {
		s.request(f)
	}
}

func (s *System) startBar(f Fighter) {
	if (s.held || s.released) && !s.building && !s.pending && s.ready(f) {
		s.building, s.barStart = true, f.Now
	}
}

func (s *System) bar(f Fighter) float32 {
	if !s.building {
		return 0
	}
	return control.Bar(f.Avatar, f.Now-s.barStart)
}

// request sends an attack and waits for its answer.
func (s *System) request(f Fighter) bool {
	s.building, s.released = false, false
	sent := s.send(f)
	if sent {
		s.pending, s.repeating = true, s.repeating || f.Settings.AutoRepeat
	}
	return sent
}

func (s *System) send(f Fighter) bool {
	if !s.ready(f) || !f.Arena.Attackable(s.target) {
		return false
	}
	f.Arena.SendAttack(wire.Attack{Missile: s.Mode == wire.ModeMissile, Target: s.target, Height: s.height, Power: s.power})
	return true
}

// Commence marks an answer as pending: after CommenceAttack, or a recorded request.
func (s *System) Commence() { s.pending = true }

// Done takes an AttackDone. The server repeats by itself; the client only tells it a new power (CMB-5).
func (s *System) Done(f Fighter, code uint32) {
	s.pending, s.repeating = false, s.repeating && code == 0
	switch setting := f.Settings.AttackPower; {
	case f.Control.Observing:
		s.queued = false
	case s.queued:
		power := s.power
		s.queued = false
		s.Press(f, s.target, s.height)
		s.release(f, power)
	case s.repeating && !s.held && geom.Abs(setting-s.power) > 0.01:
		s.power = setting
		s.send(f)
	}
}

// Abort ends repeating and resets the bar, if any attack is under way. It
// reports whether so, and the caller then sends CancelAttack (CMB-6).
func (s *System) Abort() bool {
	if !s.pending && !s.held && !s.repeating {
		return false
	}
	s.repeating, s.building, s.released, s.queued = false, false, false, false
	return true
}
