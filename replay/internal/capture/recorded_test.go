package capture

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/replay/record"
)

var recordings = []struct {
	file, expect string
	format       container.Format
}{
	{"retail-academy.pcap", "retail-academy", container.Pcap},
	{"ace-armour-swap.pcap", "ace-armour-swap", container.Pcap},
	{"ace-vlan-login.pcap", "ace-vlan-login", container.Pcap},
	{"formats/ace-packet-log.txt", "ace-vlan-login", container.ACELog},
}

type expectation struct {
	Packets    int    `json:"packets"`
	Rejected   int    `json:"packets_rejected"`
	Dropped    int    `json:"repeated_packets_dropped"`
	In         int    `json:"messages_in"`
	Out        int    `json:"messages_out"`
	Repeats    int    `json:"repeated_messages_kept"`
	Unfinished int    `json:"unfinished"`
	Player     string `json:"player"`
	Arrival    string `json:"arrival_sha256"`
	Emission   string `json:"emission_sha256"`
}

// readAll detects the format of file and reads it.
func readAll(t require.TestingT, file []byte, o Options) ([]Message, counts) {
	format, ok := container.Detect(file[:min(len(file), 64<<10)])
	require.True(t, ok, "format is not detected")
	return readAs(t, file, format, o)
}

// counts is what Read says of a file and of one of its clients.
type counts struct {
	Frames, Datagrams, Packets, Rejected, OtherClients int
	RepeatedPackets, In, Out, Repeats, Unfinished      int
	Player                                             uint32
	Warnings                                           []string
}

// readAs reads the client that o names, or else the first.
func readAs(t require.TestingT, file []byte, format container.Format, o Options) (messages []Message, n counts) {
	number, repeats := max(o.Client, 1), 0
	s, err := Read(bytes.NewReader(file), format, o, func(client int, m Message) error {
		if client == number {
			messages = append(messages, m)
			if m.Repeat {
				repeats++
			}
		}
		return nil
	})
	require.NoError(t, err)
	var c Client
	if len(s.Clients) > 0 {
		c = s.Clients[number-1]
	}
	return messages, counts{s.Frames, s.Datagrams, s.Packets, s.Rejected, max(len(s.Clients)-1, 0), c.RepeatedPackets, c.In, c.Out, repeats, c.Unfinished, c.Player, s.Warnings}
}

func keepNone(Message) bool { return false }

// emissionOf returns the order in which messages were made, and the arrival at whose time each belongs.
func emissionOf(messages []Message) (order, place []int) {
	arrivals := make([]record.Record, len(messages))
	for i, m := range messages {
		arrivals[i] = record.Record{ID: uint32(i), Time: time.Duration(i), Emission: m.Key, Repeat: m.Repeat}
	}
	for _, r := range record.EmissionOrder(arrivals) {
		order, place = append(order, int(r.ID)), append(place, int(r.Time))
	}
	return order, place
}

func digest(messages []Message) string {
	sum := sha256.New()
	for _, m := range messages {
		sum.Write(fmt.Appendf(nil, "%s %x\n", map[bool]string{false: "in", true: "out"}[m.Outbound], m.Data))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func observe(messages []Message, s counts) expectation {
	var made []Message
	order, _ := emissionOf(messages)
	for _, i := range order {
		made = append(made, messages[i])
	}
	e := expectation{s.Packets, s.Rejected, s.RepeatedPackets, s.In, s.Out, s.Repeats, s.Unfinished, "", digest(messages), digest(made)}
	if s.Player != 0 {
		e.Player = fmt.Sprintf("0x%08X", s.Player)
	}
	return e
}

func expected(t *testing.T, name string) (e expectation) {
	require.NoError(t, json.Unmarshal(shareddata.Read(t, "captures/"+name+".expect.json"), &e))
	return e
}

func TestRecordedCaptures(t *testing.T) {
	for _, r := range recordings {
		t.Run(r.file, func(t *testing.T) {
			file, want := shareddata.Read(t, "captures/"+r.file), expected(t, r.expect)
			messages, summary := readAll(t, file, Options{})
			assert.Equal(t, want, observe(messages, summary))
			assert.Empty(t, summary.Warnings)
			assert.Zero(t, summary.OtherClients)

			overview, err := Survey(bytes.NewReader(file), r.format, nil, keepNone)
			require.NoError(t, err)
			require.Len(t, overview.Clients, 1)
			c := overview.Clients[0]
			assert.Equal(t, []int{want.Packets, want.In, want.Out}, []int{overview.Packets, c.In, c.Out})
			assert.Equal(t, messages[len(messages)-1].Time, c.Last)
		})
	}
}

func TestRecordedDerethFormsAgree(t *testing.T) {
	fromDatagrams, _ := readAll(t, shareddata.Read(t, "captures/formats/dereth-datagrams.jsonl"), Options{})
	fromMessages, _ := readAll(t, shareddata.Read(t, "captures/formats/dereth-messages.jsonl"), Options{})
	require.Len(t, fromDatagrams, 6)
	for i := range fromDatagrams {
		fromDatagrams[i].Key.Packet = 0
	}
	assert.Equal(t, fromDatagrams, fromMessages)
}

func BenchmarkReadAcademy(b *testing.B) {
	file := shareddata.Read(b, "captures/retail-academy.pcap")
	b.SetBytes(int64(len(file)))
	b.ReportAllocs()
	for b.Loop() {
		_, err := Read(bytes.NewReader(file), container.Pcap, Options{}, func(int, Message) error { return nil })
		require.NoError(b, err)
	}
}
