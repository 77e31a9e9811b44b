package wire

import "errors"

// String returns the message as one line.
func (m *Message) String() string { return m.Line(nil) }

// Line returns the message as one line, with guids named by names.
func (m *Message) Line(func(GUID) string) string { return m.Name() }

// Speller reads lines back.
type Speller struct {
	Names  map[string]GUID
	Player GUID
}

// Parse reads one line.
func (s *Speller) Parse(Direction, string) (*Message, error) { return nil, errors.ErrUnsupported }
