package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var flagInText = regexp.MustCompile(`(?:^|[ ` + "`" + `\[])--([a-z][a-z-]+)`)

func TestEveryCommandAndFlagOfTheManualExists(t *testing.T) {
	root := newRoot(new(app))
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	commandLine := regexp.MustCompile("(?m)(?:^ *(?:\\$ )?|`)acreplay ([a-z][^`|#\"'\n]*)")
	pages, err := filepath.Glob(filepath.Join("..", "..", "docs", "*", "*.md"))
	require.NoError(t, err)
	checked := 0
	for _, page := range append(pages, filepath.Join("..", "..", "README.md")) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, line := range commandLine.FindAllStringSubmatch(string(text), -1) {
			cmd, _, err := root.Find(strings.Fields(line[1]))
			if isProse := !strings.Contains(line[0], "`") && !strings.Contains(line[1], "--"); err != nil && isProse {
				continue
			}
			require.NoError(t, err, "%s: %s", page, line[0])
			cmd.InitDefaultHelpFlag()
			for _, flag := range flagInText.FindAllStringSubmatch(line[1], -1) {
				assert.NotNil(t, cmd.Flag(flag[1]), "%s: %s: no flag --%s", page, line[0], flag[1])
				checked++
			}
		}
	}
	assert.Greater(t, checked, 30, "the pattern no longer finds the manual's command lines")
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
	{"bots", "--episodes", "10", "--bug", "sale-overpaid", "--out", "played"},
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

// keys.txt lists the keys that the manual has named, with their types. Scripts rely on them, so no line may go.
func TestEveryJSONKeyOfTheManualIsPrinted(t *testing.T) {
	documented, err := os.ReadFile(released("keys.txt"))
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
	for line := range strings.Lines(string(documented)) {
		assert.True(t, today[strings.TrimSpace(line)], "the key %q is gone", line)
	}
}
