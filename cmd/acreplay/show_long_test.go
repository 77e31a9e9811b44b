package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestShowSaysWhenItJudgesOnlyTheStartOfALog(t *testing.T) {
	const start = `{"acreplay": 1, "names": {"player": "0x50000001", "ring": "0x80000012"}}
{"t": 0.1, "in": "PlayerCreate guid=player"}
{"in": "CreateObject guid=player behavior=Player"}
{"in": "PlayerDescription equipment=ring:LeftFinger:0"}
{"in": "CreateObject guid=ring wielder=player location=LeftFinger valid_locations=LeftFinger"}
{"t": 0.5, "in": "PutObjInContainer item=ring container=player"}
`
	for later, isCut := range map[int]bool{longRest: false, longRest + 1: true} {
		path := filepath.Join(t.TempDir(), "long.jsonl")
		require.NoError(t, os.WriteFile(path, []byte(start+strings.Repeat(`{"t": 60, "in": "UseDone"}`+"\n", later)), 0o600))
		var stdout, stderr bytes.Buffer
		require.Zero(t, run([]string{"show", path, "--to", "1", "--bug", "stale-wielder"}, &stdout, &stderr), &stderr)
		assert.Equal(t, 5, strings.Count(stdout.String(), "\n"))
		assert.Contains(t, stdout.String(), "!! error wrong-owner/move-events")
		assert.Equal(t, isCut, strings.Contains(stderr.String(), "only the first 31 s"), "%d later records: %s", later, &stderr)
	}
}
