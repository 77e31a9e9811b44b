// Package clock cuts frames into the quanta in which an object moves.
package clock

import "time"

// The bounds of CLK-1. They are float32 values, widened.
const (
	Epsilon    = float64(float32(0.0002))
	MinQuantum = float64(float32(1.0 / 30))
	MaxQuantum = float64(float32(0.2))
	hugeFrame  = 2.0
)

// Clock is one object's clock.
type Clock struct {
	// Remainder is time not yet spent, in [0, MinQuantum] seconds.
	Remainder float64
}

// Quanta is what one frame gives an object.
type Quanta struct {
	// Full is the number of quanta of MaxQuantum, which come first.
	Full int
	// Last is the length of one more, or 0.
	Last float32
	// Dropped is the time that was thrown away, in seconds.
	Dropped float64
}

// Count returns the number of quanta.
func (q Quanta) Count() int {
	if q.Last > 0 {
		return q.Full + 1
	}
	return q.Full
}

// At returns the length of quantum i.
func (q Quanta) At(i int) float32 {
	if i < q.Full {
		return float32(MaxQuantum)
	}
	return q.Last
}

// Seconds converts d with one correctly rounded division.
func Seconds(d time.Duration) float64 { return float64(d) / 1e9 }

// Advance takes a frame's length and returns its quanta (CLK-2).
func (c *Clock) Advance(length time.Duration) Quanta {
	carried := c.Remainder
	c.Remainder = 0
	if length < 0 {
		return Quanta{Dropped: carried}
	}
	left := carried + Seconds(length)
	if left <= Epsilon || left > hugeFrame {
		return Quanta{Dropped: left}
	}
	var q Quanta
	for ; left > MaxQuantum; left -= MaxQuantum {
		q.Full++
	}
	if left > MinQuantum {
		q.Last = float32(left)
	} else {
		c.Remainder = left
	}
	return q
}

// Skip advances the clock over frames in which its object does nothing.
func (c *Clock) Skip(length time.Duration, frames int64) {
	// The remainder repeats once it has come back to 0, which it soon does.
	for since := int64(-1); frames > 0; frames-- {
		before := c.Remainder
		c.Advance(length)
		switch {
		case c.Remainder == before:
			return
		case c.Remainder != 0:
		case since < 0:
			since = frames
		default:
			frames = (frames-1)%(since-frames) + 1
		}
	}
}
