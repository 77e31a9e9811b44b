package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/internal/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

const probeFrame = 40 * time.Millisecond

// probe is a Process on which the ProtocolChecks can be run.
type probe struct {
	*process
	stories []*story
	// lastFailure is that of the last story that was fatal.
	lastFailure error
}

// story is a log as steps that use no capability.
type story struct {
	log   *Log
	steps []sim.Step
	// whole is the client's answer to them, once asked. fatal says that it
	// crashed or hung instead, which is no matter of the protocol.
	whole transcript
	fatal bool
}

// StartProbe is StartClient for checking the protocol, with some short logs as material.
func (tools) StartProbe(argv []string, o ClientOptions, logs []*Log) (*probe, error) {
	process, err := startProcess(argv, o)
	if err != nil {
		return nil, err
	}
	p := &probe{process: process}
	hello := p.Hello()
	hello.Idles, hello.ChangesOnly = false, false
	for _, log := range logs {
		p.stories = append(p.stories, &story{log: log, steps: stepsOf(log, hello)})
	}
	return p, nil
}

// Offers reports whether the client's hello has what a check tests.
func (p *probe) Offers(c inside.ProtocolCheck) bool {
	g := p.greeting
	return map[string]bool{"": true, "changes": g.ChangesOnly, "idles": g.Idles, "saves": g.Saves}[c.Capability]
}

// Check runs one of the ProtocolChecks, and returns what is wrong.
func (p *probe) Check(c inside.ProtocolCheck) error {
	for _, check := range protocolChecks() {
		if check.about == c {
			return check.run(p)
		}
	}
	panic("no protocol check is named " + c.Name)
}

// eachStory calls check with each story that the client survives. It fails if there is none.
func (p *probe) eachStory(check func(*story) error) error {
	survived := false
	for _, s := range p.stories {
		var err error
		if s.whole.states == nil && !s.fatal {
			s.whole, err = p.transcribe(s.steps, manner{})
			if s.fatal = asFailure(err) != nil; s.fatal {
				p.lastFailure = fmt.Errorf("%s: %w", s.log.Name, err)
			}
		}
		if s.fatal {
			continue
		}
		if survived = true; err == nil {
			err = check(s)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.log.Name, err)
		}
	}
	if survived {
		return nil
	}
	return p.lastFailure
}

// recorder is a client that only keeps its steps.
type recorder struct {
	hello sim.Hello
	steps []sim.Step
}

func (r *recorder) Hello() sim.Hello { return r.hello }

func (r *recorder) Run(steps []sim.Step, _ func(*sim.Report)) error {
	r.steps = append(r.steps, steps...)
	return nil
}

// stepsOf returns the steps of a log for a client with this hello. The last is a state step.
func stepsOf(log *Log, hello sim.Hello) []sim.Step {
	r := &recorder{hello: hello}
	_ = newRun(r).play(log, Options{}, span{}) // of a damaged log, the steps so far serve
	return append(r.steps, sim.Step{Kind: sim.StepState})
}

// manner is a way to ask for the same steps, which must not change the answer.
type manner struct {
	changes bool
	// piece is the number of steps to a request; 0 is all.
	piece int
	edit  *strings.Replacer
}

// transcript is what a client answered: a whole state for each state step, and all that it sent.
type transcript struct {
	states, sent []string
	// filled holds the fields that had a value in some state.
	filled sim.Fields
}

func (p *probe) transcribe(steps []sim.Step, m manner) (transcript, error) {
	if err := p.start(); err != nil {
		return transcript{}, err
	}
	var t transcript
	sum := sumOfChanges{objects: map[sim.GUID]sim.Object{}, lists: map[sim.GUID]sim.Lists{}}
	report := func(r *sim.Report) {
		t.filled |= (sim.FieldLists | sim.FieldEquipment | sim.FieldRequest) &^ r.Missing
		for i := range r.Objects {
			t.filled |= protocol.ObjectFields &^ r.Objects[i].Missing
		}
		for _, sent := range r.Sent {
			t.sent = append(t.sent, sent.Message.String())
		}
		if sum.add(r); steps[r.Step].Kind == sim.StepState {
			t.states = append(t.states, sum.text(r, p.greeting.Reports))
		}
	}
	p.answers.Begin(true)
	for from := 0; ; {
		to := min(from+cmp.Or(m.piece, len(steps)), len(steps))
		if p.request = protocol.AppendRun(p.request[:0], steps[from:to], m.changes); m.edit != nil {
			p.request = []byte(m.edit.Replace(string(p.request)))
		}
		if _, err := p.send(steps, from, to, report); err != nil {
			return transcript{}, err
		}
		if from = to; from == len(steps) {
			return t, nil
		}
	}
}

// matches fails unless the steps give the transcript wanted. how says what is different about them.
func (p *probe) matches(want transcript, steps []sim.Step, m manner, how string) error {
	got, err := p.transcribe(steps, m)
	if err != nil {
		return fmt.Errorf("%s, %w", how, err)
	}
	if at, a, b := firstDifference(got.states, want.states); at >= 0 {
		return fmt.Errorf("%s, state %d has %s where it otherwise has %s", how, at, a, b)
	}
	if at, a, b := firstDifference(got.sent, want.sent); at >= 0 {
		return fmt.Errorf("%s, sent message %d is %s where it otherwise is %s", how, at, a, b)
	}
	return nil
}

// firstDifference returns the index of the first lines that differ, or -1, and the place in each.
func firstDifference(a, b []string) (at int, inA, inB string) {
	const context = 40
	a, b = append(slices.Clip(a), "nothing"), append(slices.Clip(b), "nothing")
	for at = range min(len(a), len(b)) {
		if x, y := a[at], b[at]; x != y {
			same := 0
			for same < min(len(x), len(y)) && x[same] == y[same] {
				same++
			}
			from := max(0, same-context)
			return at, "`" + x[from:min(same+context, len(x))] + "`", "`" + y[from:min(same+context, len(y))] + "`"
		}
	}
	return -1, "", ""
}

// sumOfChanges is the whole state that some reports come to.
type sumOfChanges struct {
	objects   map[sim.GUID]sim.Object
	lists     map[sim.GUID]sim.Lists
	equipment []sim.Placement
}

func (s *sumOfChanges) add(r *sim.Report) {
	if !r.ChangesOnly {
		clear(s.objects)
		clear(s.lists)
	}
	for _, g := range r.Gone {
		delete(s.objects, g)
	}
	for _, g := range r.ListsGone {
		delete(s.lists, g)
	}
	for _, o := range r.Objects {
		o.Children = slices.Clone(o.Children)
		s.objects[o.GUID] = o
	}
	for _, l := range r.Lists {
		s.lists[l.Container] = sim.Lists{Container: l.Container, Items: slices.Clone(l.Items), Packs: slices.Clone(l.Packs)}
	}
	if r.EquipmentChanged || !r.ChangesOnly {
		s.equipment = slices.Clone(r.Equipment)
	}
}

// text spells the sum, with the parts of the last report that are always whole.
func (s *sumOfChanges) text(last *sim.Report, reports sim.Fields) string {
	whole := sim.Report{State: last.State}
	whole.Objects, whole.Lists = slices.Collect(maps.Values(s.objects)), slices.Collect(maps.Values(s.lists))
	whole.Equipment, whole.Missing = s.equipment, ^reports
	return string(whole.AppendJSON(nil, reports))
}
