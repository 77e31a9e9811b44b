package marker

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// read is one way to take a number from a message.
type read struct {
	from, size           int
	isFloat, isBigEndian bool
}

func (r read) to() int { return r.from + r.size }

func (r read) spelling(message []byte) spelling {
	var data [8]byte
	if copy(data[:], message[r.from:r.to()]); r.isBigEndian {
		slices.Reverse(data[:r.size])
	}
	switch bits := binary.LittleEndian.Uint64(data[:]); {
	case !r.isFloat:
		return integer(bits, r.size)
	case r.size == 4:
		return float(float64(math.Float32frombits(uint32(bits))))
	default:
		return float(math.Float64frombits(bits))
	}
}

// explain finds the read that gives a token that left the dump from the message before, and one that entered from the message after.
// A read that takes only zeros from beyond the field comes last, since one within the field may give the same.
func explain(c change, l *leaf, before, after []byte) (read, bool) {
	var crossing, within, intoZeros []read
	if l.Field.Type <= schema.Float && l.Size > 1 && l.values == nil {
		within = append(within, read{from: l.Offset, size: l.Size, isBigEndian: true})
	}
	for _, size := range []int{8, 4, 2, 1} {
		for from := max(0, l.Offset-size+1); from < l.Offset+l.Size && from+size <= len(before); from++ {
			reads := []read{{from: from, size: size}}
			if size >= 4 {
				reads = append(reads, read{from: from, size: size, isFloat: true})
			}
			beyond := slices.Concat(before[min(from, l.Offset):l.Offset], before[min(from+size, l.Offset+l.Size):from+size])
			switch {
			case len(beyond) == 0:
				within = append(within, reads...)
			case slices.Max(beyond) == 0:
				intoZeros = append(reads, intoZeros...)
			default:
				crossing = append(reads, crossing...) // the narrowest first
			}
		}
	}
	for _, r := range slices.Concat(crossing, within, intoZeros) {
		if _, fits := c.shows(r.spelling(before), r.spelling(after)); fits {
			return r, true
		}
	}
	return read{}, false
}

// relativeTo tells of a read by where it lies from a field's start, which is the same in each kind that has the field.
func (r read) relativeTo(l *leaf) string {
	text := fmt.Sprintf("an integer of %s", words.Count(r.size, "byte"))
	switch {
	case r.isFloat:
		text = fmt.Sprintf("an f%d", 8*r.size)
	case r.isBigEndian:
		text += ", big-endian,"
	}
	switch {
	case r.from < l.Offset:
		return fmt.Sprintf("%s that begins %s before it", text, words.Count(l.Offset-r.from, "byte"))
	case r.from > l.Offset:
		return fmt.Sprintf("%s that begins %s into it", text, words.Count(r.from-l.Offset, "byte"))
	}
	return text + " there"
}

// extent names a field's type.
func extent(l *leaf) string {
	switch bits := 8 * l.Size; l.Field.Type {
	case schema.Unsigned:
		return fmt.Sprintf("a u%d", bits)
	case schema.Signed:
		return fmt.Sprintf("an i%d", bits)
	case schema.Float:
		return fmt.Sprintf("an f%d", bits)
	case schema.Packed:
		return "a packed number of " + words.Count(l.Size, "byte")
	default:
		return "a text"
	}
}
