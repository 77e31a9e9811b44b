package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/acreplay/acreplay/replay/internal/acr"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/internal/textlog"
)

// maxHeldBytes is the size up to which a file is read at once and closed, so
// that a corpus of small logs holds no file open.
const maxHeldBytes = 4 << 20

// maxSpooledBytes bounds the copy of a pipe, so that an endless one fills no disk.
const maxSpooledBytes int64 = 2 << 30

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
	data, release, err := openBytes(path)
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
	l.file.close = release
	return l, nil
}

// Parse is Open for a file's contents, with the default options. It keeps data.
func Parse(name string, data []byte) (*Log, error) {
	return openLog(name, inMemory(data), OpenOptions{})
}

func inMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// openBytes returns a file's bytes in a form that can be read again, and a
// function that releases them if there is a need.
func openBytes(path string) (data *io.SectionReader, release func() error, err error) {
	if path == "-" {
		return spool(os.Stdin)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, withoutPath(err)
	}
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() && info.Size() > maxHeldBytes {
		return io.NewSectionReader(f, 0, info.Size()), sync.OnceValue(f.Close), nil
	}
	defer func() { _ = f.Close() }()
	switch {
	case err != nil:
		return nil, nil, withoutPath(err)
	case info.IsDir():
		return nil, nil, errors.New("is a directory: name a log in it")
	}
	return spool(f)
}

// spool reads a stream to its end, into memory or else a temporary file.
func spool(src io.Reader) (data *io.SectionReader, release func() error, err error) {
	head, err := io.ReadAll(io.LimitReader(src, maxHeldBytes+1))
	if err != nil {
		return nil, nil, withoutPath(err)
	}
	if len(head) <= maxHeldBytes {
		return inMemory(head), nil, nil
	}
	// An endless stream of something else must not fill the disk.
	if !mayBeLog(head[:headBytes]) && findPacketHeading(bytes.NewReader(head)) == nil {
		return nil, nil, notALog(head[:headBytes])
	}
	temp, err := os.CreateTemp("", "acreplay-*")
	if err != nil {
		return nil, nil, fmt.Errorf("keep a copy to read again: %w", err)
	}
	// A capture can hold a password. Where an open file can lose its name, not
	// even a killed process leaves the copy behind.
	unlinked := os.Remove(temp.Name()) == nil
	release = sync.OnceValue(func() error {
		if unlinked {
			return temp.Close()
		}
		return errors.Join(temp.Close(), os.Remove(temp.Name()))
	})
	size, err := io.Copy(temp, io.LimitReader(io.MultiReader(bytes.NewReader(head), src), maxSpooledBytes+1))
	if size > maxSpooledBytes {
		err = fmt.Errorf("a pipe exceeds the limit of %d GiB: save it and name the file", maxSpooledBytes>>30)
	}
	if err != nil {
		_ = release()
		return nil, nil, fmt.Errorf("keep a copy to read again: %w", err)
	}
	return io.NewSectionReader(temp, 0, size), release, nil
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func openLog(name string, data *io.SectionReader, o OpenOptions) (*Log, error) {
	l := &Log{Name: name}
	src, head, err := unwrapFile(data)
	if err == nil {
		l.file = &logFile{source: src}
		err = l.identify(head, o)
	}
	if start := make([]byte, min(data.Size(), 12)); err == nil {
		if _, _ = data.ReadAt(start, 0); acr.Detect(start) {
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
	if format, ok := capture.Detect(head); ok && !acr.Detect(head) {
		l.Header.Unredacted = o.AllMessages
		return f.openCapture(format, o)
	}
	in, err := f.source.open()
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
	case isTextLog(head):
		r, err := textlog.NewReader(in)
		if err != nil {
			return err
		}
		l.Header, f.format, f.read = r.Header, "text log", readTextLog
	default:
		return notALog(head)
	}
	return nil
}

func readBinaryLog(in io.Reader, s *scan) error {
	r, err := acr.NewReader(in)
	if err != nil {
		return err
	}
	return r.Scan(s.take, func(d acr.Damage) { s.add(&s.damaged, Problem(d)) })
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
