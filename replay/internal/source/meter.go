package source

import (
	"io"
	"sync/atomic"
)

// Meter tells how far a log's file has been read, to any goroutine.
type Meter struct {
	passes atomic.Int64
	latest atomic.Pointer[meteredPass]
}

// Measure has a meter follow the source's passes. Call it before any is under way.
func (s *Source) Measure(m *Meter) {
	start := s.start
	s.start = func() (io.Reader, error) {
		r, err := start()
		pass := &meteredPass{r: r, number: m.passes.Add(1)}
		if whole, ok := r.(*io.SectionReader); ok {
			pass.size = whole.Size()
		}
		m.latest.Store(pass)
		return pass, err
	}
}

// Position returns the number of the latest pass over the file, from 1, and the
// bytes that it has read. The size is 0 for a log in a zip archive, and all is
// 0 before the first pass and for a log in memory.
func (m *Meter) Position() (pass, read, size int64) {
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
