// Package frames cuts a stream of records into frames: at the log's own marks
// if it has any, and otherwise every 0.04 s.
package frames

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay/record"
)

// Default is the length of a frame that no mark ends: exactly one quantum (CLK-3).
const Default = 40 * time.Millisecond

// maxUnmarked is how many records wait for a mark before the log is taken to have none.
const maxUnmarked = 10_000

// manyWaiting is when it is likely to have none, so that room for them all is made at once.
const manyWaiting = 256

// Sink takes the frames in order.
type Sink interface {
	// Frame takes a frame with its records, which are valid during the call.
	Frame(length time.Duration, records []record.Record)
	// Idle takes a run of empty frames.
	Idle(length time.Duration, frames int64)
}

// Cutter gives each record to the first frame that ends at or after its time.
type Cutter struct {
	sink Sink
	// end is when the last frame given to the sink ended.
	end time.Duration
	// waiting holds, from taken on, the records of frames not yet cut.
	waiting []record.Record
	taken   int
	// mark waits for the records that share its time.
	mark     record.Record
	unmarked bool
}

// Reset starts a log whose last frame ended at end.
func (c *Cutter) Reset(sink Sink, end time.Duration) {
	*c = Cutter{sink: sink, end: end, waiting: c.waiting[:0]}
}

// Unmarked says that no mark will come, so that no record need wait for one.
func (c *Cutter) Unmarked() { c.unmarked = true }

// IsUnmarked reports whether no record waits for a mark.
func (c *Cutter) IsUnmarked() bool { return c.unmarked }

// Resumable reports whether the frames so far hold exactly the records up to
// End, given the time of the last record. A new Cutter can then go on from there.
func (c *Cutter) Resumable(last time.Duration) bool {
	return last > c.end && (len(c.waiting) == 0 || c.waiting[0].Time > c.end) && (c.mark.Kind != record.Frame || c.mark.Time > c.end)
}

// End returns the time at which the last frame ended.
func (c *Cutter) End() time.Duration { return c.end }

// Add takes the next record.
func (c *Cutter) Add(r *record.Record) {
	if c.mark.Kind == record.Frame && (r.Time > c.mark.Time || r.Kind == record.Frame) {
		c.closeMark()
	}
	if r.Kind == record.Frame {
		c.mark, c.unmarked = *r, false
		return
	}
	if len(c.waiting) >= maxUnmarked && c.mark.Kind != record.Frame {
		c.unmarked = true
	}
	if c.unmarked && r.Time > c.end+Default {
		c.cut(Default, int64((r.Time-c.end-1)/Default))
	}
	if len(c.waiting) == manyWaiting {
		c.waiting = slices.Grow(c.waiting, maxUnmarked+1-manyWaiting)
	}
	c.waiting = append(c.waiting, *r)
}

// Finish cuts the frames of all records so far, and then empty ones that end by until.
func (c *Cutter) Finish(until time.Duration) {
	if c.mark.Kind == record.Frame {
		c.closeMark()
	}
	if n := len(c.waiting); n > 0 {
		c.cut(Default, int64(max(c.waiting[n-1].Time-c.end-1, 0)/Default)+1)
	}
	c.cut(Default, int64((until-c.end)/Default))
}

// FinishWithin is Finish for a log that is stopped at until, before a mark.
func (c *Cutter) FinishWithin(mark *record.Record, until time.Duration) {
	if c.mark.Kind == record.Frame {
		c.closeMark()
	}
	frames := max(mark.Frames, 1)
	length := max((mark.Time-c.end)/time.Duration(frames), 1)
	c.cut(length, min(frames-1, int64((until-c.end)/length)))
	if len(c.waiting) > 0 {
		if mark.Time-c.end < 2*length {
			length = mark.Time - c.end
		}
		c.cut(length, 1)
	}
}

// closeMark cuts the frames up to the mark. The last takes what division leaves over.
func (c *Cutter) closeMark() {
	frames := max(c.mark.Frames, 1)
	span := max(c.mark.Time-c.end, 0)
	length := span / time.Duration(frames)
	if rest := span % time.Duration(frames); rest == 0 {
		c.cut(length, frames)
	} else {
		c.cut(length, frames-1)
		c.cut(length+rest, 1)
	}
	c.mark = record.Record{}
}

// cut gives the sink some frames of one length, with the waiting records that they cover.
func (c *Cutter) cut(length time.Duration, frames int64) {
	for frames > 0 {
		rest := c.waiting[c.taken:]
		empty := frames
		if len(rest) > 0 && length > 0 {
			empty = min(frames, int64(max(rest[0].Time-c.end-1, 0)/length))
		} else if len(rest) > 0 && rest[0].Time <= c.end {
			empty = 0
		}
		if empty > 0 {
			c.end += time.Duration(empty) * length
			c.sink.Idle(length, empty)
			frames -= empty
			continue
		}
		c.end += length
		n := 1
		for n < len(rest) && rest[n].Time <= c.end {
			n++
		}
		c.sink.Frame(length, rest[:n])
		c.taken += n
		frames--
	}
	c.waiting, c.taken = c.waiting[:copy(c.waiting, c.waiting[c.taken:])], 0
}
