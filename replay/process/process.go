// Package process makes a sim.Client of a program that speaks the client protocol.
//
//	p, err := process.Start([]string{"./adapter"}, process.Options{})
//	if err != nil { ... }
//	defer p.Close()
package process

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/acreplay/acreplay/internal/child"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

const (
	defaultTimeout = 10 * time.Second
	// answerGoal is the size that requests are cut to keep their answers near.
	answerGoal = 2 << 20
	// The first request asks for at most firstStates states, and none for more than statesMax,
	// so that a long batch is several requests, and the program works on one while we judge another.
	firstStates = 64
	statesMax   = 512
	// carefulRuns is for how many runs after a failure steps go one at a time, to tell which one fails.
	carefulRuns = 40
)

// Options is replay.ClientOptions, which documents it.
type Options struct {
	Timeout     time.Duration
	Batch       int
	MemoryLimit uint64
}

// Start runs a program and greets it.
func Start(argv []string, o Options) (*Process, error) {
	if len(argv) == 0 {
		return nil, errors.New("the client's command is empty")
	}
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	p := &Process{program: &program{argv: argv, options: o, pace: paceOf(argv)}, states: firstStates}
	if err := p.start(); err != nil {
		return nil, err
	}
	p.answers.Reports, p.answers.Unordered = p.Greeting.Reports, p.Greeting.Unordered
	return p, nil
}

// Serve is the other end: it answers the protocol's requests on behalf
// of the core, until they end. With plain it offers no input, capability or
// optional report, as a first adapter would.
func Serve(core *sim.Core, plain bool, requests io.Reader, answers io.Writer) error {
	greeting := protocol.Greeting{Hello: core.Hello(), Saves: true, Dumps: true}
	greeting.Exact = true
	if plain {
		greeting = protocol.Greeting{Hello: sim.Hello{Name: greeting.Name, Reports: protocol.Plain}}
	}
	return protocol.Serve(core, greeting, requests, answers)
}

// Process lives for many runs, and is started anew when used after a crash, a hang or Close.
type Process struct {
	*program
	Greeting protocol.Greeting
	// hasTurn says that it holds the program's turn.
	hasTurn         bool
	answers         protocol.Answers
	request, answer []byte
	// written is closed once the last request is written.
	written <-chan struct{}
	// isSentAhead says that request is under way already.
	isSentAhead bool
	// states is how many states the next request may ask for.
	states int
	// careful counts down the runs that go step by step.
	careful int
	// leftover is what a state showed right after a reset, if anything.
	leftover string
	ending   ending
}

// Hello returns the greeting.
func (p *Process) Hello() sim.Hello { return p.Greeting.Hello }

// Close ends the program and all that it started.
func (p *Process) Close() error {
	defer p.EndTurn()
	if p.takeAll(); p.isRunning() {
		p.child.Stop(true)
	}
	return nil
}

// start runs and greets the program, unless it is running.
func (p *Process) start() (err error) {
	if p.takeTurn(); p.isRunning() {
		return nil
	}
	p.awaitAnswers()
	p.leftover = ""
	if p.child, err = child.Start(p.argv); err != nil {
		return cannotStart(p.argv[0], err)
	}
	if p.options.MemoryLimit > 0 {
		p.child.LimitMemory(p.options.MemoryLimit)
	}
	p.written = p.child.Send([]byte(protocol.HelloRequest))
	line, err := p.child.Await(p.options.Timeout, protocol.MaxLine)
	if err == nil {
		if p.Greeting, err = protocol.ParseGreeting(line); err != nil {
			err = badAnswer(line, err)
		} else {
			err = p.hasRead()
		}
	}
	if err != nil {
		_, text := p.diagnose(p.child, err)
		return fmt.Errorf("%w: %s did not answer hello: %s", drive.ErrProtocol, p.argv[0], text)
	}
	return nil
}

