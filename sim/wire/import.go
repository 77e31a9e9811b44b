package wire

import (
	"errors"
)

// Import decodes a captured message and leaves only what its row says to keep, with private text
// blanked. Any other message, and one that will not decode, becomes a bare stub.
//
// The error is Decode's, and the message is usable in spite of it. The result's
// bytes decode to an equal message with no error, and import as themselves.
func Import(dir Direction, data []byte) (*Message, error) {
	m, err := Decode(dir, data)
	kept := m // nobody else has it yet, so it may still change
	if m.IsStub() && m.Kind.Is(Kept) {
		kept = m.decodedWhole()
	}
	switch {
	case kept == nil || !m.Kind.Is(Kept):
		kept = m.AsStub()
	case !m.Kind.blankTexts(kept.Body) && err == nil && kept == m:
		return m, nil
	}
	clean, cleanErr := kept.reencoded()
	return clean, errors.Join(err, cleanErr)
}

func (m *PlayerDescription) blankTexts() bool {
	p, o := &m.Properties, &m.Options
	hadTitles := o.Windows.blankTitles()
	if !hadTitles && len(p.Strings.Entries)+len(o.Strings.Entries)+len(o.TimeFormat) == 0 {
		return false
	}
	p.Strings, p.Flags = Table[string]{}, p.Flags&^propertiesHaveStrings
	o.Strings, o.TableFlags = Table[string]{}, o.TableFlags&^optionsHaveStrings
	o.TimeFormat, o.Flags = "", o.Flags&^optionsHaveTimeFormat
	return true
}

func (b *Bag) blankTitles() bool {
	had := false
	for i := range b.Options {
		o := &b.Options[i]
		had = o.Bag.blankTitles() || len(o.Title.Text) > 0 || had
		o.Title.Text = nil
	}
	return had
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
	return !m.IsStub() || m.Len() > m.AsStub().Len()
}

// Rewritten returns a copy of m, decoded anew from its bytes, after change has
// had its way with that copy's body and envelope.
func (m *Message) Rewritten(change func(*Message)) *Message {
	copied := m.decodedWhole()
	if copied == nil {
		copied = m.stub()
	}
	if change(copied); copied.IsStub() {
		return NewStub(m.Dir, m.Wrapped, m.Code, copied.Recipient, m.Sequence, copied.Body.(*Stub).Object)
	}
	rewritten, _ := copied.reencoded()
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
