package wire

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

//go:embed kinds.txt
var kindsText string

var kinds = sync.OnceValue(func() *kindTable {
	t, err := parseTable(kindsText)
	if err != nil {
		panic("wire: kinds.txt: " + err.Error())
	}
	return t
})

// unknownKind stands for a code that the table lacks.
var unknownKind = &Kind{Name: "unknown"}

// kindTable finds a kind by how a message came, by its name, or by its body.
type kindTable struct {
	rows   []*Kind
	byCode map[uint64]*Kind
	byName map[nameKey]*Kind
	byType map[reflect.Type][]*Kind
	// modelledNames holds the names that some modelled kind has.
	modelledNames map[string]bool
}

type nameKey struct {
	dir     Direction
	wrapped bool
	name    string
}

// codeKey packs a code with what stands before it.
func codeKey(dir Direction, wrapped bool, code uint32) uint64 {
	key := uint64(dir)<<33 | uint64(code)
	if wrapped {
		key |= 1 << 32
	}
	return key
}

func (t *kindTable) find(dir Direction, wrapped bool, code uint32) *Kind {
	return cmp.Or(t.byCode[codeKey(dir, wrapped, code)], unknownKind)
}

func (t *kindTable) isNormallyWrapped(dir Direction, name string) bool {
	k := t.byName[nameKey{dir, true, name}]
	return k != nil && k.form.wrapped()
}

func (t *kindTable) kindOf(body Body) *Kind {
	for _, k := range t.byType[reflect.TypeOf(body)] {
		if v, isVariant := body.(variant); !isVariant || v.opcode() == k.code {
			return k
		}
	}
	panic(fmt.Sprintf("wire: %T is the body of no message", body))
}

func parseTable(text string) (*kindTable, error) {
	const keys = 1024
	t := &kindTable{nil, make(map[uint64]*Kind, keys), make(map[nameKey]*Kind, keys), map[reflect.Type][]*Kind{}, map[string]bool{}}
	blanks := map[string][]func() *Message{}
	for _, blank := range makers {
		name, _, _ := strings.Cut(reflect.TypeOf(blank().Body).Elem().Name(), "[") // without a type argument
		blanks[name] = append(blanks[name], blank)
	}
	for row := range strings.Lines(text) {
		if row = strings.TrimSpace(row); row == "" || row[0] == '#' {
			continue
		}
		k, err := parseRow(row, blanks)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", row, err)
		}
		if t.rows = append(t.rows, k); !t.add(k.form.direction(), k.form.wrapped(), k) {
			return nil, fmt.Errorf("%s: another row has this code", row)
		}
		if k.blank != nil {
			body := reflect.TypeOf(k.blank().Body)
			t.byType[body], t.modelledNames[k.Name] = append(t.byType[body], k), true
		}
	}
	t.addStrays(t.rows)
	return t, nil
}

// add reports false if the code is taken.
func (t *kindTable) add(dir Direction, wrapped bool, k *Kind) bool {
	key := codeKey(dir, wrapped, k.code)
	if t.byCode[key] != nil {
		return false
	}
	t.byCode[key] = k
	if name := (nameKey{dir, wrapped, k.Name}); t.byName[name] == nil {
		t.byName[name] = k
	}
	return true
}

// addStrays provides for codes that come in another envelope than their own, or from the other side.
func (t *kindTable) addStrays(rows []*Kind) {
	// The client has one dispatcher for the UI queue, whatever the envelope.
	for _, k := range rows {
		if k.form == formUI || k.form == formEvent {
			t.add(In, !k.form.wrapped(), k)
		}
	}
	for _, k := range rows {
		if k.form != formAction {
			named := &Kind{Name: k.Name, Traits: k.Traits & Account, code: k.code}
			t.add(In, false, named)
			t.add(In, true, named)
			t.add(Out, false, named)
		}
	}
}

func parseRow(row string, blanks map[string][]func() *Message) (*Kind, error) {
	head, fields, hasLayout := strings.Cut(row, " :")
	words := strings.Fields(head)
	if len(words) < 3 {
		return nil, errors.New("want a form, a code and a name")
	}
	k, isForm := forms[words[0]]
	code, err := strconv.ParseUint(words[1], 16, 32)
	if !isForm || err != nil {
		return nil, errors.New("want a form, and a code in hex")
	}
	k.code, k.Name = uint32(code), words[2]
	for _, word := range words[3:] {
		if err := k.takeTrait(word, blanks); err != nil {
			return nil, err
		}
	}
	if !hasLayout {
		return nil, errors.New("it needs a layout, which says whether its text is private")
	}
	if k.fields = lazyLayout(fields); k.blank != nil {
		if _, isHandCoded := k.blank().Body.(handCoded); !isHandCoded {
			k.layout, err = parseLayout(strings.TrimSpace(fields), &k)
		}
	}
	return &k, err
}

func (k *Kind) takeTrait(word string, blanks map[string][]func() *Message) error {
	switch key, value, _ := strings.Cut(word, "="); {
	case key == "model":
		for _, blank := range blanks[cmp.Or(value, k.Name)] {
			if v, isVariant := blank().Body.(variant); !isVariant || v.opcode() == k.code {
				k.blank = blank
				return nil
			}
		}
		return errors.New("bodies.go does not list its struct")
	case key == "queue":
		queue, err := strconv.ParseUint(value, 10, 16)
		k.Queue = uint16(queue)
		return err
	case key == "writes" && strings.Contains(value, ","):
		first, rest, _ := strings.Cut(value, ",")
		return cmp.Or(k.takeTrait("writes="+first, blanks), k.takeTrait("writes="+rest, blanks))
	case audiencesByWord[word] == NoAdapter && traitsByWord[word] == 0:
		return fmt.Errorf("there is no trait %q", word)
	}
	k.Audience, k.Traits = max(k.Audience, audiencesByWord[word]), k.Traits|traitsByWord[word]
	return nil
}
