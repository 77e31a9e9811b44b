package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// searchOutput runs a search, and returns all that it printed and wrote but for its time.
func searchOutput(t *testing.T, wantStatus int, args ...string) map[string]string {
	t.Chdir(t.TempDir())
	status, stdout, stderr := acreplay(append([]string{"fuzz", "--json", "--seed", "5", "--write-known", "known.txt"}, args...)...)
	require.Equal(t, wantStatus, status, stderr)
	var summary map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(stdout), &summary))
	delete(summary, "seconds")
	output := map[string]string{}
	for key, value := range summary {
		output[key] = string(value)
	}
	cases, err := filepath.Glob("findings/*")
	require.NoError(t, err)
	require.Equal(t, wantStatus == exitViolation, len(cases) > 0)
	for _, path := range append(cases, "known.txt") {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		output[path] = string(text)
	}
	return output
}

func TestJobsChangeNoFindingAndNoFile(t *testing.T) {
	for name, c := range map[string]struct {
		status int
		args   string
	}{
		"correct": {exitOK, "--runs 1000"},
		"bugs":    {exitViolation, "--runs 300 --bug stale-wielder,stamp-no-wrap,turn-not-published"},
		"hostile": {exitViolation, "--runs 200 --order hostile --bug optimistic-wield"},
		"a log":   {exitViolation, "scenario:bow --runs 200 --bug drops-early-messages"},
	} {
		t.Run(name, func(t *testing.T) {
			want := searchOutput(t, c.status, strings.Fields(c.args+" --jobs 1")...)
			for _, jobs := range []string{"2", "7"} {
				assert.Equal(t, want, searchOutput(t, c.status, strings.Fields(c.args+" --jobs "+jobs)...), "--jobs %s", jobs)
			}
		})
	}
}

func TestACleanSearchFitsOneScreen(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, runs := range []string{"1", "2000"} {
		status, stdout, stderr := acreplay("fuzz", "--runs", runs)
		require.Equal(t, exitOK, status, stderr)
		assert.LessOrEqual(t, strings.Count(stdout, "\n"), 24, stdout)
	}
}

func TestCtrlCKeepsWhatWasFound(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	cmd := exec.CommandContext(t.Context(), "acreplay", "fuzz", "--bug", "optimistic-wield", "--time", "1m", "--jobs", "1")
	var stdout bytes.Buffer
	cmd.Dir, cmd.Stdout = t.TempDir(), &stdout
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		require.Regexp(t, `^acreplay: \d+ s: \d+ runs, \d+ messages, \d+ cases?$`, lines.Text())
		if !strings.HasSuffix(lines.Text(), " 0 cases") {
			break
		}
	}
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	_, err = io.Copy(io.Discard, stderr)
	require.NoError(t, err)
	require.Error(t, cmd.Wait())

	assert.Equal(t, exitViolation, cmd.ProcessState.ExitCode())
	assert.Contains(t, stdout.String(), "The search was interrupted.")
	assert.Regexp(t, "^FAIL: ", stdout.String())
	status, _, _ := acreplay("replay", filepath.Join(cmd.Dir, "findings"), "--bug", "optimistic-wield")
	assert.Equal(t, exitViolation, status)
}
