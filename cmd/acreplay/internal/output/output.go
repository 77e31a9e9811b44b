// Package output checks the paths that a command is to write, before it does any work. No output may be out of reach,
// be one of the inputs or another output, or replace what could not be made again.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/live/watch"
)

// Kind says what is written at a path.
type Kind string

// The kinds.
const (
	// Document is a page or a JUnit file. It may replace anything but a log.
	Document Kind = "document"
	// Log may replace anything but an original recording.
	Log Kind = "log"
	// Recording is the first of a series of files, which replace nothing.
	Recording Kind = "recording"
	// KnownList is a list of known findings, which is added to.
	KnownList Kind = "known list"
	// Directory is made when something is first written in it.
	Directory Kind = "directory"
)

// Path is one output.
type Path struct {
	// Flag is what the command line calls it, such as "--junit".
	Flag, Name string
	Kind       Kind
}

// Check returns the first reason why the outputs should not be written by a command that reads some logs and a list of known findings.
// It makes a directory that is among the outputs if another is to go in it.
func Check(outputs []Path, logs []string, knownList string) error {
	for i, out := range outputs {
		inputs := logs
		if out.Kind != KnownList { // which only adds to the list that is read
			inputs = append([]string{knownList}, logs...)
		}
		if err := out.checkDistinct(outputs[:i], inputs); err != nil {
			return err
		}
	}
	for _, out := range outputs {
		if err := out.makeRoomFor(outputs); err != nil {
			return err
		}
	}
	for _, out := range outputs {
		if err := out.check(); err != nil {
			return fmt.Errorf("%s: %w", out.Flag, err)
		}
	}
	return nil
}

func (p Path) checkDistinct(earlier []Path, inputs []string) error {
	info, err := os.Stat(p.Name)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil // a device or a pipe loses nothing
	}
	for _, in := range inputs {
		if inInfo, inErr := statInput(in); err == nil && inErr == nil && !info.IsDir() && os.SameFile(info, inInfo) {
			return fmt.Errorf("%s: the output would replace the input; choose another name", p.Name)
		}
	}
	for _, other := range earlier {
		if resolved(other.Name) == resolved(p.Name) {
			return fmt.Errorf("%s: both %s and %s would write it; choose another name", p.Name, other.Flag, p.Flag)
		}
	}
	return nil
}

func statInput(path string) (fs.FileInfo, error) {
	if path == "-" {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

func (p Path) makeRoomFor(outputs []Path) error {
	for _, file := range outputs {
		if dir := filepath.Dir(file.Name); p.Kind == Directory && file.Kind != Directory && IsWithin(dir, p.Name) {
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return fmt.Errorf("%s: %w", p.Flag, err)
			}
		}
	}
	return nil
}

func (p Path) check() error {
	switch p.Kind {
	case Directory:
		return checkDirectory(p.Name)
	case KnownList:
		return cmp.Or(checkWritable(p.Name), checkKnownList(p.Name))
	case Recording:
		return cmp.Or(replay.CheckName(p.Name), checkWritable(p.Name), checkSeriesIsFree(p.Name))
	case Log:
		return cmp.Or(replay.CheckName(p.Name), checkWritable(p.Name), checkReplaceable(p.Name, replay.Copy))
	default:
		return cmp.Or(checkWritable(p.Name), checkReplaceable(p.Name, replay.NoLog))
	}
}

// checkWritable does not open a pipe, whose reader would take the closing for its end.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil
	}
	file, err := atomicfile.Create(path)
	if err == nil {
		file.Abort()
	}
	return err
}

// checkDirectory tries the nearest part of the path that exists.
func checkDirectory(dir string) error {
	if dir == "" {
		return errors.New("it is empty: want a directory")
	}
	existing := dir
	info, err := os.Stat(existing)
	for err != nil && filepath.Dir(existing) != existing {
		existing = filepath.Dir(existing)
		info, err = os.Stat(existing)
	}
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: want a directory", existing)
	}
	probe, err := os.MkdirTemp(existing, ".acreplay")
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", dir, pathErr.Err)
	}
	return cmp.Or(err, os.Remove(probe))
}

func checkKnownList(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	_, err := known.Read(path)
	return err
}

// checkReplaceable refuses a file that is more precious than allowed.
func checkReplaceable(path string, allowed replay.Origin) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	switch origin := replay.OriginOf(path); {
	case origin <= allowed:
		return nil
	case origin == replay.Original:
		return fmt.Errorf("%s is a recording, which could not be made again; choose another name, or delete it", path)
	default:
		return fmt.Errorf("%s is a log, and this output is not; choose another name, or delete it", path)
	}
}

// checkSeriesIsFree refuses a series of which an earlier run has left any file. An empty first file, as from mktemp, is taken away.
func checkSeriesIsFree(first string) error {
	entries, err := os.ReadDir(filepath.Dir(first))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		stem := strings.TrimSuffix(entry.Name(), filepath.Ext(first))
		n, _ := strconv.Atoi(stem[strings.LastIndex(stem, "-")+1:])
		path := filepath.Join(filepath.Dir(first), entry.Name())
		isFirst := entry.Name() == filepath.Base(first)
		if info, err := entry.Info(); isFirst && err == nil && info.Mode().IsRegular() && info.Size() == 0 {
			_ = os.Remove(path) // or else the recording takes the next name
		} else if isFirst || n > 1 && n <= watch.MaxRecordings && entry.Name() == filepath.Base(watch.Numbered(first, n)) {
			return fmt.Errorf("%s exists already, and a recording replaces nothing; choose another name, or delete it", path)
		}
	}
	return nil
}

// IsWithin reports whether path is dir or lies below it, however either is spelled.
func IsWithin(path, dir string) bool {
	relative, err := filepath.Rel(resolved(dir), resolved(path))
	return err == nil && filepath.IsLocal(relative)
}

// resolved spells a path one way, as far as it exists.
func resolved(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolved(dir), filepath.Base(path))
	}
	return path
}
