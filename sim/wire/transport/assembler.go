package transport

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/acreplay/acreplay/internal/recent"
)

const (
	// takenBlocks counts runs of 64 packet sequences. Sequences are dense, so
	// this is millions of packets.
	takenBlocks = 1 << 16
	// RepeatWindow is how many messages back a repeat is recognised. Retail
	// repeats one within minutes, which is a few thousand messages.
	RepeatWindow = 1 << 16
)

// Stream is one direction of one connection.
type Stream struct {
	id       uint32
	outbound bool
}

// Message is a whole message. Its data is valid as long as the datagram that
// completed it.
type Message struct {
	Sequence, ID uint32
	Data         []byte
}

// Assembler joins fragments into messages. All its streams share one bounded
// memory, from which the entries of a stream that has ended age out.
type Assembler struct {
	streams  uint32
	taken    recent.Map[takenKey, uint64]
	seen     recent.Map[uint64, struct{}] // by the hash of a seenKey, which takes half the memory
	seed     maphash.Seed
	partials partials
	complete []Message
}

type takenKey struct{ stream, block uint32 }

type seenKey struct {
	stream, sequence, id, length uint32
	sum                          uint64
}

// Outcome is what one packet did.
type Outcome struct {
	Duplicate bool      // the stream had taken its sequence, so it did nothing
	Messages  []Message // in arrival order; valid until the next Take
	// Unfinished is the change in the number of messages that lack a piece.
	Unfinished int
}

// NewAssembler returns an Assembler without streams.
func NewAssembler() *Assembler {
	a := &Assembler{seed: maphash.MakeSeed()}
	a.taken.Limit, a.seen.Limit = takenBlocks, RepeatWindow
	return a
}

// Open starts a stream.
func (a *Assembler) Open(outbound bool) Stream {
	a.streams++
	return Stream{a.streams, outbound}
}

// Take adds a packet that has fragments to a stream.
func (a *Assembler) Take(s Stream, p *Packet) Outcome {
	key, bit := takenKey{s.id, p.Sequence / 64}, uint64(1)<<(p.Sequence%64)
	block, _ := a.taken.Get(key)
	if block&bit != 0 {
		return Outcome{Duplicate: true}
	}
	a.taken.Set(key, block|bit)

	var outcome Outcome
	clear(a.complete)
	a.complete = a.complete[:0]
	for _, f := range p.Fragments {
		data := f.Data
		if f.Count > 1 {
			var first, last bool
			if data, first, last = a.partials.add(s.id, f); first {
				outcome.Unfinished++
			}
			if !last {
				continue
			}
			outcome.Unfinished--
		}
		a.complete = append(a.complete, Message{f.Sequence, f.ID, data})
	}
	if s.outbound {
		// The client packs messages out of order, and the server sorts them.
		slices.SortStableFunc(a.complete, func(x, y Message) int { return cmp.Compare(x.Sequence, y.Sequence) })
	}
	outcome.Messages = a.complete
	return outcome
}

// Repeat remembers a message, and reports whether its stream has lately had
// one with the same sequence, id and bytes.
func (a *Assembler) Repeat(s Stream, m Message) bool {
	key := maphash.Comparable(a.seed, seenKey{s.id, m.Sequence, m.ID, uint32(len(m.Data)), maphash.Bytes(a.seed, m.Data)})
	_, seen := a.seen.Get(key)
	a.seen.Set(key, struct{}{})
	return seen
}

// Abandoned returns how many unfinished messages were dropped, oldest first,
// to stay within the limits on what is in flight.
func (a *Assembler) Abandoned() int { return a.partials.abandoned }
