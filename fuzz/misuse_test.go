package fuzz_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

func TestMisuseGetsAnErrorThatSaysWhatToDo(t *testing.T) {
	bow, err := corpus.OpenScenario("bow")
	require.NoError(t, err)
	login, err := sim.Inbound([]byte{0x46, 0xf7, 0, 0, 1, 0, 0, 0x50})
	require.NoError(t, err)
	logOf := func(records ...replay.Record) *replay.Log { return replay.NewLog("mine", replay.Header{}, records) }
	at := func(seconds int) replay.Record {
		return replay.Record{Kind: replay.RecordIn, Time: time.Duration(seconds) * time.Second, Message: login}
	}
	core := drive.CorrectCore()
	entries := map[string]func(*replay.Log, sim.Client) error{
		"Play": func(l *replay.Log, c sim.Client) error { return errorOf(replay.Play(l, c, replay.Options{})) },
		"StateAt": func(l *replay.Log, c sim.Client) error {
			return errorOf(replay.StateAt(l, c, time.Hour, replay.Options{}))
		},
		"Shrink": func(l *replay.Log, c sim.Client) error {
			return errorOf(fuzz.Shrink(t.Context(), l, c, fuzz.ShrinkOptions{}))
		},
		"Cut": func(l *replay.Log, c sim.Client) error {
			return errorOf(fuzz.Cut(t.Context(), l, c, fuzz.CutOptions{}))
		},
		"Races": func(l *replay.Log, c sim.Client) error {
			return errorOf(fuzz.Races(t.Context(), l, fuzz.RacesConfig{NewClient: func() (sim.Client, error) { return c, nil }}))
		},
		"Search": func(l *replay.Log, c sim.Client) error {
			return errorOf(fuzz.Search(t.Context(), fuzz.Config{Logs: []*replay.Log{l}, Runs: 1, NewClient: func() (sim.Client, error) { return c, nil }}))
		},
	}
	for name, enter := range entries {
		t.Run(name, func(t *testing.T) {
			assert.ErrorContains(t, enter(nil, core), "the log is nil")
			assert.ErrorContains(t, enter(bow, nil), "client")
			assert.ErrorContains(t, enter(bow, (*sim.Core)(nil)), "client")
			assert.ErrorContains(t, enter(logOf(at(1), replay.Record{Kind: replay.RecordIn, Time: time.Second}), core), "mine: record 2: its Message is nil")
			assert.ErrorContains(t, enter(logOf(at(2), at(1)), core), "mine: record 2: its time 1s is before the last record's 2s")
		})
	}

	buggy, err := sim.New(sim.Config{Bugs: []string{"stale-wielder"}})
	require.NoError(t, err)
	_, err = fuzz.Shrink(t.Context(), bow, buggy, fuzz.ShrinkOptions{Cause: "no/such/cause"})
	assert.ErrorIs(t, err, fuzz.ErrNoViolation)
	assert.ErrorContains(t, err, `no finding has the cause "no/such/cause": give one of move-applied/PutObjInContainer/wielder`)
}

func errorOf[T any](_ T, err error) error { return err }
