package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// RefusalError is an answer of the form {"error": "text"}.
type RefusalError struct{ Text string }

func (e *RefusalError) Error() string {
	return fmt.Sprintf("it answered with the error %.500q", e.Text)
}

// Answers turns a client's answers into reports.
type Answers struct {
	// Reports is what the client said that it fills in. The parts that are
	// Unordered get sorted, since their order may differ from run to run.
	Reports, Unordered sim.Fields

	state stateReader
	// states holds those of the last answer.
	states []sim.Report
	// sent holds what the client sent and no report has shown yet.
	sent []sim.Sent
	// unparsed holds the same for the messages that it could not read.
	unparsed []sim.Sent
}

// Begin starts a batch of steps. What the last one sent and did not report
// goes with the next report, unless the client starts afresh.
func (a *Answers) Begin(afresh bool) {
	a.state.roll.follows = false
	if afresh {
		a.sent, a.unparsed = a.sent[:0], a.unparsed[:0]
	}
	for _, waiting := range [...][]sim.Sent{a.sent, a.unparsed} {
		for i := range waiting {
			waiting[i].Step = -1
		}
	}
}

// Read takes the answer to a run request for steps[from:to], and returns a report for each
// state in it, valid until the next call. The reports number their steps as steps does.
func (a *Answers) Read(line []byte, steps []sim.Step, from, to int) ([]sim.Report, error) {
	if err := a.parse(line, steps[:to], from); err != nil {
		return nil, err
	}
	next := from
	for i := range a.states {
		r := &a.states[i]
		sortUnordered(r, a.Unordered)
		next = stepAfter(r, steps)
		a.attach(r, next)
	}
	if countStates(steps[next:to]) > 0 {
		return nil, fmt.Errorf(`"states" has %d entries, but there were %d state steps: append one state for each`, len(a.states), countStates(steps[from:to]))
	}
	return a.states, nil
}

// stepAfter returns the first step that a report leaves unfinished.
func stepAfter(r *sim.Report, steps []sim.Step) int {
	if steps[r.Step].Kind == sim.StepState {
		return r.Step + 1
	}
	return r.Step
}

// attach gives a report what was sent, and what was not parsed, before a step.
func (a *Answers) attach(r *sim.Report, next int) {
	due := 0
	for due < len(a.sent) && a.sent[due].Step < next {
		due++
	}
	r.Sent = slices.Insert(r.Sent, 0, a.sent[:due]...)
	for i := due; i < len(r.Sent); i++ {
		r.Sent[i].Step = r.Step
	}
	a.sent = a.sent[due:]
	for ; len(a.unparsed) > 0 && a.unparsed[0].Step < next; a.unparsed = a.unparsed[1:] {
		r.Unparsed = append(r.Unparsed, a.unparsed[0].Message)
	}
}

// readStates reads the list of states at the cursor, and gives each its step.
func (a *Answers) readStates(steps []sim.Step, from int) error {
	if a.state.next() != '[' {
		return errors.New(`"states" is not a list`)
	}
	next, last := from, moment{step: -1}
	return a.state.entries('[', ']', func() error {
		i := len(a.states)
		a.states = slices.Grow(a.states, 1)[:i+1]
		r := &a.states[i]
		err := a.state.read(r)
		if err == nil {
			r.Step, err = a.state.place(steps, from, next)
		}
		if err == nil {
			last, err = last.then(r)
		}
		if err != nil {
			return fmt.Errorf("state %d: %w", i, err)
		}
		next = stepAfter(r, steps)
		return nil
	})
}

// moment is a state's place among the steps, and among the frames of an idle step.
type moment struct {
	step  int
	frame int64
	ended bool
}

// then returns the moment of the next report, which must be a later one.
func (m moment) then(r *sim.Report) (moment, error) {
	if r.Step == m.step && (r.Frame < m.frame || r.Frame == m.frame && (m.ended || !r.Ended)) {
		return m, fmt.Errorf("it names frame %d after frame %d: give an idle step's states in order, each once", r.Frame, m.frame)
	}
	return moment{r.Step, r.Frame, r.Ended}, nil
}

func sortUnordered(r *sim.Report, parts sim.Fields) {
	if parts.Has(sim.FieldEquipment) {
		slices.SortFunc(r.Equipment, func(a, b sim.Placement) int {
			return cmp.Or(cmp.Compare(a.Item, b.Item), cmp.Compare(a.Location, b.Location))
		})
	}
	if parts.Has(sim.FieldLists) {
		for _, l := range r.Lists {
			slices.Sort(l.Items)
			slices.Sort(l.Packs)
		}
	}
}

