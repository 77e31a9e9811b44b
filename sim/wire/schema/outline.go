package schema

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Entry is one number or text that a layout can hold.
type Entry struct {
	// Path has N for the number of a list's item, and KEY for the key of a table's entry.
	Path  string
	Field *Field
	// When holds the tests that must hold for it to be there, the outermost first.
	When []string
	// Framing stands in place of Path and Field, in a WireOutline.
	Framing Framing
}

// Framing is bytes that hold no value of the message's: a count, a length or padding.
type Framing struct{ Type, Meaning string }

// Outline lists all that a layout can hold, in wire order. A struct that holds its own kind is listed once.
func (l *Layout) Outline() []Entry {
	return slices.DeleteFunc(l.WireOutline(), func(e Entry) bool { return e.Field == nil })
}

// WireOutline is Outline with the framing too, so that it accounts for every byte.
func (l *Layout) WireOutline() []Entry {
	var o outliner
	o.field("", &l.root, nil)
	return o.entries
}

type outliner struct {
	entries []Entry
	// open holds the structs that are being listed.
	open []*members
}

// framing returns what comes before the items of a field, or in its place.
func framing(path string, f *Field) []Framing {
	switch {
	case f.Type == Pad:
		return []Framing{{Type: "padding"}}
	case f.Type == Length:
		return []Framing{{"u32", "the number of bytes that follow"}}
	case f.Type == Block:
		return []Framing{{"u32", "the length of " + path + " in bytes, which may be 0"}}
	case f.Type == Runs:
		return []Framing{{"u32", "the total that the items of " + path + " stand for: one each, but n-1 for -n"}}
	case f.Type == Table:
		return []Framing{{"u16", "the number of entries in " + path}, {"u16", "its number of hash buckets"}}
	case f.Type == List && f.count == nil:
		return []Framing{{"u32", "the number of items in " + path}}
	}
	return nil
}

func (o *outliner) field(path string, f *Field, when []string) {
	for _, bytes := range framing(path, f) {
		o.entries = append(o.entries, Entry{When: when, Framing: bytes})
	}
	switch {
	case f.Type.IsNumber() || f.Type.IsText():
		o.entries = append(o.entries, Entry{Path: path, Field: f, When: when})
	case f.Type == Struct && !slices.Contains(o.open, f.members):
		o.open = append(o.open, f.members)
		o.steps(path, f.members.steps, when)
		o.open = o.open[:len(o.open)-1]
	case f.HasKeys:
		o.field(Join(path, "KEY"), f.Item.members.steps[0].field, when)
		o.field(Join(path, "KEY"), f.Item.members.steps[1].field, when)
	case f.Type == Block || f.Type == Optional:
		o.field(path, f.Item, append(slices.Clip(when), "bytes are left"))
	case f.Item != nil:
		o.field(Join(path, "N"), f.Item, when)
	}
}

func (o *outliner) steps(path string, steps []step, when []string) {
	for _, s := range steps {
		if s.field != nil {
			o.field(Join(path, s.field.Name), s.field, when)
		}
		earlierFail := when
		for _, a := range s.arms {
			if a.test == nil {
				o.steps(path, a.steps, earlierFail)
				continue
			}
			o.steps(path, a.steps, append(slices.Clip(earlierFail), a.test.spell(a.test.isNegated)))
			earlierFail = append(slices.Clip(earlierFail), a.test.spell(!a.test.isNegated))
		}
	}
}

func (t *term) spell(isNegated bool) string {
	text := t.of.Name
	if isNegated {
		text = "not " + text
	}
	if t.shift != 0 {
		text += fmt.Sprintf(">>%d", t.shift)
	}
	if t.mask != math.MaxUint64 {
		text += fmt.Sprintf("&0x%X", t.mask)
	}
	if len(t.values) == 0 {
		return text
	}
	values := make([]string, len(t.values))
	for i, v := range t.values {
		values[i] = fmt.Sprintf("0x%X", v)
	}
	return text + "=" + strings.Join(values, ",")
}

// TypeName returns the type of a number or a text in a word or two, such as "u32" or "UTF-16 text".
func (f *Field) TypeName() string {
	switch f.Type {
	case Signed:
		return fmt.Sprint("i", 8*f.Size)
	case Float:
		return fmt.Sprint("f", 8*f.Size)
	case Packed:
		return "packed"
	case Text:
		return "text"
	case WideText:
		return "UTF-16 text"
	case Bytes:
		return "bytes"
	default:
		return fmt.Sprint("u", 8*f.Size)
	}
}
