package fuzz_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
	"github.com/acreplay/acreplay/sim/wire"
)

type newClient = func() (sim.Client, error)

func planted(bugs ...string) newClient {
	return func() (sim.Client, error) { return sim.New(sim.Config{Bugs: bugs}) }
}

// foreign makes cores that pass for another client, each changed by edit.
func foreign(edit func(*simtest.Client), bugs ...string) newClient {
	return func() (sim.Client, error) {
		core, err := sim.New(sim.Config{Bugs: bugs})
		if err != nil {
			return nil, err
		}
		c := simtest.Foreign(core, 0)
		edit(c)
		return c, nil
	}
}

func asItIs(*simtest.Client) {}

// crashingOn has a client panic on each message of one type.
func crashingOn[T any](c *simtest.Client) {
	c.Rewrite = func(step sim.Step) []sim.Step {
		if step.Kind == sim.StepIn {
			if _, fatal := step.Message.Body.(*T); fatal {
				panic("no handler")
			}
		}
		return []sim.Step{step}
	}
}

func gated(seed uint64, baseline, client newClient) fuzz.Config {
	return fuzz.Config{NewClient: client, NewBaseline: baseline, Seed: seed, Runs: 40}
}

// playGated plays the example's session, in which a ring is wielded and put back, and returns its new findings.
func playGated(t *testing.T, baseline, client newClient) ([]invariants.Finding, *fuzz.Change, error) {
	log, err := replay.Parse("session.jsonl", []byte(session))
	require.NoError(t, err)
	c, err := client()
	require.NoError(t, err)
	gate, err := fuzz.NewGate(c.Hello(), baseline, 1)
	if err != nil {
		return nil, nil, err
	}
	defer gate.Close()
	result, err := gate.Play(log, c, replay.Options{})
	if err != nil {
		return nil, nil, err
	}
	change := gate.Change(result.Findings)
	return slices.DeleteFunc(result.Findings, func(f invariants.Finding) bool { return f.Old || f.Level == invariants.Info }), change, nil
}

// 'make pairs' tries all pairs (VRD-13).
func TestOnlyTheNewBugOfAPairFails(t *testing.T) {
	for _, pair := range []struct{ a, b, ruleOfB string }{
		{"obeys-zeros", "stale-wielder", rule.MoveApplied},
		{"drops-early-messages", "stub-object", "no-stubs"},
		{"report-before-inbound", "stamp-no-wrap", rule.MatchesServer},
		{"stamp-no-wrap", "unsequenced-events", rule.EventOrder},
	} {
		t.Run(pair.a+" then "+pair.b, func(t *testing.T) {
			a, b, both := planted(pair.a), planted(pair.b), planted(pair.a, pair.b)
			unchanged := search(t, gated(2, a, a))
			assert.Empty(t, unchanged.Cases)
			assert.True(t, slices.ContainsFunc(unchanged.Others, func(f invariants.Finding) bool { return f.Old && f.Level == invariants.Error }))
			assert.Empty(t, unchanged.Change.Mended)
			assert.Empty(t, search(t, gated(3, a, planted())).Cases, "the correct client")
			assert.Empty(t, search(t, gated(4, both, b)).Cases, "a fix that uncovers an old fault")

			longer := gated(1, a, both)
			longer.Runs = 200
			cases := search(t, longer).Cases
			require.True(t, slices.ContainsFunc(cases, func(c *fuzz.Case) bool { return c.Finding.Rule == pair.ruleOfB }), "%v", cases)
			for _, c := range cases {
				// The gate judges both as other clients, so some of its cases fail only by the comparison with the core.
				withB, err := foreign(asItIs, pair.b)()
				require.NoError(t, err)
				result, err := replay.Play(c.Log, withB, replay.Options{})
				require.NoError(t, err)
				assert.True(t, result.Failed() || playOn(t, c.Log, pair.b).Failed(), "%s must be a case of the new bug", c.Finding.Cause)
			}
		})
	}
}

// A baseline that loses an early PlayerDescription has no finding for it, and never reaches the code of the other bug.
func TestAFixThatRestoresTheListsUncoversNothingNew(t *testing.T) {
	for seed, old := range map[uint64]string{2: "optimistic-wield", 9: "drops-early-messages"} {
		config := gated(seed, planted("unsequenced-events", old), planted(old))
		config.Runs = 100
		for _, c := range search(t, config).Cases {
			assert.NotEqual(t, invariants.Error, c.Finding.Level, "%v", c.Finding)
		}
	}
}

