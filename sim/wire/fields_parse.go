package wire

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

// givenField is the schema.Source of one key of a line. It takes what the line has, and else the default.
type givenField struct {
	*line
	key string
	// isSpelled says that text holds its value: that of an item of a list with commas, or the key of a table's entry.
	isSpelled bool
	text      string
	// isEntry says that it stands for an entry of a table, whose key is text.
	isEntry bool
}

func (g givenField) Member(name string) schema.Source {
	switch {
	case !g.isEntry:
		return givenField{line: g.line, key: schema.Join(g.key, name)}
	case name == "key":
		return givenField{line: g.line, key: g.key, isSpelled: true, text: g.text}
	}
	return givenField{line: g.line, key: g.key}
}

func (g givenField) value() (string, bool) {
	if g.isSpelled {
		return g.text, true
	}
	return g.take(g.key)
}

func (g givenField) Items(f *schema.Field, count int) (items []schema.Source) {
	names := g.namesWithin()
	if f.Type == schema.Optional || f.Type == schema.Block {
		if len(names) > 0 || slices.ContainsFunc(g.given, func(p pair) bool { return p.key == g.key }) {
			return []schema.Source{g}
		}
		return nil
	}
	if list, _ := g.take(g.key); list != "" {
		for text := range strings.SplitSeq(list, ",") {
			items = append(items, givenField{line: g.line, key: g.key, isSpelled: true, text: text})
		}
	}
	for _, name := range names {
		item := givenField{line: g.line, key: schema.Join(g.key, name), text: name, isEntry: f.HasKeys}
		if at := slices.Index(g.given, pair{item.key, ""}); at >= 0 && !f.Item.Type.IsText() {
			g.take(item.key) // it only says that the item is there
		}
		items = append(items, item)
	}
	switch {
	case count > fieldsMax || count >= 0 && len(items) > count:
		g.fail(g.key, fmt.Errorf("%d items are given, where the layout wants %d", len(items), count))
		return nil
	case count >= 0:
		for len(items) < count {
			items = append(items, givenField{line: g.line, key: schema.Join(g.key, strconv.Itoa(len(items)))})
		}
	}
	return items
}

// namesWithin returns the next part of each key that goes on from this one, in the line's order and once each.
func (g givenField) namesWithin() (names []string) {
	for _, p := range g.given {
		if rest, isWithin := strings.CutPrefix(p.key, g.key+"."); isWithin {
			if name, _, _ := strings.Cut(rest, "."); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (g givenField) Number(f *schema.Field) uint64 {
	text, isGiven := g.value()
	if !isGiven {
		return f.Default
	}
	n, err := g.parseValue(f, text)
	if err == nil && f.Type == schema.Unsigned && n>>(8*f.Size) != 0 {
		err = fmt.Errorf("%q is not a number that fits %d bits", text, 8*f.Size)
	}
	g.fail(g.key, err)
	return n
}

func (l *line) parseValue(f *schema.Field, text string) (uint64, error) {
	switch {
	case f.Type == schema.Float && f.Size == 4:
		x, err := asFloat.parse(l, text)
		return uint64(math.Float32bits(x)), err
	case f.Type == schema.Float:
		x, err := asDouble.parse(l, text)
		return math.Float64bits(x), err
	case f.Type == schema.Signed:
		n, err := strconv.ParseInt(text, 10, 8*f.Size)
		if err != nil {
			return 0, fmt.Errorf("%q is not a number that fits %d bits", text, 8*f.Size)
		}
		return uint64(n), nil
	case f.Style == "":
		return parseUint(text, 8*f.Size)
	}
	n, err := styleOf(f).parse(l, text)
	return uint64(n), err
}

func (g givenField) Text(f *schema.Field) string {
	text, _ := g.value()
	switch f.Type {
	case schema.Bytes:
		data, err := hex.DecodeString(text)
		if err != nil {
			g.fail(g.key, errors.New("want bytes in hex"))
		}
		return string(data)
	case schema.Text:
		_, err := parseText(text)
		g.fail(g.key, err)
	default:
	}
	return text
}
