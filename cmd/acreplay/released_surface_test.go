package main

// testdata/released/flags.txt and keys.txt list the commands, flags and JSON keys that scripts may
// rely on. Lines are only ever added to them, with -add-released, when a release is made.

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var addReleased = flag.Bool("add-released", false, "add today's commands, flags and JSON keys to the lists in testdata/released")

// requireNoneGone fails for each line of a released list that is not among today's.
func requireNoneGone(t *testing.T, path string, today map[string]bool) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		assert.True(t, today[line], "%s: %q was released, and is gone", filepath.Base(path), line)
	}
	if *addReleased && !t.Failed() {
		lines := slices.Sorted(maps.Keys(today))
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666))
	}
}

func TestNoReleasedCommandOrFlagHasGone(t *testing.T) {
	today := map[string]bool{}
	var list func(*cobra.Command)
	list = func(cmd *cobra.Command) {
		path := cmd.CommandPath()
		today[path] = true
		for _, alias := range cmd.Aliases {
			today[path+", also called "+alias] = true
		}
		note := func(f *pflag.Flag) {
			today[path+" --"+f.Name] = true
			if f.Shorthand != "" {
				today[path+" -"+f.Shorthand] = true
			}
		}
		cmd.LocalFlags().VisitAll(note)
		cmd.InheritedFlags().VisitAll(note)
		for _, sub := range cmd.Commands() {
			list(sub)
		}
	}
	root := newRoot(new(app))
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	list(root)
	requireNoneGone(t, released("flags.txt"), today)
}

// keyedRuns holds command lines that between them print every key. They run in order, in one directory.
var keyedRuns = [][]string{
	{"demo"},
	{"bugs"},
	{"rules"},
	{"scenarios"},
	{"scenarios", "bow"},
	{"replay", "bow", "--bug", "stale-wielder", "--write-known", "known.txt"},
	{"replay", "bow", "--bug", "stale-wielder", "--known", "known.txt"},
	{"replay", "bow", "missing.jsonl", "--client", "acreplay client --plain --bug stale-wielder"},
	{"replay", "bow-facing-away", "--trace", "--bug", "turn-not-published"},
	{"replay", "double-swing", "--trace"},
	{"replay", "walk.jsonl"},
	{"state", "bow", "--at", "1.5"},
	{"state", "bow", "--at", "1.0"},
	{"show", "frozen.jsonl"},
	{"show", "late-create"},
	{"convert", "bow", "bow.acr"},
	{"why", "bow", "bow", "--bug", "stale-wielder"},
	{"diff", "bow", "--bug", "stale-wielder"},
	{"report", "bow", "--bug", "stale-wielder", "-o", "bow.html"},
	{"shrink", "bow", "--bug", "stale-wielder", "-o", "case.jsonl"},
	{"fuzz", "--runs", "200", "--bug", "stale-wielder", "--shard", "1/2", "--out", "fuzzed"},
	{"fuzz", "--runs", "5", "--client", "acreplay client --plain"},
	{"fuzz", "--runs", "200", "--bug", "stale-wielder", "--shard", "1/2", "--out", "fuzzed-again"},
	{"merge", "fuzzed", "fuzzed-again", "fuzzed-damaged"},
	{"races", "ace-1755", "--window", "2", "--shard", "1/1", "--out", "raced"},
	{"races", "ace-1755"},
	{"merge", "raced", "--out", "merged-races"},
	{"corpus", "add", "case.jsonl", "case.jsonl"},
	{"corpus", "list"},
	{"corpus", "verify", "--bug", "stale-wielder"},
	{"corpus", "merge", "findings"},
	{"corpus", "minimise", "--dry-run"},
	{"conform", "inventory", "movement", "--client", "acreplay client --plain --bug stale-wielder"},
}

// walk has the poses that drift is measured at.
const walk = `{"acreplay": 1, "names": {"player": "0x50000001"}}
{"t": 0.1, "in": "PlayerCreate guid=player"}
{"t": 0.1, "in": "CreateObject guid=player behavior=Player cell=0xA9B4001F origin=84,150,94"}
{"t": 1.0, "out": "AutonomousPosition cell=0xA9B4001F origin=84,150,94"}
{"t": 2.0, "out": "AutonomousPosition cell=0xA9B4001F origin=85,150,94"}
`

var guidKey = regexp.MustCompile(`^0x[0-9A-F]{8}$`)

// addKeys notes the path and the JSON type of every value but null.
func addKeys(keys map[string]bool, path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, inner := range value {
			if guidKey.MatchString(key) || strings.HasSuffix(path, ".enable") {
				key = "*"
			}
			addKeys(keys, path+"."+key, inner)
		}
	case []any:
		keys[path+" list"] = true
		for _, inner := range value {
			addKeys(keys, path+"[]", inner)
		}
	default:
		keys[fmt.Sprintf("%s %T", path, value)] = true
	}
}

func TestNoReleasedJSONKeyHasGone(t *testing.T) {
	list, err := filepath.Abs(released("keys.txt"))
	require.NoError(t, err)
	sample, err := os.ReadFile(frozen("spelled.jsonl"))
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("frozen.jsonl", sample, 0o666))
	require.NoError(t, os.WriteFile("walk.jsonl", []byte(walk), 0o666))
	require.NoError(t, os.MkdirAll("fuzzed-damaged/shard-2-of-2", 0o777))
	require.NoError(t, os.WriteFile("fuzzed-damaged/shard-2-of-2/result.json", []byte("{"), 0o666))

	today := map[string]bool{}
	for _, args := range keyedRuns {
		_, stdout, stderr := acreplay(append(slices.Clip(args), "--json")...)
		require.NotEmpty(t, stdout, "%v: %s", args, stderr)
		command := args[0]
		if command == "corpus" {
			command += " " + args[1]
		}
		for values := json.NewDecoder(strings.NewReader(stdout)); values.More(); {
			var value any
			require.NoError(t, values.Decode(&value), "%v", args)
			addKeys(today, command+" ", value)
		}
	}
	requireNoneGone(t, list, today)
}
