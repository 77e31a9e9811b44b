package replay

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/internal/source"
	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// maxProblemsOfKind bounds how many problems of one kind are listed one by one.
const maxProblemsOfKind = 10

var errNilLog = errors.New("the log is nil: get one from replay.Open, replay.Parse or replay.NewLog, and check their error")

// Log is a header and records, in a file or in memory. It can be read any
// number of times, also concurrently.
type Log struct {
	// Name is how errors speak of the log: the path, for one that Open read.
	Name   string
	Header Header

	// records holds the log if file is nil.
	records  []Record
	problems []Problem
	// base, if set, is the log of which this one is a view, and edit gives the change for one scan. Without an edit, the view stops after end.
	base *Log
	end  time.Duration
	edit func() func(*Record)
	file *logFile
	// mending is nil for a log in memory.
	mending *mending
}

// Problem is damage that did not stop the reading or saving of a log. Its Text is a complete line without the
// log's name, Time is where in the log it lies, and Lost says that something is missing which could change a verdict.
type Problem = gap.Problem

// NewLog returns a log of the records, and keeps the slice. If one lacks what its Kind calls for, or its time falls, reading the log fails.
func NewLog(name string, h Header, records []Record) *Log {
	return &Log{Name: name, Header: h, records: records}
}

// Format names the format that the log was read from, such as "pcap", "text log"
// or "acr", whether compressed or not. For a log from NewLog it is "memory".
func (l *Log) Format() string {
	if l.base != nil {
		return l.base.Format()
	}
	if l.file == nil {
		return "memory"
	}
	return l.file.format
}

// Close releases the file behind the log, which must not be read afterwards.
// A log from Parse or NewLog needs no closing.
func (l *Log) Close() error {
	if l == nil || l.file == nil || l.file.close == nil {
		return nil
	}
	return l.file.close()
}

// Scan calls yield for each record, in bounded memory. The record is valid
// during the call, and its Message and Input for ever; none may be changed.
// An error from yield ends the scan and is returned as it is. Any other error
// starts with the log's name.
func (l *Log) Scan(yield func(*Record) error) ([]Problem, error) {
	if l == nil {
		return nil, errNilLog
	}
	if l.base != nil {
		return l.scanView(yield)
	}
	if l.file == nil {
		for i := range l.records {
			if err := record.Check(l.records, i); err != nil {
				return nil, fmt.Errorf("%s: record %d: %w", l.Name, i+1, err)
			}
			if err := yield(&l.records[i]); err != nil {
				return nil, err
			}
		}
		if l.problems == nil {
			return l.headerProblems(), nil
		}
		return l.problems, nil
	}
	s := scan{yield: yield}
	err := l.file.scan(&s)
	if err != nil && !s.stopped {
		err = fmt.Errorf("%s: %w", l.Name, err)
	}
	return slices.Concat(l.file.inherited, s.finish(), l.headerProblems()), err
}

// Records returns all the records in a new slice. With an error it returns
// those before the fault.
func (l *Log) Records() ([]Record, []Problem, error) {
	if l == nil {
		return nil, nil, errNilLog
	}
	records := make([]Record, 0, len(l.records))
	problems, err := l.Scan(func(r *Record) error {
		records = append(records, *r)
		return nil
	})
	return records, problems, err
}

// Kept returns a log that is decoded once and held in memory, for a caller who will read it many times.
// It returns l itself if that is long, or cannot be read to its end.
func (l *Log) Kept() *Log {
	const mostRecords, mostBytes = 100_000, 8 << 20
	kept, size := &Log{Name: l.Name, Header: l.Header, mending: &mending{}}, 0
	problems, err := l.Scan(func(r *Record) error {
		if r.Message != nil {
			size += r.Message.Len()
		}
		if len(kept.records) == mostRecords || size > mostBytes {
			return errStop
		}
		if len(kept.records) == cap(kept.records) {
			kept.records = slices.Grow(kept.records, len(kept.records)) // append alone would copy them five times over
		}
		kept.records = append(kept.records, *r)
		return nil
	})
	if err != nil {
		return l
	}
	kept.problems = problems
	return kept
}

