package timeline_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

func newCore(t *testing.T, bugs ...string) *sim.Core {
	t.Helper()
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	return core
}

// assertWhole checks that the events are in time order, and hold each message and finding once.
func assertWhole(t *testing.T, log *replay.Log, client sim.Client) {
	t.Helper()
	result, err := replay.Play(log, client, replay.Options{})
	require.NoError(t, err)
	_, traces := client.(*sim.Core)
	var last time.Duration
	counts := map[timeline.Kind]int{}
	require.NoError(t, timeline.Play(log, client, timeline.Options{Findings: result.Findings}, func(e *timeline.Event) error {
		require.GreaterOrEqual(t, e.Time, last)
		if last = e.Time; e.Kind == timeline.In {
			require.Equal(t, traces, e.Decision != nil, e.Message)
		}
		counts[e.Kind]++
		return nil
	}))
	assert.Equal(t, result.MessagesIn+result.Assumed, counts[timeline.In])
	assert.Equal(t, len(result.Findings), counts[timeline.Found])
}

func TestEveryScenarioGivesAWholeTimeline(t *testing.T) {
	for _, s := range corpus.Scenarios() {
		t.Run(s.Name, func(t *testing.T) {
			log, err := corpus.OpenScenario(s.Name)
			require.NoError(t, err)
			assertWhole(t, log, newCore(t, strings.Fields(s.Bug)...))
			assertWhole(t, log, struct{ sim.Client }{newCore(t, strings.Fields(s.Bug)...)})
		})
	}
}

func TestACaptureGivesAWholeTimeline(t *testing.T) {
	log, err := replay.Open(shareddata.Path(t, "captures/retail-academy.pcap"), replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	assertWhole(t, log, newCore(t, "stale-wielder"))
}

func TestAnErrorEndsTheEvents(t *testing.T) {
	log, err := corpus.OpenScenario("bow")
	require.NoError(t, err)
	enough, calls := errors.New("enough"), 0
	err = timeline.Play(log, newCore(t), timeline.Options{}, func(*timeline.Event) error {
		calls++
		return enough
	})
	assert.ErrorIs(t, err, enough)
	assert.Equal(t, 1, calls)
}
