package present

import (
	"fmt"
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

// KindField is one number or text of a kind.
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
	for _, e := range kind.Layout().Outline() {
		f := KindField{Key: e.Path, Type: e.Field.TypeName(), Style: e.Field.Style, Private: e.Field.IsPrivate, When: strings.Join(e.When, " and ")}
		switch {
		case e.Field.Role == schema.Constant:
			f.Note = fmt.Sprintf("always 0x%X", e.Field.Default)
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
		p.Linef("%s goes %s, with the code %s and the envelope %s. A log keeps %s.", k.Name, k.Dir, k.Code, k.Envelope, k.Kept)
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
	}
}
