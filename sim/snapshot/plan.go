package snapshot

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/acreplay/acreplay/sim/wire"
)

// plan says where the data of one type lies. Nested structs and arrays are flattened into it.
type plan struct {
	size uintptr
	// runs are the stretches of numbers and booleans, without padding; flat is their total length.
	runs []run
	flat int
	// bools holds the offsets of the booleans among them.
	bools []uintptr
	// parts is everything else, in field order.
	parts []part
}

type run struct{ offset, size uintptr }

type partKind uint8

const (
	stringPart partKind = iota
	slicePart
	pointerPart
	messagePart
	// indexPart has no data: it rebuilds the index of the idmap whose parts came before it.
	indexPart
	// tablePart stands for a whole idmap, in a hash.
	tablePart
)

type part struct {
	kind   partKind
	offset uintptr
	typ    reflect.Type
	// elem is a slice's element, a pointer's target, or the pointer to a table's value.
	elem *plan
	// values is where a table's values lie; offset is that of its keys.
	values    uintptr
	unordered bool
}

// indexed is an idmap.Map.
type indexed interface{ Reindex() }

// sliceHeader is the memory layout of every slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func (s *sliceHeader) at(i int, elem *plan) unsafe.Pointer {
	return unsafe.Add(s.data, uintptr(i)*elem.size)
}

func bytesAt(at unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(at), size) }

// dense reports whether values are nothing but numbers, so that a slice of them is one run.
func (p *plan) dense() bool { return uintptr(p.flat) == p.size && len(p.bools) == 0 }

// leastBytes is the shortest that a value's encoding can be.
func (p *plan) leastBytes() int {
	n := p.flat
	for i := range p.parts {
		if p.parts[i].kind != indexPart {
			n++
		}
	}
	return n
}

func (p *plan) addRun(offset, size uintptr) {
	p.flat += int(size)
	if last := len(p.runs) - 1; last >= 0 && p.runs[last].offset+p.runs[last].size == offset {
		p.runs[last].size += size
	} else {
		p.runs = append(p.runs, run{offset, size})
	}
}

type compiler struct {
	// hashing is set when the plan is for a Hasher; matched collects the names in it that were found.
	hashing *HashOptions
	matched []string
	// layout describes every name, kind and size met so far.
	layout []byte
	// open holds the types being compiled.
	open []reflect.Type
}

func (c *compiler) compile(t reflect.Type) (*plan, error) {
	if slices.Contains(c.open, t) {
		return nil, fmt.Errorf("%v contains itself", t)
	}
	c.open = append(c.open, t)
	p := &plan{size: t.Size()}
	err := c.add(p, t, 0)
	c.open = c.open[:len(c.open)-1]
	return p, err
}

func (c *compiler) add(p *plan, t reflect.Type, offset uintptr) error {
	c.layout = fmt.Appendf(c.layout, "%v ", t.Kind())
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		p.bools = append(p.bools, offset)
		p.addRun(offset, 1)
	case kind >= reflect.Int && kind <= reflect.Complex128 && kind != reflect.Uintptr:
		c.layout = fmt.Appendf(c.layout, "%d ", t.Size())
		p.addRun(offset, t.Size())
	case kind == reflect.String:
		p.parts = append(p.parts, part{kind: stringPart, offset: offset})
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			if err := c.add(p, t.Elem(), offset+i*t.Elem().Size()); err != nil {
				return err
			}
		}
	case kind == reflect.Struct:
		return c.addStruct(p, t, offset)
	case t == reflect.TypeFor[*wire.Message]():
		p.parts = append(p.parts, part{kind: messagePart, offset: offset})
	case kind == reflect.Pointer:
		elem, err := c.compile(t.Elem())
		p.parts = append(p.parts, part{kind: pointerPart, offset: offset, typ: t.Elem(), elem: elem})
		return err
	case kind == reflect.Slice:
		elem, err := c.compile(t.Elem())
		if err == nil && elem.leastBytes() == 0 {
			return fmt.Errorf("the elements of %v hold no data", t)
		}
		p.parts = append(p.parts, part{kind: slicePart, offset: offset, typ: t, elem: elem})
		return err
	default:
		return fmt.Errorf(`%v is not plain data: tag the field snapshot:"-" if it is not state`, t)
	}
	return nil
}

func (c *compiler) addStruct(p *plan, t reflect.Type, offset uintptr) error {
	isTable := strings.HasSuffix(t.PkgPath(), "/idmap") && reflect.PointerTo(t).Implements(reflect.TypeFor[indexed]())
	if isTable && c.hashing != nil {
		keys, _ := t.FieldByName("keys")
		values, _ := t.FieldByName("values")
		elem, err := c.compile(values.Type.Elem())
		p.parts = append(p.parts, part{kind: tablePart, offset: offset + keys.Offset, values: offset + values.Offset, elem: elem})
		return err
	}
	for field := range t.Fields() {
		name := t.String() + "." + field.Name
		if field.Tag.Get("snapshot") == "-" || field.Name == "_" || c.hashing != nil && c.match(c.hashing.Omit, name) {
			continue
		}
		c.layout = fmt.Appendf(c.layout, "%s:", field.Name)
		if err := c.add(p, field.Type, offset+field.Offset); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if c.hashing != nil && field.Type.Kind() == reflect.Slice && c.match(c.hashing.Unordered, name) {
			p.parts[len(p.parts)-1].unordered = true
		}
	}
	c.layout = append(c.layout, ';')
	if isTable {
		p.parts = append(p.parts, part{kind: indexPart, offset: offset, typ: t})
	}
	return nil
}

func (c *compiler) match(names []string, name string) bool {
	found := slices.Contains(names, name)
	if found {
		c.matched = append(c.matched, name)
	}
	return found
}
