package determinism

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var checkFusion = flag.Bool("fusion", false, "compile the core for arm64 and look for fused multiply-adds")

// fused matches a line of the compiler's listing: its file, its line and its instruction.
var fused = regexp.MustCompile(`\(([^\n]+\.go):(\d+)\)\s+(FN?M(?:ADD|SUB)[SD])\s`)

// fusions compiles for arm64, which fuses wherever Go allows it.
func fusions(t *testing.T, packages ...string) [][]string {
	if !*checkFusion {
		t.Skip("make determinism runs this")
	}
	build := exec.Command("go", append([]string{"build", "-trimpath=false", "-gcflags=-S"}, packages...)...)
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	require.NoError(t, err, "%.2000s", listing)
	require.True(t, strings.Contains(string(listing), "\tFMULS\t"), "the listing shows no arithmetic")
	return fused.FindAllStringSubmatch(string(listing), -1)
}

func TestFusionIsAbsentFromTheCore(t *testing.T) {
	s := loadCore(t)
	core := s.core()
	for _, found := range fusions(t, append(s.packages, module+"sim/internal/randomplay")...) {
		line, _ := strconv.Atoi(found[2])
		holds := func(d *declaration) bool {
			from, to := s.files.Position(d.Pos()), s.files.Position(d.End())
			return filepath.ToSlash(from.Filename) == found[1] && from.Line <= line && line <= to.Line
		}
		// Only code that is known to be out of the core's reach may fuse.
		if slices.ContainsFunc(core, holds) || !slices.ContainsFunc(s.declarations, holds) {
			t.Errorf("%s:%d: %s: convert the product before adding it, as in x + float32(v*dt)", found[1], line, found[3])
		}
	}
}

func TestFusionIsCaught(t *testing.T) {
	path := filepath.Join(t.TempDir(), "planted.go")
	require.NoError(t, os.WriteFile(path, []byte(`package planted
		func Rounded(x, v, dt float32) float32 { return x + float32(v*dt) }
		func Added(x, v, dt float32) float32 { return x + v*dt }
		func Subtracted(x, v, dt float64) float64 { step := v * dt; return x - step }
	`), 0o600))
	var got []string
	for _, found := range fusions(t, path) {
		got = append(got, found[2]+" "+found[3])
	}
	assert.Equal(t, []string{"3 FMADDS", "4 FMSUBD"}, got)
}
