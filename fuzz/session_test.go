package fuzz_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/fuzz/internal/play"
	"github.com/acreplay/acreplay/fuzz/internal/shrink"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

var everyOrder = []replay.Order{replay.OrderWire, replay.OrderLoss, replay.OrderHostile}

func generatedConfig(seed uint64, runs int, bugs ...string) fuzz.Config {
	return fuzz.Config{NewClient: func() (sim.Client, error) { return sim.New(sim.Config{Bugs: bugs}) }, Seed: seed, Runs: runs, Jobs: 2}
}

func helloOfCore(t *testing.T) sim.Hello {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	return core.Hello()
}

func savedAndOpened(t *testing.T, log *replay.Log, name string) *replay.Log {
	path := filepath.Join(t.TempDir(), name)
	_, err := log.Save(path)
	require.NoError(t, err)
	saved, err := replay.Open(path, replay.OpenOptions{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, saved.Close()) })
	return saved
}

func logOfText(t *testing.T, text string) *replay.Log {
	path := filepath.Join(t.TempDir(), "written.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	log, err := replay.Open(path, replay.OpenOptions{})
	require.NoError(t, err)
	t.Cleanup(func() { _ = log.Close() })
	return log
}

func textOfLog(t *testing.T, log *replay.Log) string {
	var text strings.Builder
	require.NoError(t, log.WriteText(&text))
	return text.String()
}

func TestGeneratedPlayNeverAccusesTheCore(t *testing.T) {
	for _, class := range everyOrder {
		c := generatedConfig(2, 1500)
		c.Orders = []replay.Order{class}
		for _, found := range search(t, c).Cases {
			assert.Fail(t, "a false alarm", "%s, run %d: %v", class, found.Run, found.Finding)
		}
	}
}

func TestADefaultSearchReachesEverySituation(t *testing.T) {
	assert.NotEmpty(t, search(t, generatedConfig(1, 1)).Unreached)
	result := search(t, generatedConfig(1, 20_000))
	assert.Empty(t, result.Unreached)
	assert.Empty(t, result.Cases)
}

func TestEveryBugIsFoundAndShrunk(t *testing.T) {
	for _, bug := range sim.Bugs() {
		for seed := uint64(1); seed <= 2; seed++ {
			t.Run(fmt.Sprint(bug.Name, "/", seed), func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				c := generatedConfig(seed, 5000, bug.Name)
				c.Found = func(*fuzz.Case) { cancel() }
				result, err := fuzz.Search(ctx, c)
				require.NoError(t, err)
				require.NotEmpty(t, result.Cases)
				checkCase(t, result.Cases[0], bug.Name)
			})
		}
	}
}

// checkCase requires that a saved case be short, legal and minimal, and fail with the bug only.
func checkCase(t *testing.T, c *fuzz.Case, bug string) {
	shows := func(log *replay.Log) bool {
		return slices.ContainsFunc(playOn(t, log, bug).Findings, func(f invariants.Finding) bool {
			return f.Cause == c.Finding.Cause && f.Level == invariants.Error && f.Fault == invariants.ClientFault
		}) && !playOn(t, log).Failed()
	}
	saved := savedAndOpened(t, c.Log, "case.jsonl")
	require.True(t, shows(saved), textOfLog(t, saved))
	records, _, err := saved.Records()
	require.NoError(t, err)
	assert.LessOrEqual(t, len(records), 12)

	network, baseline := order.Network{Class: saved.Header.Order}, record.Baseline(records)
	for _, r := range baseline {
		if r.Kind == replay.RecordIn {
			assert.Equal(t, r.Delay, network.Admit(r.Message, r.Time, r.Delay))
			assert.LessOrEqual(t, r.Delay, order.MaxLossDelay)
		}
	}
	for i, r := range baseline {
		if r.Kind != replay.RecordIn || r.Message.Name() != "PlayerCreate" && !shrink.IsNeeded(baseline, i) {
			smaller := network.Arrange(nil, slices.Delete(slices.Clone(baseline), i, i+1))
			shrink.Renumber(smaller)
			assert.False(t, shows(replay.NewLog("smaller", saved.Header, smaller)), "record %d can go:\n%s", r.ID, textOfLog(t, saved))
		}
	}
}

func TestASavedSessionGivesTheSameVerdict(t *testing.T) {
	for run := range uint64(24) {
		log := fuzz.Session(rand.NewPCG(3, run), helloOfCore(t), everyOrder[run%3])
		for _, name := range []string{"session.jsonl", "session.acr"} {
			saved := savedAndOpened(t, log, name)
			require.Equal(t, textOfLog(t, log), textOfLog(t, saved), name)
			for _, bugs := range [][]string{nil, {"drops-early-messages", "stamp-no-wrap"}} {
				want, got := playOn(t, log, bugs...), playOn(t, saved, bugs...)
				assert.Equal(t, want.Hash, got.Hash, name)
				assert.Equal(t, want.Findings, got.Findings, name)
			}
		}
	}
}

func TestASessionDependsOnItsSeedAlone(t *testing.T) {
	used := play.New(helloOfCore(t))
	for run := range uint64(90) {
		text := func(g *play.Generator) string {
			class := everyOrder[run%3]
			return textOfLog(t, replay.NewLog("session", replay.Header{Order: class}, g.Session(rand.New(rand.NewPCG(4, run)), class)))
		}
		require.Equal(t, text(play.New(helloOfCore(t))), text(used))
	}
}
