package marker

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/acreplay/acreplay/sim/wire"
)

//go:embed recorded.txt
var recordedText string

// recordedValues holds what real servers have put into each enum and mask, by enumKey.
var recordedValues = sync.OnceValue(func() map[string][]uint64 {
	all := map[string][]uint64{}
	for line := range strings.Lines(recordedText) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" {
			for _, word := range words[1:] {
				n, _ := strconv.ParseUint(word, 0, 64) // a test writes the file
				all[words[0]] = append(all[words[0]], n)
			}
		}
	}
	return all
})

// sameFields names a kind after the one whose fields take the same values.
var sameFields = strings.NewReplacer("Private", "", "Public", "", "UpdateObject", "CreateObject")

func enumKey(kind *wire.Kind, l *leaf) string { return sameFields.Replace(kind.Name) + "/" + l.general }

// unnamedValues has some values for each field that is an enum or a mask, though the table has no names for it.
// A parser may well turn down any other number there. A key is the field's name, or its enumKey.
var unnamedValues = map[string][]uint64{
	"damage_type": {1, 2}, "body_part": {1, 2}, "critical": {1, 0}, "conditions": {1, 2}, "share_loot": {2, 0x10},
	"item_types": {1, 2}, "deals_in_magic": {1, 0}, "side": {1, 2}, "command": {0x87, 0x7F}, "spell_filters": {0x3FFF, 1},
	"team": {1, 0}, "winner": {1, 0}, "which": {1, 2}, "colors": {1, 2}, "flags": {1, 2}, "resource_type": {1, 2},
	"region": {1, 2}, "name_language": {1, 0}, "product": {1, 0}, "source": {1, 0},
	"CharacterError/error": {1, 3}, "ServerMessage/type": {3, 2}, "CloseTrade/reason": {1, 2}, "MoveResponse/result": {1, 2},
	"SetSquelchDB/global.filters.*": {4, 8}, "SetSquelchDB/characters.*.value.filters.*": {4, 8},
	"CharacterTitle/title": {1, 2}, "CharacterTitle/titles.*": {1, 2}, "UpdateTitle/title": {1, 2},
}

// enumValues holds the values for one field. An enum has values that no server would put into this field, so they are kept by field.
type enumValues struct {
	// recorded holds those that it had in real traffic. A parser must take each.
	recorded []uint64
	// likely holds the first of those, then the lowest that have a name, and 0 last.
	likely []uint64
}

// namedValues saves sorting the names of a style for each field of each message.
var namedValues sync.Map

// valuesOf returns nil unless the field is an enum, a mask or a boolean.
func valuesOf(kind *wire.Kind, l *leaf) *enumValues {
	if !l.Field.Type.IsNumber() {
		return nil
	}
	key := enumKey(kind, l)
	named, isCached := namedValues.Load(l.Field.Style)
	if !isCached {
		named = wire.NamedValues(l.Field)
		namedValues.Store(l.Field.Style, named)
	}
	candidates := slices.Concat(unnamedValues[key], unnamedValues[l.Field.Name])
	if names := named.([]uint32); len(names) > 0 {
		candidates = nil
		for _, n := range names[:min(len(names), 5)] {
			candidates = append(candidates, uint64(n))
		}
	}
	if candidates == nil {
		return nil
	}
	v := &enumValues{recorded: recordedValues()[key]}
	for _, group := range [][]uint64{v.recorded[:min(len(v.recorded), 5)], candidates} {
		for _, n := range group {
			if n != 0 && !slices.Contains(v.likely, n) {
				v.likely = append(v.likely, n)
			}
		}
	}
	v.likely = append(v.likely, 0)
	return v
}

// markers are the same in every message, since what else a parser keeps may depend on an enum. The keys of a table differ.
func (v *enumValues) markers(l *leaf) (a, b uint64) {
	const entriesMax = 2
	if l.isKey() && len(v.likely) > entriesMax {
		return v.likely[l.entry], v.likely[entriesMax]
	}
	if slices.Contains(v.recorded, 0) { // a parser may only ask whether it is 0
		return v.likely[0], 0
	}
	return v.likely[0], v.likely[1]
}

func (l *leaf) isKey() bool { return strings.HasSuffix(l.general, "*.key") && len(l.parent.Items) == 2 }
