// Package snapshot saves, restores and hashes plain data, unexported fields included.
//
//	codec, err := snapshot.New[World]()
//	data := codec.Append(nil, &world)
//	err = codec.Decode(data, &other)
//
// Plain data is numbers, booleans, strings, arrays, slices, structs, pointers
// and *wire.Message. A field of any other type must be tagged `snapshot:"-"`,
// which leaves it out of the data and untouched by decoding.
//
// A value must own what it points to, spare slice capacity included, because
// decoding writes there. Only messages, which never change, may be shared. An
// empty slice and a nil one are the same.
package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"unsafe"
)

// The data is the layout's fingerprint, the value, and a checksum of both.
const (
	fingerprintBytes = 8
	checksumBytes    = 4
)

// Codec encodes values of one type. It is safe for concurrent use.
type Codec[T any] struct {
	plan        *plan
	fingerprint uint64
}

// New returns the codec for T, or an error that names a field that is not plain data.
func New[T any]() (*Codec[T], error) {
	var c compiler
	p, err := c.compile(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	// Numbers are copied as they lie in memory, so byte order is part of the layout.
	return &Codec[T]{p, mixBytes(0, binary.NativeEndian.AppendUint16(c.layout, 1))}, nil
}

// Append appends v's encoding to dst. Equal values give equal bytes.
func (c *Codec[T]) Append(dst []byte, v *T) []byte {
	start := len(dst)
	dst = c.plan.encode(binary.LittleEndian.AppendUint64(dst, c.fingerprint), unsafe.Pointer(v))
	return binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// Decode overwrites v, reusing its buffers, and keeps no part of data. Data
// that is damaged, cut short or of another layout is refused before v is
// touched. Malformed data with a forged checksum may leave v half written; it
// cannot ask for more memory than a fixed multiple of its own length.
func (c *Codec[T]) Decode(data []byte, v *T) error {
	end := len(data) - checksumBytes
	switch {
	case end < fingerprintBytes:
		return fmt.Errorf("snapshot of %d bytes is cut short", len(data))
	case binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]):
		return errors.New("snapshot is damaged or cut short: its checksum is wrong")
	case binary.LittleEndian.Uint64(data) != c.fingerprint:
		return fmt.Errorf("snapshot is from another version: layout %016x, want %016x", binary.LittleEndian.Uint64(data), c.fingerprint)
	}
	d := decoder{data[fingerprintBytes:end]}
	err := d.value(c.plan, unsafe.Pointer(v))
	if err == nil && len(d.rest) > 0 {
		err = errors.New("bytes left over")
	}
	if err != nil {
		return fmt.Errorf("snapshot at byte %d: %w", end-len(d.rest), err)
	}
	return nil
}
