package wire

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"
)

// layout is the fields of a flat message that is modelled. It reads, writes and spells the kind's struct, whose fields are in the same order.
type layout struct {
	fields []layoutField
	// subject is the index in the struct of the field marked *, or -1.
	subject int
	// isPadded says that the message ends on a multiple of four bytes.
	isPadded bool
}

type layoutField struct {
	key, typeName string
	// index is its place in the struct, and absent its default.
	index  int
	absent uint64
	// mark is 0, '!' or '~'.
	mark byte
}

func parseLayout(text string, k *Kind) (*layout, error) {
	l, first := &layout{subject: -1}, 0
	text, l.isPadded = strings.CutSuffix(text, "align")
	if _, isVariant := k.blank().Body.(variant); isVariant {
		first = 1 // its first field tells its kind
	}
	for i, word := range strings.Fields(text) {
		f := layoutField{index: first + i}
		switch last := word[len(word)-1]; last {
		case '*':
			word, l.subject = word[:len(word)-1], f.index
		case '!', '~':
			word, f.mark = word[:len(word)-1], last
		}
		// With no field printed, the line would be a bare name and so a stub.
		if i == 0 && !k.Is(Defaults) {
			f.mark = '!'
		}
		word, absent, _ := strings.Cut(word, "=")
		f.key, f.typeName, _ = strings.Cut(word, ":")
		var err error
		if f.absent, err = strconv.ParseUint(cmp.Or(absent, "0"), 10, 32); err != nil {
			return nil, err
		}
		l.fields = append(l.fields, f)
	}
	return l, nil
}

func (f *layoutField) in(body Body) any {
	return reflect.ValueOf(body).Elem().Field(f.index).Addr().Interface()
}

func (k *Kind) codeBody(c *coder, body Body) {
	if own, ok := body.(handCoded); ok {
		own.code(c)
		return
	}
	for i := range k.layout.fields {
		codeField(c, k.layout.fields[i].in(body))
	}
	if k.layout.isPadded {
		c.align()
	}
}

func codeField(c *coder, pointer any) {
	switch p := pointer.(type) {
	case *GUID:
		u32(c, p)
	case *uint32:
		u32(c, p)
	case *Stamp:
		u16(c, p)
	case *int32:
		u32(c, p)
	case *EquipMask:
		u32(c, p)
	case *CombatMode:
		u32(c, p)
	case *uint8:
		u8(c, p)
	case *uint16:
		u16(c, p)
	case *uint64:
		u64(c, p)
	case *float32:
		f32(c, p)
	case *float64:
		f64(c, p)
	case *Vec3:
		p.walk(c)
	case *string:
		text(c, p)
	case *[]GUID:
		list(c, p, 4, func(g *GUID, c *coder) { u32(c, g) })
	case *Ordered:
		list(c, (*[]Ware)(p), wareBytesMin, (*Ware).walkOrdered)
	case *[]Ware:
		list(c, p, wareBytesMin, (*Ware).walk)
	}
}

func (k *Kind) subjectOf(body Body) GUID {
	if own, ok := body.(hasSubject); ok {
		return own.subject()
	}
	if k.layout == nil || k.layout.subject < 0 {
		return 0
	}
	return GUID(reflect.ValueOf(body).Elem().Field(k.layout.subject).Uint())
}
