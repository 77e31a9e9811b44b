package transport

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pieceOf(sequence uint32, index, count uint16, data string) Fragment {
	return Fragment{Sequence: sequence, Count: count, Index: index, Data: []byte(data)}
}

func TestPiecesJoinInAnyOrder(t *testing.T) {
	a := NewAssembler()
	s, other := a.Open(false), a.Open(false)
	take := func(s Stream, sequence uint32, f Fragment) Outcome {
		return a.Take(s, &Packet{Sequence: sequence, Fragments: []Fragment{f}})
	}
	assert.Equal(t, 1, take(s, 9, pieceOf(1, 2, 3, "c")).Unfinished)
	assert.Empty(t, take(s, 3, pieceOf(1, 0, 3, "a")).Messages)
	assert.Empty(t, take(s, 4, pieceOf(1, 0, 3, "second copy")).Messages)
	assert.True(t, take(s, 9, pieceOf(1, 1, 3, "taken packet")).Duplicate)
	assert.Equal(t, 1, take(s, 5, pieceOf(1, 1, 2, "other count")).Unfinished)
	assert.Equal(t, 1, take(other, 9, pieceOf(1, 1, 3, "other stream")).Unfinished)
	want := Outcome{Messages: []Message{{Sequence: 1, Data: []byte("abc")}}, Unfinished: -1}
	assert.Equal(t, want, take(s, 2, pieceOf(1, 1, 3, "b")))
}

func TestOnlyOutboundPacketsAreSorted(t *testing.T) {
	p := &Packet{Fragments: []Fragment{pieceOf(2, 0, 1, "b"), pieceOf(1, 0, 1, "a"), pieceOf(2, 0, 1, "c")}}
	for outbound, want := range map[bool]string{false: "bac", true: "abc"} {
		a, got := NewAssembler(), ""
		for _, m := range a.Take(a.Open(outbound), p).Messages {
			got += string(m.Data)
		}
		assert.Equal(t, want, got)
	}
}

func TestRepeatNeedsEverythingEqual(t *testing.T) {
	a := NewAssembler()
	s, m := a.Open(false), Message{1, 2, []byte("x")}
	assert.False(t, a.Repeat(s, m))
	assert.False(t, a.Repeat(s, Message{9, 2, []byte("x")}))
	assert.False(t, a.Repeat(s, Message{1, 9, []byte("x")}))
	assert.False(t, a.Repeat(s, Message{1, 2, []byte("y")}))
	assert.False(t, a.Repeat(a.Open(false), m))
	assert.True(t, a.Repeat(s, m))
}

func TestFragmentsInFlightAreBounded(t *testing.T) {
	for name, c := range map[string]struct{ messages, pieces, size, kept int }{
		"messages": {MaxPartialMessages + 10, 1, 1, MaxPartialMessages},
		"pieces":   {70, 1024, 1, MaxPartialPieces / 1024},
		"bytes":    {300, 1, 32 << 10, MaxPartialBytes / (32 << 10)},
	} {
		t.Run(name, func(t *testing.T) {
			a, data := NewAssembler(), make([]byte, c.size)
			s := a.Open(false)
			for i := range c.messages * c.pieces {
				f := Fragment{Sequence: uint32(i / c.pieces), Count: 65535, Index: uint16(i % c.pieces), Data: data}
				a.Take(s, &Packet{Sequence: uint32(i), Fragments: []Fragment{f}})
			}
			assert.Equal(t, c.messages-c.kept, a.Abandoned())

			whole := a.Take(s, &Packet{Sequence: 1 << 30, Fragments: []Fragment{pieceOf(0, 1, 2, "b"), pieceOf(0, 0, 2, "a")}})
			require.Len(t, whole.Messages, 1, "new messages still complete")
		})
	}
}
