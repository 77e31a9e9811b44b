// Package world is the retail client as a whole: it routes each message, input
// and frame to the one owner of the state that it concerns.
package world

import (
	"time"

	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/events"
	"github.com/acreplay/acreplay/sim/internal/inventory"
	"github.com/acreplay/acreplay/sim/internal/objects"
)

// maxEarly bounds the world messages that wait for the login.
const maxEarly = 200_000

// World is all the state of one client.
type World struct {
	Objects   objects.Table
	Inventory inventory.Inventory
	Events    events.Sequencer
	Outbox    Outbox
	// Forgot says that everything was forgotten since the last report cleared it.
	Forgot bool

	session session
	// early holds the world messages that came before PlayerCreate (OBJ-16).
	early []trace.Arrival
	// replaying is a stack of the parked messages being replayed.
	replaying []trace.Arrival `snapshot:"-"`
}

// session is the state that needs no more than zeroing when a session ends.
type session struct {
	// nextUse is the time before which a double click is ignored (INV-15).
	nextUse time.Duration
	// viewCentre is a cell of the landblock from which the view was last judged.
	viewCentre wire.CellID
	// AwaitsTeleport is the flag of OBJ-7.
	awaitsTeleport bool
}

// New returns a world at time 0.
func New(bugs bug.Set) *World {
	w := &World{Forgot: true}
	w.Objects.Bugs = bugs
	w.Inventory.Table = &w.Objects
	return w
}

// Reset forgets everything, the time too.
func (w *World) Reset() {
	w.Objects.Now, w.Objects.Err = 0, nil
	w.Outbox.Clear()
	w.endSession()
}

// AwaitsTeleport reports whether a teleport was announced and has not come (OBJ-7).
func (w *World) AwaitsTeleport() bool { return w.session.awaitsTeleport }

// endSession forgets all but the time (OBJ-17).
func (w *World) endSession() {
	w.Objects.Reset()
	w.Inventory.Reset()
	w.Events.Reset()
	w.Outbox.sequence = 0
	w.session, w.early, w.Forgot = session{}, w.early[:0], true
}

// Advance lets time pass: the only way in which it does.
func (w *World) Advance(length time.Duration) {
	t := &w.Objects
	t.Now += min(max(length, 0), latest-t.Now)
	for o := t.NextExpired(); o != nil; o = t.NextExpired() {
		entry := trace.Entry{Verdict: verdict(trace.Expired, "OBJ-14"), Time: t.Now, Object: o.GUID, Known: o.Known}
		t.Trace.Begin()
		w.destroy(o)
		t.Trace.Add(entry)
	}
	for g := t.NextOverdue(); g != 0; g = t.NextOverdue() {
		send(&w.Outbox, &w.Outbox.forces, wire.ForceObjectDescSend{Object: g})
	}
}

// latest is where time stops, well before any deadline could overflow.
const latest = objects.Never / 2

// EndFrame does the work that follows a frame's inbound messages.
func (w *World) EndFrame() {}

// QuietUntil returns a time up to which empty frames change nothing.
func (w *World) QuietUntil() time.Duration { return w.Objects.NextDeadline() }

// Skip stands for empty frames that end by QuietUntil.
func (w *World) Skip(span time.Duration) { w.Objects.Now += min(span, latest-w.Objects.Now) }

func (w *World) player() *objects.Object { return w.Objects.Known(w.Objects.Player) }

func (w *World) has(b bug.Set) bool { return w.Objects.Bugs.Has(b) }

func verdict(outcome trace.Outcome, rule string) trace.Verdict {
	return trace.Verdict{Outcome: outcome, Rule: rule}
}
