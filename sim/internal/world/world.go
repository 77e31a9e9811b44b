// Package world is the retail client as a whole: it routes each message, input
// and frame to the one owner of the state that it concerns.
package world

import (
	"time"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/combat"
	"github.com/acreplay/acreplay/sim/internal/control"
	"github.com/acreplay/acreplay/sim/internal/events"
	"github.com/acreplay/acreplay/sim/internal/inventory"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/internal/own"
	"github.com/acreplay/acreplay/sim/internal/presentation"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Limits on the world messages that wait for the login, and on the bodies that move at once.
const (
	maxEarly = 200_000
	maxAwake = 10_000
)

// World is all the state of one client.
type World struct {
	Objects   objects.Table
	Inventory inventory.Inventory
	Own       own.Player
	Events    events.Sequencer
	Control   control.Interpreter
	Combat    combat.System
	Settings  control.Settings
	Origin    presentation.Origin
	Outbox    Outbox
	// Ticks and Played gather until the next report clears them.
	Ticks  []Tick   `snapshot:"-"`
	Played []Played `snapshot:"-"`
	// Unwatched says that no report will ask for Ticks.
	Unwatched bool `snapshot:"-"`
	// Forgot says that everything was forgotten since the last report cleared it.
	Forgot bool

	session session
	// awake holds, in order, the guids of the objects that are Awake.
	awake []wire.GUID
	// early holds the world messages that came before PlayerCreate (OBJ-16).
	early []trace.Arrival
	// replaying is a stack of the parked messages being replayed.
	replaying []trace.Arrival `snapshot:"-"`
	lent      control.Avatar  `snapshot:"-"`
}

// session is the state that needs no more than zeroing when a session ends.
type session struct {
	// nextUse is the time before which a double click is ignored (INV-15).
	nextUse time.Duration
	// viewCentre is a cell of the landblock from which the view was last judged.
	viewCentre wire.CellID
	// awaitsTeleport says that a teleport was announced and has not come (OBJ-7).
	awaitsTeleport bool
}

// New returns a world at time 0.
func New(bugs bug.Set) *World {
	w := &World{}
	w.Objects.Bugs = bugs
	w.Inventory.Table = &w.Objects
	w.endSession()
	return w
}

// Reset forgets everything, the time too.
func (w *World) Reset() {
	w.Objects.Now, w.Objects.Err, w.Objects.Swept = 0, nil, 0
	w.Outbox.Clear()
	w.Ticks, w.Played = w.Ticks[:0], w.Played[:0]
	w.endSession()
}

// Unreport drops all that was gathered for a report, so that the next must be a whole state.
func (w *World) Unreport() {
	// The marks on changed objects may stay, which spares setting them again.
	const staleMarksMax = 4096
	if w.Objects.Marks() > staleMarksMax || w.Inventory.Lists.Marks() > staleMarksMax {
		w.Objects.Changes(func(*objects.Object) {}, func(wire.GUID) {})
		w.Inventory.Lists.Changes(func(wire.GUID, *inventory.Contents) {})
	}
	w.Inventory.Notices, w.Ticks, w.Played, w.Forgot = w.Inventory.Notices[:0], w.Ticks[:0], w.Played[:0], true
	w.Outbox.Clear()
}

// AwaitsTeleport reports whether a teleport was announced and has not come (OBJ-7).
func (w *World) AwaitsTeleport() bool { return w.session.awaitsTeleport }

// endSession forgets all but the time (OBJ-17).
func (w *World) endSession() {
	w.Objects.Reset()
	w.Inventory.Reset()
	w.Own.Reset()
	w.Events.Reset()
	w.Control.Reset()
	w.Combat, w.Settings, w.Origin = combat.System{}, control.DefaultSettings(), presentation.Origin{}
	w.Outbox.sequence, w.awake = 0, w.awake[:0]
	w.session, w.early, w.Forgot = session{}, w.early[:0], true
}

func (w *World) player() *objects.Object { return w.Objects.Known(w.Objects.Player) }

func (w *World) has(b bug.Set) bool { return w.Objects.Bugs.Has(b) }

func verdict(outcome trace.Outcome, rule string) trace.Verdict {
	return trace.Verdict{Outcome: outcome, Rule: rule}
}
