package replay

import (
	"errors"
	"time"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

// clientFailure is a client's crash, hang, error or panic, which is a finding.
type clientFailure struct {
	at   time.Duration
	kind string
	err  error
	// step is the one that it failed on. vague says that it was one of many, and
	// that playing the log again will tell which.
	step  sim.Step
	vague bool
}

func (f *clientFailure) Error() string { return "the client failed: " + f.err.Error() }

func asFailure(err error) *clientFailure {
	failure, _ := errors.AsType[*clientFailure](err)
	return failure
}

func (f *clientFailure) finding() invariants.Finding {
	finding := invariants.Finding{Rule: "client-failed", Level: invariants.Error, Time: f.at, Count: 1, Fault: invariants.ClientFault, Record: f.step.ID}
	kind, where := "run", ""
	switch {
	case f.step.Message != nil:
		m := wire.Of(map[bool]wire.Direction{false: wire.In, true: wire.Out}[f.step.Kind == sim.StepOut], f.step.Message)
		kind, where, finding.GUID = m.Name(), " on "+m.String(), m.Subject
	case f.step.Input != nil:
		kind, where, finding.GUID = string(f.step.Input.Kind), " on the input "+f.step.Input.String(), f.step.Input.Item
	}
	finding.Cause, finding.Message = "client-failed/"+kind+"/"+f.kind, "the client failed"+where+": "+f.err.Error()
	return finding
}
