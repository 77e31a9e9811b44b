package wire

import (
	_ "embed"
	"maps"
	"slices"
	"sync"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

// enumsCSV names property keys, errors, skills, sounds and the like as ACE does.
//
//go:embed enums.csv
var enumsCSV string

// enums returns the names of each style of number that has any.
var enums = sync.OnceValue(func() map[string]enum {
	all := map[string]enum{
		"slots": slotNames, "state": stateNames, "behavior": behaviorNames, "item-type": itemTypeNames, "move-flags": moveFlagNames,
		"mode": modeNames, "hold": holdNames, "height": heightNames, "grip": parentPlaceNames, "placement": placementNames,
		"container-type": containerTypeNames, "combat-use": combatUseNames, "movement": movementTypeNames,
		"bool": {0: "false", 1: "true"}, "stance": {}, "command": {},
		"error": maps.Clone(ownErrorNames), "guid-key": maps.Clone(ownGUIDKeyNames), "int-key": maps.Clone(ownIntKeyNames),
	}
	for _, row := range embeddedRows(enumsCSV) {
		if all[row[0]] == nil {
			all[row[0]] = enum{}
		}
		all[row[0]][embeddedNumber(row[1])] = row[2]
	}
	const firstStance, lastStance = 0x3C, 0x49
	for short, name := range commandNames().byShort {
		if all["command"][uint32(short)] = name; short >= firstStance && short <= lastStance {
			all["stance"][uint32(short)] = name
		}
	}
	return all
})

func errorNames() enum   { return enums()["error"] }
func guidKeyNames() enum { return enums()["guid-key"] }
func intKeyNames() enum  { return enums()["int-key"] }

// maskStyles are those whose names stand for single bits.
var maskStyles = []string{
	"slots", "state", "behavior", "item-type", "move-flags", "channel", "enchantment-type", "damage-type", "options", "options2", "usable", "ui-effects",
	"coverage", "hook-type",
}

// IsMask reports whether a field is a set of bits that have names.
func IsMask(f *schema.Field) bool { return slices.Contains(maskStyles, f.Style) }

// NamedValues returns the values of an enum, or the bits of a mask, that have a name, in rising order. It returns nil for any other field.
func NamedValues(f *schema.Field) []uint32 { return slices.Sorted(maps.Keys(enums()[f.Style])) }

// NameOf returns the name of a number in a style such as "skill" or "float-key", or its digits.
func NameOf(style string, n uint32) string { return enums()[style].name(n) }

func styleOf(f *schema.Field) notation[uint32] {
	switch {
	case IsGUID(f):
		return notation[uint32]{
			func(l *line, n uint32) string { return showGUID(l, GUID(n)) },
			func(l *line, s string) (uint32, error) { g, err := parseNamedGUID(l, s); return uint32(g), err },
		}
	case f.Style == "hex":
		return asHex[uint32]()
	case IsMask(f):
		return asMask[uint32](enums()[f.Style])
	}
	return asEnum[uint32](enums()[f.Style])
}
