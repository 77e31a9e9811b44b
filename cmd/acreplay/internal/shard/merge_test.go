package shard

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/invariants"
)

func TestTheFirstErrorStandsForItsCause(t *testing.T) {
	shardWith := func(run int64, level invariants.Level, message string) *Result {
		found := []Found{{run, invariants.Finding{Cause: "c", Level: level, Message: message, Count: 2}}}
		return &Result{Search: &present.Search{}, Cases: found, Others: found}
	}
	c := Campaign{results: []*Result{
		shardWith(0, invariants.Warning, "mild"), shardWith(7, invariants.Error, "late"), shardWith(5, invariants.Error, "first"),
	}}
	want := invariants.Finding{Cause: "c", Level: invariants.Error, Message: "first", Count: 6}
	_, cases := c.Search()
	require.Len(t, cases, 1)
	assert.Equal(t, want, cases[0].Finding)
	assert.Equal(t, []invariants.Finding{want}, c.Others())
}

func TestAFailureBeforeAnyWindowCountsOnce(t *testing.T) {
	r := &Result{Others: []Found{{-1, invariants.Finding{Cause: "c", Level: invariants.Error, Count: 1}}}}
	c := Campaign{results: []*Result{r, r}}
	assert.Equal(t, []invariants.Finding{r.Others[0].Finding}, c.Others())
}

func TestAPairThatAnotherShardTellsBetterGivesWayToTheNext(t *testing.T) {
	pair := func(rank int64, record uint32, cause, log string) Race {
		return Race{Pair: Pair{Rank: []int64{rank}, Records: [2]uint32{record, 9}, Finding: invariants.Finding{Cause: cause}, Logs: [2]string{log}}}
	}
	races := group([]Race{pair(2, 1, "item", "displaced"), pair(3, 2, "item", "next"), pair(4, 3, "item", "last"), pair(1, 1, "holder", "best")})
	require.Len(t, races, 2)
	assert.Equal(t, []string{"best", "next"}, []string{races[0].Logs[0], races[1].Logs[0]})
	assert.Equal(t, []int{1, 2}, []int{races[0].Finding.Count, races[1].Finding.Count})
}
