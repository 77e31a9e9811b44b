package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// notedPIDs returns the ids of the clients that were started, each followed by that of a child of its own.
func notedPIDs(path string) []string {
	text, _ := os.ReadFile(path) // there may be none yet
	return strings.Fields(string(text))
}

func assertAllEnd(t *testing.T, pids []string) {
	t.Helper()
	require.NotEmpty(t, pids)
	for _, pid := range pids {
		assert.Eventually(t, func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		}, 10*time.Second, 5*time.Millisecond, "process %s lives on", pid)
	}
}

func TestEachJobHasOneProcessAndNoneOutlivesTheCommand(t *testing.T) {
	for name, c := range map[string]struct {
		fault             string
		args              []string
		status, processes int
	}{
		"replay": {"none", []string{"replay", "scenario:bow", "scenario:late-view"}, exitOK, 1},
		"fuzz":   {"none", []string{"fuzz", "--runs", "30", "--jobs", "3"}, exitOK, 3},
		"error":  {"bad-json", []string{"replay", "scenario:bow"}, exitCannotRun, 1},
		"crash":  {"crash", []string{"replay", "scenario:bow"}, exitViolation, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "pids")
			status, stdout, stderr := spawn(t, append(c.args, "--client", faulty(t, c.fault, path))...)
			assert.Equal(t, c.status, status, stdout+stderr)
			assert.Len(t, notedPIDs(path), 2*c.processes)
			assertAllEnd(t, notedPIDs(path))
		})
	}
}

func TestNoProcessOutlivesASignal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		for fault, args := range map[string][]string{"never-reads": {"replay", "scenario:bow"}, "none": {"fuzz", "--time", "1m", "--jobs", "1"}} {
			t.Run(signal.String()+" in "+args[0], func(t *testing.T) {
				t.Parallel()
				path := filepath.Join(t.TempDir(), "pids")
				cmd := command(t, append(args, "--client", faulty(t, fault, path))...)
				require.NoError(t, cmd.Start())
				require.Eventually(t, func() bool { return len(notedPIDs(path)) == 2 }, 10*time.Second, 5*time.Millisecond)
				require.NoError(t, cmd.Process.Signal(signal))
				_ = cmd.Wait() // it may end by the signal
				assertAllEnd(t, notedPIDs(path))
			})
		}
	}
}

func TestASearchThatASignalEndsDoesNotPass(t *testing.T) { // VRD-10
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			cmd := command(t, "fuzz", "--time", "1m", "--jobs", "1", "--junit", "fuzz.xml")
			var stdout strings.Builder
			cmd.Stdout = &stdout
			progress, err := cmd.StderrPipe()
			require.NoError(t, err)
			require.NoError(t, cmd.Start())
			_, err = progress.Read(make([]byte, 1)) // the search is under way
			require.NoError(t, err)
			require.NoError(t, cmd.Process.Signal(signal))
			_, _ = io.Copy(io.Discard, progress)
			_ = cmd.Wait() // the status tells

			assert.Equal(t, exitCannotRun, cmd.ProcessState.ExitCode())
			assert.Contains(t, stdout.String(), "unfinished: no verdict")
			verdict, err := os.ReadFile(filepath.Join(cmd.Dir, "fuzz.xml"))
			require.NoError(t, err)
			assert.Contains(t, string(verdict), `errors="1"`)
		})
	}
}

func TestCtrlCLeavesNoTemporaryFile(t *testing.T) {
	long := fileHolding(t, loggedIn+numberedLines(100_000, `{"in": "DeleteObject guid=%d"}`))
	dir := t.TempDir()
	holdsAFile := func() bool {
		entries, _ := os.ReadDir(dir)
		return len(entries) > 0
	}
	cmd := exec.CommandContext(t.Context(), "acreplay", "convert", long, filepath.Join(dir, "out.acr"))
	require.NoError(t, cmd.Start())
	require.Eventually(t, holdsAFile, time.Minute, time.Millisecond)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	left, err := filepath.Glob(filepath.Join(dir, ".*"))
	require.NoError(t, err)
	assert.Empty(t, left)
}
