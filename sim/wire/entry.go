package wire

import (
	"fmt"
	"time"
)

// Entry is a message with its place in a log.
type Entry struct {
	*Message
	At time.Duration
	ID uint32
	// Assumed says that the message may stand in for one that was not recorded, and Modelled that the model server made it.
	Assumed, Modelled bool
	// Ordered says that the log tells when it was sent, so that it is in its place even if it arrived late.
	Ordered bool
}

// String names the message so that it can be found in a capture.
func (e Entry) String() string {
	if e.Dir == Out && e.Wrapped {
		return fmt.Sprintf("%s (action %d, %.2f s)", e.Name(), e.Sequence, e.At.Seconds())
	}
	return fmt.Sprintf("%s (%.2f s)", e.Name(), e.At.Seconds())
}
