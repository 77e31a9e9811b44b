// Package objects is the object table: which guids are known, their stamps,
// their attachments, their expiry timers, and the messages parked on them.
package objects

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/clock"
	"github.com/acreplay/acreplay/sim/internal/motion"
	"github.com/acreplay/acreplay/sim/internal/physics"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Limits on the table. Real traffic stays below a hundredth of each.
const (
	maxObjects    = 150_000
	maxParked     = 200_000
	maxChildren   = 1_000
	maxDepth      = 64
	maxProperties = 2_000
)

// Table holds an Object for every guid that is known, awaited or timed.
type Table struct {
	// Swept counts the objects that sweeps have visited, less what messages have paid for.
	Swept int          `snapshot:"-"`
	Bugs  bug.Set      `snapshot:"-"`
	Trace *trace.Trace `snapshot:"-"`
	// Err is the first limit that was passed.
	Err error `snapshot:"-"`

	Now    time.Duration
	Player wire.GUID

	objects idmap.Map[wire.GUID, Object]
	// changed lists the guids written since the last report, some more than once.
	changed          []wire.GUID
	expiries, asks   timerQueue
	parked, awaiting int
}

// Object is the state of one guid. Fields are written only after Table.Write.
type Object struct {
	GUID wire.GUID
	// Known is false for a placeholder, and for a listed guid that has only a timer.
	Known  bool
	Stamps wire.Stamps
	Item   Item
	Body   physics.Body
	Motion motion.State
	// Clock runs while the object is Awake and not Dormant (CLK-4).
	Clock          clock.Clock
	Awake, Dormant bool
	// Appearance is a hash of the last ObjDesc.
	Appearance uint64

	// Parent is known, and lists this object among its Children. An object
	// with a Parent is not in the world.
	Parent   wire.GUID
	Children []wire.GUID

	// Deadline is when the guid expires; 0 if no timer runs.
	Deadline  time.Duration
	OutOfView bool

	// askAt is when a placeholder asks for its description; 0 for others.
	askAt      time.Duration
	parked     []trace.Arrival
	properties []propertyStamp
	changed    bool
}

// Item holds an object's inventory fields.
type Item struct {
	Container, Wielder wire.GUID
	Location           wire.EquipMask
	Stack, MaxStack    uint32

	ValidLocations                  wire.EquipMask
	Type, Behavior, Priority        uint32
	Usable, Value                   uint32
	ItemCapacity, ContainerCapacity uint32
	AmmoType, CombatUse             uint32
	Icon, Structure                 uint32
	// Reasked says that a refresh with another triple was queried (INV-5).
	Reasked bool
}

// Reset forgets everything but the time.
func (t *Table) Reset() {
	t.objects.Clear()
	t.expiries.clear()
	t.asks.clear()
	t.Player, t.changed, t.parked, t.awaiting = 0, t.changed[:0], 0, 0
}

// Known returns the known object g, or nil.
func (t *Table) Known(g wire.GUID) *Object {
	if o := t.objects.Get(g); o != nil && o.Known {
		return o
	}
	return nil
}

// Entry returns what the table has for g, known or not, or nil.
func (t *Table) Entry(g wire.GUID) *Object { return t.objects.Get(g) }

// Entries returns every entry, valid until one is added or forgotten.
func (t *Table) Entries() []*Object { return t.objects.Values() }

// Write announces a change to part of o, and returns o.
func (t *Table) Write(o *Object, part trace.Part) *Object {
	if o.Known {
		t.Trace.Wrote(o.GUID, part)
		if !o.changed {
			o.changed, t.changed = true, append(t.changed, o.GUID)
		}
	}
	return o
}

// Changes calls visit once for each known object written since the last call,
// and gone for each that was forgotten.
func (t *Table) Changes(visit func(*Object), gone func(wire.GUID)) {
	for _, g := range t.changed {
		switch o := t.Known(g); {
		case o == nil:
			gone(g)
		case o.changed:
			o.changed = false
			visit(o)
		}
	}
	t.changed = t.changed[:0]
}

// Marks returns how much Changes has to go through.
func (t *Table) Marks() int { return len(t.changed) }

// Create makes g known, taking over its placeholder with its attachment (OBJ-9).
func (t *Table) Create(g wire.GUID) *Object {
	o := t.entry(g)
	t.CancelTimer(o)
	o.Known, o.askAt = true, 0
	if parent := t.Known(o.Parent); parent != nil {
		t.Write(parent, trace.Place)
	}
	return t.Write(o, trace.Created)
}

// Forget drops o with its stamps, timer and parked messages, and detaches it
// and its children (OBJ-11).
func (t *Table) Forget(o *Object) {
	t.Detach(o)
	t.releaseChildren(o)
	t.CancelTimer(o)
	t.Write(o, trace.Destroyed)
	t.parked -= len(o.parked)
	t.objects.Delete(o.GUID)
}

// Exceeded records that the input passed a limit.
func (t *Table) Exceeded(what string, limit int) {
	if t.Err == nil {
		t.Err = fmt.Errorf("at %.2f s: %s exceed the limit of %d", t.Now.Seconds(), what, limit)
	}
}

// A sweep visits every object, or every moving one, so a log with little else
// would take quadratic time. Each message or input pays for sweptPerMessage visits.
const (
	maxSwept        = 50_000_000
	sweptPerMessage = 200
)

// Sweep accounts for a visit to n objects.
func (t *Table) Sweep(n int) {
	if t.Swept += n; t.Swept > maxSwept {
		t.Exceeded("visits to objects for logins, changes of landblock and ends of moves", maxSwept)
	}
}

// PayForSweeps accounts for one message or input.
func (t *Table) PayForSweeps() { t.Swept = max(t.Swept-sweptPerMessage, 0) }

func (t *Table) entry(g wire.GUID) *Object {
	o, added := t.objects.Add(g)
	if added {
		*o = Object{GUID: g, Motion: o.Motion, Children: o.Children[:0], parked: o.parked[:0], properties: o.properties[:0]}
		o.Motion.Reset()
		if t.objects.Len() > maxObjects {
			t.Exceeded("objects", maxObjects)
		}
	}
	return o
}
