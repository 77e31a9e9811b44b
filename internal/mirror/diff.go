package mirror

import (
	"math"
	"slices"

	"github.com/acreplay/acreplay/sim"
)

// Diff returns the fields in which two objects differ, bit for bit.
func Diff(a, b *sim.Object) sim.Fields {
	var diff sim.Fields
	if a.Stamps != b.Stamps {
		for i := range a.Stamps {
			diff |= when(a.Stamps[i] != b.Stamps[i], 1<<i)
		}
	}
	return diff |
		when(a.Container != b.Container, sim.FieldContainer) |
		when(a.Wielder != b.Wielder, sim.FieldWielder) |
		when(a.Location != b.Location, sim.FieldLocation) |
		when(a.Stack != b.Stack, sim.FieldStack) |
		when(a.Parent != b.Parent, sim.FieldParent) |
		when(a.Cell != b.Cell, sim.FieldCell) |
		when(a.Origin != b.Origin && differ(a.Origin[:], b.Origin[:]), sim.FieldOrigin) |
		when(a.Rotation != b.Rotation && differ(a.Rotation[:], b.Rotation[:]), sim.FieldRotation) |
		when(a.Velocity != b.Velocity && differ(a.Velocity[:], b.Velocity[:]), sim.FieldVelocity) |
		when(a.State != b.State, sim.FieldState) |
		when(a.Appearance != b.Appearance, sim.FieldAppearance) |
		when(a.Deadline != b.Deadline, sim.FieldDeadline) |
		when(a.Motion != b.Motion, sim.FieldMotion) |
		when(!slices.Equal(a.Children, b.Children), sim.FieldChildren)
}

func when(differs bool, field sim.Fields) sim.Fields {
	if differs {
		return field
	}
	return 0
}

// differ is != except that a NaN equals itself.
func differ(a, b []float32) bool {
	for i := range a {
		if math.Float32bits(a[i]) != math.Float32bits(b[i]) {
			return true
		}
	}
	return false
}
