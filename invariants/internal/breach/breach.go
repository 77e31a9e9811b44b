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
	"github.com/acreplay/acreplay/sim/wire"
)

// Breach is one broken rule. A rule that judges a report leaves Kind, Time and Record to the judge.
type Breach struct {
	rule.Cause
	Level rule.Level
	Fault rule.Fault
	GUID  sim.GUID
	Time  time.Duration
	// Record is the id of the log's record that broke the rule, or 0.
	Record uint32
	Text   string
	Tally  *rule.Tally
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

// New returns a breach with the level and the fault that its rule usually has.
func New(c rule.Cause, at time.Duration, g sim.GUID, format string, args ...any) *Breach {
	r := rule.Named(c.Rule)
	return &Breach{Cause: c, Level: r.Level, Fault: r.Fault, GUID: g, Time: at, Text: fmt.Sprintf(format, args...)}
}

// At returns a breach that one message of a log shows.
func At(e wire.Entry, name string, g sim.GUID, field, format string, args ...any) *Breach {
	b := New(rule.Cause{Rule: name, Kind: e.Name(), Field: field}, e.At, g, format, args...)
	b.Record = e.ID
	return b
}

// IsHiddenBy reports whether what a recording lacks could explain the breach (GAP-4).
func (b *Breach) IsHiddenBy(dark *gap.Dark) bool {
	// A lost packet comes to light only with the next.
	const soonAfter = 2 * time.Second
	return dark.Hides(b.Needs, b.Since, max(b.Time, b.Until)+soonAfter)
}

// Rests says that the breach rests on the recording's being whole, in some senses, for a while before it.
func (b *Breach) Rests(on gap.Sense, while time.Duration) { b.Needs, b.Since = on, b.Time-while }

// List gathers the breaches of one pass over some rules.
type List []Breach

// Flag appends a breach, and returns it so that the caller can say more.
func (l *List) Flag(name string, g sim.GUID, field, format string, args ...any) *Breach {
	*l = append(*l, *New(rule.Cause{Rule: name, Field: field}, 0, g, format, args...))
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

// IsAbout reports whether any of the breaches is of an object.
func (c *Counted) IsAbout(g sim.GUID) bool {
	return c.GUID == g || slices.ContainsFunc(c.Others, func(p Place) bool { return p.GUID == g })
}

// Finding tells of the breaches, with their cause as the root, or for information their rule.
func (c *Counted) Finding() rule.Finding {
	f := rule.NewFinding(c.Cause, c.Time, c.GUID, c.Text)
	f.Level, f.Fault, f.Count, f.Record, f.Tally = c.Level, c.Fault, c.Count, c.Record, c.Tally
	if c.Level == rule.Info {
		f.Root = c.Rule
	}
	return f
}

// Occurrences returns f, which tells of c, once for each place.
func (c *Counted) Occurrences(f rule.Finding) []rule.Finding {
	f.Count = 1
	each := []rule.Finding{f}
	for _, place := range c.Others {
		f.GUID, f.Record, f.Time, f.Tally = place.GUID, place.Record, place.Time, place.Tally
		each = append(each, f)
	}
	return each
}

// Place is where a breach lies.
type Place struct {
	GUID   sim.GUID
	Record uint32
	Time   time.Duration
	Tally  *rule.Tally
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
			first.Others = append(first.Others, Place{b.GUID, b.Record, b.Time, b.Tally})
		}
	}
}
