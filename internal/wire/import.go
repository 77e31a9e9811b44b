package wire

import (
	"errors"
	"slices"
)

// Import decodes a captured message and leaves only what a replay needs: free
// text is blanked, apart from the names of objects, and a message that is not
// modelled, names the account or will not decode becomes a bare stub.
//
// The error is Decode's, and the message is usable in spite of it. The result's
// bytes decode to an equal message with no error, and import as themselves.
func Import(dir Direction, data []byte) (*Message, error) {
	m, err := Decode(dir, data)
	switch m.Body.(type) {
	case *Stub, *CharacterList, *EnterWorld:
		m = m.AsStub()
	default:
		// Nobody else has m yet, so it may still change.
		if !blankTexts(m.Body) && !errors.Is(err, ErrLeftOver) {
			return m, nil
		}
		m.raw = nil
	}
	clean, cleanErr := Decode(dir, m.Bytes())
	return clean, errors.Join(err, cleanErr)
}

// blankTexts empties the private texts of body, and reports whether it had any.
func blankTexts(body Body) bool {
	switch m := body.(type) {
	case *PlayerDescription:
		return m.blankTexts()
	case *AttackerNotification:
		return blank(&m.Name)
	case *DefenderNotification:
		return blank(&m.Name)
	case *EvasionAttackerNotification:
		return blank(&m.Name)
	case *EvasionDefenderNotification:
		return blank(&m.Name)
	case *VictimNotification:
		return blank(&m.Text)
	case *KillerNotification:
		return blank(&m.Text)
	case *PlayerKilled:
		return blank(&m.Text)
	case *WeenieErrorWithString:
		return blank(&m.Text)
	}
	return false
}

func blank(text *string) bool {
	had := *text != ""
	*text = ""
	return had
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

// accountMessages are those that may name the account.
var accountMessages = []string{
	"CharacterCreateResponse", "CharacterDelete", "CharacterCreate", "CharacterEnterWorld", "CharacterList", "CharacterRestore",
	"AccountBanned", "AccountBoot", "AdminAccountData", "AdminPlayerData", "GetServerVersion", "FriendsOld",
}

// ImportWhole is Import for a client that is to meet every message: it keeps
// all of them as they are, except those of the login and the account.
func ImportWhole(dir Direction, data []byte) (*Message, error) {
	m, err := Decode(dir, data)
	if slices.Contains(accountMessages, m.Name()) {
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
	copied, _ := Decode(m.Dir, m.Bytes()) // it decodes as m did
	if change(copied); copied.IsStub() {
		return NewStub(m.Dir, m.Wrapped, m.Code, copied.Recipient, m.Sequence, copied.Body.(*Stub).Object)
	}
	copied.raw = nil
	rewritten, _ := Decode(m.Dir, copied.Bytes())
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
