package invariants_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
	"github.com/acreplay/acreplay/sim/wire"
)

func TestRetailsWaysAreAcceptedFromAllButTheCore(t *testing.T) {
	for name, c := range map[string]struct {
		script  string
		rewrite func(sim.Step) []sim.Step
		tamper  simtest.Tampering
	}{
		"the camera orbits": {script: simtest.LookOn + simtest.Press("turn_left") + later, rewrite: simtest.Ignore(sim.InputMouseLook)},
		"a turn key under mouse look has no hold key": {
			script: simtest.Press("run") + simtest.LookOn + simtest.Press("turn_left"),
			tamper: simtest.Resend(func(m *wire.MoveToState) bool { m.State.Sidestep.HoldKey = wire.HoldInvalid; return true }),
		},
		"the run key sends nothing": {
			script: simtest.Press("forward") + simtest.Press("run"),
			tamper: simtest.Resend(func(m *wire.MoveToState) bool { return m.State.HoldKey == wire.HoldRun }),
		},
		"a report comes a frame late": {script: simtest.Tap("turn_left") + later, rewrite: lateTimers()},
	} {
		t.Run(name, func(t *testing.T) {
			log := script(t, arena+c.script)
			other, core := simtest.Foreign(newCore(t), 0), simtest.Wrap(newCore(t))
			other.Rewrite, other.Tamper, core.Rewrite, core.Tamper = c.rewrite, c.tamper, c.rewrite, c.tamper
			assert.Empty(t, faultsOf(play(t, log, other)))
			assert.True(t, play(t, log, core).Failed())
		})
	}
}

// lateTimers leaves out the end of the frame in which a second has passed since the last input.
func lateTimers() func(sim.Step) []sim.Step {
	const framesInASecond = 25
	frames := math.MinInt32
	return func(step sim.Step) []sim.Step {
		switch step.Kind {
		case sim.StepInput:
			frames = 0
		case sim.StepEndFrame:
			if frames++; frames == framesInASecond+1 {
				return nil
			}
		default:
		}
		return []sim.Step{step}
	}
}

func TestReportingAClockDoesNotMakeAClientTheCore(t *testing.T) {
	log := script(t, arena+simtest.Tap("turn_left")+later)
	for _, exact := range []bool{false, true} {
		other := simtest.Wrap(newCore(t))
		other.Greeting.Reference, other.Greeting.Exact, other.Rewrite = false, exact, lateTimers()
		broken := slices.ContainsFunc(play(t, log, other).Findings, func(f invariants.Finding) bool { return f.Rule == "pose-published" })
		assert.Equal(t, exact, broken, "with exact %t", exact)
	}
}
