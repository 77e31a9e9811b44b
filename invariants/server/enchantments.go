package server

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// overstay is how long after its end an enchantment may still be listed.
	overstay = 30 * time.Second
	// longestEnchantment is the longest that is timed, in seconds. Anything longer outlasts every log.
	longestEnchantment = 1e8
	// maxTimed bounds those that are followed.
	maxTimed = 2000
)

// enchantments holds what the server has put on the player.
type enchantments struct {
	timed map[wire.SpellLayer]timedEnchantment
	// firstEnd is no later than the end of any of those.
	firstEnd time.Duration
	// vitae is the spell and layer under which the player has that, if hasVitae.
	vitae    wire.SpellLayer
	hasVitae bool
}

type timedEnchantment struct {
	cause entry
	end   time.Duration
	kind  uint32
}

// followEnchantments takes any inbound message.
func (c *Client) followEnchantments(e entry) {
	if len(c.timed) > 0 && e.At > c.firstEnd+overstay {
		c.checkEnded(e.At)
	}
	switch m := e.Body.(type) {
	case *wire.PlayerDescription:
		q := &m.Qualities
		c.enchantments = enchantments{vitae: q.Vitae.ID(), hasVitae: q.Vitae != wire.Enchantment{}}
		for _, given := range slices.Concat(q.Multiplicative, q.Additive, q.Cooldowns) {
			c.enchant(e, &given)
		}
	case *wire.EnchantmentUpdate:
		for i := range m.Enchantments {
			if given := &m.Enchantments[i]; c.checkKind(e, given) {
				c.enchant(e, given)
			}
		}
	case *wire.EnchantmentRemoval:
		for _, id := range m.Spells {
			delete(c.timed, id)
			c.checkVitaeLayer(e, id)
		}
	case *wire.EnchantmentPurge:
		spared := wire.EnchantmentCooldown
		if m.OnlyBad {
			spared |= wire.EnchantmentBeneficial
		}
		maps.DeleteFunc(c.timed, func(_ wire.SpellLayer, t timedEnchantment) bool { return t.kind&spared == 0 })
	}
}

func (c *Client) enchant(e entry, given *wire.Enchantment) {
	left := given.Start + given.Duration
	switch {
	case given.ModifierType&wire.EnchantmentVitae != 0:
		c.vitae, c.hasVitae = given.ID(), true
	case given.Duration < 0:
		// A client may let a permanent entry displace the timed ones of its spell (QUA-9).
		maps.DeleteFunc(c.timed, func(id wire.SpellLayer, _ timedEnchantment) bool { return id.Spell == given.Spell })
	case left < longestEnchantment && len(c.timed) < maxTimed:
		end := e.At + time.Duration(max(left, 0)*float64(time.Second))
		if len(c.timed) == 0 {
			c.timed, c.firstEnd = map[wire.SpellLayer]timedEnchantment{}, end
		}
		c.timed[given.ID()], c.firstEnd = timedEnchantment{e, end, given.ModifierType}, min(c.firstEnd, end)
	default:
		delete(c.timed, given.ID())
	}
}

// checkKind flags an enchantment that a client cannot file under one of its three lists, and so ignores (SND-23).
func (c *Client) checkKind(e entry, given *wire.Enchantment) (isSound bool) {
	lists := given.ModifierType & (wire.EnchantmentMultiplicative | wire.EnchantmentAdditive | wire.EnchantmentCooldown)
	if bits.OnesCount32(lists)%2 == 1 {
		return true
	}
	b := c.fault(rule.EnchantmentSound, e, c.Player, "type",
		"%v gives spell %d the type 0x%X, which is not just one of multiplicative, additive and cooldown, so a client ignores it", e, given.Spell, given.ModifierType)
	b.Needs = 0
	c.report(b)
	return false
}

// checkVitaeLayer flags the removal of vitae under another layer than it has (SND-23).
func (c *Client) checkVitaeLayer(e entry, id wire.SpellLayer) {
	mayHaveVitae := c.hasVitae || c.entries == nil // without a PlayerDescription, it would have the usual layer 0
	switch {
	case id.Spell != wire.VitaeSpell || !mayHaveVitae:
	case id.Layer == c.vitae.Layer:
		c.hasVitae = false
	default:
		b := c.fault(rule.EnchantmentSound, e, c.Player, "layer", "%v removes vitae under the layer %d, but it has the layer %d, so a client keeps it", e, id.Layer, c.vitae.Layer)
		b.Needs = gap.Inbound
		c.report(b)
	}
}

// checkEnded flags each enchantment that should have been removed by the time of a message from the server (SND-25).
func (c *Client) checkEnded(now time.Duration) {
	ids := slices.SortedFunc(maps.Keys(c.timed), func(a, b wire.SpellLayer) int {
		return cmp.Or(cmp.Compare(c.timed[a].end, c.timed[b].end), cmp.Compare(a.Spell, b.Spell), cmp.Compare(a.Layer, b.Layer))
	})
	for _, id := range ids {
		t := c.timed[id]
		if c.firstEnd = t.end; now <= t.end+overstay {
			return
		}
		delete(c.timed, id)
		b := c.fault(rule.EnchantmentExpires, t.cause, c.Player, "enchantments",
			"spell %d in layer %d, from %v, ends at %.2f s, but is not removed within %v, so a client goes on showing it", id.Spell, id.Layer, t.cause, t.end.Seconds(), overstay)
		b.Needs, b.Since = gap.Inbound|gap.Timing, t.cause.At
		c.report(deliberateIfModelled(t.cause, b))
	}
}
