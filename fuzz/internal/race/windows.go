package race

import (
	"maps"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// MaxSize is the largest Bounds.Size.
	MaxSize = 32
	// maxMembers is the most messages that a window can hold, with its game events.
	maxMembers = 64
	// lastFew is how many of the last updates of a value are reordered.
	lastFew = 4
)

// Bounds limits a search.
type Bounds struct {
	// PlainDelay is the longest that a message is late with no packet lost, and LossDelay with one.
	PlainDelay, LossDelay time.Duration
	// Size is the most messages in a window, beside game events, and States the most states that its search visits.
	Size, States int
}

// Window is some messages about one object. Its search needs no other window's.
type Window struct {
	*subject
	bounds Bounds
	// members holds the indexes of its records, rising.
	members []int
	// Split, if not 0, says that this is the first window of a burst too long for one, and is the size that would have sufficed.
	Split int
}

// Object returns the object whose outcome the window decides.
func (w *Window) Object() sim.GUID { return w.guid }

// Start returns the time of the window's first message.
func (w *Window) Start() time.Duration { return w.origin + w.records[w.members[0]].Time }

// role is what a message can do to an outcome.
type role uint8

const (
	// inert messages write nothing that is compared (REC-4).
	inert role = iota
	// stamped messages converge among themselves: the newest wins (ORD-5).
	stamped
	// own messages decide about their subject, and shared ones also about what it holds.
	own
	shared
)

func roleOf(m *wire.Message) role {
	offer, isOffer := m.Body.(*wire.AddToTrade)
	switch writes := m.Writes(); {
	case m.Is(wire.Stamped):
		return stamped
	case writes&(wire.WritesKnown|wire.WritesOwner) != 0, isOffer && offer.Side == wire.PartnersSide: // that stops timers (EXC-8)
		return shared
	case writes != 0:
		return own
	}
	return inert
}

// Windows returns the session's windows by object and then by time. The list
// depends on the log and the bounds alone.
func (s *Session) Windows(b Bounds) []*Window {
	var windows []*Window
	for _, g := range slices.Sorted(maps.Keys(s.naming)) {
		// In a part, what merely rests in a pack is left to the windows of the pack.
		if s.isPart && !slices.ContainsFunc(s.naming[g], s.isMovable) {
			continue
		}
		o := s.subject(g)
		for _, burst := range o.bursts(o.passable(o.thin(o.deciding(b.LossDelay)), b.LossDelay), b.LossDelay) {
			windows = o.appendWindows(windows, burst, b)
		}
	}
	return append(windows, s.valueWindows(b)...)
}

// appendWindows appends one window for a burst, or overlapping ones if it is too long.
// Game events never swap, so they add few orders, and a burst that fits without them is not cut.
func (s *subject) appendWindows(windows []*Window, burst []int, b Bounds) []*Window {
	size, needed := b.Size, len(burst)
	if len(burst) <= maxMembers {
		if needed = len(slices.DeleteFunc(slices.Clone(burst), s.isEvent)); needed <= b.Size {
			size = len(burst)
		}
	}
	for from := 0; s.records[burst[from]].Time < s.ownsUntil; from += max(size/2, 1) {
		to := min(from+size, len(burst))
		w := &Window{subject: s, bounds: b, members: burst[from:to]}
		if from == 0 && to < len(burst) {
			w.Split = needed
		}
		if windows = append(windows, w); to == len(burst) {
			break
		}
	}
	return windows
}

func (s *Session) isEvent(i int) bool { return s.inbound[i].Class == wire.ClassEvent }

func (s *Session) subject(g sim.GUID) *subject {
	o := &subject{Session: s, guid: g, related: map[sim.GUID]bool{}}
	s.addWithHolders(o.related, g)
	s.addWithHolders(o.related, s.player)
	return o
}

// deciding returns the messages that name the object, and those that decide the fate of its holders.
func (s *subject) deciding(delay time.Duration) []int {
	all := slices.Clone(s.naming[s.guid])
	for g := range s.related {
		from := s.mattersFrom(g, delay)
		for _, i := range s.landmarks[g] {
			if s.inbound[i] != nil && roleOf(s.inbound[i]) == shared && s.records[i].Time >= from {
				all = append(all, i)
			}
		}
	}
	all = slices.DeleteFunc(all, func(i int) bool { return !s.isMovable(i) })
	slices.Sort(all)
	return slices.Compact(all)
}

