package wire

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed opcodes.csv
var opcodesCSV string

// unknownName stands for a code that the table of opcodes lacks.
const unknownName = "unknown"

// codeNames names the codes of one kind: bare messages, events or actions.
type codeNames struct {
	names map[uint32]string
	codes map[string]uint32
}

type opcodeTable struct{ messages, events, actions codeNames }

var opcodes = sync.OnceValue(func() *opcodeTable {
	t := new(opcodeTable)
	kinds := map[string]*codeNames{"message": &t.messages, "event": &t.events, "action": &t.actions}
	for _, kind := range kinds {
		*kind = codeNames{make(map[uint32]string), make(map[string]uint32)}
	}
	for _, row := range embeddedRows(opcodesCSV) {
		kind, code, name := kinds[row[0]], embeddedNumber(row[1]), row[2]
		kind.names[code], kind.codes[name] = name, code
	}
	return t
})

// searchOrder returns the two kinds in which to look a code or name up.
func (t *opcodeTable) searchOrder(dir Direction, wrapped bool) [2]*codeNames {
	switch {
	case !wrapped:
		return [2]*codeNames{&t.messages, &t.events}
	case dir == In:
		return [2]*codeNames{&t.events, &t.messages}
	default:
		return [2]*codeNames{&t.actions, &t.actions}
	}
}

func (t *opcodeTable) normallyWrapped(dir Direction, name string) bool {
	_, ok := t.searchOrder(dir, true)[0].codes[name]
	return ok
}

func (t *opcodeTable) code(dir Direction, wrapped bool, name string) (uint32, bool) {
	for _, kind := range t.searchOrder(dir, wrapped) {
		if code, ok := kind.codes[name]; ok {
			return code, true
		}
	}
	return 0, false
}

// Name returns the name of the message's code, or "unknown".
func (m *Message) Name() string {
	for _, kind := range opcodes().searchOrder(m.Dir, m.Wrapped) {
		if name, ok := kind.names[m.Code]; ok {
			return name
		}
	}
	return unknownName
}

// namesGoing returns the names of the modelled messages of one direction.
func namesGoing(dir Direction) []string {
	var names []string
	for _, blank := range makers {
		if m := Build(blank().Body, 0, 0); m.Dir == dir {
			names = append(names, m.Name())
		}
	}
	return names
}

// modelledNames holds the names that mean a stub only with "stub=true".
var modelledNames = sync.OnceValue(func() map[string]bool {
	set := make(map[string]bool)
	for _, name := range append(namesGoing(In), namesGoing(Out)...) {
		set[name] = true
	}
	return set
})

// embeddedRows splits a built-in table, which has a heading and no quoting.
func embeddedRows(csv string) [][]string {
	var rows [][]string
	for _, line := range strings.Fields(csv)[1:] {
		rows = append(rows, strings.Split(line, ","))
	}
	return rows
}

func embeddedNumber(s string) uint32 {
	n, err := strconv.ParseUint(s, 0, 32)
	if err != nil {
		panic("wire: built-in table: " + err.Error())
	}
	return uint32(n)
}
