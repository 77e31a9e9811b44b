package replay_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

func TestWatchShowsWhatPlayDoes(t *testing.T) {
	log := replay.NewLog("sessions", replay.Header{}, generatedSessions(t, 4))
	into := func(lines *[]string) replay.Options {
		return replay.Options{Watch: func(now time.Duration, step *sim.Step, r *sim.Report) {
			*lines = append(*lines, fmt.Sprintf("%v %v %d %s", now, step.Kind, step.ID, r.AppendJSON(nil, 0)))
		}}
	}
	var judged, unjudged []string
	_, err := replay.Play(log, coreWith(t), into(&judged))
	require.NoError(t, err)
	require.NoError(t, replay.Watch(log, coreWith(t), into(&unjudged)))
	require.NotEmpty(t, judged)
	assert.Equal(t, judged, unjudged)
}

func TestUntilJudgesOnlyTheStartOfALog(t *testing.T) {
	log, _ := parseAndCore(t, unwieldLog)
	for until, fails := range map[time.Duration]bool{1100 * time.Millisecond: false, 1200 * time.Millisecond: true} {
		result, err := replay.Play(log, coreWith(t, "stale-wielder"), replay.Options{Until: until})
		require.NoError(t, err)
		assert.Equal(t, fails, result.Failed(), "until %v", until)
	}
}

func TestSurveyReadsEachRecordOnce(t *testing.T) {
	log, _ := parseAndCore(t, unwieldLog)
	// The second time, the log's gaps are known already. The search for those of a shrunk log ends early.
	records, _, err := log.Records()
	require.NoError(t, err)
	for _, log := range []*replay.Log{log, log, log.Kept(), replay.NewLog("shrunk", replay.Header{Shrunk: true}, records)} {
		read := 0
		_, err := log.Survey(0, func(*replay.Record) { read++ })
		require.NoError(t, err)
		assert.Equal(t, 6, read)
	}
}
