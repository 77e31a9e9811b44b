package replay_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// packets is a pcap file, cut into its packets.
type packets struct {
	header []byte
	all    [][]byte
}

func packetsOf(file []byte) packets {
	const fileHeader, packetHeader = 24, 16
	p := packets{header: file[:fileHeader]}
	for rest := file[fileHeader:]; len(rest) > 0; {
		size := packetHeader + int(binary.LittleEndian.Uint32(rest[8:]))
		p.all, rest = append(p.all, rest[:size]), rest[size:]
	}
	return p
}

func (p packets) with(all [][]byte) packets { return packets{p.header, all} }

func (p packets) open() (*replay.Log, error) {
	return replay.Parse("damaged", slices.Concat(p.header, slices.Concat(p.all...)))
}

func secondOf(packet []byte) uint32 { return binary.LittleEndian.Uint32(packet) }

func (p packets) dropping(rng *rand.Rand, share float64) packets {
	return p.with(slices.DeleteFunc(slices.Clone(p.all), func([]byte) bool { return rng.Float64() < share }))
}

func (p packets) without(index int) packets {
	return p.with(slices.Delete(slices.Clone(p.all), index, index+1))
}

// damages are the ways in which a recorder spoils a capture.
var damages = []struct {
	name  string
	apply func(packets, *rand.Rand) packets
}{
	{"packets dropped", func(p packets, rng *rand.Rand) packets { return p.dropping(rng, math.Pow(10, -1-2*rng.Float64())) }},
	{"seconds missing", func(p packets, rng *rand.Rand) packets {
		from, length := secondOf(p.all[rng.IntN(len(p.all))]), 1+rng.Uint32N(40)
		return p.with(slices.DeleteFunc(slices.Clone(p.all), func(packet []byte) bool { return secondOf(packet)-from < length }))
	}},
	{"a late start", func(p packets, rng *rand.Rand) packets { return p.with(p.all[rng.IntN(len(p.all)):]) }},
	{"an early end", func(p packets, rng *rand.Rand) packets { return p.with(p.all[:1+rng.IntN(len(p.all))]) }},
	{"a clock that steps", func(p packets, rng *rand.Rand) packets {
		stepped, step := slices.Clone(p.all), []int32{-3600, -30, -2, 3, 30, 3600}[rng.IntN(6)]
		for i := rng.IntN(len(stepped)); i < len(stepped); i++ {
			stepped[i] = slices.Clone(stepped[i])
			binary.LittleEndian.PutUint32(stepped[i], secondOf(stepped[i])+uint32(step))
		}
		return p.with(stepped)
	}},
}

// damaged returns a capture with one kind of damage or two, and their names.
func (p packets) damaged(seed uint64) (packets, string) {
	rng := rand.New(rand.NewPCG(seed, 0))
	first := damages[seed%uint64(len(damages))]
	p, name := first.apply(p, rng), first.name
	if second := damages[rng.IntN(len(damages))]; rng.IntN(2) == 0 && len(p.all) > 0 {
		p, name = second.apply(p, rng), name+" and "+second.name
	}
	return p, name
}

func playOnCore(t *testing.T, log *replay.Log, bugs ...string) *replay.Result {
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	result, err := replay.Play(log, core, replay.Options{KeepState: true})
	require.NoError(t, err)
	return result
}

func (p packets) play(t *testing.T, bugs ...string) *replay.Result {
	log, err := p.open()
	require.NoError(t, err)
	return playOnCore(t, log, bugs...)
}

// assertNobodyBlamed requires that a damaged capture give no finding but damaged-log that the whole one lacks.
func assertNobodyBlamed(t *testing.T, whole *replay.Result, damaged packets, how string) {
	log, err := damaged.open()
	if err != nil {
		require.Regexp(t, "no game traffic|too little of this capture", err, how)
		return
	}
	for _, f := range playOnCore(t, log).Findings {
		inWhole := slices.ContainsFunc(whole.Findings, func(w invariants.Finding) bool { return w.Cause == f.Cause })
		assert.True(t, f.Rule == "damaged-log" && f.Level != invariants.Error || inWhole, "%s: %v", how, f)
	}
}

var sharedCaptures = []string{"retail-academy.pcap", "ace-armour-swap.pcap", "ace-vlan-login.pcap"}

func sharedPackets(t *testing.T, name string) packets {
	return packetsOf(shareddata.Read(t, "captures/"+name))
}

// thorough says that the slow forms of these tests are wanted, as 'make damage' does.
var thorough = flag.Bool("thorough", false, "damage the captures in many more ways")

func scaled(quick, slow int) int {
	if *thorough {
		return slow
	}
	return quick
}

func TestADamagedCaptureBlamesNobody(t *testing.T) { // GAP-3, GAP-4
	for _, name := range sharedCaptures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			capture := sharedPackets(t, name)
			whole := capture.play(t)
			// The first begins just before a purchase for which retail leaves out the size of a stack that was never described.
			seeds := []uint64{207}
			for seed := range uint64(scaled(24, 1000)) {
				seeds = append(seeds, seed)
			}
			for _, seed := range seeds {
				damaged, how := capture.damaged(seed)
				assertNobodyBlamed(t, whole, damaged, fmt.Sprintf("seed %d, %s", seed, how))
			}
		})
	}
}

// generatedPackets returns a generated session as a capture, in its server's own order.
func generatedPackets(t *testing.T, seed uint64) packets {
	records, _, err := fuzz.Session(rand.NewPCG(seed, 1), sim.Hello{}, replay.OrderWire).Records()
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "session.pcap")
	_, err = replay.NewLog("generated", replay.Header{}, records).Save(path)
	require.NoError(t, err)
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	p := packetsOf(file)
	for _, packet := range p.all {
		const someDay = 1_700_000_000 // so that a clock can step back
		binary.LittleEndian.PutUint32(packet, secondOf(packet)+someDay)
	}
	return p
}

