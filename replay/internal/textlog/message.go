package textlog

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

const hexDigits = "0123456789abcdefABCDEF"

// readMessage reads the value of "in" or "out": hex, or a message's line of text.
func (r *Reader) readMessage(e *entry, m *member) error {
	dir := wire.In
	e.Kind = record.In
	if string(m.key) == "out" {
		e.Kind, dir = record.Out, wire.Out
	}
	text, ok := unquote(m.value)
	if !ok {
		return errors.New("want a string: the message in hex, or its line of text")
	}
	data, err := decodeHex(text)
	if err != nil && !meantAsHex(text) {
		e.Message, err = r.speller.Parse(dir, string(text))
		return err
	}
	if err == nil {
		err = CheckMessage(data)
	}
	if err != nil {
		return err
	}
	message, flaw := wire.Decode(dir, data)
	r.speller.Observe(message)
	e.Message, e.flaw = message, flaw
	return nil
}

// decodeHex takes either case, and spaces or dashes as hex dumps and .NET put them.
func decodeHex(text []byte) ([]byte, error) {
	data := make([]byte, len(text)/2)
	if _, err := hex.Decode(data, text); err == nil {
		return data, nil
	}
	digits := make([]byte, 0, len(text))
	for i, c := range text {
		switch {
		case c == ' ' || c == '\t' || c == '-':
		case '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F':
			digits = append(digits, c)
		default:
			bad, _ := utf8.DecodeRune(text[i:])
			return nil, fmt.Errorf("bad hex: %q at character %d", bad, i+1)
		}
	}
	n, err := hex.Decode(data, digits)
	if err != nil {
		return nil, fmt.Errorf("bad hex: an odd number of digits (%d)", len(digits))
	}
	return data[:n:n], nil
}

// meantAsHex tells a slip in hex from a message's name, which may also start
// with letters from A to F, but has no digit among them.
func meantAsHex(text []byte) bool {
	rest := bytes.TrimLeft(text, hexDigits+" ")
	return len(rest) == 0 || bytes.ContainsAny(text[:len(text)-len(rest)], hexDigits[:10])
}
