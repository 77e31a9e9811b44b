package fuzz_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const (
	hunts      = 900
	huntLength = 4
	night      = 8 * 3600
)

// longHunt returns an hour of play with a night in its middle. A hunt takes four seconds, and
// in each of racesAt a ring from the login is deleted just before it is described anew.
func longHunt(t *testing.T, gaps string, racesAt ...int) *replay.Log {
	var rings []string
	for _, at := range racesAt {
		rings = append(rings, strconv.Itoa(0x80000000+at))
	}
	var text strings.Builder
	fmt.Fprintf(&text, `{"acreplay":1,"names":{"player":"0x50000001"},"gaps":[%s]}
{"in":"PlayerDescription items=%s"}
{"in":"PlayerCreate guid=0x50000001"}
{"in":"CreateObject guid=0x50000001 behavior=Player cell=0xA9B4001F origin=84,7,94"}
{"in":"CreateObject guid=0x8FFFFFFF container=0x50000001"}
`, gaps, strings.Join(append(rings, "0x8FFFFFFF"), ","))
	for hunt := range hunts {
		say := func(format string, args ...any) {
			fmt.Fprintf(&text, "{\"t\":%d,\"in\":%q}\n", huntTime(hunt), fmt.Sprintf(format, args...))
		}
		if hunt == 0 {
			for _, at := range racesAt {
				say("CreateObject guid=%d container=0x50000001", 0x80000000+at)
			}
		}
		if slices.Contains(racesAt, hunt) {
			say("DeleteObject guid=%d", 0x80000000+hunt)
			say("CreateObject guid=%d container=0x50000001", 0x80000000+hunt)
		}
		for range 3 {
			say("UpdateHealth guid=0x50000001")
		}
	}
	log, err := replay.Parse("hunt", []byte(text.String()))
	require.NoError(t, err)
	return log
}

func huntTime(hunt int) int { return hunt*huntLength + hunt/(hunts/2)*night }

func TestRacesFindsEachPairOfALongSessionOnce(t *testing.T) { // GAP-6
	at := []int{29, 30, 31, 449, 450, 700, 899}
	result, err := fuzz.Races(t.Context(), longHunt(t, "", at...), fuzz.RacesConfig{})
	require.NoError(t, err)
	require.Len(t, result.Races, 1)
	assert.True(t, result.Complete())
	var want, got []time.Duration
	for i, pair := range result.Races[0].Pairs {
		want, got = append(want, time.Duration(huntTime(at[i]))*time.Second), append(got, pair.Records[0].Time)
	}
	assert.Len(t, got, len(at))
	assert.ElementsMatch(t, want, got)
}

func TestARaceThatAGapCouldMendIsUndecided(t *testing.T) { // GAP-4
	result, err := fuzz.Races(t.Context(), longHunt(t, `{"kind":"packets","t":401,"until":402}`, 100, 700), fuzz.RacesConfig{})
	require.NoError(t, err)
	require.Len(t, result.Races, 1)
	assert.Equal(t, sim.GUID(0x80000000+700), result.Races[0].Finding.GUID)
	assert.Equal(t, 1, result.Undecided)
}

func TestASearchOfALongSessionSpreadsItsRuns(t *testing.T) { // GAP-6
	search := func(runs int) *fuzz.Result {
		result, err := fuzz.Search(t.Context(), fuzz.Config{
			NewClient: func() (sim.Client, error) { return sim.New(sim.Config{}) }, Logs: []*replay.Log{longHunt(t, "")}, Runs: runs,
		})
		require.NoError(t, err)
		assert.Empty(t, result.Cases)
		return result
	}
	// A window holds 20 s of the 3,600, and a run plays at most 80 s of them.
	few := search(1 + 18)
	assert.InDelta(t, 0.1, few.Reordered.Share(), 0.02)
	assert.Less(t, few.Messages, int64(3*hunts+10+18*70))
	assert.Greater(t, search(900).Reordered.Share(), 0.98)
}
