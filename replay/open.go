package replay

import (
	"fmt"
	"io"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/internal/acr"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/replay/internal/source"
	"github.com/acreplay/acreplay/replay/internal/textlog"
)

// OpenOptions chooses the traffic to take from a capture. Other logs ignore it.
type OpenOptions struct {
	// Ports lists the lower port of each server's pair. Without any, the usual
	// ports are tried, and then those that the traffic proves to be a server's.
	Ports []uint16
	// CaptureClient chooses among several clients, from 1. Without it such a
	// capture is an error that lists them.
	CaptureClient int
	// AllMessages keeps whole the messages that would become stubs, chat among
	// them. Those of the login and the account never are.
	AllMessages bool
	// AllClients opens a capture of several clients whole. Such a log is only for Compare, Split and Close.
	AllClients bool
	// Unkept decodes even a short capture anew for each scan, which saves memory when many are open.
	Unkept bool
}

// Open opens a text log, a binary log or a capture, told apart by content. The
// file may be compressed with gzip or zstd, or be the one log in a zip archive.
// The path "-" is standard input, which like any pipe is read to its end first.
//
// A capture loses its chat, account names and all else that a replay does not
// need. Errors start with the path. Open checks the header; faults further on
// come from Scan.
func Open(path string, o OpenOptions) (*Log, error) {
	name := path
	if path == "-" {
		name = "standard input"
	}
	data, release, err := source.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	l, err := openLog(name, data, o)
	if err != nil {
		if release != nil {
			_ = release()
		}
		return nil, err
	}
	l.file.bytes, l.file.close = data, release
	return l, nil
}

// Parse is Open for a file's contents, with the default options. It keeps data.
func Parse(name string, data []byte) (*Log, error) {
	return openLog(name, source.InMemory(data), OpenOptions{})
}

func openLog(name string, data *io.SectionReader, o OpenOptions) (*Log, error) {
	l := &Log{Name: name, mending: &mending{}}
	src, head, err := source.Unwrap(data)
	if err == nil {
		l.file = &logFile{source: src}
		err = l.identify(head, o)
	}
	if start := make([]byte, min(data.Size(), 12)); err == nil {
		_, _ = data.ReadAt(start, 0)
		if acr.Detect(start) {
			l.file.seekable = data
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l, nil
}

// identify chooses the log's reader, and reads its header.
func (l *Log) identify(head []byte, o OpenOptions) error {
	f := l.file
	if format, ok := container.Detect(head); ok && !acr.Detect(head) {
		l.Header.Unredacted = o.AllMessages
		return l.openCapture(format, o)
	}
	in, err := f.source.Open()
	if err != nil {
		return err
	}
	switch {
	case acr.Detect(head):
		r, err := acr.NewReader(in)
		if err != nil {
			return err
		}
		l.Header, f.format, f.read = r.Header, "acr", readBinaryLog
	case source.IsTextLog(head):
		r, err := textlog.NewReader(in)
		if err != nil {
			return err
		}
		l.Header, f.format, f.read = r.Header, "text log", readTextLog
	default:
		return source.NotALog(head)
	}
	return nil
}

func readBinaryLog(in io.Reader, s *scan) error {
	r, err := acr.NewReader(in)
	if err != nil {
		return err
	}
	return r.Scan(s.take, func(d gap.Problem) { s.add(&s.damaged, d) })
}

func readTextLog(in io.Reader, s *scan) error {
	r, err := textlog.NewReader(in)
	if err != nil {
		return err
	}
	err = r.Scan(s.take)
	if r.CutLine > 0 {
		s.note(true, "the file ends inside line %d: whatever followed %s s is lost", r.CutLine, textlog.Seconds(s.time))
	}
	return err
}
