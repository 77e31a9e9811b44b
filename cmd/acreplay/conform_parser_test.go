package main

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConformParserPassesOnlyWhatItHasSeen(t *testing.T) {
	onlyParses := faulty(t, "wrong-text")
	for _, c := range []struct {
		args   []string
		status int
		words  string
	}{
		{[]string{"conform", "parser", "Tell", "SetStackSize", "--client", "acreplay client"}, exitOK, "of 2 kinds, 2 read"},
		{[]string{"conform", "parser", "Tell", "PingResponse", "--client", "acreplay client"}, exitCannotRun, "no field showed in a dump of PingResponse"},
		{[]string{"conform", "parser", "Tel", "--client", "acreplay client"}, exitCannotRun, `did you mean "Tell"`},
		{[]string{"conform", "parser", "--client", "acreplay client --plain"}, exitCannotRun, `needs "dumps": true`},
		{[]string{"conform", "login", "parser", "--client", "acreplay client --plain"}, exitOK, `skipped  parser  needs "dumps": true`},
		{[]string{"conform", "parser", "Tell", "--client", onlyParses}, exitViolation, "Tell: text, at byte 16: wrong encoding"},
		{[]string{"conform", "parser", "Tell", "--client", onlyParses, "--baseline", onlyParses}, exitOK, "old error wrong-text-encoding"},
		{[]string{"conform", "parser", "Tell", "--client", onlyParses, "--baseline", "acreplay client"}, exitViolation, "\nerror wrong-text-encoding"},
		{[]string{"replay", "bow", "--client", onlyParses}, exitCannotRun, `has "runs": false`},
		{[]string{"conform", "parser", "PlayerCreate", "--print-messages"}, exitOK, `{"kind":"PlayerCreate","hex":"46f70000`},
	} {
		status, stdout, stderr := spawn(t, c.args...)
		assert.Equal(t, c.status, status, c.args)
		assert.Contains(t, stdout+stderr, c.words)
	}
}

func TestConformParserTakesKnownFindings(t *testing.T) {
	known, report := filepath.Join(t.TempDir(), "known.txt"), filepath.Join(t.TempDir(), "junit.xml")
	args := []string{"conform", "parser", "Tell", "HearSpeech", "--client", faulty(t, "wrong-text")}
	assert.Len(t, findingsOf(t, exitViolation, append(args, "--write-known", known)...), 2)
	assert.Len(t, findingsOf(t, exitOK, append(args, "--known", known, "--junit", report)...), 2)
	text, err := os.ReadFile(report)
	require.NoError(t, err)
	assert.Contains(t, string(text), "known: wrong-text-encoding")
}

func TestAParserThatAsksForTooMuchMemoryFailsAndIsStartedAgain(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is limited on Linux only")
	}
	args := []string{"conform", "parser", "SetStackSize", "UseDone", "--client", faulty(t, "wrong-count")}
	status, stdout, _ := spawn(t, args...)
	assert.Equal(t, exitViolation, status)
	assert.Contains(t, stdout, "error client-failed/SetStackSize/any\n  SetStackSize: the client fails: it ended")
	assert.Contains(t, stdout, "1 read, 1 misread")
}
