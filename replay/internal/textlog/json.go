package textlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"

	"github.com/go-faster/jx"
)

var (
	errUnfinished = errors.New("the JSON object does not end on its line")
	errNotObject  = errors.New("want one JSON object")
)

// member is one key of a JSON object, with its value still in JSON.
type member struct{ key, value []byte }

// splitObject appends the members of a JSON object to list. It leaves the wording of errors to encoding/json.
func splitObject(list []member, data []byte) ([]member, error) {
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(data)
	if d.Next() != jx.Object {
		return nil, errNotObject
	}
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		value, err := d.Raw()
		list = append(list, member{key, bytes.TrimSpace(value)})
		return err
	})
	if err != nil || !errors.Is(d.Skip(), io.EOF) {
		return nil, syntaxError(data)
	}
	return list, nil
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

// unquote returns the text of a member's value, if it is a string.
func unquote(value []byte) (text []byte, ok bool) {
	text, err := jx.DecodeBytes(value).StrBytes()
	return text, err == nil
}

func parseWhole(value []byte, low, high uint64) (uint64, error) {
	n, err := strconv.ParseUint(string(value), 10, 64)
	if err != nil || n < low || n > high {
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
