package schema

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// Append appends the payload to dst, which ends with the first start bytes of its message. It notes in each value where that lies.
func (v *Value) Append(dst []byte, start int) []byte {
	e := encoder{data: dst, origin: len(dst) - start}
	e.value(v)
	for _, length := range e.lengths {
		e.patch(length.Offset, uint64(e.pos()-length.Offset-4)+length.Number)
	}
	return e.data
}

type encoder struct {
	data []byte
	// origin is where the message begins in data.
	origin int
	// lengths holds the fields that are filled in last.
	lengths []*Value
}

func (e *encoder) pos() int { return len(e.data) - e.origin }

func (e *encoder) number(n uint64, size int) {
	e.data = binary.LittleEndian.AppendUint64(e.data, n)[:len(e.data)+size]
}

func (e *encoder) patch(pos int, n uint64) {
	binary.LittleEndian.PutUint32(e.data[e.origin+pos:], uint32(n))
}

func (e *encoder) pad() { e.number(0, -e.pos()&3) }

func (e *encoder) value(v *Value) {
	v.Offset = e.pos()
	switch f := v.Field; f.Type {
	case Unsigned, Signed, Float:
		e.number(v.Number, f.Size)
	case Packed:
		e.packed(v)
	case Text:
		e.text(v.Text)
	case WideText:
		e.wideText(v.Text)
	case Bytes:
		e.data = append(e.data, v.Text...)
	case Pad:
		e.pad()
	case Length:
		e.lengths = append(e.lengths, v)
		e.number(0, 4)
	default:
		e.items(v)
	}
	v.Size = e.pos() - v.Offset
}

func (e *encoder) packed(v *Value) {
	n := (v.Number - min(v.Number, uint64(v.Field.Base))) & (packedIsLong<<16 - 1)
	if v.isLong || n >= packedIsLong {
		e.number(packedIsLong|n>>16, 2)
	}
	e.number(n, 2)
}

func (e *encoder) text(s string) {
	n := uint64(utf8.RuneCountInString(s))
	if e.number(min(n, LongText), 2); n >= LongText {
		e.number(n, 4)
	}
	for _, r := range s {
		e.data = append(e.data, EncodeRune(r))
	}
	e.pad()
}

func (e *encoder) wideText(s string) {
	units := utf16.Encode([]rune(s))
	n := uint64(min(len(units), WideTextMax))
	if n >= wideIsLong {
		e.number(wideIsLong|n>>8, 1)
	}
	e.number(n, 1)
	for _, unit := range units[:n] {
		e.number(uint64(unit), 2)
	}
}

func (e *encoder) items(v *Value) {
	switch f := v.Field; {
	case f.Type == Table:
		e.number(uint64(len(v.Items)), 2)
		e.number(v.Number, 2)
	case f.Type == Runs:
		var total uint32
		for i := range v.Items {
			total += runLength(uint32(v.Items[i].Number))
		}
		e.number(uint64(total), 4)
	case f.Type == Block, f.Type == List && f.count == nil:
		e.number(uint64(len(v.Items)), 4)
	}
	for i := range v.Items {
		e.value(&v.Items[i])
	}
	if v.Field.Type == Block {
		e.patch(v.Offset, uint64(e.pos()-v.Offset-4))
	}
}
