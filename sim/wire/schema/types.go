package schema

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Types holds the named types that layouts may use. Each is parsed only if a layout needs it.
type Types struct {
	// structTexts and aliases hold the definitions, by name.
	structTexts, aliases map[string]string
	// structs holds those that one layout has parsed so far. Only that layout's copy of the Types has it.
	structs map[string]*members
}

// NewTypes reads definitions of the forms "Name: FIELD..." and "name = TYPE". A line that begins with a space goes on with the one before.
func NewTypes(definitions string) (*Types, error) {
	t := &Types{structTexts: map[string]string{}, aliases: map[string]string{}}
	last := ""
	for line := range strings.Lines(definitions) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch aliased, isAlias := strings.CutPrefix(strings.TrimSpace(rest), "= "); {
		case name == "" || name[0] == '#':
		case line[0] == ' ':
			t.structTexts[last] += line
		case isAlias:
			t.aliases[name] = aliased
		case strings.HasSuffix(name, ":"):
			last = strings.TrimSuffix(name, ":")
			t.structTexts[last] = rest
		default:
			return nil, fmt.Errorf("%s: want a struct's name and a colon, or a name and =", name)
		}
	}
	return t, nil
}

// Layout parses the fields of one kind of message.
func (t *Types) Layout(fields string) (*Layout, error) {
	own := Types{t.structTexts, t.aliases, map[string]*members{}}
	l := &Layout{root: Field{Type: Struct, members: new(members)}}
	if err := own.parseStruct(fields, l.root.members); err != nil {
		return nil, err
	}
	l.HasPrivate = l.root.hasPrivate(map[*members]bool{})
	return l, nil
}

func (f *Field) hasPrivate(seen map[*members]bool) bool {
	if f.members == nil || seen[f.members] {
		return f.IsPrivate || f.Item != nil && f.Item.hasPrivate(seen)
	}
	seen[f.members] = true
	return anyPrivate(f.members.steps, seen)
}

func anyPrivate(steps []step, seen map[*members]bool) (found bool) {
	for _, s := range steps {
		found = found || s.field != nil && s.field.hasPrivate(seen)
		for _, a := range s.arms {
			found = found || anyPrivate(a.steps, seen)
		}
	}
	return found
}

// plainTypes has no plain "text", so that each layout must say whether its text is private.
var plainTypes = map[string]Field{
	"u8": {Size: 1}, "u16": {Size: 2}, "u32": {Size: 4}, "u64": {Size: 8},
	"i32": {Type: Signed, Size: 4}, "i64": {Type: Signed, Size: 8},
	"f32": {Type: Float, Size: 4}, "f64": {Type: Float, Size: 8},
	"public": {Type: Text}, "private": {Type: Text, IsPrivate: true}, "private-wide": {Type: WideText, IsPrivate: true},
	"rest": {Type: Bytes}, "length": {Type: Length, Role: Shape},
	"runs": {Type: Runs, Item: &Field{Type: Signed, Size: 4}},
}

// parseType reads a type such as "list(Friend,count-1)". Its terms name fields that p has read.
func (p *parser) parseType(text string) (*Field, error) {
	name, args := splitCall(text)
	if aliased, isAlias := p.aliases[name]; isAlias {
		return p.parseType(aliased)
	}
	if f, isPlain := plainTypes[name]; isPlain && (args == nil || f.Type == Unsigned) {
		f.Style = strings.Join(args, "")
		return &f, nil
	}
	if fields, isStruct := p.structTexts[name]; isStruct {
		if p.structs[name] == nil {
			p.structs[name] = new(members) // before its fields, which may name it
			if err := p.parseStruct(fields, p.structs[name]); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
		return &Field{Type: Struct, members: p.structs[name]}, nil
	}
	switch {
	case args == nil:
		return nil, fmt.Errorf(`there is no type %q; text is "private" or "public"`, name)
	case name == "packed":
		base, err := strconv.ParseUint(args[0], 0, 32)
		f := &Field{Type: Packed, Size: 4, Base: uint32(base)}
		if base != 0 {
			f.Style = "hex"
		}
		return f, err
	case name == "bytes":
		count, err := p.parseCount(args[0])
		return &Field{Type: Bytes, count: count}, err
	case name == "table" && len(args) == 2:
		entry := &Field{Type: Struct, members: new(members)}
		return &Field{Type: Table, Item: entry, HasKeys: true}, p.parseStruct("key:"+args[0]+" value:"+args[1], entry.members)
	}
	inner, err := p.parseType(args[0])
	if err != nil {
		return nil, err
	}
	return p.wrap(name, inner, args[1:])
}

var holderTypes = map[string]Type{"list": List, "table": Table, "block": Block, "optional": Optional}

// wrap applies a type that takes another as its first argument.
func (p *parser) wrap(name string, inner *Field, args []string) (f *Field, err error) {
	switch holder, isHolder := holderTypes[name]; {
	case isHolder:
		if f = (&Field{Type: holder, Item: inner}); len(args) > 0 {
			f.count, err = p.parseCount(args[0])
		}
		return f, err
	case name == "constant" && len(args) == 1:
		inner.Role = Constant
		inner.Default, err = strconv.ParseUint(args[0], 0, 64)
	case name == "filler":
		inner.Role = Filler
	case name == "private":
		inner.IsPrivate = true
	case name == "joined":
		inner.IsJoined = true
	default:
		err = errors.New("there is no type " + name + " with these arguments")
	}
	return inner, err
}

// splitCall splits "name(a,b(c,d))" into the name and its arguments, which are nil if there are none.
func splitCall(text string) (name string, args []string) {
	name, inside, isCall := strings.Cut(text, "(")
	depth, start := 0, 0
	for i := 0; isCall && i < len(inside); i++ {
		switch inside[i] {
		case '(':
			depth++
		case ')', ',':
			if depth == 0 {
				args, start = append(args, inside[start:i]), i+1
			}
			if inside[i] == ')' {
				depth--
			}
		}
	}
	return name, args
}
