package corpus_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const loginLines = `{"t": 0.1, "in": "PlayerCreate guid=0x50000001"}
{"in": "CreateObject guid=0x50000001 behavior=Player"}
`

func titled(t *testing.T, title, records string) *replay.Log {
	log, err := replay.Parse("log", []byte(`{"acreplay": 1, "title": "`+title+`"}`+"\n"+loginLines+records))
	require.NoError(t, err)
	return log
}

func added(t *testing.T, dir corpus.Dir, log *replay.Log) string {
	change, err := dir.Add(log)
	require.NoError(t, err)
	return change.Path
}

func rewrite(t *testing.T, path, from, to string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, bytes.ReplaceAll(text, []byte(from), []byte(to)), 0o666))
}

func TestNamesAreSafeAndShort(t *testing.T) {
	for title, want := range map[string]string{
		"":                          "case",
		"../A Bow: é, again":        "a-bow-again",
		strings.Repeat("x", 48):     strings.Repeat("x", 48),
		strings.Repeat("x", 49):     "case",
		strings.Repeat("word ", 20): strings.Repeat("word-", 8) + "word",
	} {
		path := added(t, corpus.Dir(t.TempDir()), titled(t, title, ""))
		assert.Regexp(t, "^"+want+`-[0-9a-f]{12}\.jsonl$`, filepath.Base(path))
	}
}

func TestLineEndsAreNoEdit(t *testing.T) {
	path := added(t, corpus.Dir(t.TempDir()), titled(t, "first", ""))
	rewrite(t, path, "\n", "\r\n")
	c, err := corpus.Read(path)
	require.NoError(t, err)
	assert.False(t, c.Edited)

	rewrite(t, path, "first", "second")
	c, err = corpus.Read(path)
	require.NoError(t, err)
	assert.True(t, c.Edited)
}

func TestWritersAndReadersShareADirectory(t *testing.T) {
	dir := corpus.Dir(filepath.Join(t.TempDir(), "new"))
	logs := []*replay.Log{titled(t, "a", ""), titled(t, "b", "")}
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			change, err := dir.Add(logs[i%2])
			assert.NoError(t, err)
			if c, err := corpus.Read(change.Path); assert.NoError(t, err) {
				assert.Equal(t, 2, c.Messages)
			}
		})
	}
	wg.Wait()
	files, err := os.ReadDir(string(dir))
	require.NoError(t, err)
	assert.Len(t, files, 2)
}

func TestMergeLosesNoEdit(t *testing.T) {
	ours, theirs := corpus.Dir(t.TempDir()), corpus.Dir(t.TempDir())
	rewrite(t, added(t, ours, titled(t, "first", "")), "first", "ours")
	rewrite(t, added(t, theirs, titled(t, "first", "")), "first", "theirs")
	for _, want := range []corpus.Action{corpus.Added, corpus.Kept} {
		changes, err := ours.Merge(theirs)
		require.NoError(t, err)
		require.Len(t, changes, 1)
		assert.Equal(t, want, changes[0].Action)
	}
	paths, err := ours.Paths()
	require.NoError(t, err)
	var titles []string
	for _, path := range paths {
		c, err := corpus.Read(path)
		require.NoError(t, err)
		assert.True(t, c.Edited)
		titles = append(titles, c.Log.Header.Title)
	}
	assert.ElementsMatch(t, []string{"ours", "theirs"}, titles)
}

func TestTheCoreMeetsWhatIsExpectedOfEveryScenario(t *testing.T) {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	for _, s := range corpus.Scenarios() {
		log, err := corpus.OpenScenario(s.Name)
		require.NoError(t, err)
		before, err := replay.Play(log, core, replay.Options{KeepState: true})
		require.NoError(t, err)
		var guids []sim.GUID
		for _, o := range before.State.Objects {
			guids = append(guids, o.GUID, o.GUID)
		}
		log, err = corpus.Expect(log, guids...)
		require.NoError(t, err)
		c, err := corpus.Read(added(t, corpus.Dir(t.TempDir()), log))
		require.NoError(t, err)
		assert.Equal(t, len(before.State.Objects), c.Expects, s.Name)
		after, err := replay.Play(c.Log, core, replay.Options{})
		require.NoError(t, err)
		assert.Equal(t, before.Findings, after.Findings, s.Name)
	}
}

func TestMinimiseKeepsWhatIsNewOrAPersonsWork(t *testing.T) {
	const create, update = `{"t": 1, "in": "CreateObject guid=0x70000001 cell=0xA9B4001F"}` + "\n", `{"in": "SetState guid=0x70000001 state=4 stamp=1"}` + "\n"
	dir := corpus.Dir(t.TempDir())
	expecting, err := corpus.Expect(titled(t, "d", create+update), 0x70000001)
	require.NoError(t, err)
	edited := added(t, dir, titled(t, "mine", create+update))
	rewrite(t, edited, "mine", "still mine")
	want := []string{
		added(t, dir, titled(t, "a", create+update)),
		added(t, dir, titled(t, "c", `{"t": 1, "note": "the state overtakes its object"}`+"\n"+update+create)),
		added(t, dir, expecting),
		edited,
	}
	twin := added(t, dir, titled(t, "b", strings.ReplaceAll(create+update, "0x70000001", "0x70000002")))
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)

	planned, err := dir.Minimise(t.Context(), core, corpus.MinimiseOptions{DryRun: true})
	require.NoError(t, err)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = dir.Minimise(ended, core, corpus.MinimiseOptions{})
	require.ErrorIs(t, err, context.Canceled)
	require.FileExists(t, twin)

	made, err := dir.Minimise(t.Context(), core, corpus.MinimiseOptions{})
	require.NoError(t, err)
	assert.Equal(t, planned, made)
	paths, err := dir.Paths()
	require.NoError(t, err)
	assert.Equal(t, want, paths)
}
