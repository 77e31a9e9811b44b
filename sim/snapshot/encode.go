package snapshot

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/acreplay/acreplay/sim/wire"
)

// encode appends the runs of the value at v, and then its parts.
func (p *plan) encode(dst []byte, v unsafe.Pointer) []byte {
	n := len(dst)
	dst = slices.Grow(dst, p.flat)[:n+p.flat]
	for _, r := range p.runs {
		n += copy(dst[n:], bytesAt(unsafe.Add(v, r.offset), r.size))
	}
	for i := range p.parts {
		part := &p.parts[i]
		switch at := unsafe.Add(v, part.offset); part.kind {
		case stringPart:
			s := *(*string)(at)
			dst = append(binary.AppendUvarint(dst, uint64(len(s))), s...)
		case slicePart:
			s := (*sliceHeader)(at)
			if dst = binary.AppendUvarint(dst, uint64(s.len)); s.len > 0 {
				dst = part.elem.encodeAll(dst, s)
			}
		case pointerPart:
			if target := *(*unsafe.Pointer)(at); target == nil {
				dst = append(dst, 0)
			} else {
				dst = part.elem.encode(append(dst, 1), target)
			}
		case messagePart:
			dst = appendMessage(dst, *(**wire.Message)(at))
		default:
		}
	}
	return dst
}

func (p *plan) encodeAll(dst []byte, s *sliceHeader) []byte {
	if p.dense() {
		return append(dst, bytesAt(s.data, uintptr(s.len)*p.size)...)
	}
	for i := range s.len {
		dst = p.encode(dst, s.at(i, p))
	}
	return dst
}

// appendMessage writes a length, the direction as one byte, and the message's bytes.
func appendMessage(dst []byte, m *wire.Message) []byte {
	if m == nil {
		return append(dst, 0)
	}
	return m.Append(append(binary.AppendUvarint(dst, uint64(1+m.Len())), byte(m.Dir)))
}
