package invariants_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

func TestTheJudgeFollowsAStreamWithNoLog(t *testing.T) {
	core := newCore(t, "stale-wielder")
	judge := invariants.NewJudge(core.Hello())
	speller := wire.Speller{Names: map[string]sim.GUID{"player": player, "bow": bow}}
	// give hands over one step at a time, and the state step that follows in a call of its own.
	give := func(step sim.Step) {
		for _, steps := range [][]sim.Step{{step}, {{Kind: sim.StepState}}} {
			require.NoError(t, drive.New(core).Run(steps, judge))
		}
	}
	deliver := func(line string) {
		m, err := speller.Parse(wire.In, line)
		require.NoError(t, err)
		speller.Observe(m)
		give(sim.Step{Kind: sim.StepAdvance, Length: time.Second})
		give(sim.Step{Kind: sim.StepIn, Message: m})
		give(sim.Step{Kind: sim.StepEndFrame})
	}

	give(sim.Step{Kind: sim.StepReset})
	for line := range strings.Lines(strings.TrimSpace(login)) {
		deliver(strings.TrimSpace(line))
	}
	deliver("CreateObject guid=bow container=player")
	deliver("WieldObject item=bow location=MissileWeapon")
	assert.Empty(t, judge.Findings(nil), "nothing is wrong yet")

	deliver("PutObjInContainer item=bow container=player")
	findings := judge.Findings(nil)
	require.Len(t, findings, 1, "the fault is known before the stream ends")
	assert.Equal(t, "move-applied/PutObjInContainer/wielder", findings[0].Cause)
	assert.Equal(t, 6*time.Second, findings[0].Time)
}
