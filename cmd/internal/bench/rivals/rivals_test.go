package rivals

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/fuzz/fuzztest"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

func setting(t testing.TB) (config sim.Config, seed uint64) {
	if os.Getenv("BENCH_BUG") == "" {
		t.Skip("the benchmark runs this")
	}
	seed, err := strconv.ParseUint(os.Getenv("BENCH_SEED"), 10, 64)
	require.NoError(t, err)
	return sim.Config{Bugs: []string{os.Getenv("BENCH_BUG")}}, seed
}

func isFault(f invariants.Finding) bool {
	return f.Level == invariants.Error && f.Fault == invariants.ClientFault
}

func tell(t testing.TB, messages int) {
	require.NoError(t, os.WriteFile("messages", []byte(strconv.Itoa(messages)), 0o600))
}

func TestSearch(t *testing.T) {
	config, seed := setting(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := fuzz.Search(ctx, fuzz.Config{
		NewClient: func() (sim.Client, error) { return sim.New(config) }, Seed: seed, Runs: 1_000_000,
		Found: func(c *fuzz.Case) {
			if ctx.Err() == nil && isFault(c.Finding) {
				tell(t, c.Finding.Messages)
				cancel()
			}
		},
	})
	require.NoError(t, err)
}

// judge is the property that both rivals test. Smaller random numbers do not
// make a smaller session, so what they shrink is the choice of records to keep.
type judge struct {
	t               testing.TB
	hello           sim.Hello
	faulty, correct *replay.Player
	// The first session that failed, and why.
	header  replay.Header
	records []replay.Record
	cause   string
	// verdicts saves playing one choice of records twice.
	verdicts map[string]bool
	smallest int
}

func newJudge(t testing.TB) *judge {
	config, _ := setting(t)
	faulty, err := sim.New(config)
	require.NoError(t, err)
	correct, err := sim.New(sim.Config{})
	require.NoError(t, err)
	return &judge{t: t, hello: faulty.Hello(), faulty: replay.NewPlayer(faulty), correct: replay.NewPlayer(correct), verdicts: map[string]bool{}}
}

func (j *judge) play(p *replay.Player, log *replay.Log) *replay.Result {
	result, err := p.Play(log, replay.Options{})
	if err != nil {
		panic(err) // a log in memory cannot fail
	}
	return result
}

// fails plays a whole session, and keeps it if it shows the bug.
func (j *judge) fails(log *replay.Log) bool {
	result := j.play(j.faulty, log)
	at := slices.IndexFunc(result.Findings, isFault)
	if at >= 0 {
		j.records, _, _ = log.Records()
		j.header, j.cause, j.smallest = log.Header, result.Findings[at].Cause, result.MessagesIn+1
	}
	return at >= 0
}

// stillFails reports whether the records marked 1 show the same fault, and the correct core does not.
func (j *judge) stillFails(keep []byte) bool {
	verdict, known := j.verdicts[string(keep)]
	if known {
		return verdict
	}
	var kept []replay.Record
	for i, r := range j.records {
		if keep[i] == 1 {
			kept = append(kept, r)
		}
	}
	header := j.header
	header.Shrunk = len(kept) < len(j.records)
	log := replay.NewLog("candidate", header, kept)
	same := func(f invariants.Finding) bool { return f.Level == invariants.Error && f.Cause == j.cause }
	result := j.play(j.faulty, log)
	verdict = slices.ContainsFunc(result.Findings, same) && !slices.ContainsFunc(j.play(j.correct, log).Findings, same)
	if j.verdicts[string(keep)] = verdict; verdict && result.MessagesIn < j.smallest {
		j.smallest = result.MessagesIn
		tell(j.t, j.smallest)
	}
	return verdict
}

func TestRapid(t *testing.T) {
	j, number := newJudge(t), rapid.Uint64()
	var first []uint64
	rapid.Check(t, func(t *rapid.T) {
		source := rand.NewPCG(number.Draw(t, "seed"), number.Draw(t, "stream"))
		class := []replay.Order{replay.OrderWire, replay.OrderLoss}[source.Uint64()%2]
		if j.records == nil && !j.fails(fuzz.Session(source, j.hello, class)) {
			return
		}
		// rapid drops a record by shrinking its number to 0. The few that start at 0 must stay.
		drawn := rapid.SliceOfN(number, len(j.records), len(j.records)).Draw(t, "records")
		if first == nil {
			first = drawn
		}
		keep := make([]byte, len(drawn))
		for i := range drawn {
			if drawn[i] != 0 || first[i] == 0 {
				keep[i] = 1
			}
		}
		if j.stillFails(keep) {
			t.Fatal(j.cause)
		}
	})
}

// FuzzFind searches, guided by coverage. It is run without minimising, which
// would spend its time on inputs that pass.
func FuzzFind(f *testing.F) {
	j := newJudge(f)
	_, seed := setting(f)
	for i := range byte(32) {
		f.Add(append([]byte{i, byte(seed)}, make([]byte, 14)...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if j.fails(fuzztest.FromBytes(data, j.hello).Log) {
			require.NoError(t, os.WriteFile("found", data, 0o600))
			t.Fatal(j.cause)
		}
	})
}

// FuzzMinimise shrinks what FuzzFind found. Each byte of an input keeps the records of that index, modulo 256.
func FuzzMinimise(f *testing.F) {
	j := newJudge(f)
	found, err := os.ReadFile("found")
	require.NoError(f, err)
	require.True(f, j.fails(fuzztest.FromBytes(found, j.hello).Log))
	all := make([]byte, min(len(j.records), 256))
	for i := range all {
		all[i] = byte(i)
	}
	f.Add(all)
	f.Fuzz(func(t *testing.T, data []byte) {
		keep := make([]byte, len(j.records))
		for _, b := range data {
			for i := int(b); i < len(keep); i += 256 {
				keep[i] = 1
			}
		}
		// The fuzzer minimises no seed input, so that one has to pass.
		if j.t = t; !bytes.Equal(data, all) && j.stillFails(keep) {
			t.Fatal(j.cause)
		}
	})
}
