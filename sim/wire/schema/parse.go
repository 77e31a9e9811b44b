package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// slotsMax is how many fields of one struct the others may refer to.
const slotsMax = 6

// parser reads the fields of one struct.
type parser struct {
	*Types
	words  []string
	into   *members
	byName map[string]*Field
	// cases holds, for each group of bits that is compared with values, its place in its field's Choices.
	cases map[bitsOf]int
}

type bitsOf struct {
	field       *Field
	shift, mask uint64
}

func (t *Types) parseStruct(text string, into *members) (err error) {
	p := parser{Types: t, words: strings.Fields(text), into: into, byName: map[string]*Field{}, cases: map[bitsOf]int{}}
	if into.steps, err = p.parseSteps(); err == nil && len(p.words) > 0 {
		err = errors.New("a } closes nothing")
	}
	return err
}

// next takes a word, and returns "" at the end.
func (p *parser) next() (word string) {
	if len(p.words) > 0 {
		word, p.words = p.words[0], p.words[1:]
	}
	return word
}

// skip takes the next word if it is this one.
func (p *parser) skip(word string) bool {
	return len(p.words) > 0 && p.words[0] == word && p.next() == word
}

// parseSteps reads up to a "}" or the end.
func (p *parser) parseSteps() (steps []step, err error) {
	for len(p.words) > 0 && p.words[0] != "}" {
		var s step
		word := p.next()
		switch included, isStruct := p.structTexts[strings.TrimPrefix(word, "+")]; {
		case word == "if" || word == "unsent":
			s.arms, err = p.parseArms(word == "if")
		case word == "align":
			s.field = &Field{Type: Pad, Role: Filler}
		case word[0] == '+' && isStruct:
			p.words = append(strings.Fields(included), p.words...)
			continue
		default:
			s.field, err = p.parseField(word)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", word, err)
		}
		steps = append(steps, s)
	}
	return steps, nil
}

func (p *parser) parseField(word string) (*Field, error) {
	word, absent, _ := strings.Cut(strings.TrimRight(word, "*!~"), "=") // the marks are for spelling a modelled kind
	name, typeText, hasType := strings.Cut(word, ":")
	if !hasType {
		return nil, errors.New("want NAME:TYPE")
	}
	f, err := p.parseType(typeText)
	if err != nil {
		return nil, err
	}
	if f.Name, p.byName[name] = name, f; absent != "" {
		f.Default, err = strconv.ParseUint(absent, 0, 64)
	}
	return f, err
}

// parseArms reads "TEST { ... }", and each "else" that follows.
func (p *parser) parseArms(isSent bool) (arms []arm, err error) {
	for hasTest := true; ; hasTest = p.skip("if") {
		var a arm
		if hasTest {
			if a.test, err = p.parseTerm(p.next()); err != nil {
				return nil, err
			}
		}
		if !p.skip("{") {
			return nil, errors.New("want a {")
		}
		if a.steps, err = p.parseSteps(); err != nil || !p.skip("}") {
			return nil, cmp.Or(err, errors.New("want a }"))
		}
		if arms = append(arms, a); !p.skip("else") {
			break
		}
	}
	if isSent {
		p.offerArms(arms)
	}
	return arms, nil
}

// offerArms notes the values with which a sender takes each arm. Gates in a row of "else" exclude each other.
func (p *parser) offerArms(arms []arm) {
	first, gates := arms[0].test, []uint64{0}
	for _, a := range arms {
		switch t := a.test; {
		case t == nil:
		case t.values != nil:
			p.offerCases(t)
		case t.isNegated:
			gates = []uint64{t.mask & -t.mask << t.shift, 0}
		default:
			gates = append(gates, t.mask&-t.mask<<t.shift)
		}
	}
	if len(gates) > 1 && !slices.ContainsFunc(first.of.Choices, func(offered []uint64) bool { return slices.Equal(offered, gates) }) {
		first.of.Choices = append(first.of.Choices, gates)
	}
}

func (p *parser) offerCases(t *term) {
	at, isKnown := p.cases[bitsOf{t.of, t.shift, t.mask}]
	if !isKnown {
		at, t.of.Choices = len(t.of.Choices), append(t.of.Choices, nil)
		p.cases[bitsOf{t.of, t.shift, t.mask}] = at
	}
	for _, v := range t.values {
		if !slices.Contains(t.of.Choices[at], v<<t.shift) {
			t.of.Choices[at] = append(t.of.Choices[at], v<<t.shift)
		}
	}
}

// parseCount reads a number, or a term from which something may be taken away.
func (p *parser) parseCount(text string) (*term, error) {
	if n, err := strconv.ParseInt(text, 0, 32); err == nil {
		return &term{offset: n}, nil
	}
	text, lessText, _ := strings.Cut(text, "-")
	less, lessErr := strconv.ParseUint(cmp.Or(lessText, "0"), 0, 16)
	t, err := p.parseTerm(text)
	if err = cmp.Or(err, lessErr); err != nil {
		return nil, err
	}
	t.offset = -int64(less)
	// A count that is also tested for 0 has been offered as a gate, which these values replace.
	t.of.Choices = slices.DeleteFunc(t.of.Choices, func(offered []uint64) bool { return t.mask == math.MaxUint64 && slices.Equal(offered, []uint64{0, 1}) })
	t.of.Choices = append(t.of.Choices, []uint64{less << t.shift, (less + 1) << t.shift, (less + 2) << t.shift, (less + 3) << t.shift})
	return t, nil
}

// parseTerm reads "[!]NAME[>>SHIFT][&MASK][=VALUE,...]".
func (p *parser) parseTerm(text string) (*term, error) {
	t := &term{mask: math.MaxUint64}
	var err error
	number := func(s string) uint64 {
		n, numberErr := strconv.ParseUint(s, 0, 64)
		err = cmp.Or(err, numberErr)
		return n
	}
	text, t.isNegated = strings.CutPrefix(text, "!")
	text, values, hasValues := strings.Cut(text, "=")
	text, mask, hasMask := strings.Cut(text, "&")
	name, shift, _ := strings.Cut(text, ">>")
	if t.shift = number(cmp.Or(shift, "0")); hasMask {
		t.mask = number(mask)
	}
	for value := range strings.SplitSeq(values, ",") {
		if hasValues {
			t.values = append(t.values, number(value))
		}
	}
	switch t.of = p.byName[name]; {
	case t.of == nil:
		return nil, fmt.Errorf("no earlier field is named %q", name)
	case t.of.slot > 0:
	case p.into.slots == slotsMax:
		return nil, fmt.Errorf("more than %d fields are referred to", slotsMax)
	default:
		p.into.slots++
		t.of.slot, t.of.Role = p.into.slots, Shape
	}
	return t, err
}
