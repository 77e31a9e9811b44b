package bots_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/script"
)

// In each of these cases an answer is easily taken for another request's.
func TestRareOverlapsBlameNoCorrectServer(t *testing.T) {
	paths, err := filepath.Glob("testdata/healthy/*.case")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		c, err := script.ParseCase(string(text))
		require.NoError(t, err, path)
		result, err := bots.Run(context.Background(), bots.Config{Cases: []script.Case{c}})
		require.NoError(t, err, path)
		assert.Empty(t, rulesOf(result), path)
		assert.Len(t, result.Passed, 1, path)
	}
}
