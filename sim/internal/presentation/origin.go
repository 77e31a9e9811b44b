// Package presentation is the frame in which a renderer would draw the world.
// Nothing that the client sends may come from it (POS-1).
package presentation

import (
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/wire"
)

// Origin is set once a session, by the player's first position.
type Origin struct {
	Cell wire.CellID
	// recentred is where a faulty client believes the origin to be.
	recentred wire.CellID
}

// Establish sets the origin unless it is set.
func (o *Origin) Establish(player wire.CellID) {
	if o.Cell == 0 {
		o.Cell, o.recentred = player, player
	}
}

// Project returns p in metres from the corner of origin's landblock. Without an
// origin a projection has to wait, and it gives false.
func Project(origin wire.CellID, p wire.Position) ([3]float32, bool) {
	if origin == 0 || p.Cell == 0 {
		return [3]float32{}, false
	}
	return geom.Offset(wire.Position{Cell: origin}, p), true
}

// Recentre is the first half of the bug render-origin-position: the origin is
// set again, while all that is drawn stays in the old frame.
func (o *Origin) Recentre(player wire.CellID) { o.recentred = player }

// Rebuild is its second half: a position to send, worked back from the drawn one.
func (o *Origin) Rebuild(p wire.Position) wire.Position {
	drift := geom.Offset(wire.Position{Cell: o.Cell}, wire.Position{Cell: o.recentred})
	p.Origin = geom.Add(p.Origin, drift)
	return p
}
