package invariants_test

import (
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
)

const (
	player = simtest.Player
	rival  = simtest.Rival
	bow    = simtest.Bow
	ring   = simtest.Ring
	chest  = simtest.Chest
	login  = simtest.Login
	arena  = simtest.Arena
)

func script(t require.TestingT, lines string) *replay.Log {
	text, err := simtest.Text(lines)
	require.NoError(t, err)
	log, err := replay.Parse("script", text)
	require.NoError(t, err)
	return log
}

func newCore(t require.TestingT, bugs ...string) *sim.Core {
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	return core
}

func play(t require.TestingT, log *replay.Log, client sim.Client) *replay.Result {
	result, err := replay.Play(log, client, replay.Options{KeepState: true})
	require.NoError(t, err)
	return result
}

// ruleID returns the id of the rule that a finding names.
func ruleID(t require.TestingT, f invariants.Finding) string {
	rules := invariants.Rules()
	at := slices.IndexFunc(rules, func(r invariants.Rule) bool { return r.Name == f.Rule })
	require.GreaterOrEqual(t, at, 0, "%q is not among the rules", f.Rule)
	return rules[at].ID
}
