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

// Attribute is one attribute or vital. Only a vital has Current.
type Attribute struct{ Ranks, Start, Experience, Current uint32 }

// Skill is the player's standing in one skill.
type Skill struct {
	Ranks, Adjust                           uint16
	Training, Experience, Start, Resistance uint32
	LastUsed                                float64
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

// PlayerOptions holds the settings that the server keeps for the client.
type PlayerOptions struct {
	Flags, Options uint32
	Shortcuts      []Shortcut
	// SpellBars has 1, 5, 7 or 8 bars in use, as Flags says.
	SpellBars              [8][]uint32
	Components             Table[int32]
	SpellFilters, Options2 uint32
	TimeFormat             string
	TableFlags             uint32
	Ints                   Table[int32]
	Bools                  Table[uint32]
	Floats                 Table[float64]
	Strings                Table[string]
	WindowsVersion         uint32
	Windows                Bag
}

// Shortcut is one slot of the shortcut bar.
type Shortcut struct {
	Index  int32
	Object GUID
	Spell  uint32
}

// Bag is a set of window settings.
type Bag struct {
	Buckets uint8
	Options []Option
}

// Option is one window setting. Its Key decides which other fields are in use.
type Option struct {
	Key uint32
	// Bag holds nested options; a list of them has no Buckets.
	Bag Bag
	// Value holds the bits of a number.
	Value uint64
	Title WindowTitle
}

// WindowTitle is a text typed by the player if Source is 1, else a string's id and table.
type WindowTitle struct {
	Source    uint8
	Text      WideText
	ID, Table uint32
	Unknown   uint32
	Trailer   [2]uint8
}
