package source

import (
	"archive/zip"
	"fmt"
	"io"
)

// A file may unpack to freeUnpackedBytes, and maxRatio more for each byte of
// it that has been read. Real logs shrink less than 30 times.
const (
	freeUnpackedBytes = 16 << 20
	maxRatio          = 200
)

var errBomb = fmt.Errorf("the file unpacks to more than the limit of %d times its size: unpack it first if you trust it", maxRatio)

// allowance is how many bytes each layer of a source may give.
type allowance struct {
	free, perByte float64
}

var fileAllowance = allowance{freeUnpackedBytes, maxRatio}

// zipAllowance shares a file's allowance among an archive's files, and takes
// off what the archive itself unpacks. Package zip holds f to its stated size.
func zipAllowance(f *zip.File, files int) (allowance, error) {
	free, earned := float64(freeUnpackedBytes/files), maxRatio*float64(f.CompressedSize64)
	if float64(f.UncompressedSize64) > free+earned {
		return allowance{}, errBomb
	}
	return allowance{free, earned / max(float64(f.UncompressedSize64), 1)}, nil
}

// overlap reports whether files claim more bytes than their archive has.
func overlap(files []*zip.File, size int64) bool {
	var claimed float64
	for _, f := range files {
		claimed += float64(f.CompressedSize64)
	}
	return claimed > float64(size)
}

// gauge holds one pass over a source to its allowance.
type gauge struct {
	allowance
	packed   io.Reader
	read     int64
	exceeded bool
}

// Read reads the packed bytes.
func (g *gauge) Read(p []byte) (int, error) {
	n, err := g.packed.Read(p)
	g.read += int64(n)
	return n, err
}

// gauged is the output of one layer. Each is watched, since an inner one may
// swallow any amount and give nothing.
type gauged struct {
	gauge *gauge
	r     io.Reader
	given int64
}

func (l *gauged) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	g := l.gauge
	if l.given += int64(n); float64(l.given) > g.free+g.perByte*float64(g.read) {
		g.exceeded = true
		return 0, errBomb
	}
	return n, err
}
