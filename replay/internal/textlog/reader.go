package textlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// Reader reads a text log in UTF-8, once.
type Reader struct {
	Header record.Header
	// CutLine, after Scan, is the number of a last line that ends too early, or 0.
	CutLine int

	lines   *bufio.Scanner
	line    int  // the number of the line last read
	ended   bool // that line has its line feed
	time    time.Duration
	members []member
	speller wire.Speller
}

// NewReader reads the header line.
func NewReader(src io.Reader) (*Reader, error) {
	r := &Reader{lines: bufio.NewScanner(src)}
	r.lines.Buffer(make([]byte, 16<<10), maxLine+1)
	r.lines.Split(r.splitLine)
	line, err := r.nextLine()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("there is no header line")
	}
	if err == nil {
		err = r.readHeader(line)
	}
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", r.line, err)
	}
	r.speller.Names, r.speller.Player = r.Header.Names, r.Header.Player
	return r, nil
}

func (r *Reader) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexByte(data, '\n')
	switch r.ended = end >= 0; {
	case r.ended:
		return end + 1, data[:end], nil
	case atEOF && len(data) > 0:
		return len(data), data, nil
	}
	return 0, nil, nil
}

// nextLine returns the next line that is not blank, or io.EOF.
func (r *Reader) nextLine() ([]byte, error) {
	for r.line++; r.lines.Scan(); r.line++ {
		// A file that was put together from several has a BOM on later lines too.
		line := bytes.TrimPrefix(r.lines.Bytes(), []byte("\ufeff"))
		if !r.ended {
			// A crash can leave zeros, and a cut can leave half a UTF-16 character.
			line = bytes.TrimSuffix(bytes.TrimRight(line, "\x00"), []byte("\ufffd"))
		}
		if len(bytes.TrimSpace(line)) > 0 {
			return bytes.TrimSuffix(line, []byte("\r")), nil
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("the line is longer than the limit of %d bytes", maxLine)
	case err != nil:
		return nil, err
	}
	return nil, io.EOF
}

func (r *Reader) readHeader(line []byte) error {
	members, err := splitObject(nil, line)
	if err != nil {
		return err
	}
	found := false
	for _, m := range members {
		if isContent(m.key) {
			return fmt.Errorf(`a record (%q) where the header belongs: start the log with the line {"acreplay": 1}`, m.key)
		}
		if string(m.key) == "as_ace" {
			r.speller.AsACE = string(m.value) == "true"
		}
		if string(m.key) != "acreplay" {
			continue
		}
		found = true
		switch v, err := parseUint32(m.value); {
		case err != nil || v == 0:
			return fmt.Errorf(`"acreplay" is not a version: want the number %d`, version)
		case v > version:
			return fmt.Errorf("the log has version %d, and this acreplay reads up to %d: use a newer one", v, version)
		}
	}
	if !found {
		return errors.New(`no "acreplay" key: start the log with the line {"acreplay": 1}`)
	}
	r.Header, err = UnmarshalHeader(line)
	return err
}

// Scan yields every record. An error from yield ends it and is returned as it is.
func (r *Reader) Scan(yield Yield) error {
	var e entry
	for {
		line, err := r.nextLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			r.members, err = splitObject(r.members[:0], line)
		}
		if errors.Is(err, errUnfinished) && !r.ended {
			r.CutLine = r.line
			continue
		}
		if err == nil {
			err = r.readEntry(&e)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", r.line, err)
		}
		if e.Kind == 0 {
			continue
		}
		if err := yield(&e.Record, e.flaw); err != nil {
			return err
		}
	}
}

// entry is what a line holds. Its Kind is 0 for a note.
type entry struct {
	record.Record
	flaw error
}

func (r *Reader) readEntry(e *entry) error {
	*e = entry{Record: record.Record{Time: r.time}}
	var content *member
	for i := range r.members {
		m := &r.members[i]
		if isContent(m.key) {
			if content != nil {
				return fmt.Errorf("both %q and %q: want one record a line", content.key, m.key)
			}
			content = m
		} else if err := readAttribute(&e.Record, m); err != nil {
			return fmt.Errorf("%q %w", m.key, err)
		}
	}
	if err := checkTime(e.Time, r.time); err != nil {
		return err
	}
	r.time = e.Time
	if content == nil {
		return checkNote(r.members)
	}
	if p := payloadOfKey(content.key); p != nil {
		e.Kind = p.kind
		return p.read(&e.Record, content.value, r.Header.Names)
	}
	if err := r.readMessage(e, content); err != nil {
		return fmt.Errorf("%q: %w", content.key, err)
	}
	return nil
}

func isContent(key []byte) bool {
	return string(key) == "in" || string(key) == "out" || payloadOfKey(key) != nil
}

// checkNote accepts a line without content only if it is plainly a comment, so
// that a misspelled key cannot drop a record unnoticed.
func checkNote(members []member) error {
	note, other := false, ""
	for _, m := range members {
		switch string(m.key) {
		case "note":
			note = true
		case "t":
		case "acreplay":
			return errors.New("a second header: a file holds one log")
		default:
			other += fmt.Sprintf(" %.40q", m.key)
		}
		if len(other) > maxText {
			break
		}
	}
	if note && other == "" {
		return nil
	}
	keys := []string{`"in"`, `"out"`}
	for _, p := range payloads {
		keys = append(keys, strconv.Quote(p.key))
	}
	if other != "" {
		other = "; found" + other
	}
	return fmt.Errorf(`no record: want one of %s, or only a "note"%s`, strings.Join(keys, ", "), other)
}

func readAttribute(r *record.Record, m *member) (err error) {
	if string(m.value) == "null" && string(m.key) != "t" {
		return nil // how many languages write a field that is not set
	}
	switch string(m.key) {
	case "t":
		r.Time, err = parseSeconds(m.value)
	case "delay":
		r.Delay, err = parseSeconds(m.value)
	case "id":
		r.ID, err = parseUint32(m.value)
	case "op":
		r.Op, err = parseUint32(m.value)
	case "repeat":
		r.Repeat, err = parseBool(m.value)
	case "assumed":
		r.Assumed, err = parseBool(m.value)
	case "emission":
		r.Emission, err = parseEmission(m.value)
	}
	return err
}

func parseEmission(value []byte) (e record.Emission, err error) {
	var room [4]member
	members, err := splitObject(room[:0], value)
	if err != nil {
		return e, errors.New(`is not an object with "stream", "packet" and "fragment"`)
	}
	for _, m := range members {
		switch string(m.key) {
		case "stream":
			e.Stream, err = parseUint32(m.value)
		case "packet":
			e.Packet, err = parseUint32(m.value)
		case "fragment":
			e.Fragment, err = parseUint32(m.value)
		case "ephemeral":
			e.Ephemeral, err = parseBool(m.value)
		}
		if err != nil {
			return e, fmt.Errorf("has a %q that %w", m.key, err)
		}
	}
	return e, nil
}
