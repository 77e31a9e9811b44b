package world

import (
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/clock"
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// place stands o, which has no parent, at p. It gives false for an invalid p.
func (w *World) place(o *objects.Object, p wire.Position) bool {
	entering := !o.Body.InWorld()
	if !w.Objects.Write(o, trace.Place).Body.Place(p) {
		return false
	}
	if entering {
		o.Clock, o.Dormant = clock.Clock{}, false
	}
	if o.GUID == w.Objects.Player {
		w.Origin.Establish(o.Body.Position.Cell)
	}
	w.placed(o)
	w.wake(o)
	return true
}

// force takes the server's origin for the player, keeps its heading, and answers at once (NET-1).
func (w *World) force(player *objects.Object, p wire.Position) {
	if player.Parent != 0 || !geom.Valid(&p) {
		return
	}
	if player.Body.InWorld() {
		p.Rotation = player.Body.Position.Rotation
	}
	if w.place(player, p) {
		w.Control.Report(w.avatar(player))
	}
}

// teleport places o at once and ends its moves. The player also loses its velocity, and reports its arrival (NET-2, NET-4).
func (w *World) teleport(o *objects.Object, p wire.Position) {
	w.place(o, p)
	w.cleanUp(o)
	if o.GUID == w.Objects.Player {
		w.Objects.Write(o, trace.Velocity).Body.Velocity = wire.Vec3{}
		o.Clock, w.session.awaitsTeleport = clock.Clock{}, false
		w.Control.Teleported(w.avatar(o))
	}
}

// correct takes an ordinary position (NET-3, NET-4). Its velocity is decoded
// and dropped: only the vector channel writes that (NET-8).
func (w *World) correct(o *objects.Object, p *wire.PositionPack) {
	isPlayer := o.GUID == w.Objects.Player
	if !isPlayer && w.has(bug.PositionWritesVelocity) {
		w.Objects.Write(o, trace.Velocity).Body.SetVelocity(p.Velocity)
		w.wake(o)
	}
	switch {
	case !o.Body.InWorld():
		w.cleanUp(o)
		w.place(o, p.Position)
	case isPlayer || !geom.Valid(&p.Position):
	case p.Flags&wire.PositionGrounded == 0:
		w.placed(o)
	case w.distanceToPlayer(o) < activeRange:
		w.Objects.Write(o, trace.Place).Motion.Interpolate(&o.Body, p.Position)
		w.placed(o)
		w.wake(o)
	default:
		o.Motion.Path.Clear()
		w.place(o, p.Position)
	}
}

// cleanUp ends o's moves, and those of all that follow it.
func (w *World) cleanUp(o *objects.Object) {
	w.Objects.Write(o, trace.Motion).Motion.CleanUp()
	w.Objects.Sweep(len(w.awake))
	for _, g := range w.awake {
		if other := w.Objects.Known(g); other != nil && other.Motion.Follows(o.GUID) {
			w.Objects.Write(other, trace.Motion).Motion.Lose(o.GUID)
		}
	}
	if player := w.player(); player != nil && player.Motion.Follows(o.GUID) {
		w.Objects.Write(player, trace.Motion).Motion.Lose(o.GUID)
	}
}

// hang attaches child to parent, which ends its own movement.
func (w *World) hang(child wire.GUID, parent *objects.Object) {
	if w.Objects.Attach(child, parent) {
		w.cleanUp(w.Objects.Entry(child))
	}
}
