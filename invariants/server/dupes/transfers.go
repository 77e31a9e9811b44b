package dupes

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// window is the stretch of a receiver's session in which something must show. Its times are that session's recording's.
type window struct {
	*session
	from, until time.Duration
	clock       *clock
}

func (w window) middle() time.Duration { return (w.from + w.until) / 2 }

// instant is how far apart the messages of one step of the server's may arrive.
const instant = 30 * time.Millisecond

// windowIn returns the window about a time of one session in the log of a player, if a log covers it without a gap (WLD-5).
func windowIn(theirs []*session, clocks []*clock, own *session, at time.Duration) (window, bool) {
	for _, s := range theirs {
		c := clockFor(clocks, own, s)
		if c == nil {
			continue
		}
		moment, known := c.time(own, at)
		start, _, aligned := c.span(s, s.from, s.until)
		if !known || !aligned {
			continue
		}
		// The offset drifts in a long session, so a first guess is corrected by the offset there.
		middle := s.from + moment - start
		guessed, known := c.time(s, middle)
		middle += moment - guessed
		reach := c.slack + time.Second
		w := window{s, middle - reach, middle + reach, c}
		covers := (s.from <= w.from || s.hasLogin && s.from <= middle) && w.until <= s.until
		if known && covers && !s.hides(gap.Inbound|gap.Timing, w.from, w.until) && !own.hides(gap.Timing, at-reach, at+reach) {
			return w, true
		}
	}
	return window{}, false
}

// due is a transfer with the gains of its window.
type due struct {
	*transfer
	window window
	gains  []*gain
}

// checkTransfers matches transfers and gains one to one, the exact matches first, and flags the rest (WLD-5).
func (w *World) checkTransfers(clocks []*clock) {
	byPlayer := map[wire.GUID][]*session{}
	for _, s := range w.sessions {
		byPlayer[s.player] = append(byPlayer[s.player], s)
	}
	var open []due
	for _, s := range w.sessions {
		w.checkCompletions(s, byPlayer, clocks)
		for _, t := range s.transfers {
			if window, ok := windowIn(byPlayer[t.to], clocks, s, t.at); ok {
				open = append(open, due{t, window, window.gainsWithin()})
			} else {
				w.Undecided[rule.TransferArrives]++
			}
		}
	}
	w.Transfers = len(open)
	isInDoubt := func(d due) bool { return d.isInDoubt }
	open = slices.Concat(slices.DeleteFunc(slices.Clone(open), isInDoubt), slices.DeleteFunc(open, func(d due) bool { return !d.isInDoubt }))
	all := slices.Clone(open)
	for _, d := range all {
		if d.isPart && d.taken != d.units && !d.isInDoubt {
			w.reportTransfer(d, nil, "stack", fmt.Sprintf("the stack shrinks by %d", d.taken))
		}
	}
	for _, matches := range []func(due) bool{due.matchItem, due.matchUnits, due.matchSum} {
		open = slices.DeleteFunc(open, matches)
	}
	for _, d := range open {
		w.judgeUnmatched(d)
	}
	for _, d := range all {
		w.checkTwin(d)
	}
}

func (w window) gainsWithin() []*gain {
	first := sort.Search(len(w.gains), func(i int) bool { return w.gains[i].at >= w.from })
	end := sort.Search(len(w.gains), func(i int) bool { return w.gains[i].at > w.until })
	return w.gains[first:max(first, end)]
}

// free returns the gains that match, and that no other transfer accounts for. The nearest in time comes first.
func (d due) free(match func(*gain) bool) []*gain {
	isRival := func(t *transfer) bool { return t.from.player != d.from.player || t.from.Recording == d.from.Recording }
	gains := slices.DeleteFunc(slices.Clone(d.gains), func(g *gain) bool { return !match(g) || slices.ContainsFunc(g.claims, isRival) })
	middle := d.window.middle()
	slices.SortStableFunc(gains, func(a, b *gain) int { return cmp.Compare((a.at - middle).Abs(), (b.at - middle).Abs()) })
	return gains
}

// claim takes the first of some gains, and reports whether there is one.
func (d due) claim(gains []*gain) bool {
	if len(gains) > 0 {
		gains[0].claims = append(gains[0].claims, d.transfer)
	}
	return len(gains) > 0
}

// matchItem takes a gain of the item itself.
func (d due) matchItem() bool {
	return d.claim(d.free(func(g *gain) bool {
		return g.guid == d.guid && !d.isPart && (g.units == d.units || g.units == 0 || d.units == 0)
	}))
}

func (d due) isOfItsClass(g *gain) bool { return g.class == d.class && d.class != 0 }

