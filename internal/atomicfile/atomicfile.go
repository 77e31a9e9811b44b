// Package atomicfile writes a file so that its path holds either the old
// contents or all of the new, whenever the program or the machine stops.
//
//	f, err := atomicfile.Create(path)
//	if err != nil { ... }
//	defer f.Abort()
//	if _, err := f.Write(data); err != nil { ... }
//	return f.Commit()
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/acreplay/acreplay/internal/tempfiles"
)

// File is a file being written. Its errors start with the path given to Create.
type File struct {
	path   string // as the caller spelled it
	target string // path with symbolic links followed
	file   *os.File
	// direct is set for a device or pipe, which a rename would destroy.
	direct bool
	done   bool
}

// WriteFile replaces the file at path with data.
func WriteFile(path string, data []byte) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Abort()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Commit()
}

// Create starts a file that Commit will put at path. It makes no directories.
// A file that is replaced keeps its permissions, and a symbolic link keeps
// pointing at it. A device or a pipe is written to directly.
func Create(path string) (*File, error) {
	f := &File{path: path, target: path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		f.target = target
	}
	old, err := os.Stat(path)
	switch {
	case err != nil:
		err = f.openTemp(0o666)
	case old.IsDir():
		err = errors.New("is a directory")
	case !old.Mode().IsRegular():
		f.direct = true
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	default:
		if err = f.openTemp(old.Mode().Perm()); err == nil {
			// This undoes the umask. Some file systems have no permissions to set.
			_ = f.file.Chmod(old.Mode().Perm())
		}
	}
	if err != nil {
		return nil, f.named(err)
	}
	return f, nil
}

// openTemp avoids os.CreateTemp, whose files only their owner can read.
func (f *File) openTemp(perm fs.FileMode) (err error) {
	dir := filepath.Dir(f.target)
	name := filepath.Join(dir, "."+rand.Text()+".tmp")
	f.file, err = tempfiles.Create(func() (*os.File, error) { return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm) })
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("directory %s: %w", dir, fs.ErrNotExist)
	}
	return err
}

// Write adds to the file. It is not buffered.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.named(err)
}

// Commit puts the file in place. If it fails, the path is as it was before.
func (f *File) Commit() error {
	if f.done {
		return f.named(fs.ErrClosed)
	}
	if f.direct {
		f.done = true
		return f.named(f.file.Close())
	}
	err := f.file.Sync()
	if err == nil {
		err = f.file.Close()
	}
	if err == nil {
		err = os.Rename(f.file.Name(), f.target)
	}
	if err != nil {
		f.Abort()
		return f.named(err)
	}
	f.done = true
	tempfiles.Forget(f.file)
	syncDir(filepath.Dir(f.target))
	return nil
}

// Abort discards what was written. After Commit it does nothing, so it can be deferred.
func (f *File) Abort() {
	if f.done {
		return
	}
	f.done = true
	_ = f.file.Close()
	if !f.direct {
		_ = os.Remove(f.file.Name())
		tempfiles.Forget(f.file)
	}
}

// syncDir makes a rename durable, on the systems that can sync a directory.
func syncDir(dir string) {
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync()
		_ = d.Close()
	}
}

// named swaps the temporary name in an error for the one that the user knows.
func (f *File) named(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("%s: %w", f.path, err)
}
