package world

import (
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// handleWorld handles a world message, other than a description, about o, which is nil if unknown.
func (w *World) handleWorld(a trace.Arrival, o *objects.Object) trace.Verdict {
	switch m := a.Body.(type) {
	case *wire.PlayerCreate:
		if w.Objects.Player != 0 {
			return verdict(trace.Ignored, "OBJ-16")
		}
		w.Objects.Player = m.Player
		return verdict(trace.Applied, "OBJ-16")
	case *wire.PlayerTeleport:
		player := w.player()
		if player == nil || w.Objects.Newer(player.Stamps[wire.ChannelTeleport], m.Stamp) {
			return verdict(trace.Stale, "OBJ-7")
		}
		w.session.awaitsTeleport = true
		return verdict(trace.Applied, "OBJ-7")
	case *wire.ParentEvent:
		return w.parentEvent(a, m, o)
	case *wire.DeleteObject:
		if m.Object == w.Objects.Player {
			return verdict(trace.Ignored, "OBJ-11")
		}
	}
	if o == nil {
		return w.park(a.Subject, a, "OBJ-12")
	}
	instance, stamped := instanceOf(a.Body)
	switch own := o.Stamps[wire.ChannelInstance]; {
	case !stamped:
		return verdict(trace.Ignored, "OBJ-3")
	case w.Objects.Newer(instance, own):
		return verdict(trace.Lost, "OBJ-13")
	case instance != own:
		return verdict(trace.Stale, "OBJ-3")
	}
	return w.applyStamped(a.Body, o)
}

func instanceOf(body wire.Body) (instance wire.Stamp, stamped bool) {
	switch m := body.(type) {
	case *wire.UpdatePosition:
		return m.Instance, true
	case *wire.UpdateMotion:
		return m.Instance, true
	case *wire.PositionAndMovement:
		return m.Position.Instance, true
	case *wire.SetState:
		return m.Instance, true
	case *wire.VectorUpdate:
		return m.Instance, true
	case *wire.ObjDescEvent:
		return m.Instance, true
	case *wire.PickupEvent:
		return m.Instance, true
	case *wire.DeleteObject:
		return m.Instance, true
	}
	return 0, false
}

// applyStamped gives a message that passed the instance gate to its channel.
func (w *World) applyStamped(body wire.Body, o *objects.Object) trace.Verdict {
	accepted, rule := true, "OBJ-4"
	switch m := body.(type) {
	case *wire.UpdatePosition:
		if accepted, rule = w.position(o, &m.PositionPack), "OBJ-6"; accepted && !geom.Valid(&m.Position) {
			return verdict(trace.Stale, "SND-16") // its stamps count all the same
		}
	case *wire.UpdateMotion:
		return w.motion(o, m.Stamp, m.ServerControl, m.Autonomous != 0, &m.Body)
	case *wire.PositionAndMovement:
		accepted, rule = w.position(o, &m.Position), "OBJ-6"
		v := w.motion(o, m.Movement.Stamp, m.Movement.ServerControl, m.Movement.Autonomous != 0, &m.Movement.Body)
		if !accepted {
			return v
		}
	case *wire.SetState:
		accepted = w.setState(o, m.State, m.Stamp)
	case *wire.VectorUpdate:
		accepted = w.setVectors(o, m.Velocity, m.Omega, m.Stamp)
	case *wire.ObjDescEvent:
		accepted = w.setAppearance(o, &m.Appearance, m.Stamp)
	case *wire.PickupEvent:
		accepted = w.pickUp(o, m.Stamp)
	case *wire.DeleteObject:
		w.destroy(o)
		rule = "OBJ-11"
	}
	if !accepted {
		return verdict(trace.Stale, rule)
	}
	return verdict(trace.Applied, rule)
}

// parentEvent tests the parent's instance and the child's position stamp (ATT-2).
func (w *World) parentEvent(a trace.Arrival, m *wire.ParentEvent, child *objects.Object) trace.Verdict {
	switch parent := w.Objects.Known(m.Parent); {
	case parent == nil:
		return w.park(m.Parent, a, "ATT-2")
	case w.Objects.Newer(m.Instance, parent.Stamps[wire.ChannelInstance]):
		return verdict(trace.Lost, "OBJ-13")
	case child == nil:
		return w.park(m.Child, a, "ATT-2")
	case m.Instance != parent.Stamps[wire.ChannelInstance] || !w.attach(child, parent, m.Stamp):
		return verdict(trace.Stale, "ATT-2")
	}
	return verdict(trace.Applied, "ATT-2")
}

func (w *World) attach(child, parent *objects.Object, stamp wire.Stamp) bool {
	if !w.Objects.Accept(child, wire.ChannelPosition, stamp) {
		return false
	}
	w.hang(child.GUID, parent)
	return true
}

func (w *World) pickUp(o *objects.Object, stamp wire.Stamp) bool {
	if !w.Objects.Accept(o, wire.ChannelPosition, stamp) {
		return false
	}
	w.Objects.LeaveWorld(o)
	w.cleanUp(o)
	return true
}

func (w *World) setState(o *objects.Object, state uint32, stamp wire.Stamp) bool {
	if !w.Objects.Accept(o, wire.ChannelState, stamp) {
		return false
	}
	w.Objects.Write(o, trace.State).Body.SetState(state)
	w.wake(o)
	if o.GUID == w.Objects.Player && state&wire.StateHidden == 0 {
		w.session.awaitsTeleport = false
	}
	return true
}

func (w *World) setVectors(o *objects.Object, velocity, omega wire.Vec3, stamp wire.Stamp) bool {
	if !w.Objects.Accept(o, wire.ChannelVector, stamp) {
		return false
	}
	// The player is autonomous: it takes no vectors from the server (NET-8).
	if o.GUID != w.Objects.Player {
		w.Objects.Write(o, trace.Velocity).Body.SetVectors(velocity, omega)
		w.wake(o)
	}
	return true
}

func (w *World) setAppearance(o *objects.Object, desc *wire.ObjDesc, stamp wire.Stamp) bool {
	if !w.Objects.Accept(o, wire.ChannelObjDesc, stamp) {
		return false
	}
	w.Objects.Write(o, trace.Appearance).Appearance = desc.Hash()
	return true
}

// motion gates an UpdateMotion (OBJ-5).
func (w *World) motion(o *objects.Object, stamp, control wire.Stamp, autonomous bool, body *wire.MovementBody) trace.Verdict {
	t := &w.Objects
	if !t.Accept(o, wire.ChannelMovement, stamp) || t.Newer(o.Stamps[wire.ChannelServerControl], control) {
		return verdict(trace.Stale, "OBJ-5")
	}
	o.Stamps[wire.ChannelServerControl] = control
	if !w.move(o, body, autonomous) {
		return verdict(trace.Ignored, "MOT-13")
	}
	return verdict(trace.Applied, "OBJ-5")
}

// position gates an UpdatePosition (OBJ-6).
func (w *World) position(o *objects.Object, p *wire.PositionPack) bool {
	t := &w.Objects
	oldTeleport := t.Newer(o.Stamps[wire.ChannelTeleport], p.TeleportStamp)
	if o.GUID == t.Player && t.Accept(o, wire.ChannelForcePosition, p.ForcePosition) && !oldTeleport {
		o.Stamps[wire.ChannelPosition] = p.Stamp
		w.force(o, p.Position)
		return true
	}
	if oldTeleport || !t.Accept(o, wire.ChannelPosition, p.Stamp) {
		return false
	}
	if o.Parent != 0 && o.Parent != t.Player {
		t.Write(o, trace.Triple).Item.Location = 0
	}
	t.Detach(o)
	if t.Accept(o, wire.ChannelTeleport, p.TeleportStamp) {
		w.teleport(o, p.Position)
	} else {
		w.correct(o, p)
	}
	return true
}
