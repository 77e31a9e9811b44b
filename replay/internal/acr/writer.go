package acr

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/replay/record"
)

// sharedEncoder is made on first use: its tables cost more than a small log does.
var sharedEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedDefault), zstd.WithEncoderCRC(true),
		zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(chunkTarget), zstd.WithLowerEncoderMem(true))
})

// Writer writes a binary log. The same records always give the same bytes.
type Writer struct {
	dst    io.Writer
	offset uint64

	marker  marker // of the open chunk
	context context
	chunk   []byte
	packed  []byte

	index index // its totals count the closed chunks
	// table lists the checkpoints.
	table  []byte
	chunks int
	stride int // the index lists every stride-th chunk
}

// NewWriter starts a log with its header.
func NewWriter(dst io.Writer, h record.Header) (*Writer, error) {
	header, err := textlog.MarshalHeader(h)
	if err != nil {
		return nil, err
	}
	w := &Writer{dst: dst, stride: 1}
	return w, w.write(newFrame(tagHeader, append(le.AppendUint32(nil, version), header...)))
}

// Write adds a record. It refuses one that could not be read back.
func (w *Writer) Write(r *record.Record) error {
	var payload []byte
	err := textlog.Check(r, w.marker.Last)
	if err == nil {
		payload, err = payloadOf(r)
	}
	if err != nil {
		return fmt.Errorf("record %d: %w", w.index.records+uint64(w.marker.Records)+1, err)
	}
	if w.marker.Records == 0 {
		w.marker.First, w.context = r.Time, context{time: r.Time}
	}
	w.chunk = w.context.appendRecord(w.chunk, r, payload)
	w.marker.Last = r.Time
	w.marker.Records++
	if len(w.chunk) >= chunkTarget {
		return w.closeChunk()
	}
	return nil
}

// Close writes the last chunk and the index. It does not close the destination.
func (w *Writer) Close() error {
	if err := w.closeChunk(); err != nil {
		return err
	}
	return w.write(append(w.tableFrame(), w.index.frame()...))
}

// closeChunk writes the open chunk, if that has any records.
func (w *Writer) closeChunk() error {
	if w.marker.Records == 0 {
		return nil
	}
	encoder, err := sharedEncoder()
	if err != nil {
		return err
	}
	w.packed = pad(encoder.EncodeAll(w.chunk, w.packed[:0]), len(w.chunk))
	m := w.marker
	m.Before = w.index.records
	m.Size, m.Packed, m.Checksum = uint32(len(w.chunk)), uint32(len(w.packed)), crc32.ChecksumIEEE(w.packed)
	w.listChunk()
	w.index.records, w.index.last = m.Before+uint64(m.Records), m.Last
	w.chunk, w.marker.Records = w.chunk[:0], 0
	body, _ := binary.Append(nil, le, m) // a marker holds only numbers
	if err := w.write(newFrame(tagMarker, body)); err != nil {
		return err
	}
	return w.write(w.packed)
}

// pad keeps a chunk of very dull records within maxRatio, with a frame that zstd skips.
func pad(packed []byte, size int) []byte {
	lacking := (size+maxRatio-1)/maxRatio - len(packed)
	if lacking <= 0 {
		return packed
	}
	packed = le.AppendUint32(le.AppendUint32(packed, skippableMagic), uint32(lacking))
	return append(packed, make([]byte, lacking)...)
}

// listChunk enters the chunk about to be written. A full index drops every second entry.
func (w *Writer) listChunk() {
	x := &w.index
	if len(x.entries) == maxIndexEntries {
		for i := range maxIndexEntries / 2 {
			x.entries[i] = x.entries[2*i]
		}
		x.entries, w.stride = x.entries[:maxIndexEntries/2], w.stride*2
	}
	if w.chunks%w.stride == 0 {
		x.entries = append(x.entries, indexEntry{offset: w.offset, before: x.records, time: x.last})
	}
	w.chunks++
}

func (w *Writer) write(b []byte) error {
	n, err := w.dst.Write(b)
	w.offset += uint64(n)
	return err
}
