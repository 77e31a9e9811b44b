package wire

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

// text walks a Windows-1252 string. A character outside that set is written as '?'.
func text(c *coder, p *string) {
	n := uint32(utf8.RuneCountInString(*p))
	short := uint16(min(n, schema.LongText))
	u16(c, &short)
	if short == schema.LongText {
		u32(c, &n)
	} else {
		n = uint32(short)
	}
	switch {
	case !c.reading():
		for _, r := range *p {
			b := schema.EncodeRune(r)
			u8(c, &b)
		}
	case uint64(n) > uint64(c.left()):
		c.fail(c.pos, "text runs past the end")
	default:
		*p = schema.DecodeText(c.next(int(n)))
	}
	c.align()
}

// wideText walks UTF-16 units behind a length of one or two bytes.
func wideText(c *coder, p *WideText) {
	n := min(len(*p), schema.WideTextMax)
	first, second := uint8(n), uint8(n)
	if n > 0x7F {
		first = 0x80 | uint8(n>>8)
	}
	u8(c, &first)
	n = int(first)
	if first&0x80 != 0 {
		u8(c, &second)
		n = (n&0x7F)<<8 | int(second)
	}
	units := sized(c, (*[]uint16)(p), uint32(n), 2)
	for i := range units {
		u16(c, &units[i])
	}
}

// WideText is UTF-16 as sent, which need not be well formed.
type WideText []uint16

// String returns t as UTF-8.
func (t WideText) String() string { return string(utf16.Decode(t)) }