func TestGatedShardsFindWhatOneSearchDoes(t *testing.T) {
	config := gated(1, planted("stamp-no-wrap", "report-before-inbound"), planted("stamp-no-wrap", "stub-object"))
	whole := search(t, config)
	var shards []*fuzz.Result
	for config.Shard, config.Shards, config.Jobs = 1, 2, 2; config.Shard <= 2; config.Shard++ {
		shards = append(shards, search(t, config))
	}
	merged := fuzz.Merge(shards...)
	require.NotEmpty(t, whole.Cases)
	require.Len(t, merged.Cases, len(whole.Cases))
	for i, c := range whole.Cases {
		assert.Equal(t, textOfLog(t, c.Log), textOfLog(t, merged.Cases[i].Log))
	}
	assert.NotEmpty(t, whole.Change.Mended)
	assert.Equal(t, whole.Change, merged.Change)
}

func TestAGateJudgesOnlyWhatBothReport(t *testing.T) {
	const owner = sim.FieldWielder | sim.FieldEquipment | sim.FieldNotices | sim.FieldAmmunition
	stale := foreign(asItIs, "stale-wielder")
	fresh, _, err := playGated(t, foreign(asItIs), stale)
	require.NoError(t, err)
	require.Len(t, fresh, 1)
	assert.Equal(t, rule.MoveApplied, fresh[0].Rule)

	fresh, change, err := playGated(t, foreign(func(c *simtest.Client) { c.Greeting.Reports &^= owner }, "stale-wielder"), stale)
	require.NoError(t, err)
	assert.Empty(t, fresh, "a field that the baseline's hello lacks")
	assert.True(t, change.ClientOffersMore)
	assert.False(t, change.BaselineOffersMore)

	nulling := foreign(func(c *simtest.Client) {
		c.Tamper = func(_ *sim.Step, r *sim.Report) {
			for i := range r.Objects {
				r.Objects[i].Missing |= sim.FieldWielder
			}
		}
	}, "stale-wielder")
	fresh, _, err = playGated(t, nulling, stale)
	require.NoError(t, err)
	assert.Empty(t, fresh, "a field that the baseline leaves null")
}

func TestAnOldFaultOfAnotherObjectHidesNoNewOne(t *testing.T) {
	ignoringStates := func(c *simtest.Client) {
		c.Rewrite = func(step sim.Step) []sim.Step {
			if step.Kind == sim.StepIn && step.Message.Name() == "SetState" {
				return nil
			}
			return []sim.Step{step}
		}
	}
	fresh, _, err := playGated(t, foreign(ignoringStates), foreign(ignoringStates, "stale-wielder"))
	require.NoError(t, err)
	require.Len(t, fresh, 1)
	assert.Equal(t, rule.MoveApplied, fresh[0].Rule)
	assert.InDelta(t, 3.1, fresh[0].Time.Seconds(), 0.04, "the time is the log's, and not that of the shrunk case")
}

func TestCrashesOfTheBaseline(t *testing.T) {
	crashing := foreign(crashingOn[wire.SetState], "stale-wielder")
	for name, client := range map[string]newClient{"unchanged": crashing, "mended, with the fault behind it": foreign(asItIs, "stale-wielder")} {
		fresh, _, err := playGated(t, crashing, client)
		require.NoError(t, err, name)
		assert.Empty(t, fresh, name)
	}

	fresh, _, err := playGated(t, foreign(asItIs), foreign(crashingOn[wire.SetState]))
	require.NoError(t, err)
	require.Len(t, fresh, 1, "a new crash")
	assert.Equal(t, rule.ClientFailed, fresh[0].Rule)

	for want, baseline := range map[string]newClient{
		"no such program":     func() (sim.Client, error) { return nil, errors.New("no such program") },
		"on a bare login":     foreign(crashingOn[wire.PlayerCreate]),
		"cannot tell whether": foreign(crashingOn[wire.PutObjInContainer]),
	} {
		_, _, err := playGated(t, baseline, foreign(asItIs, "stale-wielder"))
		require.ErrorIs(t, err, fuzz.ErrBaseline, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheBaselineSeldomPlaysForACorrectClient(t *testing.T) {
	sessions := 0
	config := gated(1, foreign(func(c *simtest.Client) {
		c.Rewrite = func(step sim.Step) []sim.Step {
			if step.Kind == sim.StepReset {
				sessions++
			}
			return []sim.Step{step}
		}
	}), planted())
	config.Runs = 400
	assert.Empty(t, search(t, config).Cases)
	assert.Less(t, sessions, config.Runs/5)
}

func TestAMessageThatIsNoLongerSentIsNew(t *testing.T) {
	neverPuts := foreign(func(c *simtest.Client) {
		c.Tamper = simtest.Resend(func(*wire.PutItemInContainer) bool { return false })
	})
	assert.Empty(t, search(t, gated(1, neverPuts, neverPuts)).Cases)
	cases := search(t, gated(1, foreign(asItIs, "stamp-no-wrap"), neverPuts)).Cases
	assert.True(t, slices.ContainsFunc(cases, func(c *fuzz.Case) bool { return c.Finding.Rule == "sent-as-due" }))
}
