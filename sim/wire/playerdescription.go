package wire

// PlayerDescription gives the player's properties, main pack and equipment at
// login. Its zero value encodes as the smallest valid payload.
type PlayerDescription struct {
	Properties Properties
	Qualities  Qualities
	Options    PlayerOptions
	Inventory  []Content
	Equipment  []Placement
}

// NewPlayerDescription returns one with the parts that ACE always writes, which
// real parsers count on: attributes, skills, eight spell bars, filters and more options (VRD-8).
func NewPlayerDescription() *PlayerDescription {
	const (
		creature               = 10
		attributesAndSkills    = 0x3
		barsFiltersAndOptions2 = 0x460
		everyFilter            = 0x3FFF
	)
	m := &PlayerDescription{
		Properties: Properties{WeenieType: creature},
		Qualities:  Qualities{Flags: attributesAndSkills, HasHealth: 1, Skills: Table[Skill]{Buckets: 32}},
		Options:    PlayerOptions{Flags: barsFiltersAndOptions2, SpellFilters: everyFilter},
	}
	for i := range m.Qualities.Attributes[:FirstVital] {
		m.Qualities.Attributes[i].Start = 100
	}
	for i := FirstVital; i < len(m.Qualities.Attributes); i++ {
		m.Qualities.Attributes[i].Current = 50
	}
	return m
}

func (m *PlayerDescription) code(c *coder) {
	m.Properties.walk(c)
	m.Qualities.walk(c)
	m.Options.walk(c)
	list(c, &m.Inventory, 8, (*Content).walk)
	list(c, &m.Equipment, 12, (*Placement).walk)
}

func (m *PlayerDescription) spell(l *line) {
	if l.asACE {
		*m = *NewPlayerDescription()
	}
	spellContents(l, &m.Inventory)
	listField(l, "equipment", &m.Equipment, asPlacement)
}

const (
	propertiesHaveStrings uint32 = 0x10
	optionsHaveFilters    uint32 = 0x20
	optionsHaveTimeFormat uint32 = 0x80
	optionsHaveStrings    uint32 = 0x8 // of TableFlags
	qualitiesKnown        uint32 = 0x303

	enchantmentSize = 60
	titleTyped      = 1
	// optionDepthMax limits the nesting of options. Real ones are three deep.
	optionDepthMax = 16
)

// FirstVital is the index of health in Qualities.Attributes.
const FirstVital = 6

// Properties holds the player's property tables.
type Properties struct {
	Flags, WeenieType uint32
	Ints              Table[int32]
	Int64s            Table[int64]
	Bools             Table[uint32]
	Floats            Table[float64]
	Strings           Table[string]
	DataIDs           Table[uint32]
	GUIDs             Table[GUID]
	Positions         Table[Position]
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

// Qualities holds the player's attributes, skills, spells and enchantments.
type Qualities struct {
	Flags, HasHealth uint32
	AttributeFlags   uint32
	// Attributes are strength, endurance, quickness, coordination, focus and
	// self, then the vitals: health, stamina and mana.
	Attributes                          [9]Attribute
	Skills                              Table[Skill]
	Spells                              Table[float32]
	EnchantmentFlags                    uint32
	Multiplicative, Additive, Cooldowns []Enchantment
	Vitae                               Enchantment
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

// HasAttribute reports whether the description gives the attribute or vital with an index in Attributes.
func (q *Qualities) HasAttribute(index int) bool {
	return q.AttributeFlags&(1<<index) != 0 || q.Attributes[index] != Attribute{}
}

func (q *Qualities) walkAttributes(c *coder) {
	f := c.flags(&q.AttributeFlags)
	for i := range q.Attributes {
		a := &q.Attributes[i]
		if f.has(1<<i, *a != Attribute{}) {
			a.walk(c, i >= FirstVital)
		}
	}
	f.close()
}

// Attribute is one attribute or vital. Only a vital has Current.
type Attribute struct{ Ranks, Start, Experience, Current uint32 }

func (a *Attribute) walk(c *coder, isVital bool) {
	u32(c, &a.Ranks)
	u32(c, &a.Start)
	u32(c, &a.Experience)
	if isVital {
		u32(c, &a.Current)
	}
}

// Skill is the player's standing in one skill.
type Skill struct {
	Ranks, Adjust                           uint16
	Training, Experience, Start, Resistance uint32
	LastUsed                                float64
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

// Enchantment is a spell in effect. Set is on the wire only if HasSet is not 0.
type Enchantment struct {
	Spell, Layer, Category, HasSet uint16
	Power                          uint32
	Start, Duration                float64
	Caster                         GUID
	DegradeModifier, DegradeLimit  float32
	LastDegraded                   float64
	ModifierType, Key              uint32
	Value                          float32
	Set                            uint32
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

func walkEnchantments(f *flagWord, bit uint32, p *[]Enchantment) {
	if f.has(bit, len(*p) > 0) {
		list(f.c, p, enchantmentSize, (*Enchantment).walk)
	}
}
