package replay

import (
	"io"
	"sync/atomic"
)

// meter tells how far a log's file has been read, to any goroutine.
type meter struct {
	passes atomic.Int64
	latest atomic.Pointer[meteredPass]
}

// Meter starts measuring the log's scans. Call it before any is under way.
func (t tools) Meter(l *Log) *meter {
	if l.base != nil {
		return t.Meter(l.base)
	}
	m := &meter{}
	if l.file == nil {
		return m
	}
	start := l.file.source.start
	l.file.source.start = func() (io.Reader, error) {
		r, err := start()
		pass := &meteredPass{r: r, number: m.passes.Add(1)}
		if whole, ok := r.(*io.SectionReader); ok {
			pass.size = whole.Size()
		}
		m.latest.Store(pass)
		return pass, err
	}
	return m
}

// Position returns the number of the latest pass over the file, from 1, and the
// bytes that it has read. The size is 0 for a log in a zip archive, and all is
// 0 before the first pass and for a log in memory.
func (m *meter) Position() (pass, read, size int64) {
	p := m.latest.Load()
	if p == nil {
		return 0, 0, 0
	}
	return p.number, p.read.Load(), p.size
}

type meteredPass struct {
	r            io.Reader
	number, size int64
	read         atomic.Int64
}

func (p *meteredPass) Read(b []byte) (int, error) {
	n, err := p.r.Read(b)
	p.read.Add(int64(n))
	return n, err
}
