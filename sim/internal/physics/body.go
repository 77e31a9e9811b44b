// Package physics moves one body over flat ground.
package physics

import (
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim/internal/clock"
	"github.com/acreplay/acreplay/sim/internal/geom"
)

// Body is an object's physical state.
type Body struct {
	// Position is valid (POS-8), or has cell 0 while the body is not in the world.
	Position        wire.Position
	Velocity, Omega wire.Vec3
	State           uint32
	Clock           clock.Clock
}

// InWorld reports whether the body has a cell of its own.
func (b *Body) InWorld() bool { return b.Position.Cell != 0 }

// Place puts the body at p. An invalid or off-map p changes nothing, and gives false.
func (b *Body) Place(p wire.Position) bool {
	if !geom.Valid(p) {
		return false
	}
	p, ok := geom.Normalize(p)
	if ok {
		b.Position = p
	}
	return ok
}

// SetVectors writes velocity and omega. One that is not finite becomes zero.
func (b *Body) SetVectors(velocity, omega wire.Vec3) {
	b.Velocity, b.Omega = wire.Vec3{}, wire.Vec3{}
	if geom.Finite(velocity) {
		b.Velocity = velocity
	}
	if geom.Finite(omega) {
		b.Omega = omega
	}
}
