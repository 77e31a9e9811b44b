package world

import "github.com/acreplay/acreplay/sim/wire"

const (
	worn     wire.EquipMask = 0x7FFF
	mainHand                = wire.HandSlots &^ wire.Shield
)

// slotFor returns a place where t could be wielded, or 0.
func (s *Session) slotFor(t *thing) wire.EquipMask {
	valid := t.ValidLocations
	if valid&worn != 0 || valid&(valid-1) == 0 {
		return valid
	}
	if s.oneIn(2) {
		return valid & -valid
	}
	return valid & (valid - 1)
}

// fits returns why the player cannot wield t at a location, or 0 (INV-20).
func (s *Session) fits(t *thing, location wire.EquipMask) uint32 {
	if location&t.ValidLocations == 0 && (location != wire.Shield || t.ValidLocations != wire.MeleeWeapon) {
		return errorBadLocation
	}
	for _, other := range s.things {
		if other.wielder == s.player && other != t && (excludes(t, location, other, other.location) || excludes(other, other.location, t, location)) {
			return errorConflict
		}
	}
	return 0
}

func excludes(a *thing, at wire.EquipMask, b *thing, bAt wire.EquipMask) bool {
	launcher := at == wire.MissileWeapon && a.AmmoType != 0
	switch {
	case at&worn != 0:
		return a.Priority&b.Priority != 0
	case bAt == wire.Shield && (launcher || at&(wire.TwoHanded|wire.Held) != 0):
		return true
	case bAt == wire.Shield && at == wire.MissileWeapon:
		return b.CombatUse == wire.UseMelee
	case bAt == wire.Ammunition && launcher:
		return a.AmmoType != b.AmmoType
	}
	return at&bAt != 0 || at&mainHand != 0 && bAt&mainHand != 0
}

func (s *Session) wield(t *thing, location wire.EquipMask) {
	if !s.owned(t) && s.Fighting() {
		s.fail(t.guid, 0)
		return
	}
	if code := s.fits(t, location); code != 0 {
		s.fail(t.guid, code)
		return
	}
	if location&worn != 0 {
		location = t.ValidLocations
	}
	switch {
	case t.wielder != nil:
		t.location = location
		s.sayLocation(t, location)
		s.sendEvent(&wire.WieldObject{Item: t.guid, Location: location})
		if t.inHand() {
			s.attach(t)
			s.sound(s.player)
		}
	case s.owned(t):
		s.on(t, location)
	default:
		if !s.reach(t.root()) {
			return
		}
		s.on(t, location)
		s.sayBurden()
		s.rise()
		if s.pickup(t); t.inHand() {
			s.attach(t)
		}
	}
}
