package root

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Script is a probe, ready to be played as a shrunk log.
type Script struct {
	// Names holds the guids that its inputs name.
	Names map[string]wire.GUID
	Lines []Line
	// Settled is a moment after the last line of the test.
	Settled time.Duration
}

// Line is a message in either direction, or else an input as a text log has it.
type Line struct {
	Time    time.Duration
	Message *wire.Message
	Input   string
}

var guids = sync.OnceValue(func() map[string]wire.GUID {
	names := map[string]wire.GUID{"player": 0x50000001}
	for i, name := range objects {
		names[name] = 0x80000010 + wire.GUID(i)
	}
	return names
})

// descriptions holds those that most probes begin with, by their lines. Reading them anew would take longer than playing them.
var descriptions = sync.OnceValue(func() map[string]*wire.Message {
	read := map[string]*wire.Message{}
	for _, line := range slices.Concat(login, scene) {
		if m, err := newSpeller().Parse(wire.In, line); err == nil && m.Description() != nil {
			read[line] = m
		}
	}
	return read
})

func newSpeller() *wire.Speller { return &wire.Speller{AsACE: true, Names: guids()} }

// script returns the probe's setup, followed by some lines.
func (p *probe) script(test []string) Script {
	s, speller := Script{Names: guids()}, newSpeller()
	for _, line := range slices.Concat(login, p.setup) {
		s.Lines = append(s.Lines, lineOf(speller, setupTime(line), line))
	}
	at := testBegins - testGap
	for _, line := range test {
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "and":
			line = rest
		case "soon":
			line, at = rest, at+testGap/5
		default:
			at += testGap
		}
		s.Lines = append(s.Lines, lineOf(speller, at, line))
	}
	s.Lines = append(s.Lines, lineOf(speller, at+2*testGap, "Sound guid=player"))
	s.Settled = at + testGap/5
	return s
}

// setupTime has what the player does come after the messages, in a frame of its own.
func setupTime(line string) time.Duration {
	if strings.HasPrefix(line, "input ") || strings.HasPrefix(line, "out ") {
		return time.Second
	}
	return 0
}

func lineOf(speller *wire.Speller, at time.Duration, text string) Line {
	// An input comes at the start of its frame, which must not lie before its time.
	const intoFrame = 50 * time.Millisecond
	var err error
	line := Line{Time: at, Message: descriptions()[text]}
	switch kind, rest, _ := strings.Cut(text, " "); {
	case line.Message != nil:
	case kind == "input":
		line.Time, line.Input = at+intoFrame, rest
	case kind == "out":
		line.Time += intoFrame
		line.Message, err = speller.Parse(wire.Out, rest)
	default:
		line.Message, err = speller.Parse(wire.In, text)
	}
	if err != nil {
		panic(err) // the probes are our own
	}
	return line
}
