package replay_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/saved"
	"github.com/acreplay/acreplay/sim"
)

// assertStatesResume requires that a replay from each saved state come to the objects of the whole log, once the lead has passed.
func assertStatesResume(t *testing.T, log *replay.Log, fewestStates int) {
	var records []replay.Record
	states := map[int]*saved.State{}
	require.NoError(t, log.ScanSaving(0, func(r *replay.Record, before *saved.State) error {
		if before != nil {
			states[len(records)] = before
		}
		records = append(records, *r)
		return nil
	}))
	require.GreaterOrEqual(t, len(states), fewestStates)
	for index, state := range states {
		want, err := replay.StateAt(log, drive.CorrectCore(), state.Time+saved.Lead, replay.Options{})
		require.NoError(t, err)
		resumed := replay.NewLog("resumed", replay.Header{Order: replay.OrderWire}, state.Resume(nil, records[index:]))
		got, err := replay.StateAt(resumed, drive.CorrectCore(), saved.Lead, replay.Options{})
		require.NoError(t, err)
		assert.Empty(t, invariants.Compare(want, got), "from %v", state.Time)
		assert.Equal(t, want.HeldEvents, got.HeldEvents, "from %v", state.Time)
	}
}

func TestASavedStateStandsForAllBeforeIt(t *testing.T) { // GAP-6
	t.Run("generated", func(t *testing.T) {
		for seed := range uint64(40) {
			session, _, err := fuzz.Session(rand.NewPCG(seed, 1), sim.Hello{}, replay.OrderWire).Records()
			require.NoError(t, err)
			records := slices.DeleteFunc(session, func(r replay.Record) bool { return r.Expected != nil || r.Kind == replay.RecordFrame })
			for i := range records {
				records[i].Time *= 10
			}
			assertStatesResume(t, replay.NewLog("slowed", replay.Header{}, records), 0)
		}
	})
	t.Run("recorded", func(t *testing.T) {
		log, err := sharedPackets(t, "retail-academy.pcap").open()
		require.NoError(t, err)
		assertStatesResume(t, log, 20)
	})
}

func TestSaveReplacesTheFileThatItHasOpen(t *testing.T) {
	const lines = 150_000 // too many for the file to be read at once
	// Wine cannot remove a TempDir.
	path := filepath.Join(os.TempDir(), fmt.Sprint("acreplay-large-", os.Getpid(), ".jsonl"))
	t.Cleanup(func() { assert.NoError(t, os.Remove(path)) })
	require.NoError(t, os.WriteFile(path, []byte(`{"acreplay":1}`+"\n"+strings.Repeat(`{"t": 1, "in": "47f700000100008000000000"}`+"\n", lines)), 0o600))
	log, err := replay.Open(path, replay.OpenOptions{})
	require.NoError(t, err)
	log.Header.Title = "saved again"
	_, err = log.Save(path)
	require.NoError(t, err)
	records, _, err := log.Records()
	require.NoError(t, err)
	assert.Len(t, records, lines)
	require.NoError(t, log.Close())

	again, err := replay.Open(path, replay.OpenOptions{})
	require.NoError(t, err)
	assert.Equal(t, "saved again", again.Header.Title)
	require.NoError(t, again.Close())
}
