package wire

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

// printPayload spells a payload as its row describes it. The stub of an effect has a guid, so a whole one also prints its next field.
func (l *line) printPayload(fields *schema.Value, isEffect bool) {
	printed := false
	for i := range fields.Items {
		printed = l.printFields(fields.NameOf(i), &fields.Items[i], !printed || isEffect && i == 1) || printed
	}
}

// printFields spells one field. A field within another has a key such as "friends.0.name" or "ints.Value".
// Without a field the line would be a bare name, and so a stub. So the first is printed whatever it holds, as is the first of each item.
func (l *line) printFields(key string, v *schema.Value, isFirst bool) (printed bool) {
	switch f := v.Field; {
	case f.Role == schema.Constant || f.Role == schema.Filler || f.Type == schema.Length:
	case f.Type.IsNumber() || f.Type.IsText():
		if printed = isFirst || l.printsDefaults || v.Number != f.Default || v.Text != ""; printed {
			l.print(key, l.showValue(v))
		}
	case f.Type == schema.Optional && len(v.Items) == 0:
	case isListOfNumbers(f) || len(v.Items) == 0:
		texts := make([]string, len(v.Items))
		for i := range v.Items {
			texts[i] = l.showValue(&v.Items[i])
		}
		if printed = isFirst || l.printsDefaults || len(texts) > 0; printed && f.Item != nil && f.Item.Role != schema.Filler {
			l.print(key, strings.Join(texts, ","))
		}
	case f.Type == schema.Struct:
		for i := range v.Items {
			printed = l.printFields(schema.Join(key, v.NameOf(i)), &v.Items[i], isFirst && !printed) || printed
		}
	default:
		for i := range v.Items {
			name, item := v.NameOf(i), &v.Items[i]
			if f.HasKeys {
				name, item = l.showValue(&item.Items[0]), &item.Items[1]
			}
			if !l.printFields(schema.Join(key, name), item, true) {
				l.print(schema.Join(key, name), "")
			}
		}
		return true
	}
	return printed
}

func isListOfNumbers(f *schema.Field) bool {
	return (f.Type == schema.List || f.Type == schema.Runs) && f.Item.Type.IsNumber()
}

func (l *line) showValue(v *schema.Value) string {
	f := v.Field
	switch {
	case f.Type == schema.Bytes:
		return hex.EncodeToString([]byte(v.Text))
	case f.Type.IsText():
		return strconv.Quote(v.Text)
	case f.Type == schema.Float:
		return strconv.FormatFloat(v.Float(), 'g', -1, 8*f.Size)
	case f.Type == schema.Signed:
		return strconv.FormatInt(v.Signed(), 10)
	case f.Style == "":
		return strconv.FormatUint(v.Number, 10)
	}
	return styleOf(f).show(l, uint32(v.Number))
}

// SpellValue returns a number or a text of a payload as a line has it, with names for enums and flags.
func SpellValue(v *schema.Value) string { return new(line).showValue(v) }
