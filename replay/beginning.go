package replay

import (
	"errors"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/internal/acr"
	"github.com/acreplay/acreplay/sim"
)

// longRest is how many bytes of messages make the rest of a log long, even if they are no more than lookAhead records.
const longRest = 1 << 20

// Beginning returns a view of a long log's first records, which plays up to a time just as the whole log does, and saves
// reading the rest. It returns l itself if that is short or lacks something early on, since only the rest can mend that.
// player is as in Options.
func (l *Log) Beginning(until time.Duration, player sim.GUID) *Log {
	if l == nil || l.file == nil || l.file.recall != nil || l.mending.isDone() {
		return l
	}
	// By then a message that is missing has shown itself to be so.
	end := until + gap.Operation
	if end < until || slices.ContainsFunc(l.Header.Gaps, func(g gap.Gap) bool { return g.From <= end+gap.Operation }) || !l.goesOnUnmarked(until, end) {
		return l
	}
	head := &Log{Name: l.Name, Header: l.Header, base: l, end: end, mending: &mending{}}
	if repairs, err := head.repairs(player); err != nil || repairs.Player == 0 || !repairs.IsNone() || len(repairs.Gaps) > 0 {
		return l
	}
	return head
}

// goesOnUnmarked reports whether a long rest follows end, in which no frame mark has a say in the frames up to until.
func (l *Log) goesOnUnmarked(until, end time.Duration) bool {
	records, size, isMarked, isMarkedLate := 0, 0, false, false
	look := func(r *Record, length int) error {
		switch {
		case r.Time <= until:
		case r.Time <= end:
			isMarked = isMarked || r.Kind == RecordFrame
		default:
			records, size, isMarkedLate = records+1, size+length, r.Kind == RecordFrame && !isMarked
		}
		if isMarkedLate || records > lookAhead {
			return errStop
		}
		return nil
	}
	var err error
	if file := l.file.seekable; file != nil {
		err = acr.Skim(file, file.Size(), until, look)
	} else {
		_, err = l.Scan(func(r *Record) error { return look(r, 0) })
	}
	return (err == nil || errors.Is(err, errStop)) && !isMarkedLate && (records > lookAhead || size > longRest)
}

// scanView is Scan for a view of another log.
func (l *Log) scanView(yield func(*Record) error) ([]Problem, error) {
	if l.edit != nil {
		edit := l.edit()
		var edited Record
		return l.base.Scan(func(r *Record) error {
			edited = *r
			edit(&edited)
			return yield(&edited)
		})
	}
	hasEnded := false
	problems, err := l.base.Scan(func(r *Record) error {
		if hasEnded = r.Time > l.end; hasEnded {
			return errStop
		}
		return yield(r)
	})
	if hasEnded {
		err = nil
	}
	return problems, err
}
