package acr

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/replay/record"
)

// sharedDecoder never writes beyond the room that it is given, whatever a chunk claims.
var sharedDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxChunk), zstd.WithDecodeAllCapLimit(true))
})

// Reader reads a binary log, once. Bytes that fail their checksum are reported as damage.
// Bytes that pass it and still make no sense were written so, and are an error.
type Reader struct {
	// Header is empty if it is damaged, which Scan reports.
	Header record.Header

	in         window
	headerLost bool
	records    uint64        // accounted for so far, as read or as lost
	time       time.Duration // of the last of them
	skipped    int64         // damaged bytes passed since then
	from       time.Duration // chunks that end before it are not unpacked
	skims      bool          // no payload is decoded
	size       int           // of the last payload
	damaged    func(gap.Problem)
}

// NewReader reads the header.
func NewReader(src io.Reader) (*Reader, error) {
	r := &Reader{in: window{src: src}}
	body, ok := r.peekFrame(tagHeader)
	if !ok || len(body) < 4 {
		r.headerLost = true
		r.skipDamage()
		r.skipped = 0
		if err := r.in.failure(); err != nil {
			return nil, err
		}
		if len(r.in.peek(1)) == 0 {
			return nil, errors.New("the log is cut or damaged in its header, and nothing readable follows")
		}
		return r, nil
	}
	if v := le.Uint32(body); v > version {
		return nil, fmt.Errorf("the log has version %d, and this acreplay reads up to %d: use a newer one", v, version)
	}
	var err error
	if r.Header, err = textlog.UnmarshalHeader(body[4:]); err != nil {
		return nil, err
	}
	r.in.pass(int64(len(body) + frameOverhead))
	return r, nil
}

// peekFrame returns the body of the next frame, if that is intact and has the tag.
func (r *Reader) peekFrame(tag string) (body []byte, ok bool) {
	p := r.in.peek(framePrefix)
	if len(p) < framePrefix || string(p[8:]) != tag || le.Uint32(p[4:]) > maxFrame {
		return nil, false
	}
	return frameBody(r.in.peek(8+int(le.Uint32(p[4:]))), tag)
}

// Scan yields the records of every intact chunk, and reports the rest to
// damaged. An error from yield ends it and is returned as it is.
func (r *Reader) Scan(yield textlog.Yield, damaged func(gap.Problem)) error {
	r.damaged = damaged
	if r.headerLost {
		r.report(true, "the header, before 0 s, is damaged: the log's title and settings are lost")
	}
	for len(r.in.peek(1)) > 0 {
		if body, ok := r.peekFrame(tagMarker); ok && len(body) == markerSize {
			var m marker
			_, _ = binary.Decode(body, le, &m) // its size was checked
			if err := r.readChunk(m, yield); err != nil {
				return err
			}
			continue
		}
		body, _ := r.peekFrame(tagIndex)
		if x, ok := parseIndex(body); ok {
			r.in.pass(int64(len(body) + frameOverhead))
			r.catchUp(x.records, x.last)
			r.readTail()
			return r.in.failure()
		}
		if !r.skipForeignFrame() {
			r.skipDamage()
		}
	}
	if err := r.in.failure(); err != nil {
		return err
	}
	r.report(true, "the file is cut or damaged at its end: whatever followed record %d at %s s is lost",
		r.records, textlog.Seconds(r.time))
	return nil
}

// skipForeignFrame passes a skippable frame that this version does not know.
func (r *Reader) skipForeignFrame() bool {
	p := r.in.peek(framePrefix)
	if len(p) < 8 || le.Uint32(p)&skippableMask != skippableMagic {
		return false
	}
	// Amid damage a magic number may be chance, and its length is not to be trusted.
	if tag := string(p[8:]); r.skipped > 0 || tag == tagHeader || tag == tagMarker || tag == tagIndex {
		return false
	}
	start := r.in.offset
	if !r.in.pass(8 + int64(le.Uint32(p[4:]))) {
		r.skipped = r.in.offset - start
	}
	return true
}

