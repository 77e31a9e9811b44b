package wire

import (
	_ "embed"
	"sync"
)

//go:embed motion-commands.csv
var commandsCSV string

// Catalog is one numbering of the motion commands (CAT-2).
type Catalog uint8

// The catalogs.
const (
	CatalogACE Catalog = iota
	CatalogFinalClient
	CatalogClient2013
	Catalogs = 3
)

// CommandRow is what is known of one motion command.
type CommandRow struct {
	Name string
	// Values holds the command in each Catalog for which Present is set.
	Values  [Catalogs]Command
	Present [Catalogs]bool
	// Route (CAT-4) and PlannerKind (CAT-5) are words such as "Action" and "MeleeSwing".
	Route, PlannerKind string
}

// CommandRows returns every motion command. The slice is shared and must not be changed.
func CommandRows() []CommandRow { return commandRows() }

var commandRows = sync.OnceValue(func() []CommandRow {
	var rows []CommandRow
	for _, cells := range embeddedRows(commandsCSV) {
		row := CommandRow{Name: cells[0], Route: cells[4], PlannerKind: cells[5]}
		for i, cell := range cells[1 : 1+Catalogs] {
			if cell != "" {
				row.Values[i], row.Present[i] = Command(embeddedNumber(cell)), true
			}
		}
		rows = append(rows, row)
	}
	return rows
})

// commandIndex names commands as ACE numbers them, or else as the final client does.
type commandIndex struct {
	byName  map[string]Command
	byShort map[ShortCommand]string
}

var commandNames = sync.OnceValue(func() commandIndex {
	index := commandIndex{make(map[string]Command), make(map[ShortCommand]string)}
	for _, catalog := range []Catalog{CatalogACE, CatalogFinalClient} {
		for _, row := range commandRows() {
			if _, named := index.byName[row.Name]; named || !row.Present[catalog] {
				continue
			}
			command := row.Values[catalog]
			index.byName[row.Name] = command
			if _, taken := index.byShort[command.Short()]; !taken {
				index.byShort[command.Short()] = row.Name
			}
		}
	}
	return index
})

// String returns the command's name in ACE's catalog, or its number.
func (c Command) String() string {
	index := commandNames()
	if name, ok := index.byShort[c.Short()]; ok && index.byName[name] == c {
		return name
	}
	return hexOf(uint32(c))
}

// String returns the command's name in ACE's catalog, or its number.
func (c ShortCommand) String() string {
	if name, ok := commandNames().byShort[c]; ok {
		return name
	}
	return hexOf(uint32(c))
}

// Command is a full 32-bit motion command or stance.
type Command uint32

// Short returns the low half of c.
func (c Command) Short() ShortCommand { return ShortCommand(c) }

// ShortCommand is the low half of a Command, which is all that most messages carry.
type ShortCommand uint16

// Commands that are the same in every catalog.
const (
	Ready         Command = 0x41000003
	WalkForward   Command = 0x45000005
	WalkBackwards Command = 0x45000006
	RunForward    Command = 0x44000007
	TurnRight     Command = 0x6500000D
	TurnLeft      Command = 0x6500000E
	SideStepRight Command = 0x6500000F
	SideStepLeft  Command = 0x65000010
	NonCombat     Command = 0x8000003D
)
