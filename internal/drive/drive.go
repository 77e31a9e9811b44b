// Package drive gives a client its steps, and is the only code that does. It turns
// a client's panic or error into a Failure that names the step.
//
//	var fold drive.Fold
//	fold.Reset(client.Hello().Reports)
//	err := drive.New(client).Run(steps, &fold)
package drive

import (
	"errors"
	"fmt"
	"time"

	"github.com/acreplay/acreplay/internal/mirror"
	"github.com/acreplay/acreplay/sim"
)

// Silence is how long it takes for every timer to run out (ORD-6).
const Silence = 26 * time.Second

// Observer follows a client.
type Observer interface {
	// Observe takes the steps that the client has taken since the last call, and the report
	// that the last of them asked for, or nil. An idle step that reports comes again with the next call.
	Observe(taken []sim.Step, r *sim.Report)
}

// Driver drives one client.
type Driver struct {
	client   sim.Client
	onReport func(*sim.Report)

	// steps is the batch under way, of which the observer has been told that done are finished.
	steps    []sim.Step
	done     int
	observer Observer
}

// New returns a driver for client.
func New(client sim.Client) *Driver {
	d := &Driver{client: client}
	d.onReport = d.take
	return d
}

// Run gives the client a batch of steps. An error is a *Failure, unless it is sim.ErrLimit or ErrProtocol.
func (d *Driver) Run(steps []sim.Step, observer Observer) (err error) {
	d.steps, d.done, d.observer = steps, 0, observer
	defer func() {
		if cause := recover(); cause != nil {
			err = d.failure("panic", fmt.Errorf("it panicked: %v", cause))
		}
	}()
	err = d.client.Run(steps, d.onReport)
	switch {
	case err == nil && d.done < len(steps):
		observer.Observe(steps[d.done:], nil)
	case err != nil && AsFailure(err) == nil && !errors.Is(err, sim.ErrLimit) && !errors.Is(err, ErrProtocol):
		return d.failure("error", err)
	}
	return err
}

func (d *Driver) take(r *sim.Report) {
	if r.Step < d.done || r.Step >= len(d.steps) {
		panic(fmt.Sprintf("report for step %d, but steps %d to %d are left", r.Step, d.done, len(d.steps)-1))
	}
	taken := d.steps[d.done : r.Step+1]
	d.done = r.Step + 1
	if d.steps[r.Step].Kind == sim.StepIdle {
		d.done--
	}
	d.observer.Observe(taken, r)
}

// failure blames the first message or input that the client has not answered for.
func (d *Driver) failure(kind string, err error) *Failure {
	f := &Failure{Kind: kind, Err: err}
	for _, step := range d.steps[d.done:] {
		if IsEvent(&step) {
			f.Step = step
		}
		if IsEvent(&step) || step.Kind == sim.StepState {
			break
		}
	}
	return f
}

// IsEvent reports whether a step is more than the passing of time.
func IsEvent(s *sim.Step) bool { return s.Message != nil || s.Input != nil }

// Func is an Observer that wants only the reports.
type Func func(*sim.Report)

// Observe calls f with each report.
func (f Func) Observe(_ []sim.Step, r *sim.Report) {
	if r != nil {
		f(r)
	}
}

// Fold is an Observer that keeps the client's state, and judges nothing.
type Fold struct{ mirror.Mirror }

// Observe applies each report.
func (f *Fold) Observe(_ []sim.Step, r *sim.Report) {
	if r != nil {
		f.Apply(r)
	}
}
