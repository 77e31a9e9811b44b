package fuzztest

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const (
	// seedBytes is the length of the start of a tape, from which every choice follows.
	seedBytes = 8
	// drawnMax bounds the tapes that rapid draws, and so the time that it spends shrinking one.
	drawnMax = 32
)

var tapes = rapid.SliceOfN(rapid.Byte(), seedBytes, drawnMax)

// Session is a generated log, with all that its verdict needs.
type Session struct {
	Log *replay.Log
	// Bytes are what it was made from; FromBytes makes it again.
	Bytes []byte
}

// GoString is how rapid logs a draw: without the records, which would fill pages.
func (s Session) GoString() string {
	return fmt.Sprintf("%s session of %#v", s.Log.Header.Order, s.Bytes)
}

// Sessions returns a generator of sessions, which draws the bytes for FromBytes.
// rapid replays and shortens those; to make the session itself small, use fuzz.Shrink.
func Sessions(hello sim.Hello, orders ...replay.Order) *rapid.Generator[Session] {
	return rapid.Map(tapes, func(data []byte) Session { return FromBytes(data, hello, orders...) })
}

// FromBytes makes a session of any bytes, for a client with this hello. The
// first eight seed it, and each further byte that is not 0 changes one choice.
// Its class is one of orders: by default wire and, unless the client sorts
// packets, loss.
func FromBytes(data []byte, hello sim.Hello, orders ...replay.Order) Session {
	orders, _ = order.Classes(orders, hello) // Suite reports a class that is unknown
	split := min(len(data), seedBytes)
	source := &tape{seeded: rand.NewChaCha8(sha256.Sum256(data[:split])), changes: data[split:]}
	class := orders[source.Uint64()%uint64(len(orders))]
	return Session{Log: fuzz.Session(source, hello, class), Bytes: slices.Clone(data)}
}

// tape is a seeded source whose first values are changed by a byte each, so
// that a fuzzer's small mutation leaves the session as it was up to that choice.
type tape struct {
	seeded  rand.Source
	changes []byte
}

func (t *tape) Uint64() uint64 {
	// A choice may read any of a value's bits, so the byte is spread over all.
	const spread = 0x9E3779B97F4A7C15
	value := t.seeded.Uint64()
	if len(t.changes) > 0 {
		value, t.changes = value^uint64(t.changes[0])*spread, t.changes[1:]
	}
	return value
}
