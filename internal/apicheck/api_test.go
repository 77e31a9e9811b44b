// Package apicheck_test compares the exported Go API with the released one, which is kept as
// export data in testdata/released/api, a file for each package.
package apicheck_test

import (
	"bytes"
	"flag"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	// This imports every public package, so that go test's cache sees their changes.
	_ "github.com/acreplay/acreplay/fuzz/fuzztest"
)

const (
	module   = "github.com/acreplay/acreplay/"
	baseline = "../../testdata/released/api"
)

var addReleased = flag.Bool("add-released", false, "make today's API the released one, if it breaks nothing")

// moved turns an internal package's path in the baseline into its path today. Users know its types
// only by their aliases, so a move breaks nothing.
var moved = strings.NewReplacer(module+"replay/internal/record", module+"internal/record")

// onlyMoved reports whether a message of apidiff's tells of two types that are the same but for a move.
func onlyMoved(message string) bool {
	_, types, _ := strings.Cut(moved.Replace(message), ": changed from ")
	from, to, found := strings.Cut(types, " to ")
	return found && from == to
}

// sealed lists the types that only this module can take out of an inside.Sealed.
var sealed = []string{"checker", "judge", "tools", "probe", "meter"}

func publicPackages(t *testing.T) (*token.FileSet, []*types.Package) {
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes, Fset: token.NewFileSet()}
	loaded, err := packages.Load(config, module+"...")
	require.NoError(t, err)
	var public []*types.Package
	for _, p := range loaded {
		require.Empty(t, p.Errors)
		if p.Name != "main" && !strings.Contains(p.PkgPath, "/internal/") && p.Types.Scope().Len() > 0 {
			public = append(public, p.Types)
		}
	}
	return config.Fset, public
}

// releasedPackages reads the baseline, whose file names spell import paths with + for /.
func releasedPackages(t *testing.T) []*types.Package {
	entries, err := os.ReadDir(baseline)
	require.NoError(t, err)
	var released []*types.Package
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(baseline, entry.Name()))
		require.NoError(t, err)
		name := strings.ReplaceAll(strings.TrimSuffix(entry.Name(), ".export"), "+", "/")
		p, err := gcexportdata.Read(bytes.NewReader(data), token.NewFileSet(), map[string]*types.Package{}, module+name)
		require.NoError(t, err)
		released = append(released, p)
	}
	return released
}

func writeBaseline(t *testing.T, files *token.FileSet, public []*types.Package) {
	for _, p := range public {
		var data bytes.Buffer
		require.NoError(t, gcexportdata.Write(&data, withoutPaths(files), p))
		name := strings.ReplaceAll(strings.TrimPrefix(p.Path(), module), "/", "+") + ".export"
		require.NoError(t, os.WriteFile(filepath.Join(baseline, name), data.Bytes(), 0o666))
	}
}

// subject returns the name of the type or function that one of apidiff's messages is about.
func subject(message string) string {
	return strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune("(*).:", r) })[0]
}

// breaks lists the incompatible changes to a package, those to the internal types that it has aliases for included.
func breaks(old, today *types.Package) []string {
	var found []string
	for _, change := range apidiff.Changes(old, today).Changes {
		if !change.Compatible && !onlyMoved(change.Message) && !slices.Contains(sealed, subject(change.Message)) {
			found = append(found, change.Message)
		}
	}
	for _, name := range old.Scope().Names() {
		was, is := aliased(old, name), aliased(today, name)
		if was == nil || is == nil {
			continue
		}
		for _, change := range apidiff.Changes(was.Pkg(), is.Pkg()).Changes {
			if !change.Compatible && !onlyMoved(change.Message) && subject(change.Message) == was.Name() {
				found = append(found, change.Message)
			}
		}
	}
	return found
}

// aliased returns the type of another package that a name stands for, or nil.
func aliased(p *types.Package, name string) *types.TypeName {
	alias, ok := p.Scope().Lookup(name).(*types.TypeName)
	if !ok || !alias.Exported() {
		return nil
	}
	if named, ok := types.Unalias(alias.Type()).(*types.Named); ok && named.Obj().Pkg() != p {
		return named.Obj()
	}
	return nil
}

func TestTheReleasedAPIStillHolds(t *testing.T) {
	files, today := publicPackages(t)
	released := releasedPackages(t)
	require.NotEmpty(t, released)
	for _, old := range released {
		at := slices.IndexFunc(today, func(p *types.Package) bool { return p.Path() == old.Path() })
		if assert.GreaterOrEqual(t, at, 0, "the package %s is gone", old.Path()) {
			assert.Empty(t, breaks(old, today[at]), old.Path())
		}
	}
	if *addReleased && !t.Failed() {
		writeBaseline(t, files, today)
	}
}

// withoutPaths returns a set of the same files with no names, so that the baseline is the same on every machine.
func withoutPaths(files *token.FileSet) *token.FileSet {
	unnamed := token.NewFileSet()
	for f := range files.Iterate {
		unnamed.AddFile("", f.Base(), f.Size())
	}
	return unnamed
}
