package present

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Record is a log's record in words.
type Record struct {
	// ID is what a finding's "record" refers to.
	ID   uint32  `json:"id"`
	Time float64 `json:"t"`
	// Dir is "in", "out", "input", "frame", "truth" or "expect".
	Dir string `json:"dir"`
	// Kind is a message's name or an input's kind.
	Kind string `json:"kind"`
	// GUID is the object that the record is about, if any.
	GUID sim.GUID `json:"guid"`
	Text string   `json:"text"`
	// Fields holds a message's payload as FieldsOf gives it, if that is wanted. RecordJSON prints it as "fields", and Bytes as "hex".
	Fields json.RawMessage `json:"-"`
	Bytes  []byte          `json:"-"`
	// Stub says that the log lacks the message's payload.
	Stub  bool       `json:"stub,omitempty"`
	Input *sim.Input `json:"input,omitempty"`
	// Expected is the content of a truth or expect record.
	Expected *invariants.Expected `json:"expected,omitempty"`
	Delay    float64              `json:"delay,omitempty"`
	Repeat   bool                 `json:"repeat,omitempty"`
	Assumed  bool                 `json:"assumed,omitempty"`
	// Outcome is what the client did with an inbound message, and Reason why, if it did not apply it.
	Outcome string `json:"outcome,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Findings holds the level and rule of each that the record caused.
	Findings []string `json:"findings,omitempty"`
	// Sent is its place in the order of sending, and Overtaken says what passed it. They are set on request.
	Sent      int    `json:"sent,omitempty"`
	Overtaken string `json:"overtaken,omitempty"`
}

// Describe puts a record into words.
func Describe(r *replay.Record) Record {
	d := Record{
		ID: r.ID, Time: float64(r.Time) / 1e9, Delay: float64(r.Delay) / 1e9,
		Repeat: r.Repeat, Assumed: r.Assumed,
	}
	switch r.Kind {
	case replay.RecordIn:
		d.setMessage("in", r.Message)
	case replay.RecordOut:
		d.setMessage("out", r.Message)
	case replay.RecordInput:
		d.Dir, d.Kind, d.GUID, d.Text, d.Input = "input", string(r.Input.Kind), cmp.Or(r.Input.Item, r.Input.Target), r.Input.String(), r.Input
	case replay.RecordFrame:
		d.Dir, d.Kind, d.Text = "frame", "frame", "end of "+words.Count(max(r.Frames, 1), "frame")
	case replay.RecordTruth:
		d.setExpected("truth", r.Expected)
	case replay.RecordExpect:
		d.setExpected("expect", r.Expected)
	}
	return d
}

func (d *Record) setMessage(dir string, m *wire.Message) {
	d.Dir, d.Kind, d.GUID, d.Text, d.Bytes = dir, m.Name(), m.Subject, m.String(), m.Bytes()
	d.Stub = m.LacksPayload()
}

// FieldsOf returns a message's payload as data.
func FieldsOf(m *wire.Message) json.RawMessage {
	if fields, _ := m.Fields(); fields != nil { // the log's problems tell of one that does not decode
		return wire.FieldsJSON(fields)
	}
	return json.RawMessage("{}")
}

// RecordJSON prints a record as one line of JSON. Its long parts go past the encoder, which would read them all over again.
func (p *Printer) RecordJSON(r *Record) {
	line := bytes.TrimSuffix(p.encode(r), []byte("}"))
	if r.Fields != nil {
		line = append(append(line, `,"fields":`...), r.Fields...)
	}
	if len(r.Bytes) > 0 {
		line = append(hex.AppendEncode(append(line, `,"hex":"`...), r.Bytes), '"')
	}
	line = append(line, "}\n"...)
	_, err := p.out.Write(line)
	p.keep(err)
	p.encoded.Grow(len(line))
}

// Unveil adds to the text the bytes of a payload that the table cannot read.
func (d *Record) Unveil(m *wire.Message) {
	if fields, _ := m.Fields(); fields == nil && m.IsStub() && m.IsWhole() {
		d.Text += " hex=" + hex.EncodeToString(m.Bytes()[m.PayloadStart():])
	}
}

// KindCount is how many records there are of one kind.
type KindCount struct {
	Dir   string `json:"dir"`
	Kind  string `json:"kind"`
	Count int    `json:"count"`
	// Outcomes counts those of an inbound kind by their outcome.
	Outcomes map[string]int `json:"outcomes,omitempty"`
}

// KindCounts prints a line for each kind.
func (p *Printer) KindCounts(counts []*KindCount) {
	var rows [][]string
	total := 0
	for _, c := range counts {
		rows = append(rows, []string{fmt.Sprintf("%6d", c.Count), c.Dir, c.Kind, spellCounts(c.Outcomes, countFirst, ", ")})
		total += c.Count
	}
	p.Table(append(rows, []string{fmt.Sprintf("%6d", total), "", "in all"}))
}

// spellFields turns a flat JSON object of guids and numbers into key=value words.
var spellFields = strings.NewReplacer(`","0x`, ",0x", `":`, "=", `,"`, " ", `"`, "", "{", "", "}", "")

func (d *Record) setExpected(dir string, e *invariants.Expected) {
	text, _ := e.MarshalJSON() // it was read from JSON, so its numbers are finite
	d.Dir, d.Kind, d.GUID, d.Text, d.Expected = dir, dir, e.Object.GUID, spellFields.Replace(string(text)), e
}

// Record prints a record as one line.
func (p *Printer) Record(r *Record) {
	var marks []string
	if r.Delay != 0 {
		marks = append(marks, fmt.Sprintf("delayed %.3f s", r.Delay))
	}
	if r.Stub && !strings.Contains(r.Text, " stub=true") {
		marks = append(marks, "stub")
	}
	if r.Repeat {
		marks = append(marks, "repeat")
	}
	if r.Assumed {
		marks = append(marks, "assumed")
	}
	if r.Overtaken != "" {
		marks = append(marks, r.Overtaken)
	}
	note := ""
	if len(marks) > 0 {
		note = "  (" + strings.Join(marks, ", ") + ")"
	}
	if r.Outcome != "" {
		note += "  => " + r.Outcome
	}
	if r.Reason != "" {
		note += ": " + r.Reason
	}
	if len(r.Findings) > 0 {
		note += "  !! " + strings.Join(r.Findings, ", ")
	}
	// Sprintf would take a tenth of the time of a listing.
	id, seconds := strconv.FormatUint(uint64(r.ID), 10), strconv.FormatFloat(r.Time, 'f', 3, 64)
	p.line(padding(id, 6) + id + " " + padding(seconds, 9) + seconds + "  " + r.Dir + padding(r.Dir, 5) + " " + r.Text + note + "\n")
}

// padding returns the spaces that fill a narrow column.
func padding(text string, width int) string {
	return strings.Repeat(" ", max(width-len(text), 0))
}
