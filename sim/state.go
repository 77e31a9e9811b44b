package sim

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/quality"
)

// State is what a client shows of itself.
type State struct {
	Player GUID
	// Objects holds the known objects, the player included, in any order.
	Objects []Object
	Lists   []Lists
	// Equipment is the placement list, head first.
	Equipment []Placement
	Request   Request
	// HeldEvents and Placeholders (those with a timer) are FieldPending.
	HeldEvents, Placeholders int
	// Ammunition is what a missile attack would use up, or 0 (INV-18).
	Ammunition GUID
	// ServerControl, FieldControl, says that the server moves the player (CMD-3).
	ServerControl bool
	// RenderOrigin is the cell of the player's first position, or 0 before it.
	RenderOrigin CellID
	// Exchange is given by the core alone, and judged in no client.
	Exchange Exchange
	// Qualities is the player's own state. Each part has its own field; see FieldOf.
	Qualities quality.Set
	// Missing holds those of the client's top-level parts that this state leaves out.
	Missing Fields
}

// Report is a client's answer to a StepState.
type Report struct {
	State
	// Step is the index of the step that asked for it.
	Step int
	// Frame, within a StepIdle, counts from 0. Ended tells the report after
	// that frame's end from the one after its advance.
	Frame int64
	Ended bool

	// ChangesOnly says that Objects and Lists hold just what may have changed
	// since the last report, and that Equipment counts only if EquipmentChanged.
	ChangesOnly      bool
	EquipmentChanged bool
	// QualitiesChanged holds the parts of Qualities that may have changed, in such a report.
	QualitiesChanged Fields
	// Gone and ListsGone name the objects and lists that are no more.
	Gone, ListsGone []GUID

	// The rest is what happened since the last report. Ticks is FieldClock.
	Notices []Notice
	Sent    []Sent
	Ticks   []Tick
	Played  []Played
	// Unparsed holds the Message of each StepIn that the client could not read.
	Unparsed []Message `snapshot:"-"`
}

// Object is one known object.
type Object struct {
	GUID               GUID
	Container, Wielder GUID
	Location           EquipMask
	// Stack is at least 1.
	Stack  uint32
	Parent GUID
	// Cell is 0 unless the object is in the world itself. Origin and Rotation
	// (w, x, y, z) mean something only then.
	Cell     CellID
	Origin   [3]float32
	Rotation [4]float32
	Velocity [3]float32
	State    uint32
	// Stamps are position, movement, state, vector, teleport, server control,
	// force position, appearance and instance.
	Stamps [9]Stamp
	// Openable, Icon and Structure are as described, or as a property update has changed them since (QUA-1).
	Openable        bool
	Icon, Structure uint32

	// Appearance is any number that changes when the object's looks do.
	Appearance uint64
	// Deadline is when the object expires, or 0.
	Deadline time.Duration
	// Children holds the known objects attached to this one.
	Children []GUID
	Motion   Motion

	// Missing holds those of the client's fields that it has no value for here.
	Missing Fields
}

// Lists is one container's contents, in order.
type Lists struct {
	Container    GUID
	Items, Packs []GUID
}

// Placement is one wielded item.
type Placement struct {
	Item     GUID      `json:"item"`
	Location EquipMask `json:"location"`
}

// Request is the inventory request that the server has not answered.
type Request struct {
	Outstanding bool
	Item        GUID
}

// Exchange is the open shop and the trade under way. Its slices must not be changed.
type Exchange struct {
	Vendor GUID   `json:"vendor,omitempty"`
	Wares  []GUID `json:"wares,omitempty"`
	// Offers and Accepted hold the player's side, and then the partner's.
	Partner  GUID      `json:"partner,omitempty"`
	Offers   [2][]GUID `json:"offers,omitzero"`
	Accepted [2]bool   `json:"accepted,omitzero"`
}

// Notice is what the client tells its user interface of one move event.
type Notice struct {
	Item GUID   `json:"item"`
	From Triple `json:"from"`
	To   Triple `json:"to"`
	Slot uint32 `json:"slot"`
}

// Triple says who has an item.
type Triple struct {
	Container GUID      `json:"container"`
	Wielder   GUID      `json:"wielder"`
	Location  EquipMask `json:"location"`
}

// Triple returns o's container, wielder and location.
func (o *Object) Triple() Triple { return Triple{o.Container, o.Wielder, o.Location} }

// Sent is a message that the client sent.
type Sent struct {
	// Step is the index of the step that sent it.
	Step    int
	Message Message
}

// String returns the triple as one line.
func (t Triple) String() string {
	return fmt.Sprintf("(container %v, wielder %v, location %v)", t.Container, t.Wielder, t.Location)
}

// Object returns the object g, or nil. The objects must be in guid order, as
// in every State that this module returns.
func (s *State) Object(g GUID) *Object {
	if i, ok := slices.BinarySearchFunc(s.Objects, g, func(o Object, g GUID) int { return cmp.Compare(o.GUID, g) }); ok {
		return &s.Objects[i]
	}
	return nil
}
