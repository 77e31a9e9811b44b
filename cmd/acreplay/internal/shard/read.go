package shard

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// bytesMax bounds a result together with its logs, since all are read whole.
const bytesMax = 256 << 20

var errForeign = errors.New(resultName + " is not the result of a shard")

// reader reads the files of one directory, within one budget.
type reader struct {
	root *os.Root
	left int64
}

// read returns the result in dir, with all its logs.
func read(dir string) (*Result, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }() // it is only read
	files := &reader{root, bytesMax}
	text, err := files.file(resultName)
	if err != nil {
		return nil, err
	}
	r := &Result{dir: dir, logs: map[string]*replay.Log{}}
	switch err := json.Unmarshal(text, r); {
	case r.Format == formatName && r.Version != formatVersion:
		return nil, fmt.Errorf("%s has version %d: want %d", resultName, r.Version, formatVersion)
	case r.Format != formatName && err != nil:
		return nil, fmt.Errorf("%w: %w", errForeign, err)
	case r.Format != formatName:
		return nil, errForeign
	case err != nil:
		return nil, fmt.Errorf("%s: %w", resultName, err)
	}
	if err := r.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", resultName, err)
	}
	for _, name := range r.logNames() {
		if r.logs[name], err = files.log(name); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *reader) file(name string) ([]byte, error) {
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
		return nil, fmt.Errorf("%q is not the name of a file beside %s", name, resultName)
	}
	// A link could lead anywhere, and a pipe would never end.
	if info, err := r.root.Lstat(name); err != nil {
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", name)
	}
	file, err := r.root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, r.left+1))
	if r.left -= int64(len(text)); r.left < 0 {
		return nil, fmt.Errorf("%s: the shard exceeds the limit of %d bytes", name, bytesMax)
	}
	return text, err
}

func (r *reader) log(name string) (*replay.Log, error) {
	text, err := r.file(name)
	if err != nil {
		return nil, err
	}
	// What is compressed could unpack past the budget.
	if !utf8.Valid(text) || slices.Contains(text, 0) {
		return nil, fmt.Errorf("%s: not a text log", name)
	}
	log, err := replay.Parse(name, text)
	if err != nil {
		return nil, err
	}
	_, err = log.Scan(func(*replay.Record) error { return nil })
	return log, err
}

func (r *Result) check() error {
	s := r.Settings
	switch {
	case r.Shard < 1 || r.Shard > s.Shards || s.Shards > CountMax:
		return fmt.Errorf("there is no shard %d of %d: shards count from 1, to at most %d", r.Shard, s.Shards, CountMax)
	case s.Command != "fuzz" && s.Command != "races":
		return fmt.Errorf("the command is %q: want fuzz or races", s.Command)
	case s.Command == "fuzz" && r.Search == nil, s.Command == "races" && r.Races == nil:
		return fmt.Errorf("the summary of %s is missing", s.Command)
	}
	if _, err := sim.New(sim.Config{Bugs: s.Bugs}); err != nil {
		return err
	}
	found := slices.Concat(r.Cases, r.Others)
	for _, p := range r.Pairs {
		found = append(found, Found{Finding: p.Finding})
	}
	for _, each := range found {
		switch f := each.Finding; {
		case !slices.Contains([]invariants.Level{invariants.Error, invariants.Warning, invariants.Info}, f.Level):
			return fmt.Errorf("a finding's level is %q: want error, warning or info", f.Level)
		case f.Cause == "" || strings.ContainsFunc(f.Cause, unicode.IsControl):
			return fmt.Errorf("%q is not a cause", f.Cause)
		case f.Count < 1:
			return fmt.Errorf("the count of %s is %d: want at least 1", f.Cause, f.Count)
		}
	}
	return nil
}
