package world

import (
	"slices"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// describe handles a CreateObject or UpdateObject for o, which is nil if unknown (OBJ-8).
func (w *World) describe(a trace.Arrival, d *wire.Description, o *objects.Object) (v trace.Verdict, created bool) {
	t := &w.Objects
	_, isUpdate := a.Body.(*wire.UpdateObject)
	instance := d.Physics.Stamps[wire.ChannelInstance]
	switch parent := d.Physics.Parent.Object; {
	case d.Object == 0:
		return verdict(trace.Ignored, "OBJ-8"), false
	case parent != 0 && t.Known(parent) == nil:
		return w.park(parent, a, "OBJ-8"), false
	case o == nil:
	case isUpdate || t.Newer(instance, o.Stamps[wire.ChannelInstance]):
		w.destroy(o)
	case instance != o.Stamps[wire.ChannelInstance]:
		return verdict(trace.Stale, "OBJ-8"), false
	default:
		w.refresh(o, d)
		return verdict(trace.Applied, "OBJ-10"), false
	}
	w.create(d)
	return verdict(trace.Applied, "OBJ-9"), true
}

// create makes an object known (OBJ-9).
func (w *World) create(d *wire.Description) {
	t, p := &w.Objects, &d.Physics
	o := t.Create(d.Object)
	w.Inventory.Describe(o, &d.Weenie)
	o.Stamps, o.Appearance = p.Stamps, d.Appearance.Hash()
	o.Body.Describe(p)
	if o.GUID == t.Player {
		w.Control.LoseControl()
		o.Motion.RunRate = w.Settings.Skills.RunRate()
		w.Configure()
	}
	for _, child := range p.Children {
		if child.Object != 0 {
			w.hang(child.Object, o)
		}
	}
	if parent := t.Known(p.Parent.Object); parent != nil {
		t.Attach(o.GUID, parent)
	}
	if o.Parent == 0 && p.Position.Cell != 0 {
		w.place(o, p.Position)
	}
	if p.Movement != nil {
		w.move(o, p.Movement, p.Autonomous != 0)
	}
}

// refresh applies those parts of a description that pass their own channel's test (OBJ-10).
func (w *World) refresh(o *objects.Object, d *wire.Description) {
	p, stamps := &d.Physics, &d.Physics.Stamps
	w.setAppearance(o, &d.Appearance, stamps[wire.ChannelObjDesc])
	switch {
	case p.Parent.Object != 0:
		w.attach(o, w.Objects.Known(p.Parent.Object), stamps[wire.ChannelPosition])
	case p.Position.Cell != 0:
		w.position(o, &wire.PositionPack{
			Flags: wire.PositionGrounded, Position: p.Position, Stamp: stamps[wire.ChannelPosition],
			TeleportStamp: stamps[wire.ChannelTeleport], ForcePosition: stamps[wire.ChannelForcePosition],
		})
	default:
		w.pickUp(o, stamps[wire.ChannelPosition])
	}
	if p.Movement != nil {
		w.motion(o, stamps[wire.ChannelMovement], stamps[wire.ChannelServerControl], p.Autonomous != 0, p.Movement)
	}
	w.setState(o, p.State, stamps[wire.ChannelState])
	w.setVectors(o, p.Velocity, p.Omega, stamps[wire.ChannelVector])
	if w.Inventory.Reask(o, &d.Weenie) {
		send(&w.Outbox, &w.Outbox.forces, wire.ForceObjectDescSend{Object: o.GUID})
	}
	w.Inventory.Describe(o, &d.Weenie)
	if !o.Body.InWorld() {
		return
	}
	w.setInView(o, w.inView(o.Body.Position.Cell))
	if o.GUID == w.Objects.Player && w.has(bug.RenderOriginPosition) {
		w.Origin.Recentre(o.Body.Position.Cell)
	}
}

// destroy forgets an object or a placeholder, and leaves no tombstone (OBJ-11).
func (w *World) destroy(o *objects.Object) {
	if o.Known {
		w.Events.Forget(o.GUID)
		w.cleanUp(o)
	}
	if at, awake := slices.BinarySearch(w.awake, o.GUID); awake {
		w.awake = slices.Delete(w.awake, at, at+1)
	}
	w.Inventory.Destroy(o)
	w.Objects.Forget(o)
}
