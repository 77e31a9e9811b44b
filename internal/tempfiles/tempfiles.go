// Package tempfiles knows the temporary files that exist, so that a program which a signal ends can remove them.
package tempfiles

import (
	"os"
	"sync"
)

var existing = struct {
	sync.Mutex
	files map[*os.File]bool
}{files: map[*os.File]bool{}}

// Create makes a file by calling create, and remembers it.
func Create(create func() (*os.File, error)) (*os.File, error) {
	existing.Lock()
	defer existing.Unlock()
	f, err := create()
	if err == nil {
		existing.files[f] = true
	}
	return f, err
}

// Forget is for a file that has been removed, or given its lasting name.
func Forget(f *os.File) {
	existing.Lock()
	defer existing.Unlock()
	delete(existing.files, f)
}

// RemoveAndExit removes every file and ends the program. No other can be made in between.
func RemoveAndExit(status int) {
	existing.Lock()
	for f := range existing.files {
		_ = f.Close() // Windows removes no open file
		_ = os.Remove(f.Name())
	}
	os.Exit(status)
}
