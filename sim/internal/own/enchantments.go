package own

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// enchantment is what the client keeps of one. Times are seconds.
type enchantment struct {
	id              wire.SpellLayer
	category        uint16
	power, flags    uint32
	start, duration float64
}

const listFlags = wire.EnchantmentMultiplicative | wire.EnchantmentAdditive | wire.EnchantmentCooldown

func (e *enchantment) isCooldown() bool { return e.flags&wire.EnchantmentCooldown != 0 }

// Enchant adds or replaces each enchantment that names a list to be in, and reports whether there was one (QUA-9, QUA-10).
func (p *Player) Enchant(updates []wire.Enchantment, now time.Duration, bugs bug.Set) (isApplied bool) {
	for i := range updates {
		switch e := &updates[i]; {
		case bits.OnesCount32(e.ModifierType&listFlags)%2 == 0:
			continue
		case e.ModifierType&wire.EnchantmentVitae != 0:
			p.setVitae(e.ID(), e.Value)
		default:
			p.put(e, now)
		}
		isApplied = true
	}
	p.rank(bugs)
	return isApplied
}

func (p *Player) describeEnchantments(q *wire.Qualities, now time.Duration, bugs bug.Set) {
	p.enchantments, p.vitae = p.enchantments[:0], wire.SpellLayer{}
	for _, list := range [...][]wire.Enchantment{q.Multiplicative, q.Additive, q.Cooldowns} {
		for i := range list {
			p.put(&list[i], now)
		}
	}
	if q.Vitae != (wire.Enchantment{}) {
		p.setVitae(q.Vitae.ID(), q.Vitae.Value)
	}
	p.rank(bugs)
}

// put starts an enchantment now, plus its offset (QUA-12).
func (p *Player) put(e *wire.Enchantment, now time.Duration) {
	kept := enchantment{e.ID(), e.Category, e.Power, e.ModifierType, now.Seconds() + e.Start, e.Duration}
	if at := slices.IndexFunc(p.enchantments, func(old enchantment) bool { return old.id == kept.id }); at >= 0 {
		p.enchantments[at] = kept
	} else if len(p.enchantments) <= MaxEntries {
		p.enchantments = append(p.enchantments, kept)
	}
}

func (p *Player) setVitae(id wire.SpellLayer, value float32) {
	p.write(quality.Vitae)
	p.vitae = id
	p.Tables.SetSingle(quality.Vitae, quality.Entry{Real: float64(value)})
}

// Remove deletes the enchantments that a removal or a dispel names (QUA-9).
func (p *Player) Remove(m *wire.EnchantmentRemoval, bugs bug.Set) {
	if m.Dispels && bugs.Has(bug.DispelIgnored) {
		return
	}
	if slices.Contains(m.Spells, p.vitae) {
		p.setVitae(wire.SpellLayer{}, 1)
	}
	p.enchantments = slices.DeleteFunc(p.enchantments, func(e enchantment) bool { return slices.Contains(m.Spells, e.id) })
	p.rank(bugs)
}

// Purge deletes the enchantments that a death or a cleansing ends (QUA-11).
func (p *Player) Purge(onlyBad bool, bugs bug.Set) {
	sparesNothing := bugs.Has(bug.PurgeClearsAll)
	if sparesNothing {
		p.setVitae(wire.SpellLayer{}, 1)
	}
	p.enchantments = slices.DeleteFunc(p.enchantments, func(e enchantment) bool {
		isSpared := e.isCooldown() || e.duration == -1 || onlyBad && e.flags&wire.EnchantmentBeneficial != 0
		return !isSpared || sparesNothing
	})
	p.rank(bugs)
}

// rank writes the table of enchantments anew, with the winner of each category in force (QUA-13).
func (p *Player) rank(bugs bug.Set) {
	table := p.write(quality.Enchantments)
	*table = (*table)[:0]
	ranked := slices.Clone(p.enchantments)
	slices.SortStableFunc(ranked, func(a, b enchantment) int {
		byPower := cmp.Or(cmp.Compare(a.category, b.category), cmp.Compare(b.power, a.power))
		if bugs.Has(bug.FirstCastWins) {
			return byPower
		}
		return cmp.Or(byPower, cmp.Compare(b.start, a.start))
	})
	decided := -1 // the last category that has its winner
	for _, e := range ranked {
		entry := quality.Entry{Key: quality.EnchantmentKey(e.id), Real: e.start + e.duration, InForce: e.isCooldown() || int(e.category) != decided}
		if e.duration < 0 {
			entry.Real = quality.Never
		}
		if !e.isCooldown() {
			decided = int(e.category)
		}
		*table = append(*table, entry)
	}
	slices.SortFunc(*table, func(a, b quality.Entry) int { return cmp.Compare(a.Key, b.Key) })
}
