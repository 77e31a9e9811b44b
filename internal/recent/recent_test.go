package recent

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestKeepsTheLastKeysAndForgetsOldOnes(t *testing.T) {
	const limit = 5
	m := Map[int, int]{Limit: limit}
	for newest := range 40 {
		m.Set(newest, -newest)
		for key := range newest + 1 {
			value, ok := m.Get(key)
			if age := newest - key; age < limit {
				require.True(t, ok, "key %d after %d", key, newest)
				require.Equal(t, -key, value)
			} else if age >= 2*limit {
				require.False(t, ok, "key %d after %d", key, newest)
			}
		}
	}
}
