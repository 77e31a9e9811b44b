// Package permit works out, from a log's messages alone, which of them each
// step must handle and what that allows a client to change. It shares no code
// with the core: a check never calls the code that it checks.
package permit

import (
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// parkedLife is how long a placeholder keeps its messages, unless a list or an
// attachment stops its timer (OBJ-14).
const parkedLife = 25 * time.Second

// maxLapsed is how many guids are remembered whose parked messages have all gone.
const maxLapsed = 1_000

// Permits follows the held events, the parked messages and the stamps of a session, to tell in Step what a client may change.
type Permits struct {
	// Lenient says that the client need not wait for its login, as one that
	// knows its player beforehand does not; Unsequenced, nor for an event's turn.
	Lenient, Unsequenced bool

	Now    time.Duration
	Player wire.GUID
	// Described says that a PlayerDescription was handled.
	Described bool
	// Step is what happened since the last Settle.
	Step Step

	objects idmap.Map[wire.GUID, Object]
	parked  idmap.Map[wire.GUID, parking]
	// swept is when expired parkings were last looked for.
	swept   time.Duration
	streams idmap.Map[wire.GUID, stream]
	held    int
	// heldSince is when the last event came that found none waiting.
	heldSince time.Duration
	early     []trace.Arrival
}

// Object is what the messages have said of a known object.
type Object struct {
	Stamps wire.Stamps
	Facts  Facts
	// ByProperty says that a placement property last wrote its container or
	// wielder, and Inconsistent that its description gave it both (CHK-10).
	ByProperty, Inconsistent bool

	// unsure says that its stamps hang on messages that may have expired, and
	// that the client does not report them.
	unsure     bool
	properties []propertyStamp
}

// Facts are the fields of an item that no client reports.
type Facts struct {
	Class, Type, Behavior, Priority uint32
	ValidLocations                  wire.EquipMask
	ItemCapacity, PackCapacity      uint32
	AmmoType, CombatUse, MaxStack   uint32
}

// FactsOf returns those of a description.
func FactsOf(w *wire.WeenieDesc) Facts {
	return Facts{
		Class: w.Class, Type: w.ItemType, Behavior: w.Behavior, Priority: w.Priority, ValidLocations: w.ValidLocations,
		ItemCapacity: uint32(w.ItemCapacity), PackCapacity: uint32(w.ContainerCapacity),
		AmmoType: uint32(w.AmmoType), CombatUse: uint32(w.CombatUse), MaxStack: uint32(w.MaxStack),
	}
}

// IsPack reports whether the item belongs among packs (INV-1).
func (f *Facts) IsPack() bool {
	return f.Behavior&wire.BehaviorPackSlot != 0 || f.ItemCapacity != 0 || f.PackCapacity != 0
}

type parking struct {
	messages []trace.Arrival
	last     time.Duration
	// doubtful is how many of messages, from the first, a client may have let expire.
	doubtful int
	// lapsed says that others were let go, which a client may have kept, and
	// doomed that one of them was a DeleteObject.
	lapsed, doomed bool
}

// Reset forgets everything, the time too.
func (ps *Permits) Reset() {
	ps.Now, ps.swept = 0, 0
	ps.endSession()
	ps.Step.clear()
}

func (ps *Permits) endSession() {
	ps.objects.Clear()
	ps.parked.Clear()
	ps.streams.Clear()
	ps.Player, ps.Described, ps.held, ps.early = 0, false, 0, ps.early[:0]
}

// Object returns the known object g, or nil.
func (ps *Permits) Object(g wire.GUID) *Object { return ps.objects.Get(g) }

// Held returns the number of game events that wait.
func (ps *Permits) Held() int { return ps.held }

// Ahead reports whether the client may have handled messages that still wait here.
func (ps *Permits) Ahead() bool {
	return ps.Lenient && (ps.held > 0 || len(ps.early) > 0) && (ps.Unsequenced || ps.objects.Get(ps.Player) == nil)
}

// Advance lets time pass.
func (ps *Permits) Advance(length time.Duration) {
	ps.Now += max(length, 0)
	ps.Step.Advanced, ps.Step.Active = true, true
	if ps.Now-ps.swept <= parkedLife {
		return
	}
	ps.swept = ps.Now
	for i := ps.parked.Len() - 1; i >= 0; i-- {
		if g, p := ps.parked.Keys()[i], ps.parked.Values()[i]; ps.age(g, p) == 0 && ps.parked.Len() > maxLapsed {
			ps.parked.Delete(g)
		}
	}
}

// age lets a parking expire, and returns how many messages it keeps. Those
// about g itself can go, since all of a new object is the client's to set.
func (ps *Permits) age(g wire.GUID, p *parking) int {
	if ps.Now-p.last > parkedLife && p.doubtful < len(p.messages) {
		kept := p.messages[:0]
		for _, a := range p.messages {
			if _, isParent := a.Body.(*wire.ParentEvent); a.Subject != g || isParent || a.Description() != nil {
				kept = append(kept, a)
			} else if _, isDelete := a.Body.(*wire.DeleteObject); isDelete {
				p.doomed = true
			}
		}
		p.messages, p.doubtful, p.lapsed = kept, len(kept), true
	}
	return len(p.messages)
}

func (ps *Permits) park(g wire.GUID, a trace.Arrival) {
	p, added := ps.parked.Add(g)
	if added {
		*p = parking{messages: p.messages[:0]}
	}
	ps.age(g, p)
	p.messages, p.last = append(p.messages, a), ps.Now
	ps.Step.Active = true
}

// Resolve learns from the client's report whether it still had the messages
// that were parked for over 25 s, and handles what depends on that.
func (ps *Permits) Resolve(view func(wire.GUID) (*sim.Object, sim.Fields)) {
	s := &ps.Step
	for i, j := 0, 0; i < len(s.deferred) || j < len(s.doubted); {
		if i < len(s.deferred) {
			d := s.deferred[i]
			shown, _ := view(d.on)
			ps.resume(d, shown != nil)
			i++
			continue
		}
		a := s.doubted[j]
		if shown, _ := view(a.Subject); shown != nil && ps.objects.Get(a.Subject) == nil {
			ps.handleWorld(a)
		}
		j++
	}
}

func (ps *Permits) resume(d deferred, lived bool) {
	if lived && !d.doubtful {
		ps.handleWorld(d.Arrival)
		return
	}
	if ps.doubt(d.Arrival); !lived {
		ps.parkInDoubt(d.on, d.Arrival)
		ps.parked.Get(d.on).doomed = true // there may have been more than one
	}
}

// Settle ends the step. It takes the client's word on which of the objects
// concerned still exist and on their stamps, so that a difference is judged
// once and never leads to wrong permits for the steps that follow.
func (ps *Permits) Settle(view func(wire.GUID) (*sim.Object, sim.Fields)) {
	for _, g := range ps.Step.effects.Keys() {
		own := ps.objects.Get(g)
		if own == nil {
			continue
		}
		shown, fields := view(g)
		if shown == nil {
			ps.Lose(g)
			continue
		}
		own.unsure = (own.unsure || ps.Step.Effect(g).Doubtful) && !fields.Has(sim.FieldStamps)
		for channel := range own.Stamps {
			if fields&(1<<channel) != 0 {
				own.Stamps[channel] = shown.Stamps[channel]
			}
		}
	}
	ps.Step.clear()
}

// Lose drops an object that the client does not know. Another client may keep its player
// apart from its objects, and still handles game events.
func (ps *Permits) Lose(g wire.GUID) {
	if g != ps.Player || !ps.Lenient {
		ps.forget(g)
	}
}

func (ps *Permits) forget(g wire.GUID) {
	if ps.objects.Get(g) == nil {
		return
	}
	ps.objects.Delete(g)
	if s := ps.streams.Get(g); s != nil {
		ps.held -= s.held.Len()
		ps.streams.Delete(g)
	}
}

// Newer reports whether stamp is newer than than (OBJ-2).
func Newer(stamp, than wire.Stamp) bool {
	ahead := int16(stamp - than)
	return ahead > 0 || ahead == -0x8000 && stamp < than
}
