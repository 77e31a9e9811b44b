package replay_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

func coreWith(t *testing.T, bugs ...string) *sim.Core {
	t.Helper()
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	return core
}

// ringMoves is a ring that goes on and off once a second, in events numbered from first.
func ringMoves(t *testing.T, login bool, first, moves int) []replay.Record {
	t.Helper()
	lines := strings.Split(unwieldLog, "\n")[:5]
	if !login {
		lines = lines[:1]
	}
	for i := range moves {
		request, answer := "PutItemInContainer item=ring container=player", "PutObjInContainer item=ring container=player"
		if i%2 == 1 {
			request, answer = "GetAndWieldItem item=ring location=LeftFinger", "WieldObject item=ring location=LeftFinger"
		}
		lines = append(lines, fmt.Sprintf(`{"t": %d, "out": %q}`, i+1, request),
			fmt.Sprintf(`{"t": %d.3, "in": "%s to=player seq=%d"}`, i+1, answer, first+i))
	}
	log, _ := parseAndCore(t, strings.Join(lines, "\n"))
	records, problems, err := log.Records()
	require.NoError(t, err)
	require.Empty(t, problems)
	return records
}

// generatedSessions joins sessions with frame marks and inputs, and ends them after two hours.
func generatedSessions(t *testing.T, sessions int) (all []replay.Record) {
	t.Helper()
	logOff, _ := parseAndCore(t, `{"acreplay": 1}`+"\n"+`{"in": "LogOff"}`+"\n"+`{"frame": true}`)
	closing, _, err := logOff.Records()
	require.NoError(t, err)
	start := time.Duration(0)
	for seed := uint64(0); sessions > 0; seed++ {
		require.Less(t, seed, uint64(1000), "too few sessions have inputs")
		records, _, err := fuzz.Session(rand.NewPCG(seed, 1), coreWith(t).Hello(), replay.OrderLoss).Records()
		require.NoError(t, err)
		if !slices.ContainsFunc(records, func(r replay.Record) bool { return r.Kind == replay.RecordInput }) {
			continue
		}
		sessions--
		for _, r := range closing {
			r.Time = records[len(records)-1].Time + time.Second
			records = append(records, r)
		}
		for _, r := range records {
			r.Time, r.ID = r.Time+start, 0
			all = append(all, r)
		}
		start = all[len(all)-1].Time
	}
	return append(all, replay.Record{Time: start + 2*time.Hour, Kind: replay.RecordFrame, Frames: 180_000})
}

func asBinary(t *testing.T, records []replay.Record) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "long.acr")
	_, err := replay.NewLog("long", replay.Header{}, records).Save(path)
	require.NoError(t, err)
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	return file
}

func parseBinary(t *testing.T, file []byte) *replay.Log {
	t.Helper()
	log, err := replay.Parse("long.acr", file)
	require.NoError(t, err)
	return log
}

// assertStateAsFromStart compares with the same records in memory, where there are no checkpoints.
func assertStateAsFromStart(t *testing.T, log *replay.Log, records []replay.Record, at time.Duration, bugs ...string) {
	t.Helper()
	want, err := replay.StateAt(replay.NewLog("plain", log.Header, records), coreWith(t, bugs...), at, replay.Options{})
	require.NoError(t, err)
	got, err := replay.StateAt(log, coreWith(t, bugs...), at, replay.Options{})
	require.NoError(t, err)
	require.Equal(t, want, got, "at %v", at)
}

