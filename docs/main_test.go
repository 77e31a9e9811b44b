package docs_test

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
)

// bin is a directory at the front of the PATH, in which buildProgram puts acreplay.
var bin string

var buildProgram = sync.OnceValue(func() error {
	if output, err := exec.Command("go", "build", "-o", bin, "../cmd/acreplay").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
})

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "acreplay-docs"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(bin) }()
	if err := os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		panic(err)
	}
	m.Run()
}
