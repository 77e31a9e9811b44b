package wire

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

// FieldsJSON returns a payload as a JSON object, with its fields in wire order. Guids and cells are hex strings, raw bytes are hex, and
// a table with keys is an object. Enums and masks are numbers. Constants, fillers and lengths are left out, as they are from a line.
func FieldsJSON(fields *schema.Value) json.RawMessage {
	const bytesPerByte = 6 // about what a byte of a payload takes as JSON
	return appendJSON(make([]byte, 0, bytesPerByte*fields.Size), "", fields)
}

// appendJSON appends a value. The items of a list go by the list's name.
func appendJSON(dst []byte, name string, v *schema.Value) []byte {
	switch f := v.Field; {
	case f.Type == schema.Bytes:
		return appendJSONText(dst, SpellValue(v))
	case f.Type.IsText():
		return appendJSONText(dst, v.Text)
	case f.Type.IsNumber():
		return append(dst, numberJSON(name, v)...)
	case f.Type == schema.Block || f.Type == schema.Optional:
		if len(v.Items) == 0 {
			return append(dst, "null"...)
		}
		return appendJSON(dst, name, &v.Items[0])
	case f.Type == schema.Struct || f.HasKeys:
		return appendJSONObject(dst, v)
	}
	dst = append(dst, '[')
	for i := range v.Items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendJSON(dst, name, &v.Items[i])
	}
	return append(dst, ']')
}

func appendJSONObject(dst []byte, v *schema.Value) []byte {
	dst = append(dst, '{')
	start := len(dst)
	for i := range v.Items {
		key, item := v.NameOf(i), &v.Items[i]
		if v.Field.HasKeys {
			key, item = strings.Trim(numberJSON("", &item.Items[0]), `"`), &item.Items[1]
		} else if !saysSomething(item.Field) {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		dst = appendJSON(append(appendJSONText(dst, key), ':'), key, item)
	}
	return append(dst, '}')
}

func saysSomething(f *schema.Field) bool {
	if f.Item != nil && f.Item.Role == schema.Filler {
		return false
	}
	return f.Role != schema.Constant && f.Role != schema.Filler && f.Type != schema.Length && f.Type != schema.Pad
}

func numberJSON(name string, v *schema.Value) string {
	switch f := v.Field; {
	case IsGUID(f) || name == "cell" || name == "cells":
		return `"` + GUID(v.Number).String() + `"`
	case f.Style == "bool" && v.Number <= 1:
		return strconv.FormatBool(v.Number == 1)
	case f.Type == schema.Float && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return strconv.Quote(SpellValue(v)) // JSON has no such number
	case f.Type == schema.Float || f.Type == schema.Signed:
		return SpellValue(v)
	}
	return strconv.FormatUint(v.Number, 10)
}

func appendJSONText(dst []byte, text string) []byte {
	if isPlain(text) {
		return append(append(append(dst, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // any string will do
	return append(dst, quoted...)
}

// isPlain reports whether encoding/json would escape nothing in a text, as with every key.
func isPlain(text string) bool {
	for i := range len(text) {
		if b := text[i]; b < ' ' || b > '~' || b == '"' || b == '\\' || b == '<' || b == '>' || b == '&' {
			return false
		}
	}
	return true
}
