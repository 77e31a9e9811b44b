package wire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

// String returns the message as one short line, which Speller.Parse reads back:
//
//	WieldObject item=0x80000012 location=MissileWeapon seq=7
//
// It leaves out fields at their default, those that no rule reads, and an
// event's recipient unless that is 0.
func (m *Message) String() string { return m.Line(nil) }

// Line is String with guids as names gives them. Where names is nil or returns
// "", a guid is in hex.
func (m *Message) Line(names func(GUID) string) string { return m.line(names, false) }

// FullLine is Line with every field of the message's row, those at their defaults too, even if its kind is modelled and so has a shorter line. Only Line can be parsed.
func (m *Message) FullLine(names func(GUID) string) string { return m.line(names, true) }

// FieldsLine is FullLine without the envelope.
func (m *Message) FieldsLine() string {
	l := line{printsDefaults: true}
	m.printFields(&l)
	return l.text.String()
}

func (m *Message) line(names func(GUID) string, isFull bool) string {
	l := line{names: names, printsDefaults: isFull}
	m.printFields(&l)
	switch {
	case m.Wrapped:
		if m.Dir == In && m.Recipient == 0 {
			l.print("to", noGUID)
		}
		l.print("seq", asDecimal[uint32]().show(&l, m.Sequence))
	case kinds().isNormallyWrapped(m.Dir, m.Name()):
		l.print("bare", "true")
	}
	return l.text.String()
}

// printFields prints the message's name and its payload.
func (m *Message) printFields(l *line) {
	name := m.Name()
	const usualLength = 128
	l.text.Grow(usualLength)
	l.text.WriteString(name)
	if m.Kind == unknownKind {
		l.print("code", hexOf(m.Code))
	}
	var fields *schema.Value
	if m.IsWhole() && (l.printsDefaults || !m.Kind.spellsItsStruct()) {
		fields, _ = m.Fields() // what does not decode is spelled as a stub
	}
	switch {
	case fields != nil:
		l.printPayload(fields, m.Kind.Is(Effect))
	case !m.IsStub() && m.Kind.spellsItsStruct():
		m.Kind.spellBody(l, m.Body)
	case m.Kind.Is(Effect):
		l.guid("guid", &m.Subject)
	case m.Kind.Is(Defaults) || m.Kind.blank == nil && kinds().modelledNames[name]:
		l.print("stub", "true")
	}
}

// line prints or parses the key=value fields of one message. As with coder, one
// walk serves both, and it stores through its pointers only when parsing.
type line struct {
	parsing bool
	// asACE is Speller.AsACE.
	asACE bool

	// printsDefaults says that a payload is printed with the fields that hold their defaults too.
	printsDefaults bool

	text  strings.Builder
	names func(GUID) string

	// given holds the fields that the walk has not yet asked for.
	given []pair
	guids map[string]GUID
	// keys holds every key that the walk asked for, to list in an error.
	keys []string
	// stamps holds the entries of "stamps=" that no field has yet taken.
	stamps []channelStamp
	err    error
}

type pair struct{ key, value string }

func (l *line) print(key, value string) {
	l.text.WriteByte(' ')
	l.text.WriteString(key)
	l.text.WriteByte('=')
	l.text.WriteString(value)
}

func (l *line) has(keys ...string) bool {
	return slices.ContainsFunc(l.given, func(p pair) bool { return slices.Contains(keys, p.key) })
}

// take removes a field from those given.
func (l *line) take(key string) (string, bool) {
	if len(l.given) == 0 {
		return "", false // and no key is left that could be unknown
	}
	if !slices.Contains(l.keys, key) {
		l.keys = append(l.keys, key)
	}
	i := slices.IndexFunc(l.given, func(p pair) bool { return p.key == key })
	if i < 0 {
		return "", false
	}
	value := l.given[i].value
	l.given = slices.Delete(l.given, i, i+1)
	return value, true
}

func (l *line) fail(key string, err error) {
	if l.err == nil && err != nil {
		l.err = fmt.Errorf("%s: %w", key, err)
	}
}

// finish returns the first thing wrong with a parsed line.
func (l *line) finish() error {
	switch {
	case l.err != nil:
		return l.err
	case len(l.given) > 0:
		return fmt.Errorf("unknown key %q; the keys are %s", l.given[0].key, strings.Join(l.keys, ", "))
	case len(l.stamps) > 0:
		return fmt.Errorf("stamps: this message has no %s stamp", l.stamps[0].channel)
	}
	return nil
}

// unprinted is a field that may be written but is never printed. If it is absent, *p stays.
func unprinted[T any](l *line, key string, p *T, n notation[T]) {
	if !l.parsing {
		return
	}
	if text, ok := l.take(key); ok {
		value, err := n.parse(l, text)
		l.fail(key, err)
		*p = value
	}
}

// always is a field that is printed whatever it holds.
func always[T any](l *line, key string, p *T, n notation[T]) {
	if !l.parsing {
		l.print(key, n.show(l, *p))
	}
	unprinted(l, key, p, n)
}

// fieldOr is a field that is left out when it holds its default.
func fieldOr[T comparable](l *line, key string, p *T, absent T, n notation[T]) {
	if l.parsing {
		*p = absent
	}
	if l.parsing || *p != absent {
		always(l, key, p, n)
	}
}

// field is a field whose default is zero.
func field[T comparable](l *line, key string, p *T, n notation[T]) {
	var zero T
	fieldOr(l, key, p, zero, n)
}

// listField is a list with commas, left out when empty.
func listField[T any](l *line, key string, p *[]T, n notation[T]) {
	if l.parsing || len(*p) > 0 {
		always(l, key, p, asList(n))
	}
}

// bitField is true if any bit of mask is set. Parsing sets the lowest.
func bitField[T ~uint8 | ~uint32](l *line, key string, p *T, mask T, absent bool) {
	set := *p&mask != 0
	fieldOr(l, key, &set, absent, asBool)
	if l.parsing && set {
		*p |= mask & -mask
	}
}

func number[T unsigned](l *line, key string, p *T) { field(l, key, p, asDecimal[T]()) }

func (l *line) guid(key string, p *GUID) { field(l, key, p, asGUID) }

func (l *line) slots(key string, p *EquipMask) { field(l, key, p, asMask[EquipMask](slotNames)) }

func (l *line) float(key string, p *float32, absent float32) { fieldOr(l, key, p, absent, asFloat) }

func (l *line) vector(key string, p *Vec3) { field(l, key, p, asVec3) }

// stamp is a field that may also be given by its channel in "stamps=".
func (l *line) stamp(key string, channel Channel, p *Stamp) {
	fieldOr(l, key, p, l.takeStamp(channel), asDecimal[Stamp]())
}

func (l *line) takeStamp(channel Channel) Stamp {
	if !l.parsing {
		return 0
	}
	unprinted(l, "stamps", &l.stamps, asList(asChannelStamp))
	i := slices.IndexFunc(l.stamps, func(s channelStamp) bool { return s.channel == channel })
	if i < 0 {
		return 0
	}
	stamp := l.stamps[i].stamp
	l.stamps = slices.Delete(l.stamps, i, i+1)
	if slices.ContainsFunc(l.stamps, func(s channelStamp) bool { return s.channel == channel }) {
		l.fail("stamps", fmt.Errorf("%s is given twice", channel))
	}
	return stamp
}
