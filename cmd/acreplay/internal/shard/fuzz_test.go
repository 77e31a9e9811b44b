package shard

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzResult checks that whatever is taken for a result can be merged, and
// names no log but the one beside it.
func FuzzResult(f *testing.F) {
	const start = `{"format": "acreplay-shard", "version": 1, "shard": 1, `
	const finding = `"finding": {"cause": "a/b/c", "level": "error", "count": 1, "log": `
	for _, log := range []string{`"case.jsonl"`, `"../outside.jsonl"`} {
		f.Add([]byte(start + `"settings": {"command": "fuzz", "shards": 2}, "search": {}, "cases": [{` + finding + log + `}}]}`))
		f.Add([]byte(start + `"settings": {"command": "races", "shards": 1}, "races": {}, "bounds": [{"window": 1}], ` +
			`"pairs": [{"rank": [1], "logs": ["case.jsonl", ` + log + `], ` + finding + `""}}]}`))
	}
	dir := filepath.Join(f.TempDir(), "shard")
	require.NoError(f, os.Mkdir(dir, 0o700))
	for _, name := range []string{"case.jsonl", "../outside.jsonl"} {
		require.NoError(f, os.WriteFile(filepath.Join(dir, name), []byte(`{"acreplay": 1}`+"\n"), 0o600))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, resultName), text, 0o600))
		c, err := Collect([]string{dir})
		if err != nil {
			return
		}
		require.Len(t, c.Shards.Missing, c.Settings.Shards-1)
		require.Subset(t, []string{"case.jsonl", resultName}, c.results[0].logNames())
		if c.Settings.Command == "fuzz" {
			c.Search()
		} else {
			c.Races()
		}
	})
}
