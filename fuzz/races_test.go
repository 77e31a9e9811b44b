package fuzz_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

func racesIn(t *testing.T, scenario string, c fuzz.RacesConfig) *fuzz.RacesResult {
	t.Helper()
	log, err := corpus.OpenScenario(scenario)
	require.NoError(t, err)
	result, err := fuzz.Races(t.Context(), log, c)
	require.NoError(t, err)
	return result
}

func verdicts(r *fuzz.RacesResult) (lines []string) {
	for _, race := range r.Races {
		lines = append(lines, fmt.Sprint(race.Finding.Level, " ", race.Finding.Fault, " ", race.Finding.Cause))
	}
	return lines
}

func TestRacesNamesTheDeleteAndCreateOfAGift(t *testing.T) {
	const cause = " server race/DeleteObject+CreateObject/known"
	replaying := func() (sim.Client, error) {
		core, err := sim.New(sim.Config{})
		return struct{ sim.Client }{core}, err
	}
	for _, c := range []struct {
		scenario string
		config   fuzz.RacesConfig
		want     []string
	}{
		{"ace-1755", fuzz.RacesConfig{}, []string{"error" + cause}},
		{"ace-1755", fuzz.RacesConfig{NewClient: replaying, Jobs: 7}, []string{"error" + cause}},
		{"ace-1755-repaired", fuzz.RacesConfig{}, []string{"info" + cause}},
		{"ace-1755-repaired", fuzz.RacesConfig{MaxDelay: 500 * time.Millisecond}, []string{"error" + cause}},
		{"ace-1755-repaired", fuzz.RacesConfig{MaxLossDelay: 499 * time.Millisecond}, nil},
	} {
		result := racesIn(t, c.scenario, c.config)
		assert.Equal(t, c.want, verdicts(result), "%+v", c)
		assert.True(t, result.Complete())
	}
}

func TestTheLogsOfARaceShowBothOutcomes(t *testing.T) {
	const sword = 0x80000012
	race := racesIn(t, "ace-1755", fuzz.RacesConfig{}).Races[0]
	assert.Equal(t, [2]string{"in 0x50000001", "gone"}, race.Pairs[0].Outcomes)
	for i, log := range race.Logs {
		core, err := sim.New(sim.Config{})
		require.NoError(t, err)
		result, err := replay.Play(log, core, replay.Options{KeepState: true})
		require.NoError(t, err)
		assert.False(t, result.Failed(), result.Findings)
		assert.Equal(t, i == 0, result.State.Object(sword) != nil)
	}
}

func TestARaceThatTheCoreLacksIsTheClients(t *testing.T) {
	buggy := func() (sim.Client, error) { return sim.New(sim.Config{Bugs: []string{"drops-early-messages"}}) }
	assert.Empty(t, racesIn(t, "late-create", fuzz.RacesConfig{}).Races)
	result := racesIn(t, "late-create", fuzz.RacesConfig{NewClient: buggy})
	require.NotEmpty(t, result.Races)
	assert.Equal(t, invariants.ClientFault, result.Races[0].Finding.Fault)
}

func TestShardsShareTheWindowsOut(t *testing.T) {
	whole := racesIn(t, "ace-1755", fuzz.RacesConfig{})
	windows, runs := 0, int64(0)
	var found []string
	for shard := 1; shard <= 3; shard++ {
		part := racesIn(t, "ace-1755", fuzz.RacesConfig{Shard: shard, Shards: 3})
		windows, runs, found = windows+part.Windows, runs+part.Runs, append(found, verdicts(part)...)
	}
	assert.Equal(t, whole.Windows, windows)
	assert.Equal(t, whole.Runs, runs)
	assert.Equal(t, verdicts(whole), found)
}

func TestRacesSaysWhereItStoppedShort(t *testing.T) {
	for limit, c := range map[string]fuzz.RacesConfig{"window": {Window: 2}, "states": {MaxStates: 3}} {
		result := racesIn(t, "ace-1755", c)
		require.NotEmpty(t, result.Bounds)
		assert.Equal(t, limit, result.Bounds[0].Limit)
		assert.False(t, result.Complete())
	}
	log, err := corpus.OpenScenario("ace-1755")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := fuzz.Races(ctx, log, fuzz.RacesConfig{Progress: func(int, int) { cancel() }})
	require.NoError(t, err)
	assert.Equal(t, 1, result.Searched)
	assert.False(t, result.Complete())

	_, err = fuzz.Races(ctx, log, fuzz.RacesConfig{Shards: 2})
	assert.ErrorContains(t, err, "there is no shard 0 of 2")
}

func TestRealTrafficHasNoPlainRace(t *testing.T) {
	for _, name := range []string{"ace-armour-swap", "retail-academy"} {
		log, err := replay.Open(shareddata.Path(t, "captures/"+name+".pcap"), replay.OpenOptions{})
		require.NoError(t, err)
		result, err := fuzz.Races(t.Context(), log, fuzz.RacesConfig{Jobs: 2, MaxLossDelay: fuzz.DefaultMaxDelay})
		require.NoError(t, err)
		var want []string
		if name == "retail-academy" { // its login loses Bool 127 for good (QUA-6)
			want = []string{"info server race/PrivateUpdatePropertyBool+CreateObject/bools", "info server race/PrivateUpdatePropertyBool+PlayerDescription/bools"}
		}
		assert.ElementsMatch(t, want, verdicts(result), name)
		assert.Positive(t, result.Windows, name)
		assert.True(t, result.Complete(), name)
		require.NoError(t, log.Close())
	}
}
