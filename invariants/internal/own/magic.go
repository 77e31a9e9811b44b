package own

import (
	"math"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// clockSlack is how many seconds another client's end of an enchantment may be off, which is the longest frame.
const clockSlack = 0.25

// magic is what the reports do not tell of the enchantments.
type magic struct {
	facts map[uint32]*enchantment
	// vitae is the spell and layer in its slot.
	vitae wire.SpellLayer
}

// enchantment is one as the server last sent it.
type enchantment struct {
	*wire.Enchantment
	// earliest and latest bound its start, in seconds. They differ if its event had to wait, which not every client does.
	earliest, latest float64
	// isDisplaced says that a permanent entry of its spell has come since, so that a client may have dropped it (QUA-9).
	isDisplaced bool
	// isMistimed says that the client has been told of its wrong end.
	isMistimed bool
}

func (e *enchantment) is(flag uint32) bool { return e.ModifierType&flag != 0 }

// beats reports whether e is surely ranked above another of its category (QUA-13).
func (e *enchantment) beats(other *enchantment) bool {
	const rounding = 1e-6
	return e.Power > other.Power || e.Power == other.Power && e.earliest > other.latest+rounding
}

func (c *Rules) takeMagic(t *permit.Turn) {
	if m, isSpell := t.Body.(*wire.SpellbookChange); isSpell {
		book := c.about(t, quality.Spells, uint32(m.Spell))
		if book.Delete(uint32(m.Spell)); !m.Forgets {
			book.Put(quality.Entry{Key: uint32(m.Spell)})
		}
		return
	}
	switch m := t.Body.(type) {
	case *wire.EnchantmentUpdate:
		for i := range m.Enchantments {
			c.update(t, &m.Enchantments[i])
		}
	case *wire.EnchantmentRemoval:
		for _, id := range m.Spells {
			if c.about(t, quality.Enchantments, quality.EnchantmentKey(id)).Delete(quality.EnchantmentKey(id)); id == c.magic.vitae {
				c.setVitae(t, wire.SpellLayer{}, 1)
			}
		}
	case *wire.EnchantmentPurge:
		c.aboutAll(t, sim.FieldOf(quality.Enchantments)|sim.FieldOf(quality.Vitae))
		c.writes[len(c.writes)-1].onlyRemoves = true
		c.want[quality.Enchantments] = slices.DeleteFunc(c.want[quality.Enchantments], func(entry quality.Entry) bool {
			e := c.magic.facts[entry.Key]
			isPurged := e != nil && !e.is(wire.EnchantmentCooldown) && e.Duration != -1 && (!m.OnlyBad || !e.is(wire.EnchantmentBeneficial))
			if isPurged {
				c.about(t, quality.Enchantments, entry.Key)
			}
			return isPurged
		})
	}
}

func (c *Rules) update(t *permit.Turn, sent *wire.Enchantment) {
	e := enchantment{Enchantment: sent}
	switch isOdd := e.is(wire.EnchantmentMultiplicative) != e.is(wire.EnchantmentAdditive) != e.is(wire.EnchantmentCooldown); {
	case !isOdd:
		c.about(t, quality.Enchantments, quality.EnchantmentKey(sent.ID()))
	case e.is(wire.EnchantmentVitae):
		c.setVitae(t, sent.ID(), sent.Value)
	default:
		c.list(t, sent)
	}
}

func (c *Rules) setVitae(t *permit.Turn, id wire.SpellLayer, value float32) {
	c.about(t, quality.Vitae, 0)
	c.magic.vitae = id
	c.want.SetSingle(quality.Vitae, quality.Entry{Real: float64(value)})
}

func (c *Rules) list(t *permit.Turn, sent *wire.Enchantment) {
	e := &enchantment{Enchantment: sent, earliest: t.Arrived.Seconds() + sent.Start, latest: t.At.Seconds() + sent.Start}
	key := quality.EnchantmentKey(sent.ID())
	listed := c.about(t, quality.Enchantments, key)
	for _, entry := range *listed {
		if quality.SpellLayerOf(entry.Key).Spell != sent.Spell || sent.Duration >= 0 {
			continue
		}
		if timed := c.magic.facts[entry.Key]; timed != nil && timed.Duration >= 0 {
			timed.isDisplaced = true
		}
	}
	put(&c.magic.facts, key, e)
	listed.Put(quality.Entry{Key: key})
}

func (c *Rules) describeMagic(t *permit.Turn, q *wire.Qualities) {
	c.want[quality.Enchantments] = c.want[quality.Enchantments][:0]
	for _, list := range [...][]wire.Enchantment{q.Multiplicative, q.Additive, q.Cooldowns} {
		for i := range list {
			c.list(t, &list[i])
		}
	}
	if c.setVitae(t, wire.SpellLayer{}, 1); q.Vitae != (wire.Enchantment{}) {
		c.setVitae(t, q.Vitae.ID(), q.Vitae.Value)
	}
}

// compareEnchantments flags the first enchantment that is missing, left over or mistimed, or else one that is wrongly in force (CHK-28, CHK-29).
func (c *Rules) compareEnchantments() {
	const part = quality.Enchantments
	shown, before := c.Mirror.Qualities[part], len(c.List)
	quality.Pairs(shown, c.want[part], func(key uint32, got, want *quality.Entry) {
		switch e := c.magic.facts[key]; {
		case len(c.List) > before, want != nil && e == nil, got == nil && c.mayLack(e):
		case got == nil:
			c.differs(rule.MagicApplied, slot{part, key}, nil, &quality.Entry{Omits: quality.OmitsEnd | quality.OmitsInForce})
		case want == nil:
			c.differs(rule.MagicApplied, slot{part, key}, got, nil)
		case got.Omits&quality.OmitsEnd == 0 && !e.isMistimed && !c.endsInTime(got, e):
			due := *got
			if due.Real, e.isMistimed = e.latest+e.Duration, true; e.Duration < 0 {
				due.Real = quality.Never
			}
			generalize(c.differs(rule.MagicApplied, slot{part, key}, got, &due), "ends", root.WrongEnchantmentEnd)
		}
	})
	if len(c.List) == before {
		c.compareRanks(shown)
	}
}

// mayLack reports whether a client may have dropped an enchantment by itself (QUA-9, QUA-12).
func (c *Rules) mayLack(e *enchantment) bool {
	isOver := e.is(wire.EnchantmentCooldown) && e.Duration >= 0 && c.Permits.Now.Seconds() >= e.earliest+e.Duration-clockSlack
	return c.isLenient() && (e.isDisplaced || isOver)
}

func (c *Rules) endsInTime(got *quality.Entry, e *enchantment) bool {
	if e.Duration < 0 {
		return got.Real < 0
	}
	slack := 1e-6 * (1 + math.Abs(got.Real))
	if c.isLenient() {
		slack += clockSlack
	}
	return !(got.Real < e.earliest+e.Duration-slack) && !(got.Real > e.latest+e.Duration+slack)
}

// compareRanks judges the enchantments that the client lists by how they stand to the best two of their category.
func (c *Rules) compareRanks(shown quality.Table) {
	best := map[uint16][2]*enchantment{}
	for _, entry := range shown {
		e := c.magic.facts[entry.Key]
		if e == nil {
			return // an earlier mistake, or an event that the log lacks, has left a rival of unknown power
		}
		if e.is(wire.EnchantmentCooldown) {
			continue
		}
		isBetter := func(than *enchantment) bool {
			return than == nil || e.Power > than.Power || e.Power == than.Power && !(e.latest < than.latest)
		}
		if top := best[e.Category]; isBetter(top[0]) {
			best[e.Category] = [2]*enchantment{e, top[0]}
		} else if isBetter(top[1]) {
			best[e.Category] = [2]*enchantment{top[0], e}
		}
	}
	for _, got := range shown {
		e := c.magic.facts[got.Key]
		if got.Omits&quality.OmitsInForce != 0 || e.is(wire.EnchantmentCooldown) || math.IsNaN(e.latest) {
			continue
		}
		top := best[e.Category]
		wins, loses := e == top[0] && (top[1] == nil || e.beats(top[1])), top[0].beats(e)
		if got.InForce && loses || !got.InForce && wins {
			due := got
			due.InForce = wins
			generalize(c.differs(rule.StrongestInForce, slot{quality.Enchantments, got.Key}, &got, &due), "in_force", root.WrongInForce)
			return
		}
	}
}

// generalize gives a breach one cause and root, whichever message brought it to light.
func generalize(b *breach.Breach, field, mistake string) {
	if _, isUnread := root.CutUnparsed(b.Guess.Root); !isUnread && b.Rule != rule.EventOrder {
		b.Kind, b.Field, b.Guess = "any", field, root.Guess{Root: mistake}
	}
}