func TestADamagedGeneratedCaptureBlamesNobody(t *testing.T) { // GAP-3, GAP-4
	t.Parallel()
	// These have a request for an item from before the capture, an answer behind a lost event, a step of the clock at a stream's first
	// packet, and a use in the client's last packet.
	sessions := []uint64{259, 913, 2937, 685, 926}
	for session := range uint64(scaled(100, 3000)) {
		sessions = append(sessions, session)
	}
	for _, session := range sessions {
		capture := generatedPackets(t, session)
		whole := capture.play(t)
		for seed := 10 * session; seed < 10*session+10; seed++ {
			damaged, how := capture.damaged(seed)
			assertNobodyBlamed(t, whole, damaged, fmt.Sprintf("seed %d, %s", seed, how))
		}
	}
}

func TestAnyStartBlamesNobody(t *testing.T) { // GAP-5
	for _, name := range sharedCaptures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			capture := sharedPackets(t, name)
			whole := capture.play(t)
			for start := 0; start < len(capture.all); start += scaled(700, 10) {
				assertNobodyBlamed(t, whole, capture.with(capture.all[start:]), fmt.Sprint("from packet ", start))
			}
		})
	}
}

func TestABugShowsThroughLoss(t *testing.T) { // GAP-4
	for name, bug := range map[string]string{"retail-academy.pcap": "obeys-zeros", "ace-armour-swap.pcap": "stale-wielder"} {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			capture := sharedPackets(t, name)
			for seed := range uint64(20) {
				assert.True(t, capture.dropping(rand.New(rand.NewPCG(seed, 2)), 0.01).play(t, bug).Failed(), "seed %d", seed)
			}
		})
	}
}

// namedIn counts, for each guid, the inbound messages of a capture that name it.
func namedIn(t *testing.T, p packets) map[sim.GUID]int {
	log, err := p.open()
	require.NoError(t, err)
	named := map[sim.GUID]int{}
	_, err = log.Scan(func(r *replay.Record) error {
		if r.Kind == replay.RecordIn {
			for _, g := range r.Message.AppendNamed(nil) {
				named[g]++
			}
		}
		return nil
	})
	require.NoError(t, err)
	return named
}

// possessions words each item that the player ends with.
func possessions(state *sim.State) map[sim.GUID]string {
	items := map[sim.GUID]string{}
	for _, o := range state.Objects {
		if pack := state.Object(o.Container); o.Wielder == state.Player || o.Container == state.Player || pack != nil && pack.Container == state.Player {
			items[o.GUID] = fmt.Sprint(o.Triple(), " stack ", o.Stack)
		}
	}
	return items
}

func TestOneMissingPacketChangesNoOtherItem(t *testing.T) { // GAP-3
	for _, name := range sharedCaptures[:2] {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			capture := sharedPackets(t, name)
			want, named := possessions(capture.play(t).State), namedIn(t, capture)
			require.NotEmpty(t, want)
			for index := 0; index < len(capture.all); index += scaled(len(capture.all)/20, 1) {
				damaged := capture.without(index)
				got := possessions(damaged.play(t).State)
				if maps.Equal(want, got) {
					continue
				}
				left := namedIn(t, damaged)
				for g, times := range named {
					assert.True(t, left[g] < times || got[g] == want[g], "without packet %d, %v is %q and not %q", index, g, got[g], want[g])
				}
			}
		})
	}
}

func TestGapsAreToldAndSurviveConversion(t *testing.T) { // GAP-1, GAP-2
	capture := generatedPackets(t, 1)
	log, err := capture.without(4).open()
	require.NoError(t, err)
	for _, name := range []string{"log.jsonl", "log.acr", "log.pcap"} {
		path := filepath.Join(t.TempDir(), name)
		_, err := log.Save(path)
		require.NoError(t, err)
		converted, err := replay.Open(path, replay.OpenOptions{})
		require.NoError(t, err)
		findings := playOnCore(t, converted).Findings
		require.NotEmpty(t, findings, name)
		assert.Equal(t, invariants.Warning, findings[0].Level)
		assert.Contains(t, findings[0].Message, "packets are missing: 1 from the server", name)
		require.NoError(t, converted.Close())
	}
}

func TestAClockThatStepsIsNamed(t *testing.T) { // GAP-2
	capture := sharedPackets(t, "retail-academy.pcap")
	for step, want := range map[int32]string{-30: `by -(29\.9|30\.0)`, 30: `by \+(29\.[5-9]|30\.[0-5])`} {
		stepped := slices.Clone(capture.all)
		for i := 5000; i < len(stepped); i++ {
			stepped[i] = slices.Clone(stepped[i])
			binary.LittleEndian.PutUint32(stepped[i], secondOf(stepped[i])+uint32(step))
		}
		findings := capture.with(stepped).play(t).Findings
		require.Len(t, findings, 1)
		assert.Regexp(t, "the recorder's clock steps 1 time, first "+want, findings[0].Message)
	}
}

func TestACaptureThatIsMostlyLostIsRefused(t *testing.T) { // GAP-2
	_, err := sharedPackets(t, "ace-armour-swap.pcap").dropping(rand.New(rand.NewPCG(1, 1)), 0.6).open()
	assert.ErrorContains(t, err, "too little of this capture is whole to judge: packets are missing in")
}
