package wire

import (
	"errors"
	"fmt"
)

// The opcodes of the two envelopes.
const (
	opEvent  uint32 = 0xF7B0
	opAction uint32 = 0xF7B1
)

// ErrLeftOver marks a message that decoded well but has more bytes than its layout.
var ErrLeftOver = errors.New("bytes left over")

// Decode reads one whole message, and keeps data. The message is usable even
// with an error: it is whole if the error is ErrLeftOver, and otherwise a stub
// with as much of the envelope as could be read.
//
// A code that is not modelled gives a stub and no error. So does any code with
// not one byte of the payload that it needs, since that is how stubs are stored.
func Decode(dir Direction, data []byte) (*Message, error) {
	c := newCoder(reading, data)
	defer c.release()
	head := Message{Dir: dir, raw: data}
	head.walkEnvelope(c)
	head.classify(kinds().find(dir, head.Wrapped, head.Code), head.Wrapped)
	if c.err != nil {
		return head.stub(), fmt.Errorf("decode envelope: %w", c.err)
	}
	empty := c.left() == 0
	if blank := head.Kind.blank; blank != nil {
		m := blank()
		head.Kind.codeBody(c, m.Body)
		if c.err == nil {
			head.Body, head.Subject = m.Body, head.Kind.subjectOf(m.Body)
			*m = head
			if extra := c.left() + c.skipped; extra > 0 {
				return m, fmt.Errorf("decode %s: %d of %d %w", m.Name(), extra, len(data), ErrLeftOver)
			}
			return m, nil
		}
	} else if head.Kind.Is(Effect) {
		u32(c, &head.Subject)
	}
	if c.err != nil && !empty {
		return head.stub(), fmt.Errorf("decode %s: %w", head.Name(), c.err)
	}
	return head.stub(), nil
}

// stub returns a copy of m whose Body is a Stub.
func (m *Message) stub() *Message {
	stub := *m
	stub.Body = &Stub{Object: m.Subject}
	return &stub
}

func envelopeOpcode(dir Direction) uint32 {
	if dir == In {
		return opEvent
	}
	return opAction
}

func (m *Message) walkEnvelope(c *coder) {
	envelope, opcode := envelopeOpcode(m.Dir), m.Code
	if m.Wrapped {
		opcode = envelope
	}
	u32(c, &opcode)
	if c.reading() {
		if m.Wrapped = opcode == envelope; !m.Wrapped {
			m.Code = opcode
		}
	}
	if !m.Wrapped {
		return
	}
	if m.Dir == In {
		u32(c, &m.Recipient)
	}
	u32(c, &m.Sequence)
	u32(c, &m.Code)
}

func (m *Message) encode(c *coder) {
	m.walkEnvelope(c)
	if m.Kind.Is(Effect) {
		u32(c, &m.Subject)
	}
	if !m.IsStub() {
		m.Kind.codeBody(c, m.Body)
	}
}

// reencoded returns what the fields of m now spell, whatever bytes it came from.
func (m *Message) reencoded() (*Message, error) {
	m.raw = nil
	return Decode(m.Dir, m.Bytes())
}

// Bytes returns the message from its opcode on. For a decoded message these are
// the bytes it came from, which must not be changed; any other is encoded anew.
// A list too long for its count is cut short.
func (m *Message) Bytes() []byte {
	if m.raw != nil {
		return m.raw
	}
	return m.Append(make([]byte, 0, m.Len()))
}

// Append appends the message's bytes to dst.
func (m *Message) Append(dst []byte) []byte {
	if m.raw != nil {
		return append(dst, m.raw...)
	}
	c := newCoder(writing, dst)
	defer c.release()
	m.encode(c)
	return c.buf
}

// Len returns the length of the message's bytes without making them.
func (m *Message) Len() int {
	if m.raw != nil {
		return len(m.raw)
	}
	c := newCoder(measuring, nil)
	defer c.release()
	m.encode(c)
	return c.pos
}

// PieceBytes is the most of a message that one packet carries.
const PieceBytes = 448

// IsLong reports whether m takes several packets, so that a later, shorter
// message of its queue can be complete before it with nothing lost (ORD-3).
func (m *Message) IsLong() bool { return m.Len() > PieceBytes }
