package main

import (
	"bytes"
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
)

func TestABadShardIsRefused(t *testing.T) {
	for _, share := range []string{"0/4", "5/4", "1", "a/b", "1/0", "1/100001"} {
		status, _, stderr := acreplay("fuzz", "--shard", share)
		assert.Equal(t, exitCannotRun, status, share)
		assert.Contains(t, stderr, "want I/N", share)
	}
}

func TestAnInterruptedShardLeavesNoResult(t *testing.T) {
	for _, args := range [][]string{{"fuzz", "--runs", "20"}, {"races", "scenario:ace-1755"}} {
		t.Chdir(t.TempDir())
		runShard(t, "1/1", args...)
		require.FileExists(t, "results/shard-1-of-1/result.json")

		var output bytes.Buffer
		a := &app{out: present.NewPrinter(&output), stderr: &output}
		root := newRoot(a)
		root.SetArgs(append(args, "--shard", "1/1", "--out", "results"))
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		require.NoError(t, root.ExecuteContext(ctx))
		assert.Equal(t, exitCannotRun, a.status())
		assert.Contains(t, output.String(), "shard 1/1 is unfinished")
		assert.Empty(t, filesIn(t, "results"))
	}
}

func TestAShardNeverDeletesItsOwnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	runShard(t, "1/1", "races", "scenario:ace-1755")
	const log = "results/shard-1-of-1/mine.jsonl"
	acreplay("convert", "scenario:bow", log)
	status, _, stderr := acreplay("fuzz", log, "--shard", "1/1", "--out", "results")
	assert.Equal(t, exitCannotRun, status)
	assert.Contains(t, stderr, "which this shard empties")
	assert.FileExists(t, log)
}
