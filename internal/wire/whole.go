package wire

// ImportWhole is Import for a client that is to meet every message: it keeps
// all of them as they are, except those of the login and the account.
func ImportWhole(dir Direction, data []byte) (*Message, error) {
	m, err := Decode(dir, data)
	switch m.Code {
	case 0xF643, 0xF655, 0xF656, 0xF657, 0xF658, 0xF7C1, 0xF7CA, 0xF7CB, 0xF7CC, 0xF7CD, 0xF7D9, 0xF7DC:
		return Import(dir, data)
	}
	return m, err
}

// IsWhole reports whether m has its payload, even if that is not modelled.
func (m *Message) IsWhole() bool {
	return !m.isStub() || m.Len() > NewStub(m.Dir, m.Wrapped, m.Code, m.Recipient, m.Sequence, m.Subject).Len()
}

// Rewritten returns a copy of m, decoded anew from its bytes, after change has
// had its way with that copy's body and envelope.
func (m *Message) Rewritten(change func(*Message)) *Message {
	copied, _ := Decode(m.Dir, m.Bytes()) // it decodes as m did
	if change(copied); copied.isStub() {
		return NewStub(m.Dir, m.Wrapped, m.Code, copied.Recipient, m.Sequence, copied.Body.(*Stub).Object)
	}
	copied.raw = nil
	rewritten, _ := Decode(m.Dir, copied.Bytes())
	return rewritten
}
