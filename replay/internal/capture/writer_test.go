package capture

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

func writeAll(t require.TestingT, messages []Message) []byte {
	var file bytes.Buffer
	w := NewWriter(&file)
	for _, m := range messages {
		require.NoError(t, w.Write(m))
	}
	require.NoError(t, w.Close())
	return file.Bytes()
}

// requireRoundTrip compares all but the keys, and then the order they give.
func requireRoundTrip(t require.TestingT, messages []Message) {
	back, summary := readAll(t, writeAll(t, messages), Options{})
	require.Empty(t, summary.Warnings)
	require.Len(t, back, len(messages))
	for i, got := range back {
		want := messages[i]
		want.Key, got.Key = Key{}, Key{}
		require.Equal(t, want, got, "message %d", i)
	}
	wantOrder, wantPlace := emissionOf(messages)
	order, place := emissionOf(back)
	require.Equal(t, wantOrder, order)
	require.Equal(t, wantPlace, place)
}

func TestRecordedCapturesSurviveWriting(t *testing.T) {
	for _, r := range recordings {
		messages, _ := readAll(t, shareddata.Read(t, "captures/"+r.file), Options{})
		requireRoundTrip(t, messages)
	}
}

func TestQueuesAreThoseOfRecordedTraffic(t *testing.T) {
	for _, r := range recordings {
		file := bytes.NewReader(shareddata.Read(t, "captures/"+r.file))
		_, err := container.Scan(file, r.format, func(record *container.Record) error {
			var p transport.Packet
			require.NoError(t, p.Parse(record.Payload))
			way, _ := findRoute(record, nil)
			for _, f := range p.Fragments {
				if f.Index == 0 {
					require.Equal(t, f.Queue, transport.Label(f.Data, way.outbound, 0).Queue, "opcode %04X", transport.Opcode(f.Data))
				}
			}
			return nil
		})
		require.NoError(t, err)
	}
}

// drawMessages draws from few values, so that keys and bytes often coincide.
func drawMessages(t *rapid.T) (messages []Message) {
	var at time.Duration
	for range rapid.IntRange(1, 25).Draw(t, "count") {
		var m Message
		if len(messages) > 0 && rapid.IntRange(0, 4).Draw(t, "repeat") == 0 {
			m = rapid.SampledFrom(messages).Draw(t, "original")
			m.Repeat = true
		} else {
			m.Outbound = rapid.Bool().Draw(t, "outbound")
			m.Data = make([]byte, rapid.SampledFrom([]int{0, 4, 4, 448, 449, 1000}).Draw(t, "size"))
			for i := range m.Data {
				m.Data[i] = byte(i / 7)
			}
			if stream := rapid.Uint32Range(0, 2).Draw(t, "stream"); stream != 0 {
				if m.Outbound {
					stream += 2
				}
				m.Key = Key{Stream: stream, Fragment: rapid.Uint32Range(0, 4).Draw(t, "fragment"), Ephemeral: rapid.Bool().Draw(t, "ephemeral")}
			}
		}
		if m.Key.Stream != 0 {
			m.Key.Packet = rapid.Uint32Range(0, 6).Draw(t, "packet")
		}
		m.Time = at
		at += time.Duration(rapid.IntRange(0, 2e6).Draw(t, "pause")) * time.Microsecond
		messages = append(messages, m)
	}
	return messages
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { requireRoundTrip(t, drawMessages(t)) })
}

func TestShuffledAndRepeatedPacketsKeepTheEmissionOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var want []string
		var messages []Message
		for _, m := range drawMessages(t) {
			data := append(slices.Clone(m.Data), byte(len(want)))
			messages, want = append(messages, Message{Data: data}), append(want, string(data))
		}
		var records [][]byte
		file := writeAll(t, messages)
		for rest := file[24:]; len(rest) > 0; {
			size := 16 + le.Uint32(rest[8:])
			records, rest = append(records, rest[:size]), rest[size:]
		}
		again := rapid.SliceOfN(rapid.SampledFrom(records), 0, 10).Draw(t, "again")
		records = rapid.Permutation(append(records, again...)).Draw(t, "records")

		back, summary := readAll(t, slices.Concat(file[:24], slices.Concat(records...)), Options{})
		var got []string
		order, _ := emissionOf(back)
		for _, i := range order {
			got = append(got, string(back[i].Data))
		}
		require.Equal(t, want, got)
		require.Equal(t, []int{len(again), 0}, []int{summary.RepeatedPackets, summary.Unfinished})
	})
}

func TestOrderSurvivesBeyondTheWindow(t *testing.T) {
	messages := make([]Message, windowMessages+100)
	for i := range messages {
		n := uint32(i ^ 3)
		messages[i] = Message{Data: []byte{1}, Key: Key{Stream: 1, Packet: n, Fragment: n, Ephemeral: n%3 == 0}}
	}
	requireRoundTrip(t, messages)
}

func TestWrittenFramesAreValid(t *testing.T) {
	file := writeAll(t, []Message{{Outbound: true, Data: slices.Concat([]byte(action), make([]byte, 445))}})
	r, err := pcapgo.NewReader(bytes.NewReader(file))
	require.NoError(t, err)
	keys := transport.NewKeyStream(0)
	for i, piece := range [][]byte{slices.Concat([]byte(action), make([]byte, 444)), {0}} {
		data, _, err := r.ReadPacketData()
		require.NoError(t, err)
		frame := gopacket.NewPacket(data, r.LinkType(), gopacket.Default)
		udp := frame.Layer(layers.LayerTypeUDP).(*layers.UDP)
		require.NoError(t, udp.SetNetworkLayerForChecksum(frame.NetworkLayer()))
		err, mismatches := frame.VerifyChecksums()
		require.NoError(t, err)
		assert.Empty(t, mismatches)
		assert.Equal(t, layers.UDPPort(9000), udp.DstPort)

		f := transport.Fragment{Sequence: 1, ID: 0x03000001, Count: 2, Index: uint16(i), Queue: 3, Data: piece}
		want := transport.Packet{Sequence: uint32(2 + i), Flags: transport.FlagKeyed | transport.FlagFragments, ID: 1, Time: 1, Fragments: []transport.Fragment{f}}
		assert.Equal(t, want.Append(nil, keys.Next()), udp.Payload)
	}
	_, _, err = r.ReadPacketData()
	assert.Equal(t, io.EOF, err)
}

type fullDisk struct{}

var errFullDisk = errors.New("disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFullDisk }

func TestWriterErrors(t *testing.T) {
	for want, m := range map[string]Message{
		"message 1: time -1ns is outside the range of a pcap file": {Time: -1},
		"message 1: length 8388609 exceeds limit 8388608":          {Data: make([]byte, maxMessageBytes+1)},
	} {
		w := NewWriter(io.Discard)
		require.EqualError(t, w.Write(m), want)
		require.EqualError(t, w.Close(), want)
	}

	w := NewWriter(io.Discard)
	for stream := range uint32(maxWriterStreams) {
		require.NoError(t, w.Write(Message{Key: Key{Stream: stream + 1}}))
	}
	require.ErrorContains(t, w.Write(Message{}), "streams exceed limit")

	w = NewWriter(fullDisk{})
	require.ErrorIs(t, w.Close(), errFullDisk)
	require.ErrorIs(t, w.Write(Message{}), errWriterClosed)
}
