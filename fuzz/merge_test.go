package fuzz_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

func TestTheFirstErrorStandsForItsCause(t *testing.T) {
	shardWith := func(run int64, level invariants.Level, message string) *fuzz.Result {
		f := invariants.Finding{Cause: "c", Level: level, Message: message, Count: 2, Run: run}
		return &fuzz.Result{Cases: []*fuzz.Case{{Finding: f, Run: run}}, Others: []invariants.Finding{f}}
	}
	merged := fuzz.Merge(shardWith(0, invariants.Warning, "mild"), shardWith(7, invariants.Error, "late"), shardWith(5, invariants.Error, "first"))
	want := invariants.Finding{Cause: "c", Level: invariants.Error, Message: "first", Count: 6, Run: 5}
	require.Len(t, merged.Cases, 1)
	assert.Equal(t, want, merged.Cases[0].Finding)
	assert.Equal(t, []invariants.Finding{want}, merged.Others)
}

func TestAFailureBeforeAnyWindowCountsOnce(t *testing.T) {
	shard := &fuzz.RacesResult{Failures: []invariants.Finding{{Cause: "c", Level: invariants.Error, Count: 1, Run: -1}}}
	assert.Equal(t, shard.Failures, fuzz.MergeRaces(shard, shard).Failures)
}

func TestAPairThatAnotherShardTellsBetterGivesWayToTheNext(t *testing.T) {
	pair := func(rank int64, record uint32, cause, message string) *fuzz.Race {
		return &fuzz.Race{
			Finding: invariants.Finding{Cause: cause, Message: message},
			Pairs:   []fuzz.RacePair{{Rank: []int64{rank}, Records: [2]replay.Record{{ID: record}, {ID: 9}}}},
		}
	}
	races := fuzz.MergeRaces(
		&fuzz.RacesResult{Candidates: []*fuzz.Race{pair(2, 1, "item", "displaced"), pair(3, 2, "item", "next"), pair(4, 3, "item", "last")}},
		&fuzz.RacesResult{Candidates: []*fuzz.Race{pair(1, 1, "holder", "best")}},
	).Races
	require.Len(t, races, 2)
	assert.Equal(t, []string{"best", "next"}, []string{races[0].Finding.Message, races[1].Finding.Message})
	assert.Equal(t, []int{1, 2}, []int{races[0].Finding.Count, races[1].Finding.Count})
}
