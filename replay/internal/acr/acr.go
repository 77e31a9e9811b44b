// Package acr reads and writes the binary log, a series of zstd frames:
//
//	header  (marker  chunk)...  [checkpoint...  table]  index
//
// A chunk is an ordinary zstd frame of records. The others are skippable
// frames, each with a checksum. A marker describes its chunk fully, so a reader
// that meets damage looks for the next marker, and knows from it what was lost.
// The layout of every part is in docs/reference/binary-log.md.
package acr

import (
	"encoding/binary"
	"hash/crc32"
	"time"

	"github.com/acreplay/acreplay/replay/internal/textlog"
)

const (
	version = 1

	// zstd has sixteen magic numbers for skippable frames, and ours is one.
	skippableMagic, skippableMask = 0x184D2A50, 0xFFFFFFF0
	frameMagic                    = "\x5A\x2A\x4D\x18"

	tagHeader = "acrH"
	tagMarker = "acrC"
	tagIndex  = "acrI"

	framePrefix   = 12 // magic, length and tag
	frameOverhead = framePrefix + crc32.Size

	// chunkTarget is the size of records at which a chunk is closed: large
	// enough to compress well, small enough that damage costs little.
	chunkTarget = 256 << 10
	// maxChunk bounds a chunk, compressed or not, and so a reader's memory.
	maxChunk = 4 << 20
	// maxRatio bounds what a chunk unpacks to for each of its bytes, and so a reader's time.
	maxRatio = 200
	// maxFrame bounds the header and the index.
	maxFrame = textlog.MaxJSON + 64
	// maxIndexEntries bounds the index; a longer log lists fewer of its chunks.
	maxIndexEntries = 4096
)

var le = binary.LittleEndian

// Detect reports whether a file that starts with head is a binary log. Either
// of the header's two signs will do, so that damage to one hides nothing.
func Detect(head []byte) bool {
	if len(head) < framePrefix {
		return len(head) >= len(frameMagic) && string(head[:4]) == frameMagic
	}
	return string(head[:4]) == frameMagic || string(head[8:12]) == tagHeader
}

// newFrame returns one of our skippable frames.
func newFrame(tag string, body []byte) []byte {
	b := le.AppendUint32([]byte(frameMagic), uint32(len(tag)+len(body)+crc32.Size))
	b = append(append(b, tag...), body...)
	return le.AppendUint32(b, crc32.ChecksumIEEE(b))
}

// frameBody returns the body of a whole frame, if that is intact and has the tag.
func frameBody(frame []byte, tag string) (body []byte, ok bool) {
	end := len(frame) - crc32.Size
	if end < framePrefix || string(frame[:4]) != frameMagic || string(frame[8:12]) != tag ||
		le.Uint32(frame[end:]) != crc32.ChecksumIEEE(frame[:end]) {
		return nil, false
	}
	return frame[framePrefix:end], true
}

// marker describes the chunk that follows it. Its fields are stored in this order.
type marker struct {
	Before      uint64 // records in earlier chunks
	First, Last time.Duration
	Records     uint32
	Size        uint32 // of the records
	Packed      uint32 // size of the zstd frame
	Checksum    uint32 // of the zstd frame, which has bits that its own does not cover
}

const markerSize = 40
