package known

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/internal/textfile"
	"github.com/acreplay/acreplay/invariants/rule"
)

// maxSize bounds a list's bytes, so that a wrong path cannot exhaust memory.
const maxSize = 1 << 20

const heading = "# Findings that do not fail a run of acreplay with --known: the worst level, the name, and after # the reason.\n"

// Read reads the list at path, in UTF-8 or, after a byte order mark, UTF-16.
func Read(path string) (List, error) {
	f, err := lockedfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	_, list, err := load(path, f)
	return list, err
}

// Add puts into the list at path those entries that it does not cover yet, and returns their
// number. An error takes the place of a warning of its root. It makes the file if there
// is none; comments and reasons that are already there stay.
func Add(path string, entries List) (added int, err error) {
	if at := slices.IndexFunc(entries, func(e Entry) bool { return !e.isValid() }); at >= 0 {
		return 0, fmt.Errorf("%s: %.60q is not a cause or a root, and would spoil the list", path, entries[at])
	}
	err = edit(path, func(lines []string, list List) []string {
		if len(lines) == 0 {
			lines = []string{heading}
		}
		if last := &lines[len(lines)-1]; !strings.HasSuffix(*last, "\n") {
			*last += "\n"
		}
		for _, e := range entries {
			if slices.ContainsFunc(list, func(listed Entry) bool { return listed.covers(e) }) {
				continue
			}
			list, added = append(list, e), added+1
			milder := Entry{Level: rule.Warning, Name: e.Name}
			if at := slices.IndexFunc(lines, milder.isOn); at >= 0 && e.Level == rule.Error {
				lines[at] = strings.Replace(lines[at], string(rule.Warning), string(rule.Error), 1)
			} else {
				lines = append(lines, e.line())
			}
		}
		return lines
	})
	return added, err
}

// Remove takes entries out of the list at path, and leaves its other lines as they are.
func Remove(path string, entries List) error {
	return edit(path, func(lines []string, _ List) []string {
		return slices.DeleteFunc(lines, func(line string) bool {
			return slices.ContainsFunc(entries, func(e Entry) bool { return e.isOn(line) })
		})
	})
}

// edit changes the lines of a list under the file's lock, so that runs in parallel keep each other's entries.
func edit(path string, change func(lines []string, list List) []string) error {
	switch info, err := os.Stat(path); {
	case err != nil:
	case info.Size() > 2*maxSize:
		return tooLong(path)
	case !info.Mode().IsRegular():
		return atomicfile.WriteFile(path, []byte(strings.Join(change(nil, nil), ""))) // a device or a pipe has no old list
	}
	return lockedfile.Transform(path, func(old []byte) ([]byte, error) {
		text, list, err := load(path, bytes.NewReader(old))
		if err != nil {
			return nil, err
		}
		if text = strings.Join(change(slices.Collect(strings.Lines(text)), list), ""); len(text) > maxSize {
			return nil, tooLong(path)
		}
		return []byte(text), nil
	})
}

func (e Entry) line() string {
	if words := strings.Fields(e.Reason); len(words) > 0 {
		return e.String() + "  # " + strings.Join(words, " ") + "\n"
	}
	return e.String() + "\n"
}

func (e Entry) isOn(line string) bool { return parseLine(line).String() == e.String() }

func parseLine(line string) Entry {
	text, reason, _ := strings.Cut(line, "#")
	e := Parse(text)
	e.Reason = strings.TrimSpace(reason)
	return e
}

func load(path string, f io.Reader) (string, List, error) {
	text, err := textfile.ReadFrom(f, path, "a list of known causes", maxSize)
	if err != nil {
		return "", nil, err
	}
	list, err := parse(text)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, list, nil
}

func tooLong(path string) error {
	return fmt.Errorf("%s: a list of known causes may have at most %d bytes", path, maxSize)
}

// isValid reports whether the entry's line would be read back as the entry. A bare word is no cause, and likely a slip.
func (e Entry) isValid() bool {
	return (e.Level != "" || strings.Contains(e.Name, "/")) && len(strings.Fields(e.Name)) == 1 &&
		!strings.ContainsAny(e.Name, `"#`) && e.Name == strings.TrimSpace(e.Name) && utf8.ValidString(e.Name)
}

func parse(text string) (List, error) {
	var list List
	for i, line := range strings.Split(text, "\n") {
		switch e := parseLine(line); {
		case e.Name == "":
		case !e.isValid():
			return nil, fmt.Errorf(`line %d: %.60q is not a cause or a root: want "error ROOT", "warning ROOT" or rule/message/field, then # and any reason`, i+1, e)
		default:
			list = append(list, e)
		}
	}
	return list, nil
}
