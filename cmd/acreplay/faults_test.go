package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func assertFileHolds(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
}

func TestNoOutputReplacesAnInput(t *testing.T) {
	log := fileHolding(t, loggedIn)
	outs := []string{log}
	if link := filepath.Join(t.TempDir(), "link.jsonl"); os.Symlink(log, link) == nil {
		outs = append(outs, link)
	}
	for _, out := range outs {
		for _, args := range [][]string{
			{"convert", log}, {"shrink", log, "-o"}, {"report", log, "-o"}, {"races", log, "--report"},
			{"replay", log, "--junit"}, {"replay", log, "--write-known"}, {"replay", filepath.Dir(log), "--junit"},
			{"fuzz", log, "--report"}, {"fuzz", log, "--junit"}, {"corpus", "verify", "--dir", filepath.Dir(log), "--junit"},
			{"replay", "scenario:bow", "--known", log, "--junit"},
		} {
			assertCannotRun(t, "would replace the input", append(args, out)...)
			assertFileHolds(t, log, loggedIn)
		}
	}
}

func TestTwoOutputsCannotShareAFile(t *testing.T) {
	list := fileHolding(t, "a/b/c\n")
	assertCannotRun(t, "both --junit and --write-known", "replay", "scenario:bow", "--junit", list, "--write-known", list)
	assertFileHolds(t, list, "a/b/c\n")
}

func TestAFullDiskIsAnError(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	assertCannotRun(t, "no space left", "replay", "scenario:bow", "--junit", "/dev/full")
}

func TestAKilledConvertKeepsTheOldFile(t *testing.T) {
	in, out := fileHolding(t, loggedIn+numberedLines(30_000, `{"in": "DeleteObject guid=%d"}`)), fileHolding(t, "old")
	cmd := exec.CommandContext(t.Context(), "acreplay", "convert", in, out)
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool {
		entries, _ := os.ReadDir(filepath.Dir(out))
		text, _ := os.ReadFile(out)
		return len(entries) > 1 || string(text) != "old"
	}, time.Minute, time.Millisecond, "it never starts to write")
	_, _ = cmd.Process.Kill(), cmd.Wait() // it may have ended first
	text, err := os.ReadFile(out)
	require.NoError(t, err)
	if string(text) != "old" {
		assert.Equal(t, 30_000, strings.Count(string(text), "DeleteObject"), "the new file must be whole")
	}
}

func TestAClosedPipeLosesNoFile(t *testing.T) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, r.Close())
	defer w.Close()
	list := fileHolding(t, "a/b/c\n")
	cmd := exec.CommandContext(t.Context(), "acreplay", "replay", "scenario:bow", "--write-known", list)
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = w, &stderr
	require.NoError(t, cmd.Start())
	_ = cmd.Wait() // a signal may end it
	assert.NotContains(t, stderr.String(), "pipe")
	assertFileHolds(t, list, "a/b/c\n")
}

func TestTwoFuzzersShareADirectory(t *testing.T) {
	dir := t.TempDir()
	var fuzzers []*exec.Cmd
	for range 2 {
		cmd := exec.CommandContext(t.Context(), "acreplay", "fuzz", "scenario:bow", "--bug", "stale-wielder", "--seed", "1", "--runs", "200", "--out", dir)
		require.NoError(t, cmd.Start())
		fuzzers = append(fuzzers, cmd)
	}
	for _, cmd := range fuzzers {
		_ = cmd.Wait() // its status is checked
		assert.Equal(t, exitViolation, cmd.ProcessState.ExitCode())
	}
	cases, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	for _, c := range cases {
		status, _, stderr := acreplay("replay", filepath.Join(dir, c.Name()), "--bug", "stale-wielder")
		assert.Equal(t, exitViolation, status, stderr)
	}
}

func TestATitleCannotLeadOutOfTheCorpus(t *testing.T) {
	log := fileHolding(t, strings.Replace(loggedIn, "1}", `1, "title": "../../$(x) ..\\y"}`, 1))
	root := t.TempDir()
	dir := filepath.Join(root, "a", "corpus")
	status, _, stderr := acreplay("corpus", "add", "--dir", dir, log)
	require.Equal(t, exitOK, status, stderr)
	files, err := logsIn(root)
	require.NoError(t, err)
	require.Len(t, files, 1)
	assert.Equal(t, dir, filepath.Dir(files[0]))
	assert.Regexp(t, `^[a-z0-9-]+\.jsonl$`, filepath.Base(files[0]))
}
