package permit

import (
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// handleWorld passes a world message through its gates.
func (ps *Permits) handleWorld(a trace.Arrival) {
	if o := ps.objects.Get(a.Subject); o != nil && o.unsure {
		ps.Step.name(a.Subject, a).Doubtful, ps.Step.Active = true, true
	}
	switch m := a.Body.(type) {
	case *wire.CreateObject:
		ps.describe(a, &m.Description, false)
	case *wire.UpdateObject:
		ps.describe(a, &m.Description, true)
	case *wire.ParentEvent:
		ps.parent(a, m)
	case *wire.DeleteObject:
		if m.Object == ps.Player {
			ps.Step.PlayerDeleted, ps.Step.Active = true, true
		} else if o, e := ps.gate(a, m.Instance); o != nil {
			ps.Step.Active = true
			e.move(0)
			ps.forget(m.Object)
		}
	case *wire.UpdatePosition:
		if o, e := ps.gate(a, m.Instance); o != nil {
			ps.position(o, e, &m.Position, m.Stamp, m.TeleportStamp, m.ForcePosition)
		}
	case *wire.UpdateMotion:
		if o, e := ps.gate(a, m.Instance); o != nil {
			ps.motion(o, e, m.Stamp, m.ServerControl, m.Autonomous != 0, &m.Body)
		}
	case *wire.PositionAndMovement:
		if o, e := ps.gate(a, m.Position.Instance); o != nil {
			p, d := &m.Position, &m.Movement
			ps.position(o, e, &p.Position, p.Stamp, p.TeleportStamp, p.ForcePosition)
			ps.motion(o, e, d.Stamp, d.ServerControl, d.Autonomous != 0, &d.Body)
		}
	case *wire.SetState, *wire.VectorUpdate, *wire.ObjDescEvent, *wire.PickupEvent:
		instance, channel, stamp, _ := a.SoleStamp()
		if o, e := ps.gate(a, instance); o != nil {
			ps.channel(o, e, channel, stamp)
		}
	case *wire.PlayerCreate:
		ps.Step.Active = true // a second one is ignored, and restarts no timer (OBJ-16)
	default:
		// A sound or script keeps its object's placeholder alive.
		if ps.Step.Active = true; a.Subject != 0 && ps.objects.Get(a.Subject) == nil {
			ps.park(a.Subject, a)
		}
	}
}

// gate parks a message about an unknown object, and refuses one for another instance (OBJ-3). It returns nil unless the message goes on.
func (ps *Permits) gate(a trace.Arrival, instance wire.Stamp) (*Object, *Effect) {
	o, e := ps.objects.Get(a.Subject), ps.Step.name(a.Subject, a)
	switch {
	case o == nil:
		ps.park(a.Subject, a)
	case o.Stamps[wire.ChannelInstance] != instance:
		ps.Step.Refusal, o = OtherInstance, nil
	}
	return o, e
}

// channel stores a stamp that is newer, and then allows the field that its channel writes (OBJ-4).
func (ps *Permits) channel(o *Object, e *Effect, channel wire.Channel, stamp wire.Stamp) {
	if !store(o, e, channel, stamp) {
		ps.Step.Refusal = StaleStamp
		return
	}
	ps.Step.Active = true
	switch {
	case channel == wire.ChannelState:
		e.May |= sim.FieldState
	case channel == wire.ChannelObjDesc:
		e.May |= sim.FieldAppearance
	case channel == wire.ChannelVector && e.By.Subject != ps.Player:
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

// position tests the three stamps of a position, and allows what an accepted one changes (OBJ-6).
func (ps *Permits) position(o *Object, e *Effect, p *wire.Position, stamp, teleport, force wire.Stamp) {
	accepted := Accepted{Arrival: e.By, Position: p}
	isPlayer := e.By.Subject == ps.Player
	current := !Newer(o.Stamps[wire.ChannelTeleport], teleport)
	switch {
	case isPlayer && store(o, e, wire.ChannelForcePosition, force) && current:
		o.Stamps[wire.ChannelPosition] = stamp
		e.May |= 1 << wire.ChannelPosition
		accepted.Forced = true
	case current && store(o, e, wire.ChannelPosition, stamp):
		// Taking an item from somebody else's hand clears its location.
		e.May |= sim.FieldLocation
		e.Event = 0
		if accepted.Teleport = store(o, e, wire.ChannelTeleport, teleport); accepted.Teleport && isPlayer {
			e.May |= sim.FieldVelocity
		}
	default:
		ps.Step.Refusal = StaleStamp
		return
	}
	e.May |= mirror.Pose
	ps.Step.Active, ps.Step.Accepted = true, append(ps.Step.Accepted, accepted)
}

// motion accepts a motion whose own stamp is newer and whose control stamp is not older (OBJ-5).
func (ps *Permits) motion(o *Object, e *Effect, stamp, control wire.Stamp, autonomous bool, body *wire.MovementBody) {
	if !store(o, e, wire.ChannelMovement, stamp) || Newer(o.Stamps[wire.ChannelServerControl], control) {
		ps.Step.Refusal = StaleStamp
		return
	}
	store(o, e, wire.ChannelServerControl, control)
	ps.Step.Active = true
	ps.Step.Accepted = append(ps.Step.Accepted, Accepted{Arrival: e.By, Motion: body, Autonomous: autonomous})
}

// parent parks a ParentEvent until both its objects are known, and then tests its stamps (ATT-2).
func (ps *Permits) parent(a trace.Arrival, m *wire.ParentEvent) {
	parent, child, e := ps.objects.Get(m.Parent), ps.objects.Get(m.Child), ps.Step.name(m.Child, a)
	switch {
	case parent == nil:
		ps.park(m.Parent, a)
	case Newer(m.Instance, parent.Stamps[wire.ChannelInstance]):
		ps.Step.Refusal = OtherInstance
	case child == nil:
		ps.park(m.Child, a)
	case m.Instance != parent.Stamps[wire.ChannelInstance]:
		ps.Step.Refusal = OtherInstance
	default:
		ps.channel(child, e, wire.ChannelPosition, m.Stamp)
	}
}

// describe decides whether a description waits for its parent, makes a new object, refreshes one or is refused (OBJ-8).
func (ps *Permits) describe(a trace.Arrival, d *wire.Description, isUpdate bool) {
	o, e := ps.objects.Get(d.Object), ps.Step.name(d.Object, a)
	e.Described = true
	instance := d.Physics.Stamps[wire.ChannelInstance]
	fresh := o == nil || isUpdate || Newer(instance, o.Stamps[wire.ChannelInstance])
	switch parent := d.Physics.Parent.Object; {
	case d.Object == 0:
		return
	case parent != 0 && ps.objects.Get(parent) == nil:
		ps.park(parent, a)
		return
	case fresh:
		if e.NextLife = nil; o != nil && !isUpdate {
			e.NextLife = &d.Physics
		}
		ps.forget(d.Object)
		o, _ = ps.objects.Add(d.Object)
		*o = Object{Stamps: d.Physics.Stamps, properties: o.properties[:0]}
		e.Fresh = true
	case instance != o.Stamps[wire.ChannelInstance]:
		ps.Step.Refusal = OtherInstance
		return
	default:
		ps.refresh(o, e, &d.Physics)
	}
	w := &d.Weenie
	o.Facts = FactsOf(w)
	o.ByProperty, o.Inconsistent = false, w.Container != 0 && w.Wielder != 0
	e.move(w.Container)
	ps.Step.Active, ps.Step.Head = true, 0
	if !fresh {
		ps.turn(a, d.Object, Refresh)
		return
	}
	ps.turn(a, d.Object, Taken)
	ps.release(d.Object)
}

// refresh passes each part of a description through its own gate (OBJ-10).
func (ps *Permits) refresh(o *Object, e *Effect, p *wire.PhysicsDesc) {
	stamps := &p.Stamps
	for _, channel := range [...]wire.Channel{wire.ChannelObjDesc, wire.ChannelState, wire.ChannelVector} {
		ps.channel(o, e, channel, stamps[channel])
	}
	if p.Parent.Object == 0 && p.Position.Cell != 0 {
		ps.position(o, e, &p.Position, stamps[wire.ChannelPosition], stamps[wire.ChannelTeleport], stamps[wire.ChannelForcePosition])
	} else {
		ps.channel(o, e, wire.ChannelPosition, stamps[wire.ChannelPosition])
	}
	if p.Movement != nil {
		ps.motion(o, e, stamps[wire.ChannelMovement], stamps[wire.ChannelServerControl], p.Autonomous != 0, p.Movement)
	}
}
