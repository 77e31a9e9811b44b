package invariants_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
)

// stating returns a script's log, ended by records of one kind that state objects.
func stating(t *testing.T, kind replay.RecordKind, text string, objects ...string) *replay.Log {
	records, _, err := script(t, login+text).Records()
	require.NoError(t, err)
	for _, object := range objects {
		r := replay.Record{Kind: kind, Time: records[len(records)-1].Time, Expected: &invariants.Expected{}}
		require.NoError(t, json.Unmarshal([]byte(object), r.Expected))
		records = append(records, r)
	}
	return replay.NewLog("stated", replay.Header{Order: replay.OrderWire}, records)
}

func errorCauses(result *replay.Result) (causes []string) {
	for _, f := range result.Findings {
		if f.Level == invariants.Error {
			causes = append(causes, f.Cause)
		}
	}
	return causes
}

func TestAnExpectRecordCatchesWhatNoRuleDoes(t *testing.T) {
	const lying = "CreateObject guid=ring cell=0xA9B4001F origin=84,150,94"
	log := stating(t, replay.RecordExpect, lying, `{"guid": "0x80000002", "origin": [84, 150.0005, 94]}`, `{"guid": "0x80000001", "known": false}`)
	require.Empty(t, play(t, log, newCore(t)).Findings)
	client := simtest.Wrap(newCore(t))
	client.Tamper = func(_ *sim.Step, r *sim.Report) {
		if o := r.Object(ring); o != nil {
			o.Origin[0]++
		}
	}
	assert.Contains(t, errorCauses(play(t, log, client)), "expected-state/expect/origin")

	log = stating(t, replay.RecordExpect, lying, `{"guid": "0x80000002", "known": false}`)
	assert.Equal(t, []string{"expected-state/expect/known"}, errorCauses(play(t, log, newCore(t))))
}

func TestStatedObjectsSurviveBothFormats(t *testing.T) {
	for _, kind := range []replay.RecordKind{replay.RecordTruth, replay.RecordExpect} {
		log := stating(t, kind, "", `{"guid": 1}`, `{"guid": 2, "known": false}`, `{"guid": 3, "container": 0, "in_world": false, "items": [], "packs": []}`,
			`{"guid": 4, "container": 5, "wielder": 6, "location": 7, "stack": 8, "parent": 9, "in_world": true, "cell": 10, "origin": [1, 2, 3.5],
			"rotation": [1, 0, 0, 0], "velocity": [0, -1, 0], "state": 11, "stamps": [0, null, 65535], "items": [12, 13], "packs": [14]}`)
		want, _, err := log.Records()
		require.NoError(t, err)
		for _, name := range []string{"stated.jsonl", "stated.acr"} {
			path := filepath.Join(t.TempDir(), name)
			_, err := log.Save(path)
			require.NoError(t, err)
			saved, err := replay.Open(path, replay.OpenOptions{})
			require.NoError(t, err)
			got, _, err := saved.Records()
			require.NoError(t, err)
			require.NoError(t, saved.Close())
			require.Len(t, got, len(want))
			for i, r := range want {
				assert.Equal(t, r.Kind, got[i].Kind)
				assert.Equal(t, r.Expected, got[i].Expected, name)
			}
		}
	}
}

func TestAStatedObjectNeedsAGUIDAndKnownKeys(t *testing.T) {
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"stack": 1}`), &invariants.Expected{}), `needs a "guid"`)
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"guid": 1, "stak": 1}`), &invariants.Expected{}), "stak")
}
