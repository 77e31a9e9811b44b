package wire

import (
	"fmt"
	"math"
)

const (
	propertiesHaveStrings uint32 = 0x10
	optionsHaveTimeFormat uint32 = 0x80
	optionsHaveStrings    uint32 = 0x8 // of TableFlags
	qualitiesKnown        uint32 = 0x303

	firstVital      = 6
	enchantmentSize = 60
	titleTyped      = 1
	// optionDepthMax limits the nesting of options. Real ones are three deep.
	optionDepthMax = 16
)

// The keys of options.
const (
	optionTextTypes     uint32 = 0x1000007F
	optionOpacity       uint32 = 0x10000080
	optionActiveOpacity uint32 = 0x10000081
	optionX             uint32 = 0x10000086
	optionY             uint32 = 0x10000087
	optionWidth         uint32 = 0x10000088
	optionHeight        uint32 = 0x10000089
	optionVisible       uint32 = 0x1000008A
	optionBag           uint32 = 0x1000008B
	optionList          uint32 = 0x1000008C
	optionTitle         uint32 = 0x1000008D
)

func (m *PlayerDescription) code(c *coder) {
	m.Properties.walk(c)
	m.Qualities.walk(c)
	m.Options.walk(c)
	list(c, &m.Inventory, 8, (*Content).walk)
	list(c, &m.Equipment, 12, (*Placement).walk)
}

func (p *Properties) walk(c *coder) {
	f := c.flags(&p.Flags)
	u32(c, &p.WeenieType)
	optTable(&f, 0x1, &p.Ints, 4, u32[int32])
	optTable(&f, 0x80, &p.Int64s, 8, u64[int64])
	optTable(&f, 0x2, &p.Bools, 4, u32[uint32])
	optTable(&f, 0x4, &p.Floats, 8, f64)
	optTable(&f, propertiesHaveStrings, &p.Strings, 2, text)
	optTable(&f, 0x8, &p.DataIDs, 4, u32[uint32])
	optTable(&f, 0x40, &p.GUIDs, 4, u32[GUID])
	optTable(&f, 0x20, &p.Positions, 32, func(c *coder, p *Position) { p.walk(c) })
	f.close()
}

func (q *Qualities) walk(c *coder) {
	f := c.flags(&q.Flags)
	if f.bits&^qualitiesKnown != 0 {
		c.fail(f.pos, "qualities of an unknown kind")
		f.bits &= qualitiesKnown
	}
	u32(c, &q.HasHealth)
	if f.has(0x1, q.Attributes != [9]Attribute{}) {
		q.walkAttributes(c)
	}
	optTable(&f, 0x2, &q.Skills, 28, walkSkill)
	optTable(&f, 0x100, &q.Spells, 4, f32)
	hasVitae := q.Vitae != Enchantment{}
	if f.has(0x200, hasVitae || len(q.Multiplicative)+len(q.Additive)+len(q.Cooldowns) > 0) {
		kinds := c.flags(&q.EnchantmentFlags)
		walkEnchantments(&kinds, 0x1, &q.Multiplicative)
		walkEnchantments(&kinds, 0x2, &q.Additive)
		walkEnchantments(&kinds, 0x8, &q.Cooldowns)
		if kinds.has(0x4, hasVitae) {
			q.Vitae.walk(c)
		}
		kinds.close()
	}
	f.close()
}

func (q *Qualities) walkAttributes(c *coder) {
	f := c.flags(&q.AttributeFlags)
	for i := range q.Attributes {
		a := &q.Attributes[i]
		if !f.has(1<<i, *a != Attribute{}) {
			continue
		}
		u32(c, &a.Ranks)
		u32(c, &a.Start)
		u32(c, &a.Experience)
		if i >= firstVital {
			u32(c, &a.Current)
		}
	}
	f.close()
}

func walkSkill(c *coder, s *Skill) {
	u16(c, &s.Ranks)
	u16(c, &s.Adjust)
	u32(c, &s.Training)
	u32(c, &s.Experience)
	u32(c, &s.Start)
	u32(c, &s.Resistance)
	f64(c, &s.LastUsed)
}

func walkEnchantments(f *flagWord, bit uint32, p *[]Enchantment) {
	if f.has(bit, len(*p) > 0) {
		list(f.c, p, enchantmentSize, (*Enchantment).walk)
	}
}

