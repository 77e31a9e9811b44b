package wire

import (
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// Import decodes a captured message and leaves only what its row says to keep, with private text
// blanked. Any other message, and one that will not decode, becomes a bare stub.
//
// The error is Decode's, and the message is usable in spite of it. The result's
// bytes decode to an equal message with no error, and import as themselves.
func Import(dir Direction, data []byte) (*Message, error) {
	m, err := Decode(dir, data)
	switch {
	case !m.Kind.Is(Kept) || m.IsStub() && (m.Kind.blank != nil || err != nil):
		stub, _ := m.AsStub().reencoded() // for a kind with no fields, that is the whole message
		return stub, err
	case err != nil:
		m, _ = m.reencoded() // without the bytes that were left over; nobody else has it yet
	}
	return m.withoutPrivate(), err
}

// withoutPrivate returns m with its private fields blanked, and with nothing after the end of its layout.
// It makes no value of a field unless something must change, since it is on the way of every captured message.
func (m *Message) withoutPrivate() *Message {
	layout := m.Kind.Layout()
	if !m.IsStub() && !layout.HasPrivate {
		return m
	}
	end, holdsPrivate, err := layout.Scan(m.raw, m.PayloadStart())
	switch {
	case err != nil:
		return m.AsStub()
	case !holdsPrivate && end == len(m.raw):
		return m
	}
	fields, _ := m.Fields() // it has just been scanned
	fields.BlankPrivate()
	blanked, _ := m.withFields(fields)
	return blanked
}

// ImportWhole is Import for a client that is to meet every message: it keeps
// all of them as they are, except those of the login and the account.
func ImportWhole(dir Direction, data []byte) (*Message, error) {
	m, err := Decode(dir, data)
	if m.Kind.Is(Account) {
		return Import(dir, data)
	}
	return m, err
}

// IsWhole reports whether m has its payload, even if that is not modelled.
func (m *Message) IsWhole() bool {
	stubLen := m.PayloadStart()
	if m.Kind.Is(Effect) {
		stubLen += 4
	}
	return !m.IsStub() || m.Len() > stubLen
}

// Rewritten returns a copy of m, decoded anew from its bytes, after change has had its way with that
// copy's body and envelope. For a whole message that is not modelled, that body is its *schema.Value.
func (m *Message) Rewritten(change func(*Message)) *Message {
	copied := m.stub()
	if !m.IsStub() {
		copied, _ = Decode(m.Dir, m.Bytes()) // it decodes as m did
	} else if fields, _ := m.Fields(); fields != nil && m.IsWhole() {
		copied.Body = fields
	}
	change(copied)
	var rewritten *Message
	switch body := copied.Body.(type) {
	case *Stub:
		rewritten = NewStub(m.Dir, m.Wrapped, m.Code, copied.Recipient, m.Sequence, body.Object)
	case *schema.Value:
		rewritten, _ = copied.withFields(body)
	default:
		rewritten, _ = copied.reencoded()
	}
	return rewritten
}

// IsRealistic reports whether a server might send m. One that does not decode is not, nor
// is a PlayerDescription without the spell filters that every server writes.
func (m *Message) IsRealistic() bool {
	if description, ok := m.Body.(*PlayerDescription); ok {
		return description.Options.Flags&optionsHaveFilters != 0
	}
	_, err := Decode(m.Dir, m.Bytes())
	return err == nil
}