// mattersFrom returns the time from which the order of a holder's messages can matter to the object. A pack
// that is only described and listed is the same in any order, once all that has arrived.
func (s *subject) mattersFrom(holder sim.GUID, delay time.Duration) time.Duration {
	if holder == s.guid || holder == s.player || !s.isSteady(holder) {
		return 0
	}
	from := time.Duration(forever)
	for g := range s.related {
		if i, holds := s.heldSince[holding{g, holder}]; holds {
			from = min(from, s.records[i].Time-delay)
		}
	}
	return from
}

// isSteady reports whether an object is described once, as in the player's pack, and is otherwise only listed or opened.
func (s *Session) isSteady(g sim.GUID) bool {
	descriptions := 0
	for _, i := range s.naming[g] {
		m := s.inbound[i]
		_, isLogin := m.Body.(*wire.PlayerDescription)
		if d := m.Description(); d != nil && d.Object == g && d.Weenie.Container == s.player && d.Physics.Parent.Object == 0 {
			descriptions++
		} else if !isLogin && !isView(m) {
			return false
		}
	}
	return descriptions == 1 && len(s.holders[g]) == 1 && len(s.openings[g]) == 0
}

// thin keeps, of stamped messages with no other kind between them, the last of each kind, and
// of stack sizes whose stamps rise, the last few. The rest still arrive, in their own places.
func (s *subject) thin(messages []int) []int {
	var kept []int
	later := map[uint32]bool{}
	var laterSizes []*wire.SetStackSize
	for _, i := range slices.Backward(messages) {
		m := s.inbound[i]
		size, isSize := m.Body.(*wire.SetStackSize)
		if !isSize || len(laterSizes) > 0 && int8(laterSizes[len(laterSizes)-1].Stamp-size.Stamp) <= 0 {
			laterSizes = laterSizes[:0]
		}
		if isSize {
			laterSizes = append(laterSizes, size)
		}
		if roleOf(m) != stamped {
			clear(later)
		}
		if len(laterSizes) <= lastFew && !later[m.Code] {
			kept, later[m.Code] = append(kept, i), true
		}
	}
	slices.Reverse(kept)
	return kept
}

// passable leaves out the game events that are too far from every other kind of message to swap with one.
func (s *subject) passable(messages []int, delay time.Duration) []int {
	others := slices.DeleteFunc(slices.Clone(messages), s.isEvent)
	return slices.DeleteFunc(messages, func(i int) bool {
		at := s.records[i].Time
		for len(others) > 0 && s.records[others[0]].Time < at-delay {
			others = others[1:]
		}
		return len(others) == 0 || s.records[others[0]].Time > at+delay
	})
}

// bursts cuts messages at each pause that no delay can bridge, and leaves out
// the parts that have one order only or that converge.
func (s *subject) bursts(messages []int, delay time.Duration) [][]int {
	var bursts [][]int
	from := 0
	for to := 1; to <= len(messages); to++ {
		if to < len(messages) && s.records[messages[to]].Time-s.records[messages[to-1]].Time <= delay {
			continue
		}
		burst := messages[from:to]
		if from = to; len(burst) > 1 && slices.ContainsFunc(burst, func(i int) bool { return roleOf(s.inbound[i]) != stamped }) {
			bursts = append(bursts, burst)
		}
	}
	return bursts
}

// passing says whether a member can arrive before an earlier one, and whether
// that needs no loss. Only the UI queue keeps its order, and only among short messages
// (ORD-3). The log does not tell which of a pair was sent first, so either may be the slow one.
func (w *Window) passing(early, late int) (possible, plain bool) {
	i, j := w.members[early], w.members[late]
	a, b, gap := w.inbound[i], w.inbound[j], w.records[j].Time-w.records[i].Time
	if gap > w.bounds.LossDelay || a.Class == wire.ClassEvent && b.Class == wire.ClassEvent {
		return false, false
	}
	mayLag := func(m *wire.Message) bool { return m.Class == wire.ClassWorld || m.IsLong() }
	return true, gap <= w.bounds.PlainDelay && (mayLag(a) || mayLag(b))
}
