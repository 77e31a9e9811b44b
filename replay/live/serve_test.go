package live_test

import (
	"encoding/hex"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"math/rand/v2"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

var everyFault = network.Faults{Loss: 0.02, Repeat: 0.02, Reorder: 0.02, Seed: 1}

var loginLines = []string{"PlayerDescription", "PlayerCreate guid=player", "CreateObject guid=player behavior=Player cell=0xA9B40019 origin=84,7,94"}

func TestTheAcademyComesExactlyOnceThroughEveryFault(t *testing.T) {
	script := scriptOf(t, open(t, shareddata.Path(t, "captures/retail-academy.pcap")))
	for name, isProxied := range map[string]bool{"directly": false, "through the proxy": true} {
		t.Run(name, func(t *testing.T) {
			r := &rig{t: t}
			front, server := r.serve(host.Config{Script: script, Speed: 20, Faults: everyFault, Once: true}, "")
			back := front
			if isProxied {
				front, _ = r.proxy(back, everyFault, "UpdatePosition until SetState for 0.3s", "CreateObject for 0.1s")
			}
			resends := 0
			r.Overhear = func(_, _ netip.AddrPort, datagram []byte) bool {
				resends += int(datagram[4] & transport.FlagResent)
				return false
			}
			p := r.join(front)
			r.untilDone(server)
			assert.Equal(t, tally(messagesOf(script)), tally(p.handled))
			assert.Greater(t, resends, len(p.handled)/100)
			assert.Empty(t, causes(back.finish(t).Findings))
		})
	}
}

func TestGeneratedSessionsComeOnceAndBlameNoCorrectClient(t *testing.T) {
	for seed := range uint64(40) {
		script := generated(t, seed)
		r := &rig{t: t}
		e, server := r.serve(host.Config{Script: script, Once: true, Barrier: seed%2 == 0, Faults: network.Faults{Loss: 0.2, Repeat: 0.2, Seed: seed}}, "")
		p := r.join(e)
		r.untilDone(server)
		assert.Equal(t, tally(messagesOf(script)), tally(p.handled), "seed %d", seed)
		assert.Empty(t, e.finish(t).Findings, "seed %d", seed)
	}
}

func TestWhatIsServed(t *testing.T) { // LIVE-12 to LIVE-15
	log := textLog(t, "CharacterList", "ServerName", "DDDInterrogation", "TurbineChat", "Sound guid=player", "CommunicationTransientString to=player seq=41", "UseDone to=player seq=42")
	served := messagesOf(scriptOf(t, log))
	require.Equal(t, []string{"PlayerCreate", "CreateObject", "PlayerDescription", "UpdateHealth", "UseDone"}, names(served))
	for i, m := range served[2:] {
		assert.Equal(t, uint32(i+1), m.Sequence)
	}

	minimal := messagesOf(scriptOf(t, textLog(t, loginLines...)))[0]
	assert.Equal(t, uint32(0x460), minimal.Body.(*wire.PlayerDescription).Options.Flags)

	_, err := host.NewScript(textLog(t, "CharacterList"), host.ScriptOptions{})
	assert.ErrorContains(t, err, "never enters the world")
}

func TestDraggingForcesThePlayersPositions(t *testing.T) { // LIVE-11
	const move = "UpdatePosition guid=player cell=0xA9B40019 origin=80,7,94 force_position=4"
	script, err := host.NewScript(textLog(t, append(loginLines, move, move, "UpdateMotion guid=player autonomous=1")...), host.ScriptOptions{Drag: true})
	require.NoError(t, err)
	moves := messagesOf(script)[len(loginLines):]
	assert.Equal(t, wire.Stamp(5), moves[0].Body.(*wire.UpdatePosition).ForcePosition)
	assert.Equal(t, wire.Stamp(6), moves[1].Body.(*wire.UpdatePosition).ForcePosition)
	assert.Zero(t, moves[2].Body.(*wire.UpdateMotion).Autonomous)
}

func TestEachSessionOfALogIsEnteredAnew(t *testing.T) {
	script := scriptOf(t, textLog(t, slices.Concat(loginLines, []string{"LogOff", "CharacterList", "ServerReady"}, loginLines)...))
	r := &rig{t: t}
	e, server := r.serve(host.Config{Script: script, Once: true}, "")
	p := r.join(e)
	r.untilDone(server)
	stay := []string{"PlayerDescription", "PlayerCreate", "CreateObject"}
	assert.Equal(t, slices.Concat(stay, []string{"CharacterLogOff"}, stay), names(p.handled))
	assert.Empty(t, e.finish(t).Findings)
}

func TestTheLogWaitsForLoginCompleteForHalfAMinute(t *testing.T) { // LIVE-16
	script := scriptOf(t, textLog(t, append(loginLines, "PlayerTeleport stamp=1", "UseDone")...))
	script[0].Steps = slices.Insert(script[0].Steps, 4, host.Step{At: script[0].Steps[3].At})
	script[0].Steps = slices.Insert(script[0].Steps, 3, host.Step{At: script[0].Steps[2].At})
	r := &rig{t: t}
	e, server := r.serve(host.Config{Script: script, Once: true}, "")
	p := r.join(e, "no-login-complete-after-teleport")
	r.untilDone(server)
	assert.InDelta(t, 30.1, (p.times[4] - p.times[3]).Seconds(), 0.1)
	assert.Equal(t, []string{"login-complete/PlayerTeleport/missing"}, causes(e.finish(t).Findings))
}

func TestTheSameSeedLosesTheSameMessagesAtAnySpeed(t *testing.T) { // LIVE-7
	script := scriptOf(t, scenario(t, "bow"))
	handled := func(speed float64, seed uint64) map[string]int {
		r := &rig{t: t}
		e, server := r.serve(host.Config{Script: script, Speed: speed, Once: true, Faults: network.Faults{Loss: 0.3, Seed: seed}}, "")
		p := r.join(e, "never-asks")
		r.untilDone(server)
		assert.Contains(t, causes(e.finish(t).Findings), "never-asks/packet/gap")
		return tally(p.handled)
	}
	assert.Equal(t, handled(1, 1), handled(50, 1))
	assert.NotEqual(t, handled(1, 1), handled(1, 2))
}

func TestNoBurstExceeds150Packets(t *testing.T) { // LIVE-8
	script := scriptOf(t, textLog(t, append(loginLines, slices.Repeat([]string{"UseDone"}, 1000)...)...))
	r := &rig{t: t}
	e, server := r.serve(host.Config{Script: script, Speed: 1e6, Once: true}, "")
	p := r.join(e)
	r.untilDone(server)
	require.Len(t, p.times, 1003)
	for i := range p.times[150:] {
		require.NotEqual(t, p.times[i], p.times[i+150])
	}
}

func TestEachClientIsRecordedAsALogWithNoAccount(t *testing.T) { // LIVE-17
	for _, extension := range []string{".acr", ".jsonl", ".pcap"} {
		stem := filepath.Join(t.TempDir(), "session")
		script := scriptOf(t, scenario(t, "bow"))
		r := &rig{t: t}
		e, server := r.serve(host.Config{Script: script, Once: true}, stem+extension)
		r.join(e)
		r.join(e, "wrong-id")
		r.untilDone(server)
		live := e.finish(t)
		require.Equal(t, []string{stem + extension, stem + "-2" + extension}, live.Recordings)
		for i, path := range live.Recordings {
			assert.Equal(t, replay.Original, replay.OriginOf(path))
			var text strings.Builder
			require.NoError(t, open(t, path).WriteText(&text))
			assert.NotContains(t, text.String(), hex.EncodeToString([]byte("test")))
			result, err := replay.Play(open(t, path), drive.CorrectCore(), replay.Options{})
			require.NoError(t, err)
			assert.Equal(t, live.MessagesIn/2, result.MessagesIn)
			assert.Equal(t, i == 1 && extension != ".pcap", slices.Contains(causes(result.Findings), "packet-address/packet/id"), path)
		}
	}
}

func login(account string) []byte {
	conn := link.Dial(account, "secret", 0)
	conn.Tick(0)
	return conn.Drain()[0].Data
}

func TestStrangersGetNothingAndCostLittle(t *testing.T) {
	r, random := &rig{t: t}, rand.New(rand.NewPCG(1, 2))
	back, server := r.serve(host.Config{Script: scriptOf(t, scenario(t, "bow"))}, "")
	front, x := r.proxy(back, network.Faults{})
	stranger := r.Host()
	flood := func(count int, datagram func() []byte) {
		for range count {
			socket, err := stranger.Open(network.Loopback)
			require.NoError(t, err)
			for _, e := range []end{back, front} {
				stranger.Send(socket, network.Port(e.pair.Address, random.IntN(2) == 0), datagram())
			}
			stranger.Close(socket)
		}
		r.Wait(time.Second)
	}
	sent := 0
	r.Overhear = func(_, _ netip.AddrPort, _ []byte) bool {
		sent++
		return false
	}
	flood(2000, func() []byte {
		damaged := login("stranger")
		damaged[random.IntN(len(damaged))] ^= byte(1 + random.IntN(255))
		return damaged[:len(damaged)-random.IntN(2)*random.IntN(len(damaged))]
	})
	assert.Equal(t, 4000, sent, "nothing but the flood itself")
	assert.Equal(t, 4000, server.Ignored+x.Ignored)

	flood(2000, func() []byte { return login("stranger") })
	assert.Less(t, r.Sockets(), 300)
	p := r.join(front)
	r.Wait(time.Minute)
	assert.NotEmpty(t, p.handled, "a real client still gets in")
	assert.Less(t, r.Sockets(), 10)
	assert.Equal(t, 1, front.finish(t).Clients)
	assert.Equal(t, 1, back.finish(t).Clients)
}

// FuzzEnds sends a datagram to each end of a session under way, as if from the other.
func FuzzEnds(f *testing.F) {
	f.Add(login("a"))
	f.Add(keyedPacket(30, 1, 0, transport.Fragment{Count: 1, Data: lobby.Answer()}))
	f.Add((&transport.Packet{Sequence: 9, Flags: transport.FlagReferral | transport.FlagRequest | transport.FlagAcknowledge, Requested: []uint32{9}}).Append(nil, 0))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		if p := new(transport.Packet); p.Parse(datagram) == nil {
			p.Flags &^= transport.FlagKeyed
			datagram = p.Append(nil, 0) // with a right checksum, it gets further
		}
		r := &rig{t: t}
		back, _ := r.serve(host.Config{Script: scriptOf(t, textLog(t, loginLines...))}, "")
		front, _ := r.proxy(back, network.Faults{}, "PlayerCreate for 0.01s")
		p, ways := r.join(front), map[[2]netip.AddrPort]bool{}
		r.Overhear = func(from, to netip.AddrPort, _ []byte) bool {
			ways[[2]netip.AddrPort{from, to}] = true
			return false
		}
		r.Wait(500 * time.Millisecond)
		r.Overhear = nil
		for way := range ways {
			p.host.Send(network.Socket(way[0].Port()), way[1], datagram)
		}
		r.Wait(500 * time.Millisecond)
		front.finish(t)
		back.finish(t)
	})
}

// keyedPacket returns a numbered packet that holds the fragments.
func keyedPacket(sequence uint32, id uint16, key uint32, fragments ...transport.Fragment) []byte {
	p := transport.Packet{Sequence: sequence, Flags: transport.FlagKeyed | transport.FlagFragments, ID: id, Fragments: fragments}
	return p.Append(nil, key)
}
