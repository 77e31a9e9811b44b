package fuzz_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/internal/play"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
)

// sessionsFlag is raised by 'make servers'.
var sessionsFlag = flag.Int("sessions", 400, "how many sessions of one player must trip no rule on servers")

func TestTheModelServerTripsNoRule(t *testing.T) {
	t.Parallel()
	core := drive.CorrectCore()
	player, generator := replay.NewPlayer(core), play.New(core.Hello())
	for seed := range uint64(*sessionsFlag) {
		records := generator.Session(rand.New(rand.NewPCG(seed, 3)), "")
		result, err := player.Play(replay.NewLog("generated", replay.Header{}, records), replay.Options{})
		require.NoError(t, err)
		for _, f := range result.Findings {
			if f.Level != invariants.Info {
				t.Errorf("seed %d: %v", seed, f)
			}
		}
	}
}
