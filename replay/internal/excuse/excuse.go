// Package excuse tells, from the correct core's trace, on which objects even
// the retail client may end up wrong under an order (ORD-6, REC-5).
package excuse

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Emitted tells how the server sent a message.
type Emitted struct {
	Time time.Duration
	// Op is the message's operation, or 0 if that is unknown.
	Op uint32
}

// Excuses answers for one run.
type Excuses struct {
	run, baseline *story
	emitted       map[uint32]Emitted
	reasons       map[wire.GUID]string
}

// New takes the trace of a run, and how each message was sent, by id. With the
// trace of a baseline, that run's order stands for the server's (REC-5).
func New(run, baseline *trace.Trace, emitted map[uint32]Emitted) *Excuses {
	x := &Excuses{run: tell(run), emitted: emitted, reasons: map[wire.GUID]string{}}
	if baseline != nil {
		x.baseline = tell(baseline)
	}
	return x
}

// Reason says why g is excused, or "" if it is not.
func (x *Excuses) Reason(g wire.GUID) string {
	why, ok := x.reasons[g]
	if !ok && g != 0 {
		x.reasons[g] = "" // ends a cycle of parents
		why = x.find(g)
		x.reasons[g] = why
	}
	return why
}

// Unordered says why lists may be in another order than the server's, or "" if they may not.
func (x *Excuses) Unordered() string {
	for _, g := range slices.Sorted(maps.Keys(x.run.naming)) {
		if x.Reason(g) != "" {
			return fmt.Sprintf("%v is excused", g)
		}
	}
	listing := slices.SortedFunc(maps.Values(x.run.messages), func(a, b *message) int { return a.turn - b.turn })
	listing = slices.DeleteFunc(listing, func(m *message) bool { return !relists(m.Message) })
	highest := 0
	for i, late := range listing {
		if x.rank(late) >= highest {
			highest = x.rank(late)
			continue
		}
		for _, early := range slices.Backward(listing[:i]) {
			if op := x.emitted[late.ID].Op; x.rank(early) > x.rank(late) && (op == 0 || op != x.emitted[early.ID].Op) {
				return fmt.Sprintf("%s overtook %s, and slots are relative", early.Name(), late.Name())
			}
		}
	}
	return ""
}

func (x *Excuses) find(g wire.GUID) string {
	messages := x.naming(g)
	if first, second := x.inversion(messages, g); first != nil {
		return fmt.Sprintf("%s overtook %s", second.Name(), first.Name())
	}
	for _, m := range messages {
		if why := x.mishap(m, g, messages); why != "" {
			return why
		}
	}
	if x.baseline != nil && len(x.run.expiries[g]) != len(x.baseline.expiries[g]) {
		return "it expired in one order only"
	}
	for _, m := range messages {
		for _, holder := range holders(m.Message, g) {
			if holder != x.run.player && x.Reason(holder) != "" {
				return fmt.Sprintf("%v, which holds it, is excused", holder)
			}
		}
	}
	return ""
}

// naming returns the messages that name g in either run, in the order this run handled them.
func (x *Excuses) naming(g wire.GUID) []*message {
	ids := x.run.naming[g]
	if x.baseline != nil {
		ids = slices.Concat(ids, x.baseline.naming[g])
	}
	var messages []*message
	for _, id := range ids {
		if m := x.run.messages[id]; m != nil {
			messages = append(messages, m)
		}
	}
	slices.SortFunc(messages, func(a, b *message) int { return a.turn - b.turn })
	return slices.Compact(messages)
}

// rank is a message's place in the order that counts as the server's.
func (x *Excuses) rank(m *message) int {
	if x.baseline != nil {
		if other := x.baseline.messages[m.ID]; other != nil {
			return other.turn
		}
	}
	return int(m.ID)
}

// inversion returns two messages that were handled the wrong way round, with consequences.
func (x *Excuses) inversion(messages []*message, g wire.GUID) (first, second *message) {
	highest := make([]int, len(messages))
	for i, late := range messages {
		rank := x.rank(late)
		highest[i] = rank
		if i > 0 {
			highest[i] = max(rank, highest[i-1])
		}
		for j := i - 1; j >= 0 && highest[j] > rank; j-- {
			if early := messages[j]; x.rank(early) > rank && !x.harmless(late, early, g) {
				return late, early
			}
		}
	}
	return nil, nil
}

