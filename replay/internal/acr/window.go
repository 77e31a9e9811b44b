package acr

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

const readSize = 16 << 10

// window looks ahead in a stream. Unlike a bufio.Reader it grows only as data
// comes, so a small file costs little whatever lengths it claims.
type window struct {
	src    io.Reader
	data   []byte // read but not yet passed
	offset int64  // of data in the file
	err    error
}

// peek returns the next n bytes, or fewer at the end. They are valid until the next call.
func (w *window) peek(n int) []byte {
	for len(w.data) < n && w.err == nil {
		if len(w.data) == cap(w.data) {
			w.data = slices.Grow(w.data, max(len(w.data), readSize))
		}
		var got int
		got, w.err = w.src.Read(w.data[len(w.data):cap(w.data)])
		w.data = w.data[:len(w.data)+got]
	}
	return w.data[:min(n, len(w.data))]
}

// pass moves on by n bytes, and reports whether there were as many.
func (w *window) pass(n int64) bool {
	for n > 0 && len(w.peek(1)) > 0 {
		step := min(n, int64(len(w.data)))
		w.data, w.offset, n = w.data[step:], w.offset+step, n-step
	}
	return n == 0
}

// seek moves on to the next occurrence of sign, or to the end.
func (w *window) seek(sign string) {
	for len(w.peek(len(sign))) == len(sign) {
		if i := bytes.Index(w.data, []byte(sign)); i >= 0 {
			w.pass(int64(i))
			return
		}
		w.pass(int64(len(w.data) - len(sign) + 1))
	}
	w.pass(int64(len(w.data)))
}

// failure returns the error that ended the stream, unless it simply ended.
func (w *window) failure() error {
	if errors.Is(w.err, io.EOF) {
		return nil
	}
	return w.err
}
