package sim

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// Fields is a set of the fields of an Object and the parts of a Report.
type Fields uint64

// The fields and parts, each named as in a hello's "reports".
const (
	// The nine stamps take the lowest bits, in the order of Object.Stamps.
	FieldStamps Fields = 1<<wire.Channels - 1

	FieldContainer Fields = 1 << (wire.Channels + iota - 1)
	FieldWielder
	FieldLocation
	FieldStack
	FieldParent
	FieldCell
	FieldOrigin
	FieldRotation
	FieldVelocity
	FieldState
	FieldLists
	FieldEquipment
	FieldRequest
	FieldAppearance
	FieldDeadline
	FieldChildren
	FieldNotices
	FieldPending
	FieldSent
	FieldMotion
	FieldControl
	FieldClock
	FieldPlayed
	FieldAmmunition
	FieldOpenable
	FieldIcon
	FieldStructure
	// One bit for each quality.Part follows; see FieldOf.
	firstQualityField
)

const (
	// FieldQualities is every part of the player's own state.
	FieldQualities = fieldsEnd - firstQualityField
	// FieldSingles is those of them that are one value, which even a report of changes always holds.
	FieldSingles = fieldsEnd - firstQualityField<<quality.Vitae
	// FieldDetails is the fields of an object that only property updates change, beside its descriptions (QUA-1).
	FieldDetails = FieldOpenable | FieldIcon | FieldStructure
	// AllFields is everything that a client can report.
	AllFields = fieldsEnd - 1

	fieldsEnd = firstQualityField << quality.Parts
)

// FieldOf returns the field of a part of the player's own state.
func FieldOf(part quality.Part) Fields { return firstQualityField << part }

// DetailOf returns the one of FieldDetails that an update changes, or 0.
func DetailOf(u *wire.QualityUpdate) Fields {
	switch {
	case u.Form != wire.FormWhole:
	case u.Type == wire.QualityBool && u.Key == wire.KeyLocked:
		return FieldOpenable
	case u.Type == wire.QualityDataID && u.Key == wire.KeyIcon:
		return FieldIcon
	case u.Type == wire.QualityInt && u.Key == wire.KeyStructure:
		return FieldStructure
	}
	return 0
}

// QualityParts yields the parts of the player's own state that are in f.
func (f Fields) QualityParts(yield func(quality.Part) bool) {
	for rest := uint64(f & FieldQualities / firstQualityField); rest != 0 && yield(quality.Part(bits.TrailingZeros64(rest))); {
		rest &= rest - 1
	}
}

var fieldNames = slices.Concat([]string{
	"container", "wielder", "location", "stack", "parent", "cell", "origin", "rotation", "velocity", "state",
	"lists", "equipment", "request", "appearance", "deadline", "children", "notices", "pending", "sent",
	"motion", "control", "clock", "played", "ammunition", "openable", "icon", "structure",
}, quality.PartNames())

// Has reports whether f holds all of want.
func (f Fields) Has(want Fields) bool { return f&want == want }

// ParseField returns the field of a name, or 0.
func ParseField(name string) Fields {
	if i := slices.Index(fieldNames, name); i >= 0 {
		return 1 << (wire.Channels + i)
	}
	if name == "stamps" {
		return FieldStamps
	}
	return 0
}

// String returns the names of the fields, separated by commas.
func (f Fields) String() string {
	var names []string
	if f.Has(FieldStamps) {
		names, f = append(names, "stamps"), f&^FieldStamps
	}
	for f &= fieldsEnd - 1; f != 0; f &= f - 1 {
		if bit := bits.TrailingZeros64(uint64(f)); bit < wire.Channels {
			names = append(names, wire.Channel(bit).String()+" stamp")
		} else {
			names = append(names, fieldNames[bit-wire.Channels])
		}
	}
	return strings.Join(names, ", ")
}

// Value returns one of o's fields as text.
func (o *Object) Value(field Fields) string {
	switch {
	case field&FieldStamps != 0:
		return fmt.Sprint(o.Stamps[bits.TrailingZeros64(uint64(field))])
	case field == FieldState:
		return wire.StateNames(o.State)
	}
	return fmt.Sprint(map[Fields]any{
		FieldContainer: o.Container, FieldWielder: o.Wielder, FieldLocation: o.Location, FieldStack: o.Stack,
		FieldParent: o.Parent, FieldCell: o.Cell, FieldOrigin: o.Origin, FieldRotation: o.Rotation,
		FieldVelocity: o.Velocity, FieldAppearance: o.Appearance, FieldDeadline: o.Deadline, FieldChildren: o.Children,
		FieldMotion: o.Motion, FieldOpenable: o.Openable, FieldIcon: GUID(o.Icon), FieldStructure: o.Structure,
	}[field])
}
