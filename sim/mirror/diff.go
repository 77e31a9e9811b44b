package mirror

import (
	"math"
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// Triple is the fields that say who has an item.
const Triple = sim.FieldContainer | sim.FieldWielder | sim.FieldLocation

// Pose is the fields that say where a body is.
const Pose = sim.FieldCell | sim.FieldOrigin | sim.FieldRotation

// comparedStamps are those that every order of the same messages leaves equal (REC-4).
const comparedStamps sim.Fields = 1<<wire.ChannelPosition | 1<<wire.ChannelMovement | 1<<wire.ChannelState |
	1<<wire.ChannelVector | 1<<wire.ChannelObjDesc | 1<<wire.ChannelInstance

// Diff returns the fields in which two objects differ, bit for bit, except that a quaternion and its negative are one rotation (VRD-14).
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
		when(a.Rotation != b.Rotation && differ(a.Rotation[:], b.Rotation[:]) && a.Rotation != Negated(b.Rotation), sim.FieldRotation) |
		when(a.Velocity != b.Velocity && differ(a.Velocity[:], b.Velocity[:]), sim.FieldVelocity) |
		when(a.State != b.State, sim.FieldState) |
		when(a.Appearance != b.Appearance, sim.FieldAppearance) |
		when(a.Deadline != b.Deadline, sim.FieldDeadline) |
		when(a.Openable != b.Openable, sim.FieldOpenable) |
		when(a.Icon != b.Icon, sim.FieldIcon) |
		when(a.Structure != b.Structure, sim.FieldStructure) |
		when(a.Motion != b.Motion, sim.FieldMotion) |
		when(!slices.Equal(a.Children, b.Children), sim.FieldChildren)
}

// Alike reports whether two states hold the same objects, lists, equipment and request, apart from some fields of the objects.
func Alike(a, b *sim.State, except sim.Fields) bool {
	sameObject := func(x, y sim.Object) bool { return x.GUID == y.GUID && Diff(&x, &y)&^except == 0 }
	sameLists := func(x, y sim.Lists) bool {
		return x.Container == y.Container && slices.Equal(x.Items, y.Items) && slices.Equal(x.Packs, y.Packs)
	}
	return slices.EqualFunc(a.Objects, b.Objects, sameObject) && slices.EqualFunc(a.Lists, b.Lists, sameLists) &&
		slices.Equal(a.Equipment, b.Equipment) && a.Request == b.Request && slices.EqualFunc(a.Qualities[:], b.Qualities[:], quality.Table.Equal)
}

// Negated returns the other quaternion of the same rotation.
func Negated(q [4]float32) [4]float32 { return [4]float32{-q[0], -q[1], -q[2], -q[3]} }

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

// First returns the lowest of the fields, stamps last: they explain the least.
func First(fields sim.Fields) sim.Fields {
	if fields&^sim.FieldStamps != 0 {
		fields &^= sim.FieldStamps
	}
	return fields & -fields
}

// Settled returns the fields in which two clients that were told the same must
// agree on an object, whatever the order. ours is the one that decides where it is.
func Settled(ours, theirs *sim.Object, player sim.GUID) sim.Fields {
	fields := sim.FieldContainer | sim.FieldWielder | sim.FieldStack | sim.FieldParent | sim.FieldState | comparedStamps
	if ours.Wielder == player {
		fields |= sim.FieldLocation
	}
	if (ours.Cell == 0) != (theirs.Cell == 0) {
		fields |= sim.FieldCell
	}
	return fields
}

// Whereabouts says in words who has o or where it is. A nil object is gone.
func Whereabouts(o *sim.Object) string {
	switch {
	case o == nil:
		return "gone"
	case o.Container != 0:
		return "in " + o.Container.String()
	case o.Wielder != 0:
		return "wielded by " + o.Wielder.String()
	case o.Parent != 0:
		return "attached to " + o.Parent.String()
	case o.Cell != 0:
		return "in cell " + o.Cell.String()
	}
	return "known"
}
