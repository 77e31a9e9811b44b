package physics

import (
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/wire"
)

// Offset is where a quantum takes a body before physics does (PHY-4).
type Offset struct {
	// Move is in world axes, and Rotation is the new orientation.
	Move     wire.Vec3
	Rotation wire.Quat
	// Climbs says that the ground follows the move.
	Climbs bool
}

// Step runs one quantum of q seconds.
func (b *Body) Step(offset *Offset, q float32) {
	from := b.Position
	for axis := range b.Position.Origin {
		b.Position.Origin[axis] += offset.Move[axis]
	}
	b.Position.Rotation = offset.Rotation
	ground := b.Ground
	if offset.Climbs {
		ground = b.Position.Origin[2]
	}
	if !b.Is(wire.StateHidden) {
		b.integrate(q)
	}
	if !geom.Valid(&b.Position) {
		b.Position = from
		return
	}
	b.Ground = ground
	if b.land(); geom.IsNormal(&b.Position) {
		return
	}
	if p, onMap := geom.Normalize(b.Position); onMap {
		b.Position = p
	} else {
		b.Position.Origin[0], b.Position.Origin[1] = from.Origin[0], from.Origin[1]
	}
}

// integrate applies velocity, friction, gravity and spin for q seconds (PHY-5).
func (b *Body) integrate(q float32) {
	var fall float32
	if b.Grounded {
		b.Omega = wire.Vec3{}
	} else if b.Is(wire.StateGravity) {
		fall = float32(gravity * q)
	}
	if v := b.Velocity; v != (wire.Vec3{}) {
		squared := geom.LengthSquared(v)
		if squared > topSpeed*topSpeed {
			v, squared = geom.Limit(v, topSpeed), topSpeed*topSpeed
		}
		if b.Grounded && v[2] < smallSpeed {
			v = geom.Scale(wire.Vec3{v[0], v[1]}, geom.Decay(1-b.Friction, q))
		}
		if squared-smallSpeed*smallSpeed < geom.Epsilon {
			v = wire.Vec3{}
		}
		move := geom.Scale(v, q)
		move[2] += float32(float32(fall*q) / 2)
		b.Position.Origin, b.Velocity = geom.Add(b.Position.Origin, move), v
	}
	b.Velocity[2] += fall
	if b.Omega != (wire.Vec3{}) {
		if spin := geom.Scale(b.Omega, q); geom.Length(spin) >= geom.Epsilon {
			b.Position.Rotation = geom.Spin(b.Position.Rotation, spin)
		}
	}
}

// land resolves the body against its ground (PHY-6).
func (b *Body) land() {
	switch z := &b.Position.Origin[2]; {
	case b.Is(wire.StateMissile):
	case *z <= b.Ground:
		if *z = b.Ground; !b.Grounded {
			b.Grounded, b.Velocity[2] = true, 0
		}
	case *z > b.Ground+geom.Epsilon:
		b.Grounded = false
	}
}

// Still reports whether physics alone would change nothing.
func (b *Body) Still() bool {
	hovering := b.Is(wire.StateMissile) || b.Position.Origin[2] > b.Ground
	if b.Is(wire.StateHidden) {
		return b.Grounded || hovering
	}
	return b.Velocity == wire.Vec3{} && b.Omega == wire.Vec3{} && (b.Grounded || hovering && !b.Is(wire.StateGravity))
}
