package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// MinimiseOptions tunes Minimise.
type MinimiseOptions struct {
	// Shrink, if set, cuts down a log that fails for a cause, as fuzz.Shrink does.
	Shrink func(log *replay.Log, cause string) (*replay.Log, error)
	// DryRun reports the changes and makes none.
	DryRun bool
}

// minimising is one call of Minimise.
type minimising struct {
	MinimiseOptions
	dir    Dir
	client sim.Client
	// shownBy and covered hold what the cases kept so far give: the path for
	// each cause of a failure, and the coverage of those that pass.
	shownBy map[string]string
	covered map[string]bool
	// shrunk holds the paths that shrinking gave, which must outlive their turn.
	shrunk  map[string]bool
	changes []Change
}

// Minimise drops the cases that add nothing to smaller ones, and shrinks those
// that the client fails. A failing case adds its causes. A passing one adds the
// kinds of input and action in it, the correct core's decisions and their pairs
// on one object, and the planted bugs that it catches. A case that is Edited or
// has expect records is left alone.
//
// A case goes only after what replaces it is stored. With an error, or when ctx
// ends, Minimise returns the changes so far.
func (d Dir) Minimise(ctx context.Context, client sim.Client, o MinimiseOptions) ([]Change, error) {
	paths, err := d.Paths()
	if err != nil {
		return nil, err
	}
	m := &minimising{
		MinimiseOptions: o, dir: d, client: client,
		shownBy: map[string]string{}, covered: map[string]bool{}, shrunk: map[string]bool{},
	}
	var cases []*Case
	for _, path := range paths {
		switch c, err := Read(path); {
		case err != nil:
			m.note(Unreadable, path, err.Error())
		case c.Edited:
			m.note(Kept, path, "it was written or edited by hand")
		case c.Expects > 0:
			m.note(Kept, path, "it has expect records")
		default:
			cases = append(cases, c)
		}
	}
	slices.SortStableFunc(cases, compareSize)
	for _, c := range cases {
		if err := ctx.Err(); err != nil {
			return m.changes, err
		}
		if err := m.judge(c); err != nil {
			return m.changes, err
		}
	}
	return m.changes, nil
}

func compareSize(a, b *Case) int {
	return cmp.Or(cmp.Compare(a.Messages, b.Messages), cmp.Compare(a.records, b.records))
}

func (m *minimising) judge(c *Case) error {
	if m.shrunk[c.Path] {
		return nil
	}
	causes, err := errorCauses(c.Log, m.client)
	if err != nil {
		return err
	}
	if len(causes) > 0 {
		return m.failing(c, causes)
	}
	features, err := coverage(c.Log)
	if err != nil {
		return err
	}
	before := len(m.covered)
	for _, feature := range features {
		m.covered[feature] = true
	}
	if len(m.covered) == before {
		return m.drop(c, "it passes, and the cases kept exercise all that it does")
	}
	m.note(Kept, c.Path, "it passes, and exercises something new")
	return nil
}

func (m *minimising) failing(c *Case, causes []string) error {
	var others []string
	for _, cause := range causes {
		if m.shownBy[cause] == "" {
			smaller, err := m.shrink(c, cause)
			if err != nil {
				return err
			}
			if !smaller {
				m.show(c.Path, causes)
				m.note(Kept, c.Path, "it fails for "+cause)
				return nil
			}
		}
		if !slices.Contains(others, m.shownBy[cause]) {
			others = append(others, m.shownBy[cause])
		}
	}
	return m.drop(c, "its causes are in "+strings.Join(others, " and "))
}

// shrink stores a smaller case of one cause, if it finds one.
func (m *minimising) shrink(c *Case, cause string) (bool, error) {
	if m.Shrink == nil {
		return false, nil
	}
	log, err := m.Shrink(c.Log, cause)
	if err != nil {
		return false, err
	}
	small, err := m.dir.caseOf(log)
	if err != nil {
		return false, err
	}
	causes, err := errorCauses(small.Log, m.client)
	if err != nil || compareSize(small, c) >= 0 || !slices.Contains(causes, cause) {
		return false, err
	}
	// An edited file of that name need not show the cause any more.
	if there, err := Read(small.Path); !errors.Is(err, fs.ErrNotExist) && (err != nil || there.Edited) {
		return false, nil
	}
	if !m.DryRun {
		if _, err := store(small.Path, small.text); err != nil {
			return false, err
		}
	}
	m.shrunk[small.Path] = true
	m.show(small.Path, causes)
	m.note(Added, small.Path, fmt.Sprintf("it fails for %s, shrunk from %d inbound messages to %d", cause, c.Messages, small.Messages))
	return true, nil
}

func (m *minimising) show(path string, causes []string) {
	for _, cause := range causes {
		m.shownBy[cause] = cmp.Or(m.shownBy[cause], path)
	}
}

func (m *minimising) drop(c *Case, reason string) error {
	if !m.DryRun {
		if err := os.Remove(c.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	m.note(Dropped, c.Path, reason)
	return nil
}

func (m *minimising) note(action Action, path, reason string) {
	m.changes = append(m.changes, Change{action, path, reason})
}
