package acr

import (
	"io"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/replay/record"
)

// index ends a log. Its totals tell a reader whether the last chunks are there.
type index struct {
	records uint64
	last    time.Duration
	entries []indexEntry
}

// indexEntry is a place where reading can start: a marker, and the log so far.
type indexEntry struct {
	offset uint64
	before uint64        // records in earlier chunks
	time   time.Duration // of the last of them
}

const (
	indexEntrySize = 24
	indexFixedSize = 20 // the totals, and the frame's length at its end
)

func (x *index) frame() []byte {
	b := le.AppendUint64(le.AppendUint64(nil, x.records), uint64(x.last))
	for _, e := range x.entries {
		b = le.AppendUint64(le.AppendUint64(le.AppendUint64(b, e.offset), e.before), uint64(e.time))
	}
	b = le.AppendUint32(b, uint32(len(b)+4+frameOverhead))
	return newFrame(tagIndex, b)
}

func parseIndex(body []byte) (x index, ok bool) {
	if len(body) < indexFixedSize || (len(body)-indexFixedSize)%indexEntrySize != 0 {
		return x, false
	}
	x.records, x.last = le.Uint64(body), time.Duration(le.Uint64(body[8:]))
	for b := body[16:]; len(b) >= indexEntrySize; b = b[indexEntrySize:] {
		x.entries = append(x.entries, indexEntry{le.Uint64(b), le.Uint64(b[8:]), time.Duration(le.Uint64(b[16:]))})
	}
	return x, true
}

// readIndex returns the index at a file's end, or an empty one.
func readIndex(file io.ReaderAt, size int64) index {
	body, _ := frameBefore(file, size, tagIndex)
	x, _ := parseIndex(body)
	return x
}

// ScanFrom is Scan for the records at or after a time. It goes there by the
// index; in a file without one it reads the markers on the way. Damage before
// that place may go unreported.
func ScanFrom(file io.ReaderAt, size int64, from time.Duration, yield textlog.Yield, damaged func(gap.Problem)) error {
	r, err := readerFrom(file, size, from)
	if err != nil {
		return err
	}
	return r.Scan(func(rec *record.Record, flaw error) error {
		if rec.Time < from {
			return nil
		}
		return yield(rec, flaw)
	}, damaged)
}

// Skim yields the records from about a time on, each without its payload but with the size of that. It passes over damage.
func Skim(file io.ReaderAt, size int64, from time.Duration, yield func(rec *record.Record, size int) error) error {
	r, err := readerFrom(file, size, from)
	if err != nil {
		return err
	}
	r.skims = true
	return r.Scan(func(rec *record.Record, _ error) error { return yield(rec, r.size) }, func(gap.Problem) {})
}

// readerFrom returns a reader whose first chunk is the first that reaches a time.
func readerFrom(file io.ReaderAt, size int64, from time.Duration) (*Reader, error) {
	r, err := NewReader(io.NewSectionReader(file, 0, size))
	if err != nil {
		return nil, err
	}
	for _, e := range readIndex(file, size).entries {
		if e.time < from && e.offset < uint64(size) {
			offset := int64(e.offset)
			r.in = window{src: io.NewSectionReader(file, offset, size-offset), offset: offset}
			r.records, r.time, r.skipped = e.before, e.time, 0
		}
	}
	r.from = from
	return r, nil
}
