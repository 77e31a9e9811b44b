package main

// The samples in testdata/frozen/v1 are what version 1 of each format looked like
// when it was released. They are never regenerated or edited: a failure here means
// that users' files have stopped working. A new version gets a directory of its own.

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// In every sample a bow is wielded, and in the logs it then goes back into a pack.
const (
	frozenPlayer, frozenPack, frozenBow sim.GUID = 0x50000001, 0x80000010, 0x80000012

	frozenCause = "move-applied/PutObjInContainer/wielder"
)

// frozenObjects is the part of a state that the samples are about.
type frozenObjects struct {
	Objects map[string]struct{ Container, Wielder sim.GUID }
}

func frozen(name string) string { return filepath.Join("..", "..", "testdata", "frozen", "v1", name) }

func frozenV2(name string) string { return filepath.Join("..", "..", "testdata", "frozen", "v2", name) }

func frozenJSON[T any](t *testing.T, wantStatus int, args ...string) (result T) {
	status, stdout, stderr := acreplay(append(args, "--json")...)
	require.Equal(t, wantStatus, status, stderr)
	require.NoError(t, json.Unmarshal([]byte(stdout), &result))
	return result
}

func frozenRecords(t *testing.T, name string) (replay.Header, []replay.Record) {
	log, err := replay.Open(frozen(name), replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	records, problems, err := log.Records()
	require.NoError(t, err)
	require.Empty(t, problems)
	return log.Header, records
}

func TestFrozenLogsHoldTheSameRecords(t *testing.T) {
	for _, name := range []string{"spelled.jsonl", "hex.jsonl", "binary.acr"} {
		t.Run(name, func(t *testing.T) {
			header, records := frozenRecords(t, name)
			assert.Equal(t, replay.Header{
				Title: "A bow is wielded and put back", Order: replay.OrderLoss, Shrunk: true, Unredacted: true, Player: frozenPlayer,
				Names: map[string]sim.GUID{"player": frozenPlayer, "pack": frozenPack, "bow": frozenBow},
			}, header)

			counts, digest := map[replay.RecordKind]int{}, sha256.New()
			for _, r := range records {
				counts[r.Kind]++
				if r.Kind == replay.RecordIn || r.Kind == replay.RecordOut {
					fmt.Fprintf(digest, "%d %x\n", r.Time.Nanoseconds(), r.Message.Bytes())
				}
			}
			require.Equal(t, map[replay.RecordKind]int{
				replay.RecordIn: 10, replay.RecordOut: 2, replay.RecordInput: 1, replay.RecordFrame: 4, replay.RecordTruth: 1, replay.RecordExpect: 1,
			}, counts)
			// Computed from the text of hex.jsonl, without acreplay.
			assert.Equal(t, "152ad5b33a5efb44c6611e7254e2c95c4f24567107e6cc1e1879256a79175e1f", fmt.Sprintf("%x", digest.Sum(nil)))

			assert.True(t, records[0].Assumed)
			assert.EqualValues(t, 1, records[1].Op)
			assert.Equal(t, "{1 7 9 false} {1 8 3 true}", fmt.Sprint(records[3].Emission, records[9].Emission))
			assert.Equal(t, frozenBow, records[6].Input.Item)
			assert.EqualValues(t, 9, records[8].ID)
			assert.Equal(t, 50*time.Millisecond, records[8].Delay)
			assert.True(t, records[10].Repeat)
			assert.Equal(t, frozenPlayer, records[12].Expected.Object.Wielder)
			assert.EqualValues(t, 10, records[13].Frames)
		})
	}
}

func TestFrozenLogsEndTheSameWay(t *testing.T) {
	for _, name := range []string{"spelled.jsonl", "hex.jsonl", "binary.acr", "checkpoints.acr"} {
		t.Run(name, func(t *testing.T) {
			type verdict struct{ Findings []struct{ Cause string } }
			assert.Empty(t, frozenJSON[verdict](t, exitOK, "replay", frozen(name)).Findings)
			assert.Equal(t, []struct{ Cause string }{{frozenCause}},
				frozenJSON[verdict](t, exitViolation, "replay", frozen(name), "--bug", "stale-wielder").Findings)

			bow := frozenJSON[frozenObjects](t, exitOK, "state", frozen(name), "--at", "3").Objects[frozenBow.String()]
			assert.Equal(t, frozenPack, bow.Container)
			assert.Zero(t, bow.Wielder)
		})
	}
}

// Whether the core still takes these checkpoints or passes them over, the state must be right.
func TestFrozenCheckpointsLeadToTheRightState(t *testing.T) {
	_, records := frozenRecords(t, "checkpoints.acr")
	assert.Len(t, records, 20)
	for at, objects := range map[string]int{"3699": 3, "3701": 2} { // the bow is deleted at 3700 s
		assert.Len(t, frozenJSON[frozenObjects](t, exitOK, "state", frozen("checkpoints.acr"), "--at", at).Objects, objects, at)
	}
}

func TestFrozenCorpusFailsOnlyForAnUnknownCause(t *testing.T) {
	verify := []string{"corpus", "verify", "--dir", frozen("corpus")}
	status, stdout, stderr := acreplay(verify...)
	assert.Equal(t, exitOK, status, stderr)
	assert.Contains(t, stdout, "1 case: 1 ok")

	status, stdout, _ = acreplay(append(verify, "--bug", "stale-wielder", "--verbose")...)
	assert.Equal(t, exitViolation, status)
	assert.Contains(t, stdout, frozenCause)

	status, _, stderr = acreplay("replay", frozen("hex.jsonl"), "--bug", "stale-wielder", "--known", frozen("known.txt"))
	assert.Equal(t, exitOK, status, stderr)
}

func TestFrozenShardsMerge(t *testing.T) {
	type finding struct {
		Cause string
		Count int
	}
	merged := frozenJSON[struct {
		Runs     int
		Findings []finding
	}](t, exitViolation, "merge", frozen("shards"), "--out", t.TempDir())
	assert.Equal(t, 40, merged.Runs)
	assert.Equal(t, []finding{{frozenCause, 6}}, merged.Findings)
}

func TestFrozenRequestsAreAnswered(t *testing.T) {
	requests, err := os.ReadFile(frozen("protocol/requests.jsonl"))
	require.NoError(t, err)
	var answers strings.Builder
	root := newRoot(&app{out: present.NewPrinter(io.Discard)})
	root.SetArgs([]string{"client", "--plain"})
	root.SetIn(bytes.NewReader(requests))
	root.SetOut(&answers)
	require.NoError(t, root.Execute())

	_, answer, _ := strings.Cut(answers.String(), "\n") // the first is the hello
	var run struct{ States []frozenObjects }
	require.NoError(t, json.Unmarshal([]byte(answer), &run))
	require.Len(t, run.States, 2)
	assert.Equal(t, frozenPack, run.States[0].Objects[frozenBow.String()].Container)
	assert.Equal(t, frozenPlayer, run.States[1].Objects[frozenBow.String()].Wielder)
}

func TestFrozenAnswersAreUnderstood(t *testing.T) {
	const recite = `while read -r request && read -r answer <&3; do printf '%s\n' "$answer"; done 3<"$0"`
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the answers are recited by sh")
	}
	client, err := replay.StartClient([]string{"sh", "-c", recite, frozen("protocol/answers.jsonl")}, replay.ClientOptions{})
	require.NoError(t, err)
	defer func() { assert.NoError(t, client.Close()) }()

	var holders [][2]sim.GUID
	// The steps lie as in the recorded request, since the answer refers to them by number.
	steps := slices.Repeat([]sim.Step{{Kind: sim.StepAdvance}}, 15)
	steps[0].Kind, steps[10].Kind, steps[14].Kind = sim.StepReset, sim.StepState, sim.StepState
	require.NoError(t, client.Run(steps, func(report *sim.Report) {
		for _, object := range report.Objects {
			if object.GUID == frozenBow {
				holders = append(holders, [2]sim.GUID{object.Container, object.Wielder})
			}
		}
	}))
	assert.Equal(t, [][2]sim.GUID{{frozenPack, 0}, {0, frozenPlayer}}, holders)
}

func TestFrozenRootsAreStillKnown(t *testing.T) {
	verdict := frozenJSON[ratchetVerdict](t, exitOK, "replay", frozen("hex.jsonl"), "--bug", "stale-wielder", "--known", frozen("../v2/known.txt"))
	assert.Equal(t, []string{"wrong-list-order"}, verdict.Stale)
}

func TestFrozenRecordingsAreStillOriginals(t *testing.T) {
	for _, name := range []string{"live.jsonl", "live.acr", "live.pcap"} {
		path := frozen("../v3/" + name)
		assert.Equal(t, replay.Original, replay.OriginOf(path), name)
		verdict := frozenJSON[struct {
			In int `json:"messages_in"`
		}](t, exitOK, "replay", path)
		assert.Equal(t, 11, verdict.In, "the 6 messages of stamp-wrap, and the 5 of the lobby")
	}
}
