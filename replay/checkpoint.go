package replay

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/internal/acr"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/snapshot"
	"github.com/acreplay/acreplay/sim/wire"
)

// coreRevision changes whenever the core does anything differently, so that
// older checkpoints go unused. A test pins it to what the core does.
const coreRevision = 4

// A log gets checkpoints if it has more records or lasts longer than this, and then about so many.
const (
	checkpointRecords = 20_000
	checkpointLength  = time.Hour
	checkpointsWanted = 100
)

// checkpoint is the correct core and its player at the end of a frame. It
// serves StateAt alone, which judges nothing, so it holds no state of the checks.
type checkpoint struct {
	revision                   int
	end                        time.Duration
	player, requested          sim.GUID // player is the header's
	playing, steered, unmarked bool
	core                       []byte
	// numbers holds, for a log that begins after login, the new numbers of the
	// events that follow (JOIN-5), as far as the next checkpoint.
	numbers []uint32
}

var checkpointCodec = sync.OnceValues(snapshot.New[checkpoint])

// writeCheckpoints replays a long log, of so many records and so long, and adds checkpoints to its file.
func (l *Log) writeCheckpoints(w *acr.Writer, records int, length time.Duration) error {
	if records <= checkpointRecords && length <= checkpointLength {
		return nil
	}
	codec, err := checkpointCodec()
	if err != nil {
		return err
	}
	begin, err := l.repairs(0)
	if err != nil || !begin.IsPreludeOnly() { // a checkpoint cannot say what is assumed after it
		return err
	}
	if l.CheckLimits(0) != nil {
		return nil // no replay would get far
	}
	core := drive.CorrectCore()
	r := newRun(drive.Unwatched(core))
	r.begin(l, Options{}, span{unchecked: true}, begin)
	if l.startsUnmarked() {
		r.cutter.Unmarked()
	}

	var last *checkpoint
	var events []Record
	// write adds the last checkpoint, once the events up to the next are known.
	write := func(upTo time.Duration) error {
		at := slices.IndexFunc(append(events, Record{Time: upTo + 1}), func(e Record) bool { return e.Time > upTo })
		defer func() { events = slices.Delete(events, 0, at) }()
		if last == nil {
			return nil
		}
		for _, e := range events {
			last.numbers = append(last.numbers, e.Message.Sequence)
		}
		return w.Checkpoint(last.end, codec.Append(nil, last))
	}
	since, taken := 0, time.Duration(0)
	_, err = l.scanJoined(begin, func(rec *Record) error {
		if !begin.IsNone() && isGameEvent(rec) {
			events = append(events, *rec)
		}
		due := since >= records/checkpointsWanted
		resumable, end := r.takeResumable(rec), r.cutter.End()
		since++
		if !resumable || !due && end-taken < length/checkpointsWanted {
			return nil
		}
		r.flush()
		if r.err != nil {
			return errStop // past the core's limits there is nothing more to cache
		}
		err := write(end)
		last = &checkpoint{coreRevision, end, l.Header.Player, r.requested, r.playing, r.steered, r.cutter.IsUnmarked(), core.Save(), nil}
		since, taken = 0, end
		return err
	})
	if err != nil && !errors.Is(err, errStop) {
		return err
	}
	return write(length)
}

// startsUnmarked reports whether no replay of the log's first records finds a
// frame mark, wherever it stops. Their frames can then be cut without waiting for one.
func (l *Log) startsUnmarked() bool {
	seen, marked := 0, false
	_, _ = l.Scan(func(r *Record) error { // an error comes again in the replay
		if r.Kind != RecordTruth {
			seen++
		}
		marked = r.Kind == RecordFrame
		if marked || seen > 2*lookAhead {
			return errStop
		}
		return nil
	})
	return !marked
}

// takeResumable takes a record, and reports whether that ended a frame from which a replay can go on.
// Where frame marks begin or cease, a replay that stops just short of the record cuts its frames otherwise.
func (r *run) takeResumable(rec *Record) bool {
	end, unmarked := r.cutter.End(), r.cutter.IsUnmarked()
	r.take(rec)
	return r.cutter.End() > end && r.cutter.IsUnmarked() == unmarked && r.cutter.Resumable(rec.Time)
}

func isGameEvent(r *Record) bool {
	return r.Kind == RecordIn && r.Message.Class == wire.ClassEvent
}

// resume plays a log up to a time from the last checkpoint before it. It gives
// false if the file has none that this client can use.
func (r *run) resume(l *Log, at time.Duration) bool {
	core, saves := r.client.(sim.Saver)
	codec, err := checkpointCodec()
	if !r.hello.Reference || !saves || err != nil || l.file == nil || l.file.seekable == nil {
		return false
	}
	file := l.file.seekable
	var c checkpoint
	if codec.Decode(acr.FindCheckpoint(file, file.Size(), at), &c) != nil ||
		c.revision != coreRevision || c.player != l.Header.Player || c.end > at || core.Restore(c.core) != nil {
		return false
	}
	r.restart(Options{}, span{unchecked: true, stop: true, until: at})
	r.requested, r.playing, r.steered = c.requested, c.playing, c.steered
	r.unseen = true // the restored state is yet to be reported
	r.cutter.Reset(r, c.end)
	if c.unmarked {
		r.cutter.Unmarked()
	}
	whole := true
	err = r.feed(func(yield func(*Record) error) error {
		return acr.ScanFrom(file, file.Size(), c.end+1, func(rec *Record, _ error) error {
			if len(c.numbers) > 0 && isGameEvent(rec) {
				rec.Message, c.numbers = rec.Message.Renumbered(c.numbers[0]), c.numbers[1:]
			}
			return yield(rec)
		}, func(gap.Problem) { whole = false })
	})
	return err == nil && whole
}
