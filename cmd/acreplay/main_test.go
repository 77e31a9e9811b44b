package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"acreplay": main}) }

func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata/script")) }

func scriptParams(dir string) testscript.Params {
	return testscript.Params{Dir: dir, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"exits": scriptExits, "pick": scriptPick, "truncate": scriptTruncate,
	}}
}

// scriptExits is "exits STATUS ARG...": acreplay must end with that status.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec("acreplay", args[1:]...); err != nil {
		var exit *exec.ExitError
		if !errors.As(err, &exit) {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// scriptPick is "pick VAR KEY...": it sets VAR to a value in the JSON on stdout.
func scriptPick(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for _, key := range args[1:] {
		if list, ok := value.([]any); ok {
			i, err := strconv.Atoi(key)
			ts.Check(err)
			value = list[i]
		} else if value, ok = value.(map[string]any)[key]; !ok {
			ts.Fatalf("no key %q", key)
		}
	}
	ts.Setenv(args[0], fmt.Sprint(value))
}

// scriptTruncate is "truncate FILE SIZE".
func scriptTruncate(ts *testscript.TestScript, _ bool, args []string) {
	size, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(err)
	ts.Check(os.Truncate(ts.MkAbs(args[0]), size))
}

func acreplay(args ...string) (status int, stdout, stderr string) {
	var out, diagnostics bytes.Buffer
	status = run(args, &out, &diagnostics)
	return status, out.String(), diagnostics.String()
}

func TestDemoFitsOneScreenAndLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	status, stdout, stderr := acreplay("demo")
	require.Equal(t, exitOK, status, stderr)
	lines := strings.Split(strings.TrimSuffix(stdout, "\n"), "\n")
	assert.LessOrEqual(t, len(lines), 30)
	for _, line := range lines {
		assert.LessOrEqual(t, len(line), 100, line)
	}
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	for _, cmd := range newRoot(new(app)).Commands() {
		status, stdout, _ := acreplay(cmd.Name(), "--help")
		assert.Equal(t, exitOK, status)
		assert.Contains(t, stdout, "Examples:\n  acreplay "+cmd.Name())
		if cmd.Name() != "client" { // it speaks nothing but JSON
			assert.Contains(t, stdout, "--json")
		}
	}
}

type failingWriter struct{ cause error }

func (w failingWriter) Write([]byte) (int, error) {
	return 0, &fs.PathError{Op: "write", Path: "stdout", Err: w.cause}
}

func TestAClosedPipeIsQuietButAFullDiskIsNot(t *testing.T) {
	var stderr bytes.Buffer
	assert.Equal(t, exitOK, run([]string{"show", "scenario:bow"}, failingWriter{syscall.EPIPE}, &stderr))
	assert.Equal(t, exitViolation, run([]string{"replay", "scenario:bow", "--bug", "stale-wielder"}, failingWriter{syscall.EPIPE}, &stderr))
	assert.Empty(t, stderr.String())

	assert.Equal(t, exitCannotRun, run([]string{"show", "scenario:bow"}, failingWriter{syscall.ENOSPC}, &stderr))
	assert.Contains(t, stderr.String(), "write stdout")
}
