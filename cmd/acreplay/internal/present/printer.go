// Package present words what the commands print, for people and as JSON.
package present

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printer is buffered output that remembers its first error, so that a command
// prints freely and asks once, with Flush.
type Printer struct {
	// Verbose adds the detail that a first reader cannot use.
	Verbose bool

	out *bufio.Writer
	err error
	// lines counts those printed as text.
	lines int
	// extra holds keys and values, each with a comma before it, for the result's JSON object.
	extra        []byte
	isUnfinished bool
	// encoded holds the last JSON line.
	encoded bytes.Buffer
	// remarks holds the lines that follow the result, and qualify it.
	remarks []string
}

// NewPrinter returns a printer that writes to w.
func NewPrinter(w io.Writer) *Printer { return &Printer{out: bufio.NewWriterSize(w, 32<<10)} }

// Redirect makes a printer that has printed nothing write to w.
func (p *Printer) Redirect(w io.Writer) { p.out.Reset(w) }

// Linef prints one line. Whatever a log put into it, nothing in it acts on a terminal.
func (p *Printer) Linef(format string, args ...any) { p.line(fmt.Sprintf(format+"\n", args...)) }

func (p *Printer) line(text string) {
	p.lines += strings.Count(text, "\n")
	_, err := p.out.WriteString(inert(text))
	p.keep(err)
}

// inert spells out the characters that a terminal would obey, but for line ends and tabs.
func inert(text string) string {
	acts := func(r rune) bool {
		return r != '\n' && r != '\t' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
	}
	if isPlainASCII(text) || utf8.ValidString(text) && !strings.ContainsFunc(text, acts) {
		return text
	}
	var plain strings.Builder
	for _, r := range text {
		if acts(r) {
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if b := text[i]; b > '~' || b < ' ' && b != '\n' {
			return false
		}
	}
	return true
}

// JSON prints v on one line.
func (p *Printer) JSON(v any) {
	_, err := p.out.Write(append(p.encode(v), '\n'))
	p.keep(err)
}

// AddToJSON adds a key to the next object that is printed as JSON, which must have keys of its own.
func (p *Printer) AddToJSON(key string, value any) {
	spelled, err := json.Marshal(value)
	p.keep(err)
	p.extra = fmt.Appendf(p.extra, ",%q:%s", key, spelled)
}

// SetUnfinished says why the results that follow are no pass, even with no finding. Only the first reason is kept.
func (p *Printer) SetUnfinished(why string) {
	if !p.isUnfinished {
		p.AddToJSON("unfinished", why)
	}
	p.isUnfinished = true
}

// encode returns a line that is valid until the next call.
func (p *Printer) encode(v any) []byte {
	p.encoded.Reset()
	encoder := json.NewEncoder(&p.encoded)
	encoder.SetEscapeHTML(false)
	p.keep(encoder.Encode(v))
	line := bytes.TrimSuffix(p.encoded.Bytes(), []byte("\n"))
	if open, isObject := bytes.CutSuffix(line, []byte("}")); isObject && p.extra != nil {
		line, p.extra = slices.Concat(open, p.extra, []byte("}")), nil
	}
	return line
}

// Table prints rows with their columns lined up.
func (p *Printer) Table(rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
		}
		p.Linef("%s", strings.TrimRight(line.String(), " "))
	}
}

// Err returns the first error so far.
func (p *Printer) Err() error { return p.err }

// Flush writes what is buffered and returns the first error so far.
func (p *Printer) Flush() error {
	p.keep(p.out.Flush())
	return p.err
}

func (p *Printer) keep(err error) {
	if p.err == nil {
		p.err = err
	}
}
