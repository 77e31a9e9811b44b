package process

import (
	"slices"
	"sync"

	"github.com/acreplay/acreplay/internal/child"
	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

// program is a running client. Processes that share it take turns, each for a whole session.
type program struct {
	argv    []string
	options Options
	pace    *pace
	// queues says that a session's request may wait in the pipe while the program works on the one before.
	queues bool
	// answered says that it has once answered a run request, and so does flush.
	answered bool

	// turn guards what follows, and the right to send.
	turn  sync.Mutex
	child *child.Process
	// drained is closed once the last queued request is answered, or has failed. It is nil if there has been none.
	drained chan struct{}
}

func (p *program) isRunning() bool { return p.child != nil && !p.child.IsStopped() }

// Share is drive.Shared's.
func (p *Process) Share(n int) []sim.Client {
	p.queues = p.takesQueuedRequests()
	var others []sim.Client
	for range n {
		other := &Process{program: p.program, Greeting: p.Greeting, states: p.states}
		other.answers.Reports, other.answers.Unordered = p.answers.Reports, p.answers.Unordered
		others = append(others, other)
	}
	return others
}

// takesQueuedRequests tries whether the program leaves alone what follows a request's newline.
// One that does not is stopped, to be started anew and given one request at a time.
func (p *Process) takesQueuedRequests() bool {
	if p.takeAll(); !p.isRunning() || !p.answered {
		return false
	}
	steps := []sim.Step{{Kind: sim.StepReset}, {Kind: sim.StepState}}
	request := protocol.AppendRun(nil, steps, false)
	isAnswered := func() bool {
		line, err := p.child.Await(min(leastPatience, p.options.Timeout), protocol.MaxLine)
		if err == nil {
			_, err = p.answers.Read(line, steps, 0, len(steps))
		}
		return err == nil
	}
	half := len(request) / 2
	p.child.Send(slices.Concat(request, request, request[:half]))
	if first := isAnswered(); first && isAnswered() {
		if p.child.Send(request[half:]); isAnswered() {
			return true
		}
	}
	p.child.Stop(false)
	return false
}

func (p *Process) takeTurn() {
	if !p.hasTurn {
		p.turn.Lock()
		p.hasTurn = true
	}
}

// takeAll takes the turn, and with it the right to read.
func (p *Process) takeAll() {
	p.takeTurn()
	p.awaitAnswers()
}

func (p *program) awaitAnswers() {
	if p.drained != nil {
		<-p.drained
	}
}

// EndTurn is drive.Shared's.
func (p *Process) EndTurn() {
	if p.hasTurn {
		p.hasTurn = false
		p.turn.Unlock()
	}
}

// exchangeQueued gets p.answer for p.request, which is a whole session, and lets others queue theirs behind it.
func (p *Process) exchangeQueued(q question) error {
	for {
		if err := p.start(); err != nil {
			return err
		}
		c, before, done := p.child, p.drained, make(chan struct{})
		p.written, p.drained = c.Send(p.request), done
		if p.EndTurn(); before != nil {
			<-before
		}
		if !c.IsStopped() {
			defer close(done)
			return p.receiveQueued(c, q)
		}
		close(done) // it failed on an earlier request, so this one must be sent again
		<-p.written
	}
}

// receiveQueued stops a program that has failed before anyone can take its next answer for sound.
func (p *Process) receiveQueued(c *child.Process, q question) error {
	err := p.receive(c)
	if err == nil {
		err = protocol.Refusal(p.answer)
	}
	if err != nil {
		return p.fail(c, err, q)
	}
	return nil
}
