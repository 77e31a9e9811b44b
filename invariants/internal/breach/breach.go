// Package breach is what every rule returns, and the one place where breaches are counted.
package breach

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
)

// Level says how much a breach matters. The zero Level is Error.
type Level uint8

// The levels, the worst first.
const (
	Error Level = iota
	Warning
	Info
)

// Party is who must mend a breach. The zero Party is the client under test.
type Party uint8

// The parties.
const (
	Client Party = iota
	RecordedClient
	Server
	Nobody
)

// Breach is one broken rule. A rule that judges a report leaves Kind, Time and Record to the judge.
type Breach struct {
	rule.Cause
	Level Level
	Fault Party
	GUID  sim.GUID
	Time  time.Duration
	// Record is the id of the log's record that broke the rule, or 0.
	Record uint32
	Text   string
	// Needs is what the recording must have had from Since for the breach to be sure (GAP-4), up to Time or, if that is later, Until.
	Needs        gap.Sense
	Since, Until time.Duration
	// TellEach says that Text is added to that of the cause's first breach, and not only counted.
	TellEach bool
	// Guess is at the mistake behind it, if it is the client's. Later says that its object had an
	// error already, so that it counts only if it comes to another root.
	Guess root.Guess
	Later bool
}

// Rests says that the breach rests on the recording's being whole, in some senses, for a while before it.
func (b *Breach) Rests(on gap.Sense, while time.Duration) { b.Needs, b.Since = on, b.Time-while }

// List gathers the breaches of one pass over some rules.
type List []Breach

// Flag appends an error of the client's, and returns it so that the caller can say otherwise.
func (l *List) Flag(name string, g sim.GUID, field, format string, args ...any) *Breach {
	*l = append(*l, Breach{Cause: rule.Cause{Rule: name, Field: field}, GUID: g, Text: fmt.Sprintf(format, args...)})
	return &(*l)[len(*l)-1]
}

// toldMax bounds the breaches of one cause whose texts are kept.
const toldMax = 50

// Counted is the first breach of a cause and level, and how many there were.
type Counted struct {
	Breach
	Count int
	// Others holds where the later ones lie, up to placesMax of them.
	Others []Place
}

// Place is where a breach lies.
type Place struct {
	GUID   sim.GUID
	Record uint32
	Time   time.Duration
}

const placesMax = 10_000

// Collector holds one entry for each cause, level and guess, in the order first met.
type Collector []Counted

// Add counts breaches.
func (c *Collector) Add(breaches ...Breach) {
	for _, b := range breaches {
		at := slices.IndexFunc(*c, func(first Counted) bool {
			return first.Cause == b.Cause && first.Level == b.Level && first.Guess == b.Guess && first.Later == b.Later
		})
		if at < 0 {
			*c = append(*c, Counted{Breach: b, Count: 1})
			continue
		}
		first := &(*c)[at]
		if b.TellEach && first.Count < toldMax {
			first.Text += "\n" + b.Text
		}
		if first.Count++; len(first.Others) < placesMax {
			first.Others = append(first.Others, Place{b.GUID, b.Record, b.Time})
		}
	}
}
