package child

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

const (
	// lastLines is how many lines are kept from the end of a program's standard error, and lineBytes how much of each.
	lastLines, lineBytes = 8, 1 << 10
	// A backtrace pushes the line that says what went wrong far from the end. So the latest maxCrashes such lines are
	// kept too, each with the lines that follow it, up to crashLines in all. Rust puts the message on the second.
	maxCrashes, crashLines = 3, 3
	// omission stands for the lines that are left out between two that are kept.
	omission = "..."
)

// crashSigns are what the line that heads a backtrace holds, by runtime.
var crashSigns = []string{
	"panic: ", "fatal error: ", // Go
	"panicked at", "has overflowed its stack", "memory allocation of ", // Rust
	"Unhandled exception", "Unhandled Exception", "Process terminated", "Stack overflow", "Fatal error", // .NET and Mono
	"Exception in thread", "Caused by: ", // Java
	"terminate called", "Assertion", "Sanitizer: ", // C and C++
}

// frameStart begins each line of a backtrace of .NET, Java and JavaScript, after the indent.
const frameStart = "at "

// keptLine is one that is not blank. Those are numbered from 1.
type keptLine struct {
	number int
	text   string
}

// stderrLog keeps the lines of a program's standard error that are worth quoting.
type stderrLog struct {
	mu sync.Mutex
	// partial is the start of a line that has not ended.
	partial []byte
	last    []keptLine
	crashes [][]keptLine
}

func (l *stderrLog) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for rest := data; len(rest) > 0; {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			l.extend(rest)
			break
		}
		l.extend(rest[:end])
		l.endLine()
		rest = rest[end+1:]
	}
	return len(data), nil
}

func (l *stderrLog) extend(text []byte) {
	l.partial = append(l.partial, text[:min(len(text), lineBytes-len(l.partial))]...)
}

func (l *stderrLog) endLine() {
	line, previous := keptLine{text: string(l.partial)}, keptLine{}
	if l.partial = l.partial[:0]; strings.TrimSpace(line.text) == "" {
		return
	}
	if len(l.last) > 0 {
		previous = l.last[len(l.last)-1]
	}
	line.number = previous.number + 1
	l.last = keepLast(append(l.last, line), lastLines)
	switch latest := len(l.crashes) - 1; {
	case slices.ContainsFunc(crashSigns, func(sign string) bool { return strings.Contains(line.text, sign) }):
		l.crashes = keepLast(append(l.crashes, []keptLine{line}), maxCrashes)
	case latest >= 0 && len(l.crashes[latest]) < crashLines:
		l.crashes[latest] = append(l.crashes[latest], line)
	case isFrame(line.text) && previous.number != 0 && !isIndented(previous.text) && !strings.HasPrefix(previous.text, "---"):
		// An exception that the program printed itself has no sign but its frames, which .NET divides by lines of dashes.
		l.crashes = keepLast(append(l.crashes, []keptLine{previous, line}), maxCrashes)
	}
}

func isIndented(text string) bool { return text[0] == ' ' || text[0] == '\t' }

func isFrame(text string) bool {
	return isIndented(text) && strings.HasPrefix(strings.TrimSpace(text), frameStart)
}

func keepLast[T any](list []T, count int) []T { return slices.Delete(list, 0, max(len(list)-count, 0)) }

// Stderr returns the last lines that the program wrote to its standard error, after any earlier ones that tell of a crash.
func (p *Process) Stderr() []string { return p.stderr.lines() }

func (l *stderrLog) lines() (texts []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := 0
	kept := slices.Concat(slices.Concat(l.crashes...), l.last)
	slices.SortFunc(kept, func(a, b keptLine) int { return a.number - b.number })
	for _, line := range kept {
		if line.number <= before {
			continue
		}
		if before != 0 && line.number > before+1 {
			texts = append(texts, omission)
		}
		texts, before = append(texts, line.text), line.number
	}
	if len(bytes.TrimSpace(l.partial)) > 0 {
		texts = append(texts, string(l.partial))
	}
	return texts
}
