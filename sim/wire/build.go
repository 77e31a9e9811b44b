package wire

import (
	"encoding/binary"
	"slices"
)

// Build returns the message for body in the envelope that its type normally
// has, ignoring what that envelope has no room for. Like the other
// constructors it keeps body and does not encode it. It does not allocate.
func Build(body Body, recipient GUID, sequence uint32) Message {
	kind := kinds().kindOf(body)
	return assemble(body, kind, kind.form.wrapped(), recipient, sequence)
}

// New returns a message with no envelope, going the way that body's type goes.
func New(body Body) *Message {
	m := assemble(body, kinds().kindOf(body), false, 0, 0)
	return &m
}

// NewEvent returns an inbound body in a game event's envelope.
func NewEvent(recipient GUID, sequence uint32, body Body) *Message {
	m := assemble(body, kinds().kindOf(body), true, recipient, sequence)
	return &m
}

// NewAction returns an outbound body in a game action's envelope.
func NewAction(sequence uint32, body Body) *Message { return NewEvent(0, sequence, body) }

// NewStub returns a message without a payload. Only a sound or script keeps object.
func NewStub(dir Direction, wrapped bool, code uint32, recipient GUID, sequence uint32, object GUID) *Message {
	m := &Message{Code: code, Dir: dir}
	m.classify(kinds().find(dir, wrapped, code), wrapped)
	if wrapped {
		m.wrap(recipient, sequence)
	}
	if m.Kind.Is(Effect) {
		m.Subject = object
	}
	m.Body = &Stub{Object: m.Subject}
	return m
}

func assemble(body Body, kind *Kind, wrapped bool, recipient GUID, sequence uint32) Message {
	m := Message{Body: body, Code: kind.code, Subject: kind.subjectOf(body), Dir: kind.form.direction()}
	m.classify(kind, wrapped)
	if wrapped {
		m.wrap(recipient, sequence)
	}
	return m
}

func (m *Message) wrap(recipient GUID, sequence uint32) {
	m.Wrapped, m.Sequence = true, sequence
	if m.Dir == In {
		m.Recipient = recipient
	}
}

func (m *Message) classify(kind *Kind, wrapped bool) {
	switch m.Kind = kind; {
	case m.Dir != In:
		m.Class = ClassOut
	case wrapped:
		m.Class = ClassEvent
	case kind.form == formWorld:
		m.Class = ClassWorld
	}
}

// AsStub returns m without its payload.
func (m *Message) AsStub() *Message {
	return NewStub(m.Dir, m.Wrapped, m.Code, m.Recipient, m.Sequence, m.Subject)
}

// IsStub reports whether the message is not modelled, or has lost its payload.
func (m *Message) IsStub() bool {
	_, ok := m.Body.(*Stub)
	return ok
}

// Renumbered returns m with another number in its envelope, or m if it has no envelope.
func (m *Message) Renumbered(sequence uint32) *Message {
	if !m.Wrapped || m.Sequence == sequence {
		return m
	}
	renumbered := *m
	renumbered.Sequence, renumbered.raw = sequence, nil
	offset := 4
	if m.Dir == In {
		offset = 8
	}
	if len(m.raw) >= offset+4 {
		renumbered.raw = slices.Clone(m.raw)
		binary.LittleEndian.PutUint32(renumbered.raw[offset:], sequence)
	}
	return &renumbered
}

// ForOtherClient returns what a real parser can be given in place of m, or nil
// for nothing. An event's stub must still use up its number, so it becomes a
// harmless UpdateHealth.
func (m *Message) ForOtherClient() *Message {
	switch {
	case !m.IsStub():
		return m
	case m.Class == ClassEvent:
		return NewEvent(m.Recipient, m.Sequence, &UpdateHealth{})
	default:
		return nil
	}
}
