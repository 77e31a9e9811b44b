package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/internal/drive"
	"github.com/acreplay/acreplay/internal/record"
	"github.com/acreplay/acreplay/internal/rule"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// window is the stretch of a log within which one run delays messages (REC-3).
const window = 20 * time.Second

// recording is a log that runs reorder.
type recording struct {
	name   string
	header replay.Header
	// original is the log as a replay meets it. records is the baseline of the
	// runs: that order, with no delays and without what was expected of it.
	original, records []replay.Record
	// movable holds the indexes of the messages that a run may delay.
	movable []int
}

func newRecording(log *replay.Log, player sim.GUID) (*recording, error) {
	original, err := log.Joined(player)
	if err != nil {
		return nil, err
	}
	records := slices.DeleteFunc(slices.Clone(original), func(r replay.Record) bool { return r.Expected != nil })
	r := &recording{name: log.Name, header: log.Header, original: original, records: records}
	for i := range records {
		records[i].ID, records[i].Delay = uint32(i+1), 0
		if movable(&records[i]) {
			r.movable = append(r.movable, i)
		}
	}
	return r, nil
}

func movable(r *replay.Record) bool {
	return r.Kind == replay.RecordIn && !r.Assumed && !record.EndsSession(r)
}

// baseline appends to dst one session of the log, up to the end of a random
// window, with delays for that window's messages. Windows fall where the
// messages are.
func (r *recording) baseline(dst []replay.Record, rng *rand.Rand, class replay.Order) []replay.Record {
	if len(r.movable) == 0 {
		return append(dst, r.records...)
	}
	at := r.movable[rng.IntN(len(r.movable))]
	opens := r.records[at].Time - time.Duration(rng.Int64N(int64(window)))
	from, first, to := at, at, at
	for ; from > 0 && !record.EndsSession(&r.records[from-1]); from-- {
		if r.records[from-1].Time >= opens {
			first = from - 1
		}
	}
	for to < len(r.records) && r.records[to].Time <= opens+window && !record.EndsSession(&r.records[to]) {
		to++
	}
	dst = append(dst, r.records[from:to]...)
	sampler := order.NewSampler(rng, class, to-first)
	for i := len(dst) - (to - first); i < len(dst); i++ {
		if rec := &dst[i]; movable(rec) {
			rec.Delay = sampler.Delay(wire.Of(wire.In, rec.Message), rec.Time)
		}
	}
	return dst
}

// emissionRaces says where a capture would have ended in another state had its
// messages come in the order they were made. That order is only an estimate.
func (r *recording) emissionRaces() []invariants.Finding {
	if !slices.ContainsFunc(r.records, func(rec replay.Record) bool { return rec.Emission.Stream != 0 }) {
		return nil
	}
	var states [2]*sim.State
	end := r.records[len(r.records)-1].Time
	for i, records := range [][]replay.Record{r.records, record.EmissionOrder(r.records)} {
		state, err := replay.StateAt(replay.NewLog(r.name, r.header, records), drive.CorrectCore(), end+drive.Silence, replay.Options{})
		if err != nil {
			return nil // the runs will report it
		}
		states[i] = state
	}
	var races []invariants.Finding
	for _, d := range invariants.Compare(states[0], states[1]) {
		races = invariants.Merge(races, invariants.Finding{
			Rule: rule.Race, Level: invariants.Info, Time: end, GUID: d.GUID, Count: 1, Fault: invariants.ServerFault, Root: rule.Race,
			Cause:   rule.Cause{Rule: rule.Race, Kind: "emission", Field: d.Field}.String(),
			Message: fmt.Sprintf("%v ends up %s as %s was recorded, but in the order its messages were made %s", d.GUID, d.A, r.name, d.B),
		})
	}
	return races
}
