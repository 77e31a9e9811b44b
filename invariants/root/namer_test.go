package root

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// stateOf plays a script's messages on a core with some bugs.
func stateOf(t *testing.T, bugs ...string) func(Script) *sim.State {
	return func(s Script) *sim.State {
		core, err := sim.New(sim.Config{Bugs: bugs})
		require.NoError(t, err)
		steps, now := []sim.Step{{Kind: sim.StepReset}}, time.Duration(0)
		for _, line := range s.Lines {
			if line.Time <= s.Settled && line.Message != nil && line.Message.Dir == wire.In {
				steps = append(steps, sim.Step{Kind: sim.StepAdvance, Length: line.Time - now}, sim.Step{Kind: sim.StepIn, Message: line.Message})
				now = line.Time
			}
		}
		require.NoError(t, core.Run(steps, func(*sim.Report) {}))
		return core.State()
	}
}

func TestEveryProbeCanBeRead(t *testing.T) {
	require.Less(t, len(probes), maxProbes)
	for _, p := range probes {
		assert.NotPanics(t, func() { p.script(p.test) }, p.name)
	}
}

func TestAProbeWithAControlConfirmsOnlyItsOwnMistake(t *testing.T) { // VRD-14
	rootOfBug := map[string]string{"drops-early-messages": DropsEarly, "stamp-no-wrap": NoWrap, "stale-wielder": "", "position-writes-velocity": ""}
	for bug, want := range rootOfBug {
		n := Namer{State: stateOf(t, bug)}
		for index, p := range probes {
			if p.control != nil && p.about != "CreateObject" { // a child's description is not thrown away
				assert.Equal(t, p.name == want, n.confirms(index), "%s: %s %s", bug, p.name, p.about)
			}
		}
	}
}
