package wire

import (
	"math"

	fuzz "github.com/google/gofuzz"
	"pgregory.net/rapid"
)

// marker is in every text that a filled body has, apart from the names of objects.
const marker = "qzsecret"

// drawMessage draws a message of any modelled kind, whose body holds only what the wire can carry.
func drawMessage(t *rapid.T) *Message {
	return filled(rapid.IntRange(0, len(makers)-1).Draw(t, "kind"), rapid.Int64().Draw(t, "seed"))
}

func filled(kind int, seed int64) *Message {
	f := fuzz.NewWithSeed(seed).NilChance(0.3).NumElements(1, 3).
		Funcs(fillValues...).Funcs(fillDescriptions...).Funcs(fillMotions...).Funcs(fillPlayer...).Funcs(fillExchanges...).Funcs(fillQualities...)
	body := makers[kind]().Body
	f.Fuzz(body)
	var recipient GUID
	var sequence uint32
	f.Fuzz(&recipient)
	f.Fuzz(&sequence)
	m := Build(body, recipient, sequence)
	return &m
}

func oneOf[T any](c fuzz.Continue, values ...T) T { return values[c.Intn(len(values))] }

func packable(c fuzz.Continue, base uint32) uint32 {
	return base + oneOf(c, 0, 0x3FFF, 0x4000, 0x7FFF, 0x8000, c.Uint32()>>2)
}

var fillValues = []any{
	func(f *float32, c fuzz.Continue) {
		*f = math.Float32frombits(oneOf(c, 0, 0, 0x3F800000, 0x80000000, 0x7F800000, 0x7FC00001, c.Uint32()))
	},
	func(f *float64, c fuzz.Continue) {
		*f = math.Float64frombits(oneOf(c, 0, 1<<63, 0x7FF8000000000001, c.Uint64()))
	},
	func(g *GUID, c fuzz.Continue) { *g = oneOf[GUID](c, 0, 0x50000001, 0x80000001, 0x80000002) },
	func(n *uint32, c fuzz.Continue) { *n = oneOf(c, 0, 0, uint32(c.Intn(64)), c.Uint32()) },
	func(s *string, c fuzz.Continue) {
		*s = oneOf(c, "", marker, marker+"é", marker+"€\u0081", marker+` "=`)
	},
	func(m *PropertyInt, c fuzz.Continue) {
		private := m.Private
		c.FuzzNoCustom(m)
		if m.Private = private; private {
			m.Object = 0
		}
	},
	func(m *PropertyGUID, c fuzz.Continue) {
		private := m.Private
		c.FuzzNoCustom(m)
		if m.Private = private; private {
			m.Object = 0
		}
	},
}

var fillDescriptions = []any{
	func(d *ObjDesc, c fuzz.Continue) {
		d.RetailPacking = c.RandBool()
		for range c.Intn(3) {
			d.Palette = packable(c, basePalette)
			d.Subpalettes = append(d.Subpalettes, Subpalette{packable(c, basePalette), uint8(c.Int()), uint8(c.Int())})
		}
		for range c.Intn(3) {
			d.Textures = append(d.Textures, TextureChange{uint8(c.Int()), packable(c, baseTexture), packable(c, baseTexture)})
		}
		for range c.Intn(3) {
			d.Parts = append(d.Parts, PartChange{uint8(c.Int()), packable(c, baseMesh)})
		}
	},
	func(d *PhysicsDesc, c fuzz.Continue) {
		c.FuzzNoCustom(d)
		if c.RandBool() {
			d.Movement, d.Autonomous = nil, 0
		}
		if d.Movement != nil || d.Flags&physicsHasMovement != 0 {
			d.Placement = 0
		}
		if d.Position.Cell == 0 || c.RandBool() {
			d.Position = Position{}
		}
	},
	func(d *WeenieDesc, c fuzz.Continue) {
		c.FuzzNoCustom(d)
		d.Name, d.PluralName = oneOf(c, "", "Bow", "Épée\x1b[2J"), oneOf(c, "", "Bows")
		d.Class, d.Icon = packable(c, 0), packable(c, baseIcon)
		d.IconOverlay, d.IconUnderlay = packable(c, baseIcon), packable(c, baseIcon)
		d.Behavior |= BehaviorHasFlags2
		if d.House == nil {
			d.Flags &^= 0x4000000
		}
	},
}

var fillMotions = []any{
	func(a *Action, c fuzz.Continue) {
		c.FuzzNoCustom(a)
		a.Stamp >>= 1
	},
	func(b *MovementBody, c fuzz.Continue) {
		var all MovementBody
		c.FuzzNoCustom(&all)
		*b = MovementBody{Type: oneOf[MovementType](c, 0, 0, 6, 7, 8, 9, 3), Options: all.Options, Stance: all.Stance}
		switch b.Type {
		case Interpreted:
			b.State, b.Target = all.State, all.Target
			if b.Target != 0 {
				b.Options |= OptionSticky
			}
		case MoveToObject, MoveToPosition:
			b.Cell, b.Origin, b.Params, b.RunRate = all.Cell, all.Origin, all.Params, all.RunRate
		case TurnToObject, TurnToHeading:
			b.Params = MoveParams{Flags: all.Params.Flags, Speed: all.Params.Speed, Heading: all.Params.Heading}
		}
		if b.Type == MoveToObject || b.Type == TurnToObject {
			b.Target = all.Target
		}
		if b.Type == TurnToObject {
			b.Heading = all.Heading
		}
	},
	func(m *Jump, c fuzz.Continue) {
		c.FuzzNoCustom(m)
		if m.Form %= 3; m.Form != JumpRetail {
			m.Position = Position{}
		}
		if m.Form != JumpPadded {
			m.Padding = [2]uint32{}
		}
	},
}

