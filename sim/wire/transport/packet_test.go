package transport

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	ackPacket   = "6b080000 00400000 92bb04b2 0b000ef7 04000100 3b020000"
	wieldAction = "b1f70000 01000000 1a000000 d45e0680 c4000000"
	wieldPacket = "02000000 06000000 96697939 01000000 24000100 01000000 01000003 01002400 00000300" + wieldAction
)

func unhex(text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return data
}

func rawPacket(flags uint32, body []byte) []byte {
	header := make([]byte, headerBytes)
	binary.LittleEndian.PutUint32(header[4:], flags)
	binary.LittleEndian.PutUint16(header[16:], uint16(len(body)))
	return append(header, body...)
}

func TestHash(t *testing.T) {
	assert.Equal(t, uint32(0), hash(nil))
	assert.Equal(t, uint32(0x04070201), hash(unhex("01020304")))
	assert.Equal(t, uint32(0x09100901), hash(unhex("01020304050607")))

	ack := unhex(ackPacket)
	binary.LittleEndian.PutUint32(ack[8:], checksumStandIn)
	assert.Equal(t, uint32(0xB204BB92), hash(ack[:headerBytes])+hash(ack[headerBytes:]))
}

func TestKeyStream(t *testing.T) {
	keys, words := NewKeyStream(0x12345678), make([]uint32, 257)
	for i := range words {
		words[i] = keys.Next()
	}
	assert.Equal(t, []uint32{0xFDD4AFEB, 0x398311D2, 0xC71829A4, 0xB19DF96A}, words[:4])
	assert.Equal(t, []uint32{0xDF7CA7E9, 0xA608787A}, words[255:])
}

func TestKnownPackets(t *testing.T) {
	wield := Fragment{Sequence: 1, ID: 0x03000001, Count: 1, Queue: 3, Data: unhex(wieldAction)}
	assert.Equal(t, unhex(wieldPacket), keyedPacket(2, 1, 0xFDD4AFEB, wield))

	var p Packet
	require.NoError(t, p.Parse(unhex(ackPacket)))
	assert.Equal(t, Packet{Sequence: 0x86B, Flags: 0x4000, ID: 11, Time: 0xF70E, Length: 24, Acknowledged: 0x23B, optionalEnd: 24}, p)
	require.NoError(t, p.Parse(unhex(wieldPacket+"ffff")))
	assert.Equal(t, Packet{Sequence: 2, Flags: 6, ID: 1, Length: 56, Fragments: []Fragment{wield}, optionalEnd: 20}, p)
	assert.Equal(t, uint32(0xFDD4AFEB), p.Key(unhex(wieldPacket)))
}

func TestOptionalHeadersAreSteppedOver(t *testing.T) {
	fragment := unhex(wieldPacket)[headerBytes:]
	for flag, size := range map[uint32]int{
		0x1: 0, 0x8: 0, 0x80: 0, 0x100: 8, 0x200: 16, 0x400: 0, 0x800: 32, 0x1000: 4, 0x2000: 4, 0x4000: 4,
		0x8000: 0, 0x20000: 8, 0x40000: 32, 0x80000: 8, 0x100000: 8, 0x200000: 8, 0x400000: 8,
		0x1000000: 8, 0x2000000: 4, 0x4000000: 8, 0x8000000: 6,
	} {
		var p Packet
		require.NoError(t, p.Parse(rawPacket(flag|FlagFragments, slices.Concat(make([]byte, size), fragment))), "flag %#x", flag)
		require.Len(t, p.Fragments, 1, "flag %#x", flag)
		assert.Equal(t, unhex(wieldAction), p.Fragments[0].Data, "flag %#x", flag)
	}
}

func TestRejection(t *testing.T) {
	for name, c := range map[string]struct {
		datagram []byte
		want     error
	}{
		"no header":            {make([]byte, 19), errShort},
		"cut body":             {unhex(wieldPacket)[:55], errShort},
		"flag between known":   {rawPacket(0x800000, nil), errUnknownFlag},
		"flag above known":     {rawPacket(0x10000000, nil), errUnknownFlag},
		"short list alone":     {rawPacket(0x1000, unhex("09000000")), nil},
		"whole list":           {rawPacket(0x1004, unhex("01000000 05000000")), nil},
		"short list, fragment": {rawPacket(0x1004, unhex("ffffffff")), errOptionalOverrun},
		"short connect":        {rawPacket(0x40000, make([]byte, 31)), errOptionalOverrun},
		"fragment header cut":  {rawPacket(4, make([]byte, 15)), errFragmentSize},
		"size 15":              {rawPacket(4, unhex("00000000 00000000 0100 0f00 0000 0900")), errFragmentSize},
		"size 16":              {rawPacket(4, unhex("00000000 00000000 0100 1000 0000 0900")), nil},
		"size past the end":    {rawPacket(4, unhex("00000000 00000000 0100 1100 0000 0900")), errFragmentSize},
		"index equals count":   {rawPacket(4, unhex("00000000 00000000 0100 1000 0100 0900")), errFragmentIndex},
	} {
		assert.Equal(t, c.want, new(Packet).Parse(c.datagram), name)
	}
}

func FuzzPacket(f *testing.F) {
	f.Add(unhex(ackPacket))
	f.Add(unhex(wieldPacket))
	f.Add(rawPacket(FlagConnectRequest, make([]byte, 32)))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		var p, again Packet
		if p.Parse(datagram) != nil || p.Overrun {
			return
		}
		key := p.Key(datagram)
		written := p.Append(nil, key)
		require.NoError(t, again.Parse(written))
		require.Equal(t, written, again.Append(nil, again.Key(written)))
		if len(p.Fragments) == 0 {
			return
		}
		require.NoError(t, again.Parse(keyedPacket(p.Sequence, p.ID, 0, p.Fragments...)))
		require.Equal(t, p.Fragments, again.Fragments)

		a := NewAssembler()
		s := a.Open(true)
		require.LessOrEqual(t, len(a.Take(s, &p).Messages), len(p.Fragments))
		require.True(t, a.Take(s, &p).Duplicate)
	})
}

func TestKeysAreFoundAheadAndBehindButNotTwice(t *testing.T) { // LIVE-6
	stream, words := NewKeyStream(7), make([]uint32, 1000)
	for i := range words {
		words[i] = stream.Next()
	}
	keys := NewKeys(7, 100)
	for _, c := range []struct {
		index    int
		sequence uint32
		found    bool
	}{{256, 9, false}, {255, 9, true}, {255, 9, true}, {255, 10, false}, {200, 5, true}, {512, 11, false}, {511, 11, true}, {100, 3, false}} {
		index, found := keys.Use(words[c.index], c.sequence, KeysAhead)
		assert.Equal(t, c.found, found, "%+v", c)
		assert.True(t, !found || index == c.index)
	}
}

// keyedPacket returns a numbered packet that holds the fragments.
func keyedPacket(sequence uint32, id uint16, key uint32, fragments ...Fragment) []byte {
	p := Packet{Sequence: sequence, Flags: FlagKeyed | FlagFragments, ID: id, Fragments: fragments}
	return p.Append(nil, key)
}
