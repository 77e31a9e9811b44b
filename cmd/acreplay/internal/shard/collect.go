package shard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
)

// Campaign is the results that agree on their settings.
type Campaign struct {
	Settings Settings
	// Shards tells which were taken, and what was wrong with the rest.
	Shards present.Shards
	// results holds one for each shard, in order, and at least one.
	results []*Result
}

// Collect reads the results below some directories, and keeps those with the
// settings that most shards have. It fails only if there is none to keep.
func Collect(roots []string) (*Campaign, error) {
	dirs, err := findDirs(roots)
	if err != nil {
		return nil, err
	}
	c := &Campaign{Shards: present.Shards{Missing: []int{}, Rejected: []present.Rejected{}}}
	var all []*Result
	for _, dir := range dirs {
		switch r, err := read(dir); {
		case err == nil:
			all = append(all, r)
		case namedAsShard(dir) || !errors.Is(err, errForeign): // other programs write files of that name too
			c.reject(dir, err.Error())
		}
	}
	if len(all) == 0 {
		problems := []error{fmt.Errorf("no complete result of a shard is in %s", strings.Join(roots, ", "))}
		for _, r := range c.Shards.Rejected {
			problems = append(problems, fmt.Errorf("  %q: %q", r.Dir, r.Reason))
		}
		return nil, errors.Join(problems...)
	}
	c.Settings = commonest(all)
	c.take(all)
	return c, nil
}

// findDirs lists the directories that hold a result, sorted. It follows no link below a root.
func findDirs(roots []string) ([]string, error) {
	dirs := map[string]bool{}
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil {
			return nil, fmt.Errorf("%s: %w", root, errors.Unwrap(err))
		} else if !info.IsDir() {
			return nil, fmt.Errorf("%s: not a directory", root)
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == resultName {
				dirs[filepath.Join(root, filepath.Dir(path))] = true
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
	}
	return slices.Sorted(maps.Keys(dirs)), nil
}

func namedAsShard(dir string) bool {
	matches, _ := filepath.Match(dirPattern, filepath.Base(dir)) // the pattern is sound
	return matches
}

// commonest returns the settings of the most shards; of equals, the first.
func commonest(all []*Result) Settings {
	shards := map[string]map[int]bool{}
	for _, r := range all {
		key := r.Settings.key()
		if shards[key] == nil {
			shards[key] = map[int]bool{}
		}
		shards[key][r.Shard] = true
	}
	return slices.MaxFunc(all, func(a, b *Result) int {
		return cmp.Compare(len(shards[a.Settings.key()]), len(shards[b.Settings.key()]))
	}).Settings
}

func (c *Campaign) take(all []*Result) {
	taken := map[int]*Result{}
	for _, r := range all {
		switch differences := r.Settings.differences(c.Settings); {
		case len(differences) > 0:
			c.reject(r.dir, "other settings: "+strings.Join(differences, "; "))
		case taken[r.Shard] != nil:
			c.Shards.Duplicates = append(c.Shards.Duplicates, r.dir)
		default:
			taken[r.Shard] = r
		}
	}
	for index := 1; index <= c.Settings.Shards; index++ {
		if r := taken[index]; r != nil {
			c.results = append(c.results, r)
		} else {
			c.Shards.Missing = append(c.Shards.Missing, index)
		}
	}
	c.Shards.Command, c.Shards.Count, c.Shards.Merged = c.Settings.Command, c.Settings.Shards, len(c.results)
}

func (c *Campaign) reject(dir, reason string) {
	c.Shards.Rejected = append(c.Shards.Rejected, present.Rejected{Dir: dir, Reason: reason})
}
