package marker

import (
	"encoding/hex"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

// Message is a generated message with its fields, for a unit test in any language.
type Message struct {
	Kind string `json:"kind"`
	// Hex is the whole message, from its opcode on.
	Hex string `json:"hex"`
	// Fields holds each number and text of the payload by its path, such as "friends.0.name". Raw bytes are in hex.
	Fields map[string]any `json:"fields"`
}

// Messages returns those that Check begins with. The same options give the same messages.
func Messages(o Options) (all []Message, err error) {
	kinds, err := o.kinds()
	for _, kind := range kinds {
		for _, s := range samplesOf(kind, o.Seed) {
			m := Message{Kind: kind.Name, Hex: hex.EncodeToString(s.message), Fields: map[string]any{}}
			for path, v := range s.fields.Leaves() {
				if v.Field.Role != schema.Filler {
					m.Fields[path] = plainValue(v)
				}
			}
			all = append(all, m)
		}
	}
	return all, err
}

func plainValue(v *schema.Value) any {
	switch t := v.Field.Type; {
	case t == schema.Bytes:
		return hex.EncodeToString([]byte(v.Text))
	case t.IsText():
		return v.Text
	case t == schema.Float:
		return v.Float()
	case t == schema.Signed:
		return v.Signed()
	}
	return v.Number
}
