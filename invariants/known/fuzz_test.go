package known_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/invariants/rule"
)

// FuzzList checks that adding to any file either leaves it alone, or keeps its
// causes and adds just the one.
func FuzzList(f *testing.F) {
	f.Add([]byte("# heading\r\na/b/c  # why"), "d/e/f", "two\nlines")
	f.Add([]byte("\xff\xfea\x00/\x00b\x00"), "a/b", "")
	f.Add([]byte("not a cause"), "a/b", "")
	f.Add([]byte{}, "a/b\nc/d", "")
	f.Add([]byte{}, "a/b#c", "\xff")
	path := filepath.Join(f.TempDir(), "known.txt")
	f.Fuzz(func(t *testing.T, text []byte, cause, reason string) {
		require.NoError(t, os.WriteFile(path, text, 0o600))
		before, readErr := known.Read(path)
		if _, err := known.Add(path, known.List{{Name: cause, Reason: reason}}); err != nil {
			left, err := os.ReadFile(path)
			require.NoError(t, err)
			require.Equal(t, string(text), string(left))
			return
		}
		require.NoError(t, readErr)
		want := before.Strings()
		if !before.Excuses(rule.Finding{Root: cause, Level: rule.Error}) {
			want = append(want, cause)
		}
		after, err := known.Read(path)
		require.NoError(t, err)
		require.Equal(t, want, after.Strings())
	})
}
