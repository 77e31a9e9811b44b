package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/atomicfile"
)

// caseStemMax bounds the part of a case's file name that spells its cause.
const caseStemMax = 100

// saveCase writes a case into dir as a text log, and returns its path. The name
// tells the cause and the content, so saving twice changes nothing and no case
// replaces another.
func saveCase(dir string, c *fuzz.Case) (string, error) {
	var text bytes.Buffer
	if err := c.Log.WriteText(&text); err != nil {
		return "", err
	}
	words := strings.FieldsFunc(c.Finding.Cause, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	sum := sha256.Sum256(text.Bytes())
	path := filepath.Join(dir, fmt.Sprintf("%.*s-%x.jsonl", caseStemMax, strings.Join(words, "-"), sum[:4]))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if err := atomicfile.WriteFile(path, text.Bytes()); err != nil {
		return "", err
	}
	return path, nil
}
