package wire

// Bits of an Enchantment's ModifierType (QUA-9 to QUA-11).
const (
	EnchantmentMultiplicative uint32 = 0x4000
	EnchantmentAdditive       uint32 = 0x8000
	EnchantmentVitae          uint32 = 0x800000
	EnchantmentCooldown       uint32 = 0x1000000
	EnchantmentBeneficial     uint32 = 0x2000000
)

// VitaeSpell is the spell of vitae, and FirstCooldown that of the cooldown with the id 0 (QUA-10).
const (
	VitaeSpell    = 666
	FirstCooldown = 0x8000
)

// SpellLayer identifies an enchantment (QUA-9).
type SpellLayer struct{ Spell, Layer uint16 }

func (s *SpellLayer) walk(c *coder) {
	u16(c, &s.Spell)
	u16(c, &s.Layer)
}

// ID returns the spell and the layer of e.
func (e *Enchantment) ID() SpellLayer { return SpellLayer{e.Spell, e.Layer} }

// SpellbookChange adds a spell to the spellbook, or with Forgets takes it out. The layer means nothing.
type SpellbookChange struct {
	Forgets bool
	SpellLayer
}

func (m *SpellbookChange) opcode() uint32 { return either(m.Forgets, 0x01A8, 0x02C1) }

func (m *SpellbookChange) code(c *coder) { m.walk(c) }

// EnchantmentUpdate adds or replaces enchantments. Unless IsList, it holds exactly one.
type EnchantmentUpdate struct {
	IsList       bool
	Enchantments []Enchantment
}

func (m *EnchantmentUpdate) opcode() uint32 { return either(m.IsList, 0x02C4, 0x02C2) }

func (m *EnchantmentUpdate) code(c *coder) {
	oneOrList(c, m.IsList, &m.Enchantments, enchantmentSize, (*Enchantment).walk)
}

// EnchantmentRemoval removes or dispels enchantments. Unless IsList, it names exactly one.
type EnchantmentRemoval struct {
	IsList, Dispels bool
	Spells          []SpellLayer
}

func (m *EnchantmentRemoval) opcode() uint32 {
	return either(m.Dispels, either(m.IsList, 0x02C8, 0x02C7), either(m.IsList, 0x02C5, 0x02C3))
}

func (m *EnchantmentRemoval) code(c *coder) { oneOrList(c, m.IsList, &m.Spells, 4, (*SpellLayer).walk) }

// EnchantmentPurge removes the timed enchantments, or with OnlyBad those of them that are not beneficial (QUA-11).
type EnchantmentPurge struct{ OnlyBad bool }

func (m *EnchantmentPurge) opcode() uint32 { return either(m.OnlyBad, 0x0312, 0x02C6) }

// CastSpell asks to cast a spell. Only if IsTargeted does it have a Target.
type CastSpell struct {
	IsTargeted bool
	Target     GUID
	Spell      uint32
}

func (m *CastSpell) opcode() uint32 { return either(m.IsTargeted, 0x004A, 0x0048) }

func (m *CastSpell) code(c *coder) {
	if m.IsTargeted {
		u32(c, &m.Target)
	}
	u32(c, &m.Spell)
}

func either(condition bool, ifTrue, ifFalse uint32) uint32 {
	if condition {
		return ifTrue
	}
	return ifFalse
}

// oneOrList walks a list, or else its first item with no count. An empty list is then written as one item of zeros.
func oneOrList[T any](c *coder, isList bool, p *[]T, size int, item func(*T, *coder)) {
	switch {
	case isList:
		list(c, p, size, item)
	case c.reading():
		*p = make([]T, 1)
		item(&(*p)[0], c)
	case len(*p) == 0:
		item(new(T), c)
	default:
		item(&(*p)[0], c)
	}
}
