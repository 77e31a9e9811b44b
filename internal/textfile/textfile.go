// Package textfile reads the small files that users write by hand, in UTF-8 or in UTF-16 with a mark.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the text of a file, which may have up to limit bytes. what says what it is, for an error.
func Read(path, what string, limit int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return ReadFrom(f, path, what, limit)
}

// ReadFrom is Read for a file that is open.
func ReadFrom(r io.Reader, path, what string, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), limit+1))
	if int64(len(data)) > limit {
		return "", fmt.Errorf("%s: %s may have at most %d bytes", path, what, limit)
	}
	return string(data), err
}
