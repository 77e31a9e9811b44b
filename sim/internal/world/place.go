package world

import (
	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim/internal/objects"
)

// place puts o, which has no parent, into the world.
func (w *World) place(o *objects.Object, p wire.Position) {
	if w.Objects.Write(o, trace.Place).Body.Place(p) {
		w.placed(o)
	}
}

// force takes the server's origin for the player and keeps its heading.
func (w *World) force(player *objects.Object, p wire.Position) {
	if player.Body.InWorld() {
		p.Rotation = player.Body.Position.Rotation
	}
	if player.Parent == 0 {
		w.place(player, p)
	}
}

func (w *World) teleport(o *objects.Object, p wire.Position) {
	w.place(o, p)
	if o.GUID == w.Objects.Player {
		w.Objects.Write(o, trace.Velocity).Body.Velocity = wire.Vec3{}
		w.session.awaitsTeleport = false
	}
}
