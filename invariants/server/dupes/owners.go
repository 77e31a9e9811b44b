package dupes

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// timed is a holding with its times on one clock.
type timed struct {
	*holding
	start, end time.Duration
	isUse      bool
}

// checkOwners compares each item's holdings and uses, of the sessions that a clock suits.
func (w *World) checkOwners(c *clock) {
	if len(c.sessions) < 2 {
		return
	}
	var all []timed
	for _, s := range c.sessions {
		for i, h := range slices.Concat(s.holdings, s.usedUp) {
			if start, end, ok := c.span(s, h.from, h.until); ok {
				all = append(all, timed{h, start, end, i >= len(s.holdings)})
			} else {
				w.Undecided[rule.HeldByTwo]++
			}
		}
	}
	slices.SortStableFunc(all, func(a, b timed) int { return cmp.Or(cmp.Compare(a.guid, b.guid), cmp.Compare(a.start, b.start)) })
	up := uptimeOf(c)
	for rest := all; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].guid == rest[0].guid {
			n++
		}
		if n > 1 {
			w.checkOneOwner(c, rest[:n])
			w.checkUsedUp(c, rest[:n], up)
		}
		rest = rest[n:]
	}
}

// checkOneOwner flags two characters who hold one guid for longer than the slack, once for each pair (WLD-3).
func (w *World) checkOneOwner(c *clock, history []timed) {
	var holders []timed
	told := map[[2]wire.GUID]bool{}
	for _, later := range history {
		holders = slices.DeleteFunc(holders, func(earlier timed) bool { return earlier.end-later.start <= c.slack })
		if later.end-later.start <= c.slack {
			continue
		}
		for _, earlier := range holders {
			p, q := earlier.session.player, later.session.player
			if pair := [2]wire.GUID{min(p, q), max(p, q)}; p != q && !told[pair] && c.suits(earlier.session, later.session) {
				told[pair] = true
				w.reportOverlap(c, earlier, later)
			}
		}
		holders = append(holders, later)
	}
}

func (w *World) reportOverlap(c *clock, earlier, later timed) {
	i := Incident{Sides: [2]Side{earlier.side(), later.side()}, Overlap: min(earlier.end, later.end) - later.start, OnServerClock: c.isTheServer}
	field, what := "dupe", "is duplicated"
	if earlier.class != later.class && earlier.class != 0 && later.class != 0 {
		field, what = "collision", fmt.Sprintf("is the guid of two items, of classes %d and %d", earlier.class, later.class)
	}
	it := later.item
	it.name = cmp.Or(it.name, earlier.name)
	w.report(i, rule.Cause{Rule: rule.HeldByTwo, Kind: later.began.Name, Field: field}, it, later.from,
		"%v %s: %v and %v both hold it for %.2f s\nthe first has it from %s\nthe second has it from %s",
		later.guid, what, earlier.session.player, later.session.player, i.Overlap.Seconds(), w.place(i.Sides[0]), w.place(i.Sides[1]))
}

// checkUsedUp flags the first holding or use, in another session, of an item that is used up (WLD-4).
func (w *World) checkUsedUp(c *clock, history []timed, up uptime) {
	const mostUses = 16 // an item that is used up more often has been told of
	uses := slices.DeleteFunc(slices.Clone(history), func(t timed) bool { return !t.isUse })
	for _, use := range uses[:min(len(uses), mostUses)] {
		for _, other := range history {
			isOwn := other.session.player == use.session.player
			switch {
			case other.session == use.session || !c.suits(use.session, other.session):
			case other.isUse && other.start < use.start, !other.isUse && other.end-use.start <= c.slack:
			case !other.isUse && other.end-other.start <= instant: // a pack has come back, and its list has put right what was remembered of it
			case isOwn && other.start-use.start <= c.slack: // one moment, in two recordings of one character
			case use.class == 0 || other.class == 0:
				w.Undecided[rule.UsedUpForAll]++
			case use.class != other.class || use.instance != other.instance || other.start-use.start >= w.ReuseAfter: // a new item (WLD-7)
			case !up.covers(use.start, other.start):
				w.Undecided[rule.UsedUpForAll]++
			default:
				w.reportUse(c, use, other)
				return
			}
		}
	}
}

func (w *World) reportUse(c *clock, use, other timed) {
	i := Incident{Sides: [2]Side{use.side(), other.side()}, Overlap: other.end - max(use.start, other.start), OnServerClock: c.isTheServer}
	field, what, how := "held", fmt.Sprintf("holds it for %.2f s after that", i.Overlap.Seconds()), "has it from"
	at := max(other.from, other.from+use.start-other.start)
	if other.isUse {
		field, what, how = "twice", "uses it up too", "uses it up with"
	}
	w.report(i, rule.Cause{Rule: rule.UsedUpForAll, Kind: other.began.Name, Field: field}, use.item, at,
		"%v is duplicated: %v uses it up, and %v %s\nthe first uses it up with %s\nthe second %s %s",
		use.guid, use.session.player, other.session.player, what, w.place(i.Sides[0]), how, w.place(i.Sides[1]))
}

// uptime holds the stretches, in order, in which the server cannot have restarted.
type uptime [][2]time.Duration

func uptimeOf(c *clock) uptime {
	var all, joined uptime
	for _, s := range c.sessions {
		if start, end, ok := c.span(s, s.from, s.until); ok {
			all = append(all, [2]time.Duration{start, end})
		}
	}
	slices.SortFunc(all, func(a, b [2]time.Duration) int { return cmp.Compare(a[0], b[0]) })
	for _, stretch := range all {
		if last := len(joined) - 1; last >= 0 && stretch[0]-joined[last][1] < holdings.QuickestRestart {
			joined[last][1] = max(joined[last][1], stretch[1])
		} else {
			joined = append(joined, stretch)
		}
	}
	return joined
}

func (u uptime) covers(from, until time.Duration) bool {
	return until <= from || slices.ContainsFunc(u, func(s [2]time.Duration) bool { return s[0]-syncedSlack <= from && until <= s[1]+syncedSlack })
}
