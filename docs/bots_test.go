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
	"github.com/acreplay/acreplay/fuzz/world"
)

// savedFromGuide saves the block of the bots' guide that has a title, and returns its path.
func savedFromGuide(t *testing.T, title string) string {
	path := filepath.Join(t.TempDir(), title)
	for _, block := range fence.FindAllStringSubmatch(read(t, "bots.md"), -1) {
		if block[2] == title {
			require.NoError(t, os.WriteFile(path, []byte(block[3]), 0o600))
		}
	}
	return path
}

func TestTheGuidesCaseFailsOnlyWithItsBug(t *testing.T) {
	example, err := script.ReadCase(savedFromGuide(t, "late-save.case"))
	require.NoError(t, err)

	correct, err := bots.Run(t.Context(), bots.Config{Cases: []script.Case{example}})
	require.NoError(t, err)
	assert.Equal(t, []int{0}, correct.Passed)

	faulty, err := bots.Run(t.Context(), bots.Config{Cases: []script.Case{example}, Bugs: []string{"late-save"}})
	require.NoError(t, err)
	require.Len(t, faulty.Findings, 1)
	assert.Equal(t, "census-total", faulty.Findings[0].Rule)
}

func TestTheGuidesKitChangesOnlyWhatItNames(t *testing.T) {
	kit, err := script.ReadKit(savedFromGuide(t, "kit.json"))
	require.NoError(t, err)
	want := script.DefaultKit()
	want[script.Ring], want[script.Sword] = 624, 351
	assert.Equal(t, want, kit)
}

func TestTheGuideListsEveryVerbKindAndBug(t *testing.T) {
	page := read(t, "bots.md")
	for _, verb := range script.Verbs() {
		assert.Regexp(t, "(?m)^\\| [^|]*`"+verb+"`", page)
	}
	for kind, class := range script.DefaultKit() {
		assert.Contains(t, page, fmt.Sprintf("| `%s` | %d |", kind, class))
	}
	for _, bug := range world.AllBugs {
		assert.Regexp(t, fmt.Sprintf("(?m)^\\| `%s` \\|.*\\| %d \\|$", bug.Name, bug.Fix), page)
	}
}
