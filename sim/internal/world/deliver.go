package world

import (
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/events"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Deliver takes one inbound message, and handles it unless it must wait its turn.
func (w *World) Deliver(a trace.Arrival) {
	w.Objects.Trace.Begin()
	_, isLogin := a.Body.(*wire.PlayerCreate)
	switch {
	case a.Class == wire.ClassWorld && w.Objects.Player == 0 && !isLogin:
		if w.early = append(w.early, a); len(w.early) > maxEarly {
			w.Objects.Exceeded("world messages before the login", maxEarly)
		}
		w.note(a, verdict(trace.Held, "OBJ-16"))
	case a.Class == wire.ClassEvent && a.Recipient != 0 && !w.has(bug.UnsequencedEvents):
		w.sequence(a)
	default:
		w.handle(a)
	}
}

func (w *World) sequence(a trace.Arrival) {
	outcome := w.Events.Offer(a, w.Objects.Known(a.Recipient) != nil)
	if outcome != trace.Applied {
		if w.Events.Held() > events.MaxHeld {
			w.Objects.Exceeded("held game events", events.MaxHeld)
		}
		w.note(a, verdict(outcome, "ORD-2"))
		return
	}
	w.handle(a)
	w.releaseEvents(a.Recipient)
}

func (w *World) releaseEvents(recipient wire.GUID) {
	for w.Events.Held() > 0 {
		a, ok := w.Events.Next(recipient)
		if !ok {
			return
		}
		w.handle(a)
	}
}

// note traces a message that was not handled.
func (w *World) note(a trace.Arrival, v trace.Verdict) {
	if t := &w.Objects; t.Trace != nil {
		t.Trace.Add(trace.Entry{Arrival: a, Verdict: v, Time: t.Now, Object: a.Subject, Known: t.Known(a.Subject) != nil})
	}
}

// handle applies a message whose turn has come, and then whatever waited for it.
func (w *World) handle(a trace.Arrival) {
	t := &w.Objects
	o := t.Known(a.Subject)
	known, loggedIn := o != nil, t.Player != 0
	var v trace.Verdict
	created := false
	switch d := a.Description(); {
	case d != nil:
		v, created = w.describe(a, d, o)
	case a.Class == wire.ClassWorld:
		v = w.handleWorld(a, o)
	default:
		v = w.handleUI(a.Message, o)
	}
	if t.Trace != nil {
		t.Trace.Add(trace.Entry{Arrival: a, Verdict: v, Time: t.Now, Object: a.Subject, Known: known})
	}
	switch {
	case created:
		w.release(a.Subject)
	case !loggedIn && t.Player != 0:
		w.replay(append(w.replaying, w.early...))
		w.early = w.early[:0]
	}
}

// release handles the events and messages that waited for g's description (OBJ-9).
func (w *World) release(g wire.GUID) {
	w.releaseEvents(g)
	if o := w.Objects.Known(g); o != nil {
		w.replay(w.Objects.Unpark(o, w.replaying))
	}
}

// replay handles the messages by which stack is longer than w.replaying, once each.
func (w *World) replay(stack []trace.Arrival) {
	from := len(w.replaying)
	w.replaying = stack
	for i := from; i < len(stack); i++ {
		w.handle(w.replaying[i])
	}
	w.replaying = w.replaying[:from]
}

// park keeps a world message for the unknown guid g.
func (w *World) park(g wire.GUID, a trace.Arrival, rule string) trace.Verdict {
	if g == 0 || w.has(bug.DropsEarlyMessages) {
		return verdict(trace.Lost, rule)
	}
	w.Objects.Park(g, a)
	return verdict(trace.Parked, rule)
}
