package marker

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// sight is what the dump does when one field changes.
type sight uint8

const (
	// untried is for an empty text, and for the fields after one that is wrong.
	untried sight = iota
	skipped
	unverified
	shown
)

// examination is what the parser did with one sample.
type examination struct {
	*sample
	base answer
	// isRaw says that the dump has the whole payload as bytes.
	isRaw bool
	// sights and labels have an entry for each leaf. A label is what the dump calls its marker.
	sights []sight
	labels []string
	// fault is that of the first field that goes wrong, or nil.
	fault *fault
}

// examine changes each field of a sample in turn.
func (a *asker) examine(s *sample) *examination {
	twice := a.ask(s.message, s.message)
	e := &examination{sample: s, base: twice[0], sights: make([]sight, len(s.leaves)), labels: make([]string, len(s.leaves))}
	if !e.base.isDump() {
		e.fault = refusal(s.message, e.base)
		return e
	}
	if c := changeBetween(e.base.Text, twice[1].Text); !c.isNone() && a.err == nil {
		a.err = errors.New("two dumps of one message differ: leave out times, addresses and counters, and keep no state in the parser")
	}
	e.base.Text = unescaped(e.base.Text)
	changed := make([][]byte, len(s.leaves))
	for i := range s.leaves {
		changed[i] = s.with(&s.leaves[i], s.leaves[i].other)
	}
	for i, answer := range a.ask(changed...) {
		answer.Text = unescaped(answer.Text)
		if e.fault = e.judge(a, i, changed[i], answer); e.fault != nil {
			e.fault.leaf = &s.leaves[i]
			return e
		}
	}
	const shortest = 4
	if payload := s.message[s.start:]; len(payload) >= shortest && holdsBytes(e.base.Text, payload) {
		e.isRaw = !e.showsWideMarker()
	}
	e.fault = e.swapped()
	return e
}

// showsWideMarker reports whether a field showed in a way that a list of bytes could not.
func (e *examination) showsWideMarker() bool {
	for i, l := range e.leaves {
		if e.sights[i] == shown && l.values == nil && l.Size > 1 && l.Field.Type != schema.Bytes {
			return true
		}
	}
	return false
}

// judge notes what the dump did when leaf i took its other marker, and returns the fault if that is one.
func (e *examination) judge(a *asker, i int, changed []byte, after answer) *fault {
	l := &e.leaves[i]
	if l.Field.Type.IsText() && l.Text == "" {
		return nil
	}
	if !after.isDump() {
		if l.values != nil && !after.hasFailed { // checkEnums tries the values that it must take
			e.sights[i] = unverified
			return nil
		}
		return refusal(changed, after)
	}
	c := changeBetween(e.base.Text, after.Text)
	if c.isNone() {
		e.sights[i] = skipped
		return nil
	}
	if entered, isShown := c.shows(spellingOf(l.Value), spellingOf(&l.other)); isShown {
		if e.sights[i] = shown; l.Size > 1 && l.values == nil {
			e.labels[i] = plainName(labelBefore(after.Text, entered.offset))
		}
		return nil
	}
	r, isExplained := explain(c, l, e.message, changed)
	from, to := l.Offset, l.Offset+l.Size
	switch {
	case isExplained && e.isJoin(i, r):
	case isExplained && (r.from < from || r.to() > to):
		return e.misread(shifted, "it is %s, but the parser reads %s", extent(l), r.relativeTo(l))
	case isExplained && r.isFloat && l.values != nil:
		return e.misread(wrongType, "it is %s, but the parser reads %s", extent(l), r.relativeTo(l))
	case l.values != nil || l.Field.Type == schema.Bytes:
	case l.Size > 1 && holdsBytes(after.Text, changed[from:to]):
		e.sights[i] = unverified
		return nil
	case isExplained && r.size == l.Size, isExplained && l.Field.Type == schema.Float && r.size > 2:
		return e.misread(wrongType, "it is %s, but the parser reads %s", extent(l), r.relativeTo(l))
	default:
		e.sights[i] = unverified
		if f := e.narrowed(a, l, c); f != nil || !isExplained || r.size != 2 || !wire.IsGUID(l.Field) {
			return f
		}
		// Other numbers have halves that mean something, as a cell has its landblock.
		return e.misread(wrongType, "it is a guid, but the parser reads it as two halves")
	}
	e.sights[i] = shown
	return nil
}

