package docs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
)

var (
	ruleID   = regexp.MustCompile(`\b([A-Z]{3,4})-\d+\b`)
	ruleRow  = regexp.MustCompile(`(?m)^\| ([A-Z]{3,4}-\d+) \| (.*)$`)
	testName = regexp.MustCompile(`(?m)^func (Test\w+)\(`)
	story    = regexp.MustCompile(`(?m)^=== (.*)$`)
	quoted   = regexp.MustCompile("`([^`]+)`")
)

// standards have names that look like rule ids.
var standards = []string{"UTF", "SHA", "CRC", "ISO", "RFC", "IEEE"}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// sources returns the text of every Go file and story file of the project, by path.
func sources(t *testing.T) map[string]string {
	texts := map[string]string{}
	require.NoError(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case !entry.IsDir() && (filepath.Ext(path) == ".go" || filepath.Dir(path) == filepath.Join("..", "sim", "testdata")):
			texts[path] = read(t, path)
		}
		return nil
	}))
	require.NotEmpty(t, texts)
	return texts
}

// documentedRules returns the rest of each rule's row, by id.
func documentedRules(t *testing.T) map[string]string {
	rows := map[string]string{}
	for _, row := range ruleRow.FindAllStringSubmatch(read(t, "rules.md"), -1) {
		assert.Empty(t, rows[row[1]], "rules.md has %s twice", row[1])
		rows[row[1]] = row[2]
	}
	return rows
}

func TestEveryCitedRuleIsDocumented(t *testing.T) {
	rules, texts := documentedRules(t), sources(t)
	for _, page := range []string{"rules.md", "behaviours.md"} {
		texts[page] = read(t, page)
	}
	for path, text := range texts {
		for _, id := range ruleID.FindAllStringSubmatch(text, -1) {
			if rules[id[0]] == "" && !slices.Contains(standards, id[1]) {
				t.Errorf("%s cites %s, which rules.md lacks", path, id[0])
			}
		}
	}
}

func TestEveryFindingIsDocumentedUnderItsRule(t *testing.T) {
	rules := documentedRules(t)
	for _, rule := range invariants.Rules() {
		for id := range strings.SplitSeq(rule.ID, ", ") {
			assert.Contains(t, rules[id], "`"+rule.Name+"`", "the row of %s in rules.md", id)
		}
	}
}

func TestEveryBehaviourNamesTestsThatExist(t *testing.T) {
	exists := map[string]bool{}
	for path, text := range sources(t) {
		pattern := story
		if filepath.Ext(path) == ".go" {
			pattern = testName
		}
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			exists[match[1]] = true
		}
	}
	behaviours := 0
	for _, line := range strings.Split(read(t, "behaviours.md"), "\n") {
		behaviour, shownBy, isRow := strings.Cut(strings.TrimPrefix(line, "| "), " | ")
		if !isRow || behaviour == "Behaviour" {
			continue
		}
		behaviours++
		names := quoted.FindAllStringSubmatch(shownBy, -1)
		assert.NotEmpty(t, names, "nothing shows %q", behaviour)
		for _, name := range names {
			assert.True(t, exists[name[1]], "there is no test or story %q", name[1])
		}
	}
	assert.Positive(t, behaviours)
}
