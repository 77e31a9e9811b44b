package textlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
)

var (
	errUnfinished = errors.New("the JSON object does not end on its line")
	errNotObject  = errors.New("want one JSON object")
)

// member is one key of a JSON object, with its value still in JSON.
type member struct{ key, value []byte }

// splitObject appends the members of a JSON object to list. It is several
// times faster than encoding/json, to which it leaves the rare spellings and
// the wording of errors.
func splitObject(list []member, data []byte) ([]member, error) {
	rest, ok := cutByte(data, '{')
	if !ok {
		return nil, errNotObject
	}
	for first := true; ; first = false {
		if after, closed := cutByte(rest, '}'); closed && len(skipSpace(after)) == 0 {
			return list, nil
		}
		if !first {
			if rest, ok = cutByte(rest, ','); !ok {
				break
			}
		}
		var m member
		m.key, rest = cutValue(rest)
		if m.key, ok = unquote(m.key); !ok {
			break
		}
		if rest, ok = cutByte(rest, ':'); !ok {
			break
		}
		if m.value, rest = cutValue(rest); m.value == nil {
			break
		}
		list = append(list, m)
	}
	return nil, syntaxError(data)
}

func syntaxError(data []byte) error {
	err := json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errUnfinished
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return errors.New("text follows the JSON object: want one object a line")
	}
	// Python writes these two words, though JSON has neither.
	at := data[min(max(int(syntax.Offset)-1, 0), len(data)):]
	if bytes.HasPrefix(at, []byte("NaN")) || bytes.HasPrefix(at, []byte("Infinity")) {
		return fmt.Errorf("the number at column %d is not finite", syntax.Offset)
	}
	return fmt.Errorf("bad JSON at column %d: %w", syntax.Offset, err)
}

func skipSpace(b []byte) []byte {
	for len(b) > 0 && (b[0] == ' ' || b[0] == '\t' || b[0] == '\r' || b[0] == '\n') {
		b = b[1:]
	}
	return b
}

func cutByte(b []byte, c byte) (rest []byte, found bool) {
	if b = skipSpace(b); len(b) > 0 && b[0] == c {
		return b[1:], true
	}
	return b, false
}

// cutValue takes one JSON value off b. The value is nil if it is not valid.
func cutValue(b []byte) (value, rest []byte) {
	if b = skipSpace(b); len(b) == 0 {
		return nil, nil
	}
	n, valid := 0, false
	switch b[0] {
	case '"':
		n, valid = stringLength(b)
	case '{', '[':
		n = nestedLength(b)
	default:
		for n < len(b) && b[n] > ' ' && b[n] != ',' && b[n] != '}' {
			n++
		}
		valid = isNumber(b[:n]) || string(b[:n]) == "true"
	}
	if !valid && !json.Valid(b[:n]) {
		return nil, nil
	}
	return b[:n], b[n:]
}

// stringLength measures the string that b starts with. Plain means that it is
// closed and has no escapes.
func stringLength(b []byte) (n int, plain bool) {
	if end := bytes.IndexByte(b[1:], '"') + 1; end > 0 && bytes.IndexByte(b[:end], '\\') < 0 {
		return end + 1, true
	}
	for n = 1; n < len(b); n++ {
		switch b[n] {
		case '\\':
			n++
		case '"':
			return n + 1, false
		}
	}
	return len(b), false
}

func nestedLength(b []byte) int {
	depth := 0
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '"':
			n, _ := stringLength(b[i:])
			i += n - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(b)
}

func isNumber(b []byte) bool {
	b = bytes.TrimPrefix(b, []byte("-"))
	n := countDigits(b)
	if n == 0 || n > 1 && b[0] == '0' {
		return false
	}
	if b = b[n:]; len(b) > 0 && b[0] == '.' {
		if n = countDigits(b[1:]); n == 0 {
			return false
		}
		b = b[1+n:]
	}
	if len(b) > 1 && (b[0] == 'e' || b[0] == 'E') {
		if b = b[1:]; len(b) > 1 && (b[0] == '+' || b[0] == '-') {
			b = b[1:]
		}
		return countDigits(b) == len(b)
	}
	return len(b) == 0
}

func countDigits(b []byte) (n int) {
	for n < len(b) && '0' <= b[n] && b[n] <= '9' {
		n++
	}
	return n
}

// unquote returns the text of a value from cutValue, if it is a string.
func unquote(value []byte) (text []byte, ok bool) {
	if len(value) < 2 || value[0] != '"' {
		return nil, false
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1], true
	}
	var s string
	err := json.Unmarshal(value, &s)
	return []byte(s), err == nil
}

func parseWhole(value []byte, low, high uint64) (uint64, error) {
	const maxDigits = 19 // more could overflow
	var n uint64
	for _, c := range value {
		n = n*10 + uint64(c-'0')
	}
	if len(value) == 0 || len(value) > maxDigits || countDigits(value) != len(value) || n < low || n > high {
		return 0, fmt.Errorf("is not a whole number from %d to %d", low, high)
	}
	return n, nil
}

func parseUint32(value []byte) (uint32, error) {
	n, err := parseWhole(value, 0, math.MaxUint32)
	return uint32(n), err
}

func parseBool(value []byte) (bool, error) {
	if string(value) != "true" && string(value) != "false" {
		return false, errors.New("is neither true nor false")
	}
	return value[0] == 't', nil
}

// marshal is json.Marshal within MaxJSON, and without the escapes for HTML.
func marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	data := bytes.TrimSuffix(b.Bytes(), []byte("\n"))
	if len(data) > MaxJSON {
		return nil, fmt.Errorf("%d bytes of JSON exceed the limit of %d", len(data), MaxJSON)
	}
	return data, nil
}

// plainJSONError rewords the error that speaks of Go's types.
func plainJSONError(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	want := "a number that fits " + wrong.Type.Kind().String()
	switch wrong.Type.Kind() {
	case reflect.String:
		want = "a string"
	case reflect.Bool:
		want = "true or false"
	case reflect.Map, reflect.Struct:
		want = "an object"
	case reflect.Slice, reflect.Array:
		want = "a list"
	default:
	}
	if wrong.Field != "" {
		return fmt.Errorf("%q: want %s, found %.40s", wrong.Field, want, wrong.Value)
	}
	return fmt.Errorf("want %s, found %.40s", want, wrong.Value)
}
