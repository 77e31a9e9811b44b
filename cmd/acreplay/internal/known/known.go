// Package known reads and writes lists of causes that do not fail a run. A
// list has one cause a line, and # starts a comment or the cause's reason:
//
//	move-applied/PutObjInContainer/wielder  # fixed in the next release
package known

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/acreplay/acreplay/internal/atomicfile"
)

// maxSize bounds a list's bytes, so that a wrong path cannot exhaust memory.
const maxSize = 1 << 20

const heading = "# Causes that do not fail a run of acreplay with --known. After each # is the reason.\n"

// Entry is one cause, and why it is put up with.
type Entry struct{ Cause, Reason string }

// List holds entries in their file's order.
type List []Entry

// Has reports whether the list holds cause.
func (l List) Has(cause string) bool {
	return slices.ContainsFunc(l, func(e Entry) bool { return e.Cause == cause })
}

// Causes returns the cause of each entry.
func (l List) Causes() []string {
	causes := make([]string, len(l))
	for i, e := range l {
		causes[i] = e.Cause
	}
	return causes
}

// Read reads the list at path, in UTF-8 or, after a byte order mark, UTF-16.
func Read(path string) (List, error) {
	_, list, err := load(path)
	return list, err
}

// Add appends to the list at path those entries that it lacks, and returns
// their number. It makes the file if there is none; comments and reasons that
// are already there stay.
func Add(path string, entries List) (int, error) {
	text, list, err := load(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	var b strings.Builder
	b.WriteString(text)
	if text == "" {
		b.WriteString(heading)
	} else if !strings.HasSuffix(text, "\n") {
		b.WriteByte('\n')
	}
	listed := map[string]bool{}
	for _, e := range list {
		listed[e.Cause] = true
	}
	before := len(listed)
	for _, e := range entries {
		if listed[e.Cause] {
			continue
		}
		if !isCause(e.Cause) {
			return 0, fmt.Errorf("%s: %.60q is not a cause, and would spoil the list", path, e.Cause)
		}
		listed[e.Cause] = true
		b.WriteString(e.Cause)
		if words := strings.Fields(e.Reason); len(words) > 0 {
			b.WriteString("  # " + strings.Join(words, " "))
		}
		b.WriteByte('\n')
	}
	if b.Len() > maxSize {
		return 0, tooLong(path)
	}
	return len(listed) - before, atomicfile.WriteFile(path, []byte(b.String()))
}

func load(path string) (string, List, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", nil, err
	}
	defer f.Close()
	decoded := transform.NewReader(f, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, maxSize+1))
	if err != nil {
		return "", nil, err
	}
	if len(data) > maxSize {
		return "", nil, tooLong(path)
	}
	list, err := parse(string(data))
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, err)
	}
	return string(data), list, nil
}

func tooLong(path string) error {
	return fmt.Errorf("%s: a list of known causes may have at most %d bytes", path, maxSize)
}

// isCause reports whether a line that holds text would be read back as text.
func isCause(text string) bool {
	return strings.Contains(text, "/") && !strings.ContainsAny(text, " \t\n\"#") && text == strings.TrimSpace(text) && utf8.ValidString(text)
}

func parse(text string) (List, error) {
	var list List
	for i, line := range strings.Split(text, "\n") {
		cause, reason, _ := strings.Cut(line, "#")
		cause = strings.TrimSpace(cause)
		if cause == "" {
			continue
		}
		if !isCause(cause) {
			return nil, fmt.Errorf("line %d: %.60q is not a cause: want rule/message/field, then # and any reason", i+1, cause)
		}
		list = append(list, Entry{cause, strings.TrimSpace(reason)})
	}
	return list, nil
}
