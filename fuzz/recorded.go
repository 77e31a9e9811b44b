package fuzz

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"sort"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/replay/saved"
	"github.com/acreplay/acreplay/sim"
)

// window is the stretch of a log within which one run delays messages (REC-3).
const window = 20 * time.Second

// recording is a log that runs reorder.
type recording struct {
	// log is in memory. whole is what its first run plays: all of it, unless time is short.
	log, whole *replay.Log
	player     sim.GUID
	dark       *gap.Dark

	// surveyed is closed once the fields below it are set. That work overlaps the first run.
	surveyed chan struct{}
	err      error
	// records is the baseline of the other runs: the log as a replay meets it, with no delays and without what was expected of it.
	records []replay.Record
	// movable holds the indexes of the messages that a run may delay, and reordered marks those that lay in some run's window.
	movable   []int
	reordered []bool
	starts    []start
}

// start is a place from which a run can begin: that of a session, or a saved state within one.
type start struct {
	index int
	state *saved.State
}

func newRecording(log *replay.Log, player sim.GUID) (*recording, error) {
	log, _, err := log.Load()
	if err != nil {
		return nil, err
	}
	r := &recording{log: log, whole: log, player: player, surveyed: make(chan struct{}), starts: []start{{}}}
	_, r.dark, err = log.Lacks(player)
	return r, err
}

func (r *recording) survey() {
	defer close(r.surveyed)
	r.err = r.log.ScanSaving(r.player, func(rec *replay.Record, before *saved.State) error {
		at := len(r.records)
		if before != nil {
			r.starts = append(r.starts, start{at, before})
		}
		if rec.Expected != nil {
			return nil
		}
		r.records = append(r.records, *rec)
		r.records[at].ID, r.records[at].Delay = uint32(at+1), 0
		if record.EndsSession(rec) {
			r.starts = append(r.starts, start{index: at + 1})
		} else if movable(rec) {
			r.movable = append(r.movable, at)
		}
		return nil
	})
	r.reordered = make([]bool, len(r.movable))
}

func movable(r *replay.Record) bool {
	return r.Kind == replay.RecordIn && !r.Assumed && !record.EndsSession(r)
}

// stretch is the part of a recording that one run plays. Its window is the records from first up to end.
type stretch struct {
	start
	first, end int
}

// stretchAround returns the stretch whose window holds a record, and opens at a time. It stays within one session.
func (r *recording) stretchAround(at int, opens time.Duration) stretch {
	s := stretch{first: at, end: at}
	for s.first > 0 && r.records[s.first-1].Time >= opens && !record.EndsSession(&r.records[s.first-1]) {
		s.first--
	}
	for s.end < len(r.records) && r.records[s.end].Time <= opens+window && !record.EndsSession(&r.records[s.end]) {
		s.end++
	}
	latest := sort.Search(len(r.starts), func(i int) bool { return r.starts[i].index > s.first }) - 1
	for r.starts[latest].state != nil && r.starts[latest].state.Time > opens-saved.Lead {
		latest--
	}
	s.start = r.starts[latest]
	return s
}

// nthStretch returns that of a recording's nth run. Steps of the golden ratio spread
// the windows evenly over the messages, wherever the search stops.
func (r *recording) nthStretch(nth int64, seed uint64, rng *rand.Rand) stretch {
	const goldenRatio = 0x9E3779B97F4A7C15
	if len(r.movable) == 0 {
		return stretch{first: len(r.records), end: len(r.records)}
	}
	place, _ := bits.Mul64(rand.NewPCG(seed, 0).Uint64()+uint64(nth)*goldenRatio, uint64(len(r.movable)))
	at := r.movable[place]
	return r.stretchAround(at, r.records[at].Time-time.Duration(rng.Int64N(int64(window))))
}

// appendStretch appends a stretch to dst as a log of its own.
func (r *recording) appendStretch(dst []replay.Record, s stretch) []replay.Record {
	dst = s.state.Resume(dst, r.records[s.index:s.end])
	if s.state != nil {
		for i := range dst {
			dst[i].ID = uint32(i + 1)
		}
	}
	return dst
}

// delayWindow gives delays to the messages of the window, with which baseline ends.
func (s stretch) delayWindow(baseline []replay.Record, rng *rand.Rand, class replay.Order) {
	sampler := order.NewSampler(rng, class, s.end-s.first)
	for i := len(baseline) - (s.end - s.first); i < len(baseline); i++ {
		if rec := &baseline[i]; movable(rec) {
			rec.Delay = sampler.Delay(rec.Message, rec.Time)
		}
	}
}

// isDark reports whether a gap could hide something of the operations in a stretch's window (GAP-4).
func (r *recording) isDark(s stretch) bool {
	return s.first < s.end && r.dark.Hides(gap.Inbound, r.records[s.first].Time-gap.Operation, r.records[s.end-1].Time)
}

func (r *recording) markReordered(s stretch) {
	for i := sort.SearchInts(r.movable, s.first); i < len(r.movable) && r.movable[i] < s.end; i++ {
		r.reordered[i] = true
	}
}

// fitWhole shortens the log that is played as it is, if the client would take longer over it than a search can spare.
// It returns a note on what is then left out.
func (r *recording) fitWhole(player *replay.Player, spare time.Duration) (note string) {
	const sample = 10_000
	_, records, _ := r.log.Load() // it is in memory already
	if len(records) <= 2*sample {
		return ""
	}
	head := func(n int) *replay.Log { return replay.NewLog(r.log.Name, r.log.Header, records[:n]) }
	began := time.Now()
	if _, err := player.Play(head(sample), replay.Options{Player: r.player}); err != nil {
		return "" // the first run will report it
	}
	fit := max(int(sample*spare/max(time.Since(began), time.Millisecond)), sample)
	if fit >= len(records) {
		return ""
	}
	r.whole = head(fit)
	return fmt.Sprintf("%s was played in its own order only up to %.0f s, for want of time; 'acreplay replay' plays all of it", r.log.Name, records[fit].Time.Seconds())
}
