package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// notRun gives the reason for each command that is left out, by a part of its line.
var notRun = map[string]string{
	"--all-messages --unredacted --client": "it shrinks a crash of the reader's own client",
	"./my-udp-client":                      "it starts the reader's own client",
	"acreplay serve":                       "it waits for a client; the tests of cmd/acreplay bring one",
	"acreplay bots --server":               "it needs the reader's own server",
	"acreplay proxy":                       "it runs until it is stopped; the tests of cmd/acreplay do that",
	"acreplay udp-client --trace":          "it needs a server; the tests of cmd/acreplay bring one",
	"acreplay completion powershell |":     "it needs PowerShell",
}

// faulty is a client that has a fault to save.
const faulty = `"acreplay client --bug stale-wielder"`

// standIns replace what only a reader has. The test makes session.pcap from the bow scenario.
var standIns = strings.NewReplacer(
	"./adapter --time 10m --write-known", faulty+" --write-known", "./old-adapter", faulty,
	"./my-client", `"acreplay client"`, "./adapter", `"acreplay client"`,
	`"training bow"`, `"yew bow"`,
)

// runsMax cuts a search short, unless the page shows what it prints.
const runsMax = "50"

var (
	commandLine = regexp.MustCompile(`^\s*(\$ )?(?:bin/)?(acreplay .*?)(?:\s+# .*)?$`)
	inTable     = regexp.MustCompile("^\\|.*\\| `(acreplay [^`]*)` \\|$")
	redirection = regexp.MustCompile(`^(.*) > (\S+)$`)
)

// example is a command of a page, and the output that the page shows for it.
type example struct {
	line  string
	shown []string
}

// examples returns the commands in a page's fenced and indented blocks, and in the last column of its tables.
// In a fenced block, the lines after a command with a prompt are its output.
func examples(page string) (all []example) {
	var fenced, prompted bool
	for line := range strings.SplitSeq(page, "\n") {
		match := commandLine.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(line, "```"):
			fenced, prompted = !fenced, false
		case match != nil && (fenced || strings.HasPrefix(line, "    ")):
			all, prompted = append(all, example{line: match[2]}), fenced && match[1] != ""
		case inTable.MatchString(line):
			all = append(all, example{line: inTable.FindStringSubmatch(line)[1]})
		case strings.HasPrefix(line, "$ "):
			prompted = false
		case prompted:
			all[len(all)-1].shown = append(all[len(all)-1].shown, line)
		}
	}
	return all
}

// matches reports whether printed is the lines shown, where "..." stands for any lines.
func matches(shown, printed []string) bool {
	switch {
	case len(shown) == 0:
		return len(printed) == 0
	case strings.TrimSpace(shown[0]) == "...":
		return matches(shown[1:], printed) || len(printed) > 0 && matches(shown, printed[1:])
	default:
		return len(printed) > 0 && shown[0] == printed[0] && matches(shown[1:], printed[1:])
	}
}

func TestOnlyDotsStandForOtherLines(t *testing.T) {
	printed := []string{"a", "b", "c"}
	for shown, want := range map[string]bool{"a b c": true, "... b ...": true, "a ... b c": true, "a c": false, "a b": false, "... c ... a": false} {
		assert.Equal(t, want, matches(strings.Fields(shown), printed), shown)
	}
}

// TestCommands runs each page's commands in order, in a directory of the page's own.
func TestCommands(t *testing.T) {
	t.Parallel()
	require.NoError(t, buildProgram())
	pages, err := filepath.Glob("*/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, examples(read(t, "../README.md")))
	for _, page := range append(pages, "../README.md") {
		all := examples(read(t, page))
		// TestTutorial follows the tutorial, and the examples of the help name files that only a reader has.
		if name := filepath.Base(page); len(all) == 0 || name == "tutorial.md" || name == "commands.md" {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			example{line: "acreplay convert scenario:bow session.pcap"}.run(t, dir)
			for _, e := range all {
				e.run(t, dir)
			}
		})
	}
}

func (e example) run(t *testing.T, dir string) {
	for part, reason := range notRun {
		if strings.Contains(e.line, part) {
			t.Logf("%s is not run: %s", e.line, reason)
			return
		}
	}
	line, saveAs := standIns.Replace(e.line), ""
	if match := redirection.FindStringSubmatch(line); match != nil {
		line, saveAs = match[1], filepath.Join(dir, filepath.Base(match[2]))
	}
	words, err := shellquote.Split(line)
	require.NoError(t, err, e.line)
	if words[1] == "fuzz" && e.shown == nil {
		words = append(words, "--runs", runsMax)
		if !slices.Contains(words, "--seed") {
			words = append(words, "--seed", "1")
		}
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	err = cmd.Run()
	// Status 1 is a broken rule, which many examples are there to show.
	if !assert.Contains(t, []int{0, 1}, cmd.ProcessState.ExitCode(), "%s: %v\n%s", e.line, err, &stderr) {
		return
	}
	if saveAs != "" {
		require.NoError(t, os.WriteFile(saveAs, []byte(stdout.String()), 0o600))
	}
	if printed := strings.Split(strings.TrimSuffix(stdout.String(), "\n"), "\n"); e.shown != nil && !matches(e.shown, printed) {
		t.Errorf("%s prints\n%s\nbut the page shows\n%s", e.line, &stdout, strings.Join(e.shown, "\n"))
	}
}
