package dupes

import (
	"slices"
	"sort"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// The slack of each way to align times (WLD-1).
const (
	ownSlack    = 2 * time.Second
	syncedSlack = 5 * time.Second
	// readingReach is how far from a time a TimeSync says anything of it.
	readingReach = 5 * time.Minute
)

// clock is one way to put the times of some sessions side by side.
type clock struct {
	name     string
	slack    time.Duration
	sessions []*session
	// suits reports whether this is the clock for two of those.
	suits func(a, b *session) bool
	// time turns a time of a session's recording into the clock's, and reports whether it can.
	time        func(s *session, t time.Duration) (time.Duration, bool)
	isTheServer bool
}

// clocks returns all that are needed. For any two sessions, at most one suits.
func (w *World) clocks() []*clock {
	var all []*clock
	for rest := w.sessions; len(rest) > 0; {
		recording, n := rest[0].Recording, 1
		for n < len(rest) && rest[n].Recording == recording {
			n++
		}
		all = append(all, &clock{
			name: "one recording", slack: ownSlack, sessions: rest[:n],
			suits: func(a, b *session) bool { return a.Recording == recording && b.Recording == recording },
			time:  func(_ *session, t time.Duration) (time.Duration, bool) { return t, true },
		})
		rest = rest[n:]
	}
	areSynced := func(a, b *session) bool { return len(a.Clock) > 0 && len(b.Clock) > 0 }
	all = append(all, &clock{
		name: "the server's clock", slack: syncedSlack, isTheServer: true, time: serverTime,
		sessions: slices.DeleteFunc(slices.Clone(w.sessions), func(s *session) bool { return len(s.Clock) == 0 }),
		suits:    func(a, b *session) bool { return a.Recording != b.Recording && areSynced(a, b) },
	})
	if w.SameClock {
		all = append(all, &clock{
			name: "the logs themselves", slack: ownSlack, sessions: w.sessions,
			suits: func(a, b *session) bool { return a.Recording != b.Recording && !areSynced(a, b) },
			// Once a recorder's clock has stepped, its origin is no longer the others'.
			time: func(s *session, t time.Duration) (time.Duration, bool) { return t, !s.hides(gap.Timing, 0, t) },
		})
	}
	return all
}

// serverTime goes by the least offset nearby, on the same side of any step of the recorder's clock.
func serverTime(s *session, t time.Duration) (time.Duration, bool) {
	own := t - s.Start
	first := sort.Search(len(s.Clock), func(i int) bool { return s.Clock[i].At >= own-readingReach })
	var least time.Duration
	found := false
	for _, reading := range s.Clock[first:] {
		if reading.At > own+readingReach {
			break
		}
		if !s.Dark.Hides(gap.Timing, min(reading.At, own), max(reading.At, own)) && (!found || reading.Offset < least) {
			least, found = reading.Offset, true
		}
	}
	return own - least, found
}

// span turns a stretch of a session into the clock's time. No step lies within it, so one end's offset will do for the other.
func (c *clock) span(s *session, from, until time.Duration) (start, end time.Duration, ok bool) {
	start, hasStart := c.time(s, from)
	end, hasEnd := c.time(s, until)
	switch {
	case hasStart && !hasEnd && !s.hides(gap.Timing, from, until):
		end = start + until - from
	case hasEnd && !hasStart && !s.hides(gap.Timing, from, until):
		start = end - (until - from)
	case !hasStart || !hasEnd:
		return 0, 0, false
	}
	return start, end, true
}

func clockFor(clocks []*clock, a, b *session) *clock {
	if at := slices.IndexFunc(clocks, func(c *clock) bool { return c.suits(a, b) }); at >= 0 {
		return clocks[at]
	}
	return nil
}

// countUnaligned says which clocks were used, and what the lack of one leaves undecided.
func (w *World) countUnaligned(clocks []*clock) {
	// One session stands for all of its character in a recording, and two characters are enough to find a pair.
	var samples []*session
	for _, s := range w.sessions {
		alike := slices.DeleteFunc(slices.Clone(samples), func(other *session) bool {
			return other.Recording != s.Recording || len(other.Clock) > 0 != (len(s.Clock) > 0)
		})
		if len(alike) == 0 || len(alike) == 1 && alike[0].player != s.player {
			samples = append(samples, s)
		}
	}
	unaligned := map[int]bool{}
	for i, a := range samples {
		for _, b := range samples[:i] {
			switch c := clockFor(clocks, a, b); {
			case a.player == b.player:
			case c == nil:
				unaligned[a.Recording] = unaligned[a.Recording] || len(a.Clock) == 0
				unaligned[b.Recording] = unaligned[b.Recording] || len(b.Clock) == 0
			case !slices.Contains(w.Clocks, c.name):
				w.Clocks, w.Compared = append(w.Clocks, c.name), true
			}
		}
	}
	for _, source := range w.sources {
		if unaligned[source.Recording] {
			w.Unaligned = append(w.Unaligned, source.Name)
			delete(unaligned, source.Recording)
		}
	}
	if len(w.Unaligned) > 0 {
		w.countSharedItems(clocks)
	}
}

// countSharedItems counts as undecided each item that two characters held at times that cannot be compared.
func (w *World) countSharedItems(clocks []*clock) {
	holders, counted := map[wire.GUID]*session{}, map[wire.GUID]bool{}
	for _, s := range w.sessions {
		for _, h := range s.holdings {
			if other := holders[h.guid]; other != nil && other.player != s.player && !counted[h.guid] && clockFor(clocks, other, s) == nil {
				counted[h.guid] = true
				w.Undecided[rule.HeldByTwo]++
			}
			holders[h.guid] = s
		}
	}
}
