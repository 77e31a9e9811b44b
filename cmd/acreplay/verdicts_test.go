package main

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/invariants"
)

// program returns the --client of the core with some bugs, behind the protocol.
func program(bugs ...string) string {
	return strings.Join(append([]string{"acreplay client"}, bugs...), " --bug ")
}

type ratchetVerdict struct {
	Findings []invariants.Finding
	Stale    []string `json:"stale_known"`
}

func judged(t *testing.T, wantStatus int, args ...string) (v ratchetVerdict) {
	t.Helper()
	status, stdout, stderr := spawn(t, append(args, "--json")...)
	require.Equal(t, wantStatus, status, "%v\n%s%s", args, stdout, stderr)
	require.NoError(t, json.Unmarshal([]byte(stdout), &v))
	return v
}

func (v ratchetVerdict) roots() (roots []string) {
	for _, f := range v.Findings {
		if f.Level != invariants.Info && !slices.Contains(roots, f.Root) {
			roots = append(roots, f.Root)
		}
	}
	return roots
}

var thorough = flag.Bool("thorough", false, "run the slow forms of some tests, as CI does")

func TestTheRatchet(t *testing.T) { // VRD-6
	t.Parallel()
	bugs := []string{"stale-wielder", "drops-early-messages", "stale-view-list", "stamp-no-wrap"}
	dir := t.TempDir()
	list, found, stored := filepath.Join(dir, "known.txt"), filepath.Join(dir, "findings"), filepath.Join(dir, "corpus")
	first := judged(t, exitViolation, "fuzz", "--runs", "600", "--client", program(bugs...), "--out", found, "--write-known", list)
	require.Len(t, first.roots(), len(bugs))
	judged(t, exitOK, "corpus", "add", found, "--dir", stored)
	for _, name := range []string{"drops-early-messages", "stamps-do-not-wrap"} {
		named, err := filepath.Glob(filepath.Join(stored, name+"-*.jsonl"))
		require.NoError(t, err)
		assert.NotEmpty(t, named, "a case is named after its root")
	}

	seed := 1
	gate := func(wantStatus int, left []string) (stale []string) {
		seed++
		judged(t, wantStatus, "fuzz", "--runs", "200", "--seed", strconv.Itoa(seed), "--client", program(left...), "--known", list, "--out", t.TempDir())
		return judged(t, exitOK, "corpus", "verify", "--dir", stored, "--client", program(left...), "--known", list).Stale
	}
	assert.Empty(t, gate(exitOK, bugs))
	orders := [][]int{{2, 0, 3, 1}}
	if *thorough {
		orders = append(orders, []int{0, 1, 2, 3}, []int{3, 2, 1, 0})
	}
	for _, order := range orders {
		left := slices.Clone(bugs)
		for fixed, index := range order {
			left = slices.DeleteFunc(left, func(bug string) bool { return bug == bugs[index] })
			assert.Len(t, gate(exitOK, left), fixed+1, "stale entries with %v left", left)
		}
	}
	gate(exitViolation, append(bugs, "obeys-zeros"))

	judged(t, exitOK, "corpus", "verify", "--dir", stored, "--client", program(bugs[1:]...), "--known", list, "--prune-known")
	judged(t, exitViolation, "corpus", "verify", "--dir", stored, "--client", program(bugs...), "--known", list)
}

func TestAWarningsEntryExcusesNoError(t *testing.T) { // VRD-6
	t.Parallel()
	replay := []string{"replay", "scenario:bow", "--client", program("stale-wielder"), "--known", filepath.Join(t.TempDir(), "known.txt")}
	root := judged(t, exitViolation, slices.Clone(replay[:4])...).roots()[0]
	for level, want := range map[string]int{"warning": exitViolation, "error": exitOK} {
		require.NoError(t, os.WriteFile(replay[5], []byte(level+" "+root), 0o600))
		judged(t, want, replay...)
	}
}

func TestPlantedBugsFailThroughTheProtocol(t *testing.T) { // VRD-1, VRD-3
	t.Parallel()
	saved, err := filepath.Abs(filepath.Join("..", "..", "testdata", "corpus"))
	require.NoError(t, err)
	mayWarn := []string{"suppressed-notice", "sorted-equipment", "stub-object", "view-takes-ownership"}
	for _, scenario := range corpus.Scenarios() {
		if scenario.Bug == "" {
			continue
		}
		cases, err := filepath.Glob(filepath.Join(saved, scenario.Bug+"-*.jsonl"))
		require.NoError(t, err)
		require.NotEmpty(t, cases, scenario.Bug)
		for _, log := range append(cases, scenarioPrefix+scenario.Name) {
			args := []string{"replay", log, "--client", program(scenario.Bug)}
			if slices.Contains(mayWarn, scenario.Bug) {
				args = append(args, "--strict")
			}
			assert.LessOrEqual(t, len(judged(t, exitViolation, args...).roots()), 3, args)
		}
	}
}

func TestDiffPassesOverKnownDifferences(t *testing.T) {
	t.Parallel()
	type parting struct{ Field, Root string }
	diffOf := func(wantStatus int, more ...string) (result struct {
		Difference  *parting
		Differences []parting
	}) {
		status, stdout, stderr := spawn(t, append([]string{"diff", "scenario:bow", "--json"}, more...)...)
		require.Equal(t, wantStatus, status, stderr)
		require.NoError(t, json.Unmarshal([]byte(stdout), &result))
		return result
	}
	list, one, both := filepath.Join(t.TempDir(), "known.txt"), program("stale-view-list"), program("stale-view-list", "stale-wielder")
	first := diffOf(exitViolation, "--client", both)
	assert.Len(t, first.Differences, 1)
	assert.Greater(t, len(diffOf(exitViolation, "--client", both, "--all").Differences), 1)

	judged(t, exitViolation, "replay", "scenario:bow", "--client", one, "--write-known", list)
	assert.Nil(t, diffOf(exitOK, "--client", one, "--known", list).Difference)
	assert.Equal(t, "wielder", diffOf(exitViolation, "--client", both, "--known", list).Difference.Field)
}

func TestASearchWithNoRunHasNoVerdict(t *testing.T) { // VRD-10
	status, _, stderr := acreplay("fuzz", "--time", "1ns")
	assert.Equal(t, exitCannotRun, status)
	assert.Contains(t, stderr, "made no run")
}

func TestTheSessionOfACaseCanBeSaved(t *testing.T) { // VRD-7
	sessions := t.TempDir()
	found := judged(t, exitViolation, "fuzz", "--runs", "200", "--bug", "stale-wielder", "--out", t.TempDir(), "--sessions", sessions).Findings[0]
	session := filepath.Join(sessions, filepath.Base(found.Log))
	assert.Equal(t, []string{found.Root}, judged(t, exitViolation, "replay", session, "--bug", "stale-wielder").roots())
	judged(t, exitOK, "replay", session)
}