func (e *Enchantment) walk(c *coder) {
	u16(c, &e.Spell)
	u16(c, &e.Layer)
	u16(c, &e.Category)
	u16(c, &e.HasSet)
	u32(c, &e.Power)
	f64(c, &e.Start)
	f64(c, &e.Duration)
	u32(c, &e.Caster)
	f32(c, &e.DegradeModifier)
	f32(c, &e.DegradeLimit)
	f64(c, &e.LastDegraded)
	u32(c, &e.ModifierType)
	u32(c, &e.Key)
	f32(c, &e.Value)
	if e.HasSet != 0 {
		u32(c, &e.Set)
	}
}

func (o *PlayerOptions) walk(c *coder) {
	f := c.flags(&o.Flags)
	u32(c, &o.Options)
	if f.has(0x1, len(o.Shortcuts) > 0) {
		list(c, &o.Shortcuts, 12, (*Shortcut).walk)
	}
	for i := range o.spellBarCount(&f) {
		list(c, &o.SpellBars[i], 4, func(spell *uint32, c *coder) { u32(c, spell) })
	}
	optTable(&f, 0x8, &o.Components, 4, u32[int32])
	opt32(&f, 0x20, &o.SpellFilters)
	opt32(&f, 0x40, &o.Options2)
	if f.has(optionsHaveTimeFormat, o.TimeFormat != "") {
		text(c, &o.TimeFormat)
	}
	if f.has(0x100, len(o.Ints.Entries)+len(o.Bools.Entries)+len(o.Floats.Entries)+len(o.Strings.Entries) > 0) {
		tables := c.flags(&o.TableFlags)
		optTable(&tables, 0x1, &o.Ints, 4, u32[int32])
		optTable(&tables, 0x2, &o.Bools, 4, u32[uint32])
		optTable(&tables, 0x4, &o.Floats, 8, f64)
		optTable(&tables, optionsHaveStrings, &o.Strings, 2, text)
		tables.close()
	}
	if f.has(0x200, len(o.Windows.Options) > 0) {
		u32(c, &o.WindowsVersion)
		o.Windows.walk(c, 1)
	}
	f.close()
	c.align()
}

func (o *PlayerOptions) spellBarCount(f *flagWord) int {
	several := false
	for _, bar := range o.SpellBars[1:] {
		several = several || len(bar) > 0
	}
	switch {
	case f.bits&0x4 != 0:
		return 5
	case f.bits&0x10 != 0:
		return 7
	case f.has(0x400, several):
		return 8
	default:
		return 1
	}
}

func (s *Shortcut) walk(c *coder) {
	u32(c, &s.Index)
	u32(c, &s.Object)
	u32(c, &s.Spell)
}

func (b *Bag) walk(c *coder, depth int) {
	u8(c, &b.Buckets)
	n := uint8(min(len(b.Options), math.MaxUint8))
	u8(c, &n)
	b.walkOptions(c, uint32(n), depth)
}

func (b *Bag) walkOptions(c *coder, n uint32, depth int) {
	if depth > optionDepthMax && c.reading() {
		c.fail(c.pos, fmt.Sprintf("options nest deeper than limit %d", optionDepthMax))
		return
	}
	for i := range sized(c, &b.Options, n, 6) {
		if c.err == nil {
			b.Options[i].walk(c, depth)
		}
	}
}

func (o *Option) walk(c *coder, depth int) {
	start := c.pos
	u32(c, &o.Key)
	if o.Key == optionBag {
		o.Bag.walk(c, depth+1)
		return
	}
	keyAgain := o.Key
	u32(c, &keyAgain)
	value := o.Value
	switch o.Key {
	case optionList:
		n := uint32(len(o.Bag.Options))
		u32(c, &n)
		o.Bag.walkOptions(c, n, depth+1)
	case optionTextTypes:
		u64(c, &value)
	case optionOpacity, optionActiveOpacity, optionX, optionY, optionWidth, optionHeight:
		word := uint32(value)
		u32(c, &word)
		value = uint64(word)
	case optionVisible:
		visible := uint8(value)
		u8(c, &visible)
		value = uint64(visible)
	case optionTitle:
		o.Title.walk(c)
	default:
		c.fail(start, "option of an unknown kind and size")
	}
	if c.reading() {
		o.Value = value
	}
}

func (t *WindowTitle) walk(c *coder) {
	u8(c, &t.Source)
	if t.Source == titleTyped {
		wideText(c, &t.Text)
	} else {
		u32(c, &t.ID)
		u32(c, &t.Table)
	}
	u32(c, &t.Unknown)
	u8(c, &t.Trailer[0])
	u8(c, &t.Trailer[1])
}
