package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAShardRecordsTheVersionThatIsPrinted(t *testing.T) {
	stampedVersion = "v1.2.3"
	t.Cleanup(func() { stampedVersion = "" })
	_, stdout, _ := acreplay("--version")
	assert.Equal(t, "acreplay version v1.2.3\n", stdout)

	out := t.TempDir()
	status, _, stderr := acreplay("fuzz", "--runs", "2", "--shard", "1/2", "--out", out)
	require.Equal(t, exitOK, status, stderr)
	results, err := filepath.Glob(filepath.Join(out, "*", "*.json"))
	require.NoError(t, err)
	require.Len(t, results, 1)
	result, err := os.ReadFile(results[0])
	require.NoError(t, err)
	assert.Contains(t, string(result), `"v1.2.3"`)
}
