package permit

import (
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Step is what the steps between two reports handled, and what they allow.
type Step struct {
	// Last is the last message delivered, if any.
	Last trace.Arrival
	// Active says that something other than a refusal happened; without it the
	// client must not change, but for the stamps that an Effect allows.
	Active  bool
	Refusal Refusal
	// Loose says that the client may have handled other messages than these, so that nothing can be judged.
	Loose bool
	// Advanced says that time passed, Ended that a session did.
	Advanced, Ended bool
	// Relisted says that a PlayerDescription may have set any triple.
	Relisted bool
	// Failed says that the server refused a request, PlayerDeleted that it sent
	// a DeleteObject for the player.
	Failed, PlayerDeleted bool
	// Exchanged says that a message of a vendor or a trade was handled, and ShopOpened that it was a
	// VendorInfo. Shop is its vendor, which is ShopKnown unless it was a stub.
	Exchanged, ShopOpened, ShopKnown bool
	Shop                             wire.GUID
	Wares                            []wire.GUID
	// Head is the item that must be first in the equipment, or 0.
	Head wire.GUID
	// Moves holds the move events handled, in order.
	Moves []Move
	// Accepted holds the positions, motions and vectors that passed their gates, in order.
	Accepted []Accepted
	// Turns holds, in order, all that can bear on the player's own state.
	Turns []Turn

	deferred []deferred
	// doubted holds the descriptions that a client may have kept or let expire.
	doubted []trace.Arrival
	effects idmap.Map[wire.GUID, Effect]
}

// deferred is a message that was parked behind a DeleteObject which may have
// expired. Only the client's report tells whether its object lived to get it.
type deferred struct {
	trace.Arrival
	on       wire.GUID
	doubtful bool
}

// Refusal is why a message had to be left unhandled.
type Refusal uint8

// The reasons.
const (
	NotRefused Refusal = iota
	StaleStamp
	OtherInstance
	OutOfTurn
)

// Move is one move event.
type Move struct {
	trace.Arrival
	To   sim.Triple
	Slot uint32
	// First says that nothing before it in the step wrote the item's triple.
	First bool
}

// Accepted is one update of a body that passed its stamp gates.
type Accepted struct {
	trace.Arrival
	// Position or Motion is set. Forced and Teleport tell the kinds of position apart.
	Position         *wire.Position
	Forced, Teleport bool
	Motion           *wire.MovementBody
	Autonomous       bool
}

// Grounded reports whether the update's position is on the ground, as a description's always is (OBJ-10).
func (a *Accepted) Grounded() bool {
	switch body := a.Body.(type) {
	case *wire.UpdatePosition:
		return body.Flags&wire.PositionGrounded != 0
	case *wire.PositionAndMovement:
		return body.Position.Flags&wire.PositionGrounded != 0
	}
	return true
}

// Turn is a message of the UI queue or a description that has reached its handler, or else what the player has done.
type Turn struct {
	trace.Arrival
	// Input is set in place of a message.
	Input  *sim.Input
	Object wire.GUID
	Fate   Fate
	// At is when its turn came, and Arrived the earliest that it can have arrived.
	At, Arrived time.Duration
}

// Fate is what the gates made of a message.
type Fate uint8

// The fates. An update is Early if its object is unknown (QUA-6), and a description is a Refresh if its object lives on.
const (
	Taken Fate = iota
	Stale
	Early
	Refresh
)

func (ps *Permits) turn(a trace.Arrival, g wire.GUID, fate Fate) {
	t := Turn{Arrival: a, Object: g, Fate: fate, At: ps.Now, Arrived: ps.Now}
	if a.Message != ps.Step.Last.Message {
		t.Arrived = ps.heldSince
	}
	ps.Step.Turns = append(ps.Step.Turns, t)
}

// Act takes an input or an out step.
func (ps *Permits) Act(step *sim.Step) {
	ps.Step.Active = true
	ps.Step.Turns = append(ps.Step.Turns, Turn{Arrival: trace.Arrival{Message: step.Message, ID: step.ID}, Input: step.Input, At: ps.Now})
}

// Effect is what a step means for one guid.
type Effect struct {
	// By is the last message that named it.
	By trace.Arrival
	// May holds the guarded fields that may change.
	May sim.Fields
	// Described says that a description named it; Fresh, that one made it anew.
	Described, Fresh bool
	// NextLife is set if that was a CreateObject for a newer instance of a known object.
	NextLife *wire.PhysicsDesc
	// Doubtful says that a client may or may not have kept a message about it.
	Doubtful bool
	// Moved says that it last went to the container To, which is 0 for none.
	Moved bool
	To    wire.GUID
	// Event is the index in Moves, plus 1, of the event that its triple must match.
	Event int
	// Property says that a placement property named it.
	Property bool
	// Answers says that a request for it may be cleared.
	Answers bool
}

// Effect returns what the step means for g, or nil.
func (s *Step) Effect(g wire.GUID) *Effect { return s.effects.Get(g) }

// Effects returns the guids that the step named, and what it means for each.
func (s *Step) Effects() ([]wire.GUID, []*Effect) { return s.effects.Keys(), s.effects.Values() }

func (s *Step) clear() {
	if s.effects.Len() > 0 {
		s.effects.Clear()
	}
	s.deferred, s.doubted = s.deferred[:0], s.doubted[:0]
	s.Last, s.Refusal, s.Head, s.Moves, s.Accepted = trace.Arrival{}, NotRefused, 0, s.Moves[:0], s.Accepted[:0]
	s.Loose, s.Exchanged, s.Wares, s.Turns = false, false, s.Wares[:0], s.Turns[:0]
	s.ShopOpened, s.ShopKnown, s.Shop = false, false, 0
	s.Active, s.Advanced, s.Ended, s.Relisted, s.Failed, s.PlayerDeleted = false, false, false, false, false, false
}

// name returns g's effect, with a as the last message to name it.
func (s *Step) name(g wire.GUID, a trace.Arrival) *Effect {
	e := s.effects.Ensure(g)
	e.By = a
	return e
}

// move notes that the item goes to a container, or to none, and so may change its owner (INV-2).
func (e *Effect) move(to wire.GUID) {
	e.May |= sim.FieldContainer | sim.FieldWielder | sim.FieldLocation
	e.Moved, e.To, e.Event, e.Answers = true, to, 0, true
}
