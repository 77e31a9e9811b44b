package fuzz_test

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// explosive is a message whose bytes panic every so often, in our own code and not in the client's.
type explosive struct {
	sim.Message
	armed *atomic.Bool
	reads *atomic.Int64
}

func (m explosive) Bytes() []byte {
	if m.armed.Load() && m.reads.Add(1)%200 == 0 {
		panic("boom")
	}
	return m.Message.Bytes()
}

func TestAPanicOfOursCostsOneRunAndNoFinding(t *testing.T) {
	log, err := corpus.OpenScenario("bow")
	require.NoError(t, err)
	records, _, err := log.Records()
	require.NoError(t, err)
	armed := new(atomic.Bool)
	last := slices.IndexFunc(records, func(r replay.Record) bool { return r.Kind == replay.RecordIn })
	records[last].Message = explosive{records[last].Message, armed, new(atomic.Int64)}

	result, err := fuzz.Search(t.Context(), fuzz.Config{
		NewClient: func() (sim.Client, error) { return sim.New(sim.Config{Bugs: []string{"stale-wielder"}}) },
		Logs:      []*replay.Log{replay.NewLog("bow", log.Header, records)}, Seed: 7, Runs: 200,
		Progress: func(fuzz.Progress) { armed.Store(true) },
	})
	require.Regexp(t, `a bug in acreplay itself struck run \d+ of seed 7: boom, in fuzz_test.explosive.Bytes`, err)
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
