package protocol

import (
	"bytes"
	"errors"

	"github.com/go-faster/jx"
)

// errSyntax stands for any fault in the JSON itself, which whereInvalid then puts into words.
var errSyntax = errors.New("it is not valid JSON")

// cursor walks the outer levels of an answer. Unlike a decoder, it can pass text that it has met before with one comparison.
type cursor struct {
	rest    []byte
	decoder jx.Decoder
}

// next returns the next byte that is not white space, or 0 at the end.
func (c *cursor) next() byte {
	for ; len(c.rest) > 0; c.rest = c.rest[1:] {
		if b := c.rest[0]; b > ' ' || b != ' ' && b != '\t' && b != '\r' && b != '\n' {
			return b
		}
	}
	return 0
}

// takes passes b, if that comes next.
func (c *cursor) takes(b byte) bool {
	if c.next() != b {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// takesText passes some text, if that comes next.
func (c *cursor) takesText(text []byte) bool {
	c.next()
	rest, found := bytes.CutPrefix(c.rest, text)
	c.rest = rest
	return found
}

var null = []byte("null")

func (c *cursor) takesNull() bool { return c.next() == 'n' && c.takesText(null) }

// value passes the next value, and returns a decoder of it alone, with its text.
func (c *cursor) value() (*jx.Decoder, []byte, error) {
	c.next()
	c.decoder.ResetBytes(c.rest)
	text, err := c.decoder.Raw()
	c.rest = c.rest[len(text):]
	c.decoder.ResetBytes(text)
	return &c.decoder, text, err
}

// takesUsual passes a guid or a whole number in one of the spellings that fill nearly all of an answer.
func (c *cursor) takesUsual() (number uint32, ok bool) {
	const quotedGUID = len(`"0x50000001"`)
	var text []byte
	length := 0
	switch first := c.next(); {
	case first == '"' && len(c.rest) >= quotedGUID && c.rest[quotedGUID-1] == '"':
		text, length = c.rest[1:quotedGUID-1], quotedGUID
	case first >= '0' && first <= '9':
		for length < len(c.rest) && c.rest[length]-'0' <= 9 {
			length++
		}
		if length == len(c.rest) || first == '0' && length > 1 || c.rest[length] != ',' && c.rest[length] != ']' && c.rest[length] != '}' {
			return 0, false
		}
		text = c.rest[:length]
	default:
		return 0, false
	}
	g, ok := parseUsual(text)
	if ok {
		c.rest = c.rest[length:]
	}
	return uint32(g), ok
}

// takeNumber is readNumber at a cursor.
func takeNumber[T ~uint32](c *cursor, value *T) error {
	if number, ok := c.takesUsual(); ok {
		*value = T(number)
		return nil
	}
	return c.decode(func(d *jx.Decoder) error { return readNumber(d, value) })
}

// decode has a decoder read the next value.
func (c *cursor) decode(read func(*jx.Decoder) error) error {
	d, _, err := c.value()
	if err != nil {
		return err
	}
	return read(d)
}

// entries calls each with the cursor at each entry between two brackets.
func (c *cursor) entries(opening, closing byte, each func() error) error {
	if !c.takes(opening) {
		return errSyntax
	}
	for first := true; !c.takes(closing); first = false {
		if !first && !c.takes(',') {
			return errSyntax
		}
		if err := each(); err != nil {
			return err
		}
	}
	return nil
}

// members calls each with each key of an object, and the cursor at its value.
func (c *cursor) members(each func(key []byte) error) error {
	return c.entries('{', '}', func() error {
		key, err := c.key()
		if err != nil || !c.takes(':') {
			return errSyntax
		}
		return each(key)
	})
}

func (c *cursor) key() ([]byte, error) {
	if c.next() != '"' {
		return nil, errSyntax
	}
	for i := 1; i < len(c.rest) && c.rest[i] != '\\' && c.rest[i] >= ' '; i++ {
		if c.rest[i] == '"' {
			key := c.rest[1:i]
			c.rest = c.rest[i+1:]
			return key, nil
		}
	}
	d, _, err := c.value() // it has an escape
	if err != nil {
		return nil, err
	}
	return d.StrAppend(nil)
}

// memoText bounds the text that a memo keeps.
const memoText = 2 << 10

// memo is how an object or a list was last spelled. From one whole state to the
// next nearly all are the same, and need not be parsed again.
type memo[T any] struct {
	text  []byte
	value T
}

// isNext passes the remembered text, if that comes next.
func (m *memo[T]) isNext(c *cursor) bool { return len(m.text) > 0 && c.takesText(m.text) }

// read leaves the cursor's next value in m.value. parse must pass that value, and fail on all but objects
// and lists. It must not reuse what the old value refers to: earlier reports share that.
func (m *memo[T]) read(c *cursor, parse func(*T) error) error {
	if m.isNext(c) {
		return nil
	}
	c.next()
	from := c.rest
	m.text = m.text[:0]
	if err := parse(&m.value); err != nil {
		return err
	}
	if text := from[:len(from)-len(c.rest)]; len(text) <= memoText {
		m.text = append(m.text, text...)
	}
	return nil
}
