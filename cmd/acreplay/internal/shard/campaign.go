package shard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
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

// Search returns what a campaign of fuzz found, and the coverage that its shards share.
func (c *Campaign) Search() (*fuzz.Result, present.Coverage) {
	shards := make([]*fuzz.Result, len(c.results))
	for i, r := range c.results {
		s := r.Search
		shards[i] = &fuzz.Result{Runs: s.Runs, Messages: s.Messages, Elapsed: duration(s.Seconds), Unreached: s.Unreached, Others: r.others()}
		shards[i].Reordered, shards[i].Undecided, shards[i].Change = r.Reordered, s.Undecided, r.Change
		for _, found := range r.Cases {
			shards[i].Cases = append(shards[i].Cases, &fuzz.Case{Finding: found.Finding, Log: r.logs[found.Finding.Log], Run: found.Run})
		}
	}
	return fuzz.Merge(shards...), c.results[0].Search.Coverage
}

// Races returns what a campaign of races found, and its summary without the races.
func (c *Campaign) Races() (*fuzz.RacesResult, *present.Races) {
	shards := make([]*fuzz.RacesResult, len(c.results))
	var elapsed time.Duration
	holds := map[[2]uint32]string{}
	for i, r := range c.results {
		s := r.Races
		elapsed += duration(s.Seconds)
		shards[i] = &fuzz.RacesResult{Windows: s.Windows, Searched: s.Searched, Runs: s.Runs, Undecided: s.Undecided, Failures: r.others()}
		for _, b := range r.Bounds {
			shards[i].Bounds = append(shards[i].Bounds, fuzz.Bound{Limit: b.Limit, GUID: b.GUID, Time: duration(b.Seconds), Messages: b.Messages, Window: b.Window})
		}
		for _, p := range r.Pairs {
			shards[i].Candidates = append(shards[i].Candidates, p.race(r.logs))
			holds[p.Records] = p.Shown.Hold
		}
	}
	merged := fuzz.MergeRaces(shards...)
	summary := present.NewRaces(merged, elapsed, duration(c.results[0].Races.Delay))
	summary.HoldFor = func(pair [2]replay.Record) string { return holds[[2]uint32{pair[0].ID, pair[1].ID}] }
	summary.Partial = len(c.Shards.Missing) > 0
	summary.Complete = summary.Complete && !summary.Partial
	return merged, summary
}

func (r *Result) others() (findings []invariants.Finding) {
	for _, found := range r.Others {
		found.Finding.Run, found.Finding.Log = found.Run, ""
		findings = append(findings, found.Finding)
	}
	return findings
}

func (p *Pair) race(logs map[string]*replay.Log) *fuzz.Race {
	pair := fuzz.RacePair{Lines: p.Shown.Messages, GUID: p.Shown.GUID, Outcomes: p.Shown.Outcomes, Plain: p.Shown.Plain, Rank: p.Rank}
	for i := range pair.Records {
		pair.Records[i] = replay.Record{Kind: replay.RecordIn, ID: p.Records[i], Time: duration(p.Shown.Seconds[i])}
	}
	return &fuzz.Race{Finding: p.Finding, Pairs: []fuzz.RacePair{pair}, Logs: [2]*replay.Log{logs[p.Logs[0]], logs[p.Logs[1]]}}
}

func duration(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }
