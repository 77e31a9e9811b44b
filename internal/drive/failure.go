package drive

import (
	"errors"
	"time"

	"github.com/acreplay/acreplay/internal/rule"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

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
	finding := invariants.Finding{Rule: rule.ClientFailed, Level: invariants.Error, Time: at, Count: 1, Fault: invariants.ClientFault, Record: f.Step.ID}
	cause, where := rule.Cause{Rule: rule.ClientFailed, Kind: "run", Field: f.Kind}, ""
	switch {
	case f.Step.Message != nil:
		direction := wire.In
		if f.Step.Kind == sim.StepOut {
			direction = wire.Out
		}
		m := wire.Of(direction, f.Step.Message)
		cause.Kind, where, finding.GUID = m.Name(), " on "+m.String(), m.Subject
	case f.Step.Input != nil:
		cause.Kind, where, finding.GUID = string(f.Step.Input.Kind), " on the input "+f.Step.Input.String(), f.Step.Input.Item
	}
	finding.Cause, finding.Message = cause.String(), "the client failed"+where+": "+f.Err.Error()
	return finding
}
