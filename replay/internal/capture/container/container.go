// Package container reads the files that traffic is recorded in, and yields
// their UDP datagrams one at a time. It knows nothing of what they carry.
//
// The files are read here and not by pcapgo, because a capture must load
// whatever its snap length and original lengths claim, and a damaged one must
// be reported by byte offset without allocating the length it states.
package container

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"time"
)

const (
	maxRecordBytes = 1 << 20
	maxLineBytes   = 8 << 20
	maxInterfaces  = 4096
	maxWarnings    = 20
	bufferBytes    = 64 << 10

	// maxTime bounds times on both sides of zero, so that a difference of two
	// cannot overflow. As a Unix time it lies in 2116.
	maxTime time.Duration = 1<<62 - 1
)

// Direction is the way a datagram went, where the file states it.
type Direction uint8

// The directions. In is from server to client.
const (
	Unstated Direction = iota
	In
	Out
)

// Record is one UDP datagram or, in the DerethMessages format, one message.
type Record struct {
	Time      time.Duration // from an origin that the format chooses
	Direction Direction
	// Source and Destination are set when Direction is Unstated, and Server
	// otherwise.
	Source, Destination, Server netip.AddrPort
	Session                     uint16 // ACELog only
	BlobID                      uint64 // DerethMessages only: id word, then fragment sequence
	Frame                       int    // the record's number in the file, from 1
	Payload                     []byte
	// Numbered says that Session is set, Cut that the recorder kept only the payload's start, and Untimed that Time is the last record's.
	Numbered, Cut, Untimed bool
}

// Report says what Scan met besides the datagrams.
type Report struct {
	Frames   int      // whole records of any protocol
	Warnings []string // they name places and never quote the file
}

// Scan calls visit for each datagram in file order. The record and its payload
// are valid during the call only. A file that is cut or damaged gives warnings;
// an error comes from r, from visit, or from a file that is not of format f.
func Scan(r io.Reader, f Format, visit func(*Record) error) (Report, error) {
	s := &scanner{in: bufio.NewReaderSize(r, bufferBytes), visit: visit}
	var err error
	switch f {
	case Pcap:
		err = s.scanPcap()
	case Pcapng:
		err = s.scanPcapng()
	case Holtburger:
		err = s.scanHoltburger()
	case DerethDatagrams, DerethMessages:
		err = s.scanDereth(f)
	case ACELog:
		err = s.scanACELog()
	default:
		err = fmt.Errorf("%v is not a capture format", f)
	}
	if errors.Is(err, errEnd) {
		err = nil
	}
	if extra := s.warnings - maxWarnings; extra > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%d more warnings are not shown", extra))
	}
	return s.Report, err
}

// errEnd ends a scan that has read all it can, and has warned if need be.
var errEnd = errors.New("end of the capture")

type scanner struct {
	Report
	in    *bufio.Reader
	visit func(*Record) error

	offset int64 // of the next unread byte
	start  int64 // of the record or line being read
	line   int   // number of the line last read

	record       Record
	large        []byte // holds what does not fit the reader's buffer
	warnings     int
	unknownLinks map[uint16]bool
}

func (s *scanner) emit(record Record) error {
	s.record = record
	s.record.Frame = s.Frames
	return s.visit(&s.record)
}

func (s *scanner) warn(format string, args ...any) {
	if s.warnings++; s.warnings <= maxWarnings {
		s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
	}
}

// giveUp ends the scan at damage that hides where the next record starts.
func (s *scanner) giveUp(format string, args ...any) error {
	s.warn("record at byte %d is damaged: %s; the rest of the file is not read", s.start, fmt.Sprintf(format, args...))
	return errEnd
}

// begin starts a record by taking its first n bytes.
func (s *scanner) begin(n int) ([]byte, error) {
	s.start = s.offset
	return s.take(n)
}

// take returns the next n bytes, which are valid until the next read.
func (s *scanner) take(n int) (data []byte, err error) {
	if n <= bufferBytes {
		if data, err = s.in.Peek(n); err == nil {
			_, err = s.in.Discard(n)
		}
	} else {
		s.large = slices.Grow(s.large[:0], n)[:n]
		n, err = io.ReadFull(s.in, s.large)
		data = s.large[:n]
	}
	s.offset += int64(len(data))
	return data, s.readError(err)
}

func (s *scanner) skip(n int64) error {
	skipped, err := io.CopyN(io.Discard, s.in, n)
	s.offset += skipped
	return s.readError(err)
}

// readError turns the end of the input into errEnd. A decompressor reports a
// cut file as io.ErrUnexpectedEOF, which may fall between two records.
func (s *scanner) readError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) && s.offset == s.start:
		return errEnd
	case isEnd(err):
		s.warnCut(s.start)
		return errEnd
	}
	return fmt.Errorf("at byte %d: %w", s.offset, err)
}

func (s *scanner) warnCut(start int64) {
	s.warn("file ends inside the record at byte %d; the records before it are kept", start)
}

func isEnd(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