func TestCheckpointsGiveTheStateFromTheStart(t *testing.T) {
	const times = 8
	for name, build := range map[string]func(*testing.T) []replay.Record{
		"with a login":     func(t *testing.T) []replay.Record { return ringMoves(t, true, 2, 3700) },
		"after login":      func(t *testing.T) []replay.Record { return ringMoves(t, false, 5000, 3700) },
		"marks and inputs": func(t *testing.T) []replay.Record { return generatedSessions(t, 1) },
		"several sessions": func(t *testing.T) []replay.Record { return generatedSessions(t, 12) },
		"marks that begin late": func(t *testing.T) []replay.Record {
			return append(ringMoves(t, true, 2, 5500), replay.Record{Time: 5600 * time.Second, Kind: replay.RecordFrame, Frames: 3000})
		},
		"recorded, after login": func(t *testing.T) []replay.Record { return slowed(academyRecords(t)[1000:], 4) },
	} {
		t.Run(name, func(t *testing.T) {
			records := build(t)
			log := parseBinary(t, asBinary(t, records))
			read, problems, err := log.Records()
			require.NoError(t, err)
			require.Empty(t, problems)
			require.Len(t, read, len(records))

			random, resumed := rand.New(rand.NewPCG(1, 2)), 0
			for i := range times {
				at := records[(i+1)*(len(records)-1)/times].Time
				for _, at := range []time.Duration{max(at-1, 0), at, at + time.Duration(random.Int64N(int64(3*time.Second)))} {
					assertStateAsFromStart(t, log, records, at)
				}
				if replay.Resumes(log, coreWith(t), at) {
					resumed++
				}
			}
			if name == "marks that begin late" { // the first 10,000 records wait for a mark
				assert.Positive(t, resumed)
			} else {
				assert.Greater(t, resumed, times*3/4, "times reached from a checkpoint")
			}
		})
	}
}

func slowed(records []replay.Record, factor int) []replay.Record {
	for i := range records {
		records[i].Time *= time.Duration(factor)
	}
	return records
}

func TestUnusableCheckpointsFallBackToTheStart(t *testing.T) {
	records := ringMoves(t, true, 2, 3701)
	file, end := asBinary(t, records), records[len(records)-1].Time
	ofRevision := func(revision int) []byte {
		rewritten, err := replay.WithOneCheckpoint(parseBinary(t, file), revision)
		require.NoError(t, err)
		return rewritten
	}
	damaged := func(tag string) []byte {
		changed := slices.Clone(file)
		changed[bytes.LastIndex(file, []byte(tag))+10] ^= 1
		return changed
	}
	for name, c := range map[string]struct {
		file    []byte
		bugs    []string
		player  sim.GUID
		resumes bool
	}{
		"intact":               {file: file, resumes: true},
		"this revision":        {file: ofRevision(replay.CoreRevision), resumes: true},
		"another revision":     {file: ofRevision(replay.CoreRevision + 1)},
		"a planted bug":        {file: file, bugs: []string{"stale-wielder"}},
		"another player":       {file: file, player: 0x50000002},
		"a damaged checkpoint": {file: damaged("acrK")},
		"a damaged table":      {file: damaged("acrT")},
		"no index":             {file: file[:bytes.LastIndex(file, []byte("acrI"))-8]},
	} {
		t.Run(name, func(t *testing.T) {
			log := parseBinary(t, c.file)
			log.Header.Player = c.player
			assert.Equal(t, c.resumes, replay.Resumes(log, coreWith(t, c.bugs...), end))
			assertStateAsFromStart(t, log, records, end, c.bugs...)
		})
	}
}

func TestAShortLogHasNoCheckpoints(t *testing.T) {
	assert.NotContains(t, string(asBinary(t, ringMoves(t, true, 2, 100))), "acrK")
}

// The digest is no expectation of what is right. It only notices a change.
func TestCoreRevisionIsRaisedWhenTheCoreChanges(t *testing.T) {
	const pinned = "4 8a5e0629eb4fa44b"
	digest := sha256.New()
	for _, scenario := range corpus.Scenarios() {
		log, err := corpus.OpenScenario(scenario.Name)
		require.NoError(t, err)
		records, _, err := log.Records()
		require.NoError(t, err)
		for _, r := range records {
			core := coreWith(t)
			_, err := replay.StateAt(log, core, r.Time, replay.Options{})
			require.NoError(t, err)
			digest.Write(core.Save())
		}
	}
	assert.Equal(t, pinned, fmt.Sprintf("%d %x", replay.CoreRevision, digest.Sum(nil)[:8]),
		"the core saves other states than it did: raise coreRevision in checkpoint.go, so that old checkpoints go unused, "+
			"and pin the new pair here. If only the scenarios changed, keep the revision")
}
