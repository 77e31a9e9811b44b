package docs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/script"
)

// savedFromReference saves the block of the bots' reference that has a title, and returns its path.
func savedFromReference(t *testing.T, title string) string {
	path := filepath.Join(t.TempDir(), title)
	for _, block := range fence.FindAllStringSubmatch(read(t, "reference/cases.md"), -1) {
		if block[2] == title {
			require.NoError(t, os.WriteFile(path, []byte(block[3]), 0o600))
		}
	}
	return path
}

func TestTheReferencesCaseFailsOnlyWithItsBug(t *testing.T) {
	example, err := script.ReadCase(savedFromReference(t, "late-save.case"))
	require.NoError(t, err)

	correct, err := bots.Run(t.Context(), bots.Config{Cases: []script.Case{example}})
	require.NoError(t, err)
	assert.Equal(t, []int{0}, correct.Passed)

	faulty, err := bots.Run(t.Context(), bots.Config{Cases: []script.Case{example}, Bugs: []string{"late-save"}})
	require.NoError(t, err)
	require.Len(t, faulty.Findings, 1)
	assert.Equal(t, "census-total", faulty.Findings[0].Rule)
}

func TestTheReferencesKitChangesOnlyWhatItNames(t *testing.T) {
	kit, err := script.ReadKit(savedFromReference(t, "kit.json"))
	require.NoError(t, err)
	want := script.DefaultKit()
	want[script.Ring], want[script.Sword] = 624, 351
	assert.Equal(t, want, kit)
}

func TestTheReferenceListsEveryVerbAndKind(t *testing.T) {
	page := read(t, "reference/cases.md")
	for _, verb := range script.Verbs() {
		assert.Regexp(t, "(?m)^\\| [^|]*`"+verb+"`", page)
	}
	for kind, class := range script.DefaultKit() {
		assert.Contains(t, page, fmt.Sprintf("| `%s` | %d |", kind, class))
	}
}
