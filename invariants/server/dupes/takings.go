package dupes

import (
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// taking is some units that a character took from a stack on the ground or in a container, which its ledger set against one change to that stack.
type taking struct {
	item
	session *session
	at      time.Duration
	mark    Mark
	// left is the size of the stack afterwards. alike counts the changes just like it that the character saw meanwhile.
	units, left int64
	alike       int
}

// checkTakings flags two characters who each get the units by which a stack shrank only once (LED-6).
func (w *World) checkTakings(clocks []*clock) {
	type change struct {
		guid        wire.GUID
		units, left int64
	}
	last := map[change][]*taking{}
	for _, s := range w.sessions {
		for _, t := range s.takings {
			same := change{t.guid, t.units, t.left}
			for _, other := range last[same] {
				if c := clockFor(clocks, other.session, s); c != nil && isSameChange(c, other, t) {
					w.reportTaking(c, other, t)
				}
			}
			const mostKept = 16
			last[same] = append(last[same][max(len(last[same])-mostKept, 0):], t)
		}
	}
}

func isSameChange(c *clock, a, b *taking) bool {
	first, isKnown := c.time(a.session, a.at)
	second, isAlsoKnown := c.time(b.session, b.at)
	// Each sees the other's change too, if there were two, unless it was not there yet or no longer.
	isBothSeen := (first - second).Abs() <= c.slack/4
	return isKnown && isAlsoKnown && a.session.player != b.session.player && max(a.alike, b.alike) == 1 && isBothSeen
}

func (w *World) reportTaking(c *clock, a, b *taking) {
	i := Incident{OnServerClock: c.isTheServer, Sides: [2]Side{a.session.side(a.at, a.at+operation, a.mark), b.session.side(b.at, b.at+operation, b.mark)}}
	w.report(i, rule.Cause{Rule: rule.StackConserved, Kind: b.mark.Name, Field: "shared"}, b.item, b.at,
		"%d of class %d appear from nowhere: %v and %v each get them from %v, which shrinks only once\nthe first is told with %s\nthe second is told with %s",
		b.units, b.class, a.session.player, b.session.player, b.guid, w.place(i.Sides[0]), w.place(i.Sides[1]))
}
