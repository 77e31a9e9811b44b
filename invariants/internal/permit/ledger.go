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

// Ledger tracks held events, parked messages and stamp gates.
type Ledger struct {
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
	early   []trace.Arrival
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
func (l *Ledger) Reset() {
	l.Now, l.swept = 0, 0
	l.endSession()
	l.Step.clear()
}

func (l *Ledger) endSession() {
	l.objects.Clear()
	l.parked.Clear()
	l.streams.Clear()
	l.Player, l.Described, l.held, l.early = 0, false, 0, l.early[:0]
}

// Object returns the known object g, or nil.
func (l *Ledger) Object(g wire.GUID) *Object { return l.objects.Get(g) }

// Held returns the number of game events that wait.
func (l *Ledger) Held() int { return l.held }

// Ahead reports whether the client may have handled messages that still wait here.
func (l *Ledger) Ahead() bool {
	return l.Lenient && (l.held > 0 || len(l.early) > 0) && (l.Unsequenced || l.objects.Get(l.Player) == nil)
}

// Advance lets time pass.
func (l *Ledger) Advance(length time.Duration) {
	l.Now += max(length, 0)
	l.Step.Advanced, l.Step.Active = true, true
	if l.Now-l.swept <= parkedLife {
		return
	}
	l.swept = l.Now
	for i := l.parked.Len() - 1; i >= 0; i-- {
		if g, p := l.parked.Keys()[i], l.parked.Values()[i]; l.age(g, p) == 0 && l.parked.Len() > maxLapsed {
			l.parked.Delete(g)
		}
	}
}

// age lets a parking expire, and returns how many messages it keeps. Those
// about g itself can go, since all of a new object is the client's to set.
func (l *Ledger) age(g wire.GUID, p *parking) int {
	if l.Now-p.last > parkedLife && p.doubtful < len(p.messages) {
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

func (l *Ledger) park(g wire.GUID, a trace.Arrival) {
	p, added := l.parked.Add(g)
	if added {
		*p = parking{messages: p.messages[:0]}
	}
	l.age(g, p)
	p.messages, p.last = append(p.messages, a), l.Now
	l.Step.Active = true
}

// Resolve learns from the client's report whether it still had the messages
// that were parked for over 25 s, and handles what depends on that.
func (l *Ledger) Resolve(view func(wire.GUID) (*sim.Object, sim.Fields)) {
	s := &l.Step
	for i, j := 0, 0; i < len(s.deferred) || j < len(s.doubted); {
		if i < len(s.deferred) {
			d := s.deferred[i]
			shown, _ := view(d.on)
			l.resume(d, shown != nil)
			i++
			continue
		}
		a := s.doubted[j]
		if shown, _ := view(a.Subject); shown != nil && l.objects.Get(a.Subject) == nil {
			l.handleWorld(a)
		}
		j++
	}
}

func (l *Ledger) resume(d deferred, lived bool) {
	if lived && !d.doubtful {
		l.handleWorld(d.Arrival)
		return
	}
	if l.doubt(d.Arrival); !lived {
		l.parkInDoubt(d.on, d.Arrival)
		l.parked.Get(d.on).doomed = true // there may have been more than one
	}
}

// Settle ends the step. It takes the client's word on which of the objects
// concerned still exist and on their stamps, so that a difference is judged
// once and never makes the ledger misjudge what follows.
func (l *Ledger) Settle(view func(wire.GUID) (*sim.Object, sim.Fields)) {
	for _, g := range l.Step.effects.Keys() {
		own := l.objects.Get(g)
		if own == nil {
			continue
		}
		shown, fields := view(g)
		if shown == nil {
			l.Lose(g)
			continue
		}
		own.unsure = (own.unsure || l.Step.Effect(g).Doubtful) && !fields.Has(sim.FieldStamps)
		for channel := range own.Stamps {
			if fields&(1<<channel) != 0 {
				own.Stamps[channel] = shown.Stamps[channel]
			}
		}
	}
	l.Step.clear()
}

// Lose drops an object that the client does not know. Another client may keep its player
// apart from its objects, and still handles game events.
func (l *Ledger) Lose(g wire.GUID) {
	if g != l.Player || !l.Lenient {
		l.forget(g)
	}
}

func (l *Ledger) forget(g wire.GUID) {
	if l.objects.Get(g) == nil {
		return
	}
	l.objects.Delete(g)
	if s := l.streams.Get(g); s != nil {
		l.held -= s.held.Len()
		l.streams.Delete(g)
	}
}

// Newer reports whether stamp is newer than than (OBJ-2).
func Newer(stamp, than wire.Stamp) bool {
	ahead := int16(stamp - than)
	return ahead > 0 || ahead == -0x8000 && stamp < than
}
