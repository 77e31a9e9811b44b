package bots_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots"
)

func BenchmarkEpisodeOnTheModelServer(b *testing.B) {
	b.ReportAllocs()
	_, err := bots.Run(b.Context(), bots.Config{Episodes: b.N, Seed: 1})
	require.NoError(b, err)
}
