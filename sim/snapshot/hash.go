package snapshot

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	"github.com/acreplay/acreplay/sim/wire"
)

// HashOptions names fields, each as "package.Type.field", that a hash treats specially.
type HashOptions struct {
	// Omit holds the fields that do not count, beside those tagged `snapshot:"-"`.
	Omit []string
	// Unordered holds the slices whose order does not count. An idmap's never does.
	Unordered []string
}

// Hasher hashes values of one type. It is safe for concurrent use. The hash
// tells values apart that differ by accident; it does not resist an adversary.
type Hasher[T any] struct{ plan *plan }

// NewHasher returns a hasher for T. Naming a field that T does not have is an error.
func NewHasher[T any](o HashOptions) (*Hasher[T], error) {
	c := compiler{hashing: &o}
	p, err := c.compile(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(o.Omit, o.Unordered) {
		if !slices.Contains(c.matched, name) {
			return nil, fmt.Errorf("%v has no field %s to omit or leave unordered", reflect.TypeFor[T](), name)
		}
	}
	return &Hasher[T]{p}, nil
}

// Sum returns the hash of v.
func (h *Hasher[T]) Sum(v *T) uint64 { return h.plan.hash(0, unsafe.Pointer(v)) }

func (p *plan) hash(h uint64, v unsafe.Pointer) uint64 {
	for _, r := range p.runs {
		h = mixBytes(h, bytesAt(unsafe.Add(v, r.offset), r.size))
	}
	for i := range p.parts {
		part := &p.parts[i]
		switch at := unsafe.Add(v, part.offset); part.kind {
		case stringPart:
			s := *(*string)(at)
			h = mixBytes(h, unsafe.Slice(unsafe.StringData(s), len(s)))
		case slicePart:
			h = part.hashSlice(h, (*sliceHeader)(at))
		case pointerPart:
			if target := *(*unsafe.Pointer)(at); target == nil {
				h = mix(h, 0)
			} else {
				h = part.elem.hash(mix(h, 1), target)
			}
		case messagePart:
			if m := *(**wire.Message)(at); m == nil {
				h = mix(h, 0)
			} else {
				h = mixBytes(mix(h, 1+uint64(m.Dir)), m.Bytes())
			}
		default:
			var sum uint64
			values := (*sliceHeader)(unsafe.Add(v, part.values))
			for i, key := range *(*[]uint32)(at) {
				sum += part.elem.hash(mix(0, uint64(key)), values.at(i, part.elem))
			}
			h = mix(h, sum)
		}
	}
	return h
}

func (p *part) hashSlice(h uint64, s *sliceHeader) uint64 {
	var sum uint64
	for i := range s.len {
		if p.unordered {
			sum += p.elem.hash(0, s.at(i, p.elem))
		} else {
			sum = p.elem.hash(sum, s.at(i, p.elem))
		}
	}
	return mix(h, sum+uint64(s.len))
}

// mix folds the two halves of a 128-bit product, so that every bit of word reaches every bit of the result.
func mix(h, word uint64) uint64 {
	high, low := bits.Mul64(h^word^0xA0761D6478BD642F, 0x9E3779B97F4A7C15)
	return high ^ low
}

func mixBytes(h uint64, data []byte) uint64 {
	for ; len(data) >= 8; data = data[8:] {
		h = mix(h, binary.LittleEndian.Uint64(data))
	}
	// The leading 1 tells a last byte of 0 from none.
	last := uint64(1)
	for _, b := range data {
		last = last<<8 | uint64(b)
	}
	return mix(h, last)
}
