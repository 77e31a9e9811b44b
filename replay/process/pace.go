package process

import (
	"strings"
	"sync"
	"time"
)

// Once a client has hung, it is given some times as long as it has ever needed
// and no less than leastPatience, so that a hang shrinks in seconds.
const (
	patienceFactor = 4
	leastPatience  = 250 * time.Millisecond
)

// pace is how quickly one command answers. Its processes share it, so that only
// the first of them to hang is waited for in full.
type pace struct {
	mu      sync.Mutex
	hasHung bool
	// slowest is the longest that an answer has taken, and largest the size of the largest request answered.
	slowest time.Duration
	largest int
}

var paces sync.Map

func paceOf(argv []string) *pace {
	p, _ := paces.LoadOrStore(strings.Join(argv, "\x00"), new(pace))
	return p.(*pace)
}

func (p *pace) answered(size int, took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.slowest, p.largest = max(p.slowest, took), max(p.largest, size)
}

func (p *pace) hung() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hasHung = true
}

// patience returns how long to wait for the answer to a request of this size.
func (p *pace) patience(size int, timeout time.Duration) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.hasHung {
		return timeout
	}
	expected := p.slowest * time.Duration(max(1, size/max(p.largest, 1)))
	return min(timeout, max(leastPatience, patienceFactor*expected))
}
