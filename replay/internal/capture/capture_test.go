package capture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

var le, be = binary.LittleEndian, binary.BigEndian

const (
	alice, bob       = "192.0.2.1:50000", "192.0.2.1:50001"
	server, serverUp = "192.0.2.9:9000", "192.0.2.9:9001"

	event  = "\xB0\xF7\x00\x00\x01\x00\x00\x50"
	action = "\xB1\xF7\x00\x00"
)

type datagram struct {
	second   uint32
	from, to string
	payload  []byte
}

// pcapOf builds a capture of raw IPv4 packets.
func pcapOf(datagrams ...datagram) []byte {
	file := slices.Concat([]byte{0xD4, 0xC3, 0xB2, 0xA1, 2, 0, 4, 0}, make([]byte, 12), []byte{101, 0, 0, 0})
	for _, d := range datagrams {
		from, to := netip.MustParseAddrPort(d.from), netip.MustParseAddrPort(d.to)
		ip := slices.Concat([]byte{0x45, 0, 0, 0, 0, 0, 0, 0, 0, 17, 0, 0}, from.Addr().AsSlice(), to.Addr().AsSlice())
		ip = slices.Concat(be.AppendUint16(be.AppendUint16(ip, from.Port()), to.Port()), make([]byte, 4), d.payload)
		file = le.AppendUint64(le.AppendUint64(file, uint64(d.second)), uint64(len(ip)))
		file = append(file, ip...)
	}
	return file
}

// single is a packet with one whole message, numbered like the packet.
func single(sequence uint32, data string) []byte {
	return keyedPacket(sequence, 11, 0, transport.Fragment{Sequence: sequence, Count: 1, Data: []byte(data)})
}

func firstHalf(sequence uint32) []byte {
	return keyedPacket(sequence, 11, 0, transport.Fragment{Sequence: sequence, Count: 2})
}

func handshake(flag uint32, serverTime, cookie byte) []byte {
	packet := make([]byte, 52)
	le.PutUint32(packet[4:], flag)
	packet[12], packet[16], packet[20], packet[28] = 11, 32, serverTime, cookie
	return packet
}

func texts(messages []Message) (out []string) {
	for _, m := range messages {
		out = append(out, string(m.Data))
	}
	return out
}

func TestDirection(t *testing.T) {
	for name, c := range map[string]struct {
		from, to string
		ports    []uint16
		want     []int // in, out
	}{
		"to the first usual port":  {alice, server, nil, []int{0, 1}},
		"from the last usual port": {"192.0.2.9:10013", alice, nil, []int{1, 0}},
		"below the range":          {alice, "192.0.2.9:8999", nil, []int{0, 0}},
		"above the range":          {alice, "192.0.2.9:10014", nil, []int{0, 0}},
		"both in the range":        {"192.0.2.1:9500", server, nil, []int{0, 0}},
		"named port decides":       {"192.0.2.1:9500", server, []uint16{9000}, []int{0, 1}},
		"upper port of a pair":     {"192.0.2.9:7001", alice, []uint16{80, 7000}, []int{1, 0}},
		"named port excludes":      {"127.0.0.1:12345", server, []uint16{7000}, []int{0, 0}},
		"both named":               {server, serverUp, []uint16{9000}, []int{0, 0}},
		"aclog, any port":          {"192.0.2.9:7", "127.0.0.1:12345", nil, []int{1, 0}},
	} {
		_, s := readAll(t, pcapOf(datagram{0, c.from, c.to, single(2, "x")}), Options{Ports: c.ports})
		assert.Equal(t, c.want, []int{s.In, s.Out}, name)
	}
}

