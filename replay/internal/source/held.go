package source

import (
	"io"
	"io/fs"
	"os"
	"sync"
)

// heldFile is a large file that stays open while its log is, or a copy that has taken its place.
type heldFile struct {
	mutex   sync.RWMutex
	info    fs.FileInfo // nil for a copy
	bytes   io.ReaderAt
	release func() error
}

func (h *heldFile) ReadAt(p []byte, offset int64) (int, error) {
	h.mutex.RLock()
	defer h.mutex.RUnlock()
	return h.bytes.ReadAt(p, offset)
}

func (h *heldFile) close() error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.release()
}

// LetGo closes the file at path if data, from Open, holds it open. data then reads from a temporary copy.
func LetGo(data *io.SectionReader, path string) error {
	outer, _, size := data.Outer()
	h, isHeld := outer.(*heldFile)
	if !isHeld {
		return nil
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if info, _ := os.Stat(path); !os.SameFile(info, h.info) {
		return nil
	}
	copied, release, err := copyToTemp(io.NewSectionReader(h.bytes, 0, size), size)
	if err != nil {
		return err
	}
	err = h.release()
	h.info, h.bytes, h.release = nil, copied, release
	return err
}
