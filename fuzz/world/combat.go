package world

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// fight is the attack sequence under way, if it has a target (CMB-8, CMB-9).
type fight struct {
	target  *thing
	missile bool
	// swings is how many more times it repeats, and next when the present one ends.
	swings int
	next   time.Duration
	// ended is when the last sequence's AttackDone is sent.
	ended time.Duration
}

// style returns the stance of t.
func (s *Session) style(t *thing) wire.Command {
	if t != s.player {
		return wire.NonCombat
	}
	switch weapon := s.wielded(t, mainHand); {
	case s.mode == wire.ModePeace:
		return wire.NonCombat
	case weapon == nil:
		return styleHand
	case weapon.location == wire.Held:
		return styleMagic
	case weapon.location != wire.MissileWeapon:
		return styleSword
	case weapon.AmmoType == 0:
		return styleThrow
	}
	return styleBow
}

// restance follows a change of what the player has in a slot, and reports whether that called for a new stance.
func (s *Session) restance(slot wire.EquipMask) bool {
	switch {
	case s.Fighting() && slot&wire.HandSlots != 0:
		s.changeMode(wire.ModeMelee)
	case s.mode == wire.ModeMissile && slot == wire.Ammunition && s.style(s.player) == styleBow:
		s.changeMode(wire.ModePeace)
	default:
		return false
	}
	return true
}

// changeMode goes to peace, or else to the one combat mode that suits the weapon.
func (s *Session) changeMode(mode wire.CombatMode) { s.enterMode(mode, true) }

// enterMode is changeMode, but without echoes it tells the player only of a mode other than the one given (QUA-15).
func (s *Session) enterMode(mode wire.CombatMode, echoes bool) {
	s.stopFight()
	s.mode = mode
	switch s.style(s.player) {
	case wire.NonCombat:
	case styleBow, styleThrow:
		s.mode = wire.ModeMissile
	case styleMagic:
		s.mode = wire.ModeMagic
	default:
		s.mode = wire.ModeMelee
	}
	s.perform(s.player, wire.Ready)
	if echoes || s.mode != mode {
		s.send(&wire.PropertyInt{Private: true, Key: wire.KeyCombatMode, Value: int32(s.mode), Stamp: next(&s.modeStamp)})
	}
	switch ammo, nocks := s.wielded(s.player, wire.Ammunition), s.style(s.player) == styleBow; {
	case ammo == nil:
	case nocks:
		s.reload(ammo)
	case ammo.parent != nil:
		ammo.parent = nil
		s.pickup(ammo)
	}
}

func (s *Session) reload(ammo *thing) {
	s.perform(s.player, commandReload)
	s.wait(200)
	s.perform(s.player, wire.Ready)
	s.attach(ammo)
}

func (s *Session) attack(r *wire.Attack) {
	if s.fight.target != nil || s.heardAt < s.fight.ended {
		return // it only queues its power (CMB-10)
	}
	target := s.find(r.Target)
	if target == nil || !target.isCreature() || target.isPlayed || r.Missile != (s.mode == wire.ModeMissile) || !r.Missile && s.mode != wire.ModeMelee {
		s.endFight()
		return
	}
	s.fight = fight{target: target, missile: r.Missile}
	if s.Repeating {
		s.fight.swings = s.rng.IntN(3)
	}
	if r.Missile || s.oneIn(2) {
		s.turnTo(s.player, target)
		s.wait(700)
	} else {
		params := wire.DefaultMoveParams()
		if s.Retail {
			params.Flags, params.Speed = 0x41EFF0, 1.5
		} else if s.oneIn(2) { // the charge option
			params.Flags, params.Speed, params.RunThreshold, params.FailDistance = 0x1EFFF, 1.5, 1, 15
		}
		s.approach(s.player, target, params)
	}
	s.strike(false)
}

// fightOn ends a swing, with another or for good.
func (s *Session) fightOn() {
	if s.fight.swings == 0 || !s.visible(s.fight.target) {
		if s.Retail && !s.Repeating && s.oneIn(2) {
			s.sendEvent(&wire.AttackDone{}) // CMB-11
			s.fight = fight{ended: s.cursor}
		} else {
			s.endFight()
		}
		return
	}
	s.fight.swings--
	s.sendEvent(&wire.AttackDone{})
	s.wait(500)
	s.strike(true)
}

func (s *Session) stopFight() {
	if s.fight.target != nil {
		s.endFight()
	}
}

// endFight ends every sequence and every refusal, with a code that is no failure (CMB-10).
func (s *Session) endFight() {
	s.sendEvent(&wire.AttackDone{Error: errorCancelled})
	s.noteAnswered()
	s.fight = fight{ended: s.cursor}
}

func (s *Session) strike(repeat bool) {
	target := s.fight.target
	if !s.fight.missile {
		s.swing(target)
	}
	if repeat {
		s.sendEvent(&wire.CommenceAttack{})
		s.noteAnswered()
	}
	if s.fight.missile && !s.shoot() {
		s.fight.target = nil // its AttackDone comes last
		s.sendStubEvent(codeTransient)
		s.changeMode(wire.ModePeace)
		s.endFight()
		return
	}
	if s.wait(300); s.oneIn(3) {
		s.sendEvent(&wire.EvasionAttackerNotification{})
	} else {
		s.sendEvent(&wire.AttackerNotification{Damage: 7, Fraction: 0.25})
		s.sendEvent(&wire.UpdateHealth{Object: target.guid, Fraction: 0.5})
	}
	s.fight.next = s.cursor + 200*time.Millisecond
}

// swing is ACE's forward command, or retail's listed action (CMB-11).
func (s *Session) swing(target *thing) {
	var body wire.MovementBody
	if s.Retail {
		body = s.listAction(s.player, commandSlash)
	} else {
		body = s.interpreted(s.player)
		body.State.Forward, body.State.TurnSpeed = commandSlash.Short(), 2.25
	}
	body.Options, body.Target = wire.OptionSticky, target.guid
	s.motion(s.player, body, false)
}

// shoot looses one missile, and reports whether there is another.
func (s *Session) shoot() bool {
	ammo := s.wielded(s.player, wire.MissileWeapon)
	if ammo != nil && ammo.AmmoType != 0 {
		ammo = s.wielded(s.player, wire.Ammunition)
	}
	if ammo == nil || s.isOffered(ammo) {
		return false
	}
	s.perform(s.player, commandAim)
	s.wait(200)
	s.sound(s.player)
	shot := s.make(ammo.WeenieDesc)
	shot.position, shot.velocity, shot.state = s.near(s.home, 1), wire.Vec3{3, 20, 2}, wire.StateMissile|wire.StateGravity
	s.create(shot)
	s.send(&wire.PropertyInt{Object: shot.guid, Key: keyKillerStatus, Value: 2})
	s.queue(wire.NewStub(wire.In, false, codeEffect, 0, 0, shot.guid))
	s.pickup(ammo)
	more := ammo.stack > 1
	switch {
	case more:
		s.resize(ammo, -1)
		s.sayBurden()
		s.reload(ammo)
	case s.Retail:
		s.useUp(ammo)
	default:
		ammo.destroy()
		s.sayOff(ammo)
		s.delete(ammo)
		s.sayBurden()
	}
	s.wait(100)
	shot.destroy()
	s.delete(shot)
	return more
}
