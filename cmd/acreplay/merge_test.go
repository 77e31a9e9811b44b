package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
)

func runShard(t *testing.T, share string, args ...string) {
	t.Helper()
	status, _, stderr := acreplay(append([]string{args[0], "--shard", share, "--out", "results"}, args[1:]...)...)
	require.NotEqual(t, exitCannotRun, status, stderr)
}

var casePath = regexp.MustCompile(`(findings|merged)[\\/][\w\\/.-]+\.jsonl`)

// verdictOf returns a summary without its time, and with the content of each case in place of its path.
func verdictOf(t *testing.T, summary string) map[string]any {
	t.Helper()
	summary = casePath.ReplaceAllStringFunc(summary, func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		quoted, err := json.Marshal(string(text))
		require.NoError(t, err)
		return string(quoted[1 : len(quoted)-1])
	})
	var verdict map[string]any
	require.NoError(t, json.Unmarshal([]byte(summary), &verdict))
	delete(verdict, "seconds")
	delete(verdict, "shards")
	return verdict
}

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(text)
		return err
	}))
	return files
}

// assertShardsMakeTheWhole compares one search with its four shards, and returns its findings.
func assertShardsMakeTheWhole(t *testing.T, args []string, client ...string) any {
	t.Helper()
	t.Chdir(t.TempDir())
	args = append(append(args, "--jobs", "1"), client...)
	wantStatus, whole, stderr := acreplay(append(args, "--json")...)
	require.NotEqual(t, exitCannotRun, wantStatus, stderr)
	for i := 1; i <= 4; i++ {
		runShard(t, fmt.Sprintf("%d/4", i), args...)
	}
	merge := append([]string{"merge", "results", "--json"}, client...)
	status, stdout, stderr := acreplay(merge...)
	require.Equal(t, wantStatus, status, stderr)
	assert.Equal(t, verdictOf(t, whole), verdictOf(t, stdout))

	once := filesIn(t, "merged")
	assert.Equal(t, stdout, once["summary.json"])
	assert.Contains(t, once, "report.html")
	acreplay(merge...)
	assert.Equal(t, once, filesIn(t, "merged"), "a second merge")
	return verdictOf(t, whole)["findings"]
}

func TestFourShardsFindWhatOneSearchDoes(t *testing.T) {
	for _, args := range []string{
		"fuzz --runs 1001",
		"fuzz --runs 302 --seed 5 --bug stale-wielder,stamp-no-wrap,turn-not-published",
		"fuzz --runs 200 --order hostile --bug optimistic-wield",
		"fuzz scenario:bow scenario:ace-1755 --runs 203 --bug drops-early-messages",
		"fuzz scenario:bow --runs 2 --bug stale-wielder",
		"races scenario:ace-1755",
		"races scenario:ace-1755 --window 2",
		"races scenario:bow --bug drops-early-messages",
	} {
		t.Run(args, func(t *testing.T) {
			findings := assertShardsMakeTheWhole(t, strings.Fields(args))
			assert.NotEmpty(t, findings)
		})
	}
	t.Run("a program", func(t *testing.T) {
		assert.NotEmpty(t, assertShardsMakeTheWhole(t, []string{"fuzz", "--runs", "40"}, "--client", "acreplay client --plain --bug stale-wielder"))
	})
	t.Run("real traffic", func(t *testing.T) {
		capture := shareddata.Path(t, "captures/ace-armour-swap.pcap")
		assert.NotEmpty(t, assertShardsMakeTheWhole(t, []string{"fuzz", capture, "--runs", "30", "--bug", "stale-wielder,optimistic-wield"}))
	})
}

