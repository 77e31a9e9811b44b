package track

import (
	"math/bits"
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// Set has a bit for each of AllFields.
type Set uint32

// MostFields is how many a Set has room for.
const MostFields = 32

// SetOf returns the set of some fields. It passes over any other name.
func SetOf(fields ...string) (s Set) {
	for _, field := range fields {
		if i := slices.Index(AllFields, field); i >= 0 {
			s |= 1 << i
		}
	}
	return s
}

// Indexes yields that of each member in AllFields, in order.
func (s Set) Indexes(yield func(int) bool) {
	for s != 0 && yield(bits.TrailingZeros32(uint32(s))) {
		s &= s - 1
	}
}

// First returns the member that explains most. The set must have one.
func (s Set) First() string { return AllFields[bits.TrailingZeros32(uint32(s))] }

var (
	known, items, packs, equipment, request = SetOf("known"), SetOf("items"), SetOf("packs"), SetOf("equipment"), SetOf("request")
	origin, rotation, velocity              = SetOf("origin"), SetOf("rotation"), SetOf("velocity")
	// byBit holds the member, if any, for each bit of a sim.Fields.
	byBit = func() (members [64]Set) {
		for _, field := range AllFields {
			for rest := sim.ParseField(field); rest != 0; rest &= rest - 1 {
				members[bits.TrailingZeros64(uint64(rest))] = SetOf(field)
			}
		}
		return members
	}()
)

// Differing returns the fields in which two objects differ. Floats may differ by the tolerance.
func Differing(a, b *Object, tolerance float32) (s Set) {
	const floats = sim.FieldOrigin | sim.FieldRotation | sim.FieldVelocity
	for rest := mirror.Diff(&a.Object, &b.Object) &^ (floats | sim.FieldStamps&(a.Missing|b.Missing)); rest != 0; rest &= rest - 1 {
		s |= byBit[bits.TrailingZeros64(uint64(rest))]
	}
	arePlaced := a.Cell != 0 && b.Cell != 0
	return s |
		when(a.Known != b.Known, known) |
		when(!slices.Equal(a.Items, b.Items), items) |
		when(!slices.Equal(a.Packs, b.Packs), packs) |
		when(!slices.Equal(a.Equipment, b.Equipment), equipment) |
		when(a.Request != b.Request, request) |
		when(arePlaced && areFar(a.Origin[:], b.Origin[:], tolerance), origin) |
		when(arePlaced && areFar(a.Rotation[:], b.Rotation[:], tolerance), rotation) |
		when(areFar(a.Velocity[:], b.Velocity[:], tolerance), velocity)
}

func when(differs bool, field Set) Set {
	if differs {
		return field
	}
	return 0
}

// areFar takes a NaN to be far from everything.
func areFar(a, b []float32, tolerance float32) bool {
	for i := range a {
		if isNear := a[i]-b[i] <= tolerance && b[i]-a[i] <= tolerance; !isNear {
			return true
		}
	}
	return false
}