// skipDamage moves to the next place where one of our frames may start.
func (r *Reader) skipDamage() {
	start := r.in.offset
	r.in.pass(1)
	r.in.seek(frameMagic)
	r.skipped += r.in.offset - start
}

func (r *Reader) readTail() {
	for len(r.in.peek(1)) > 0 {
		if start := r.in.offset; !r.skipForeignFrame() || r.skipped > 0 {
			r.report(true, "the log ends at %s s, and what follows from byte %d is not read", textlog.Seconds(r.time), start)
			return
		}
	}
}

// catchUp reports the gap, if any, up to a place with so many records before it.
func (r *Reader) catchUp(records uint64, until time.Duration) {
	switch {
	case records > r.records:
		r.report(true, "the file is damaged before byte %d: records %d to %d, between %s s and %s s, are lost",
			r.in.offset, r.records+1, records, textlog.Seconds(r.time), textlog.Seconds(until))
	case records < r.records:
		r.report(true, "the index counts %d records where the file has %d up to %s s: parts of two logs are mixed",
			records, r.records, textlog.Seconds(r.time))
	case r.skipped > 0:
		r.report(false, "%d stray bytes after %s s were skipped; no record is lost", r.skipped, textlog.Seconds(r.time))
	}
	r.skipped = 0
}

func (r *Reader) report(lost bool, format string, args ...any) {
	r.damaged(gap.Problem{Time: r.time, Text: fmt.Sprintf(format, args...), Lost: lost})
}

func (r *Reader) readChunk(m marker, yield textlog.Yield) error {
	const markerFrame = markerSize + frameOverhead
	start := r.in.offset
	if size := max(m.Size, m.Packed); size > maxChunk {
		return fmt.Errorf("chunk at byte %d: its %d bytes exceed the limit of %d", start, size, maxChunk)
	}
	if m.Size > maxRatio*m.Packed {
		return fmt.Errorf("chunk at byte %d: it unpacks to more than the limit of %d times its size", start, maxRatio)
	}
	packed := r.in.peek(markerFrame + int(m.Packed))[markerFrame:]
	if len(packed) < int(m.Packed) || crc32.ChecksumIEEE(packed) != m.Checksum ||
		m.Before < r.records || m.First < r.time {
		r.skipDamage()
		return nil
	}
	r.catchUp(m.Before, m.First)
	if m.Last >= r.from {
		data, err := unpack(packed, m)
		if err != nil {
			return fmt.Errorf("chunk at byte %d: %w", start, err)
		}
		if err := r.scanChunk(data, m, start, yield); err != nil {
			return err
		}
	}
	r.in.pass(markerFrame + int64(m.Packed))
	r.records, r.time = m.Before+uint64(m.Records), m.Last
	return nil
}

func unpack(packed []byte, m marker) ([]byte, error) {
	decoder, err := sharedDecoder()
	if err != nil {
		return nil, err
	}
	// The buffer is new each time because messages keep their part of it.
	data, err := decoder.DecodeAll(packed, make([]byte, 0, m.Size))
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded) {
		return nil, fmt.Errorf("it unpacks to more than the %d bytes that it declares", m.Size)
	}
	return data, err
}

func (r *Reader) scanChunk(data []byte, m marker, start int64, yield textlog.Yield) error {
	c := chunkReader{context: context{time: m.First}, data: data, skims: r.skims}
	var rec record.Record
	for i := range uint64(m.Records) {
		if err := c.next(&rec); err != nil {
			return fmt.Errorf("chunk at byte %d: record %d: %w", start, m.Before+i+1, err)
		}
		r.size = c.size
		if err := yield(&rec, c.flaw); err != nil {
			return err
		}
	}
	if len(c.data) > 0 || c.time != m.Last {
		return fmt.Errorf("chunk at byte %d: its records do not match its marker", start)
	}
	return nil
}
