package present

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Event is an event of a trace in words.
type Event struct {
	Time   float64       `json:"t"`
	Kind   timeline.Kind `json:"event"`
	Record uint32        `json:"record,omitempty"`
	GUID   sim.GUID      `json:"guid"`
	Text   string        `json:"text"`
	// Heading is the way that an outbound message says the player faces, in degrees.
	Heading *float64 `json:"heading,omitempty"`
	// Outcome, Rule and Writes are the core's decision. Rule is also a finding's.
	Outcome string     `json:"outcome,omitempty"`
	Rule    string     `json:"rule,omitempty"`
	Writes  []written  `json:"writes,omitempty"`
	Input   *sim.Input `json:"input,omitempty"`
	Plan    *plan      `json:"plan,omitempty"`
	Cause   string     `json:"cause,omitempty"`
}

type written struct {
	GUID  sim.GUID `json:"guid"`
	Parts []string `json:"parts"`
}

type plan struct {
	Command string  `json:"command"`
	Speed   float32 `json:"speed"`
	Kind    string  `json:"kind,omitempty"`
	Route   string  `json:"route,omitempty"`
}

// DescribeEvent words e.
func DescribeEvent(e *timeline.Event) Event {
	d := Event{Time: float64(e.Time) / 1e9, Kind: e.Kind, Record: e.Record, GUID: e.Object, Input: e.Input}
	switch {
	case e.Input != nil:
		d.Text = e.Input.String()
	case e.Kind == timeline.Sent || e.Kind == timeline.Out:
		d.Text, d.Heading = e.Message.String(), headingIn(e.Message)
	case e.Message != nil:
		d.Text = e.Message.String()
	case e.Played != nil:
		d.Text, d.Plan = e.Played.String(), &plan{e.Played.Command.String(), e.Played.Speed, e.Played.Kind, e.Played.Route}
	case e.Finding != nil:
		f := e.Finding
		d.Text, d.Rule, d.Cause = fmt.Sprintf("%s %s: %s", f.Level, known.NameOf(*f), f.Message), f.Rule, f.Cause
	default:
		d.Text = "the timer of " + e.Object.String()
	}
	if e.Decision == nil {
		return d
	}
	d.Outcome, d.Rule = e.Decision.Outcome.String(), e.Decision.Rule
	places := map[sim.GUID]int{}
	for _, w := range e.Decision.Writes {
		at, met := places[w.Object]
		if !met {
			at, places[w.Object] = len(d.Writes), len(d.Writes)
			d.Writes = append(d.Writes, written{GUID: w.Object})
		}
		d.Writes[at].Parts = append(d.Writes[at].Parts, w.Part.String())
	}
	return d
}

// headingIn returns the heading that m reports, to a tenth of a degree, or nil (POS-9).
func headingIn(m *wire.Message) *float64 {
	reported := track.Reported(m)
	if reported == nil {
		return nil
	}
	q := reported.Rotation
	w, x, y, z := float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])
	degrees := math.Atan2(2*(x*y-w*z), w*w-x*x+y*y-z*z) * 180 / math.Pi
	if math.IsNaN(degrees) {
		return nil
	}
	degrees = math.Mod(math.Round(degrees*10)+3600, 3600) / 10
	return &degrees
}

// remark words the heading, or the outcome with its rule and the first few objects written.
func (e *Event) remark() string {
	const objectsShown = 4
	if e.Heading != nil {
		return fmt.Sprintf("  (facing %v°)", *e.Heading)
	}
	if e.Outcome == "" {
		return ""
	}
	parts := []string{strings.TrimSpace("=> " + e.Outcome + " " + e.Rule)}
	for _, w := range e.Writes[:min(len(e.Writes), objectsShown)] {
		parts = append(parts, fmt.Sprintf("%v: %s", w.GUID, strings.Join(w.Parts, ", ")))
	}
	if more := len(e.Writes) - objectsShown; more > 0 {
		parts = append(parts, words.Count(more, "more object"))
	}
	return "  " + strings.Join(parts, "; ")
}

// Events calls yield with each event of a replay, until it gives an error.
type Events func(yield func(*timeline.Event) error) error

// Trace prints a line for each event as it comes, with the header's names in place of
// guids, and with what annotate adds to the other guids.
func (p *Printer) Trace(events Events, names map[string]sim.GUID, annotate func(string) string) error {
	const textColumn = 29
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		pairs = append(pairs, names[name].String(), strings.ReplaceAll(name, "\n", `\n`))
	}
	named := strings.NewReplacer(pairs...)
	return events(func(e *timeline.Event) error {
		d, id := DescribeEvent(e), ""
		if d.Record != 0 {
			id = strconv.FormatUint(uint64(d.Record), 10)
		}
		p.Linef("%6s %9.3f  %-8s %s", id, d.Time, d.Kind, indented(annotate(named.Replace(d.Text+d.remark())), strings.Repeat(" ", textColumn)))
		return p.err
	})
}

// TraceJSON prints r with one more key, "trace", whose events come one a line.
// The object is closed even if the events end in an error.
func (p *Printer) TraceJSON(r *Replay, events Events) error {
	head := p.encode(r)
	if p.err != nil {
		return p.err
	}
	p.Linef(`%s,"trace":[`, head[:len(head)-1])
	defer p.Linef("]}")
	separator := ""
	return events(func(e *timeline.Event) error {
		_, err := p.out.WriteString(separator)
		p.keep(err)
		p.JSON(DescribeEvent(e))
		separator = ","
		return p.err
	})
}
