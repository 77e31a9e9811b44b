package process

import (
	"errors"
	"fmt"
	"time"

	"github.com/acreplay/acreplay/internal/child"
	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

// question is what one request asks: steps[from:to].
type question struct {
	steps    []sim.Step
	from, to int
	// early is how many of the last steps the caller has yet to ask for, and last says that only a reset can follow them.
	early int
	last  bool
}

func (q question) isWholeSession() bool {
	return q.last && q.from == 0 && q.steps[0].Kind == sim.StepReset
}

// reportsFor asks p.request, which spells a question.
func (p *Process) reportsFor(q question) (reports []sim.Report, err error) {
	err = p.ask(q, func(line []byte) (err error) {
		reports, err = p.answers.Read(line, q.steps, q.from, q.to)
		return err
	})
	if err == nil && q.last {
		p.EndTurn() // the program can play another's session while this one is judged
	}
	return reports, err
}

// sendAhead sends p.request now that the one before it is answered. The next ask only waits for its answer.
func (p *Process) sendAhead() { p.written, p.isSentAhead = p.child.Send(p.request), true }

// abandonSentAhead stops a program whose answer nobody will read, since that would be taken for the next one.
func (p *Process) abandonSentAhead() {
	if p.isSentAhead {
		p.child.Stop(false)
		<-p.written
		p.isSentAhead = false
	}
}

// deliver passes on the reports that answer a question.
func (p *Process) deliver(reports []sim.Report, q question, report func(*sim.Report)) error {
	reports = p.ending.keep(reports, q)
	for i := range reports {
		p.vet(&reports[i], q.steps)
		report(&reports[i])
	}
	if p.leftover != "" {
		p.takeAll()
		return p.fail(p.child, fmt.Errorf("state survives reset: after one it still has %s; build the whole client anew at reset", p.leftover), q)
	}
	return nil
}

// ask sends p.request, and has the answer read.
func (p *Process) ask(q question, read func(line []byte) error) error {
	exchange := p.exchangeAlone
	if q.isWholeSession() && p.queues {
		exchange = p.exchangeQueued
	}
	if err := exchange(q); err != nil {
		return err
	}
	err := read(p.answer)
	if err != nil {
		err = badAnswer(p.answer, err)
	} else {
		err = p.hasRead()
	}
	if err != nil {
		p.takeAll()
		return p.fail(p.child, err, q)
	}
	return nil
}

// exchangeAlone gets p.answer for p.request, with no other request under way.
func (p *Process) exchangeAlone(q question) error {
	if !p.isSentAhead {
		p.takeAll()
		if err := p.start(); err != nil {
			return err
		}
		p.written = p.child.Send(p.request)
	}
	p.isSentAhead = false
	if err := p.receive(p.child); err != nil {
		return p.fail(p.child, err, q)
	}
	p.answered = p.answered || q.steps != nil
	return nil
}

func (p *Process) receive(c *child.Process) error {
	began := time.Now()
	if _, err := c.Await(p.pace.patience(len(p.request), p.options.Timeout), protocol.MaxLine); err != nil {
		return err
	}
	p.pace.answered(len(p.request), time.Since(began))
	p.answer = c.TakeLine(p.answer)
	return nil
}

// hasRead waits until the program has taken the last request.
func (p *Process) hasRead() error {
	deadline := time.NewTimer(p.options.Timeout)
	defer deadline.Stop()
	select {
	case <-p.written:
		return nil
	case <-deadline.C:
		return errors.New("it answered before it had read the whole request: read up to the newline, however long the line, and answer once")
	}
}
