package transport

import (
	"bytes"
	"cmp"
	"container/list"
	"slices"
)

// Limits on the messages that still lack a piece, over all streams.
const (
	MaxPartialMessages = 1 << 14
	MaxPartialPieces   = 1 << 16
	MaxPartialBytes    = 8 << 20
)

// partials holds the pieces of unfinished messages. Its size follows what has
// arrived, never the count that a fragment claims.
type partials struct {
	byKey     map[partialKey]*list.Element
	byAge     list.List // of *partial, the oldest first
	present   map[pieceKey]struct{}
	bytes     int
	abandoned int
}

type partialKey struct{ stream, sequence, id, count uint32 }

type pieceKey struct {
	partialKey
	index uint32
}

type partial struct {
	key    partialKey
	pieces []piece
	bytes  int
}

type piece struct {
	index uint32
	data  []byte
}

// add keeps a fragment, and reports whether it was the first or the last of its
// message to arrive. With the last it returns the message.
func (ps *partials) add(stream uint32, f Fragment) (message []byte, first, last bool) {
	if ps.byKey == nil {
		ps.byKey, ps.present = make(map[partialKey]*list.Element), make(map[pieceKey]struct{})
	}
	key := partialKey{stream, f.Sequence, f.ID, uint32(f.Count)}
	slot := pieceKey{key, uint32(f.Index)}
	if _, ok := ps.present[slot]; ok {
		return nil, false, false
	}
	ps.present[slot] = struct{}{}
	element, known := ps.byKey[key]
	if !known {
		element = ps.byAge.PushBack(&partial{key: key})
		ps.byKey[key] = element
	}
	p := element.Value.(*partial)
	p.pieces = append(p.pieces, piece{slot.index, bytes.Clone(f.Data)})
	p.bytes += len(f.Data)
	ps.bytes += len(f.Data)
	if len(p.pieces) == int(f.Count) {
		ps.remove(element)
		return p.join(), false, true
	}
	for len(ps.byKey) > MaxPartialMessages || len(ps.present) > MaxPartialPieces || ps.bytes > MaxPartialBytes {
		ps.remove(ps.byAge.Front())
		ps.abandoned++
	}
	return nil, !known, false
}

func (ps *partials) remove(element *list.Element) {
	p := ps.byAge.Remove(element).(*partial)
	delete(ps.byKey, p.key)
	for _, piece := range p.pieces {
		delete(ps.present, pieceKey{p.key, piece.index})
	}
	ps.bytes -= p.bytes
}

func (p *partial) join() []byte {
	slices.SortFunc(p.pieces, func(x, y piece) int { return cmp.Compare(x.index, y.index) })
	message := make([]byte, 0, p.bytes)
	for _, piece := range p.pieces {
		message = append(message, piece.data...)
	}
	return message
}
