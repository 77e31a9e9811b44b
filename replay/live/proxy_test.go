package live_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"math/rand/v2"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/live/hold"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/watch"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// forbidGaps fails if anybody asks for a packet.
func (r *rig) forbidGaps() {
	r.Overhear = func(from, _ netip.AddrPort, datagram []byte) bool {
		var p transport.Packet
		require.NoError(r.t, p.Parse(datagram))
		assert.Empty(r.t, p.Requested, "%v sees a gap", from)
		return false
	}
}

func TestTheHoldOfEachRaceGivesItsLosingOrder(t *testing.T) { // LIVE-34
	forced := 0
	for _, s := range corpus.Scenarios() {
		log := scenario(t, s.Name)
		if log.Header.Order != "" {
			continue
		}
		found, err := fuzz.Races(t.Context(), log, fuzz.RacesConfig{NewClient: func() (sim.Client, error) { return drive.CorrectCore(), nil }, MaxLossDelay: time.Second})
		require.NoError(t, err)
		for _, race := range found.Races {
			pair := race.Pairs[0].Records
			swaps, err := hold.NewSwaps(log, 0, [][2]replay.Record{pair})
			require.NoError(t, err)
			script := scriptOf(t, log)
			r := &rig{t: t}
			r.forbidGaps()
			back, server := r.serve(host.Config{Script: script, Once: true}, "")
			front, _ := r.proxy(back, network.Faults{}, swaps.Rule(pair))
			p := r.join(front)
			r.untilDone(server)

			steps := script[0].Steps
			place := func(r replay.Record) int {
				return slices.IndexFunc(steps, func(s host.Step) bool { return s.Record == r.ID })
			}
			first, second := place(pair[0]), place(pair[1])
			script[0].Steps = slices.Concat(steps[:first], steps[first+1:second+1], steps[first:first+1], steps[second+1:])
			assert.Equal(t, fmt.Sprint(messagesOf(script)), fmt.Sprint(p.handled), "%s: %s", s.Name, swaps.Rule(pair))
			assert.Empty(t, back.finish(t).Findings, s.Name)
			forced++
		}
	}
	assert.Greater(t, forced, 10)
}

func TestTheProxySeesWhatAHeldMessageCosts(t *testing.T) { // LIVE-35
	for rule, want := range map[string][]string{"UseDone for 1s": nil, "DeleteObject until CreateObject": {"client-can-keep/quiet/known"}} {
		r := &rig{t: t}
		back, server := r.serve(host.Config{Script: scriptOf(t, scenario(t, "ace-1755")), Once: true}, "")
		front, _ := r.proxy(back, network.Faults{}, rule)
		r.join(front)
		r.untilDone(server)
		assert.Equal(t, want, causes(front.finish(t).Findings), rule)
	}
}

func TestHolding(t *testing.T) {
	long := "CreateObject guid=0x80000001 name=" + strings.Repeat("x", 1000)
	lines := append(slices.Clone(loginLines), long, "SetState guid=0x80000001 stamp=1", "SetState guid=0x80000001 stamp=2", "DeleteObject guid=0x80000002")
	for rule, want := range map[string][]int{
		"CreateObject guid=0x80000001 until SetState":       {1, 0, 2, 3},
		"CreateObject guid=0x80000001 until SetState nth=2": {1, 2, 0, 3},
		"CreateObject nth=2 for 0.25":                       {1, 2, 0, 3},
		"SetState until DeleteObject":                       {0, 3, 1, 2},
		"SetState until SetState":                           {0, 2, 1, 3},
		"SetState stamp=0x1 until UseDone for 0.15s":        {0, 2, 1, 3},
		"SetState guid=0x80000002 for 1s":                   {0, 1, 2, 3},
	} {
		script := scriptOf(t, textLog(t, lines...))
		r := &rig{t: t}
		r.forbidGaps()
		back, server := r.serve(host.Config{Script: script, Once: true}, "")
		front, _ := r.proxy(back, network.Faults{}, rule)
		p := r.join(front)
		r.untilDone(server)
		var got []int
		for _, m := range p.handled[len(loginLines):] {
			got = append(got, slices.IndexFunc(messagesOf(script)[len(loginLines):], func(sent *wire.Message) bool { return bytes.Equal(sent.Bytes(), m.Bytes()) }))
		}
		assert.Equal(t, want, got, rule)
		assert.Empty(t, back.finish(t).Findings, rule)
	}
}

func TestHeldMessagesSurviveLossOnEitherSide(t *testing.T) {
	for seed := range uint64(30) {
		script := generated(t, seed)
		r, random := &rig{t: t}, rand.New(rand.NewPCG(seed, 1))
		r.Overhear = func(_, _ netip.AddrPort, _ []byte) bool { return r.Now < 4*time.Second && random.IntN(8) == 0 }
		back, server := r.serve(host.Config{Script: script, Once: true}, "")
		front, _ := r.proxy(back, network.Faults{}, "CreateObject until UpdateMotion for 0.3s", "UseDone for 0.2s")
		p := r.join(front)
		r.untilDone(server)
		assert.Equal(t, tally(messagesOf(script)), tally(p.handled), "seed %d", seed)
	}
}