// logFile is a log that is decoded anew on each scan, unless it is a short capture.
type logFile struct {
	format string
	source source.Source
	// bytes is what Open got of the file.
	bytes *io.SectionReader
	// seekable is the file, if it is a binary log that nothing wraps.
	seekable *io.SectionReader
	read     func(io.Reader, *scan) error
	// recall, if set, stands in for read with what has been decoded already.
	recall func(*scan) error
	close  func() error // nil if nothing is held
	// capture and clients are set in place of read, for a capture that is opened for all of several clients.
	capture *captureReader
	clients []capture.Client
	// inherited holds the problems of the capture that it was split from.
	inherited []Problem
}

func (f *logFile) scan(s *scan) error {
	if f.recall != nil {
		return f.recall(s)
	}
	in, err := f.source.Open()
	if err != nil {
		return err
	}
	err = f.read(in, s)
	switch {
	case in.Damage == nil || s.stopped:
	case err != nil:
		return fmt.Errorf("%w (%w)", err, in.Damage)
	default:
		s.note(true, "%v: what follows %s s is lost, and what precedes it is not verified", in.Damage, textlog.Seconds(s.time))
	}
	return err
}

// scan is one pass over a file. It hands records on and gathers the problems.
type scan struct {
	yield   func(*Record) error
	stopped bool // by an error from yield
	records int
	time    time.Duration

	problems                       []Problem
	undecodable, leftOver, damaged tally
}

// tally counts the problems of a kind, and sums up those beyond the limit.
type tally struct {
	count int
	rest  Problem
}

// take is a textlog.Yield.
func (s *scan) take(r *Record, flaw error) error {
	s.records++
	s.time = r.Time
	switch {
	case flaw == nil:
	case isLeftOver(flaw):
		s.add(&s.leftOver, Problem{Time: r.Time, Text: s.place() + flaw.Error(), Lost: false})
	default:
		s.add(&s.undecodable, Problem{Time: r.Time, Text: s.place() + flaw.Error() + "; the message has no effect", Lost: true})
	}
	err := s.yield(r)
	s.stopped = err != nil
	return err
}

// isLeftOver reports whether a message is whole in spite of its flaw.
func isLeftOver(flaw error) bool { return errors.Is(flaw, wire.ErrLeftOver) }

func (s *scan) place() string {
	return fmt.Sprintf("record %d at %s s: ", s.records, textlog.Seconds(s.time))
}

// note adds a problem that comes once, at the time reached.
func (s *scan) note(lost bool, format string, args ...any) {
	s.problems = append(s.problems, Problem{Time: s.time, Text: fmt.Sprintf(format, args...), Lost: lost})
}

func (s *scan) add(kind *tally, p Problem) {
	switch kind.count++; {
	case kind.count <= maxProblemsOfKind:
		s.problems = append(s.problems, p)
	case kind.count == maxProblemsOfKind+1:
		kind.rest = p
	default:
		kind.rest.Lost = kind.rest.Lost || p.Lost
	}
}

func (s *scan) finish() []Problem {
	s.sumUp(s.undecodable, "messages that do not decode")
	s.sumUp(s.leftOver, "messages with bytes left over")
	s.sumUp(s.damaged, "damaged places")
	return s.problems
}

func (s *scan) sumUp(kind tally, what string) {
	p := kind.rest
	switch more := kind.count - maxProblemsOfKind; {
	case more <= 0:
		return
	case more > 1:
		p.Text = fmt.Sprintf("%d more %s, from %s s on", more, what, textlog.Seconds(p.Time))
	}
	s.problems = append(s.problems, p)
}

// Meter starts measuring the log's scans. Call it before any is under way.
func (l *Log) Meter() *source.Meter {
	if l.base != nil {
		return l.base.Meter()
	}
	m := &source.Meter{}
	if l.file != nil {
		l.file.source.Measure(m)
	}
	return m
}
