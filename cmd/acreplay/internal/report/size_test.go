package report

import (
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

var repeats = flag.Int("repeats", 5, "how many times the long log repeats the capture; at least 5")

// academy reports on the capture played a number of times over, and returns the page's size.
func academy(t *testing.T, times int) (*view, int) {
	log, err := replay.Open(shareddata.Path(t, "captures/retail-academy.pcap"), replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	once, _, err := log.Records()
	require.NoError(t, err)
	records := make([]replay.Record, 0, times*len(once))
	for round := range times {
		for _, r := range once {
			r.ID, r.Time = uint32(len(records)+1), r.Time+time.Duration(round)*(once[len(once)-1].Time+time.Second)
			records = append(records, r)
		}
	}
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	r, err := New("academy", []Part{{Log: replay.NewLog("academy", log.Header, records)}}, core, 0)
	require.NoError(t, err)
	text, err := r.HTML()
	require.NoError(t, err)
	t.Logf("%d times: %d bytes; left out: %q", times, len(text), r.Logs[0].LeftOut)
	return r.Logs[0], len(text)
}

func TestACaptureFitsWholeInTwoMegabytes(t *testing.T) {
	v, size := academy(t, 1)
	assert.Less(t, size, 2_000_000)
	assert.Empty(t, v.LeftOut)
}

func TestALongLogFitsInTenMegabytesAndSaysWhatIsLeftOut(t *testing.T) {
	v, size := academy(t, *repeats)
	assert.Less(t, size, 10_000_000)
	assert.Regexp(t, `\d+ routine messages .* are left out`, strings.Join(v.LeftOut, "\n"))
}