func TestSeveralClientsAmongOtherTraffic(t *testing.T) {
	file := pcapOf(
		datagram{1, serverUp, bob, firstHalf(9)},
		datagram{1, serverUp, "192.0.2.3:50000", firstHalf(2)},
		datagram{2, "192.0.2.1:5353", "192.0.2.2:53", []byte("a name lookup")},
		datagram{3, serverUp, alice, single(2, event)},
		datagram{4, alice, server, []byte("secret")},
		datagram{5, bob, server, single(2, "b1")},
		datagram{7, serverUp, bob, single(2, "b2")},
		datagram{6, server, bob, single(3, "b3")},
		datagram{8, server, bob, single(2, "b2")},
	)
	overview, err := Survey(bytes.NewReader(file), container.Pcap, nil, keepNone)
	require.NoError(t, err)
	assert.Equal(t, []Client{
		{Number: 1, Port: 50000, In: 1, Player: 0x50000001, Conduct: conduct.Verdict{Undecided: map[string]int{"bad-packet": 1}}},
		{Number: 2, Port: 50001, In: 2, Out: 1, RepeatedPackets: 1, Unfinished: 1, First: 2 * time.Second, Last: 4 * time.Second, Gaps: []gap.Gap{
			{Kind: gap.Clock, From: 2 * time.Second, Until: 2 * time.Second, Count: 1, Step: -time.Second},
		}},
	}, overview.Clients)

	messages, summary := readAll(t, file, Options{})
	assert.Equal(t, []string{event}, texts(messages))
	assert.Equal(t, 1, summary.OtherClients)

	messages, summary = readAll(t, file, Options{Client: 2})
	assert.Equal(t, []Message{
		{Outbound: true, Data: []byte("b1"), Key: Key{Stream: 1, Packet: 2, Fragment: 2}},
		{Time: 2 * time.Second, Data: []byte("b2"), Key: Key{Stream: 2, Packet: 2, Fragment: 2}},
		{Time: 2 * time.Second, Data: []byte("b3"), Key: Key{Stream: 2, Packet: 3, Fragment: 3}},
	}, messages)
	assert.Equal(t, counts{
		Frames: 9, Datagrams: 9, Packets: 8, Rejected: 1, OtherClients: 1, RepeatedPackets: 1, In: 2, Out: 1, Unfinished: 1,
		Warnings: []string{"1 of 8 packets are rejected, the first in frame 5: it is shorter than its header says"},
	}, summary)

	for _, number := range []int{-1, 3} {
		_, err = Read(bytes.NewReader(file), container.Pcap, Options{Client: number}, nil)
		require.ErrorContains(t, err, "does not exist")
	}
	stop := errors.New("stop")
	_, err = Read(bytes.NewReader(file), container.Pcap, Options{}, func(int, Message) error { return stop })
	assert.Same(t, stop, err)
}

func TestConnectRequestEndsStreamsUnlessResent(t *testing.T) {
	for _, from := range []string{server, serverUp} {
		exchange := func(label string) []datagram {
			return []datagram{{0, serverUp, alice, single(2, "in "+label)}, {0, alice, server, single(2, "out "+label)}}
		}
		connect := func(serverTime, cookie byte) []datagram {
			return []datagram{{0, from, alice, handshake(transport.FlagConnectRequest, serverTime, cookie)}}
		}
		file := pcapOf(slices.Concat(connect(0, 1), exchange("1"), connect(5, 1), exchange("dropped"), connect(5, 2), exchange("2"))...)
		messages, _ := readAll(t, file, Options{})
		require.Equal(t, []string{"in 1", "out 1", "in 2", "out 2"}, texts(messages))
		assert.Equal(t, uint32(4), messages[3].Key.Stream)
	}
}

