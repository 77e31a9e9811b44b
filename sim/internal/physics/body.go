// Package physics moves one body over flat ground, which stands in for terrain (PHY-3).
package physics

import (
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/wire"
)

// The constants of PHY-1.
const (
	gravity         float32 = -9.8
	topSpeed        float32 = 50
	smallSpeed      float32 = 0.25
	defaultFriction float32 = 0.95
)

// Body is an object's physical state.
type Body struct {
	// Position is valid (POS-8), or has cell 0 while the body is not in the world.
	Position wire.Position
	// Velocity is ballistic only: walking leaves it zero (PHY-2).
	Velocity, Omega wire.Vec3
	State           uint32
	// Ground is the height of the ground, and Grounded says that the body stands on it.
	Ground          float32
	Grounded        bool
	Scale, Friction float32
}

// Describe takes the fields that only a new object's description gives.
func (b *Body) Describe(p *wire.PhysicsDesc) {
	b.Scale, b.Friction = 1, defaultFriction
	if geom.OrZero(p.Scale) > 0 {
		b.Scale = p.Scale
	}
	if p.Flags&wire.PhysicsHasFriction != 0 || p.Friction != 0 {
		b.Friction = geom.OrZero(p.Friction)
	}
	b.SetState(p.State)
	b.SetVectors(p.Velocity, p.Omega)
}

// InWorld reports whether the body has a cell of its own.
func (b *Body) InWorld() bool { return b.Position.Cell != 0 }

// Is reports whether any of these bits of the state word is set.
func (b *Body) Is(bits uint32) bool { return b.State&bits != 0 }

// SetState writes the state word.
func (b *Body) SetState(state uint32) {
	if b.Is(wire.StateMissile) {
		// It had no ground, and may have fallen through the one that it now gets back.
		b.Ground = min(b.Ground, b.Position.Origin[2])
	}
	b.State = state
	b.Grounded = b.Grounded && !b.Is(wire.StateMissile)
}

// Place stands the body at p. An invalid or off-map p changes nothing, and gives false.
func (b *Body) Place(p wire.Position) bool {
	if !geom.Valid(&p) {
		return false
	}
	p, ok := geom.Normalize(p)
	if ok {
		b.Position, b.Ground, b.Grounded = p, p.Origin[2], !b.Is(wire.StateMissile)
	}
	return ok
}

// SetVectors writes velocity and omega. One that is not finite becomes zero.
func (b *Body) SetVectors(velocity, omega wire.Vec3) {
	b.SetVelocity(velocity)
	if b.Omega = omega; !geom.Finite(omega) {
		b.Omega = wire.Vec3{}
	}
}

// SetVelocity writes the velocity, at no more than top speed.
func (b *Body) SetVelocity(velocity wire.Vec3) {
	if b.Velocity = (wire.Vec3{}); geom.Finite(velocity) {
		b.Velocity = geom.Limit(velocity, topSpeed)
	}
}

// Launch takes off with a velocity in the body's own axes.
func (b *Body) Launch(local wire.Vec3) {
	b.SetVelocity(geom.Rotate(b.Position.Rotation, local))
	b.Grounded = false
}