// mishap looks for the excuses that need no inversion.
func (x *Excuses) mishap(m *message, g wire.GUID, messages []*message) string {
	if m.futureInstance {
		return m.Name() + " came before its instance"
	}
	if m.parked && kindOf(m.Message) == deletion && slices.ContainsFunc(messages, func(other *message) bool {
		return kindOf(other.Message) == creation && other.Subject == g && x.rank(other) > x.rank(m)
	}) {
		return "a parked DeleteObject lay in wait for its next CreateObject"
	}
	if d := m.Description(); d != nil && d.Object == g && x.overtookDeletion(m, d.Physics.Parent.Object) {
		return m.Name() + " overtook the DeleteObject of its parent's last life"
	}
	if d := m.Description(); d != nil && d.Object == g && m.parked && x.overtakenByDeletion(m, d.Physics.Parent.Object) {
		return "the DeleteObject of its parent overtook " + m.Name() + ", which then waits for that parent"
	}
	if m.guarded && x.heldByAnother(g, m, messages) {
		return "a request for it had " + m.Name() + " ignored, and nothing else tells that its wielder let go"
	}
	if x.baseline == nil {
		if x.expiredUnderWay(g, m) {
			return "it expired while " + m.Name() + " was under way"
		}
		if d := m.Description(); d != nil && d.Object == g && d.Weenie.Container != 0 && slices.ContainsFunc(x.naming(d.Weenie.Container), func(other *message) bool {
			return kindOf(other.Message) == creation && other.Subject == d.Weenie.Container && x.expiredUnderWay(g, other)
		}) {
			return "it expired while the CreateObject of its container was under way"
		}
		return ""
	}
	switch other := x.baseline.messages[m.ID]; {
	case other == nil || m.reached != other.reached:
		return m.Name() + " was handled in one order only"
	case kindOf(m.Message) == property && m.applied != other.applied && m.guarded != other.guarded:
		return m.Name() + " was obeyed in one order only"
	case x.run.expiriesBefore(g, m) != x.baseline.expiriesBefore(g, other):
		return "it expired before " + m.Name() + " in one order only"
	}
	return ""
}

// expiredUnderWay reports whether g expired after m was sent, and before it was handled.
func (x *Excuses) expiredUnderWay(g wire.GUID, m *message) bool {
	sent := x.emitted[m.ID].Time
	return slices.ContainsFunc(x.run.expiries[g], func(e expiry) bool { return e.turn < m.turn && sent <= e.time })
}

// heldByAnother reports whether m changes g's wielder, and the last word on its owner before that was another creature's hand.
func (x *Excuses) heldByAnother(g wire.GUID, m *message, messages []*message) (held bool) {
	if update, ok := m.Body.(*wire.PropertyGUID); !ok || update.Key != wire.KeyWielder {
		return false
	}
	for _, earlier := range messages[:slices.Index(messages, m)] {
		if d := earlier.Description(); d != nil && d.Object == g {
			held = d.Weenie.Wielder != 0 && d.Weenie.Wielder != x.run.player
		} else if kindOf(earlier.Message) == placing {
			held = false
		}
	}
	return held
}

// overtookDeletion reports whether m was handled before a deletion of parent
// that was sent first. A description names no instance of its parent, so the
// child hangs on the old one, and is let go with it (OBJ-11).
func (x *Excuses) overtookDeletion(m *message, parent wire.GUID) bool {
	return parent != 0 && slices.ContainsFunc(x.naming(parent), func(other *message) bool {
		return kindOf(other.Message) == deletion && x.rank(other) < x.rank(m) && other.turn > m.turn
	})
}

// overtakenByDeletion reports whether a deletion of parent that was sent after m was handled before it.
func (x *Excuses) overtakenByDeletion(m *message, parent wire.GUID) bool {
	return parent != 0 && slices.ContainsFunc(x.naming(parent), func(other *message) bool {
		return kindOf(other.Message) == deletion && x.rank(other) > x.rank(m) && other.turn < m.turn
	})
}

// holders returns the parent and the container that m gives g.
func holders(m *wire.Message, g wire.GUID) []wire.GUID {
	if d := m.Description(); d != nil && d.Object == g {
		return []wire.GUID{d.Physics.Parent.Object, d.Weenie.Container}
	} else if d != nil {
		return []wire.GUID{d.Object}
	}
	switch body := m.Body.(type) {
	case *wire.ParentEvent:
		return []wire.GUID{body.Parent}
	case *wire.PutObjInContainer:
		return []wire.GUID{body.Container}
	}
	return nil
}
