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

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// Silence is how long it takes for every timer to run out (ORD-6).
const Silence = 26 * time.Second

// Observer follows a client.
type Observer interface {
	// Observe takes the steps that the client has taken since the last call, and the report
	// that the last of them asked for, or nil. An idle step that reports comes again with the next call.
	Observe(taken []sim.Step, r *sim.Report)
}

// Mute is a client of this module that gives no reports on purpose.
type Mute interface{ GivesNoReports() }

// Shared is a client in another process, which can work on one session while we judge another.
type Shared interface {
	// Share returns n more clients on the same program. Each has the program to itself from its first step until its turn ends.
	Share(n int) []sim.Client
	// EndTurn says that the next step, if any, is a reset.
	EndTurn()
	// Foresee tells which steps the Run after the next will bring, unless that resets, so that
	// both can be asked for at once. With last, the turn ends after them.
	Foresee(steps []sim.Step, last bool)
}

// Driver drives one client.
type Driver struct {
	client   sim.Client
	onReport func(*sim.Report)

	// steps is the batch under way, of which the observer has been told that done are finished.
	steps    []sim.Step
	done     int
	observer Observer
	// isObserving says that the observer has not returned, so that a panic is ours and not the client's.
	isObserving bool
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
	d.isObserving = false
	defer func() {
		if d.isObserving {
			return
		}
		switch cause := recover().(type) {
		case nil:
		case miscount:
			err = d.failure("reports", cause)
		default:
			err = d.failure("panic", fmt.Errorf("it panicked: %v", cause))
		}
	}()
	err = d.client.Run(steps, d.onReport)
	switch {
	case err == nil && d.done < len(steps):
		if _, mute := d.client.(Mute); !mute {
			d.checkNoneAsked(len(steps))
		}
		d.observe(steps[d.done:], nil)
	case err != nil && AsFailure(err) == nil && !errors.Is(err, sim.ErrLimit) && !errors.Is(err, ErrProtocol):
		return d.failure("error", err)
	}
	return err
}

// miscount is a client's failure to report once for each state step (VRD-10). It unwinds the client's Run as a panic.
type miscount string

func (m miscount) Error() string {
	return "it gave " + string(m) + ": Run must call report once for each StepState, with Report.Step set to that step's index"
}

// checkNoneAsked makes sure that no step before end is still owed a report.
func (d *Driver) checkNoneAsked(end int) {
	for i := d.done; i < end; i++ {
		if d.steps[i].Kind == sim.StepState {
			panic(miscount(fmt.Sprintf("too few reports, with none for step %d", i)))
		}
	}
}

func (d *Driver) take(r *sim.Report) {
	switch {
	case r == nil:
		panic(miscount("a nil report"))
	case r.Step < d.done || r.Step >= len(d.steps) || d.steps[r.Step].Kind != sim.StepState && d.steps[r.Step].Kind != sim.StepIdle:
		panic(miscount(fmt.Sprintf("too many reports, or one for the wrong step: none is due for step %d", r.Step)))
	}
	d.checkNoneAsked(r.Step)
	taken := d.steps[d.done : r.Step+1]
	d.done = r.Step + 1
	if d.steps[r.Step].Kind == sim.StepIdle {
		d.done--
	}
	d.observe(taken, r)
}

func (d *Driver) observe(taken []sim.Step, r *sim.Report) {
	d.isObserving = true
	d.observer.Observe(taken, r)
	d.isObserving = false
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

// ErrProtocol is in the error of a client on which no verdict would mean anything.
var ErrProtocol = errors.New("the client breaks the protocol")

// Failure is a client's crash, hang, error or panic, which is a finding.
type Failure struct {
	Kind string
	Err  error
	// Step is the one that it failed on. Vague says that it was one of many, and
	// that playing the log again will tell which.
	Step  sim.Step
	Vague bool
}

func (f *Failure) Error() string { return "the client failed: " + f.Err.Error() }

// AsFailure returns the Failure in err, or nil.
func AsFailure(err error) *Failure {
	failure, _ := errors.AsType[*Failure](err)
	return failure
}

// Finding tells of the failure, which came at a time.
func (f *Failure) Finding(at time.Duration) invariants.Finding {
	var about sim.GUID
	cause, where := rule.Cause{Rule: rule.ClientFailed, Kind: "run", Field: f.Kind}, ""
	switch {
	case f.Step.Message != nil:
		m := f.Step.Message
		cause.Kind, where, about = m.Name(), " on "+m.String(), m.Subject
	case f.Step.Input != nil:
		cause.Kind, where, about = string(f.Step.Input.Kind), " on the input "+f.Step.Input.String(), f.Step.Input.Item
	}
	finding := rule.NewFinding(cause, at, about, "the client failed"+where+": "+f.Err.Error())
	finding.Record = f.Step.ID
	return finding
}
