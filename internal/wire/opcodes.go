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

// Name returns the name of the message's code, or "unknown".
func (m *Message) Name() string {
	t := opcodes()
	first, second := &t.messages, &t.events
	switch {
	case m.Wrapped && m.Dir == In:
		first, second = second, first
	case m.Wrapped:
		first, second = &t.actions, &t.actions
	}
	if name, ok := first.names[m.Code]; ok {
		return name
	}
	if name, ok := second.names[m.Code]; ok {
		return name
	}
	return unknownName
}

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
