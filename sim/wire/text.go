package wire

import (
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const (
	// longText as a text's length says that a 32-bit length follows.
	longText = math.MaxUint16
	// wideTextMax is the most UTF-16 units that a wide text's length can state.
	wideTextMax = 0x7FFF
)

// text walks a Windows-1252 string. A character outside that set is written as '?'.
func text(c *coder, p *string) {
	n := uint32(utf8.RuneCountInString(*p))
	short := uint16(min(n, longText))
	u16(c, &short)
	if short == longText {
		u32(c, &n)
	} else {
		n = uint32(short)
	}
	switch {
	case !c.reading():
		for _, r := range *p {
			b := encodeRune(r)
			u8(c, &b)
		}
	case uint64(n) > uint64(c.left()):
		c.fail(c.pos, "text runs past the end")
	default:
		*p = decodeText(c.next(int(n)))
	}
	c.align()
}

// decodeByte maps the five bytes that Windows-1252 leaves undefined to the
// same code points, so that any text round-trips.
func decodeByte(b byte) rune {
	if r := charmap.Windows1252.DecodeByte(b); r != utf8.RuneError {
		return r
	}
	return rune(b)
}

func encodeRune(r rune) byte {
	if r <= math.MaxUint8 && decodeByte(byte(r)) == r {
		return byte(r)
	}
	if b, ok := charmap.Windows1252.EncodeRune(r); ok && r != utf8.RuneError {
		return b
	}
	return '?'
}

func decodeText(data []byte) string {
	var s strings.Builder
	s.Grow(len(data))
	for _, b := range data {
		if b < utf8.RuneSelf {
			s.WriteByte(b)
		} else {
			s.WriteRune(decodeByte(b))
		}
	}
	return s.String()
}

// wideText walks UTF-16 units behind a length of one or two bytes.
func wideText(c *coder, p *WideText) {
	n := min(len(*p), wideTextMax)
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
