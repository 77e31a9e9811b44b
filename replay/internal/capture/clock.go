package capture

import (
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
)

const (
	// leastStepBack is more than two interfaces of one recorder disagree by.
	leastStepBack = 200 * time.Millisecond
	// leastStepForward is more than a packet is held up on its way to the recorder.
	leastStepForward = time.Second
	maxClockGaps     = 1000
)

// clockWatch finds where the recorder's clock steps. A step back shows by itself. A step forward
// shows against the sender's own clock, which each packet bears.
type clockWatch struct {
	gaps []gap.Gap
	// last is the time of the last packet as the file has it.
	last time.Duration
	// leapFrom is when a pause began that ended with a stream's first packet, so that the next packet of another must vouch for it. It is 0 if none waits.
	leapFrom time.Duration
}

// senderClock is what a stream's packets have shown of their sender's clock.
type senderClock struct {
	// reading is the last, and at when it was recorded. ticks and elapsed sum up the intervals so far.
	reading     uint16
	at, elapsed time.Duration
	ticks       int64
	read        bool
	// suspect is a step that came before the first tick. Some senders' clocks never run, so it waits for the stream's end.
	suspect *gap.Gap
}

// take notes a packet's time. now is the latest time before it, and lastMessage that at which the log's time stands after a step back.
func (w *clockWatch) take(at, now, lastMessage time.Duration, untimed bool) {
	switch last := len(w.gaps) - 1; {
	case untimed && last >= 0 && w.gaps[last].Kind == gap.Untimed:
		w.gaps[last].Until = now
		w.gaps[last].Count++
	case untimed:
		w.add(gap.Gap{Kind: gap.Untimed, From: now, Until: now, Count: 1})
	case w.last-at >= leastStepBack:
		w.add(gap.Gap{Kind: gap.Clock, From: min(lastMessage, now), Until: now, Count: 1, Step: at - w.last})
	}
	w.last = at
}

// compare checks the time since a stream's last packet against its sender's clock. The recorder's stood at before when the packet came.
func (w *clockWatch) compare(c *senderClock, reading uint16, before, at time.Duration) {
	ticks, passed := int64(int16(reading-c.reading)), at-c.at
	if c.read && ticks < 0 && ticks > -maxResendTicks {
		return // it was sent earlier
	}
	if !c.read && at-before > leastStepForward {
		w.leapFrom = before
	} else if c.read && w.leapFrom != 0 {
		before, w.leapFrom = w.leapFrom, 0
	}
	step := gap.Gap{Kind: gap.Clock, From: before, Until: at, Count: 1, Step: min(passed-time.Duration(ticks)*c.tick(), at-before)}
	stepped := passed-time.Duration(ticks+1)*c.tick() > leastStepForward && at-before > leastStepForward
	switch {
	case !c.read || ticks < 0 || passed < 0:
	case stepped && c.ticks > 0:
		w.add(step)
	case stepped && reading != 0 && c.suspect == nil:
		c.suspect = new(step)
	default:
		c.ticks, c.elapsed = c.ticks+ticks, c.elapsed+min(passed, time.Duration(ticks+1)*time.Second)
	}
	c.reading, c.at, c.read = reading, at, true
}

// maxResendTicks is how much older than the last a resent packet's reading may be.
const maxResendTicks = 240

// tick returns the longest that one tick may be: ACE counts seconds, and retail half seconds.
func (c *senderClock) tick() time.Duration {
	const sure = 20
	if c.ticks >= sure && c.elapsed < time.Duration(c.ticks)*time.Second*2/3 {
		return time.Second / 2
	}
	return time.Second
}

func (w *clockWatch) add(g gap.Gap) {
	if w.gaps = append(w.gaps, g); len(w.gaps) > 2*maxClockGaps {
		w.gaps = gap.Compact(w.gaps, maxClockGaps)
	}
}

// end takes a stream's suspected step for real, unless its sender's clock has proved to stand still.
func (w *clockWatch) end(c *senderClock) {
	if c.suspect != nil && (c.ticks > 0 || c.elapsed < 2*time.Second) {
		w.add(*c.suspect)
	}
	c.suspect = nil
}