func (d due) matchUnits() bool {
	return d.claim(d.free(func(g *gain) bool { return d.isOfItsClass(g) && g.units == d.units }))
}

// matchSum allows for units that top up one stack and begin another.
func (d due) matchSum() bool {
	gains, sum := d.free(d.isOfItsClass), int64(0)
	for _, g := range gains {
		sum += g.units
	}
	if sum != d.units || sum == 0 {
		return false
	}
	for i := range gains {
		d.claim(gains[i:])
	}
	return true
}

func (w *World) judgeUnmatched(d due) {
	same := slices.Concat(d.free(func(g *gain) bool { return g.guid == d.guid }), d.free(d.isOfItsClass))
	unknown := d.free(func(g *gain) bool { return g.class == 0 || d.units == 0 && (d.class == 0 || g.class == d.class) })
	cameWithIt := func(g *gain) bool { return g.isUnasked && (g.at-d.window.middle()).Abs() <= instant }
	switch {
	case d.isInDoubt && !slices.ContainsFunc(same, cameWithIt):
		w.Transfers-- // since nothing has arrived, it was the rival that was granted
	case len(unknown) > 0:
		w.Transfers--
		w.Undecided[rule.TransferArrives]++
	case !d.claim(same):
		w.reportTransfer(d, nil, "lost", "it never arrives")
	case same[0].units > d.units:
		w.reportTransfer(d, same[0], "grown", fmt.Sprintf("%d arrive", same[0].units))
	default:
		w.reportTransfer(d, same[0], "shrunk", fmt.Sprintf("only %d of them arrive", same[0].units))
	}
}

// checkTwin flags a second stack that arrives in the same instant as a transfer's own, is just like it, and that nobody gave.
func (w *World) checkTwin(d due) {
	at := slices.IndexFunc(d.gains, func(g *gain) bool { return slices.Contains(g.claims, d.transfer) })
	if at < 0 || d.pack != 0 || d.gains[at].units == 0 {
		return
	}
	own := d.gains[at]
	twins := d.free(func(g *gain) bool {
		return len(g.claims) == 0 && g.isUnasked && d.isOfItsClass(g) && g.units == own.units && (g.at-own.at).Abs() <= instant
	})
	switch {
	case d.isInDoubt || !d.claim(twins):
	case !d.from.hasLogin || d.from.hides(gap.Inbound|gap.Outbound, d.from.from, d.at+operation):
		w.Undecided[rule.TransferArrives]++ // a second gift is not seen without the description of its stack
	default:
		w.reportTransfer(d, twins[0], "grown", "it arrives twice")
	}
}

func (w *World) reportTransfer(d due, got *gain, field, wrong string) {
	i := Incident{OnServerClock: d.window.clock.isTheServer, Sides: [2]Side{
		d.from.side(d.at, d.at+operation, d.mark, d.pack), d.window.side(d.window.from, d.window.until, Mark{}, d.pack),
	}}
	arrival := "the second's log is "
	if got != nil {
		i.Sides[1], arrival = d.window.side(got.at, d.window.until, got.mark, d.pack, got.guid), "the second gets it with "
	}
	what := d.guid.String()
	if d.units > 1 || d.isPart {
		what = fmt.Sprintf("%d of %v", d.units, d.guid)
	}
	w.report(i, rule.Cause{Rule: rule.TransferArrives, Kind: d.mark.Name, Field: field}, d.item, d.at,
		"%v hands %s to %v, but %s\nthe first hands it over with %s\n%s%s", d.from.player, what, d.to, wrong, w.place(i.Sides[0]), arrival, w.place(i.Sides[1]))
}

// checkCompletions flags a trade that completes in one player's log alone.
func (w *World) checkCompletions(s *session, byPlayer map[wire.GUID][]*session, clocks []*clock) {
	for _, c := range s.completions {
		window, ok := windowIn(byPlayer[c.partner], clocks, s, c.at)
		isWithin := func(theirs completion) bool { return theirs.at >= window.from && theirs.at <= window.until }
		if !ok || s.hides(gap.Inbound, c.opened, c.at) || slices.ContainsFunc(window.completions, isWithin) {
			continue
		}
		i := Incident{OnServerClock: window.clock.isTheServer, Sides: [2]Side{s.side(c.at, c.at+operation, c.mark), window.side(window.from, window.until, Mark{})}}
		w.report(i, rule.Cause{Rule: rule.TransferArrives, Kind: c.mark.Name, Field: "completion"}, item{guid: s.player}, c.at,
			"a trade completes for %v, but not for %v\nthe first is told with %s\nthe second's log is %s", s.player, c.partner, w.place(i.Sides[0]), w.place(i.Sides[1]))
	}
}
