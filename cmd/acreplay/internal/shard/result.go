// Package shard writes, finds and merges the results of a search that was split
// among machines. Each shard leaves a directory with its cases and one Result.
//
//	campaign, err := shard.Collect([]string{"results"})
//	if err != nil { ... }
//	merged, coverage := campaign.Search()
//
// A directory may come from a stranger: nothing outside it is read on its word.
package shard

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const (
	// CountMax is the most shards that a campaign may have.
	CountMax = 100_000

	resultName    = "result.json"
	formatName    = "acreplay-shard"
	formatVersion = 1
	dirPattern    = "shard-*-of-*"
)

// Settings is all that decides what a campaign finds. Its shards agree on each.
type Settings struct {
	Command  string `json:"command"`
	Acreplay string `json:"acreplay"`
	Shards   int    `json:"shards"`
	// Logs holds a hash of each log's content.
	Logs []string `json:"logs,omitempty"`
	Bugs []string `json:"bugs,omitempty"`
	// Client and Baseline are only ever compared, never run.
	Client     string   `json:"client,omitempty"`
	Baseline   string   `json:"baseline,omitempty"`
	Player     sim.GUID `json:"player,omitempty"`
	Known      []string `json:"known,omitempty"`
	KeepNames  bool     `json:"keep_names,omitempty"`
	Unredacted bool     `json:"unredacted,omitempty"`

	Seed   uint64         `json:"seed,omitempty"`
	Runs   int            `json:"runs,omitempty"`
	Time   string         `json:"time,omitempty"`
	Orders []replay.Order `json:"orders,omitempty"`

	MaxDelay     string `json:"max_delay,omitempty"`
	MaxLossDelay string `json:"max_loss_delay,omitempty"`
	Window       int    `json:"window,omitempty"`
	MaxStates    int    `json:"max_states,omitempty"`
}

// Result is what one shard found. The names of its logs are those of files beside it.
type Result struct {
	Format   string   `json:"format"`
	Version  int      `json:"version"`
	Shard    int      `json:"shard"`
	Settings Settings `json:"settings"`
	// One summary is set, by the command. Its findings are in the lists below.
	Search *present.Search `json:"search,omitempty"`
	Races  *present.Races  `json:"races,omitempty"`
	// Cases holds the findings that have a log, and Others those that have none.
	Cases  []Found `json:"cases,omitempty"`
	Others []Found `json:"others,omitempty"`
	Pairs  []Pair  `json:"pairs,omitempty"`
	Bounds []Bound `json:"bounds,omitempty"`
	// Reordered is set for a search of logs.
	Reordered fuzz.Reach `json:"reordered,omitzero"`
	// Change is set for a search with a baseline.
	Change *fuzz.Change `json:"change,omitempty"`

	dir  string
	logs map[string]*replay.Log
}

// Found is a finding, and the run or window that it tells of.
type Found struct {
	Run     int64              `json:"run"`
	Finding invariants.Finding `json:"finding"`
}

// Pair is two messages that race, with all that is needed to stand for their cause.
type Pair struct {
	Rank    []int64            `json:"rank"`
	Records [2]uint32          `json:"records"`
	Finding invariants.Finding `json:"finding"`
	Shown   present.RacePair   `json:"pair"`
	// Logs holds the order as logged, and swapped.
	Logs [2]string `json:"logs"`
}

// Bound is a place where orders were left out, and the number of its window.
type Bound struct {
	present.RaceBound
	Window int `json:"window"`
}

// Dir returns the directory of a shard below out.
func Dir(out string, index, count int) string {
	return filepath.Join(out, fmt.Sprintf("shard-%d-of-%d", index, count))
}

// Reset leaves dir empty. The result goes first, so that it never outlives a case.
func Reset(dir string) error {
	if err := os.Remove(filepath.Join(dir, resultName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o777)
}

// Write completes the shard in dir, whose logs must be there already. It
// removes the cases that a worse one replaced during the search.
func (r *Result) Write(dir string) error {
	r.Format, r.Version = formatName, formatVersion
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	wanted := r.logNames()
	for _, entry := range entries {
		if _, ok := slices.BinarySearch(wanted, entry.Name()); !ok && filepath.Ext(entry.Name()) == ".jsonl" {
			if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return atomicfile.WriteFile(filepath.Join(dir, resultName), append(text, '\n'))
}

// logNames lists the files that the result speaks of, sorted.
func (r *Result) logNames() []string {
	var names []string
	for _, c := range r.Cases {
		names = append(names, c.Finding.Log)
	}
	for _, p := range r.Pairs {
		names = append(names, p.Logs[:]...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s Settings) key() string {
	text, _ := json.Marshal(s) // it holds only strings and numbers
	return string(text)
}

// differences names each setting in which s departs from want.
func (s Settings) differences(want Settings) []string {
	var ours, theirs map[string]json.RawMessage
	_, _ = json.Unmarshal([]byte(s.key()), &ours), json.Unmarshal([]byte(want.key()), &theirs) // key wrote them
	spell := func(value json.RawMessage) string {
		if value == nil {
			return "none"
		}
		return fmt.Sprintf("%.80s", value)
	}
	all := maps.Clone(ours)
	maps.Copy(all, theirs)
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !reflect.DeepEqual(ours[name], theirs[name]) {
			differences = append(differences, fmt.Sprintf("%s is %s, not %s", name, spell(ours[name]), spell(theirs[name])))
		}
	}
	return differences
}
