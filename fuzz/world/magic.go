package world

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// aura is the enchantments on the player (QUA-9 to QUA-13).
type aura struct {
	enchantments []wire.Enchantment
	// vitae is 0 while the player has none.
	vitae float32
}

// spells has two categories, each with spells of equal power and a stronger one. The second's are harmful.
var spells = [...]wire.Enchantment{
	{Spell: 1, Category: 1, Power: 50}, {Spell: 2, Category: 1, Power: 50}, {Spell: 1332, Category: 1, Power: 250},
	{Spell: 3, Category: 2, Power: 50}, {Spell: 1343, Category: 2, Power: 250},
}

const (
	// lasting is the duration of a cast spell, in seconds, which is longer than any session. That of an item's spell is -1.
	lasting       = 1800
	layers        = 2
	categoryVitae = 204
	errorFizzled  = 0x402
)

// anyEnchantment returns a spell that was cast just now, or that an item keeps up.
func (s *Session) anyEnchantment() wire.Enchantment {
	e := spells[s.rng.IntN(len(spells))]
	e.Layer, e.Duration, e.Caster, e.Key, e.Value = uint16(1+s.rng.IntN(layers)), lasting, s.player.guid, 1, 10
	if e.ModifierType = wire.EnchantmentAdditive; e.Category == 1 {
		e.ModifierType |= wire.EnchantmentBeneficial
	} else {
		e.ModifierType, e.Value = wire.EnchantmentMultiplicative, 0.5
	}
	if s.oneIn(4) {
		e.Duration = -1
	}
	return e
}

func (s *Session) vitaeEnchantment() wire.Enchantment {
	return wire.Enchantment{
		Spell: wire.VitaeSpell, Category: categoryVitae, Duration: -1, Caster: s.player.guid, Value: s.vitae,
		ModifierType: wire.EnchantmentVitae | wire.EnchantmentMultiplicative,
	}
}

func cooldown(id uint16, seconds float64) wire.Enchantment {
	return wire.Enchantment{Spell: wire.FirstCooldown + id, Layer: 1, Category: wire.FirstCooldown, Duration: seconds, ModifierType: wire.EnchantmentCooldown}
}

// fillMagic gives a description a spell, enchantments that began some time ago, and at times vitae.
func (s *Session) fillMagic(q *wire.Qualities) {
	if !s.Learned {
		add(&q.Spells, uint32(spells[0].Spell), 2)
	}
	for range 1 + s.rng.IntN(3) {
		e := s.anyEnchantment()
		switch e.Start = -float64(1 + s.rng.IntN(600)); {
		case s.hasEnchantment(e.ID()):
			continue
		case e.ModifierType&wire.EnchantmentAdditive != 0:
			q.Additive = append(q.Additive, e)
		default:
			q.Multiplicative = append(q.Multiplicative, e)
		}
		s.enchantments = append(s.enchantments, e)
	}
	if s.isFirstStay || s.oneIn(2) {
		s.vitae = 0.95
		q.Cooldowns, q.Vitae = []wire.Enchantment{cooldown(0, lasting)}, s.vitaeEnchantment()
	}
}

func (s *Session) hasEnchantment(id wire.SpellLayer) bool {
	return slices.ContainsFunc(s.enchantments, func(e wire.Enchantment) bool { return e.ID() == id })
}

// study adds a spell to the spellbook or takes one out, whether or not it is there.
func (s *Session) study() {
	s.sendEvent(&wire.SpellbookChange{Forgets: s.oneIn(2), SpellLayer: wire.SpellLayer{Spell: spells[s.rng.IntN(len(spells))].Spell}})
}

// enchant adds or refreshes one enchantment, or a list of them.
func (s *Session) enchant() {
	update := &wire.EnchantmentUpdate{IsList: s.oneIn(3)}
	for len(update.Enchantments) == 0 || update.IsList && s.oneIn(2) {
		e := s.anyEnchantment()
		s.enchantments = append(slices.DeleteFunc(s.enchantments, func(old wire.Enchantment) bool { return old.ID() == e.ID() }), e)
		update.Enchantments = append(update.Enchantments, e)
	}
	s.sendEvent(update)
}

// disenchant removes or dispels one enchantment or several, or lets the player work off its vitae.
func (s *Session) disenchant() {
	if s.vitae != 0 && s.oneIn(3) {
		s.vitae = 0
		s.sendEvent(&wire.EnchantmentRemoval{Spells: []wire.SpellLayer{{Spell: wire.VitaeSpell}}})
		return
	}
	if len(s.enchantments) == 0 {
		s.enchant()
	}
	removal := &wire.EnchantmentRemoval{IsList: s.oneIn(3), Dispels: s.oneIn(2)}
	for len(removal.Spells) == 0 || removal.IsList && len(s.enchantments) > 0 && s.oneIn(2) {
		at := s.rng.IntN(len(s.enchantments))
		removal.Spells, s.enchantments = append(removal.Spells, s.enchantments[at].ID()), slices.Delete(s.enchantments, at, at+1)
	}
	s.sendEvent(removal)
}

// coolDown starts a short cooldown or spell, and removes it some time after its end, as retail's servers do.
func (s *Session) coolDown() {
	const shortLayer = layers + 1
	e := cooldown(1, 1)
	if s.oneIn(3) {
		e = s.anyEnchantment()
		e.Layer, e.Duration = shortLayer, 1
	}
	s.sendEvent(&wire.EnchantmentUpdate{Enchantments: []wire.Enchantment{e}})
	s.cursor += time.Second
	s.wait(1000)
	s.sendEvent(&wire.EnchantmentRemoval{Spells: []wire.SpellLayer{e.ID()}})
}

// cleanse takes the harmful spells off the player.
func (s *Session) cleanse() { s.purge(true) }

func (s *Session) purge(onlyBad bool) {
	s.enchantments = slices.DeleteFunc(s.enchantments, func(e wire.Enchantment) bool {
		return e.Duration >= 0 && (!onlyBad || e.ModifierType&wire.EnchantmentBeneficial == 0)
	})
	s.sendEvent(&wire.EnchantmentPurge{OnlyBad: onlyBad})
}

// payForDeath gives the player vitae, ends its spells, and tells it where its corpse lies.
func (s *Session) payForDeath() {
	const penalty, least = 0.05, 0.6
	if s.vitae == 0 {
		s.vitae = 1
	}
	s.vitae = max(s.vitae-penalty, least)
	s.sendEvent(&wire.EnchantmentUpdate{Enchantments: []wire.Enchantment{s.vitaeEnchantment()}})
	s.purge(false)
	s.sayQuality(s.player, wire.QualityUpdate{Type: wire.QualityPosition, Key: wire.KeyLastOutside, Position: s.near(s.player.position, 1)})
}

// cast answers a spell. It takes a while, so that the next request can overlap it, and some are refused (QUA-16).
func (s *Session) cast() {
	s.wait(300)
	switch {
	case s.Qualities && s.oneIn(3):
		s.sendEvent(&wire.UseDone{Error: errorFizzled})
		return
	case s.Qualities:
		s.enchant()
	}
	s.sendEvent(&wire.UseDone{})
}
