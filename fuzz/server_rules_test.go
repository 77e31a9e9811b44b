package fuzz_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/internal/play"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
)

// sessionsFlag is raised by 'make servers'.
var sessionsFlag = flag.Int("sessions", 400, "how many sessions of one player, and of two, must trip no rule on servers")

// judgeAsRecorded returns the errors and warnings of a session in which nothing is delayed.
func judgeAsRecorded(t *testing.T, player *replay.Player, records []replay.Record) []invariants.Finding {
	result, err := player.Play(replay.NewLog("generated", replay.Header{}, records), replay.Options{KeepOccurrences: true})
	require.NoError(t, err)
	return slices.DeleteFunc(result.Occurrences, func(f invariants.Finding) bool { return f.Level == invariants.Info })
}

func judgeTogether(t *testing.T, logs ...*replay.Log) *replay.Comparison {
	result, err := replay.Compare(logs, dupes.Options{SameClock: true})
	require.NoError(t, err)
	return result
}

func logsOf(sessions [2][]replay.Record) []*replay.Log {
	return []*replay.Log{replay.NewLog("first", replay.Header{}, sessions[0]), replay.NewLog("second", replay.Header{}, sessions[1])}
}

// seedsAnd returns the first seeds, and some that give a rare course of events.
func seedsAnd(rare ...uint64) []uint64 {
	for seed := range uint64(*sessionsFlag) {
		rare = append(rare, seed)
	}
	return rare
}

func TestTheModelServerTripsNoRule(t *testing.T) {
	t.Parallel()
	core := drive.CorrectCore()
	player, generator := replay.NewPlayer(core), play.New(core.Hello())
	const shotAfterRefusedSplit, deletedAfterRefusedSplit = 32961, 91034
	for _, seed := range seedsAnd(shotAfterRefusedSplit, deletedAfterRefusedSplit) {
		for _, f := range judgeAsRecorded(t, player, generator.Session(rand.New(rand.NewPCG(seed, 3)), "")) {
			t.Errorf("seed %d: %v", seed, f)
		}
	}
}

func TestTwoPlayersTripNoRule(t *testing.T) {
	t.Parallel()
	player, pair := replay.NewPlayer(drive.CorrectCore()), play.NewPair()
	transfers := 0
	const giftTradedToAndFro = 17587
	for _, seed := range seedsAnd(giftTradedToAndFro) {
		sessions, _ := pair.Sessions(rand.New(rand.NewPCG(seed, 4)), world.NoFault)
		for side, records := range sessions {
			for _, f := range judgeAsRecorded(t, player, records) {
				t.Errorf("seed %d, player %d: %v", seed, side+1, f)
			}
		}
		together := judgeTogether(t, logsOf(sessions)...)
		for _, incident := range together.Incidents {
			t.Errorf("seed %d, both: %v", seed, incident.Finding)
		}
		transfers += together.Transfers
	}
	assert.Greater(t, transfers, *sessionsFlag, "transfers that were decided")
}

func TestEachFaultOfTheModelServerIsFound(t *testing.T) {
	for name, c := range map[string]struct {
		fault world.Fault
		rules []string
	}{
		"dupe":           {world.Dupe, []string{"held-by-two", "used-up-for-all"}},
		"lost gift":      {world.LostGift, []string{"transfer-arrives", "trade-delivered"}},
		"wrong price":    {world.WrongPrice, []string{"price-paid"}},
		"missing answer": {world.MissingAnswer, []string{"request-answered"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			player, pair := replay.NewPlayer(drive.CorrectCore()), play.NewPair()
			struck, found := 0, 0
			for seed := uint64(0); struck < *sessionsFlag/20; seed++ {
				require.Less(t, seed, uint64(*sessionsFlag*10), "the fault hardly ever strikes")
				sessions, spoiled := pair.Sessions(rand.New(rand.NewPCG(seed, 5)), c.fault)
				together := judgeTogether(t, logsOf(sessions)...)
				findings := slices.Concat(judgeAsRecorded(t, player, sessions[0]), judgeAsRecorded(t, player, sessions[1]))
				for _, incident := range together.Incidents {
					findings = append(findings, incident.Finding)
				}
				if len(spoiled) == 0 {
					assert.Empty(t, findings, "seed %d, in which the fault never strikes", seed)
					continue
				}
				struck++
				if slices.ContainsFunc(findings, func(f invariants.Finding) bool {
					return slices.Contains(c.rules, f.Rule) && slices.Contains(spoiled, f.GUID) && f.Fault == invariants.ServerFault && f.Level == invariants.Error
				}) {
					found++
				}
			}
			// A fault may be undone within the slack, or share its window with another request.
			t.Logf("found in %d of %d sessions", found, struck)
			assert.Greater(t, found*2, struck)
		})
	}
}

func TestTheSavedSidesOfAnIncidentShowItAgain(t *testing.T) {
	t.Parallel()
	pair, shown := play.NewPair(), 0
	for seed := range uint64(*sessionsFlag / 4) {
		sessions, _ := pair.Sessions(rand.New(rand.NewPCG(seed, 6)), [...]world.Fault{world.Dupe, world.LostGift}[seed%2])
		whole := judgeTogether(t, logsOf(sessions)...)
		excerpts, err := whole.Excerpts(whole.Incidents)
		require.NoError(t, err)
		for i, sides := range excerpts {
			again := judgeTogether(t, sides[:]...)
			want := whole.Incidents[i]
			assert.True(t, slices.ContainsFunc(again.Incidents, func(got dupes.Incident) bool { return got.Rule == want.Rule && got.GUID == want.GUID }), "seed %d: %v", seed, want.Finding)
			shown++
		}
	}
	assert.Greater(t, shown, 20)
}

// A recorder that loses any of either player's messages gives no ground for blame.
func TestLossBlamesNoServerAcrossPlayers(t *testing.T) {
	t.Parallel()
	pair := play.NewPair()
	for seed := range uint64(*sessionsFlag) {
		rng := rand.New(rand.NewPCG(seed, 7))
		sessions, _ := pair.Sessions(rng, world.NoFault)
		var logs []*replay.Log
		for _, records := range sessions {
			logs = append(logs, withLoss(rng, records))
		}
		result := judgeTogether(t, logs...)
		for _, incident := range result.Incidents {
			t.Errorf("seed %d: %v", seed, incident.Finding)
		}
	}
}

// withLoss drops some messages, and perhaps the start, and notes the gaps as the packets' numbers would show them.
func withLoss(rng *rand.Rand, records []replay.Record) *replay.Log {
	var h replay.Header
	var kept []replay.Record
	var last [2]time.Duration
	var lost [2]int
	oneIn := 5 << rng.IntN(5)
	for _, r := range records[rng.IntN(2)*rng.IntN(len(records)):] {
		if r.Kind != replay.RecordIn && r.Kind != replay.RecordOut {
			continue
		}
		way := int(r.Kind - replay.RecordIn)
		if rng.IntN(oneIn) == 0 {
			lost[way]++
			continue
		}
		if lost[way] > 0 {
			h.Gaps = append(h.Gaps, gap.Gap{Kind: gap.Packets, Out: r.Kind == replay.RecordOut, From: last[way], Until: r.Time, Count: lost[way]})
		}
		kept, last[way], lost[way] = append(kept, r), r.Time, 0
	}
	return replay.NewLog("lossy", h, kept)
}
