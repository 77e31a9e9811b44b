package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/acreplay/acreplay/sim/wire"
)

type decoder struct{ rest []byte }

func (d *decoder) take(n int) []byte {
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

// count reads a number of things that each take at least so many of the bytes left.
func (d *decoder) count(leastBytes int) (int, error) {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		return 0, errors.New("length is cut short or too large")
	}
	d.take(size)
	if n > 0 && n > uint64(len(d.rest)/leastBytes) {
		return 0, fmt.Errorf("length %d exceeds what the %d bytes left can hold", n, len(d.rest))
	}
	return int(n), nil
}

func (d *decoder) value(p *plan, v unsafe.Pointer) error {
	if len(d.rest) < p.flat {
		return fmt.Errorf("value needs %d bytes, and %d are left", p.flat, len(d.rest))
	}
	flat := d.take(p.flat)
	for _, r := range p.runs {
		flat = flat[copy(bytesAt(unsafe.Add(v, r.offset), r.size), flat):]
	}
	for _, offset := range p.bools {
		if b := *(*byte)(unsafe.Add(v, offset)); b > 1 {
			return fmt.Errorf("boolean is %d, want 0 or 1", b)
		}
	}
	for i := range p.parts {
		var err error
		part := &p.parts[i]
		switch at := unsafe.Add(v, part.offset); part.kind {
		case stringPart:
			err = d.string((*string)(at))
		case slicePart:
			err = d.slice(part, (*sliceHeader)(at))
		case pointerPart:
			err = d.pointer(part, (*unsafe.Pointer)(at))
		case messagePart:
			err = d.message((**wire.Message)(at))
		default:
			reflect.NewAt(part.typ, at).Interface().(indexed).Reindex()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) string(s *string) error {
	n, err := d.count(1)
	if text := d.take(n); *s != string(text) {
		*s = string(text)
	}
	return err
}

func (d *decoder) slice(part *part, s *sliceHeader) error {
	if len(d.rest) > 0 && d.rest[0] == 0 {
		d.rest, s.len = d.rest[1:], 0
		return nil
	}
	n, err := d.count(part.elem.leastBytes())
	if err != nil {
		return err
	}
	if n > s.cap {
		// Growing from the full capacity keeps the buffers of the spare elements too.
		s.len = s.cap
		reflect.NewAt(part.typ, unsafe.Pointer(s)).Elem().Grow(n - s.cap)
	}
	s.len = n
	if part.elem.dense() {
		copy(bytesAt(s.data, uintptr(n)*part.elem.size), d.take(n*part.elem.flat))
		return nil
	}
	for i := 0; i < n && err == nil; i++ {
		err = d.value(part.elem, s.at(i, part.elem))
	}
	return err
}

func (d *decoder) pointer(part *part, target *unsafe.Pointer) error {
	if len(d.rest) == 0 || d.rest[0] > 1 {
		return errors.New("pointer is marked neither nil nor set")
	}
	if d.take(1)[0] == 0 {
		*target = nil
		return nil
	}
	if *target == nil {
		*target = reflect.New(part.typ).UnsafePointer()
	}
	return d.value(part.elem, *target)
}

// message never writes through *m, which others may share. It keeps one that is already right.
func (d *decoder) message(m **wire.Message) error {
	n, err := d.count(1)
	if n == 0 {
		*m = nil
		return err
	}
	data := d.take(n)
	if old := *m; old != nil && byte(old.Dir) == data[0] && bytes.Equal(old.Bytes(), data[1:]) {
		return nil
	}
	if wire.Direction(data[0]) > wire.Out {
		return errors.New("stored message does not start with a direction")
	}
	*m, _ = wire.Decode(wire.Direction(data[0]), bytes.Clone(data[1:])) // one that did not decode comes back as the same stub
	return nil
}
