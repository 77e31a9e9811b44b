package acr

import (
	"hash/crc32"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
)

// Checkpoints lie between the last chunk and the index, each in a skippable
// frame, and a table of them comes last. They are a cache: a reader needs none.
const (
	tagCheckpoint = "acrK"
	tagTable      = "acrT"

	tableEntrySize = 20
	// maxCheckpoint bounds one, packed or not.
	maxCheckpoint = 64 << 20
)

// Checkpoint adds data that stands for the log up to a time. It comes after the last record.
func (w *Writer) Checkpoint(at time.Duration, data []byte) error {
	if err := w.closeChunk(); err != nil {
		return err
	}
	encoder, err := sharedEncoder()
	if err != nil || len(data) > maxCheckpoint/2 {
		return err
	}
	frame := newFrame(tagCheckpoint, encoder.EncodeAll(data, nil))
	w.table = le.AppendUint32(le.AppendUint64(le.AppendUint64(w.table, uint64(at)), w.offset), uint32(len(frame)))
	return w.write(frame)
}

// tableFrame ends with its own length, like the index, so that both are found from the file's end.
func (w *Writer) tableFrame() []byte {
	if len(w.table) == 0 {
		return nil
	}
	return newFrame(tagTable, le.AppendUint32(w.table, uint32(len(w.table)+4+frameOverhead)))
}

// frameBefore returns the body of the frame that ends at end with its own length, and where it starts.
func frameBefore(file io.ReaderAt, end int64, tag string) (body []byte, start int64) {
	var tail [4 + crc32.Size]byte
	if n, _ := file.ReadAt(tail[:], max(end-int64(len(tail)), 0)); n < len(tail) {
		return nil, 0
	}
	length := int64(le.Uint32(tail[:]))
	if length > min(end, maxFrame) {
		return nil, 0
	}
	return frameAt(file, end-length, length, tag), end - length
}

// frameAt returns the body of a frame, or nil unless it is intact.
func frameAt(file io.ReaderAt, offset, length int64, tag string) []byte {
	frame := make([]byte, length)
	n, _ := file.ReadAt(frame, offset)
	body, _ := frameBody(frame[:n], tag)
	return body
}

// FindCheckpoint returns the data of the last checkpoint at or before a time, or nil if there is none intact.
func FindCheckpoint(file io.ReaderAt, size int64, at time.Duration) []byte {
	_, indexStart := frameBefore(file, size, tagIndex)
	table, _ := frameBefore(file, indexStart, tagTable)
	var offset, length int64
	for ; len(table) >= tableEntrySize && time.Duration(le.Uint64(table)) <= at; table = table[tableEntrySize:] {
		offset, length = int64(le.Uint64(table[8:])), int64(le.Uint32(table[16:]))
	}
	if length == 0 || length > min(size, maxCheckpoint) {
		return nil
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxCheckpoint))
	if err != nil {
		return nil
	}
	defer decoder.Close()
	data, err := decoder.DecodeAll(frameAt(file, offset, length, tagCheckpoint), nil)
	if err != nil {
		return nil
	}
	return data
}
