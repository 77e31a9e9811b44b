package progress

import (
	"io"
	"sync"
	"time"
)

// Ticker keeps a Line up to date by itself, for work that makes no calls of its
// own. It is safe for concurrent use.
type Ticker struct {
	mutex    sync.Mutex
	line     *Line
	describe func() string
	// timer is nil once the ticker has stopped.
	timer *time.Timer
}

// Start shows on out what describe returns, until Stop. Another goroutine calls describe.
func Start(out io.Writer, describe func() string) *Ticker {
	return start(New(out), describe)
}

func start(line *Line, describe func() string) *Ticker {
	t, started := &Ticker{line: line, describe: describe}, time.Now()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.timer = time.AfterFunc(line.next, func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if t.timer != nil {
			t.line.Update(time.Since(started), t.describe())
			t.timer.Reset(redrawInterval)
		}
	})
	return t
}

// Describe replaces the function that gives the text.
func (t *Ticker) Describe(describe func() string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.describe = describe
}

// Write prints a diagnostic on the ticker's output, clear of the line.
func (t *Ticker) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.line.Clear()
	return t.line.out.Write(p)
}

// Stop erases the line for good. It may be called again.
func (t *Ticker) Stop() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.timer != nil {
		t.timer.Stop()
		t.timer = nil
	}
	t.line.Clear()
}

// Until returns a writer to results that stops the ticker first. Results show
// progress themselves, and a pager that takes them owns the terminal.
func (t *Ticker) Until(results io.Writer) io.Writer { return stopping{t, results} }

type stopping struct {
	ticker *Ticker
	out    io.Writer
}

func (s stopping) Write(p []byte) (int, error) {
	s.ticker.Stop()
	return s.out.Write(p)
}
