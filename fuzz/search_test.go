package fuzz_test

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

func sessionConfig(t *testing.T, bugs ...string) fuzz.Config {
	log, err := replay.Parse("session.jsonl", []byte(session))
	require.NoError(t, err)
	return fuzz.Config{
		NewClient: func() (sim.Client, error) { return sim.New(sim.Config{Bugs: bugs}) },
		Logs:      []*replay.Log{log}, Seed: 1, Runs: 300,
	}
}

func search(t *testing.T, c fuzz.Config) *fuzz.Result {
	result, err := fuzz.Search(t.Context(), c)
	require.NoError(t, err)
	return result
}

func playOn(t *testing.T, log *replay.Log, bugs ...string) *replay.Result {
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	result, err := replay.Play(log, core, replay.Options{})
	require.NoError(t, err)
	return result
}

func TestJobsChangeNothing(t *testing.T) {
	t.Run("a log", func(t *testing.T) { checkJobs(t, sessionConfig(t).Logs) })
	t.Run("generated sessions", func(t *testing.T) { checkJobs(t, nil) })
}

func checkJobs(t *testing.T, logs []*replay.Log) {
	outcome := func(jobs int) []any {
		c := sessionConfig(t, "drops-early-messages", "unsequenced-events", "stub-object")
		c.Jobs, c.Logs = jobs, logs
		result := search(t, c)
		require.NotEmpty(t, result.Cases)
		all := []any{result.Runs, result.Messages, result.Others, result.Unreached}
		for _, found := range result.Cases {
			var text strings.Builder
			require.NoError(t, found.Log.WriteText(&text))
			all = append(all, found.Finding, found.Run, text.String())
		}
		return all
	}
	want := outcome(1)
	assert.Equal(t, want, outcome(2))
	assert.Equal(t, want, outcome(7))
}

// Without its messages, the server's truth would fail every client.
func TestACaseAgainstTheServersTruthStillPassesOnTheCore(t *testing.T) {
	c := sessionConfig(t, "stamp-no-wrap")
	c.Logs, c.Runs = nil, 100
	cases := slices.DeleteFunc(search(t, c).Cases, func(c *fuzz.Case) bool { return c.Finding.Rule != "matches-server" })
	require.NotEmpty(t, cases)
	for _, found := range cases {
		assert.False(t, playOn(t, found.Log).Failed(), found.Finding.Cause)
	}
}

func TestASavedCaseShowsItsFindingOnlyWithTheBug(t *testing.T) {
	for _, bug := range []string{"drops-early-messages", "unsequenced-events", "stub-object", "stale-wielder"} {
		t.Run(bug, func(t *testing.T) {
			cases := search(t, sessionConfig(t, bug)).Cases
			require.NotEmpty(t, cases)
			for _, c := range cases {
				path := filepath.Join(t.TempDir(), "case.jsonl")
				_, err := c.Log.Save(path)
				require.NoError(t, err)
				saved, err := replay.Open(path, replay.OpenOptions{})
				require.NoError(t, err)
				assert.True(t, slices.ContainsFunc(playOn(t, saved, bug).Findings, func(f invariants.Finding) bool {
					return f.Cause == c.Finding.Cause && f.Level == invariants.Error
				}), c.Finding)
				assert.False(t, playOn(t, saved).Failed(), c.Finding)
				assert.LessOrEqual(t, c.Finding.Messages, 6, c.Finding)
				require.NoError(t, saved.Close())
			}
		})
	}
}

func TestTheCorePassesEveryOrder(t *testing.T) {
	c := sessionConfig(t)
	c.Orders = []replay.Order{replay.OrderWire, replay.OrderLoss, replay.OrderHostile}
	result := search(t, c)
	assert.Empty(t, result.Cases)
	assert.EqualValues(t, c.Runs, result.Runs)
}

func TestLegalOrdersOfRealTrafficGiveNoError(t *testing.T) {
	for _, name := range []string{"ace-armour-swap.pcap", "ace-vlan-login.pcap", "retail-academy.pcap"} {
		t.Run(name, func(t *testing.T) {
			log, err := replay.Open(shareddata.Path(t, "captures/"+name), replay.OpenOptions{})
			require.NoError(t, err)
			defer func() { require.NoError(t, log.Close()) }()
			c := sessionConfig(t)
			c.Logs, c.Runs, c.Jobs = []*replay.Log{log}, 40, 2
			for _, found := range search(t, c).Cases {
				assert.NotEqual(t, invariants.Error, found.Finding.Level, found.Finding)
			}
		})
	}
}

func TestAKnownCauseGetsNoCase(t *testing.T) {
	c := sessionConfig(t, "stale-wielder")
	c.Runs, c.Known = 1, []string{"move-applied/PutObjInContainer/wielder"}
	result := search(t, c)
	assert.Empty(t, result.Cases)
	require.Len(t, result.Others, 1)
	assert.Equal(t, c.Known[0], result.Others[0].Cause)
}

func TestACancelledSearchKeepsWhatItFound(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := sessionConfig(t, "stale-wielder")
	c.Runs, c.Found = 1<<30, func(*fuzz.Case) { cancel() }
	result, err := fuzz.Search(ctx, c)
	require.NoError(t, err)
	assert.NotEmpty(t, result.Cases)

	result, err = fuzz.Search(ctx, c)
	require.NoError(t, err)
	assert.Zero(t, result.Runs)
}

func TestABadConfigIsAnError(t *testing.T) {
	for want, spoil := range map[string]func(*fuzz.Config){
		"needs NewClient":       func(c *fuzz.Config) { c.NewClient = nil },
		"a number of runs":      func(c *fuzz.Config) { c.Runs = 0 },
		`unknown order "tidal"`: func(c *fuzz.Config) { c.Orders = []replay.Order{"tidal"} },
		`unknown bug "gremlin"`: func(c *fuzz.Config) { *c = sessionConfig(t, "gremlin") },
	} {
		c := sessionConfig(t)
		spoil(&c)
		_, err := fuzz.Search(t.Context(), c)
		assert.ErrorContains(t, err, want)
	}
}

func TestShrinkNeedsAViolation(t *testing.T) {
	c := sessionConfig(t)
	core, err := c.NewClient()
	require.NoError(t, err)
	_, err = fuzz.Shrink(t.Context(), c.Logs[0], core, fuzz.ShrinkOptions{})
	assert.ErrorIs(t, err, fuzz.ErrNoViolation)
}