func spellingOf(v *schema.Value) spelling {
	switch f := v.Field; {
	case f.Type.IsText():
		return word(v.Text)
	case f.Type == schema.Float:
		return float(v.Float())
	case f.Type == schema.Packed:
		whole, bare := integer(v.Number, f.Size), integer(v.Number-uint64(f.Base), f.Size)
		return func(t token) bool { return whole(t) || bare(t) }
	default:
		return integer(v.Number, f.Size)
	}
}

// isJoin reports whether a read takes leaf i together with a neighbour, where the table allows that.
func (e *examination) isJoin(i int, r read) bool {
	for second := max(i, 1); second <= i+1 && second < len(e.leaves); second++ {
		a, b := e.leaves[second-1], e.leaves[second]
		if b.Field.IsJoined && !r.isFloat && r.from == a.Offset && r.to() == b.Offset+b.Size {
			return true
		}
	}
	return false
}

// narrowed looks for a part of a field that has no effect. A parser that converts the whole of it is not at fault.
func (e *examination) narrowed(a *asker, l *leaf, c change) *fault {
	if l.Field.Type.IsText() {
		const telling = 3
		for _, t := range c.left {
			if len(t.text) >= telling && strings.Contains(l.Text, t.text) {
				return e.misread(narrow, "it is a text of %d letters, but the parser keeps %d", len(l.Text), len(t.text))
			}
			if strings.Contains(t.text, l.Text[len(l.Text)-2*telling:]) {
				return e.misread(shifted, "it is the text %s, but the parser reads %s", excerpt(l.Text), excerpt(t.text))
			}
		}
		return nil
	}
	if l.Field.Type == schema.Float || !slices.ContainsFunc(c.left, isNumber) {
		return nil // a float may be rounded, and a number may be looked up in a list of names
	}
	changed := make([][]byte, l.Size)
	for i := range changed {
		changed[i] = slices.Clone(e.message)
		changed[i][l.Offset+i] ^= 0x0F
	}
	effective := 0
	for _, after := range a.ask(changed...) {
		if !after.isDump() || !changeBetween(e.base.Text, unescaped(after.Text)).isNone() {
			effective++
		}
	}
	if effective == l.Size {
		return nil
	}
	return e.misread(narrow, "it is %s, but the dump depends on only %d of its %d bytes", extent(l), effective, l.Size)
}

// swapped finds a marker that bears the name of a like field of the same struct, while that one is skipped or bears this one's name.
func (e *examination) swapped() *fault {
	for i := range e.leaves {
		l := &e.leaves[i]
		if e.labels[i] == "" || e.labels[i] == plainName(l.Field.Name) {
			continue
		}
		for j, sibling := range e.leaves {
			isLike := sibling.parent == l.parent && sibling.Field.Type == l.Field.Type && sibling.Field.Size == l.Field.Size &&
				wire.IsGUID(sibling.Field) == wire.IsGUID(l.Field)
			if isLike && e.labels[i] == plainName(sibling.Field.Name) && (e.sights[j] == skipped || e.labels[j] == plainName(l.Field.Name)) {
				f := e.misread(swapped, "the dump has its value under the name of %s", sibling.Field.Name)
				f.leaf = l
				return f
			}
		}
	}
	return nil
}

func (e *examination) misread(how how, format string, args ...any) *fault {
	return &fault{how: how, detail: fmt.Sprintf(format, args...), message: e.message}
}
