package acr

import (
	"bytes"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay/record"
)

// withCheckpoints returns a sample of one chunk with checkpoints at 1 s and 2 s.
func withCheckpoints(t *testing.T) sample {
	t.Helper()
	s := newSample(t, 1)
	var file bytes.Buffer
	w, err := NewWriter(&file, record.Header{Title: "sample"})
	require.NoError(t, err)
	for i := range s.records {
		require.NoError(t, w.Write(&s.records[i]))
	}
	require.NoError(t, w.Checkpoint(time.Second, []byte("one")))
	require.NoError(t, w.Checkpoint(2*time.Second, []byte("two")))
	require.NoError(t, w.Close())
	s.file = file.Bytes()
	return s
}

func checkpointAt(file []byte, at time.Duration) string {
	return string(FindCheckpoint(bytes.NewReader(file), int64(len(file)), at))
}

func TestTheLastCheckpointUpToATimeIsFound(t *testing.T) {
	s := withCheckpoints(t)
	for at, want := range map[time.Duration]string{time.Second - 1: "", time.Second: "one", 2*time.Second - 1: "one", time.Hour: "two"} {
		assert.Equal(t, want, checkpointAt(s.file, at), "at %v", at)
	}
	assert.Empty(t, checkpointAt(newSample(t, 1).file, time.Hour))
	got, err := read(s.file)
	require.NoError(t, err)
	assert.Equal(t, result{header: record.Header{Title: "sample"}, records: s.records}, got)
}

func TestStockZstdAcceptsCheckpoints(t *testing.T) {
	if _, err := exec.LookPath("zstd"); err != nil {
		t.Skip("needs the zstd command")
	}
	test := exec.CommandContext(t.Context(), "zstd", "-t")
	test.Stdin = bytes.NewReader(withCheckpoints(t).file)
	output, err := test.CombinedOutput()
	require.NoError(t, err, string(output))
}

func TestACutAmongCheckpointsIsNoticedAndCostsNoRecord(t *testing.T) {
	s := withCheckpoints(t)
	for size := s.starts[1]; size < len(s.file); size++ {
		got, err := read(s.file[:size])
		require.NoError(t, err, "size %d", size)
		require.Equal(t, s.records, got.records, "size %d", size)
		require.Len(t, got.damage, 1, "size %d", size)
		require.Empty(t, checkpointAt(s.file[:size], time.Hour), "size %d", size)
	}
}

func TestAChangedBitGivesNoWrongCheckpointAndCostsNoRecord(t *testing.T) {
	s := withCheckpoints(t)
	for at := s.starts[1]; at < len(s.file); at++ {
		for bit := range 8 {
			file := slices.Clone(s.file)
			file[at] ^= 1 << bit
			got, err := read(file)
			require.NoError(t, err, "byte %d, bit %d", at, bit)
			require.Equal(t, s.records, got.records, "byte %d, bit %d", at, bit)
			require.Contains(t, []string{"", "two"}, checkpointAt(file, time.Hour), "byte %d, bit %d", at, bit)
		}
	}
}
