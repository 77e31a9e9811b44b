package wire

import (
	_ "embed"
	"errors"
	"fmt"
	"sync"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

//go:embed structs.txt
var structsText string

var sharedTypes = sync.OnceValues(func() (*schema.Types, error) { return schema.NewTypes(structsText) })

// lazyLayout returns a function that parses a row's fields at its first call, so that a command pays only for the kinds that it meets.
func lazyLayout(fields string) func() (*schema.Layout, error) {
	return sync.OnceValues(func() (*schema.Layout, error) {
		types, err := sharedTypes()
		if err != nil {
			return nil, err
		}
		return types.Layout(fields)
	})
}

// Kinds returns every kind of message, in the order of the table. The slice is shared and must not be changed.
func Kinds() []*Kind { return kinds().rows }

// Dir returns who sends the kind.
func (k *Kind) Dir() Direction { return k.form.direction() }

// Code returns the kind's opcode, or its code inside an envelope.
func (k *Kind) Code() uint32 { return k.code }

// IsWrapped reports whether the kind travels in the envelope of a game event or action.
func (k *Kind) IsWrapped() bool { return k.form.wrapped() }

// HasShortLine reports whether the kind's line is spelled from its struct, and so may have other keys than its row.
func (k *Kind) HasShortLine() bool { return k.spellsItsStruct() }

// Layout returns the fields of the kind's payload, or nil for a code that the table does not have in this direction and envelope.
func (k *Kind) Layout() *schema.Layout {
	if k.fields == nil {
		return nil
	}
	layout, err := k.fields()
	if err != nil {
		panic(fmt.Sprintf("wire: kinds.txt: %s: %v", k.Name, err))
	}
	return layout
}

// Make returns a message of this kind in its usual envelope, and notes in each of the fields where it lies. The error is Decode's.
func (k *Kind) Make(fields *schema.Value, recipient GUID, sequence uint32) (*Message, error) {
	return NewStub(k.Dir(), k.form.wrapped(), k.code, recipient, sequence, 0).withFields(fields)
}

// withFields returns a message with m's envelope and another payload.
func (m *Message) withFields(fields *schema.Value) (*Message, error) {
	c := newCoder(writing, nil)
	defer c.release()
	m.walkEnvelope(c)
	return Decode(m.Dir, fields.Append(c.buf, c.pos))
}

// PayloadStart returns how many bytes the opcode and the envelope take.
func (m *Message) PayloadStart() int {
	switch {
	case !m.Wrapped:
		return 4
	case m.Dir == In:
		return 16
	}
	return 12
}

// ErrNoPayload marks a stub, and a message of a kind that the table lacks.
var ErrNoPayload = errors.New("no payload that the table can read")

// Fields decodes the payload by its row, whether or not its kind is modelled. They are whole even if the error is ErrLeftOver.
func (m *Message) Fields() (*schema.Value, error) {
	layout, data := m.Kind.Layout(), m.Bytes()
	if layout == nil || len(data) < m.PayloadStart() {
		return nil, ErrNoPayload
	}
	fields, end, err := layout.Decode(data, m.PayloadStart())
	switch {
	case err != nil && !m.IsWhole():
		return nil, ErrNoPayload
	case err != nil:
		return nil, fmt.Errorf("decode %s: %w", m.Name(), err)
	case end < len(data):
		return fields, fmt.Errorf("decode %s: %d of %d %w", m.Name(), len(data)-end, len(data), ErrLeftOver)
	}
	return fields, nil
}

// LacksPayload reports whether m is a stub in a log's sense: its kind has fields, and m has none of their bytes.
func (m *Message) LacksPayload() bool {
	if m.IsWhole() {
		return false
	}
	_, err := m.Fields()
	return err != nil
}

// Edited returns m after edit has seen each number and text of its payload, or m itself if edit reports no change.
// It goes by the row, so it reaches every field, whatever a modelled struct makes of it.
func (m *Message) Edited(edit func(*schema.Value) (isChanged bool)) *Message {
	fields, _ := m.Fields() // what does not decode has no field to edit
	if fields == nil {
		return m
	}
	isChanged := false
	for _, v := range fields.Leaves() {
		isChanged = edit(v) || isChanged
	}
	if isChanged {
		m, _ = m.withFields(fields) // it decodes as m did
	}
	return m
}

// IsGUID reports whether a field holds the guid of an object.
func IsGUID(f *schema.Field) bool { return f.Style == "guid" }

// Text returns the field of a message that has the name "text" or "reason", or "".
func (m *Message) Text() string {
	if fields, _ := m.Fields(); fields != nil { // a message that does not decode says nothing
		for path, v := range fields.Leaves() {
			if path == "text" || path == "reason" {
				return v.Text
			}
		}
	}
	return ""
}

// IsEnvelope reports whether the row only names the opcode of a game event's or an action's envelope, and so is no kind of its own.
func (k *Kind) IsEnvelope() bool { return !k.form.wrapped() && k.code == envelopeOpcode(k.Dir()) }
