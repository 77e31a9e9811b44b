package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim/internal/physics"
	"github.com/acreplay/acreplay/sim/wire"
)

func placed(t *testing.T, desc wire.PhysicsDesc) *physics.Body {
	var b physics.Body
	b.Describe(&desc)
	require.True(t, b.Place(wire.Position{Cell: 0xA9B40001, Origin: wire.Vec3{10, 10}, Rotation: wire.Quat{1}}))
	return &b
}

func TestPHY5AFallIsHeldToTopSpeedBeforeEachQuantum(t *testing.T) {
	b := placed(t, wire.PhysicsDesc{State: wire.StateGravity | wire.StateMissile, Velocity: wire.Vec3{0, 0, -50}})
	for range 2 {
		b.Step(&physics.Offset{Rotation: b.Position.Rotation}, 0.2)
		assert.InDelta(t, -51.96, b.Velocity[2], 1e-4)
	}
	assert.InDelta(t, -2*10.196, b.Position.Origin[2], 1e-4)
}

func TestPHY6ABodyLeavesTheGroundAboveEpsilon(t *testing.T) {
	for rise, grounded := range map[float32]bool{-1: true, 0.00019: true, 0.00021: false} {
		b := placed(t, wire.PhysicsDesc{State: wire.StateGravity})
		b.Step(&physics.Offset{Move: wire.Vec3{0, 0, rise}, Rotation: b.Position.Rotation}, 0.04)
		assert.Equal(t, grounded, b.Grounded, "after rising %v", rise)
		assert.InDelta(t, max(rise, 0), b.Position.Origin[2], 1e-9)
	}
}

func TestVectorsThatAreNotFiniteBecomeZero(t *testing.T) {
	b := placed(t, wire.PhysicsDesc{Velocity: wire.Vec3{1, float32(math.NaN())}, Omega: wire.Vec3{float32(math.Inf(1))}})
	assert.Zero(t, b.Velocity)
	assert.Zero(t, b.Omega)
}