// Run cuts the steps into requests. After a failure the next steps must begin with a reset.
func (p *Process) Run(steps []sim.Step, report func(*sim.Report)) error {
	resets := len(steps) > 0 && steps[0].Kind == sim.StepReset
	if p.ending.answers(steps, report) {
		return nil
	}
	p.answers.Begin(resets)
	if resets && p.careful > 0 {
		p.careful--
	}
	foreseen := p.ending.take() && p.careful == 0 && p.options.Batch == 0
	spell := func(from int) (q question, states int) {
		q = question{steps: steps, from: from}
		if q.to, states = p.cut(steps, from); foreseen && q.to == len(steps) {
			q = p.ending.extend(q)
		}
		p.request = protocol.AppendRun(p.request[:0], q.steps[from:q.to], p.Greeting.ChangesOnly)
		return q, states
	}
	if len(steps) == 0 {
		return nil
	}
	defer p.abandonSentAhead()
	for q, states := spell(0); ; {
		reports, err := p.reportsFor(q)
		if err != nil {
			return err
		}
		p.states = max(1, min(4*p.states, states*answerGoal/len(p.answer), statesMax))
		answered := q
		if q.to < len(steps) {
			q, states = spell(q.to)
			p.sendAhead()
		}
		if err := p.deliver(reports, answered, report); err != nil || answered.to >= len(steps) {
			return err
		}
	}
}

// Manner is a way to ask for the same steps, which must not change the answer.
type Manner struct {
	Changes bool
	// Piece is the number of steps to a request; 0 is all.
	Piece int
	Edit  *strings.Replacer
}

// RunAs is Run with the requests cut and spelled as the caller says, for checking the protocol.
func (p *Process) RunAs(m Manner, steps []sim.Step, report func(*sim.Report)) error {
	p.ending = ending{}
	p.answers.Begin(true)
	for from := 0; ; {
		to := min(from+cmp.Or(m.Piece, len(steps)), len(steps))
		p.request = protocol.AppendRun(p.request[:0], steps[from:to], m.Changes)
		if m.Edit != nil {
			p.request = []byte(m.Edit.Replace(string(p.request)))
		}
		q := question{steps: steps, from: from, to: to}
		reports, err := p.reportsFor(q)
		if err == nil {
			err = p.deliver(reports, q, report)
		}
		if err != nil || to == len(steps) {
			return err
		}
		from = to
	}
}

// cut returns the end of the request that starts at from, and the states that it asks for.
func (p *Process) cut(steps []sim.Step, from int) (to, states int) {
	for to = from; to < len(steps) && states < p.states && (p.options.Batch == 0 || to-from < p.options.Batch); to++ {
		if steps[to].Kind == sim.StepState {
			states++
		} else if p.careful > 0 && to > from && (drive.IsEvent(&steps[to]) || drive.IsEvent(&steps[from])) {
			break
		}
	}
	return to, max(states, 1)
}

// Parse asks a client whose hello offers dumps what its parser makes of each message.
func (p *Process) Parse(messages [][]byte) (parsed []protocol.Parsed, err error) {
	p.request = protocol.AppendParse(p.request[:0], messages)
	err = p.ask(question{}, func(line []byte) (err error) {
		parsed, err = protocol.ReadParsed(line, len(messages))
		return err
	})
	if err != nil {
		return nil, err
	}
	p.answered = true
	return parsed, nil
}

type savedJSON struct {
	Op    string          `json:"op,omitempty"`
	Saved json.RawMessage `json:"saved,omitempty"`
	Error *string         `json:"error,omitempty"`
}

// Save asks a client whose hello offers it for its state. Only conform does so, to check that it works.
func (p *Process) Save() ([]byte, error) {
	answer, err := p.exchange(savedJSON{Op: "save"})
	return answer.Saved, err
}

// Restore gives back what Save returned.
func (p *Process) Restore(saved []byte) error {
	if saved == nil {
		return fmt.Errorf(`%w: %s did not answer a save request with "saved"`, drive.ErrProtocol, p.argv[0])
	}
	p.answers.Begin(true)
	_, err := p.exchange(savedJSON{Op: "restore", Saved: saved})
	return err
}

func (p *Process) exchange(request savedJSON) (answer savedJSON, err error) {
	text, err := json.Marshal(request)
	if err != nil {
		return answer, err
	}
	p.request = append(append(p.request[:0], text...), '\n')
	err = p.ask(question{}, func(line []byte) error {
		if err := json.Unmarshal(line, &answer); err != nil || answer.Error == nil {
			return err
		}
		return &protocol.RefusalError{Text: *answer.Error}
	})
	if err != nil {
		return savedJSON{}, err
	}
	return answer, nil
}
