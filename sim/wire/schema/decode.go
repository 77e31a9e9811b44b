package schema

import (
	"encoding/binary"
	"fmt"
)

// Decode reads the payload that begins at start in a whole message, and returns where it ends.
func (l *Layout) Decode(message []byte, start int) (fields *Value, end int, err error) {
	d := decoder{data: message, pos: start}
	fields = new(Value)
	if d.field(&l.root, nil, fields); d.err != nil {
		return nil, 0, d.err
	}
	return fields, d.pos, nil
}

// Scan is Decode without making any value. It reports whether a private field holds anything.
func (l *Layout) Scan(message []byte, start int) (end int, holdsPrivate bool, err error) {
	d := decoder{data: message, pos: start}
	d.field(&l.root, nil, nil)
	return d.pos, d.holdsPrivate, d.err
}

// decoder reads one message. After an error every read gives zero.
type decoder struct {
	data         []byte
	pos, depth   int
	holdsPrivate bool
	err          error
}

// fail stops the reading. A cause never holds a value from the payload, which may be private.
func (d *decoder) fail(cause string) {
	if d.err == nil {
		d.err = fmt.Errorf("field at byte %d: %s", d.pos, cause)
	}
	d.pos = len(d.data)
}

func (d *decoder) left() int { return len(d.data) - d.pos }

func (d *decoder) take(n uint64) []byte {
	if n > uint64(d.left()) {
		d.fail("it runs past the end")
		return nil
	}
	d.pos += int(n)
	return d.data[d.pos-int(n) : d.pos]
}

func (d *decoder) number(size int) uint64 {
	var bytes [8]byte
	copy(bytes[:], d.take(uint64(size)))
	return binary.LittleEndian.Uint64(bytes[:])
}

// pad skips to a multiple of four bytes. Senders may leave the padding off the very end.
func (d *decoder) pad() { d.pos += min(-d.pos&3, d.left()) }

// field reads one field into v, which may be nil. slots belongs to the struct that it is in.
func (d *decoder) field(f *Field, slots []uint64, v *Value) {
	start := d.pos
	var number uint64
	var text []byte
	switch f.Type {
	case Unsigned, Signed, Float:
		number = d.number(f.Size)
	case Packed:
		number = d.packed(f)
	case Text, WideText, Bytes:
		text = d.text(f, slots)
	case Pad:
		d.pad()
	case Length:
		number = d.number(4)
		number -= uint64(d.left())
	default:
		if d.depth++; d.depth > depthMax {
			d.fail(fmt.Sprintf("fields nest deeper than limit %d", depthMax))
			return
		}
		number = d.items(f, slots, v)
		d.depth--
	}
	if f.slot > 0 {
		slots[f.slot-1] = number
	}
	d.holdsPrivate = d.holdsPrivate || f.IsPrivate && (number != 0 || len(text) > 0)
	if v == nil {
		return
	}
	v.Field, v.Number, v.Offset, v.Size = f, number, start, d.pos-start
	v.isLong = f.Type == Packed && v.Size == 4
	switch f.Type {
	case Text:
		v.Text = DecodeText(text)
	case WideText:
		v.Text = decodeWideText(text)
	default:
		v.Text = string(text)
	}
}

const packedIsLong = 0x8000

func (d *decoder) packed(f *Field) uint64 {
	n := d.number(2)
	if n&packedIsLong != 0 {
		n = (n&^packedIsLong)<<16 | d.number(2)
	}
	return n + uint64(f.Base)
}

const wideIsLong = 0x80

func (d *decoder) text(f *Field, slots []uint64) []byte {
	switch {
	case f.Type == Text:
		n := d.number(2)
		if n == LongText {
			n = d.number(4)
		}
		text := d.take(n)
		d.pad()
		return text
	case f.Type == WideText:
		n := d.number(1)
		if n&wideIsLong != 0 {
			n = (n&^wideIsLong)<<8 | d.number(1)
		}
		return d.take(2 * n)
	case f.count != nil:
		return d.take(uint64(f.count.count(slots)))
	}
	return d.take(uint64(d.left()))
}

// next adds an item to v, and returns it. It returns nil for a nil v. coming is about how many are yet to be added, with this one.
func (v *Value) next(coming int) *Value {
	const mostReserved = 16 // a count may be false
	if v == nil {
		return nil
	}
	if v.Items == nil {
		v.Items = make([]Value, 0, min(coming, mostReserved))
	}
	v.Items = append(v.Items, Value{})
	return &v.Items[len(v.Items)-1]
}

// items reads a field that holds others, and returns its own number.
func (d *decoder) items(f *Field, slots []uint64, v *Value) (number uint64) {
	var count uint64
	switch {
	case f.Type == Struct:
		var own [slotsMax]uint64
		d.steps(f.members.steps, own[:], v)
	case f.Type == Block:
		return d.block(f, v)
	case f.Type == Runs:
		for total := uint32(d.number(4)); total != 0 && d.err == nil; {
			at := d.pos
			if d.field(f.Item, nil, v.next(1)); d.err == nil {
				total -= runLength(binary.LittleEndian.Uint32(d.data[at:]))
			}
		}
	case f.Type == Optional:
		count = uint64(min(d.left(), 1))
	case f.Type == Table:
		count = d.number(2)
		number = d.number(2)
	case f.count != nil:
		count = uint64(f.count.count(slots))
	default:
		count = d.number(4)
	}
	if count > uint64(d.left()) {
		d.fail(fmt.Sprintf("count is more than the %d bytes left can hold", d.left()))
	}
	for ; count > 0 && d.err == nil; count-- {
		d.field(f.Item, nil, v.next(int(count)))
	}
	return number
}

// runLength returns how many numbers an item of Runs stands for.
func runLength(item uint32) uint32 {
	if int32(item) < 0 {
		return -item - 1
	}
	return 1
}

func (d *decoder) block(f *Field, v *Value) uint64 {
	length := d.number(4)
	start, whole := d.pos, d.data
	if d.take(length); length == 0 || d.err != nil {
		return 0
	}
	d.data, d.pos = whole[:d.pos], start
	d.field(f.Item, nil, v.next(1))
	d.data, d.pos = whole, len(d.data)
	return length
}

func (d *decoder) steps(steps []step, slots []uint64, v *Value) {
	for i := 0; i < len(steps) && d.err == nil; i++ {
		if s := &steps[i]; s.field != nil {
			d.field(s.field, slots, v.next(len(steps)-i))
		} else {
			d.steps(s.taken(slots), slots, v)
		}
	}
}
