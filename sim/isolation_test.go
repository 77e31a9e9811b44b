package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/internal/world"
	"github.com/acreplay/acreplay/sim/wire"
)

// enteredStory returns a story whose player has just entered the world.
func enteredStory(t *testing.T) *story {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	names, err := readNames([]string{"names rat"})
	require.NoError(t, err)
	s := &story{core: core, inner: world.New(0), speller: wire.Speller{Names: names}}
	s.forget()
	require.NoError(t, s.command("enter"))
	return s
}

func TestTwoCoresMoveIndependently(t *testing.T) {
	fast, plain := enteredStory(t), enteredStory(t)
	for _, line := range []string{`set "run_skill": 800`, "autorun", "wait 1"} {
		require.NoError(t, fast.command(line))
	}
	for _, line := range []string{"autorun", "wait 1"} {
		require.NoError(t, plain.command(line))
	}
	// One second at 4 m/s times run rates of 4.5 and 2.375.
	assert.InDelta(t, 10+18, fast.core.State().Objects[0].Origin[1], tolerance)
	assert.InDelta(t, 10+9.5, plain.core.State().Objects[0].Origin[1], tolerance)
}

func TestMovingAndReportingAllocateNothing(t *testing.T) {
	s := enteredStory(t)
	require.NoError(t, s.command("spawn rat forward=WalkForward turn=TurnLeft"))
	require.NoError(t, s.command("press turn_right"))
	steps := []sim.Step{
		{Kind: sim.StepInput, Input: &sim.Input{Kind: sim.InputAutorun}},
		{Kind: sim.StepIdle, Length: storyFrame, Frames: 30},
		{Kind: sim.StepState},
	}
	var sent int
	var err error
	count := func(r *sim.Report) { sent += len(r.Sent) }
	const runs = 20
	assert.Zero(t, testing.AllocsPerRun(runs, func() { err = s.core.Run(steps, count) }))
	require.NoError(t, err)
	assert.GreaterOrEqual(t, sent, 2*runs, "each run sends a state and a position")
}
