package protocol

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// Outcome says what a parser made of a message.
type Outcome uint8

// The outcomes.
const (
	Unknown Outcome = iota
	Refused
	Dumped
)

// Parsed is the answer for one message of a parse request. Text is the dump, or why the message was refused.
type Parsed struct {
	Outcome Outcome
	Text    string
}

type parsedJSON struct {
	Dump  *string `json:"dump,omitempty"`
	Error *string `json:"error,omitempty"`
}

type parseAnswerJSON struct {
	Parsed []*parsedJSON `json:"parsed"`
	Error  *string       `json:"error,omitempty"`
}

// AppendParse appends a parse request and its newline.
func AppendParse(b []byte, messages [][]byte) []byte {
	b = append(b, `{"op":"parse","messages":[`...)
	for i, message := range messages {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(hex.AppendEncode(append(b, '"'), message), '"')
	}
	return append(b, "]}\n"...)
}

// ReadParsed reads the answer to a parse request of count messages.
func ReadParsed(line []byte, count int) ([]Parsed, error) {
	var answer parseAnswerJSON
	switch err := json.Unmarshal(line, &answer); {
	case err != nil:
		return nil, explain(err)
	case answer.Error != nil:
		return nil, &RefusalError{Text: *answer.Error}
	case len(answer.Parsed) != count:
		return nil, fmt.Errorf(`"parsed" has %d entries for %d messages`, len(answer.Parsed), count)
	}
	all := make([]Parsed, count)
	for i, entry := range answer.Parsed {
		switch {
		case entry == nil:
		case entry.Error != nil:
			all[i] = Parsed{Refused, *entry.Error}
		case entry.Dump != nil:
			all[i] = Parsed{Dumped, *entry.Dump}
		default:
			return nil, fmt.Errorf(`entry %d of "parsed" has neither "dump" nor "error"; give null for an unknown kind`, i)
		}
	}
	return all, nil
}

// answerParse parses messages by the table.
func answerParse(messages [][]byte) ([]byte, error) {
	answer := parseAnswerJSON{Parsed: make([]*parsedJSON, len(messages))}
	for i, message := range messages {
		switch dump, err := Dump(message); {
		case err == nil:
			answer.Parsed[i] = &parsedJSON{Dump: &dump}
		case !errors.Is(err, wire.ErrNoPayload):
			answer.Parsed[i] = &parsedJSON{Error: new(err.Error())}
		}
	}
	return json.Marshal(answer)
}

// Dump reads a server's message by the table, and spells every field. The error is wire.ErrNoPayload for a kind that the table lacks.
func Dump(message []byte) (string, error) {
	m, _ := wire.Decode(wire.In, message) // Fields gives the error
	fields, err := m.Fields()
	if fields == nil {
		return "", err
	}
	return m.Name() + DumpFields(fields), nil
}

// DumpFields spells each field of a payload as " path=value".
func DumpFields(fields *schema.Value) string {
	var text strings.Builder
	for path, v := range fields.Leaves() {
		text.WriteString(" " + path + "=" + wire.SpellValue(v))
	}
	return text.String()
}
