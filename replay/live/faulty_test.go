package live_test

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

func TestServeAndProxyShowWhatACEWouldNotServe(t *testing.T) { // LIVE-36
	script := scriptOf(t, textLog(t, append(loginLines, slices.Repeat([]string{"UseDone"}, 200)...)...))
	for bug, want := range map[string]string{
		"messages-from-zero":     "message-sequence/packet/zero",
		"skips-a-message-number": "message-sequence/packet/skipped",
		"responds-to-lower-port": "response-port/packet/lower",
		"keys-requests":          "keyed-request/packet/all",
		"wrong-version":          "client-version/LoginRequest/version",
		"oversized-fragments":    "fragment-size/packet/size",
		"never-acks":             "never-acks/packet/silent",
		"silent-when-idle":       "idle-silence/packet/idle",
	} {
		r, faults := &rig{t: t}, network.Faults{Seed: 1}
		if bug == "keys-requests" {
			faults.Loss = 0.05
		}
		back, server := r.serve(host.Config{Script: script, Once: true, Faults: faults}, "")
		front, _ := r.proxy(back, network.Faults{})
		r.join(front, bug)
		r.untilDone(server)
		assert.Equal(t, []string{want}, causes(back.finish(t).Findings), "serve, %s", bug)
		assert.Contains(t, causes(front.finish(t).Findings), want, "proxy, %s", bug)
	}
}

func TestAProxyShowsAClientThatNeverGetsIn(t *testing.T) { // LIVE-36
	r := &rig{t: t}
	back, _ := r.serve(host.Config{Script: scriptOf(t, textLog(t, loginLines...))}, "")
	front, _ := r.proxy(back, network.Faults{})
	r.Overhear = func(_, to netip.AddrPort, datagram []byte) bool { // as ACE does
		var p transport.Packet
		return to == back.pair.Address && p.Parse(datagram) == nil && p.Flags&transport.FlagConnectResponse != 0
	}
	r.join(front, "responds-to-lower-port")
	r.Wait(5 * time.Second)
	assert.Equal(t, []string{"response-port/packet/lower"}, causes(front.finish(t).Findings))
}

// deathAt serves 200 records to a client that one of them kills, and returns what is said of that.
func deathAt(t *testing.T, fatal uint32, c host.Config, meddle func(*rig)) string {
	lines := slices.Concat(loginLines, slices.Repeat([]string{"UseDone"}, 197))
	lines[fatal-1] = "DeleteObject guid=0x80000099"
	r := &rig{t: t}
	c.Script, c.Once = scriptOf(t, textLog(t, lines...)), true
	e, server := r.serve(c, "")
	p := r.join(e)
	p.Handled = func(_ time.Duration, m *wire.Message) {
		if m.Name() == "DeleteObject" {
			p.host.Kill()
		}
	}
	if meddle != nil {
		meddle(r)
	}
	r.untilDone(server)
	findings := e.finish(t).Findings
	require.Len(t, findings, 1)
	require.Equal(t, "client-dead", findings[0].Rule)
	return findings[0].Message
}

// delayFirstAnswer loses the client's answer to the lobby's interrogation until it has sent LoginComplete.
func delayFirstAnswer(r *rig) {
	hasArrived := false
	r.Overhear = func(_, _ netip.AddrPort, datagram []byte) bool {
		var p transport.Packet
		if p.Parse(datagram) != nil || len(p.Fragments) == 0 {
			return false
		}
		m, _ := wire.Decode(wire.Out, p.Fragments[0].Data)
		hasArrived = hasArrived || m.Name() == "LoginComplete"
		return !hasArrived && transport.Opcode(p.Fragments[0].Data) == lobby.OpAnswer
	}
}

func TestBarriersFindTheRecordThatKillsAClient(t *testing.T) { // LIVE-25
	for _, fatal := range []uint32{4, 99, 200} {
		want := fmt.Sprintf("it stopped at record %d (DeleteObject)", fatal)
		assert.Contains(t, deathAt(t, fatal, host.Config{Barrier: true}, nil), want)
		assert.Contains(t, deathAt(t, fatal, host.Config{Barrier: true, Speed: 1e6}, nil), want)
		assert.Contains(t, deathAt(t, fatal, host.Config{Barrier: true, Speed: 1e6}, delayFirstAnswer), want)
		assert.Contains(t, deathAt(t, fatal, host.Config{Barrier: true, Speed: 1e6, Faults: network.Faults{Loss: 0.5, Seed: 1}}, nil), want)
	}
}

func TestWithoutBarriersTheRecordsNamedIncludeTheFatalOne(t *testing.T) { // LIVE-25
	// The client acknowledges once a second, in which ten records are sent.
	assert.Regexp(t, `the last record that it acknowledged was (89|9[0-8]) \(UseDone\).*--barrier`, deathAt(t, 99, host.Config{}, nil))
	assert.Contains(t, deathAt(t, 99, host.Config{Speed: 1e6}, nil), "none of the records from 1 (PlayerDescription) to 200 (UseDone)")
}
