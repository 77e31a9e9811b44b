package schema

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const (
	// LongText as a text's length says that a 32-bit length follows.
	LongText = math.MaxUint16
	// WideTextMax is the most UTF-16 units that a wide text's length can state.
	WideTextMax = 0x7FFF
)

// decodeByte maps the five bytes that Windows-1252 leaves undefined to the
// same code points, so that any text round-trips.
func decodeByte(b byte) rune {
	if r := charmap.Windows1252.DecodeByte(b); r != utf8.RuneError {
		return r
	}
	return rune(b)
}

// EncodeRune returns a character's byte in Windows-1252, or '?' if it has none.
func EncodeRune(r rune) byte {
	if r <= math.MaxUint8 && decodeByte(byte(r)) == r {
		return byte(r)
	}
	if b, ok := charmap.Windows1252.EncodeRune(r); ok && r != utf8.RuneError {
		return b
	}
	return '?'
}

// DecodeText turns Windows-1252 into UTF-8.
func DecodeText(data []byte) string {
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

func decodeWideText(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
