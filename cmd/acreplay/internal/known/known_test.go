package known_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/known"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "known.txt")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestReadTakesWhatEditorsSave(t *testing.T) {
	for name, text := range map[string]string{
		"plain":        "# ours\n\na/b/c  # why\n",
		"no line end":  "  a/b/c#why",
		"BOM and CRLF": "\xEF\xBB\xBFa/b/c # why\r\n\r\n",
		"UTF-16":       "\xFF\xFE" + strings.Join(strings.Split("a/b/c # why\r\n", ""), "\x00") + "\x00",
	} {
		t.Run(name, func(t *testing.T) {
			list, err := known.Read(fileWith(t, text))
			require.NoError(t, err)
			assert.Equal(t, known.List{{Cause: "a/b/c", Reason: "why"}}, list)
		})
	}
}

func TestReadRefusesOtherFiles(t *testing.T) {
	_, err := known.Read(fileWith(t, "# ours\na/b/c because\n"))
	assert.ErrorContains(t, err, `known.txt: line 2: "a/b/c because" is not a cause`)
	_, err = known.Read(fileWith(t, strings.Repeat("\n", 1<<20+1)))
	assert.ErrorContains(t, err, "at most 1048576 bytes")
}

func TestAddKeepsWhatIsThere(t *testing.T) {
	path := fileWith(t, "# ours\na/b/c # old")
	added, err := known.Add(path, known.List{{"a/b/c", "new"}, {"d/e/f", "two\nlines"}, {"d/e/f", ""}, {"g/h/i", ""}})
	require.NoError(t, err)
	assert.Equal(t, 2, added)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "# ours\na/b/c # old\nd/e/f  # two lines\ng/h/i\n", string(text))
}
