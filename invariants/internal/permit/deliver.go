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
func (l *Ledger) Deliver(a trace.Arrival) {
	l.Step.Last = a
	wasAhead, waiting := l.Ahead(), l.held+len(l.early)
	switch {
	case a.Class == wire.ClassEvent && a.Recipient != 0:
		l.offer(a)
	case a.Class != wire.ClassWorld:
		l.handleUI(a)
	case l.Player != 0:
		l.handleWorld(a)
	default:
		l.beforeLogin(a)
	}
	if (wasAhead || l.Ahead()) && waiting != l.held+len(l.early) {
		l.Step.Loose = true
	}
}

// beforeLogin holds world messages until PlayerCreate (OBJ-16).
func (l *Ledger) beforeLogin(a trace.Arrival) {
	l.Step.Active = true
	login, ok := a.Body.(*wire.PlayerCreate)
	if !ok {
		l.early = append(l.early, a)
		// A client that handles it at once has still been told of the object.
		l.Step.name(a.Subject, a).Described = a.Description() != nil
		return
	}
	if l.Player = login.Player; l.Player == 0 {
		return
	}
	for i := 0; i < len(l.early); i++ {
		l.handleWorld(l.early[i])
	}
	l.early = l.early[:0]
}

func (l *Ledger) offer(a trace.Arrival) {
	s, added := l.streams.Add(a.Recipient)
	if added {
		s.next, s.started = 1, false
		s.held.Clear()
	}
	known := l.objects.Get(a.Recipient) != nil
	if known && (a.Sequence == s.next || a.Sequence == 0 && !s.started) {
		s.next, s.started = a.Sequence+1, true
		l.handleUI(a)
		l.drain(a.Recipient)
		return
	}
	l.Step.Refusal = OutOfTurn
	if known && a.Sequence <= s.next-1 {
		return
	}
	if slot, added := s.held.Add(a.Sequence); added {
		*slot = a
		l.held++
	}
}

// drain handles the held events that are now due.
func (l *Ledger) drain(recipient wire.GUID) {
	for l.held > 0 {
		s := l.streams.Get(recipient)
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
		l.held--
		l.handleUI(a)
	}
}

// release handles what waited for g's description (OBJ-9).
func (l *Ledger) release(g wire.GUID) {
	l.drain(g)
	p := l.parked.Get(g)
	if p == nil {
		return
	}
	l.age(g, p)
	if o := l.objects.Get(g); o != nil {
		o.unsure = p.lapsed
	}
	messages, doubtful, doomed := p.messages, p.doubtful, p.doomed
	p.messages = nil // replays may park again, and must not write over these
	l.parked.Delete(g)
	for i, a := range messages {
		switch {
		case doomed:
			l.Step.deferred = append(l.Step.deferred, deferred{a, g, i < doubtful})
		case i < doubtful:
			l.doubt(a)
		default:
			l.handleWorld(a)
		}
	}
}

func (l *Ledger) parkInDoubt(g wire.GUID, a trace.Arrival) {
	l.park(g, a)
	p := l.parked.Get(g)
	p.doubtful = len(p.messages)
}

// doubt allows all that a message could do which the client may have let expire.
func (l *Ledger) doubt(a trace.Arrival) {
	e := l.Step.name(a.Subject, a)
	e.Doubtful, e.Described, e.Answers = true, true, true
	l.Step.Head = 0
	if parent, ok := a.Body.(*wire.ParentEvent); ok && (l.objects.Get(parent.Child) == nil || l.objects.Get(parent.Parent) == nil) {
		missing := parent.Child
		if l.objects.Get(parent.Parent) == nil {
			missing = parent.Parent
		}
		l.parkInDoubt(missing, a)
	}
	if a.Description() == nil {
		return
	}
	l.Step.doubted = append(l.Step.doubted, a)
	if p := l.parked.Get(a.Subject); p != nil {
		// Whether these were released is in doubt too; they stay for the other case.
		waiting, doubtful := p.messages, p.doubtful
		p.doubtful, p.messages = 0, nil
		for _, other := range waiting {
			_, isDelete := other.Body.(*wire.DeleteObject)
			p.doomed = p.doomed || isDelete
			l.doubt(other)
		}
		// The report will tell, unless a DeleteObject among them hides the object again.
		if p.doomed || len(p.messages) > 0 {
			doubtful = len(waiting) + len(p.messages)
		}
		p.messages, p.doubtful = append(waiting, p.messages...), doubtful
	}
}
