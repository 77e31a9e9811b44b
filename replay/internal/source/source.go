// Package source gets at a log's own bytes, as often as they are needed: it
// spools pipes, undoes compression and archives, and tells a log from other files.
package source

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay/internal/acr"
)

const (
	// HeadBytes is how much of a file its format is told from.
	HeadBytes = 64 << 10
	// maxLayers bounds the compressions and encodings around a log.
	maxLayers = 4
	// maxZstdWindow is also the zstd command's own default limit.
	maxZstdWindow = 128 << 20
	maxZipFiles   = 1000
)

// Source is how to get at a log's own bytes. Layers are undone on each pass
// and never stored, so a file that unpacks without end fills no disk.
type Source struct {
	start  func() (io.Reader, error)
	layers []layer
	// packing names the innermost compression, if there is one.
	packing   string
	allowance allowance
}

// layer undoes one compression or encoding.
type layer func(io.Reader) (io.Reader, error)

// Open begins a pass.
func (s Source) Open() (*Stream, error) {
	packed, err := s.start()
	g := &gauge{allowance: s.allowance, packed: packed}
	var r io.Reader = g
	for _, undo := range s.layers {
		if err == nil {
			r, err = undo(r)
			r = &gauged{gauge: g, r: r}
		}
	}
	switch {
	case g.exceeded:
		return nil, errBomb
	case err != nil:
		return nil, s.explain(err)
	}
	return &Stream{source: s, r: r, gauge: g}, nil
}

func (s Source) explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s data is cut short", s.packing)
	}
	return fmt.Errorf("the %s data cannot be unpacked: %w", s.packing, err)
}

// Stream is one pass over a source. It ends where compressed data is cut or
// damaged, so that what came before is still read.
type Stream struct {
	source Source
	r      io.Reader
	gauge  *gauge
	// Damage says why the pass ended early, if it did.
	Damage error
}

func (s *Stream) Read(p []byte) (int, error) {
	if s.Damage != nil {
		return 0, io.EOF
	}
	n, err := s.r.Read(p)
	if s.gauge.exceeded {
		return 0, errBomb
	}
	if _, fromDisk := errors.AsType[*fs.PathError](err); fromDisk || err == nil || errors.Is(err, io.EOF) {
		return n, withoutPath(err)
	}
	s.Damage = s.source.explain(err)
	return n, io.EOF
}

func (s Source) head() ([]byte, error) {
	in, err := s.Open()
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(in, HeadBytes))
	if err == nil && len(head) == 0 {
		err = in.Damage
	}
	return head, err
}

// Unwrap finds the log in a file, and returns its first bytes too.
func Unwrap(data *io.SectionReader) (Source, []byte, error) {
	var magic [4]byte
	if n, _ := data.ReadAt(magic[:], 0); isZip(magic[:n]) {
		return unwrapZip(data)
	}
	start := func() (io.Reader, error) { return io.NewSectionReader(data, 0, data.Size()), nil }
	return unwrap(Source{start: start, allowance: fileAllowance})
}

func unwrap(s Source) (Source, []byte, error) {
	for {
		head, err := s.head()
		if err != nil {
			return s, nil, err
		}
		undo, packing := layerOf(head)
		if undo == nil {
			return s, s.telling(head), nil
		}
		if len(s.layers) == maxLayers {
			return s, nil, fmt.Errorf("the file is wrapped more than %d times: unpack it first", maxLayers)
		}
		if s.layers = append(s.layers, undo); packing != "" {
			s.packing = packing
		}
	}
}

// telling returns the bytes that tell a source's format: its head or, in a
// server's log that starts with other matters, the first packet's heading.
func (s Source) telling(head []byte) []byte {
	if len(head) < HeadBytes || isLog(head) {
		return head
	}
	if in, err := s.Open(); err == nil {
		if heading := findPacketHeading(in); heading != nil {
			return heading
		}
	}
	return head
}

// layerOf returns what a file that starts with head is wrapped in, or nil.
func layerOf(head []byte) (undo layer, packing string) {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case acr.Detect(head):
		return nil, ""
	case starts("\x1f\x8b"):
		return func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }, "gzip"
	case starts("\x28\xb5\x2f\xfd"), starts("\x50\x2a\x4d\x18"): // pzstd starts with a skippable frame
		return undoZstd, "zstd"
	case starts("\xff\xfe"), starts("{\x00"):
		return undoUTF16(unicode.LittleEndian), ""
	case starts("\xfe\xff"):
		return undoUTF16(unicode.BigEndian), ""
	}
	return nil, ""
}

// undoZstd asks for one decoder, which then starts no goroutine and needs no closing.
func undoZstd(r io.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
}

func undoUTF16(order unicode.Endianness) layer {
	return func(r io.Reader) (io.Reader, error) {
		return unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(r), nil
	}
}

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// unwrapZip finds the one log among an archive's files.
func unwrapZip(data *io.SectionReader) (Source, []byte, error) {
	files, err := zipFiles(data)
	if err != nil {
		return Source{}, nil, err
	}
	var found Source
	var foundHead []byte
	var names []string
	for _, f := range files {
		s, head, err := unwrapZipFile(f, len(files))
		if err == nil {
			found, foundHead, names = s, head, append(names, fmt.Sprintf("%.80q", f.Name))
		} else if len(files) == 1 {
			return Source{}, nil, fmt.Errorf("%.80q in the zip archive: %w", f.Name, err)
		}
	}
	switch len(names) {
	case 0:
		return Source{}, nil, fmt.Errorf("the zip archive holds %s and no log", words.Count(len(files), "file"))
	case 1:
		return found, foundHead, nil
	}
	return Source{}, nil, fmt.Errorf("the zip archive holds %d logs; unpack it and name one: %s", len(names), words.Some(names, ", "))
}

func unwrapZipFile(f *zip.File, files int) (Source, []byte, error) {
	allowed, err := zipAllowance(f, files)
	if err != nil {
		return Source{}, nil, err
	}
	s, head, err := unwrap(Source{packing: "zip", allowance: allowed, start: func() (io.Reader, error) { return f.Open() }})
	if err == nil && !isLog(head) {
		err = NotALog(head)
	}
	return s, head, err
}

// zipFiles lists an archive without its directories and the shadow files of macOS.
func zipFiles(data *io.SectionReader) (files []*zip.File, err error) {
	const encrypted = 0x1
	archive, err := zip.NewReader(data, data.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written to those paths
		return nil, fmt.Errorf("the zip archive is cut or damaged: %w", err)
	}
	if len(archive.File) > maxZipFiles {
		return nil, fmt.Errorf("the zip archive holds more than %d files: unpack it and name one", maxZipFiles)
	}
	if overlap(archive.File, data.Size()) {
		return nil, errors.New("the zip archive is cut or damaged: its files claim more bytes than it has")
	}
	for _, f := range archive.File {
		if f.Flags&encrypted != 0 {
			return nil, errors.New("the zip archive needs a password: unpack it first")
		}
		if !f.FileInfo().IsDir() && !strings.HasPrefix(path.Base(f.Name), "._") {
			files = append(files, f)
		}
	}
	return files, nil
}
