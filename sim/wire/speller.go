package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// fieldsMax limits the fields of a line. A longer message can be given in hex.
const fieldsMax = 1024

// Speller reads the lines of one log in order, and numbers the events and
// actions that have no "seq=". Its zero value is ready for use.
type Speller struct {
	// Names lets a line give a guid as a word.
	Names map[string]GUID
	// Player is the recipient of an event with no "to=". Parse sets it from a
	// PlayerCreate. While it is 0, the name "player" stands in, if there is one.
	Player GUID
	// AsACE fills in what a line leaves out and ACE always writes, for the sake of real parsers (VRD-8).
	AsACE bool

	// highest holds the highest number of the session so far, by Direction.
	highest [2]uint32
}

// shortNames are other names that Parse takes.
var shortNames = map[string]string{
	"ServerReady":       "CharacterEnterWorldServerReady",
	"EnterWorldRequest": "CharacterEnterWorldRequest",
	"EnterWorld":        "CharacterEnterWorld",
	"LogOff":            "CharacterLogOff",
}

// Parse reads a line as Message.String prints it. The message is what Decode
// makes of its bytes, so a text log and its binary form behave alike. After an
// error the Speller is as it was.
func (s *Speller) Parse(dir Direction, text string) (*Message, error) {
	name, rest := cutWord(strings.TrimSpace(text))
	name = cmp.Or(shortNames[name], name)
	if dir > Out {
		return nil, fmt.Errorf("direction %s is not in or out", dir)
	}
	if kinds().byName[nameKey{dir, false, name}] == nil && !kinds().isNormallyWrapped(dir, name) && name != unknownKind.Name {
		return nil, unknownMessage(dir, name)
	}
	m, err := s.parseFields(dir, name, rest)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.Observe(m)
	return m, nil
}

// Observe takes note of a message of the log that did not come through Parse,
// such as one given in hex, for the player and the numbering.
func (s *Speller) Observe(m *Message) {
	if login, ok := m.Body.(*PlayerCreate); ok {
		s.Player = login.Player
	}
	if m.EndsSession() {
		s.highest = [2]uint32{}
	} else if m.Wrapped && m.Dir <= Out {
		s.highest[m.Dir] = max(s.highest[m.Dir], m.Sequence)
	}
}

func unknownMessage(dir Direction, name string) error {
	if meant := words.Nearest(name, Names(dir, 0)); meant != "" {
		return fmt.Errorf("no message %q goes %s; did you mean %s?", name, dir, meant)
	}
	return fmt.Errorf("no message %q goes %s; those with fields are %s", name, dir, strings.Join(Names(dir, 0), ", "))
}

func (s *Speller) parseFields(dir Direction, name, fields string) (*Message, error) {
	given, err := splitFields(fields)
	if err != nil {
		return nil, err
	}
	l := &line{parsing: true, given: given, guids: s.Names, asACE: s.AsACE}
	var bare, stub bool
	unprinted(l, "bare", &bare, asBool)
	unprinted(l, "stub", &stub, asBool)
	l.keys = nil // these two are for odd captures, and would clutter an error
	wrapped := !bare && (l.has("seq", "to") || kinds().isNormallyWrapped(dir, name))
	kind := cmp.Or(kinds().byName[nameKey{dir, wrapped, name}], unknownKind)
	code, ok := kind.code, kind != unknownKind
	if name == unknownKind.Name {
		ok, stub = true, true
		unprinted(l, "code", &code, asHex[uint32]())
	}
	isMisplaced := kind.blank == nil && !stub && kinds().modelledNames[name]
	switch {
	case !wrapped && code == envelopeOpcode(dir):
		return nil, errors.New("an envelope is not a message; name the event or action inside it")
	case !ok && !wrapped:
		return nil, errors.New("an action cannot be bare")
	case isMisplaced && !l.has("seq", "to"):
		return nil, unknownMessage(dir, name)
	case !ok, isMisplaced:
		return nil, fmt.Errorf("has no envelope going %s, so no seq or to", dir)
	}

	m := NewStub(dir, wrapped, code, 0, 0, 0)
	isPayload := func(p pair) bool { return p.key != "seq" && p.key != "to" && (p.key != "guid" || !m.Kind.Is(Effect)) }
	var payload *schema.Value
	switch {
	case stub || !slices.ContainsFunc(l.given, isPayload) && !kind.Is(Defaults):
		if m.Kind.Is(Effect) {
			l.guid("guid", &m.Subject)
		}
	case kind.spellsItsStruct():
		m.Body = kind.blank().Body
		kind.spellBody(l, m.Body)
	case kind.Layout() != nil:
		payload = kind.Layout().Build(givenField{line: l})
	}
	if wrapped {
		fieldOr(l, "seq", &m.Sequence, s.highest[dir]+1, asDecimal[uint32]())
	}
	if wrapped && dir == In {
		fieldOr(l, "to", &m.Recipient, cmp.Or(s.Player, s.Names["player"]), asGUID)
	}
	if err := l.finish(); err != nil {
		return nil, err
	}
	if payload != nil {
		return m.withFields(payload)
	}
	return Decode(dir, m.Bytes())
}

func cutWord(s string) (word, rest string) {
	if i := strings.IndexFunc(s, unicode.IsSpace); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

// SplitLine returns the name and the fields of a message's line, without judging either.
func SplitLine(text string) (name string, fields map[string]string, err error) {
	name, rest := cutWord(strings.TrimSpace(text))
	pairs, err := splitFields(rest)
	fields = map[string]string{}
	for _, p := range pairs {
		fields[p.key] = p.value
	}
	return name, fields, err
}

// splitFields splits words of the form key=value. A value may be a Go string in double quotes.
func splitFields(s string) ([]pair, error) {
	var l line
	for s != "" {
		word, rest := cutWord(s)
		key, value, ok := strings.Cut(word, "=")
		switch {
		case !ok:
			return nil, fmt.Errorf("%q is not of the form key=value", word)
		case l.has(key):
			return nil, fmt.Errorf("key %q is given twice", key)
		case len(l.given) == fieldsMax:
			return nil, fmt.Errorf("number of fields exceeds limit %d", fieldsMax)
		case strings.HasPrefix(value, `"`):
			s = s[len(key)+1:]
			quoted, err := strconv.QuotedPrefix(s)
			if err == nil {
				value, err = strconv.Unquote(quoted)
			}
			if err != nil {
				return nil, fmt.Errorf("text of key %q has no closing quote or a bad escape", key)
			}
			rest = strings.TrimSpace(s[len(quoted):])
		}
		l.given, s = append(l.given, pair{key, value}), rest
	}
	return l.given, nil
}
