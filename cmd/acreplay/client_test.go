package main

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// spawn runs acreplay as a process, so that tests which start clients can run in parallel.
func spawn(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, diagnostics strings.Builder
	cmd := command(t, args...)
	cmd.Stdout, cmd.Stderr = &out, &diagnostics
	require.NoError(t, cmd.Start())
	_ = cmd.Wait() // the status tells
	return cmd.ProcessState.ExitCode(), out.String(), diagnostics.String()
}

func findingsOf(t *testing.T, wantStatus int, args ...string) []invariants.Finding {
	t.Helper()
	status, stdout, stderr := spawn(t, append(args, "--json")...)
	require.Equal(t, wantStatus, status, stdout+stderr)
	var result struct{ Findings []invariants.Finding }
	require.NoError(t, json.Unmarshal([]byte(stdout), &result))
	return result.Findings
}

func TestABrokenAdapterIsToldWhatToFix(t *testing.T) {
	for fault, want := range map[string]string{
		"stray":         `it wrote "loading the world" to stdout, which is for answers only`,
		"no-newline":    "end each answer with one",
		"no-flush":      "flush stdout after it",
		"bad-json":      "it is not valid JSON",
		"huge":          "longer than 64 MiB",
		"hasty":         "append one state for each",
		"keeps-objects": "state survives reset: after one it still has",
		"keeps-events":  "state survives reset: it answers the same steps differently",
		"varies":        "its answers vary from run to run",
	} {
		for _, args := range [][]string{{"replay", "scenario:bow", "scenario:looted-chest", "scenario:swapped-events"}, {"fuzz", "--runs", "20"}} {
			if fault == "no-newline" || fault == "no-flush" {
				args = append(args[:len(args):len(args)], "--client-timeout", "1s")
			}
			t.Run(fault+" on "+args[0], func(t *testing.T) {
				t.Parallel()
				status, _, stderr := spawn(t, append(args, "--client", faulty(t, fault))...)
				assert.Equal(t, exitCannotRun, status)
				assert.Contains(t, stderr, want)
				assert.Contains(t, stderr, "its stderr ends:\n    last words")
			})
		}
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	for _, args := range [][]string{{"replay", "scenario:bow"}, {"fuzz"}, {"conform"}} {
		status, _, stderr := spawn(t, append(args, "--client", "./no-such-adapter --fast")...)
		assert.Equal(t, exitCannotRun, status)
		assert.Contains(t, stderr, `there is no program "./no-such-adapter"`)
	}
}

func TestAFailureIsShrunkAndReplaysWithItsCause(t *testing.T) {
	for fault, want := range map[string]string{"crash": "exit status 3", "error": `unknown op \"boom\"`, "hang": "it stopped answering"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			client, cause := []string{"--client", faulty(t, fault)}, "client-failed/WieldObject/"+fault
			if fault == "hang" {
				client = append(client, "--client-timeout", "1s")
			}
			found := findingsOf(t, exitViolation, append(client, "fuzz", "scenario:bow", "--runs", "1", "--out", t.TempDir())...)[0]
			assert.Equal(t, cause, found.Cause)
			assert.LessOrEqual(t, found.Messages, 2)
			assert.Contains(t, found.Message, want)
			assert.Contains(t, found.Message, "last words")
			assert.Equal(t, cause, findingsOf(t, exitViolation, append(client, "replay", found.Log)...)[0].Cause)
		})
	}
}

func TestACrashKeepsItsCauseInGeneratedPlayAndInATrace(t *testing.T) {
	const cause = "client-failed/WieldObject/crash"
	found := findingsOf(t, exitViolation, "fuzz", "--runs", "12", "--out", t.TempDir(), "--client", faulty(t, "crash"))[0]
	assert.Equal(t, cause, found.Cause)
	assert.LessOrEqual(t, found.Messages, 2)
	_, stdout, _ := spawn(t, "replay", found.Log, "--trace", "--client", faulty(t, "crash"))
	assert.Contains(t, stdout, "the client failed on WieldObject")
}

func TestAClientThatNeverReadsHangs(t *testing.T) {
	for _, args := range [][]string{{"replay", "scenario:bow"}, {"fuzz", "scenario:bow", "--runs", "1"}} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			found := findingsOf(t, exitViolation, append(args, "--client", faulty(t, "never-reads"), "--client-timeout", "1s")...)
			assert.Equal(t, "client-failed/run/hang", found[0].Cause)
			assert.Contains(t, found[0].Message, "not reading stdin")
		})
	}
}

func TestAnAnswerToAnUnreadRequestIsRefused(t *testing.T) {
	argv, err := splitCommand(faulty(t, "hasty"), "windows") // which leaves a path's backslashes alone
	require.NoError(t, err)
	client, err := replay.StartClient(argv, replay.ClientOptions{Timeout: time.Second})
	require.NoError(t, err)
	defer func() { assert.NoError(t, client.Close()) }()
	err = client.Run(slices.Repeat([]sim.Step{{Kind: sim.StepEndFrame}}, 100_000), func(*sim.Report) {})
	require.ErrorIs(t, err, replay.ErrProtocol)
	assert.ErrorContains(t, err, "it answered before it had read the whole request")
}

func TestAFloodOnStderrDoesNoHarm(t *testing.T) {
	assert.Empty(t, findingsOf(t, exitOK, "replay", "scenario:bow", "--client", faulty(t, "floods")))
	findingsOf(t, exitOK, "fuzz", "--runs", "10", "--strict", "--client", faulty(t, "floods"))
}

func TestThePlantedBugsAreFoundThroughTheProtocol(t *testing.T) {
	const plainBugs = 13
	for i, bug := range sim.Bugs() {
		for _, plain := range []bool{false, true} {
			if plain && (i >= plainBugs || bug.Name == "suppressed-notice") {
				continue
			}
			argv := []string{"acreplay", "client", "--bug", bug.Name, map[bool]string{true: "--plain", false: "--plain=false"}[plain]}
			t.Run(strings.Join(argv[3:], " "), func(t *testing.T) {
				t.Parallel()
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				_, err := fuzz.Search(ctx, fuzz.Config{
					Seed: 1, Runs: 2000,
					NewClient: func() (sim.Client, error) { return replay.StartClient(argv, replay.ClientOptions{}) },
					Found: func(c *fuzz.Case) {
						if c.Finding.Fault == invariants.ClientFault && c.Finding.Rule != "client-failed" {
							cancel()
						}
					},
				})
				require.NoError(t, err)
				assert.Error(t, ctx.Err(), "not found")
			})
		}
	}
}

func TestTheCorrectCoreGivesNoWarningThroughTheProtocol(t *testing.T) {
	for _, client := range []string{"acreplay client", "acreplay client --plain"} {
		for _, f := range findingsOf(t, exitOK, "fuzz", "--runs", "400", "--strict", "--client", client) {
			assert.Equal(t, invariants.Info, f.Level, f)
		}
	}
}

func TestTheCoreEndsInTheSameHashThroughTheProtocol(t *testing.T) {
	for _, name := range []string{"retail-academy", "ace-armour-swap", "ace-vlan-login"} {
		var own, full, plain struct{ Hash string }
		succeed(t, &own, "replay", capture(t, name))
		succeed(t, &full, "replay", capture(t, name), "--client", "acreplay client")
		succeed(t, &plain, "replay", capture(t, name), "--client", "acreplay client --plain")
		assert.Equal(t, own, full, name)
		assert.Equal(t, own, plain, name)
	}
}
