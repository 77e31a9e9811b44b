package world

import (
	"github.com/acreplay/acreplay/sim/wire"
)

// populate fills the place around the player, who then becomes visible.
func (s *Session) populate() {
	for range 1 + s.rng.IntN(4) {
		s.appear(scenery...)
	}
	s.wait(200)
	s.arrive()
}

// What can come into view; nil stands for any item.
var (
	creatures = []*wire.WeenieDesc{&drudge, &drudge, &adventurer, &merchant}
	scenery   = append([]*wire.WeenieDesc{&chest, nil, nil}, creatures...)
)

// appear brings something new into view, of one of some classes.
func (s *Session) appear(classes ...*wire.WeenieDesc) {
	var t *thing
	switch class := classes[s.rng.IntN(len(classes))]; class {
	case nil:
		t = s.makeItem()
	default:
		t = s.make(class)
		for range s.rng.IntN(4) {
			s.makeItem().moveTo(t, 0)
		}
	}
	if t.isCreature() && s.oneIn(2) {
		s.make(&sword).wieldBy(t, wire.MeleeWeapon)
	} else if t.isCreature() && s.oneIn(2) {
		// An archer at peace has no arrow nocked, so its ammunition is not described.
		s.make(&bow).wieldBy(t, wire.MissileWeapon)
		s.make(&arrow).wieldBy(t, wire.Ammunition)
	}
	s.bring(t)
}

// bring puts t in the world, near the player.
func (s *Session) bring(t *thing) {
	t.position = s.near(s.home, 6)
	s.enterView(t)
}

// enterView describes t with what it holds in its hands, and what it is doing (SRV-5).
func (s *Session) enterView(t *thing) {
	t.away = false
	s.reveal(t)
	for _, item := range s.things {
		if item.parent == t {
			s.reveal(item)
		}
	}
	if t.isCreature() && s.oneIn(4) {
		s.turnTo(t, nil)
	}
}
