// Package shareddata locates, for tests and benchmarks, the real captures and
// vectors that other people recorded. They are not part of the project: they lie in
// ../shared/data beside the checkout, or in the directory ACREPLAY_DATA names.
package shareddata

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

const variable = "ACREPLAY_DATA"

// Dir returns the data directory of the checkout at root. It may not exist.
func Dir(root string) string {
	return cmp.Or(os.Getenv(variable), filepath.Join(root, "..", "shared", "data"))
}

// Path returns the path of a file in the data directory, such as
// "captures/retail-academy.pcap". Without the directory it skips the test. A file
// that the directory lacks fails it, so that a lost recording cannot go unnoticed.
func Path(t testing.TB, name string) string {
	t.Helper()
	root := ""
	if os.Getenv(variable) == "" {
		root = moduleRoot(t)
	}
	if _, err := os.Stat(Dir(root)); err != nil && root != "" {
		t.Skipf("needs recorded traffic that is not part of the project: %v", err)
	}
	path := filepath.Join(Dir(root), filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("the recorded traffic is incomplete: %v", err)
	}
	return path
}

// Read returns the contents of the file that Path names.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func moduleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Skip("needs recorded traffic, and runs outside the checkout")
		}
		dir = parent
	}
}
