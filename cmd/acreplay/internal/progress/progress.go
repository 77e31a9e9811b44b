// Package progress tells how far a long command has come: on a terminal as one
// line that is redrawn, and elsewhere as a plain line now and then.
//
//	line := progress.New(os.Stderr)
//	defer line.Clear()
//	line.Update(time.Since(started), "120 runs")
package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

const (
	redrawInterval = 100 * time.Millisecond
	// Plain lines grow further apart, so that hours of work do not flood a log.
	plainIntervalFirst = 2 * time.Second
	plainIntervalLast  = time.Minute

	widthDefault = 80
)

// Line is the progress of one command. It is not safe for concurrent use.
type Line struct {
	out io.Writer
	// width gives the terminal's columns, and is nil for any other output.
	width func() int
	next  time.Duration
	// drawn is the number of columns that the line now covers.
	drawn int
}

// New returns a line that has printed nothing yet.
func New(out io.Writer) *Line {
	if !IsTerminal(out) || os.Getenv("TERM") == "dumb" {
		return &Line{out: out, next: plainIntervalFirst}
	}
	return &Line{out: out, next: redrawInterval, width: func() int {
		if width, _, err := term.GetSize(int(out.(*os.File).Fd())); err == nil && width > 0 {
			return width
		}
		return widthDefault
	}}
}

// Update shows the time since the start and a text, unless it is too soon.
func (l *Line) Update(elapsed time.Duration, text string) {
	if elapsed < l.next {
		return
	}
	if l.width == nil {
		l.next = elapsed + min(max(elapsed/4, plainIntervalFirst), plainIntervalLast)
		fmt.Fprintf(l.out, "acreplay: %.0f s: %s\n", elapsed.Seconds(), text)
		return
	}
	// Spaces erase on consoles that know no escape sequences. Filling the last column would wrap.
	room := l.width() - 1
	line := []rune(fmt.Sprintf("%.1f s: %s", elapsed.Seconds(), text))
	line = line[:min(len(line), room)]
	fmt.Fprintf(l.out, "\r%-*s", min(l.drawn, room), string(line))
	l.next, l.drawn = elapsed+redrawInterval, len(line)
}

// Clear erases the line from a terminal. Call it before printing anything else.
func (l *Line) Clear() {
	if l.drawn > 0 {
		fmt.Fprintf(l.out, "\r%*s\r", l.drawn, "")
		l.drawn = 0
	}
}

// IsTerminal reports whether w is a terminal, where a person is watching.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
