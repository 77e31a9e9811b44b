package race

import (
	"maps"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// MaxSize is the most messages that a window can hold.
const MaxSize = 32

// Bounds limits a search.
type Bounds struct {
	// PlainDelay is the longest that a message is late with no packet lost, and LossDelay with one.
	PlainDelay, LossDelay time.Duration
	// Size is the most messages in a window, and States the most states that its search visits.
	Size, States int
}

// Window is some messages about one object. Its search needs no other window's.
type Window struct {
	*subject
	bounds Bounds
	// members holds the indexes of its records, rising.
	members []int
	// Split, if not 0, is the length of a burst too long for one window, of which this is the first.
	Split int
}

// Object returns the object whose outcome the window decides.
func (w *Window) Object() sim.GUID { return w.guid }

// Start returns the time of the window's first message.
func (w *Window) Start() time.Duration { return w.origin + w.records[w.members[0]].Time }

// index says which messages have an object, a list or a holder in common. All others commute.
type index struct {
	// naming holds, for each guid, the indexes of the records that name it.
	naming map[sim.GUID][]int
	// holders holds each container, wielder and parent that an object ever has.
	holders map[sim.GUID][]sim.GUID
	// viewed holds the containers that are opened: opening one closes another.
	viewed map[sim.GUID]bool
}

func (x *index) build(inbound []*wire.Message, player sim.GUID) {
	x.naming, x.holders, x.viewed = map[sim.GUID][]int{}, map[sim.GUID][]sim.GUID{}, map[sim.GUID]bool{}
	for i, m := range inbound {
		if m == nil || roleOf(m) == inert {
			continue
		}
		named := m.AppendNamed(nil)
		switch m.Body.(type) {
		case *wire.PlayerDescription:
			named = append(named, player)
		case *wire.ViewContents:
			x.viewed[m.Subject] = true
		}
		for _, g := range named {
			x.naming[g] = append(x.naming[g], i)
			for _, holder := range holdersOf(m, g) {
				if holder != 0 && !slices.Contains(x.holders[g], holder) {
					x.holders[g] = append(x.holders[g], holder)
				}
			}
		}
	}
}

// holdersOf returns what holds g according to m.
func holdersOf(m *wire.Message, g sim.GUID) []sim.GUID {
	if g != m.Subject {
		return []sim.GUID{m.Subject}
	}
	return m.Holders()
}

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
		for _, burst := range o.bursts(o.thin(o.deciding()), b.LossDelay) {
			for from := 0; s.records[burst[from]].Time < s.ownsUntil; from += max(b.Size/2, 1) {
				to := min(from+b.Size, len(burst))
				w := &Window{subject: o, bounds: b, members: burst[from:to]}
				if from == 0 && to < len(burst) {
					w.Split = len(burst)
				}
				if windows = append(windows, w); to == len(burst) {
					break
				}
			}
		}
	}
	return append(windows, s.valueWindows(b)...)
}

func (s *Session) subject(g sim.GUID) *subject {
	o := &subject{Session: s, guid: g, related: map[sim.GUID]bool{}}
	for todo := []sim.GUID{g, s.player}; len(todo) > 0; todo = todo[1:] {
		if next := todo[0]; !o.related[next] {
			o.related[next] = true
			todo = append(todo, s.holders[next]...)
		}
	}
	return o
}

// deciding returns the messages that name the object, and those that decide the fate of its holders.
func (s *subject) deciding() []int {
	var all []int
	for g := range s.related {
		for _, i := range s.naming[g] {
			if s.isMovable(i) && (g == s.guid || roleOf(s.inbound[i]) == shared) {
				all = append(all, i)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// thin keeps, of stamped messages with no other kind between them, the last of
// each kind. The rest still arrive, in their own places.
func (s *subject) thin(messages []int) []int {
	var kept []int
	later := map[uint32]bool{}
	for _, i := range slices.Backward(messages) {
		m := s.inbound[i]
		if roleOf(m) != stamped {
			clear(later)
		} else if later[m.Code] {
			continue
		}
		kept, later[m.Code] = append(kept, i), true
	}
	slices.Reverse(kept)
	return kept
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