func countStates(steps []sim.Step) int {
	n := 0
	for i := range steps {
		if steps[i].Kind == sim.StepState {
			n++
		}
	}
	return n
}

// parse reads an answer's states, what was sent and what was not parsed.
func (a *Answers) parse(line []byte, steps []sim.Step, from int) error {
	a.states, a.state.rest, a.state.reports = a.states[:0], line, a.Reports
	err := a.state.members(func(key []byte) error { return a.member(string(key), steps, from) })
	if err != nil || a.state.next() != 0 || len(a.state.rest) > 0 {
		return diagnosis(line, err)
	}
	byStep := func(a, b sim.Sent) int { return cmp.Compare(a.Step, b.Step) }
	slices.SortStableFunc(a.sent, byStep)
	slices.SortStableFunc(a.unparsed, byStep)
	return nil
}

func (a *Answers) member(key string, steps []sim.Step, from int) error {
	if a.state.takesNull() {
		return nil
	}
	if key == "states" {
		return a.readStates(steps, from)
	}
	d, _, err := a.state.value()
	switch {
	case err != nil:
		return err
	case key == "error":
		return new(RefusalError) // diagnosis reads its text
	case key == "sent":
		return d.Arr(func(d *jx.Decoder) error {
			sent, err := readSent(d)
			if err == nil && (sent.Step < 0 || sent.Step >= len(steps)-from) {
				err = fmt.Errorf(`"sent" names step %d, but the request had %d steps`, sent.Step, len(steps)-from)
			}
			sent.Step += from
			a.sent = append(a.sent, sent)
			return err
		})
	case key == "unparsed":
		return d.Arr(func(d *jx.Decoder) error { return a.readUnparsed(d, steps, from) })
	}
	return nil
}

// diagnosis says what is wrong with an answer that could not be read to its end. Bad JSON and a refusal go before all else.
func diagnosis(line []byte, err error) error {
	var members map[string]json.RawMessage
	if json.Unmarshal(line, &members) != nil {
		return whereInvalid(line)
	}
	text := members["error"]
	if text == nil || bytes.Equal(text, null) {
		return plainly(cmp.Or(err, errSyntax))
	}
	refusal := new(RefusalError)
	if json.Unmarshal(text, &refusal.Text) != nil {
		refusal.Text = string(text)
	}
	return refusal
}

// readUnparsed reads the index of a step in a request that began at from. A client need not read its own messages.
func (a *Answers) readUnparsed(d *jx.Decoder, steps []sim.Step, from int) error {
	index, err := d.Int()
	switch {
	case err != nil:
		return errors.New(`"unparsed" is not a list of step numbers`)
	case index < 0 || index >= len(steps)-from || steps[from+index].Message == nil:
		return fmt.Errorf(`"unparsed" names step %d, which has no message: count steps within the request, from 0`, index)
	case steps[from+index].Kind == sim.StepIn:
		a.unparsed = append(a.unparsed, sim.Sent{Step: from + index, Message: steps[from+index].Message})
	}
	return nil
}

func readSent(d *jx.Decoder) (sent sim.Sent, err error) {
	err = d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "step":
			sent.Step, err = d.Int()
		case "out":
			sent.Message, err = readMessage(d, wire.Out)
		default:
			err = d.Skip()
		}
		return err
	})
	if err == nil && sent.Message == nil {
		err = errors.New(`an entry of "sent" lacks "out"`)
	}
	return sent, err
}

// whereInvalid says where a line stops being JSON.
func whereInvalid(line []byte) error {
	err := json.Unmarshal(line, new(struct{}))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at := int(syntax.Offset)
		return fmt.Errorf("it is not valid JSON: %w at byte %d, in %q; write each answer on one line, and null for NaN", err, at, line[max(0, at-40):min(at+20, len(line))])
	}
	return explain(err)
}

// plainly drops the JSON library's account of its own call stack.
func plainly(err error) error { return errors.New(strings.ReplaceAll(err.Error(), "callback: ", "")) }

// Refusal returns the error of an answer that plainly is a refusal, and else nil. Only Read finds one that comes late in a line.
func Refusal(line []byte) error {
	const glance = 64
	if bytes.Contains(line[:min(len(line), glance)], []byte(`"error"`)) {
		if refusal, ok := errors.AsType[*RefusalError](diagnosis(line, nil)); ok {
			return refusal
		}
	}
	return nil
}
