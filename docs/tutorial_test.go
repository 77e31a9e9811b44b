package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// fence matches a code block: its language, the file that it is saved as, and its text.
var fence = regexp.MustCompile("(?ms)^```(\\w+)(?: title=\"([^\"]+)\")?\n(.*?)^```$")

// failing ends a command that must find a broken rule.
const failing = "# exit status 1\n"

// TestTutorial follows the page: it saves each block with a title, runs each sh
// block, and looks for the lines of each text block in what the last one printed.
func TestTutorial(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"cargo", "bash"} {
		if _, err := exec.LookPath(tool); err != nil {
			require.NotEqual(t, "1", os.Getenv("ACREPLAY_REQUIRE_TOOLS"), "the tutorial needs %s", tool)
			t.Skipf("the tutorial needs %s", tool)
		}
	}
	if testing.Short() {
		t.Skip("the tutorial compiles a Rust program")
	}
	env, dir := tutorialEnvironment(t), t.TempDir()
	blocks := fence.FindAllStringSubmatch(read(t, "manual/tutorial.md"), -1)
	require.NotEmpty(t, blocks)
	var printed string
	for _, block := range blocks {
		switch language, file, text := block[1], block[2], block[3]; {
		case file != "":
			require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
		case language == "sh":
			printed = runCommands(t, text, dir, env)
		case language == "text":
			for line := range strings.Lines(text) {
				for part := range strings.SplitSeq(line, "...") {
					require.Contains(t, printed, strings.TrimSpace(part))
				}
			}
		default:
			t.Fatalf("a %s block has no title, so nothing tests it", language)
		}
	}
}

// tutorialEnvironment builds acreplay, and returns what the page takes for granted.
func tutorialEnvironment(t *testing.T) []string {
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	require.NoError(t, buildProgram())
	return append(os.Environ(), "ACREPLAY="+checkout, "CARGO_TARGET_DIR=target")
}

func runCommands(t *testing.T, commands, dir string, env []string) string {
	cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", commands)
	cmd.Dir, cmd.Env = dir, env
	output, err := cmd.CombinedOutput()
	want := 0
	if strings.HasSuffix(commands, failing) {
		want = 1
	}
	require.Equal(t, want, cmd.ProcessState.ExitCode(), "%s%v\n%s", commands, err, output)
	return string(output)
}
