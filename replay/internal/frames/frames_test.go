package frames_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/replay/internal/frames"
	"github.com/acreplay/acreplay/replay/record"
)

const ms = time.Millisecond

// spelled keeps a frame as its length and its records' times, and idle ones as a product.
type spelled []string

func (s *spelled) Frame(length time.Duration, records []record.Record) {
	var times []time.Duration
	for _, r := range records {
		times = append(times, r.Time)
	}
	*s = append(*s, fmt.Sprint(length, times))
}

func (s *spelled) Idle(length time.Duration, n int64) { *s = append(*s, fmt.Sprint(n, " x ", length)) }

func in(at time.Duration) record.Record { return record.Record{Kind: record.In, Time: at} }

func mark(at time.Duration, n int64) record.Record {
	return record.Record{Kind: record.Frame, Time: at, Frames: n}
}

func feed(records ...record.Record) (*frames.Cutter, *spelled) {
	var c frames.Cutter
	var got spelled
	c.Reset(&got, 0)
	for i := range records {
		c.Add(&records[i])
	}
	return &c, &got
}

func TestFramesAreCut(t *testing.T) {
	type records = []record.Record
	for _, c := range []struct {
		name       string
		records    records
		until, end time.Duration
		want       spelled
	}{
		{"nothing", nil, 0, 0, nil},
		{"time 0 is in the first frame", records{in(0)}, 0, 40 * ms, spelled{"40ms [0s]"}},
		{"a frame's end is its own", records{in(0), in(40 * ms)}, 0, 40 * ms, spelled{"40ms [0s 40ms]"}},
		{"just after it", records{in(40*ms + 1)}, 0, 80 * ms, spelled{"1 x 40ms", "40ms [40.000001ms]"}},
		{"a gap", records{in(ms), in(time.Second)}, 0, time.Second, spelled{"40ms [1ms]", "23 x 40ms", "40ms [1s]"}},
		{"until a frame's end", records{in(0)}, 120 * ms, 120 * ms, spelled{"40ms [0s]", "2 x 40ms"}},
		{"until just before it", records{in(0)}, 120*ms - 1, 80 * ms, spelled{"40ms [0s]", "1 x 40ms"}},
		{"marks", records{in(5 * ms), mark(16*ms, 0), in(90 * ms), mark(116*ms, 1)}, 0, 116 * ms, spelled{"16ms [5ms]", "100ms [90ms]"}},
		{"a count", records{in(25 * ms), mark(50*ms, 5)}, 0, 50 * ms, spelled{"2 x 10ms", "10ms [25ms]", "2 x 10ms"}},
		{"the last takes the remainder", records{mark(11, 3)}, 0, 11, spelled{"2 x 3ns", "1 x 5ns"}},
		{"a record at the time of the mark before it", records{mark(16*ms, 1), in(16 * ms), mark(32*ms, 1)}, 0, 32 * ms, spelled{"16ms [16ms]", "1 x 16ms"}},
		{"marks share a time", records{in(ms), mark(16*ms, 1), mark(16*ms, 1)}, 0, 16 * ms, spelled{"16ms [1ms]", "1 x 0s"}},
		{"a mark at time 0", records{in(0), mark(0, 1)}, 0, 0, spelled{"0s [0s]"}},
		{"after the last mark", records{mark(10*ms, 1), in(60 * ms)}, 0, 90 * ms, spelled{"1 x 10ms", "1 x 40ms", "40ms [60ms]"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			cutter, got := feed(c.records...)
			cutter.Finish(c.until)
			assert.Equal(t, c.want, *got)
			assert.Equal(t, c.end, cutter.End())
		})
	}
}

func TestAStopKeepsTheFramesOfTheNextMark(t *testing.T) {
	next := mark(100*ms, 10)
	cutter, got := feed(in(15 * ms))
	cutter.FinishWithin(&next, 45*ms)
	assert.Equal(t, spelled{"1 x 10ms", "10ms [15ms]", "2 x 10ms"}, *got)

	cutter, got = feed(in(42 * ms))
	cutter.FinishWithin(&next, 45*ms)
	assert.Equal(t, spelled{"4 x 10ms", "10ms [42ms]"}, *got, "a record that was met gets its whole frame")
}

func TestALongLogWithoutMarksIsCutAsItComes(t *testing.T) {
	const n = 12_000
	var records []record.Record
	var want spelled
	for i := range n {
		at := time.Duration(i+1) * frames.Default
		records, want = append(records, in(at)), append(want, fmt.Sprintf("40ms [%v]", at))
	}
	cutter, got := feed(records...)
	assert.Len(t, *got, n-1)
	cutter.Finish(0)
	assert.Equal(t, want, *got)
}
