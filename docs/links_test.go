package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	link        = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^a-z0-9 _-]`)
	pageInCode  = regexp.MustCompile(`docs/[a-z/-]+\.md`)
)

func allPages(t *testing.T) (pages []string) {
	for _, pattern := range []string{"../*.md", "*.md", "*/*.md", "../examples/*/*.md"} {
		matches, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, matches, pattern)
		pages = append(pages, matches...)
	}
	return pages
}

// anchors returns those that GitHub makes of a page's headings.
func anchors(page string) (all []string) {
	for _, title := range heading.FindAllStringSubmatch(fence.ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return all
}

func TestAnchorsAreMadeAsOnGitHub(t *testing.T) {
	page := "# The player's own state\n```sh\n# a comment\n```\n## OBJ: stamps\n## conform --udp\n"
	assert.Equal(t, []string{"the-players-own-state", "obj-stamps", "conform---udp"}, anchors(page))
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, page := range allPages(t) {
		for _, match := range link.FindAllStringSubmatch(read(t, page), -1) {
			file, anchor, target := match[1], match[2], page
			if strings.Contains(file, "://") {
				continue
			} else if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, file)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, target)
			}
		}
	}
}

func TestEveryPageThatTheCodeNamesExists(t *testing.T) {
	for path, text := range sources(t) {
		for _, page := range pageInCode.FindAllString(text, -1) {
			assert.FileExists(t, filepath.Join("..", page), path)
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	index := read(t, "README.md")
	for _, page := range allPages(t) {
		if page = filepath.ToSlash(page); !strings.HasPrefix(page, "..") && page != "README.md" {
			assert.Contains(t, index, "("+page+")")
		}
	}
}
