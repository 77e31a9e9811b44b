package fuzz

import (
	"errors"
	"fmt"

	"github.com/acreplay/acreplay/internal/jobs"
)

// panics gathers the bugs of our own that strike a search, which goes on in spite of them.
type panics struct {
	count int
	first []error
}

func (p *panics) add(caught *jobs.Panic, format string, args ...any) {
	const named = 5
	if p.count++; p.count <= named {
		caught.What = fmt.Sprintf(format, args...)
		p.first = append(p.first, caught)
	}
}

// err names the first few, or is nil.
func (p *panics) err() error {
	if more := p.count - len(p.first); more > 0 {
		return fmt.Errorf("%w\nand it struck %d more times", errors.Join(p.first...), more)
	}
	return errors.Join(p.first...)
}
