package server_test

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/replay"
)

// episodesFlag is raised by 'make servers' and 'make damage'.
var episodesFlag = flag.Int("episodes", 100, "how many episodes of two players, whose requests overlap, must trip no rule on servers")

// playEpisodes hands on the recordings of two bots, for each of some episodes on the model server.
func playEpisodes(t *testing.T, episodes int, played func(recordings []*replay.Log), bugs ...string) {
	_, err := bots.Run(context.Background(), bots.Config{Seed: 7, Episodes: episodes, Bugs: bugs, Played: func(recordings [2]*replay.Log) { played(recordings[:]) }})
	require.NoError(t, err)
}

func judgeTogether(t *testing.T, logs ...*replay.Log) *replay.Comparison {
	result, err := replay.Compare(logs, dupes.Options{SameClock: true})
	require.NoError(t, err)
	return result
}

func TestOverlappingRequestsOfTwoPlayersTripNoRule(t *testing.T) { // LED-2, LED-6, LED-7
	t.Parallel()
	episode, transfers := 0, 0
	var decided rule.Counts
	playEpisodes(t, *episodesFlag, func(recordings []*replay.Log) {
		episode++
		verdict := judge([][]replay.Record{messagesOf(t, recordings[0]), messagesOf(t, recordings[1])})
		for _, f := range verdict.Findings {
			if f.Fault == rule.ServerFault && f.Level != rule.Info {
				t.Errorf("episode %d: %v", episode, f)
			}
		}
		assert.Empty(t, verdict.Lacking, "episode %d", episode)
		decided.AddAll(verdict.Decided)
		transfers += verdict.Comparison.Transfers
	})
	assert.Greater(t, transfers, episode/4, "transfers that were decided")
	for _, kind := range []string{"Buy", "Sell", "trade", "split, merge or part gift"} {
		assert.Positive(t, decided[kind], kind)
	}
}

func TestTheSavedSidesOfAnIncidentShowItAgain(t *testing.T) {
	t.Parallel()
	shown := 0
	playEpisodes(t, 150, func(recordings []*replay.Log) {
		whole := judgeTogether(t, recordings...)
		excerpts, err := whole.Excerpts(whole.Incidents)
		require.NoError(t, err)
		for i, sides := range excerpts {
			want := whole.Incidents[i]
			isSame := func(got dupes.Incident) bool { return got.Rule == want.Rule && got.GUID == want.GUID }
			assert.True(t, slices.ContainsFunc(judgeTogether(t, sides[:]...).Incidents, isSame), want.Finding)
			shown++
		}
	}, "late-save", "merge-race", "double-pickup", "wielded-gift-unseen")
	assert.GreaterOrEqual(t, shown, 3)
}

// A recorder that loses any of either player's messages gives no ground for blame.
func TestLossInOverlappingPlayBlamesNobody(t *testing.T) { // GAP-4
	t.Parallel()
	rng, episode := rand.New(rand.NewPCG(7, 7)), 0
	playEpisodes(t, *episodesFlag, func(recordings []*replay.Log) {
		episode++
		for _, f := range judgeTogether(t, withLoss(t, rng, recordings[0]), withLoss(t, rng, recordings[1])).Verdict.Findings {
			if f.Level == rule.Error {
				t.Errorf("episode %d: %v", episode, f)
			}
		}
	})
}

// withLoss drops some messages, and perhaps the start, and notes the gaps as the packets' numbers would show them.
func withLoss(t *testing.T, rng *rand.Rand, log *replay.Log) *replay.Log {
	records, _, err := log.Records()
	require.NoError(t, err)
	var h replay.Header
	var kept []replay.Record
	var last [2]time.Duration
	var lost [2]int
	oneIn := 5 << rng.IntN(7)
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

func TestOneChangedMessageIsFoundInGeneratedPlay(t *testing.T) {
	t.Parallel()
	var plays [][][]replay.Record
	playEpisodes(t, *changesFlag/5, func(recordings []*replay.Log) {
		plays = append(plays, [][]replay.Record{messagesOf(t, recordings[0]), messagesOf(t, recordings[1])})
	})
	// A small sample may by chance hold more than its share of the escapes. 'make power' tries enough to demand 99% outright.
	const enough = 3000
	chance := 0.0
	if *changesFlag < enough {
		chance = 2 * math.Sqrt(0.01/float64(*changesFlag))
	}
	assert.GreaterOrEqual(t, power(t, plays), 0.99-chance)
}
