// Package catalog turns the 16 bits that the wire carries into full motion
// commands, and plans the combat animation for each.
package catalog

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/acreplay/acreplay/sim/wire"
)

// Catalog is one numbering of the commands (CAT-2).
type Catalog wire.Catalog

// ACE is the default catalog.
const ACE = Catalog(wire.CatalogACE)

// Parse returns the catalog of a name.
func Parse(name string) (Catalog, error) {
	if i := slices.Index([]string{"ace", "final_client", "client_2013"}, name); i >= 0 {
		return Catalog(i), nil
	}
	return 0, fmt.Errorf("unknown catalog %q: want ace, final_client or client_2013", name)
}

// Commands with the same value in every catalog.
const (
	Fallen          wire.Command = 0x40000008
	Dead            wire.Command = 0x40000011
	Crouch          wire.Command = 0x41000012
	Sitting         wire.Command = 0x41000013
	Sleeping        wire.Command = 0x41000014
	SlashMed        wire.Command = 0x1000005C
	DualWieldCombat wire.Command = 0x80000046
)

// The class bits of CAT-4, and the classes under which an unlisted word is stored (CAT-1).
const (
	ClassStyle     wire.Command = 0x80000000
	ClassSubstate  wire.Command = 0x40000000
	ClassAction    wire.Command = 0x10000000
	ClassChatEmote wire.Command = 0x02000000
	ClassAxis      wire.Command = 0x65000000
	classModifier  wire.Command = 0x20000000
)

// words is above the highest low word of any catalog.
const words = 0x200

// byWord never changes once made, so cores may share it.
var byWord = sync.OnceValue(func() *[wire.Catalogs][words]*wire.CommandRow {
	var index [wire.Catalogs][words]*wire.CommandRow
	rows := wire.CommandRows()
	for i := range rows {
		for c, value := range rows[i].Values {
			if rows[i].Present[c] && value.Short() != 0 {
				index[c][value.Short()] = &rows[i]
			}
		}
	}
	return &index
})

func (c Catalog) row(word wire.ShortCommand) *wire.CommandRow {
	if word >= words {
		return nil
	}
	return byWord()[c][word]
}

// Resolve returns the full command with a low word, or that word under a
// fallback class if the catalog has none. The word 0 is no command (CAT-1).
func (c Catalog) Resolve(word wire.ShortCommand, fallback wire.Command) wire.Command {
	if row := c.row(word); row != nil {
		return row.Values[c]
	}
	if word == 0 {
		return 0
	}
	return fallback | wire.Command(word)
}

// Name returns a command's name, or "" if the catalog does not list it.
func (c Catalog) Name(command wire.Command) string {
	if row := c.row(command.Short()); row != nil && row.Values[c] == command {
		return row.Name
	}
	return ""
}

// Action returns the action or emote of a name.
func (c Catalog) Action(name string) (wire.Command, error) {
	for _, row := range byWord()[c] {
		if row != nil && row.Name == name && row.Values[c]&ClassAction != 0 {
			return row.Values[c], nil
		}
	}
	return 0, fmt.Errorf("unknown action %q: want a name such as Wave or Cheer", name)
}

// Shoots reports whether a missile can be loosed in a style (CMB-3).
func (c Catalog) Shoots(style wire.Command) bool {
	switch c.Name(style) {
	case "BowCombat", "CrossbowCombat", "SlingCombat", "ThrownWeaponCombat", "AtlatlCombat", "ThrownShieldCombat":
		return true
	}
	return false
}

// ForbidsJump reports whether a forward command leaves the body too busy to jump (MOT-11).
func (c Catalog) ForbidsJump(forward wire.Command) bool {
	name := c.Name(forward)
	return forward >= 0x40000016 && forward <= 0x40000018 || forward >= 0x4000001E && forward <= 0x40000039 ||
		strings.HasPrefix(name, "MagicPowerUp") || name == "Sanctuary" || forward == 0x1000019B
}
