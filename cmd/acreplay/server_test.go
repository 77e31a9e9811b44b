package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// serverVerdict is the part of replay's JSON that tells of a server.
type serverVerdict struct {
	Findings  []invariants.Finding
	Decided   map[string]int
	Undecided int
}

func serverVerdictOn(t *testing.T, args ...string) (v serverVerdict, status int) {
	t.Helper()
	status, stdout, stderr := acreplay(append(args, "--json")...)
	require.NoError(t, json.Unmarshal([]byte(stdout), &v), stderr)
	return v, status
}

func TestEachReportedFaultGivesItsFinding(t *testing.T) { // SND-5 to SND-19, OUT-21 to OUT-23
	var due map[string]struct {
		Rule  string
		GUID  sim.GUID
		T     float64
		Level invariants.Level
		Fault invariants.Fault
	}
	text, err := os.ReadFile(caseFile("faulty/due.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &due))
	logs, err := filepath.Glob(caseFile("faulty/*.jsonl"))
	require.NoError(t, err)
	require.Len(t, due, len(logs), "each faulty log has its entry")
	for name, want := range due {
		v, _ := serverVerdictOn(t, "replay", caseFile("faulty/"+name))
		assert.True(t, slices.ContainsFunc(v.Findings, func(f invariants.Finding) bool {
			return f.Rule == want.Rule && f.GUID == want.GUID && f.Level == want.Level && f.Fault == want.Fault && math.Abs(f.Time.Seconds()-want.T) <= 2.5
		}), "%s: want %+v among %v", name, want, v.Findings)
	}
}

func TestHealthyPlayPassesStrictly(t *testing.T) {
	status, stdout, _ := acreplay("replay", "--strict", caseFile("healthy"))
	assert.Equal(t, exitOK, status, stdout)
}

func TestRecordedPlayPassesStrictly(t *testing.T) {
	for _, folder := range []string{"captures", "dereth"} {
		status, stdout, _ := acreplay("replay", "--strict", shareddata.Path(t, folder))
		assert.Equal(t, exitOK, status, stdout)
	}
}

// The bots send overlapping requests on purpose, and their server conserves every stack.
func TestOverlappingRequestsAreNoDupes(t *testing.T) { // SND-10
	logs, err := filepath.Glob(filepath.Join(shareddata.Path(t, "bots/healthy"), "*.acr"))
	require.NoError(t, err)
	require.NotEmpty(t, logs)
	for _, log := range logs {
		v, _ := serverVerdictOn(t, "replay", log)
		assert.Positive(t, v.Decided["split, merge or part gift"], log)
		for _, f := range v.Findings {
			assert.NotEqual(t, "stack-conserved", f.Rule, "%s: %v", log, f)
		}
	}
}

func TestTheFaultsOfACEItselfAreTheServers(t *testing.T) { // SND-19, SND-20
	for name, want := range map[string]string{"friend-arrows": "client-can-keep", "archer-arrows": "client-can-keep", "full-pack": "refusal-moves"} {
		v, _ := serverVerdictOn(t, "replay", caseFile("ace/"+name+".jsonl"))
		require.NotEmpty(t, v.Findings, name)
		assert.Equal(t, want, v.Findings[0].Rule, name)
		assert.Equal(t, invariants.ServerFault, v.Findings[0].Fault, name)
	}
	_, status := serverVerdictOn(t, "replay", caseFile("ace/thrown-peace.jsonl"))
	assert.Equal(t, exitOK, status)
}

func TestEachBugOfAServerIsCaughtAndItsRepairPasses(t *testing.T) {
	for _, c := range [][3]string{
		{"replay", "ace-4317", "request-answered"}, {"replay", "ace-1140", "price-paid"},
		{"replay", "ace-1914", "trade-delivered"}, {"dupes", "ace-1914", "transfer-arrives"}, {"replay", "ace-3634", "trade-delivered"},
		{"dupes", "ace-1634", "used-up-for-all"}, {"dupes", "ace-3570", "held-by-two"},
	} {
		v, status := serverVerdictOn(t, c[0], scenarioPrefix+c[1])
		require.Equal(t, exitViolation, status, c)
		assert.Equal(t, c[2], v.Findings[0].Rule, c)
		assert.Equal(t, invariants.ServerFault, v.Findings[0].Fault, c)
		repaired, _ := serverVerdictOn(t, c[0], scenarioPrefix+c[1]+"-repaired")
		assert.Empty(t, repaired.Findings, c)
		assert.Zero(t, repaired.Undecided, c)
	}
}

func TestTheAcademysTransactionsAreDecidedAndAWrongPriceIsNamed(t *testing.T) { // SND-6, SND-7
	path := shareddata.Path(t, "captures/retail-academy.pcap")
	v, _ := serverVerdictOn(t, "replay", path)
	assert.Equal(t, 8, v.Decided["Buy"])
	assert.Equal(t, 1, v.Decided["Sell"])

	log, err := replay.Open(path, replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	records, _, err := log.Records()
	require.NoError(t, err)
	var purchase time.Duration
	payments := 0
	for i, r := range records {
		m := r.Message
		if m.Is(wire.Order) {
			purchase = r.Time
		}
		if _, isResize := m.Body.(*wire.SetStackSize); !isResize || purchase == 0 || r.Time-purchase > time.Second {
			continue
		}
		payments++
		changed := slices.Clone(records)
		changed[i].Message = m.Rewritten(func(m *wire.Message) { m.Body.(*wire.SetStackSize).Size -= 20 })
		result, err := replay.Play(replay.NewLog("changed", log.Header, changed), drive.CorrectCore(), replay.Options{})
		require.NoError(t, err)
		require.NotEmpty(t, result.Findings, "the purchase at %v", purchase)
		assert.Equal(t, "price-paid/Buy/coins", result.Findings[0].Cause)
		assert.Equal(t, purchase, result.Findings[0].Time)
	}
	assert.Equal(t, 7, payments, "one purchase of the eight has no SetStackSize")
}

func TestVendorsThatWereStoredAsStubsAreUndecided(t *testing.T) {
	text, err := corpus.ScenarioText("ace-1140")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "old.jsonl")
	require.NoError(t, os.WriteFile(path, regexp.MustCompile(`"(Sell|VendorInfoEvent) [^"]*`).ReplaceAll(text, []byte(`"$1 stub=true`)), 0o600))
	v, status := serverVerdictOn(t, "replay", "--strict", path)
	assert.Equal(t, exitOK, status, v.Findings)
	assert.Positive(t, v.Undecided)
}
