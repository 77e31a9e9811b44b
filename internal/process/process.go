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

	"github.com/acreplay/acreplay/internal/drive"
	"github.com/acreplay/acreplay/internal/process/child"
	"github.com/acreplay/acreplay/internal/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

const (
	defaultTimeout = 10 * time.Second
	// answerGoal is the size that requests are cut to keep their answers near.
	answerGoal = 2 << 20
	// The first request asks for at most firstStates states, and none for more than statesMax.
	firstStates = 64
	statesMax   = 4096
	// carefulRuns is for how many runs after a failure steps go one at a time, to tell which one fails.
	carefulRuns = 40
)

// Options is replay.ClientOptions, which documents it.
type Options struct {
	Timeout time.Duration
	Batch   int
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
	greeting := protocol.Greeting{Hello: core.Hello(), Saves: true}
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
	p.takeTurn()
	defer p.EndTurn()
	if p.child != nil {
		p.child.Stop(true)
		p.child = nil
	}
	return nil
}

// start runs and greets the program, unless it is running.
func (p *Process) start() (err error) {
	if p.takeTurn(); p.child != nil {
		return nil
	}
	p.leftover = ""
	if p.child, err = child.Start(p.argv); err != nil {
		return cannotStart(p.argv[0], err)
	}
	line, err := p.child.Ask([]byte(protocol.HelloRequest), p.options.Timeout, protocol.MaxLine)
	if err == nil {
		if p.Greeting, err = protocol.ParseGreeting(line); err != nil {
			err = badAnswer(line, err)
		} else {
			err = p.hasRead()
		}
	}
	if err != nil {
		_, text := p.diagnose(err)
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
	for from := 0; from < len(steps); {
		to, states := p.cut(steps, from)
		q := question{steps: steps, from: from, to: to}
		if foreseen && to == len(steps) {
			q = p.ending.extend(q)
		}
		p.request = protocol.AppendRun(p.request[:0], q.steps[from:q.to], p.Greeting.ChangesOnly)
		if err := p.send(q, report); err != nil {
			return err
		}
		from, p.states = to, max(1, min(4*p.states, states*answerGoal/len(p.answer), statesMax))
	}
	return nil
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
		if err := p.send(question{steps: steps, from: from, to: to}, report); err != nil || to == len(steps) {
			return err
		}
		from = to
	}
}

// question is what one request asks: steps[from:to].
type question struct {
	steps    []sim.Step
	from, to int
	// early is how many of the last steps the caller has yet to ask for, and last says that only a reset can follow them.
	early int
	last  bool
}

// send asks p.request, which spells a question, and passes on the reports.
func (p *Process) send(q question, report func(*sim.Report)) error {
	if err := p.start(); err != nil {
		return err
	}
	if _, err := p.ask(p.request); err != nil {
		return p.fail(err, q)
	}
	p.answer, p.answered = p.child.TakeLine(p.answer), true
	if q.last && p.child.HasReadAlready() && !protocol.LooksRefused(p.answer) {
		p.EndTurn() // the program can play another's session while this one is judged
	}
	reports, err := p.answers.Read(p.answer, q.steps, q.from, q.to)
	if err != nil {
		return p.fail(badAnswer(p.answer, err), q)
	}
	if p.hasTurn {
		if err := p.hasRead(); err != nil {
			return p.fail(err, q)
		}
	}
	reports = p.ending.keep(reports, q)
	for i := range reports {
		p.vet(&reports[i], q.steps)
		report(&reports[i])
	}
	if p.leftover != "" {
		return p.fail(fmt.Errorf("state survives reset: after one it still has %s; build the whole client anew at reset", p.leftover), q)
	}
	return nil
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

func (p *Process) ask(request []byte) ([]byte, error) {
	began := time.Now()
	line, err := p.child.Ask(request, p.pace.patience(len(request), p.options.Timeout), protocol.MaxLine)
	if err == nil {
		p.pace.answered(len(request), time.Since(began))
	}
	return line, err
}

func (p *Process) hasRead() error {
	if !p.child.HasRead(p.options.Timeout) {
		return errors.New("it answered before it had read the whole request: read up to the newline, however long the line, and answer once")
	}
	return nil
}

// Saver is a process whose hello offers save and restore.
type Saver struct{ *Process }

type savedJSON struct {
	Op    string          `json:"op,omitempty"`
	Saved json.RawMessage `json:"saved,omitempty"`
	Error *string         `json:"error,omitempty"`
}

// Save returns nil if the client fails; restoring that fails in turn.
func (p Saver) Save() []byte {
	saved, _ := p.TrySave()
	return saved
}

// TrySave is Save with the reason for a failure.
func (p Saver) TrySave() ([]byte, error) {
	answer, err := p.exchange(savedJSON{Op: "save"})
	return answer.Saved, err
}

// Restore gives back what Save returned.
func (p Saver) Restore(saved []byte) error {
	if saved == nil {
		return fmt.Errorf(`%w: %s did not answer a save request with "saved"`, drive.ErrProtocol, p.argv[0])
	}
	p.answers.Begin(true)
	_, err := p.exchange(savedJSON{Op: "restore", Saved: saved})
	return err
}

func (p *Process) exchange(request savedJSON) (answer savedJSON, err error) {
	text, err := json.Marshal(request)
	if err == nil {
		err = p.start()
	}
	if err != nil {
		return answer, err
	}
	line, err := p.ask(append(text, '\n'))
	if err == nil {
		if err = json.Unmarshal(line, &answer); err != nil {
			err = badAnswer(line, err)
		} else if answer.Error != nil {
			err = &protocol.RefusalError{Text: *answer.Error}
		} else {
			err = p.hasRead()
		}
	}
	if err != nil {
		return savedJSON{}, p.fail(err, question{})
	}
	return answer, nil
}
