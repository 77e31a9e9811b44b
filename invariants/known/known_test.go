package known_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/invariants/rule"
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
			assert.Equal(t, known.List{{Name: "a/b/c", Reason: "why"}}, list)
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
	added, err := known.Add(path, known.List{{"", "a/b/c", "new"}, {"", "d/e/f", "two\nlines"}, {"", "d/e/f", ""}, {"", "g/h/i", ""}})
	require.NoError(t, err)
	assert.Equal(t, 2, added)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "# ours\na/b/c # old\nd/e/f  # two lines\ng/h/i\n", string(text))
}

func TestWhatAnEntryExcuses(t *testing.T) { // VRD-6
	warning := rule.Finding{Level: rule.Warning, Cause: "a/b/c", Root: "slip"}
	failure := rule.Finding{Level: rule.Error, Cause: "a/b/c", Root: "slip"}
	for entry, want := range map[string][2]bool{
		"error slip": {true, true}, "warning slip": {true, false}, "a/b/c": {true, true}, "warning a/b/c": {true, false},
		"error other": {false, false}, "a/b/d": {false, false},
	} {
		e := known.Parse(entry)
		assert.Equal(t, want, [2]bool{e.Excuses(warning), e.Excuses(failure)}, entry)
	}
}

func TestAnErrorTakesTheWarningsPlace(t *testing.T) {
	path := fileWith(t, "warning slip # a warning of ours\nerror fall\n")
	added, err := known.Add(path, known.ParseAll([]string{"error slip", "warning fall", "warning trip"}))
	require.NoError(t, err)
	assert.Equal(t, 2, added)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "error slip # a warning of ours\nerror fall\nwarning trip\n", string(text))
}

func TestRemoveKeepsTheOtherLines(t *testing.T) {
	path := fileWith(t, "# ours\r\nerror  slip # why\r\na/b/c\r\n")
	require.NoError(t, known.Remove(path, known.ParseAll([]string{"error slip"})))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "# ours\r\na/b/c\r\n", string(text))
}

func TestAddsInParallelKeepEachOthersEntries(t *testing.T) {
	path := filepath.Join(t.TempDir(), "known.txt")
	var adding sync.WaitGroup
	for i := range 20 {
		adding.Go(func() {
			_, err := known.Add(path, known.List{{Level: rule.Error, Name: fmt.Sprintf("root-%d", i)}})
			assert.NoError(t, err)
		})
	}
	adding.Wait()
	list, err := known.Read(path)
	require.NoError(t, err)
	assert.Len(t, list, 20)
}
