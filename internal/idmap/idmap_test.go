package idmap_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/internal/idmap"
)

func TestAgreesWithBuiltinMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var m idmap.Map[uint32, int]
		want := map[uint32]int{}
		for i, op := range rapid.SliceOfN(rapid.Uint32Range(0, 400), 50, 400).Draw(t, "ops") {
			key := op % 97 * 0x01000193
			switch {
			case op == 400:
				m.Clear()
				clear(want)
			case op%3 == 0:
				m.Delete(key)
				delete(want, key)
			default:
				_, had := want[key]
				value, added := m.Add(key)
				require.Equal(t, !had, added)
				*value, want[key] = i, i
			}
		}
		got := map[uint32]int{}
		for key, value := range m.All() {
			require.Same(t, value, m.Get(key))
			got[key] = *value
		}
		require.Equal(t, want, got)
		require.Nil(t, m.Get(1))
	})
}
