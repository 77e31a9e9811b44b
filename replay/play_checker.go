package replay

import (
	"time"

	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

// checker is what invariants.NewChecker seals, whose methods say what each does.
type checker interface {
	// Driving the client.
	Reset(options inside.CheckOptions, watch func(time.Duration, *sim.Step, *sim.Report))
	Record(at time.Duration, id uint32, m sim.Message, outbound bool)
	Run(steps []sim.Step) error
	Silence() error

	// The checks beyond those of every report.
	CheckExpected(e *invariants.Expected)
	CheckServer(truth []*invariants.Expected, partial bool, x inside.Excuses) error
	CheckBaseline(baseline *sim.State, excuse func(sim.GUID) string)
	CheckEnd()
	CheckLogins()
	Conclude(x inside.Excuses)

	// The results so far.
	Findings() []invariants.Finding
	Drift() *invariants.Drift
	State() *sim.State
	Hash() uint64
	Now() time.Duration
	Unanswered() (step sim.Step, found bool)
}
