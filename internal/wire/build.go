package wire

import (
	"encoding/binary"
	"slices"
)

// Build returns the message for body in the envelope that its type normally
// has, ignoring what that envelope has no room for. Like the other
// constructors it keeps body and does not encode it. It does not allocate.
func Build(body Body, recipient GUID, sequence uint32) Message {
	id := body.identify()
	return assemble(body, id, id.form.wrapped(), recipient, sequence)
}

// New returns a message with no envelope, going the way that body's type goes.
func New(body Body) *Message {
	m := assemble(body, body.identify(), false, 0, 0)
	return &m
}

// NewEvent returns an inbound body in a game event's envelope.
func NewEvent(recipient GUID, sequence uint32, body Body) *Message {
	m := assemble(body, body.identify(), true, recipient, sequence)
	return &m
}

// NewAction returns an outbound body in a game action's envelope.
func NewAction(sequence uint32, body Body) *Message { return NewEvent(0, sequence, body) }

// NewStub returns a message without a payload. Only a sound or script keeps object.
func NewStub(dir Direction, wrapped bool, code uint32, recipient GUID, sequence uint32, object GUID) *Message {
	m := &Message{Code: code, Dir: dir, Class: classOf(dir, wrapped, code)}
	if wrapped {
		m.wrap(recipient, sequence)
	}
	if m.isEffect() {
		m.Subject = object
	}
	m.Body = &Stub{Object: m.Subject}
	return m
}

func assemble(body Body, id identity, wrapped bool, recipient GUID, sequence uint32) Message {
	dir := id.form.direction()
	m := Message{Body: body, Code: id.code, Subject: id.subject, Dir: dir, Class: classOf(dir, wrapped, id.code)}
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

func classOf(dir Direction, wrapped bool, code uint32) Class {
	switch {
	case dir != In:
		return ClassOut
	case wrapped:
		return ClassEvent
	case OnWorldQueue(code):
		return ClassWorld
	}
	return ClassUI
}

// OnWorldQueue reports whether an opcode is of a message that creates, moves, animates or deletes an object.
func OnWorldQueue(code uint32) bool {
	switch code {
	case 0xF619, 0xF625, 0xF745, 0xF746, 0xF747, 0xF748, 0xF749, 0xF74A, 0xF74B, 0xF74C, 0xF74E, 0xF751, 0xF7DB,
		opSound, opScriptID, opScriptType:
		return true
	}
	return false
}

// isEffect reports whether m is a sound or script, whose stub has a guid.
func (m *Message) isEffect() bool {
	return m.Class == ClassWorld && (m.Code == opSound || m.Code == opScriptID || m.Code == opScriptType)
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
