// Package order turns a log's baseline into another order of arrival. A
// schedule is data, the delay of each record; a seed only generates it.
package order

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// The longest delays. ACE's sender holds a bundle for milliseconds; a lost
// packet must come again before a parked message can expire (REC-3).
const (
	MaxWireDelay    = 100 * time.Millisecond
	MaxLossDelay    = 15 * time.Second
	MaxHostileDelay = 40 * time.Second
)

// Network says which orders can happen.
type Network struct {
	Class replay.Order
	// EventsInOrder keeps game events from passing one another.
	EventsInOrder bool
	// promptLogin keeps PlayerCreate and the player's first description from being delayed.
	promptLogin bool
	// awaited is the player, until its description is sent.
	awaited wire.GUID

	// lastEvent is when the last game event arrives.
	lastEvent time.Duration
	// waiting holds the delayed messages that are under way, in the wire class.
	waiting []waiting
}

type waiting struct {
	*wire.Message
	size    int
	arrival time.Duration
}

// Suit leaves out the orders that would be unfair to a client. One that knows
// its player beforehand holds nothing back for the login, as retail does, and
// would meet races for which the core's trace has no excuse.
func (n *Network) Suit(hello sim.Hello) {
	n.EventsInOrder, n.promptLogin = hello.Unsequenced, !hello.Reference
}

// Restart forgets the messages under way.
func (n *Network) Restart() { n.lastEvent, n.awaited, n.waiting = 0, 0, n.waiting[:0] }

// Admit returns the delay nearest to want that the class allows for m, sent
// now. It must see every inbound message, in the order sent.
func (n *Network) Admit(m *wire.Message, now, want time.Duration) time.Duration {
	if n.promptLogin && n.isLogin(m) {
		want = 0
	}
	arrival := now + want
	if n.Class == replay.OrderWire {
		arrival = n.arrivalOnWire(m, now, want)
	}
	if m.Class == wire.ClassEvent && n.EventsInOrder {
		n.lastEvent = max(n.lastEvent, arrival)
		arrival = n.lastEvent
	}
	if n.Class == replay.OrderWire && arrival > now {
		n.waiting = append(n.waiting, waiting{m, m.Len(), arrival})
	}
	return arrival - now
}

func (n *Network) isLogin(m *wire.Message) bool {
	if login, ok := m.Body.(*wire.PlayerCreate); ok {
		n.awaited = login.Player
		return true
	}
	if m.Subject == n.awaited && m.Description() != nil {
		n.awaited = 0
		return true
	}
	return false
}

// arrivalOnWire is when m arrives with nothing lost: after every message under way that it cannot pass (ORD-3).
func (n *Network) arrivalOnWire(m *wire.Message, now, want time.Duration) time.Duration {
	n.waiting = slices.DeleteFunc(n.waiting, func(w waiting) bool { return w.arrival <= now })
	arrival := now
	if want > 0 && (m.Class == wire.ClassWorld || m.IsLong()) {
		arrival += min(want, MaxWireDelay)
	}
	for _, w := range n.waiting {
		if w.arrival > arrival && !w.letsPass(m) {
			arrival = w.arrival
		}
	}
	return arrival
}

// letsPass reports whether a later message can arrive first. The UI queue is sent
// before the world queue, and within a queue a smaller message can fill a packet.
func (w waiting) letsPass(later *wire.Message) bool {
	switch {
	case w.Class == wire.ClassWorld:
		return later.Class != wire.ClassWorld || later.Len() < w.size
	case later.Class == wire.ClassWorld:
		return false
	}
	return w.size > wire.PieceBytes && later.Len() < w.size
}

// Arrange appends to dst the records of a baseline in their order of arrival.
// In a baseline a record's Time is when it was sent, and its Delay a wish that
// the network may adjust; so any subset of a schedule is a legal schedule.
func (n *Network) Arrange(dst, baseline []replay.Record) []replay.Record {
	n.Restart()
	from := len(dst)
	for i := range baseline {
		r := baseline[i]
		if r.Kind == replay.RecordIn && !r.Assumed {
			r.Delay = n.Admit(r.Message, r.Time, r.Delay)
			r.Time += r.Delay
		}
		dst = append(dst, r)
	}
	sortByArrival(dst[from:])
	return dst
}

// sortByArrival sorts stably by time. Only delayed records are out of place,
// so they are taken out, sorted, and merged back in.
func sortByArrival(records []replay.Record) {
	var late []replay.Record
	prompt := records[:0]
	for i := range records {
		if records[i].Delay > 0 {
			late = append(late, records[i])
		} else {
			prompt = append(prompt, records[i])
		}
	}
	slices.SortStableFunc(late, func(a, b replay.Record) int { return cmp.Compare(a.Time, b.Time) })
	for at, p, l := len(records)-1, len(prompt)-1, len(late)-1; l >= 0; at-- {
		// At equal times the delayed record was sent first, and stays first.
		if p >= 0 && prompt[p].Time >= late[l].Time {
			records[at], p = prompt[p], p-1
		} else {
			records[at], l = late[l], l-1
		}
	}
}

// Classes checks the classes that a user chose. With none it returns wire and, unless the client sorts packets, loss.
func Classes(chosen []replay.Order, hello sim.Hello) ([]replay.Order, error) {
	for _, class := range chosen {
		if !slices.Contains([]replay.Order{replay.OrderWire, replay.OrderLoss, replay.OrderHostile}, class) {
			return chosen, fmt.Errorf("unknown order %q: want wire, loss or hostile", class)
		}
	}
	switch {
	case len(chosen) > 0:
		return chosen, nil
	case hello.OrdersPackets:
		return []replay.Order{replay.OrderWire}, nil
	}
	return []replay.Order{replay.OrderWire, replay.OrderLoss}, nil
}
