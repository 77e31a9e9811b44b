package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/acreplay/acreplay/internal/tempfiles"
)

// MaxHeldBytes is the size up to which a file is read at once and closed, so
// that a corpus of small logs holds no file open.
const MaxHeldBytes = 4 << 20

// maxSpooledBytes bounds the copy of a pipe, so that an endless one fills no disk.
const maxSpooledBytes int64 = 2 << 30

// InMemory returns bytes in the form that Open does.
func InMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// Open returns a file's bytes in a form that can be read again, and a
// function that releases them if there is a need.
func Open(path string) (data *io.SectionReader, release func() error, err error) {
	if path == "-" {
		return Spool(os.Stdin, 0)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, withoutPath(err)
	}
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() && info.Size() > MaxHeldBytes {
		held := &heldFile{info: info, bytes: f, release: f.Close}
		return io.NewSectionReader(held, 0, info.Size()), sync.OnceValue(held.close), nil
	}
	defer func() { _ = f.Close() }()
	switch {
	case err != nil:
		return nil, nil, withoutPath(err)
	case info.IsDir():
		return nil, nil, errors.New("is a directory: name a log in it")
	}
	return Spool(f, info.Size())
}

// Spool reads a stream to its end, into memory or else a temporary file.
func Spool(src io.Reader, likelySize int64) (data *io.SectionReader, release func() error, err error) {
	read := bytes.NewBuffer(make([]byte, 0, min(likelySize, MaxHeldBytes)+bytes.MinRead))
	if _, err := read.ReadFrom(io.LimitReader(src, MaxHeldBytes+1)); err != nil {
		return nil, nil, withoutPath(err)
	}
	head := read.Bytes()
	if len(head) <= MaxHeldBytes {
		return InMemory(head), nil, nil
	}
	// An endless stream of something else must not fill the disk.
	if !mayBeLog(head[:HeadBytes]) && findPacketHeading(bytes.NewReader(head)) == nil {
		return nil, nil, NotALog(head[:HeadBytes])
	}
	return copyToTemp(io.MultiReader(bytes.NewReader(head), src), maxSpooledBytes)
}

func copyToTemp(src io.Reader, limit int64) (data *io.SectionReader, release func() error, err error) {
	temp, err := tempfiles.Create(func() (*os.File, error) { return os.CreateTemp("", "acreplay-*") })
	if err != nil {
		return nil, nil, fmt.Errorf("keep a copy to read again: %w", err)
	}
	// A capture can hold a password. Where an open file can lose its name, not
	// even a killed process leaves the copy behind.
	unlinked := os.Remove(temp.Name()) == nil
	release = sync.OnceValue(func() error {
		defer tempfiles.Forget(temp)
		if unlinked {
			return temp.Close()
		}
		return errors.Join(temp.Close(), os.Remove(temp.Name()))
	})
	size, err := io.Copy(temp, io.LimitReader(src, limit+1))
	if size > limit {
		err = fmt.Errorf("a pipe exceeds the limit of %d GiB: save it and name the file", limit>>30)
	}
	if err != nil {
		_ = release()
		return nil, nil, fmt.Errorf("keep a copy to read again: %w", err)
	}
	return io.NewSectionReader(temp, 0, size), release, nil
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
