package permit

import (
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// handleWorld passes a world message through its gates.
func (l *Ledger) handleWorld(a trace.Arrival) {
	if o := l.objects.Get(a.Subject); o != nil && o.unsure {
		l.Step.name(a.Subject, a).Doubtful, l.Step.Active = true, true
	}
	switch m := a.Body.(type) {
	case *wire.CreateObject:
		l.describe(a, &m.Description, false)
	case *wire.UpdateObject:
		l.describe(a, &m.Description, true)
	case *wire.ParentEvent:
		l.parent(a, m)
	case *wire.DeleteObject:
		if m.Object == l.Player {
			l.Step.PlayerDeleted, l.Step.Active = true, true
		} else if o, e := l.gate(a, m.Instance); o != nil {
			l.Step.Active = true
			e.move(0)
			l.forget(m.Object)
		}
	case *wire.UpdatePosition:
		if o, e := l.gate(a, m.Instance); o != nil {
			l.position(o, e, &m.Position, m.Stamp, m.TeleportStamp, m.ForcePosition)
		}
	case *wire.UpdateMotion:
		if o, e := l.gate(a, m.Instance); o != nil {
			l.motion(o, e, m.Stamp, m.ServerControl, m.Autonomous != 0, &m.Body)
		}
	case *wire.PositionAndMovement:
		if o, e := l.gate(a, m.Position.Instance); o != nil {
			p, d := &m.Position, &m.Movement
			l.position(o, e, &p.Position, p.Stamp, p.TeleportStamp, p.ForcePosition)
			l.motion(o, e, d.Stamp, d.ServerControl, d.Autonomous != 0, &d.Body)
		}
	case *wire.SetState, *wire.VectorUpdate, *wire.ObjDescEvent, *wire.PickupEvent:
		instance, channel, stamp, _ := a.SoleStamp()
		if o, e := l.gate(a, instance); o != nil {
			l.channel(o, e, channel, stamp)
		}
	case *wire.PlayerCreate:
		l.Step.Active = true // a second one is ignored, and restarts no timer (OBJ-16)
	default:
		// A sound or script keeps its object's placeholder alive.
		if l.Step.Active = true; a.Subject != 0 && l.objects.Get(a.Subject) == nil {
			l.park(a.Subject, a)
		}
	}
}

// gate is the instance gate (OBJ-3). It returns nil unless the message goes on.
func (l *Ledger) gate(a trace.Arrival, instance wire.Stamp) (*Object, *Effect) {
	o, e := l.objects.Get(a.Subject), l.Step.name(a.Subject, a)
	switch {
	case o == nil:
		l.park(a.Subject, a)
	case o.Stamps[wire.ChannelInstance] != instance:
		l.Step.Refusal, o = OtherInstance, nil
	}
	return o, e
}

// channel is the test of OBJ-4, and allows the field that the channel writes.
func (l *Ledger) channel(o *Object, e *Effect, channel wire.Channel, stamp wire.Stamp) {
	if !store(o, e, channel, stamp) {
		l.Step.Refusal = StaleStamp
		return
	}
	l.Step.Active = true
	switch {
	case channel == wire.ChannelState:
		e.May |= sim.FieldState
	case channel == wire.ChannelObjDesc:
		e.May |= sim.FieldAppearance
	case channel == wire.ChannelVector && e.By.Subject != l.Player:
		e.May |= sim.FieldVelocity
	case channel == wire.ChannelPosition:
		e.May |= mirror.Pose
	}
}

func store(o *Object, e *Effect, channel wire.Channel, stamp wire.Stamp) bool {
	if !Newer(stamp, o.Stamps[channel]) {
		return false
	}
	o.Stamps[channel] = stamp
	e.May |= 1 << channel
	return true
}

// position is the test of OBJ-6.
func (l *Ledger) position(o *Object, e *Effect, p *wire.Position, stamp, teleport, force wire.Stamp) {
	accepted := Accepted{Arrival: e.By, Position: p}
	isPlayer := e.By.Subject == l.Player
	current := !Newer(o.Stamps[wire.ChannelTeleport], teleport)
	switch {
	case isPlayer && store(o, e, wire.ChannelForcePosition, force) && current:
		o.Stamps[wire.ChannelPosition] = stamp
		e.May |= 1 << wire.ChannelPosition
		e.Forced, accepted.Forced = true, true
	case current && store(o, e, wire.ChannelPosition, stamp):
		// Taking an item from somebody else's hand clears its location.
		e.May |= sim.FieldLocation
		e.Event = 0
		if accepted.Teleport = store(o, e, wire.ChannelTeleport, teleport); accepted.Teleport && isPlayer {
			e.May |= sim.FieldVelocity
		}
	default:
		l.Step.Refusal = StaleStamp
		return
	}
	e.May |= mirror.Pose
	l.Step.Active, l.Step.Accepted = true, append(l.Step.Accepted, accepted)
}

// motion is the test of OBJ-5.
func (l *Ledger) motion(o *Object, e *Effect, stamp, control wire.Stamp, autonomous bool, body *wire.MovementBody) {
	if !store(o, e, wire.ChannelMovement, stamp) || Newer(o.Stamps[wire.ChannelServerControl], control) {
		l.Step.Refusal = StaleStamp
		return
	}
	store(o, e, wire.ChannelServerControl, control)
	l.Step.Active = true
	l.Step.Accepted = append(l.Step.Accepted, Accepted{Arrival: e.By, Motion: body, Autonomous: autonomous})
}

// parent is the test of ATT-2.
func (l *Ledger) parent(a trace.Arrival, m *wire.ParentEvent) {
	parent, child, e := l.objects.Get(m.Parent), l.objects.Get(m.Child), l.Step.name(m.Child, a)
	switch {
	case parent == nil:
		l.park(m.Parent, a)
	case Newer(m.Instance, parent.Stamps[wire.ChannelInstance]):
		l.Step.Refusal = OtherInstance
	case child == nil:
		l.park(m.Child, a)
	case m.Instance != parent.Stamps[wire.ChannelInstance]:
		l.Step.Refusal = OtherInstance
	default:
		l.channel(child, e, wire.ChannelPosition, m.Stamp)
	}
}

// describe is the table of OBJ-8.
func (l *Ledger) describe(a trace.Arrival, d *wire.Description, isUpdate bool) {
	o, e := l.objects.Get(d.Object), l.Step.name(d.Object, a)
	e.Described = true
	instance := d.Physics.Stamps[wire.ChannelInstance]
	fresh := o == nil || isUpdate || Newer(instance, o.Stamps[wire.ChannelInstance])
	switch parent := d.Physics.Parent.Object; {
	case d.Object == 0:
		return
	case parent != 0 && l.objects.Get(parent) == nil:
		l.park(parent, a)
		return
	case fresh:
		if e.NextLife = nil; o != nil && !isUpdate {
			e.NextLife = &d.Physics
		}
		l.forget(d.Object)
		o, _ = l.objects.Add(d.Object)
		*o = Object{Stamps: d.Physics.Stamps, properties: o.properties[:0]}
		e.Fresh = true
	case instance != o.Stamps[wire.ChannelInstance]:
		l.Step.Refusal = OtherInstance
		return
	default:
		l.refresh(o, e, &d.Physics)
	}
	w := &d.Weenie
	o.Facts = Facts{
		Class: w.Class, Type: w.ItemType, Behavior: w.Behavior, Priority: w.Priority, ValidLocations: w.ValidLocations,
		ItemCapacity: uint32(w.ItemCapacity), PackCapacity: uint32(w.ContainerCapacity),
		AmmoType: uint32(w.AmmoType), CombatUse: uint32(w.CombatUse), MaxStack: uint32(w.MaxStack),
	}
	o.ByProperty, o.Inconsistent = false, w.Container != 0 && w.Wielder != 0
	e.move(w.Container)
	l.Step.Active, l.Step.Head = true, 0
	if fresh {
		l.release(d.Object)
	}
}

// refresh passes each part of a description through its own gate (OBJ-10).
func (l *Ledger) refresh(o *Object, e *Effect, p *wire.PhysicsDesc) {
	stamps := &p.Stamps
	for _, channel := range [...]wire.Channel{wire.ChannelObjDesc, wire.ChannelState, wire.ChannelVector} {
		l.channel(o, e, channel, stamps[channel])
	}
	if p.Parent.Object == 0 && p.Position.Cell != 0 {
		l.position(o, e, &p.Position, stamps[wire.ChannelPosition], stamps[wire.ChannelTeleport], stamps[wire.ChannelForcePosition])
	} else {
		l.channel(o, e, wire.ChannelPosition, stamps[wire.ChannelPosition])
	}
	if p.Movement != nil {
		l.motion(o, e, stamps[wire.ChannelMovement], stamps[wire.ChannelServerControl], p.Autonomous != 0, p.Movement)
	}
}
