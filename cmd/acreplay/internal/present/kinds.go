package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// Kind is a kind of message in words.
type Kind struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Envelope is "event", "action" or "none".
	Envelope string `json:"envelope"`
	Code     string `json:"code"`
	// Kept says what a log that is made from a capture keeps of it.
	Kept string `json:"kept"`
	// HasShortLine says that its line may have other keys than its fields.
	HasShortLine bool        `json:"short_line"`
	Fields       []KindField `json:"fields,omitempty"`
}

// KindField is one number or text of a kind. A count, a length or padding has no Key.
type KindField struct {
	Key  string `json:"key"`
	Type string `json:"type"`
	// Style is "guid", "hex", "bool", or the name of an enum or a mask.
	Style   string `json:"style,omitempty"`
	Private bool   `json:"private,omitempty"`
	// Note says that it is a constant, a filler or the key of a table, and When under which tests it is there.
	Note string `json:"note,omitempty"`
	When string `json:"when,omitempty"`
}

// DescribeKind puts a kind into words, without its fields.
func DescribeKind(kind *wire.Kind) Kind {
	k := Kind{Name: kind.Name, Dir: kind.Dir().String(), Envelope: "none", Code: fmt.Sprintf("0x%04X", kind.Code()), HasShortLine: kind.HasShortLine()}
	switch {
	case kind.IsWrapped() && kind.Dir() == wire.In:
		k.Envelope = "event"
	case kind.IsWrapped():
		k.Envelope = "action"
	}
	switch layout := kind.Layout(); {
	case !kind.Is(wire.Kept) && len(layout.Outline()) > 0:
		k.Kept = "a stub"
	case layout.HasPrivate:
		k.Kept = "all but what is private"
	default:
		k.Kept = "all"
	}
	return k
}

// AddFields adds those of the kind's layout.
func (k *Kind) AddFields(kind *wire.Kind) {
	for _, e := range kind.Layout().WireOutline() {
		if e.Field == nil {
			k.Fields = append(k.Fields, KindField{Type: e.Framing.Type, Note: e.Framing.Meaning, When: strings.Join(e.When, " and ")})
			continue
		}
		f := KindField{Key: e.Path, Type: e.Field.TypeName(), Style: e.Field.Style, Private: e.Field.IsPrivate, When: strings.Join(e.When, " and ")}
		switch {
		case e.Field.Role == schema.Constant:
			f.Note = fmt.Sprintf("always 0x%X", e.Field.Default)
		case e.Field.Base != 0:
			f.Note = fmt.Sprintf("add 0x%X", e.Field.Base)
		case e.Field.Role == schema.Filler:
			f.Note = "filler"
		case e.Field.Name == "key" && strings.HasSuffix(e.Path, ".KEY"):
			f.Note = "the key"
		}
		k.Fields = append(k.Fields, f)
	}
}

// Kinds prints a line for each kind.
func (p *Printer) Kinds(all []Kind) {
	rows := [][]string{{"MESSAGE", "DIR", "ENVELOPE", "CODE", "A LOG KEEPS"}}
	for _, k := range all {
		rows = append(rows, []string{k.Name, k.Dir, k.Envelope, k.Code, k.Kept})
	}
	p.Table(rows)
}

// KindFields prints the fields of some kinds.
func (p *Printer) KindFields(all []Kind) {
	for i, k := range all {
		if i > 0 {
			p.Linef("")
		}
		p.Linef("%s comes from the %s, and has the code %s. A log keeps %s.", k.Name, k.sender(), k.Code, k.Kept)
		p.Linef("%s", k.beginning())
		if k.HasShortLine {
			p.Linef("These are the keys of 'show --full'. Its line in a text log may have other and fewer.")
		}
		if len(k.Fields) == 0 {
			p.Linef("It has no fields.")
		}
		var rows [][]string
		for _, f := range k.Fields {
			var notes []string
			if f.Private {
				notes = append(notes, "private")
			}
			if f.Note != "" {
				notes = append(notes, f.Note)
			}
			if f.When != "" {
				notes = append(notes, "if "+f.When)
			}
			rows = append(rows, []string{"  " + f.Key, strings.TrimSpace(f.Type + " " + f.Style), strings.Join(notes, "; ")})
		}
		p.Table(rows)
		for _, e := range encodings {
			if slices.ContainsFunc(k.Fields, func(f KindField) bool { return f.Type == e.name }) {
				p.Linef("%s", e.meaning)
			}
		}
	}
}

func (k Kind) sender() string {
	if k.Dir == wire.In.String() {
		return "server"
	}
	return "client"
}

// beginning says what comes before the fields.
func (k Kind) beginning() string {
	switch k.Envelope {
	case "event":
		return "It is a game event, so it begins with four u32: 0xF7B0, the recipient, the event's number, and the code. All numbers are little-endian."
	case "action":
		return "It is a game action, so it begins with three u32: 0xF7B1, the action's number, and the code. All numbers are little-endian."
	default:
		return "It begins with the code, as a u32. All numbers are little-endian."
	}
}

// encodings explains the types whose names do not.
var encodings = []struct{ name, meaning string }{
	{"packed", "A packed number is a u16. If its top bit is set, its other bits are the upper half of the number, and a second u16 is the lower."},
	{"text", "A text is a u16 length, that many Windows-1252 bytes, and padding. After the length 0xFFFF, the true length follows as a u32."},
	{"UTF-16 text", "A UTF-16 text is a u8 count of characters, and those. If the count's top bit is set, its other bits and a second u8 are the count."},
	{"padding", "Padding is zeros up to a multiple of four bytes, counted from the start of the message."},
}
