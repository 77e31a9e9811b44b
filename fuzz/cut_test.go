package fuzz_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// cutAndSaved returns a cut as it is read back from a file.
func cutAndSaved(t *testing.T, log *replay.Log, o fuzz.CutOptions) *replay.Log {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	cut, err := fuzz.Cut(t.Context(), log, core, o)
	require.NoError(t, err)
	return savedAndOpened(t, cut, "cut.jsonl")
}

func coreStateAt(t *testing.T, log *replay.Log, at time.Duration) *sim.State {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	state, err := replay.StateAt(log, core, at, replay.Options{})
	require.NoError(t, err)
	return state
}

// surveyed returns a log's count of inbound messages, its end, and the last item to be put in a container.
func surveyed(t *testing.T, log *replay.Log) (inbound int, end time.Duration, item sim.GUID) {
	_, err := log.Scan(func(r *replay.Record) error {
		if end = r.Time; r.Kind == replay.RecordIn {
			inbound++
			if put, ok := r.Message.Body.(*wire.PutObjInContainer); ok {
				item = put.Item
			}
		}
		return nil
	})
	require.NoError(t, err)
	return inbound, end, item
}

// checkObjectCut and checkTimeCut return the number of inbound messages that the cut kept.
func checkObjectCut(t *testing.T, log *replay.Log) int {
	_, end, item := surveyed(t, log)
	require.NotZero(t, item)
	cut := cutAndSaved(t, log, fuzz.CutOptions{Object: item})
	want, got := coreStateAt(t, log, end).Object(item), coreStateAt(t, cut, end).Object(item)
	assert.Equal(t, want, got)
	assert.False(t, playOn(t, cut).Failed())
	kept, _, _ := surveyed(t, cut)
	return kept
}

func checkTimeCut(t *testing.T, log *replay.Log, from, to time.Duration) int {
	cut := cutAndSaved(t, log, fuzz.CutOptions{From: from, To: to})
	for _, at := range []time.Duration{from, to} {
		want, _ := coreStateAt(t, log, at).MarshalJSON()
		got, _ := coreStateAt(t, cut, at).MarshalJSON()
		assert.JSONEq(t, string(want), string(got), "at %v", at)
	}
	assert.False(t, playOn(t, cut).Failed())
	kept, _, _ := surveyed(t, cut)
	return kept
}

func TestCutsOfGeneratedSessionsReplayToTheSameState(t *testing.T) {
	var whole, byObject, byTime int
	for seed := range uint64(12) {
		log := fuzz.Session(rand.NewPCG(seed, 1), helloOfCore(t), replay.OrderWire)
		if inbound, _, item := surveyed(t, log); item != 0 {
			whole += inbound
			byObject += checkObjectCut(t, log)
			records, _, err := log.Records()
			require.NoError(t, err)
			records = slices.DeleteFunc(records, func(r replay.Record) bool { return r.Kind != replay.RecordIn })
			byTime += checkTimeCut(t, log, records[inbound*7/10].Time, records[inbound*8/10].Time)
		}
	}
	assert.Less(t, byObject, whole/3)
	assert.Less(t, byTime, whole*3/4)
}

func TestCutsOfACaptureReplayToTheSameState(t *testing.T) {
	log, err := replay.Open(shareddata.Path(t, "captures/retail-academy.pcap"), replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	whole, _, _ := surveyed(t, log)
	t.Run("object", func(t *testing.T) { assert.Less(t, checkObjectCut(t, log), whole/100) })
	t.Run("time", func(t *testing.T) { assert.Less(t, checkTimeCut(t, log, 600*time.Second, 620*time.Second), whole/5) })
}

func TestACutOfNothingIsAnError(t *testing.T) {
	log, err := replay.Parse("session.jsonl", []byte(session))
	require.NoError(t, err)
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	for _, o := range []fuzz.CutOptions{{Object: 0x80009999}, {From: time.Hour}} {
		_, err = fuzz.Cut(t.Context(), log, core, o)
		assert.ErrorContains(t, err, "session.jsonl has no record to keep")
	}
}

func TestACutKeepsEveryMessageThatHasTheObjectInSomeField(t *testing.T) {
	log := logOfText(t, `{"acreplay": 1, "names": {"player": "0x50000001", "wand": "0x80000012", "oil": "0x80000013"}}
{"t": 0.1, "in": "PlayerDescription items=wand,oil"}
{"t": 0.2, "in": "PlayerCreate guid=player"}
{"t": 0.2, "in": "CreateObject guid=player behavior=Player cell=0xA9B4001F origin=84,150,94"}
{"t": 0.2, "in": "CreateObject guid=wand container=player"}
{"t": 0.2, "in": "CreateObject guid=oil container=player"}
{"t": 1.0, "out": "UseWithTarget item=oil target=wand"}
{"t": 1.1, "in": "InventoryRemoveObject item=wand"}
{"t": 1.1, "in": "UseDone"}
`)
	cut := cutAndSaved(t, log, fuzz.CutOptions{Object: 0x80000012})
	var kinds []string
	_, err := cut.Scan(func(r *replay.Record) error {
		kinds = append(kinds, r.Message.Name())
		return nil
	})
	require.NoError(t, err)
	assert.Contains(t, kinds, "UseWithTarget", "it is why the wand went")
	assert.NotContains(t, kinds, "UseDone")
	assert.Zero(t, coreStateAt(t, cut, 2*time.Second).HeldEvents)
}
