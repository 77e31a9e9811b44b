package wire

import (
	"fmt"
	"math"
)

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
	opt32(&f, optionsHaveFilters, &o.SpellFilters)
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

// Shortcut is one slot of the shortcut bar.
type Shortcut struct {
	Index  int32
	Object GUID
	Spell  uint32
}

func (s *Shortcut) walk(c *coder) {
	u32(c, &s.Index)
	u32(c, &s.Object)
	u32(c, &s.Spell)
}

// Bag is a set of window settings.
type Bag struct {
	Buckets uint8
	Options []Option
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

// Option is one window setting. Its Key decides which other fields are in use.
type Option struct {
	Key uint32
	// Bag holds nested options; a list of them has no Buckets.
	Bag Bag
	// Value holds the bits of a number.
	Value uint64
	Title WindowTitle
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

// WindowTitle is a text typed by the player if Source is 1, else a string's id and table.
type WindowTitle struct {
	Source    uint8
	Text      WideText
	ID, Table uint32
	Unknown   uint32
	Trailer   [2]uint8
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

// SampleWindows returns window settings with an option of each kind.
func SampleWindows() Bag {
	window := Bag{Buckets: 1, Options: []Option{
		{Key: optionTextTypes, Value: 1}, {Key: optionX, Value: 8}, {Key: optionVisible, Value: 1},
		{Key: optionTitle, Title: WindowTitle{ID: 1, Table: 0x23000001}},
	}}
	return Bag{Buckets: 1, Options: []Option{{Key: optionList, Bag: Bag{Options: []Option{{Key: optionBag, Bag: window}}}}}}
}
