package quality

import (
	"fmt"
	"strconv"

	"github.com/acreplay/acreplay/sim/wire"
)

// keyWords holds, for each part with numbered keys, what one entry is called and the style that names its keys.
var keyWords = [Spells + 1]struct{ noun, style string }{
	{"int", "int-key"}, {"int64", "int64-key"}, {"bool", "bool-key"}, {"float", "float-key"}, {"string", "string-key"}, {"data id", "did-key"},
	{"instance id", "guid-key"}, {"position", "position-key"}, {"attribute", "attribute"}, {"vital", "vital"}, {"skill", "skill"}, {"spell", ""},
}

// Name says in words which entry a key stands for, as in "int Level" or "enchantment 3811 in layer 1".
func (p Part) Name(key uint32) string {
	switch {
	case p.IsSingle():
		return [...]string{"vitae", "the ground container", "the combat mode", "the busy count"}[p-Vitae]
	case p == Enchantments:
		id := SpellLayerOf(key)
		return fmt.Sprintf("enchantment %d in layer %d", id.Spell, id.Layer)
	}
	return keyWords[p].noun + " " + wire.NameOf(keyWords[p].style, key)
}

// Spell says in words what an entry of the part holds. A nil one is absent, or at its default.
func (p Part) Spell(e *Entry) string {
	if e == nil && !p.IsSingle() {
		return "absent"
	} else if e == nil {
		e = new(defaultOf(p))
	}
	switch p {
	case Bools:
		return strconv.FormatBool(e.Number != 0)
	case Floats:
		return strconv.FormatFloat(e.Real, 'g', -1, 64)
	case Vitae:
		return strconv.FormatFloat(e.Real, 'g', -1, 32)
	case Strings:
		return strconv.Quote(e.Text)
	case DataIDs, GUIDs, Positions, Ground:
		return wire.GUID(e.Number).String()
	case Skills:
		return fmt.Sprintf("%s with %d ranks", wire.NameOf("training", e.Training), e.Number)
	case Spells:
		return "known"
	case Enchantments:
		return e.spellEnchantment()
	case CombatMode:
		return wire.CombatMode(e.Number).String()
	default:
		return strconv.FormatInt(e.Number, 10)
	}
}

func (e *Entry) spellEnchantment() string {
	text := "outranked"
	if e.Omits&OmitsInForce != 0 {
		text = "listed"
	} else if e.InForce {
		text = "in force"
	}
	if e.Omits&OmitsEnd != 0 {
		return text
	} else if e.Real == Never {
		return text + " with no end"
	}
	return fmt.Sprintf("%s until %.2f s", text, e.Real)
}
