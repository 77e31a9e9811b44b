package conduct_test

import (
	"bytes"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const clientID = 7

// traffic makes up a connection whose handshake is over, as its watcher sees it.
type traffic struct {
	conduct.Client
	now time.Duration
}

func key(seed, sequence uint32) uint32 {
	word, _ := transport.NewKeys(seed, 1).Word(int(sequence) - transport.FirstNumbered)
	return word
}

func (x *traffic) raw(outbound bool, port uint16, data []byte) {
	d := conduct.Datagram{At: x.now, Server: netip.AddrPortFrom(netip.MustParseAddr("192.0.2.1"), port), Outbound: outbound, Data: data, Packet: &transport.Packet{}}
	d.Rejected = d.Packet.Parse(data)
	x.Take(d)
}

func numbered(sequence uint32, text string) transport.Packet {
	return transport.Packet{
		Sequence: sequence, Flags: transport.FlagKeyed | transport.FlagFragments, ID: clientID,
		Fragments: []transport.Fragment{{Sequence: sequence - 1, Count: 1, Data: []byte(text)}},
	}
}

func (x *traffic) fromServer(p transport.Packet) {
	x.raw(false, 9001, p.Append(nil, key(1, max(p.Sequence, 2))))
}

func (x *traffic) fromClient(p transport.Packet) {
	p.ID = clientID
	x.raw(true, 9000, p.Append(nil, key(2, max(p.Sequence, 2))))
}

func (x *traffic) in(sequences ...uint32) {
	for _, sequence := range sequences {
		x.fromServer(numbered(sequence, "in"))
	}
}

func (x *traffic) out(sequences ...uint32) {
	for _, sequence := range sequences {
		x.fromClient(numbered(sequence, "out"))
	}
}

func resent(p transport.Packet) transport.Packet {
	p.Flags |= transport.FlagResent
	return p
}

func ack(number uint32) transport.Packet {
	return transport.Packet{Flags: transport.FlagAcknowledge, Acknowledged: number}
}

func message(sequence, number uint32, text string) transport.Packet {
	p := numbered(sequence, text)
	p.Fragments[0].Sequence = number
	return p
}

func refusal(number uint32) transport.Packet {
	return transport.Packet{Sequence: number, Flags: transport.FlagRefuse, Refused: []uint32{number}}
}

// askKeyed returns a function that asks for a packet, each time with the next key.
func (x *traffic) askKeyed(number uint32) func() {
	p, word := ask(number), uint32(2)
	p.Flags, p.ID = p.Flags|transport.FlagKeyed, clientID
	return func() {
		word++
		x.raw(true, 9000, p.Append(nil, key(2, word)))
	}
}

func ask(number uint32) transport.Packet {
	return transport.Packet{Flags: transport.FlagRequest, Requested: []uint32{number}}
}

// each does something once a second.
func (x *traffic) each(seconds int, do func()) {
	for range seconds {
		x.now += time.Second
		do()
	}
	x.Tick(x.now)
}

func begin(v conduct.Vantage) *traffic {
	x := &traffic{Client: conduct.Client{Vantage: v}}
	request := transport.Packet{Flags: transport.FlagConnectRequest, Connection: transport.Connection{Cookie: 5, ClientID: clientID, SeedIn: 1, SeedOut: 2}}
	response := transport.Packet{Flags: transport.FlagConnectResponse, Cookie: 5}
	x.raw(false, 9000, request.Append(nil, 0))
	x.raw(true, 9001, response.Append(nil, 0))
	x.in(2)
	x.out(2)
	return x
}

func TestVerdicts(t *testing.T) { // LIVE-18 to LIVE-23, LIVE-29, LIVE-36
	const undecided = "undecided"
	stale := numbered(3, "out")
	for _, c := range []struct {
		name string
		play func(x *traffic)
		// live and captured are the cause found from each vantage, if any.
		live, captured string
	}{
		{"all is well", func(x *traffic) { x.in(3, 4); x.out(3); x.fromClient(ack(4)) }, "", ""},
		{"a datagram does not parse", func(x *traffic) { x.raw(true, 9000, []byte("short")) }, "bad-packet/packet/layout", "bad-packet/packet/layout"},
		{"a key is used twice", func(x *traffic) { x.raw(true, 9000, stale.Append(nil, key(2, 2))) }, "bad-packet/packet/key", "bad-packet/packet/key"},
		{"a key is far ahead", func(x *traffic) { x.raw(true, 9000, stale.Append(nil, key(2, 300))) }, "bad-packet/packet/key", ""},
		{"a key is a little ahead", func(x *traffic) { x.raw(true, 9000, stale.Append(nil, key(2, 200))) }, "", ""},
		{"an unkeyed checksum is wrong", func(x *traffic) {
			p := ack(2)
			p.ID = clientID
			data := p.Append(nil, 0)
			data[8]++
			x.raw(true, 9000, data)
		}, "bad-packet/packet/checksum", "bad-packet/packet/checksum"},
		{"the server's are wrong too", func(x *traffic) {
			x.raw(true, 9000, stale.Append(nil, 1))
			x.raw(false, 9001, stale.Append(nil, 1))
		}, "bad-packet/packet/key", undecided},
		{"a number is reused", func(x *traffic) { x.fromClient(numbered(2, "other")) }, "packet-sequence/packet/reused", "packet-sequence/packet/reused"},
		{"a resend has fresh headers", func(x *traffic) {
			p := resent(numbered(2, "out"))
			p.Flags, p.Acknowledged = p.Flags|transport.FlagAcknowledge, 2
			x.fromClient(p)
		}, "", ""},
		{"a number is skipped", func(x *traffic) {
			x.out(4)
			x.each(7, func() { x.fromServer(ask(3)); x.fromClient(ack(2)) })
		}, "packet-sequence/packet/skipped", "packet-sequence/packet/skipped"},
		{"the id is wrong", func(x *traffic) {
			p := ack(2)
			x.raw(true, 9000, p.Append(nil, 0))
		}, "packet-address/packet/id", "packet-address/packet/id"},
		{"the port is wrong", func(x *traffic) { x.raw(true, 9001, stale.Append(nil, key(2, 3))) }, "packet-address/packet/port", "packet-address/packet/port"},
		{"a command goes to the second port", func(x *traffic) {
			p := transport.Packet{Flags: transport.FlagCommand}
			x.raw(true, 9001, p.Append(nil, 0))
		}, "", ""},
		{"a gap is never asked for", func(x *traffic) {
			x.in(4, 5, 6)
			x.each(6, func() { x.fromClient(ack(2)) })
		}, "never-asks/packet/gap", "never-asks/packet/gap"},
		{"nor is anything acknowledged", func(x *traffic) { x.in(4, 5, 6); x.each(6, func() {}) }, "never-asks/packet/gap", undecided},
		{"only two packets follow the gap", func(x *traffic) { x.in(4, 5); x.each(9, func() { x.fromClient(ack(2)) }) }, "", ""},
		{"it is asked for after 4 s", func(x *traffic) { x.in(4, 5, 6); x.each(4, func() {}); x.fromClient(ask(3)); x.each(4, func() {}) }, "", ""},
		{"the server refuses it", func(x *traffic) {
			x.in(4, 5, 6)
			x.fromServer(transport.Packet{Sequence: 7, Flags: transport.FlagRefuse, Refused: []uint32{3}})
			x.each(9, func() { x.fromClient(ack(7)) })
		}, "", ""},
		{"a gap is acknowledged", func(x *traffic) { x.in(4); x.fromClient(ack(4)) }, "acks-a-gap/packet/gap", undecided},
		{"and then asked for", func(x *traffic) {
			x.in(4)
			x.fromClient(ack(4))
			x.each(1, func() { x.fromClient(ask(3)) })
		}, "acks-a-gap/packet/gap", "acks-a-gap/packet/gap"},
		{"and then comes", func(x *traffic) { x.in(4); x.fromClient(ack(4)); x.each(1, func() { x.in(3) }) }, "acks-a-gap/packet/gap", "acks-a-gap/packet/gap"},
		{"and comes, in a capture with holes", func(x *traffic) {
			x.in(4)
			x.fromClient(ack(4))
			x.each(1, func() { x.in(3, 6) })
		}, "acks-a-gap/packet/gap", undecided},
		{"an unsent packet is acknowledged", func(x *traffic) { x.fromClient(ack(3)); x.each(1, func() { x.in(3) }) }, "acks-a-gap/packet/unsent", "acks-a-gap/packet/unsent"},
		{"a request is ignored", func(x *traffic) {
			x.each(7, func() { x.fromServer(ask(2)); x.fromClient(ack(2)) })
		}, "never-resends/packet/request", "never-resends/packet/request"},
		{"one request seems ignored", func(x *traffic) { x.fromServer(ask(2)); x.each(7, func() { x.fromClient(ack(2)) }) }, "never-resends/packet/request", ""},
		{"it is answered", func(x *traffic) { x.fromServer(ask(2)); x.fromClient(resent(numbered(2, "out"))); x.each(7, func() {}) }, "", ""},
		{"it is refused", func(x *traffic) {
			x.fromServer(ask(2))
			x.fromClient(transport.Packet{Sequence: 2, Flags: transport.FlagRefuse, Refused: []uint32{2}})
			x.each(7, func() {})
		}, "refuses-resend/packet/request", ""},
		{"it is refused, and asked for again and again", func(x *traffic) {
			x.each(7, func() { x.fromServer(ask(2)); x.fromClient(refusal(2)) })
		}, "refuses-resend/packet/request", "refuses-resend/packet/request"},
		{"a request that an acknowledgement overtook is refused", func(x *traffic) {
			x.fromServer(ack(2))
			x.each(7, func() { x.fromServer(ask(2)); x.fromClient(refusal(2)) })
		}, "", ""},
		{"a message is numbered 0", func(x *traffic) { x.fromClient(message(3, 0, "out")) }, "message-sequence/packet/zero", "message-sequence/packet/zero"},
		{"a message number is reused", func(x *traffic) { x.fromClient(message(3, 1, "other")) }, "message-sequence/packet/reused", "message-sequence/packet/reused"},
		{"a message number is skipped", func(x *traffic) {
			x.fromClient(message(3, 3, "out"))
			x.each(6, func() { x.fromClient(ack(2)) })
		}, "message-sequence/packet/skipped", "message-sequence/packet/skipped"},
		{"two messages change places", func(x *traffic) {
			x.fromClient(message(3, 3, "out"))
			x.each(1, func() { x.fromClient(message(4, 2, "out")) })
			x.each(6, func() { x.fromClient(ack(2)) })
		}, "", ""},
		{"a message is in a packet that only the server got", func(x *traffic) {
			x.fromClient(transport.Packet{Sequence: 4, Flags: transport.FlagKeyed | transport.FlagTimeSync})
			x.fromServer(ack(4))
			x.fromClient(message(5, 3, "out"))
			x.each(6, func() { x.fromClient(ack(2)) })
		}, "", ""},
		{"a fragment has 464 bytes", func(x *traffic) { x.fromClient(numbered(3, strings.Repeat("x", 448))) }, "", ""},
		{"a fragment has 465", func(x *traffic) { x.fromClient(numbered(3, strings.Repeat("x", 449))) }, "fragment-size/packet/size", "fragment-size/packet/size"},
		{"the version is wrong", func(x *traffic) {
			var p transport.Packet
			p.SetHeader(transport.FlagLoginRequest, bytes.Replace(wire.EncodeLogin("a", "b"), []byte("1802"), []byte("1803"), 1))
			x.raw(true, 9000, p.Append(nil, 0))
		}, "client-version/LoginRequest/version", "client-version/LoginRequest/version"},
		{"every request is keyed", func(x *traffic) {
			x.in(4)
			x.each(7, x.askKeyed(3))
		}, "keyed-request/packet/gap", "keyed-request/packet/gap"},
		{"a keyed request is followed by a plain one", func(x *traffic) {
			x.in(4)
			x.each(3, x.askKeyed(3))
			x.each(7, func() { x.fromClient(ask(3)) })
		}, "", ""},
		{"every request is keyed, and heeded", func(x *traffic) {
			x.in(4)
			x.each(3, x.askKeyed(3))
			x.in(3)
		}, "keyed-request/packet/all", ""},
		{"nothing new is acknowledged for 11 s", func(x *traffic) {
			x.fromClient(ack(2))
			x.in(3, 4, 5)
			x.each(11, func() { x.fromClient(ack(2)) })
		}, "never-acks/packet/silent", "never-acks/packet/silent"},
		{"it is after 10 s", func(x *traffic) {
			x.in(3, 4, 5)
			x.each(9, func() { x.fromClient(ack(1)) })
			x.each(4, func() { x.fromClient(ack(5)) })
		}, "", ""},
		{"the clock steps", func(x *traffic) {
			x.fromClient(ack(2))
			x.in(3, 4, 5)
			x.out(3)
			x.now += time.Hour
			x.fromClient(ack(2))
		}, "", ""},
		{"nothing is numbered for 16 s after a message", func(x *traffic) {
			x.fromClient(ack(2))
			x.out(3)
			x.each(16, func() { x.fromClient(ack(2)) })
		}, "idle-silence/packet/idle", "idle-silence/packet/idle"},
		{"it is for what was never sent", func(x *traffic) { x.each(7, func() { x.fromServer(ask(3)); x.fromClient(ack(2)) }) }, "", ""},
		{"the client has left", func(x *traffic) {
			x.in(4, 5, 6)
			x.fromClient(transport.Packet{Flags: transport.FlagDisconnect})
			x.each(4, func() {})
		}, "", ""},
	} {
		for vantage, want := range map[conduct.Vantage]string{conduct.Server: c.live, conduct.Capture: c.captured} {
			x := begin(vantage)
			c.play(x)
			x.End()
			got, verdict := "", x.Verdict(0)
			for _, f := range verdict.Findings {
				got += f.Cause
			}
			if got == "" && len(verdict.Undecided) > 0 {
				got = undecided
			}
			assert.Equal(t, want, got, "%s, from vantage %d", c.name, vantage)
		}
	}
}

func TestAProxyBlamesNoClientThatMayHaveLeft(t *testing.T) {
	x := begin(conduct.Proxy)
	x.in(4, 5, 6)
	x.each(9, func() { x.fromServer(ask(2)) })
	assert.Empty(t, x.Verdict(0).Findings)
	x.each(1, func() { x.fromClient(ack(2)) })
	x.each(1, func() {})
	assert.Len(t, x.Verdict(0).Findings, 2)
}

func TestAProxySeesAClientThatNeverGivesUp(t *testing.T) { // LIVE-36
	x := begin(conduct.Proxy)
	x.fromClient(transport.Packet{Sequence: 4, Flags: transport.FlagAcknowledge, Acknowledged: 2})
	x.each(180, func() { x.fromClient(ack(2)) })
	assert.Empty(t, x.Verdict(0).Findings)
	x.each(1, func() { x.fromClient(ack(2)) })
	assert.Equal(t, "waits-for-ever/packet/silence", x.Verdict(0).Findings[0].Cause)
}

func FuzzConduct(f *testing.F) {
	for _, p := range []transport.Packet{numbered(9, "x"), ack(9), ask(2)} {
		f.Add(p.Append(nil, 0), p.Append(nil, 0))
	}
	f.Fuzz(func(t *testing.T, in, out []byte) {
		for _, vantage := range []conduct.Vantage{conduct.Capture, conduct.Server} {
			x := begin(vantage)
			x.each(7, func() {
				x.raw(false, 9001, in)
				x.raw(true, 9000, out)
			})
			x.End()
			assert.LessOrEqual(t, len(x.Verdict(0).Findings), 24, "one for each cause")
		}
	})
}