func TestARefusalOfACEsTakesANumberButNoKey(t *testing.T) { // LIVE-34
	rule, err := hold.Parse("UseDone for 1s")
	require.NoError(t, err)
	editor, keys := hold.NewEditor([]*hold.Rule{rule}, transport.Connection{SeedIn: 5}), transport.NewKeyStream(5)
	editor.Tell = func(*hold.Rule, string) {}
	words := []uint32{keys.Next(), keys.Next(), keys.Next()}
	piece := func(sequence uint32, body wire.Body) transport.Fragment {
		return transport.Fragment{Sequence: sequence, Count: 1, Data: wire.NewEvent(1, sequence, body).Bytes()}
	}
	shared := transport.Packet{Sequence: 2, Flags: 6, Fragments: []transport.Fragment{piece(1, &wire.UseDone{}), piece(2, &wire.UpdateHealth{})}}
	key, _ := editor.FromServer(0, &shared, words[0])
	assert.Equal(t, words[0], key)
	assert.Equal(t, []transport.Fragment{piece(2, &wire.UpdateHealth{})}, shared.Fragments, "its neighbour passes")

	var inserted transport.Packet
	datagram := editor.Release(time.Second)[0]
	require.NoError(t, inserted.Parse(datagram))
	assert.Equal(t, [2]uint32{3, words[1]}, [2]uint32{inserted.Sequence, inserted.Key(datagram)})

	refusal, next := transport.Packet{Sequence: 3, Flags: transport.FlagRefuse}, transport.Packet{Sequence: 4, Flags: transport.FlagKeyed | transport.FlagTimeSync}
	editor.FromServer(0, &refusal, 0)
	key, _ = editor.FromServer(0, &next, words[1])
	assert.Equal(t, [3]uint32{4, 5, words[2]}, [3]uint32{refusal.Sequence, next.Sequence, key})
}

func TestBadHoldRules(t *testing.T) {
	for text, want := range map[string]string{
		"DeleteObject":                     `want "MESSAGE until MESSAGE" or "MESSAGE for TIME"`,
		"DeleteObjekt for 1s":              `no message "DeleteObjekt" goes in`,
		"DeleteObject for ever":            `"for" has "ever"`,
		"DeleteObject for 2m":              "at most 1m0s",
		"DeleteObject colour=red for 1s":   "colour",
		"DeleteObject guid=sword for 1s":   `guid is "sword"`,
		"DeleteObject until UseDone nth=0": `nth is "0"`,
	} {
		_, err := hold.Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzHoldRule(f *testing.F) {
	f.Add(`CreateObject guid=0x80000001 name="a for b" nth=2 until DeleteObject for 2s`)
	f.Fuzz(func(t *testing.T, text string) {
		if rule, err := hold.Parse(text); err == nil {
			assert.Equal(t, text, rule.String())
		}
	})
}

func TestReferralsOnTheServersHostLeadThroughTheProxy(t *testing.T) { // LIVE-30, LIVE-32
	r := &rig{t: t}
	first, second, client := r.listen(watch.Config{}), r.listen(watch.Config{}), r.listen(watch.Config{})
	front, _ := r.proxy(first, network.Faults{})
	var from, to netip.AddrPort
	var last []byte
	r.Overhear = func(source, destination netip.AddrPort, datagram []byte) bool {
		from, to, last = source, destination, bytes.Clone(datagram)
		return false
	}
	send := func(e end, to netip.AddrPort, datagram []byte) {
		e.host.Send(e.pair.Sockets[0], to, datagram)
		r.Wait(network.TickInterval)
	}
	send(client, front.pair.Address, login("a"))
	upstream := from
	require.Equal(t, first.pair.Address, to)

	refer := func(address netip.AddrPort) netip.AddrPort {
		const key = 0x12345678
		p := transport.Packet{Sequence: 5, Flags: transport.FlagKeyed}
		header := binary.BigEndian.AppendUint16([]byte("cookie78\x02\x00"), address.Port())
		p.SetHeader(transport.FlagReferral, slices.Concat(header, address.Addr().AsSlice(), make([]byte, 16)))
		send(first, upstream, p.Append(nil, key))
		require.NoError(t, p.Parse(last))
		require.Equal(t, uint32(key), p.Key(last))
		header = p.Header(transport.FlagReferral)
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(header[12:])), binary.BigEndian.Uint16(header[10:]))
	}
	send(second, upstream, []byte("unasked"))
	assert.Equal(t, upstream, to, "what comes from elsewhere is not forwarded")

	standIn := refer(second.pair.Address)
	assert.NotEqual(t, second.pair.Address, standIn)
	send(client, network.Port(standIn, true), []byte("does not parse"))
	assert.Equal(t, network.Port(second.pair.Address, true), to)
	assert.Equal(t, "does not parse", string(last))
	send(second, upstream, []byte("answer"))
	assert.Equal(t, [2]netip.AddrPort{standIn, client.pair.Address}, [2]netip.AddrPort{from, to})

	elsewhere, sockets := netip.MustParseAddrPort("192.0.2.1:9000"), r.Sockets()
	assert.Equal(t, elsewhere, refer(elsewhere))
	assert.Equal(t, sockets, r.Sockets())
}

func TestAProxyBlamesNoServerForWhatTheClientNeverGot(t *testing.T) {
	for seed := range uint64(20) {
		r := &rig{t: t}
		back, _ := r.serve(host.Config{Script: scriptOf(t, scenario(t, "bow"))}, "")
		front, _ := r.proxy(back, network.Faults{Loss: 0.1, Seed: seed})
		r.join(front, "never-asks")
		r.Wait(time.Minute)
		assert.Subset(t, []string{"never-asks/packet/gap"}, causes(front.finish(t).Findings), "seed %d", seed)
	}
}