func TestSuggestedPorts(t *testing.T) {
	const lower, upper = "192.0.2.9:7000", "192.0.2.9:7001"
	login := datagram{0, alice, lower, handshake(transport.FlagLoginRequest, 0, 0)}
	connect := datagram{0, lower, alice, handshake(transport.FlagConnectRequest, 0, 0)}
	acts, tells := datagram{0, alice, lower, single(2, action)}, datagram{0, upper, alice, single(2, event)}
	for name, c := range map[string]struct {
		traffic []datagram
		ports   []uint16
		certain bool
	}{
		"login":           {[]datagram{login, connect}, []uint16{7000}, true},
		"mid-connection":  {[]datagram{tells, acts}, []uint16{7000}, true},
		"events only":     {[]datagram{tells}, []uint16{7000}, false},
		"handshake only":  {[]datagram{connect, tells}, []uint16{7000}, false},
		"through a proxy": {[]datagram{acts, {0, lower, "192.0.2.7:8000", single(2, action)}}, []uint16{7000, 8000}, false},
		"no game":         {[]datagram{{0, alice, lower, make([]byte, 40)}}, nil, false},
		"not needed":      {[]datagram{acts, {0, alice, server, single(2, action)}}, nil, false},
	} {
		overview, err := Survey(bytes.NewReader(pcapOf(c.traffic...)), container.Pcap, nil, keepNone)
		require.NoError(t, err)
		assert.Equal(t, c.ports, overview.SuggestedPorts, name)
		assert.Equal(t, c.certain, overview.Certain, name)
	}
}

func TestLimitsAreReported(t *testing.T) {
	host := func(i int, port uint16) string {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)}), port).String()
	}
	for want, c := range map[string]struct {
		count int
		make  func(i int) datagram
	}{
		"2 packets are skipped": {maxClients + 2, func(i int) datagram { return datagram{0, host(i, 50000), server, single(2, "x")} }},
		"3 packets are skipped": {maxStreams + 3, func(i int) datagram { return datagram{0, alice, host(i, 9000), single(2, "x")} }},
		"4 unfinished messages": {transport.MaxPartialMessages + 4, func(i int) datagram { return datagram{0, alice, server, firstHalf(uint32(i))} }},
	} {
		traffic := make([]datagram, c.count)
		for i := range traffic {
			traffic[i] = c.make(i)
		}
		_, summary := readAll(t, pcapOf(traffic...), Options{})
		require.Len(t, summary.Warnings, 1)
		assert.Contains(t, summary.Warnings[0], want)
	}
}