func TestMergeNamesWhatIsMissingOrForeign(t *testing.T) {
	t.Chdir(t.TempDir())
	args := []string{"fuzz", "--runs", "100", "--bug", "stale-wielder"}
	runShard(t, "1/5", args...)
	runShard(t, "2/5", append(args, "--seed", "9")...)
	runShard(t, "3/5", args...)
	require.NoError(t, os.CopyFS("again", os.DirFS("results/shard-3-of-5")))
	require.NoError(t, os.WriteFile("result.json", []byte(`{"of":"another program"}`), 0o600))

	status, stdout, _ := acreplay("merge", ".", "--junit", "junit.xml")
	assert.Equal(t, exitCannotRun, status)
	for _, want := range []string{
		"merged 2 of 5 shards", "ignored 1 duplicate", "shard-2-of-5: other settings: seed is 9, not 1\n",
		"missing 3 shards of 5: 2,4-5\n", "40 generated sessions", "FAIL: ",
	} {
		assert.Contains(t, stdout, want)
	}
	assert.Equal(t, 1, strings.Count(stdout, "left out"))
	assert.Contains(t, filesIn(t, ".")["junit.xml"], "missing 3 shards")
}

func TestMergeNamesObjectsAndHonoursKnownCauses(t *testing.T) {
	t.Chdir(t.TempDir())
	args := []string{"fuzz", "scenario:bow", "--runs", "1", "--bug", "stale-wielder"}
	_, stdout, _ := acreplay(args...)
	assert.Regexp(t, `0x[0-9A-F]{8} "[^"]*[Bb]ow"`, stdout)
	runShard(t, "1/1", args...)
	status, stdout, _ := acreplay("merge", "results", "--write-known", "known.txt")
	assert.Equal(t, exitViolation, status)
	assert.Regexp(t, `0x[0-9A-F]{8} "[^"]*[Bb]ow"`, stdout)
	status, _, _ = acreplay("merge", "results", "--known", "known.txt")
	assert.Equal(t, exitOK, status)

	// Run again, the shard makes no case of a known cause, and keeps none from before.
	runShard(t, "1/1", append(args, "--known", "known.txt")...)
	assert.Len(t, filesIn(t, "results"), 1)
	status, _, _ = acreplay("merge", "results")
	assert.Equal(t, exitOK, status)
}

func TestMergeTrustsNoResult(t *testing.T) {
	t.Chdir(t.TempDir())
	runShard(t, "1/1", "fuzz", "scenario:bow", "--runs", "1", "--bug", "stale-wielder")
	path := filepath.Join("results", "shard-1-of-1", "result.json")
	sound := filesIn(t, "results")["shard-1-of-1/result.json"]
	merge := func(pattern, replacement string) (int, string, string) {
		require.NoError(t, os.WriteFile(path, []byte(regexp.MustCompile(pattern).ReplaceAllString(sound, replacement)), 0o600))
		return acreplay("merge", "results")
	}
	require.NoError(t, os.WriteFile("results/outside.jsonl", nil, 0o600))
	cases := [][3]string{
		{`"log": ".*"`, `"log": "../outside.jsonl"`, "is not the name of a file beside"},
		{`"log": ".*"`, `"log": "gone.jsonl"`, "gone.jsonl: "},
		{`"version": 1`, `"version": 2`, "has version 2: want 1"},
		{`"shards": 1`, `"shards": 2000000000`, "to at most 100000"},
		{`"command": "fuzz"`, `"command": "races"`, "the summary of races is missing"},
		{`"stale-wielder"`, `"no-such-bug"`, "no-such-bug"},
		{`"level": "error"`, `"level": "dire"`, "want error, warning or info"},
		{`(?s)"cases".*`, ``, "unexpected end of JSON"},
	}
	if os.Symlink("../outside.jsonl", "results/shard-1-of-1/link.jsonl") == nil {
		cases = append(cases, [3]string{`"log": ".*"`, `"log": "link.jsonl"`, "not a regular file"})
	}
	for _, c := range cases {
		status, _, stderr := merge(c[0], c[1])
		assert.Equal(t, exitCannotRun, status, c[1])
		assert.Contains(t, stderr, c[2])
		assert.NoDirExists(t, "merged")
	}

	status, stdout, stderr := merge(`(?s)"bugs": \[.*?\]`, `"client": "acreplay convert scenario:bow ran.jsonl"`)
	assert.Equal(t, exitViolation, status, stderr)
	assert.NoFileExists(t, "ran.jsonl")
	assert.Contains(t, stdout, "--client COMMAND")
}
