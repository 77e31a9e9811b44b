package acr

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// The bits of a record's flags.
const (
	hasDelay = 1 << iota
	hasID
	hasOp
	hasEmission
	isEphemeral
	isRepeat
	isAssumed
	knownFlags = 1<<iota - 1
)

// context is what a record is stored relative to. Each chunk starts it afresh.
type context struct {
	time time.Duration
	// Each direction counts its packets apart, so differences stay small.
	in, out record.Emission
}

func (c *context) emission(kind record.Kind) *record.Emission {
	if kind == record.Out {
		return &c.out
	}
	return &c.in
}

func flagIf(set bool, flag uint64) uint64 {
	if set {
		return flag
	}
	return 0
}

func payloadOf(r *record.Record) ([]byte, error) {
	if !textlog.IsMessage(r.Kind) {
		return textlog.MarshalPayload(r)
	}
	data := r.Message.Bytes()
	return data, textlog.CheckMessage(data)
}

func (c *context) appendRecord(b []byte, r *record.Record, payload []byte) []byte {
	e := r.Emission
	flags := flagIf(r.Delay != 0, hasDelay) | flagIf(r.ID != 0, hasID) | flagIf(r.Op != 0, hasOp) |
		flagIf(e != record.Emission{}, hasEmission) | flagIf(e.Ephemeral, isEphemeral) |
		flagIf(r.Repeat, isRepeat) | flagIf(r.Assumed, isAssumed)
	b = binary.AppendUvarint(b, uint64(r.Kind))
	b = binary.AppendUvarint(b, flags)
	b = binary.AppendUvarint(b, uint64(r.Time-c.time))
	c.time = r.Time
	if flags&hasDelay != 0 {
		b = binary.AppendVarint(b, int64(r.Delay))
	}
	if flags&hasID != 0 {
		b = binary.AppendUvarint(b, uint64(r.ID))
	}
	if flags&hasOp != 0 {
		b = binary.AppendUvarint(b, uint64(r.Op))
	}
	if flags&hasEmission != 0 {
		last := c.emission(r.Kind)
		b = binary.AppendUvarint(b, uint64(e.Stream))
		b = binary.AppendVarint(b, int64(int32(e.Packet-last.Packet)))
		b = binary.AppendVarint(b, int64(int32(e.Fragment-last.Fragment)))
		*last = e
	}
	return append(binary.AppendUvarint(b, uint64(len(payload))), payload...)
}

// chunkReader takes records off a decompressed chunk. Their messages share its bytes.
type chunkReader struct {
	context
	data []byte
	bad  bool // a number was cut or out of range
	flaw error
	// skims says that payloads are passed undecoded. size is that of the last.
	skims bool
	size  int
}

func (c *chunkReader) unsigned(limit uint64) uint64 {
	v, n := binary.Uvarint(c.data)
	if n <= 0 || v > limit {
		c.bad = true
		return 0
	}
	c.data = c.data[n:]
	return v
}

func (c *chunkReader) signed() int64 {
	v := c.unsigned(math.MaxUint64)
	return int64(v>>1) ^ -int64(v&1)
}

func (c *chunkReader) next(r *record.Record) error {
	*r, c.flaw = record.Record{Kind: record.Kind(c.unsigned(math.MaxUint8))}, nil
	flags := c.unsigned(math.MaxUint64)
	if flags&^knownFlags != 0 {
		return fmt.Errorf("unknown flags %#x: a newer acreplay may read them", flags&^knownFlags)
	}
	before := c.time
	c.readAttributes(r, flags)
	size := c.unsigned(textlog.MaxJSON)
	if c.bad || size > uint64(len(c.data)) {
		return errors.New("the record is malformed")
	}
	payload := c.data[:size:size]
	if c.data, c.size = c.data[size:], len(payload); c.skims {
		return nil
	}
	var err error
	switch r.Kind {
	case record.In:
		r.Message, c.flaw = wire.Decode(wire.In, payload)
		err = textlog.CheckMessage(payload)
	case record.Out:
		r.Message, c.flaw = wire.Decode(wire.Out, payload)
		err = textlog.CheckMessage(payload)
	default:
		err = textlog.UnmarshalPayload(r, payload)
	}
	if err != nil {
		return err
	}
	return textlog.Check(r, before)
}

func (c *chunkReader) readAttributes(r *record.Record, flags uint64) {
	c.time += time.Duration(c.unsigned(uint64(textlog.MaxTime)))
	r.Time, r.Repeat, r.Assumed = c.time, flags&isRepeat != 0, flags&isAssumed != 0
	if flags&hasDelay != 0 {
		r.Delay = time.Duration(c.signed())
	}
	if flags&hasID != 0 {
		r.ID = uint32(c.unsigned(math.MaxUint32))
	}
	if flags&hasOp != 0 {
		r.Op = uint32(c.unsigned(math.MaxUint32))
	}
	if flags&hasEmission != 0 {
		e := c.emission(r.Kind)
		e.Stream = uint32(c.unsigned(math.MaxUint32))
		e.Packet += uint32(c.signed())
		e.Fragment += uint32(c.signed())
		e.Ephemeral = flags&isEphemeral != 0
		r.Emission = *e
	}
}
