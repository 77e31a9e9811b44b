package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim"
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

	state  stateReader
	states []jx.Raw
	// sent holds what the client sent and no report has shown yet.
	sent []sim.Sent
	// unparsed holds the same for the messages that it could not read.
	unparsed []sim.Sent
}

// Begin starts a batch of steps. What the last one sent and did not report
// goes with the next report, unless the client starts afresh.
func (a *Answers) Begin(afresh bool) {
	if afresh {
		a.sent, a.unparsed = a.sent[:0], a.unparsed[:0]
	}
	for _, waiting := range [...][]sim.Sent{a.sent, a.unparsed} {
		for i := range waiting {
			waiting[i].Step = -1
		}
	}
}

// Read takes the answer to a run request for steps[from:to], and calls report
// for each state in it. The reports number their steps as steps does.
func (a *Answers) Read(line []byte, steps []sim.Step, from, to int, report func(*sim.Report)) error {
	if err := a.split(line, steps, from, to); err != nil {
		return err
	}
	next, last := from, moment{step: -1}
	for i, raw := range a.states {
		r, err := a.state.read(raw, a.Reports)
		if err != nil {
			return fmt.Errorf("state %d: %w", i, plainly(err))
		}
		if r.Step, err = a.state.place(steps[:to], from, next); err != nil {
			return fmt.Errorf("state %d: %w", i, err)
		}
		if last, err = last.then(r); err != nil {
			return fmt.Errorf("state %d: %w", i, err)
		}
		sortUnordered(r, a.Unordered)
		next = r.Step
		if steps[next].Kind == sim.StepState {
			next++
		}
		due := 0
		for due < len(a.sent) && a.sent[due].Step < next {
			due++
		}
		r.Sent = slices.Insert(r.Sent, 0, a.sent[:due]...)
		for i := due; i < len(r.Sent); i++ {
			r.Sent[i].Step = r.Step
		}
		a.sent = a.sent[:copy(a.sent, a.sent[due:])]
		r.Unparsed = r.Unparsed[:0]
		for ; len(a.unparsed) > 0 && a.unparsed[0].Step < next; a.unparsed = a.unparsed[1:] {
			r.Unparsed = append(r.Unparsed, a.unparsed[0].Message)
		}
		report(r)
	}
	if asked := countStates(steps[next:to]); asked > 0 {
		return fmt.Errorf(`"states" has %d entries, but there were %d state steps: append one state for each`, len(a.states), countStates(steps[from:to]))
	}
	return nil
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

// split finds an answer's states, and reads what was sent and what was not parsed.
func (a *Answers) split(line []byte, steps []sim.Step, from, to int) error {
	a.states = a.states[:0]
	var refusal *RefusalError
	d := jx.DecodeBytes(line)
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		switch name := string(key); {
		case d.Next() == jx.Null:
			return d.Null()
		case name == "error":
			text, err := d.Raw()
			refusal = new(RefusalError)
			if json.Unmarshal(text, &refusal.Text) != nil {
				refusal.Text = strings.TrimSpace(text.String())
			}
			return err
		case name == "states":
			return d.Arr(func(d *jx.Decoder) error {
				raw, err := d.Raw()
				a.states = append(a.states, raw)
				return err
			})
		case name == "sent":
			return d.Arr(func(d *jx.Decoder) error {
				sent, err := readSent(d)
				sent.Step += from
				if err == nil && (sent.Step < from || sent.Step >= to) {
					err = fmt.Errorf(`"sent" names step %d, but the request had %d steps`, sent.Step-from, to-from)
				}
				a.sent = append(a.sent, sent)
				return err
			})
		case name == "unparsed":
			return d.Arr(func(d *jx.Decoder) error { return a.readUnparsed(d, steps[:to], from) })
		}
		return d.Skip()
	})
	switch {
	case (err != nil || d.Next() != jx.Invalid) && !json.Valid(line):
		return whereInvalid(line)
	case err != nil:
		return plainly(err)
	case refusal != nil:
		return refusal
	}
	byStep := func(a, b sim.Sent) int { return cmp.Compare(a.Step, b.Step) }
	slices.SortStableFunc(a.sent, byStep)
	slices.SortStableFunc(a.unparsed, byStep)
	return nil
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
