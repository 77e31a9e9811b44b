package fuzz_test

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// explosive is a core that now and then reports a message with no kind, on which our own code panics.
type explosive struct {
	*sim.Core
	armed   *atomic.Bool
	reports int
}

func (c *explosive) Run(steps []sim.Step, report func(*sim.Report)) error {
	return c.Core.Run(steps, func(r *sim.Report) {
		shown := *r
		if c.reports++; c.armed.Load() && c.reports%5000 == 0 {
			shown.Unparsed = []sim.Message{{}}
		}
		report(&shown)
	})
}

func TestAPanicOfOursCostsOneRunAndNoFinding(t *testing.T) {
	log, err := corpus.OpenScenario("bow")
	require.NoError(t, err)
	armed := new(atomic.Bool)

	result, err := fuzz.Search(t.Context(), fuzz.Config{
		NewClient: func() (sim.Client, error) {
			core, err := sim.New(sim.Config{Bugs: []string{"stale-wielder"}})
			return &explosive{Core: core, armed: armed}, err
		},
		Logs: []*replay.Log{log}, Seed: 7, Runs: 200,
		Progress: func(fuzz.Progress) { armed.Store(true) },
	})
	require.Regexp(t, `a bug in acreplay itself struck run \d+ of seed 7: .*nil pointer dereference, in wire`, err)
	assert.Greater(t, result.Runs, int64(100), "it went on")
	assert.Less(t, result.Runs, int64(200), "a run that panicked is not counted")
	require.NotEmpty(t, result.Cases)
	assert.Equal(t, "move-applied", result.Cases[0].Finding.Rule)
	for _, c := range result.Cases {
		assert.NotEqual(t, "client-failed", c.Finding.Rule, "the client is not blamed")
	}
}

func TestThePartnerWhoLeftBeforeATradeIsRefused(t *testing.T) {
	result, err := fuzz.Search(t.Context(), fuzz.Config{
		NewClient: func() (sim.Client, error) { return sim.New(sim.Config{}) },
		Orders:    []replay.Order{replay.OrderLoss}, Seed: 880001, Runs: 20000, Shard: 14283, Shards: 20000,
	})
	require.NoError(t, err)
	assert.Empty(t, result.Cases)
}
