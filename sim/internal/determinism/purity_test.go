package determinism

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// allowed lists what the core may use from outside this module: a whole package,
// or the names that start with one of the given words.
var allowed = map[string][]string{
	"bytes": nil, "cmp": nil, "encoding/binary": nil, "encoding/json": nil, "errors": nil, "hash/crc32": nil, "iter": nil,
	"math/bits": nil, "reflect": nil, "slices": nil, "strconv": nil, "strings": nil, "unicode/utf16": nil, "unicode/utf8": nil,
	"golang.org/x/text/encoding/charmap": nil,

	"fmt":  {"Sprint", "Append", "Errorf", "String"},
	"sync": {"OnceValue"},
	"time": {"Seconds", "String"},
	// These are exact, or rounded once as IEEE 754 demands.
	"math": {
		"Abs", "Ceil", "Copysign", "Float32", "Float64", "Floor", "Frexp", "Inf", "IsInf", "IsNaN", "Ldexp", "Mod", "NaN",
		"Round", "Signbit", "Sqrt", "Trunc",
	},
}

// coderPool lends scratch space for one call, and is reset for each, so no result depends on it.
var coderPool = []string{module + "sim/wire.coders", "(*sync.Pool).Get", "(*sync.Pool).Put"}

// impurities returns a line for everything in the core that could make two runs differ.
func (s *source) impurities() []string {
	var found []string
	report := func(n ast.Node, fault string) {
		if fault != "" {
			found = append(found, fmt.Sprintf("%v: %s", s.files.Position(n.Pos()), fault))
		}
	}
	core := s.core()
	read := map[string]bool{}
	for _, d := range core {
		for _, name := range d.names {
			read[name] = true
		}
		for n := range ast.Preorder(d.Node) {
			report(n, s.impurity(d, n))
		}
	}
	// What the core reads must not change, even in code that the core never runs.
	for _, d := range s.declarations {
		for n := range ast.Preorder(d.Node) {
			for _, target := range s.written(n) {
				if name := s.globalAt(target); name != "" && read[name] && !slices.Contains(coderPool, name) {
					report(n, "mutable global "+name)
				}
			}
		}
	}
	return found
}

func (s *source) impurity(d *declaration, n ast.Node) string {
	switch n := n.(type) {
	case *ast.GoStmt:
		return "goroutine"
	case *ast.ChanType, *ast.SelectStmt, *ast.SendStmt:
		return "channel"
	case *ast.RangeStmt:
		if _, isMap := s.info.TypeOf(n.X).Underlying().(*types.Map); isMap {
			return "range over a map"
		}
	case *ast.Ident:
		used := s.info.Uses[n]
		if b, ok := used.(*types.Builtin); ok && strings.HasPrefix(b.Name(), "print") {
			return "use of " + b.Name()
		}
		name := nameOf(used)
		if name == "" || used.Pkg() == nil || strings.HasPrefix(used.Pkg().Path(), module) ||
			d.pkg == module+"sim/wire" && slices.Contains(coderPool, name) {
			return ""
		}
		words, known := allowed[used.Pkg().Path()]
		if !known || words != nil && !slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(used.Name(), w) }) {
			return "use of " + name
		}
	}
	return ""
}

// written returns what n changes, or takes the address of.
func (s *source) written(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return []ast.Expr{n.X}
		}
	case *ast.CallExpr:
		if id, ok := n.Fun.(*ast.Ident); ok && slices.Contains([]string{"clear", "copy", "delete"}, id.Name) {
			return n.Args[:1]
		}
	case *ast.SelectorExpr:
		if f, ok := s.info.Uses[n.Sel].(*types.Func); ok && f.Signature().Recv() != nil {
			if _, byPointer := f.Signature().Recv().Type().(*types.Pointer); byPointer {
				return []ast.Expr{n.X}
			}
		}
	}
	return nil
}

// globalAt returns the global that e is, or is a part of.
func (s *source) globalAt(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if isGlobal(s.info.Uses[e]) {
			return nameOf(s.info.Uses[e])
		}
	case *ast.SelectorExpr:
		return s.globalAt(e.X) + s.globalAt(e.Sel)
	case *ast.IndexExpr:
		return s.globalAt(e.X)
	case *ast.SliceExpr:
		return s.globalAt(e.X)
	case *ast.StarExpr:
		return s.globalAt(e.X)
	}
	return ""
}

func TestCoreIsPure(t *testing.T) {
	for _, impurity := range loadCore(t).impurities() {
		t.Error(impurity)
	}
}

func TestImpuritiesAreCaught(t *testing.T) {
	const header = `package planted
		import ("fmt"; "math"; "math/rand/v2"; "os"; "time")
		type tally struct{ n int }
		func (t *tally) add() { t.n++ }
		var (count int; table [2]tally; names = map[int]int{})
		var (_ fmt.Stringer; _ = math.Pi; _ rand.Source; _ os.Signal; _ time.Duration)
		func f() {`
	core := loadCore(t)
	for _, tc := range []struct{ code, want string }{
		{"_ = math.Sqrt(float64(names[count] + table[0].n))", ""},
		{"_ = time.Now()", "use of time.Now"},
		{"time.Sleep(1)", "use of time.Sleep"},
		{`_, _ = os.ReadFile("f")`, "use of os.ReadFile"},
		{"fmt.Println()", "use of fmt.Println"},
		{"println()", "use of println"},
		{"go f()", "goroutine"},
		{"_ = make(chan int)", "channel"},
		{"for range names {}", "range over a map"},
		{"_ = rand.Int()", "use of math/rand/v2.Int"},
		{"_ = math.Sin(1)", "use of math.Sin"},
		{"_ = math.FMA(1, 2, 3)", "use of math.FMA"},
		{"count++", "mutable global"},
		{"table[0].n = 1", "mutable global"},
		{"table[0].add()", "mutable global"},
		{"_ = &count", "mutable global"},
		{"clear(names)", "mutable global"},
	} {
		s := &source{files: core.files, info: core.info, imports: core.imports}
		s.add(t, module+"sim/internal/planted", s.parse(t, "planted.go", header+tc.code+"}"))
		if found := s.impurities(); tc.want == "" {
			assert.Empty(t, found, tc.code)
		} else if assert.Len(t, found, 1, tc.code) {
			assert.Contains(t, found[0], tc.want)
		}
	}
}
