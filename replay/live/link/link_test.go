package link_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

var terms = transport.Connection{Cookie: 0x1122334455667788, ClientID: 7, SeedIn: 11, SeedOut: 12}

func parse(t require.TestingT, datagram []byte) *transport.Packet {
	var p transport.Packet
	require.NoError(t, p.Parse(datagram))
	return &p
}

func pass(from, to *link.Conn) []link.Outgoing {
	all := from.Drain()
	for _, out := range all {
		to.Receive(0, out.Data)
	}
	return all
}

func connect() (server, client *link.Conn) {
	server, client = link.Accept(terms), link.Dial("account", "password", 0)
	client.Tick(0)
	for range 2 {
		pass(client, server)
		pass(server, client)
	}
	return server, client
}

func TestHandshake(t *testing.T) { // LIVE-1, LIVE-2, LIVE-3
	server, client := link.Accept(terms), link.Dial("account", "password", 0)
	client.Tick(0)
	login := pass(client, server)[0]
	account, err := link.ReadLogin(parse(t, login.Data), login.Data)
	require.NoError(t, err)
	assert.Equal(t, "account", account)

	server.Receive(0, login.Data)
	requests := pass(server, client)
	require.Len(t, requests, 2)
	assert.Equal(t, requests[0], requests[1])
	assert.False(t, requests[0].SecondPort)
	assert.Equal(t, terms, parse(t, requests[0].Data).Connection)

	responses := pass(client, server)
	require.Len(t, responses, 1)
	assert.True(t, responses[0].SecondPort)
	first := pass(server, client)[0]
	assert.Equal(t, link.Outgoing{Data: first.Data, Sequence: 2, Flags: transport.FlagKeyed | transport.FlagTimeSync, SecondPort: true}, first)
	assert.Equal(t, transport.NewKeyStream(terms.SeedIn).Next(), parse(t, first.Data).Key(first.Data))
	assert.True(t, server.IsOpen() && client.IsOpen())

	server.Receive(0, login.Data)
	assert.Empty(t, server.Drain(), "a login is never answered again")
}

func TestAnIdleServerAcknowledgesAndTellsTheTime(t *testing.T) { // LIVE-4
	server, _ := connect()
	sent := map[uint32][]int{}
	for second := range 22 {
		server.Tick(time.Duration(second) * time.Second)
		for _, out := range server.Drain() {
			sent[out.Flags] = append(sent[out.Flags], second)
		}
	}
	assert.Equal(t, map[uint32][]int{
		transport.FlagAcknowledge:                    {2, 4, 6, 8, 10, 12, 14, 16, 18, 20},
		transport.FlagKeyed | transport.FlagTimeSync: {20},
	}, sent)
}

func TestAServerHonoursKeyedRequestsAndEchoes(t *testing.T) { // LIVE-4, LIVE-5
	server, _ := connect()
	server.Send(0, 0, []byte("hello"))
	original := server.Drain()[0].Data
	request := transport.Packet{Sequence: 2, Flags: transport.FlagKeyed | transport.FlagRequest | transport.FlagAcknowledge, Acknowledged: 3, Requested: []uint32{3, 99}}
	request.SetHeader(transport.FlagEchoRequest, []byte{1, 2, 3, 4})
	server.Receive(0, request.Append(nil, transport.NewKeyStream(terms.SeedOut).Next()))

	answers := server.Drain()
	require.Len(t, answers, 2)
	resent := parse(t, answers[0].Data)
	assert.Equal(t, uint32(transport.FlagResent|transport.FlagKeyed|transport.FlagFragments), resent.Flags)
	assert.Equal(t, parse(t, original).Key(original), resent.Key(answers[0].Data))
	assert.Equal(t, []byte{1, 2, 3, 4, 0, 0, 0, 0}, parse(t, answers[1].Data).Header(transport.FlagEchoResponse))
}

func TestAServerAsksForAtMost114OnceASecond(t *testing.T) { // LIVE-5
	server, client := connect()
	for range 200 {
		client.Send(0, 0, []byte("lost"))
	}
	server.Receive(0, client.Drain()[199].Data)
	for now := time.Duration(0); now < 1500*time.Millisecond; now += 100 * time.Millisecond {
		server.Tick(now)
	}
	requests := server.Drain()
	require.Len(t, requests, 2)
	assert.Equal(t, uint32(transport.FlagRequest), requests[0].Flags)
	assert.Len(t, parse(t, requests[0].Data).Requested, 114)
}

func TestEveryMessageComesOnceOverAnyNetwork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const step, troubled = 100 * time.Millisecond, 6 * time.Second
		ends := [2]*link.Conn{link.Accept(terms), link.Dial("account", "password", 0)}
		var sent, got [2][]string
		// due holds the datagrams for each end by the time of their arrival.
		due := [2]map[time.Duration][][]byte{{}, {}}
		for now := time.Duration(0); now < 3*troubled; now += step {
			for i, end := range ends {
				for _, datagram := range due[i][now] {
					for _, m := range end.Receive(now, datagram) {
						got[1-i] = append(got[1-i], string(m.Data))
					}
				}
				if end.IsOpen() && now < troubled && rapid.Bool().Draw(t, "sends") {
					message := binary.LittleEndian.AppendUint32(bytes.Repeat([]byte{1}, rapid.IntRange(0, 1400).Draw(t, "length")), uint32(now/step))
					end.Send(now, 0, message)
					sent[i] = append(sent[i], string(message))
				}
				end.Tick(now)
				for _, out := range end.Drain() {
					delays := []int{1}
					if now < troubled {
						delays = rapid.SliceOfN(rapid.IntRange(1, 9), 0, 2).Draw(t, "copies")
					}
					for _, delay := range delays {
						at := now + time.Duration(delay)*step
						due[1-i][at] = append(due[1-i][at], out.Data)
					}
				}
			}
		}
		for i, end := range ends {
			assert.True(t, end.IsOpen())
			assert.ElementsMatch(t, sent[i], got[i])
		}
	})
}

func FuzzReceive(f *testing.F) {
	server, client := connect()
	client.Send(0, 0, make([]byte, 500))
	server.Tick(time.Minute)
	dialing := link.Dial("account", "password", 0)
	dialing.Tick(0)
	for _, out := range slices.Concat(client.Drain(), server.Drain(), dialing.Drain()) {
		f.Add(out.Data)
	}
	f.Fuzz(func(t *testing.T, datagram []byte) {
		var p transport.Packet
		if p.Parse(datagram) == nil {
			_, _ = link.ReadLogin(&p, datagram)
			p.Flags &^= transport.FlagKeyed
			datagram = p.Append(nil, 0) // with a right checksum, it gets further
		}
		server, client := connect()
		for _, end := range []*link.Conn{server, client, link.Accept(terms), link.Dial("a", "b", 0)} {
			end.Receive(0, datagram)
			end.Tick(time.Minute)
			for _, out := range end.Drain() {
				parse(t, out.Data)
			}
		}
	})
}
