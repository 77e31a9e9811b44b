package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

func caseFile(name string) string { return filepath.Join("..", "..", "testdata", "cases", name) }

// messagesOf returns each message of a log in hex, and its time.
func messagesOf(t *testing.T, name string, o replay.OpenOptions) (messages []string, times []time.Duration) {
	log, err := replay.Open(caseFile(name), o)
	require.NoError(t, err)
	records, _, err := log.Records()
	require.NoError(t, err)
	for _, r := range records {
		messages, times = append(messages, fmt.Sprintf("%d %x", r.Kind, r.Message.Bytes())), append(times, r.Time)
	}
	return messages, times
}

func TestEachRecordersFormGivesTheSameMessages(t *testing.T) {
	want, wantTimes := messagesOf(t, "recorders/whole.pcap", replay.OpenOptions{})
	require.NotEmpty(t, want)
	for name, keepsTimes := range map[string]bool{
		"simple-blocks.pcapng": false, "obsolete-blocks.pcapng": true, "tsoffset.pcapng": true,
		"pppoe.pcap": true, "wifi-as-ethernet.pcapng": true, "coalesced.pcap": false,
	} {
		got, times := messagesOf(t, "recorders/"+name, replay.OpenOptions{})
		assert.Equal(t, want, got, name)
		if keepsTimes {
			assert.InDeltaSlice(t, wantTimes, times, float64(time.Microsecond), "%s, whose own times are rounded down", name)
		}
	}
}

func TestPacketsCutShortAreRefusedWithARemedy(t *testing.T) { // GAP-2
	assertCannotRun(t, "cut short", "replay", caseFile("recorders/pktmon-128.pcapng"))
	assertCannotRun(t, "--pkt-size 0", "replay", caseFile("recorders/pktmon-128.pcapng"))
}

func TestClientsAreToldApartByTheirHandshakes(t *testing.T) {
	_, stdout, _ := acreplay("replay", caseFile("recorders/nat-two-ports.pcap"))
	assert.Contains(t, stdout, "7 messages from the server and 1 from the client")
	for client := 1; client <= 2; client++ {
		want, _ := messagesOf(t, "recorders/slot-reuse-control.pcap", replay.OpenOptions{CaptureClient: client})
		got, _ := messagesOf(t, "recorders/slot-reuse.txt", replay.OpenOptions{CaptureClient: client})
		assert.Equal(t, want, got)
	}
}

// ownedAtEnd returns what the player holds or wields at a log's end.
func ownedAtEnd(t *testing.T, path string) map[sim.GUID]sim.Triple {
	log, err := replay.Open(path, replay.OpenOptions{})
	require.NoError(t, err)
	state, err := replay.StateAt(log, drive.CorrectCore(), time.Minute+drive.Silence, replay.Options{})
	require.NoError(t, err)
	owned := map[sim.GUID]sim.Triple{}
	for _, o := range state.Objects {
		if o.Container == state.Player || o.Wielder == state.Player {
			owned[o.GUID] = o.Triple()
		}
	}
	return owned
}

func TestAGapIsNamedAndPlayedPast(t *testing.T) { // GAP-2, GAP-3
	for name, missing := range map[string]string{"event-not-recorded": "game events are missing: 1", "player-create-not-recorded": "PlayerCreate is missing"} {
		path := caseFile("gaps/" + name + ".jsonl")
		status, stdout, _ := acreplay("replay", path)
		assert.Equal(t, exitOK, status)
		assert.Contains(t, stdout, "ok: 1 warning")
		assert.Equal(t, ownedAtEnd(t, caseFile("gaps/"+name+"-repaired.jsonl")), ownedAtEnd(t, path))

		out := t.TempDir()
		for _, args := range [][]string{
			{"replay", path}, {"replay", path, "--client", "acreplay client --plain"}, {"show", path}, {"state", path}, {"why", path, "player"},
			{"races", path, "--out", out}, {"fuzz", path, "--runs", "50", "--out", out}, {"diff", path, path},
		} {
			status, stdout, stderr := acreplay(args...)
			assert.Equal(t, exitOK, status, args)
			assert.Contains(t, stdout+stderr, missing, args)
		}
	}
}

func TestPlayThatBeginsAfterTheLoginPasses(t *testing.T) { // GAP-5
	const sword = 0x8000001F
	for _, name := range []string{"midplay/midplay-config.jsonl", "midplay/midplay-gift.jsonl"} {
		status, stdout, _ := acreplay("replay", "--strict", caseFile(name))
		assert.Equal(t, exitOK, status, stdout)
		assert.Contains(t, ownedAtEnd(t, caseFile(name)), sim.GUID(sword), name)
	}
}

func TestFrozenLogsKeepTheirGaps(t *testing.T) { // GAP-1
	for _, name := range []string{"gaps.jsonl", "gaps.acr"} {
		_, stdout, _ := acreplay("replay", frozenV2(name))
		assert.Contains(t, stdout, "packets are missing: 2 from the server, at 1.00 s", name)
	}
}

func TestFrozenRecordingsKeepTheVerdictOnTheirPackets(t *testing.T) { // LIVE-19
	for _, name := range []string{"packets.jsonl", "packets.acr"} {
		status, stdout, _ := acreplay("replay", frozenV2(name))
		assert.Equal(t, exitViolation, status, name)
		assert.Contains(t, stdout, "11 messages from the server and 5 from the client", name)
		assert.Contains(t, stdout, "error packet-sequence/packet/skipped at 5.02 s (the recorded client's fault)", name)
	}
}

func TestWildcardsAreExpanded(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "logs [new]")
	require.NoError(t, os.Mkdir(dir, 0o750))
	a, b, none := filepath.Join(dir, "a.pcap"), filepath.Join(dir, "b.pcap"), filepath.Join(dir, "*.acr")
	require.NoError(t, errors.Join(os.WriteFile(a, nil, 0o600), os.WriteFile(b, nil, 0o600)))
	assert.Equal(t, []string{a, b, none, "bow"}, expandWildcards([]string{filepath.Join(dir, "*.pcap"), none, "bow"}))
}
