package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const loggedIn = `{"acreplay": 1}
{"in": "PlayerCreate guid=0x50000001"}
{"in": "CreateObject guid=0x50000001 behavior=Player cell=0xA9B4001F origin=84,7,94 state=Gravity"}
{"in": "PlayerDescription"}
`

func fileHolding(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// numberedLines gives format the guid of each of n objects.
func numberedLines(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"\n", 0x80000000+uint32(i))
	}
	return b.String()
}

func assertCannotRun(t *testing.T, why string, args ...string) {
	t.Helper()
	status, _, stderr := acreplay(args...)
	assert.Equal(t, exitCannotRun, status)
	assert.Contains(t, stderr, why)
}

func TestDecompressionBombsAreRefused(t *testing.T) {
	blank := []byte(loggedIn + strings.Repeat(strings.Repeat(" ", 1<<16)+"\n", 512))
	gzipped := func(data []byte) []byte {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		_, err := w.Write(data)
		require.NoError(t, err)
		require.NoError(t, w.Close())
		return b.Bytes()
	}
	zipped := func(data []byte) []byte {
		var b bytes.Buffer
		w := zip.NewWriter(&b)
		file, err := w.Create("log")
		require.NoError(t, err)
		_, err = file.Write(data)
		require.NoError(t, err)
		require.NoError(t, w.Close())
		return b.Bytes()
	}
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	once := gzipped(blank)
	for name, bomb := range map[string][]byte{
		"gzip": once, "gzip twice": gzipped(once), "gzip in zip": zipped(once), "zip": zipped(blank), "zstd": encoder.EncodeAll(blank, nil),
	} {
		t.Run(name, func(t *testing.T) {
			assertCannotRun(t, "limit of 200 times its size", "replay", fileHolding(t, string(bomb)))
		})
	}
}

func TestLogsPastALimitAreRefused(t *testing.T) {
	// A year with no pause long enough to be played as one frame.
	var year strings.Builder
	for seconds := 500; seconds <= 31_000_000; seconds += 500 {
		fmt.Fprintf(&year, `{"t": %d, "in": "ffff0000"}`+"\n", seconds)
	}
	aYearLater := year.String()
	const standing = `{"in": "CreateObject guid=%d cell=0xA9B4001F origin=80,7,94 state=Gravity"}`
	for name, c := range map[string]struct{ records, why string }{
		"a time of 1e300":   {`{"t": 1e300, "frame": true}` + "\n", "limit of a year"},
		"a key held a year": {`{"t": 1, "input": {"kind": "key", "key": "turn_left", "down": true}}` + "\n" + aYearLater, "something moves exceed the limit"},
		"a remote turning a year": {
			numberedLines(1, standing) + numberedLines(1, `{"in": "UpdateMotion guid=%d turn=TurnRight stamp=1"}`) + aYearLater,
			"something moves exceed the limit",
		},
		"mouse look for a year": {`{"t": 1, "input": {"kind": "mouse_look", "down": true}}` + "\n" + aYearLater, "something moves exceed the limit"},
		"one endless frame":     {strings.Repeat(`{"in": "ffff0000"}`+"\n", 150_001), "records of one frame exceed the limit"},
		"a long list":           {numberedLines(10_001, `{"in": "CreateObject guid=%d container=0x50000001"}`), "entries of one list exceed the limit"},
		"logins among many objects": {
			numberedLines(8000, standing) + strings.Repeat(`{"in": "PlayerDescription"}`+"\n", 8000), "visits to objects",
		},
	} {
		t.Run(name, func(t *testing.T) { assertCannotRun(t, c.why, "state", fileHolding(t, loggedIn+c.records)) })
	}
	assertCannotRun(t, "want a time from 0 to 365 days", "state", fileHolding(t, loggedIn), "--at", "1e300")
}

func TestAYearAtRestIsSkippedOrRefused(t *testing.T) {
	path := fileHolding(t, loggedIn+`{"t": 31000000, "frame": 1000000000000}`+"\n")
	status, _, stderr := acreplay("replay", path)
	assert.Equal(t, exitOK, status, stderr)
	status, _, stderr = acreplay("diff", path, path)
	assert.Equal(t, exitOK, status, stderr)
	// Another client is given each frame, so that the two can be compared in each.
	status, _, stderr = spawn(t, "diff", path, "--client", "acreplay client")
	assert.Equal(t, exitCannotRun, status)
	assert.Contains(t, stderr, "played one by one exceed the limit")
}

func TestACountOfFourBillionLosesOnlyItsMessage(t *testing.T) {
	const viewContents = "b0f70000 01000050 02000000 96010000 01000080 ffffffff"
	status, stdout, stderr := acreplay("replay", fileHolding(t, loggedIn+`{"in": "`+viewContents+`"}`+"\n"))
	assert.Equal(t, exitOK, status)
	assert.Contains(t, stdout+stderr, "damaged-log")
}

func TestAYearsPauseWithAKeyHeldIsPlayed(t *testing.T) { // GAP-6
	const held = `{"t": 1, "input": {"kind": "key", "key": "turn_left", "down": true}}` + "\n" + `{"t": 31000000, "in": "UseDone"}` + "\n"
	status, _, stderr := acreplay("state", fileHolding(t, loggedIn+held))
	assert.Equal(t, 0, status, stderr)
}

func TestTooManyObjectsAreRefusedBeforeTheyAreCopied(t *testing.T) {
	if _, err := exec.LookPath("prlimit"); err != nil || !*thorough {
		t.Skip("needs -thorough, and prlimit")
	}
	var crowd strings.Builder
	for i := range 160_000 {
		fmt.Fprintf(&crowd, `{"t": %d, "in": "CreateObject guid=%d cell=0xA9B4001F origin=80,7,94"}`+"\n", i/1000, 0x80000000+uint32(i))
	}
	path := fileHolding(t, loggedIn+crowd.String())
	for _, name := range []string{"replay", "races", "fuzz", "show"} {
		said, _ := exec.CommandContext(t.Context(), "prlimit", "--data=536870912", "acreplay", name, path).CombinedOutput()
		assert.Contains(t, string(said), "objects exceed the limit of 150000", name)
	}
}
