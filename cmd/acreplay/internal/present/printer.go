// Package present words what the commands print, for people and as JSON.
package present

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// Printer is buffered output that remembers its first error, so that a command
// prints freely and asks once, with Flush.
type Printer struct {
	out *bufio.Writer
	err error
}

// NewPrinter returns a printer that writes to w.
func NewPrinter(w io.Writer) *Printer { return &Printer{out: bufio.NewWriterSize(w, 32<<10)} }

// Linef prints one line.
func (p *Printer) Linef(format string, args ...any) {
	_, err := fmt.Fprintf(p.out, format+"\n", args...)
	p.keep(err)
}

// JSON prints v on one line.
func (p *Printer) JSON(v any) {
	encoder := json.NewEncoder(p.out)
	encoder.SetEscapeHTML(false)
	p.keep(encoder.Encode(v))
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
