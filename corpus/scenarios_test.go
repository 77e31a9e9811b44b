package corpus_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// play returns the scenario's result and the names of the messages that the core sent.
func play(t *testing.T, name string, bugs ...string) (result *replay.Result, sent []string) {
	t.Helper()
	log, err := corpus.OpenScenario(name)
	require.NoError(t, err)
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	result, err = replay.Play(log, core, replay.Options{Watch: func(_ time.Duration, _ *sim.Step, r *sim.Report) {
		for _, s := range r.Sent {
			sent = append(sent, strings.Fields(s.Message.String())[0])
		}
	}})
	require.NoError(t, err)
	return result, sent
}

func TestEachScenarioFailsWithItsBugOnly(t *testing.T) {
	for _, s := range corpus.Scenarios() {
		t.Run(s.Name, func(t *testing.T) {
			clean, _ := play(t, s.Name)
			assert.Empty(t, clean.Findings)
			faulty, _ := play(t, s.Name, s.Bug)
			assert.True(t, faulty.Failed())
		})
	}
}

func TestTheListMatchesTheFiles(t *testing.T) {
	var listed []string
	for _, s := range corpus.Scenarios() {
		log, err := corpus.OpenScenario(s.Name)
		require.NoError(t, err)
		assert.Equal(t, log.Header.Title, s.Title)
		listed = append(listed, filepath.Join("scenarios", s.Name+".jsonl"))
	}
	onDisk, err := filepath.Glob(filepath.Join("scenarios", "*"))
	require.NoError(t, err)
	assert.ElementsMatch(t, onDisk, listed)
}

func TestTheBowIsAskedForAgain(t *testing.T) {
	_, sent := play(t, "bow")
	assert.Equal(t, []string{"GetAndWieldItem", "PutItemInContainer", "GetAndWieldItem"}, sent)
	_, sent = play(t, "bow", "stale-wielder")
	assert.Equal(t, []string{"GetAndWieldItem", "PutItemInContainer"}, sent)
}

func TestAnUnknownScenarioListsTheKnown(t *testing.T) {
	_, err := corpus.OpenScenario("../bow")
	assert.ErrorContains(t, err, `unknown scenario "../bow": want one of bow`)
}
