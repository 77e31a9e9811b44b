package script

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/internal/textfile"
	"github.com/acreplay/acreplay/internal/words"
)

// Kind is a kind of thing that the bots play with. It is named after what it is in the default kit.
type Kind string

// The kinds. The first five must be stacks.
const (
	Darts   Kind = "darts"
	Scarabs Kind = "scarabs"
	Arrows  Kind = "arrows"
	Attuned Kind = "attuned"
	Coins   Kind = "coins"
	Ring    Kind = "ring"
	Sword   Kind = "sword"
	Pack    Kind = "pack"
	Chest   Kind = "chest"
	Corpse  Kind = "corpse"
	Vendor  Kind = "vendor"
)

// ItemKinds lists those that can be carried.
var ItemKinds = []Kind{Darts, Scarabs, Arrows, Attuned, Coins, Ring, Sword, Pack}

// IsStack reports whether things of the kind stack.
func (k Kind) IsStack() bool { return slices.Contains(ItemKinds[:5], k) }

// Kit holds the class id of each kind.
type Kit map[Kind]uint32

// DefaultKit returns the one for the world database of a stock ACE.
func DefaultKit() Kit {
	return Kit{Darts: 316, Scarabs: 691, Arrows: 300, Attuned: 28899, Coins: 273, Ring: 297, Sword: 350, Pack: 136, Chest: 143, Corpse: 21, Vendor: 405}
}

// KindOf returns the kind that has a class, or "".
func (k Kit) KindOf(class uint32) Kind {
	for _, kind := range ItemKinds {
		if k[kind] == class {
			return kind
		}
	}
	return ""
}

// kitVersion is the value of a kit's key "acreplay_kit".
const kitVersion = 1

// ReadKit returns the default kit with the classes that a JSON file names in their place.
func ReadKit(path string) (Kit, error) {
	text, err := textfile.Read(path, "a kit", 1<<16)
	if err != nil {
		return nil, err
	}
	kit, err := parseKit(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return kit, nil
}

func parseKit(text string) (Kit, error) {
	const versionKey = "acreplay_kit"
	var named map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &named); err != nil || named == nil {
		if syntax, is := errors.AsType[*json.SyntaxError](err); is {
			return nil, fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
		}
		return nil, errors.New(`a kit is a JSON object, such as {"acreplay_kit": 1, "ring": 297}`)
	}
	kit := DefaultKit()
	for _, name := range slices.Sorted(maps.Keys(named)) {
		var class uint32
		switch err := json.Unmarshal(named[name], &class); {
		case name == versionKey && err != nil:
			return nil, fmt.Errorf("%q is %.20s: want the whole number %d", name, named[name], kitVersion)
		case name == versionKey && class != kitVersion:
			return nil, fmt.Errorf("this kit has version %.20s, and this acreplay reads version %d", named[name], kitVersion)
		case name == versionKey:
		case kit[Kind(name)] == 0:
			return nil, words.Unknown("kind", name, kindNames(kit))
		case err != nil || class == 0:
			return nil, fmt.Errorf("%q is %.20s: want a class id, such as %d", name, named[name], DefaultKit()[Kind(name)])
		default:
			kit[Kind(name)] = class
		}
	}
	kinds := map[uint32]string{}
	for _, name := range kindNames(kit) {
		if class := kit[Kind(name)]; cmp.Or(kinds[class], name) != name {
			return nil, fmt.Errorf("%q and %q are both class %d: each kind needs its own", kinds[class], name, class)
		}
		kinds[kit[Kind(name)]] = name
	}
	return kit, nil
}

func kindNames(kit Kit) (names []string) {
	for kind := range kit {
		names = append(names, string(kind))
	}
	slices.Sort(names)
	return names
}
