package recorded_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/invariants/internal/recorded"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

func academy(t *testing.T) (entries []wire.Entry) {
	log, err := replay.Open(shareddata.Path(t, "captures/retail-academy.pcap"), replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	records, err := log.Joined(0)
	require.NoError(t, err)
	for _, r := range records {
		entries = append(entries, r.Entry())
	}
	return entries
}

func TestRetailPassesEveryRuleAsOftenAsItMeetsIt(t *testing.T) {
	judge := recorded.Judge{Real: true}
	for _, e := range academy(t) {
		for _, b := range judge.Take(e) {
			t.Errorf("%s: %s", b.Rule, b.Text)
		}
	}
	// These come from an independent count over the same capture. Ours differs by
	// the placement at login, which two samples repeat (OUT-1) and one takes (OUT-5),
	// and by one stop (OUT-9).
	occasions := []int{1745, 121, 1764, 1113, 6, 1770, 572, 571, 255, 26, 1148, 1197, 1197, 22, 2, 6, 0, 1771, 309, 1188}
	more := map[int]int{1: -2, 5: 1, 9: 1}
	for i, want := range occasions {
		assert.Equal(t, want+more[i+1], judge.Tested[i+1], "occasions of OUT-%d", i+1)
	}
}

func TestJudgingAllocatesNothing(t *testing.T) {
	entries := academy(t)
	var judge recorded.Judge
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		judge.Reset()
		for _, e := range entries {
			judge.Take(e)
		}
	}))
}
