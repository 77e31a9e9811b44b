package quality

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/acreplay/acreplay/sim/wire"
)

// AppendJSON appends one part's value as the client protocol spells it.
func (s *Set) AppendJSON(b []byte, part Part) []byte {
	if part.IsSingle() {
		return part.appendValue(b, s.Single(part))
	}
	brackets := "{}"
	if part >= Spells {
		brackets = "[]"
	}
	b = append(b, brackets[0])
	for i, e := range s[part] {
		if i > 0 {
			b = append(b, ',')
		}
		if part < Spells {
			b = append(strconv.AppendUint(append(b, '"'), uint64(e.Key), 10), `":`...)
		}
		b = part.appendValue(b, e)
	}
	return append(b, brackets[1])
}

func (p Part) appendValue(b []byte, e Entry) []byte {
	switch {
	case p == Bools || e.Omits&OmitsCount != 0:
		return strconv.AppendBool(b, e.Number != 0)
	case p == Floats:
		return appendReal(b, e.Real, 64)
	case p == Vitae:
		return appendReal(b, e.Real, 32)
	case p == Strings:
		text, _ := json.Marshal(e.Text) // a string always marshals
		return append(b, text...)
	case p == GUIDs || p == Positions || p == Ground:
		return strconv.AppendQuote(b, wire.GUID(e.Number).String())
	case p == Skills:
		b = strconv.AppendUint(append(b, '['), uint64(e.Training), 10)
		return append(strconv.AppendInt(append(b, ','), e.Number, 10), ']')
	case p == Spells:
		return strconv.AppendUint(b, uint64(e.Key), 10)
	case p == Enchantments:
		return appendEnchantment(b, e)
	}
	return strconv.AppendInt(b, e.Number, 10)
}

func appendEnchantment(b []byte, e Entry) []byte {
	id := SpellLayerOf(e.Key)
	b = strconv.AppendUint(append(b, `{"spell":`...), uint64(id.Spell), 10)
	b = strconv.AppendUint(append(b, `,"layer":`...), uint64(id.Layer), 10)
	if e.Omits&OmitsEnd == 0 {
		b = appendReal(append(b, `,"ends":`...), e.Real, 64)
	}
	if e.Omits&OmitsInForce == 0 {
		b = strconv.AppendBool(append(b, `,"in_force":`...), e.InForce)
	}
	return append(b, '}')
}

// appendReal writes null for a number that JSON cannot spell.
func appendReal(b []byte, v float64, bits int) []byte {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return append(b, "null"...)
	}
	return strconv.AppendFloat(b, v, 'g', -1, bits)
}
