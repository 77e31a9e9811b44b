package determinism

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const module = "github.com/acreplay/acreplay/"

// source is type-checked code, cut into its package-level declarations.
type source struct {
	files        *token.FileSet
	info         *types.Info
	imports      types.Importer
	packages     []string
	declarations []*declaration
}

type declaration struct {
	ast.Node
	// names holds what it declares, as nameOf spells it; method is the bare name of a method.
	names       []string
	method, pkg string
}

// loadCore reads package sim and all that it imports from this module.
func loadCore(t *testing.T) *source {
	listing, err := exec.Command("go", "list", "-export", "-deps", "-json=ImportPath,Dir,GoFiles,Export", module+"sim", "math/rand/v2").Output()
	require.NoError(t, err, "go list")
	exports := map[string]string{}
	s := &source{files: token.NewFileSet(), info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	s.imports = importer.ForCompiler(s.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for d := json.NewDecoder(bytes.NewReader(listing)); d.More(); {
		var p struct {
			ImportPath, Dir, Export string
			GoFiles                 []string
		}
		require.NoError(t, d.Decode(&p))
		if exports[p.ImportPath] = p.Export; !strings.HasPrefix(p.ImportPath, module) {
			continue
		}
		var files []*ast.File
		for _, name := range p.GoFiles {
			files = append(files, s.parse(t, filepath.Join(p.Dir, name), nil))
		}
		s.add(t, p.ImportPath, files...)
	}
	return s
}

func (s *source) parse(t *testing.T, path string, text any) *ast.File {
	file, err := parser.ParseFile(s.files, path, text, parser.SkipObjectResolution)
	require.NoError(t, err)
	return file
}

func (s *source) add(t *testing.T, pkg string, files ...*ast.File) {
	_, err := (&types.Config{Importer: s.imports}).Check(pkg, s.files, files, s.info)
	require.NoError(t, err)
	s.packages = append(s.packages, pkg)
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			d := &declaration{Node: n, pkg: pkg}
			switch n := n.(type) {
			case *ast.FuncDecl:
				if d.names = []string{nameOf(s.info.Defs[n.Name])}; n.Recv != nil {
					d.method = n.Name.Name
				}
			case *ast.ValueSpec:
				for _, name := range n.Names {
					d.names = append(d.names, nameOf(s.info.Defs[name]))
				}
			default:
				return true
			}
			s.declarations = append(s.declarations, d)
			return false
		})
	}
}

// nameOf spells a function, method or global the same whichever package refers to it, and all else as "".
func nameOf(o types.Object) string {
	if f, ok := o.(*types.Func); ok {
		return f.Origin().FullName()
	}
	if isGlobal(o) {
		return o.Pkg().Path() + "." + o.Name()
	}
	return ""
}

func isGlobal(o types.Object) bool {
	v, ok := o.(*types.Var)
	return ok && v.Pkg() != nil && v.Parent() == v.Pkg().Scope()
}

// core returns every declaration of the core, and those others that they can lead
// to. A call through one of this module's interfaces leads to every method of that name.
func (s *source) core() []*declaration {
	byName, seen := map[string][]*declaration{}, map[*declaration]bool{}
	var reached []*declaration
	reach := func(ds ...*declaration) {
		for _, d := range ds {
			if !seen[d] {
				seen[d], reached = true, append(reached, d)
			}
		}
	}
	for _, d := range s.declarations {
		for _, name := range append(d.names, d.method) {
			byName[name] = append(byName[name], d)
		}
		// The core hands out messages, whose bytes its callers then ask for.
		if isOfTheCore(d.pkg) || d.method == "Bytes" || d.names[0] == d.pkg+".init" {
			reach(d)
		}
	}
	delete(byName, "")
	for i := 0; i < len(reached); i++ {
		for n := range ast.Preorder(reached[i].Node) {
			id, _ := n.(*ast.Ident)
			used := s.info.Uses[id]
			reach(byName[nameOf(used)]...)
			if isOwnInterfaceMethod(used) {
				reach(byName[used.Name()]...)
			}
		}
	}
	return reached
}

func isOwnInterfaceMethod(o types.Object) bool {
	f, ok := o.(*types.Func)
	return ok && f.Pkg() != nil && strings.HasPrefix(f.Pkg().Path(), module) &&
		f.Signature().Recv() != nil && types.IsInterface(f.Signature().Recv().Type())
}

// isOfTheCore reports whether all of a package counts as the core's. Of the others, only what the core leads to does.
func isOfTheCore(pkg string) bool {
	return pkg == module+"sim" || strings.HasPrefix(pkg, module+"sim/internal/")
}
