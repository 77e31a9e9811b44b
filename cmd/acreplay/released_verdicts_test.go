package main

// testdata/released/verdicts.txt pins the exit status and the causes of every scenario and saved
// case, on every planted bug, in the process and through the client protocol. A change to it
// changes what users' builds do, so it needs a reason in docs/rules.md.

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var updateVerdicts = flag.Bool("update-verdicts", false, "rewrite testdata/released/verdicts.txt, for review")

func released(name string) string { return filepath.Join("..", "..", "testdata", "released", name) }

func releasedLines(t *testing.T, name string) []string {
	text, err := os.ReadFile(released(name))
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), "\n")
}

// verdictLines replays all the logs with some flags. It returns a line for the whole
// run, and one for each log that has an error or a warning.
func verdictLines(t *testing.T, label string, flags ...string) []string {
	logs := []string{filepath.Join("..", "..", "corpus", "scenarios"), filepath.Join("..", "..", "testdata", "corpus")}
	status, stdout, stderr := acreplay(slices.Concat([]string{"replay", "--json"}, logs, flags)...)
	var result struct {
		Logs []struct {
			Log      string
			Findings []struct{ Level, Cause, Fault string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(stdout), &result), stderr)

	lines := []string{fmt.Sprintf("%s: %d logs, exit %d", label, len(result.Logs), status)}
	for _, log := range result.Logs {
		var causes []string
		exit := exitOK
		for _, f := range log.Findings {
			if f.Level == "error" {
				exit = exitViolation
			}
			if f.Level != "info" {
				causes = append(causes, fmt.Sprintf("%s %s (%s)", f.Level, f.Cause, f.Fault))
			}
		}
		if len(causes) > 0 {
			slices.Sort(causes)
			name := strings.TrimSuffix(filepath.Base(log.Log), ".jsonl")
			lines = append(lines, fmt.Sprintf("  %s: exit %d: %s", name, exit, strings.Join(causes, ", ")))
		}
	}
	return lines
}

// withBug returns the verdicts for one bug. Lines that are the same without it are left out.
func withBug(t *testing.T, bug string, without []string, flags ...string) []string {
	label, _, _ := strings.Cut(without[0], ":")
	lines := verdictLines(t, label+" with "+bug, flags...)
	for _, line := range without[1:] {
		name, _, _ := strings.Cut(line, ":")
		if !slices.ContainsFunc(lines, func(other string) bool { return strings.HasPrefix(other, name+":") }) {
			lines = append(lines, name+": exit 0")
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(without, line) })
}

func TestVerdictsAreThePinnedOnes(t *testing.T) {
	t.Parallel()
	lines := verdictLines(t, "the core")
	correct := slices.Clone(lines)
	for _, bug := range bugNames() {
		lines = append(lines, withBug(t, bug, correct, "--bug", bug)...)
	}
	var leftOut []string
	for _, client := range []string{"acreplay client", "acreplay client --plain"} {
		correct := verdictLines(t, client, "--client", client)
		lines = append(lines, correct...)
		for i, bug := range bugNames() {
			// A child process is slow, so only CI's -thorough run gives it every bug.
			if i%6 == 0 || *thorough || *updateVerdicts {
				lines = append(lines, withBug(t, bug, correct, "--client", client+" --bug "+bug)...)
			} else {
				leftOut = append(leftOut, client+" with "+bug)
			}
		}
	}
	got := strings.Join(lines, "\n")
	if *updateVerdicts {
		require.NoError(t, os.WriteFile(released("verdicts.txt"), []byte(got+"\n"), 0o666))
	}
	assert.Equal(t, strings.Join(withoutRuns(releasedLines(t, "verdicts.txt"), leftOut), "\n"), got)
}

// withoutRuns takes out the runs that have some labels, with the indented lines of their logs.
func withoutRuns(lines, labels []string) []string {
	isLeftOut := false
	return slices.DeleteFunc(lines, func(line string) bool {
		if label, _, _ := strings.Cut(line, ":"); !strings.HasPrefix(line, " ") {
			isLeftOut = slices.Contains(labels, label)
		}
		return isLeftOut
	})
}
