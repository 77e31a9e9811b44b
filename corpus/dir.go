// Package corpus keeps cases: a directory of ordinary text logs, each named by
// its content. It also holds the built-in scenarios, each of which tells the
// story of a bug that a real client had, or was warned against.
//
//	log, err := corpus.OpenScenario("bow")
//	if err != nil { ... }
//	change, err := corpus.Dir("testdata/corpus").Add(log)
package corpus

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/replay"
)

const (
	extension = ".jsonl"
	// A name is at most stemMax bytes of the title's words, and hashBytes of a hash.
	stemMax   = 48
	hashBytes = 6
	// fileMax bounds a case's bytes, since each is read whole.
	fileMax = 256 << 20
)

// logExtensions tell cases from the notes that lie beside them.
var logExtensions = []string{extension, ".acr", ".pcap", ".pcapng", ".cap", ".gz", ".zst", ".zip"}

// Dir is the path of a corpus. It has no index and no lock: every log below it
// is a case, and a file appears whole or not at all, so processes can share one.
type Dir string

// Case is one file of a corpus.
type Case struct {
	Path string `json:"log"`
	// Log is in memory and needs no closing.
	Log *replay.Log `json:"-"`
	// Messages counts the inbound messages, and Expects the expect records.
	Messages int `json:"messages"`
	Expects  int `json:"expects"`
	// Edited says that the name does not fit the content: a person wrote,
	// changed or renamed the file.
	Edited bool `json:"edited"`

	text    []byte
	records int
}

// Action is what became of a file.
type Action string

// The actions.
const (
	Added   Action = "added"
	Kept    Action = "kept"
	Dropped Action = "dropped"
	// Unreadable is a file that was left as it is, because of the error in Reason.
	Unreadable Action = "unreadable"
)

// Change tells what became of one file, and why.
type Change struct {
	Action Action `json:"action"`
	Path   string `json:"log"`
	Reason string `json:"reason,omitempty"`
}

// Paths lists the logs below d in name order, hidden ones apart. A directory
// that does not exist is an error; one with no logs is not.
func (d Dir) Paths() ([]string, error) {
	switch info, err := os.Stat(string(d)); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("corpus %q: %w", d, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fmt.Errorf("corpus %q: not a directory", d)
	}
	var paths []string
	err := fs.WalkDir(os.DirFS(string(d)), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("corpus %q: %w", d, err)
		}
		hidden := path != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && slices.Contains(logExtensions, strings.ToLower(filepath.Ext(path))) {
			paths = append(paths, filepath.Join(string(d), filepath.FromSlash(path)))
		}
		return nil
	})
	return paths, err
}

// Read reads the case at path to its end.
func Read(path string) (*Case, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", path)
	case info.Size() > fileMax:
		return nil, fmt.Errorf("%s: %d bytes exceed the limit of %d for a case", path, info.Size(), fileMax)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseCase(path, text)
}

func parseCase(path string, text []byte) (*Case, error) {
	log, err := replay.Parse(path, text)
	if err != nil {
		return nil, err
	}
	c := &Case{Path: path, Log: log, text: text, Edited: !strings.HasSuffix(path, "-"+hash(text)+extension)}
	_, err = log.Scan(func(r *replay.Record) error {
		c.records++
		switch r.Kind {
		case replay.RecordIn:
			c.Messages++
		case replay.RecordExpect:
			c.Expects++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Add stores a log as text, under a name made of its title and a hash of that
// text, and makes the directory if need be. A file of that name is Kept as it
// is, with any edits.
func (d Dir) Add(log *replay.Log) (Change, error) {
	c, err := d.caseOf(log)
	if err != nil {
		return Change{}, err
	}
	return store(c.Path, c.text)
}

// caseOf returns the case that Add would store.
func (d Dir) caseOf(log *replay.Log) (*Case, error) {
	if d == "" {
		return nil, errors.New("a corpus needs the name of a directory")
	}
	var text bytes.Buffer
	if err := log.WriteText(&text); err != nil {
		return nil, err
	}
	if text.Len() > fileMax {
		return nil, fmt.Errorf("%s: %d bytes of text exceed the limit of %d for a case", log.Name, text.Len(), fileMax)
	}
	return parseCase(filepath.Join(string(d), stem(log.Header.Title)+"-"+hash(text.Bytes())+extension), text.Bytes())
}

// Merge copies the cases of another corpus byte for byte, and replaces nothing.
// An edited case whose name is taken by other content gets a name of its own.
// With an error, it returns the changes so far.
func (d Dir) Merge(from Dir) ([]Change, error) {
	if d == "" {
		return nil, errors.New("a corpus needs the name of a directory")
	}
	paths, err := from.Paths()
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, path := range paths {
		c, err := Read(path)
		if err != nil {
			changes = append(changes, Change{Unreadable, path, err.Error()})
			continue
		}
		name, err := filepath.Rel(string(from), path)
		if err != nil {
			return changes, err
		}
		change, err := c.copyTo(filepath.Join(string(d), name))
		if err != nil {
			return changes, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (c *Case) copyTo(path string) (Change, error) {
	change, err := store(path, c.text)
	if err != nil || change.Action == Added || !c.Edited {
		return change, err
	}
	if there, err := Read(path); err == nil && hash(there.text) == hash(c.text) {
		return change, nil
	}
	// With the hash before the last word, the copy still counts as edited.
	ext := filepath.Ext(path)
	change, err = store(strings.TrimSuffix(path, ext)+"-"+hash(c.text)+"-edited"+ext, c.text)
	if change.Action == Added {
		change.Reason = "it differs from " + filepath.Base(path)
	}
	return change, err
}

// store writes a file unless there is one. Two processes that race here write the same bytes.
func store(path string, text []byte) (Change, error) {
	if _, err := os.Lstat(path); err == nil {
		return Change{Kept, path, "it is there already"}, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return Change{}, err
	}
	if err := atomicfile.WriteFile(path, text); err != nil {
		return Change{}, err
	}
	return Change{Action: Added, Path: path}, nil
}

// hash ignores the kind of line end, which git may change on checkout.
func hash(text []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	return hex.EncodeToString(sum[:hashBytes])
}

// stem returns a title's first words, as every file system can spell them.
func stem(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	joined := strings.Join(words, "-")
	if len(joined) > stemMax {
		joined = joined[:max(strings.LastIndexByte(joined[:stemMax+1], '-'), 0)]
	}
	return cmp.Or(joined, "case")
}