func TestEmissionOrder(t *testing.T) {
	numbered := func(packet, fragment uint32) Message {
		return Message{Key: Key{Stream: 1, Packet: packet, Fragment: fragment}}
	}
	ephemeral := func(packet uint32) Message {
		return Message{Key: Key{Stream: 1, Packet: packet, Fragment: 999, Ephemeral: true}}
	}
	for name, c := range map[string]struct {
		arrivals     []Message
		order, place []int
	}{
		"overtaken, with another stream between": {
			[]Message{numbered(2, 5), numbered(3, 7), {Key: Key{Stream: 2}}, numbered(4, 8), numbered(5, 6)},
			[]int{0, 4, 1, 2, 3}, []int{0, 1, 1, 2, 3},
		},
		"ephemeral follows the highest before it": {
			[]Message{numbered(3, 9), numbered(4, 0), ephemeral(5), ephemeral(2)},
			[]int{3, 1, 0, 2}, []int{0, 0, 0, 2},
		},
		"no keys, one repeat": {[]Message{{}, {Repeat: true}, {Key: Key{Packet: 9}}, {}}, []int{0, 2, 3}, []int{0, 2, 3}},
	} {
		order, place := emissionOf(c.arrivals)
		assert.Equal(t, c.order, order, name)
		assert.Equal(t, c.place, place, name)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(pcapOf(
		datagram{0, server, alice, handshake(transport.FlagConnectRequest, 0, 1)},
		datagram{2, serverUp, alice, single(3, event)}, datagram{1, serverUp, alice, single(2, event)},
		datagram{3, alice, server, firstHalf(2)}, datagram{3, bob, server, single(2, action)},
	))
	f.Add([]byte(`{"dir":"s2c","blob_id":7,"t_rel":-1,"payload_hex":"46f7000001000050"}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		format, ok := container.Detect(file)
		if !ok {
			return
		}
		messages, summary := readAs(t, file, format, Options{})
		require.Len(t, messages, summary.In+summary.Out)
		require.True(t, slices.IsSortedFunc(messages, func(a, b Message) int { return cmp.Compare(a.Time, b.Time) }))
		order, place := emissionOf(messages)
		require.Len(t, order, len(messages)-summary.Repeats)
		require.True(t, slices.IsSorted(place))

		overview, err := Survey(bytes.NewReader(file), format, nil, keepNone)
		require.NoError(t, err)
		require.Len(t, overview.Clients, summary.OtherClients+min(len(messages), 1))
	})
}

func surveyOf(t *testing.T, datagrams ...datagram) []Client {
	view, err := Survey(bytes.NewReader(pcapOf(datagrams...)), container.Pcap, nil, keepNone)
	require.NoError(t, err)
	return view.Clients
}

func TestALaunchersPingIsNoClient(t *testing.T) { // LIVE-37
	const characterError = "\x59\xF6\x00\x00\x05\x00\x00\x00"
	ping := []datagram{{0, server, bob, handshake(transport.FlagConnectRequest, 1, 1)}, {0, server, bob, single(2, characterError)}}
	clients := surveyOf(t, append(ping, datagram{1, serverUp, alice, single(2, event)})...)
	require.Len(t, clients, 1)
	assert.Equal(t, uint16(50000), clients[0].Port)

	// The recorder has missed this one's ConnectResponse, so only its message shows that it is a client.
	clients = surveyOf(t, append(ping, datagram{1, bob, server, single(2, action)})...)
	require.Len(t, clients, 1)
	assert.Equal(t, [2]int{1, 1}, [2]int{clients[0].In, clients[0].Out})
}

func TestARefusalOfACEsIsNoGap(t *testing.T) { // LIVE-39
	refusal := func(sequence uint32) []byte {
		return (&transport.Packet{Sequence: sequence, Flags: transport.FlagRefuse, ID: 11, Refused: []uint32{1}}).Append(nil, 0)
	}
	for name, c := range map[string]struct {
		packets [][]byte
		gaps    int
	}{
		"in order":             {[][]byte{single(5, event), refusal(6), single(7, event)}, 0},
		"before a resend":      {[][]byte{single(5, event), refusal(7), single(6, event), single(8, event)}, 0},
		"after a lost packet":  {[][]byte{single(5, event), refusal(7), single(8, event)}, 1},
		"retail's, unnumbered": {[][]byte{single(5, event), refusal(5), single(6, event)}, 0},
	} {
		var datagrams []datagram
		for _, packet := range c.packets {
			datagrams = append(datagrams, datagram{0, serverUp, alice, packet})
		}
		assert.Len(t, surveyOf(t, datagrams...)[0].Gaps, c.gaps, name)
	}
}

func TestAStalledLiveReaderSeesNoClockStep(t *testing.T) {
	live := NewLive(0, conduct.Proxy, func(Message) {})
	for i, seconds := range []int{1, 2, 3, 9, 9, 9} {
		p := transport.Packet{Sequence: uint32(2 + i), Flags: transport.FlagKeyed | transport.FlagTimeSync, ID: 11, Time: uint16(1 + i)}
		live.Take(time.Duration(seconds)*time.Second, netip.MustParseAddrPort(serverUp), false, p.Append(nil, 0))
	}
	assert.Empty(t, live.End().Gaps)
}

// keyedPacket returns a numbered packet that holds the fragments.
func keyedPacket(sequence uint32, id uint16, key uint32, fragments ...transport.Fragment) []byte {
	p := transport.Packet{Sequence: sequence, Flags: transport.FlagKeyed | transport.FlagFragments, ID: id, Fragments: fragments}
	return p.Append(nil, key)
}
