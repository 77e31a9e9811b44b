package permit

import (
	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// stream is one recipient's game events (ORD-2).
type stream struct {
	// next is the number that is due, once any event was handled.
	next    uint32
	started bool
	held    idmap.Map[uint32, trace.Arrival]
}

// Deliver takes one inbound message.
func (ps *Permits) Deliver(a trace.Arrival) {
	ps.Step.Last = a
	wasAhead, waiting := ps.Ahead(), ps.held+len(ps.early)
	switch {
	case a.Class == wire.ClassEvent && a.Recipient != 0:
		ps.offer(a)
	case a.Class != wire.ClassWorld:
		ps.handleUI(a)
	case ps.Player != 0:
		ps.handleWorld(a)
	default:
		ps.beforeLogin(a)
	}
	if (wasAhead || ps.Ahead()) && waiting != ps.held+len(ps.early) {
		ps.Step.Loose = true
	}
}

// beforeLogin holds world messages until PlayerCreate (OBJ-16).
func (ps *Permits) beforeLogin(a trace.Arrival) {
	ps.Step.Active = true
	login, ok := a.Body.(*wire.PlayerCreate)
	if !ok {
		ps.early = append(ps.early, a)
		// A client that handles it at once has still been told of the object.
		ps.Step.name(a.Subject, a).Described = a.Description() != nil
		return
	}
	if ps.Player = login.Player; ps.Player == 0 {
		return
	}
	for i := 0; i < len(ps.early); i++ {
		ps.handleWorld(ps.early[i])
	}
	ps.early = ps.early[:0]
}

func (ps *Permits) offer(a trace.Arrival) {
	s, added := ps.streams.Add(a.Recipient)
	if added {
		s.next, s.started = 1, false
		s.held.Clear()
	}
	known := ps.objects.Get(a.Recipient) != nil
	if known && (a.Sequence == s.next || a.Sequence == 0 && !s.started) {
		s.next, s.started = a.Sequence+1, true
		ps.handleUI(a)
		ps.drain(a.Recipient)
		return
	}
	ps.Step.Refusal = OutOfTurn
	if known && a.Sequence <= s.next-1 {
		return
	}
	if slot, added := s.held.Add(a.Sequence); added {
		*slot = a
		if ps.held++; ps.held == 1 {
			ps.heldSince = ps.Now
		}
	}
}

// drain handles the held events that are now due.
func (ps *Permits) drain(recipient wire.GUID) {
	for ps.held > 0 {
		s := ps.streams.Get(recipient)
		if s == nil {
			return
		}
		number := s.next
		if !s.started && s.held.Get(0) != nil {
			number = 0
		}
		slot := s.held.Get(number)
		if slot == nil {
			return
		}
		a := *slot
		s.held.Delete(number)
		s.next, s.started = number+1, true
		ps.held--
		ps.handleUI(a)
	}
}

// release handles what waited for g's description (OBJ-9).
func (ps *Permits) release(g wire.GUID) {
	ps.drain(g)
	p := ps.parked.Get(g)
	if p == nil {
		return
	}
	ps.age(g, p)
	if o := ps.objects.Get(g); o != nil {
		o.unsure = p.lapsed
	}
	messages, doubtful, doomed := p.messages, p.doubtful, p.doomed
	p.messages = nil // replays may park again, and must not write over these
	ps.parked.Delete(g)
	for i, a := range messages {
		switch {
		case doomed:
			ps.Step.deferred = append(ps.Step.deferred, deferred{a, g, i < doubtful})
		case i < doubtful:
			ps.doubt(a)
		default:
			ps.handleWorld(a)
		}
	}
}

func (ps *Permits) parkInDoubt(g wire.GUID, a trace.Arrival) {
	ps.park(g, a)
	p := ps.parked.Get(g)
	p.doubtful = len(p.messages)
}

// doubt allows all that a message could do which the client may have let expire.
func (ps *Permits) doubt(a trace.Arrival) {
	e := ps.Step.name(a.Subject, a)
	e.Doubtful, e.Described, e.Answers = true, true, true
	ps.Step.Head = 0
	if parent, ok := a.Body.(*wire.ParentEvent); ok && (ps.objects.Get(parent.Child) == nil || ps.objects.Get(parent.Parent) == nil) {
		missing := parent.Child
		if ps.objects.Get(parent.Parent) == nil {
			missing = parent.Parent
		}
		ps.parkInDoubt(missing, a)
	}
	if a.Description() == nil {
		return
	}
	ps.Step.doubted = append(ps.Step.doubted, a)
	if p := ps.parked.Get(a.Subject); p != nil {
		// Whether these were released is in doubt too; they stay for the other case.
		waiting, doubtful := p.messages, p.doubtful
		p.doubtful, p.messages = 0, nil
		for _, other := range waiting {
			_, isDelete := other.Body.(*wire.DeleteObject)
			p.doomed = p.doomed || isDelete
			ps.doubt(other)
		}
		// The report will tell, unless a DeleteObject among them hides the object again.
		if p.doomed || len(p.messages) > 0 {
			doubtful = len(waiting) + len(p.messages)
		}
		p.messages, p.doubtful = append(waiting, p.messages...), doubtful
	}
}