var fillPlayer = []any{
	func(q *Qualities, c fuzz.Continue) {
		c.FuzzNoCustom(q)
		q.Flags |= 0x201
		for i := range FirstVital {
			q.Attributes[i].Current = 0
		}
	},
	func(e *Enchantment, c fuzz.Continue) {
		c.FuzzNoCustom(e)
		if e.Spell |= 1; e.HasSet == 0 || c.RandBool() {
			e.HasSet, e.Set = 0, 0
		}
	},
	func(o *PlayerOptions, c fuzz.Continue) {
		c.FuzzNoCustom(o)
		o.Flags |= 0x300
		if o.Flags&0x4 != 0 {
			clear(o.SpellBars[5:])
		} else if o.Flags&0x10 != 0 {
			clear(o.SpellBars[7:])
		}
	},
	func(b *Bag, c fuzz.Continue) { *b = fillBag(c, 3) },
}

func fillBag(c fuzz.Continue, depth int) Bag {
	typed := WindowTitle{Source: titleTyped, Unknown: c.Uint32()}
	for range oneOf(c, 1, 20) {
		for _, r := range marker {
			typed.Text = append(typed.Text, uint16(r))
		}
	}
	var bag Bag
	for range c.Intn(depth + 1) {
		bag.Options = append(bag.Options, oneOf(c,
			Option{Key: optionBag, Bag: fillBag(c, depth-1)},
			Option{Key: optionList, Bag: fillBag(c, depth-1)},
			Option{Key: optionTextTypes, Value: c.Uint64()},
			Option{Key: oneOf(c, optionOpacity, optionX, optionHeight), Value: uint64(c.Uint32())},
			Option{Key: optionVisible, Value: 1},
			Option{Key: optionTitle, Title: typed},
			Option{Key: optionTitle, Title: WindowTitle{ID: c.Uint32(), Table: 2, Trailer: [2]uint8{1, 2}}},
		))
	}
	return bag
}

var fillExchanges = []any{
	func(w *Ware, c fuzz.Continue) {
		c.FuzzNoCustom(w)
		w.Amount >>= 32 - wareAmountBits
	},
	func(m *VendorInfo, c fuzz.Continue) {
		c.FuzzNoCustom(m)
		m.CurrencyName = oneOf(c, "", "Tokens") // the name of an item
		for i := range m.Wares {
			if m.Wares[i].Weenie == nil {
				m.Wares[i].Weenie = new(WeenieDesc)
				c.Fuzz(m.Wares[i].Weenie)
			}
		}
	},
	func(m *Buy, c fuzz.Continue) {
		c.FuzzNoCustom(m)
		undescribe(m.Wares)
	},
	func(m *Sell, c fuzz.Continue) {
		c.FuzzNoCustom(m)
		undescribe(m.Wares)
	},
	func(m *AcceptOffer, c fuzz.Continue) {
		if c.FuzzNoCustom(m); !m.HasLists {
			m.Own, m.Partners = nil, nil
		}
	},
	func(m *AddToTrade, c fuzz.Continue) {
		if c.FuzzNoCustom(m); m.LacksSlot {
			m.Slot = 0
		}
	},
	func(*TradeCommand, fuzz.Continue) {},
	func(m *TradeNotice, c fuzz.Continue) { c.Fuzz(&m.Actor) },
}

func undescribe(wares []Ware) {
	for i := range wares {
		wares[i].Weenie = nil
	}
}

// fillQualities leaves each body the variant that it is, and fills only what that variant sends.
var fillQualities = []any{
	func(m *QualityUpdate, c fuzz.Continue) {
		c.Fuzz(&m.Stamp)
		if c.Fuzz(&m.Key); !m.Private {
			c.Fuzz(&m.Object)
		}
		switch {
		case m.Form == FormRemove:
		case m.Form != FormWhole || m.Type == QualityBool || m.Type == QualityDataID:
			m.Number = int64(c.Uint32())
		case m.Type == QualitySkill:
			c.Fuzz(&m.Skill)
			m.Skill.Adjust = 1
		default:
			c.Fuzz(map[QualityType]any{
				QualityInt64: &m.Number, QualityFloat: &m.Real, QualityString: &m.Text, QualityPosition: &m.Position,
				QualityAttribute: &m.Attribute.Ranks, QualityVital: &m.Attribute,
			}[m.Type])
		}
	},
	func(m *SpellbookChange, c fuzz.Continue) { c.Fuzz(&m.SpellLayer) },
	func(m *EnchantmentUpdate, c fuzz.Continue) { fillOneOrList(c, m.IsList, &m.Enchantments) },
	func(m *EnchantmentRemoval, c fuzz.Continue) { fillOneOrList(c, m.IsList, &m.Spells) },
	func(m *CastSpell, c fuzz.Continue) {
		if c.Fuzz(&m.Spell); m.IsTargeted {
			c.Fuzz(&m.Target)
		}
	},
}

func fillOneOrList[T any](c fuzz.Continue, isList bool, items *[]T) {
	if isList {
		c.Fuzz(items)
		return
	}
	*items = make([]T, 1)
	c.Fuzz(&(*items)[0])
}
