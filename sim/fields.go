package sim

import (
	"math/bits"
	"strings"

	"github.com/acreplay/acreplay/internal/wire"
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
	fieldsEnd
)

var fieldNames = [...]string{
	"container", "wielder", "location", "stack", "parent", "cell", "origin", "rotation", "velocity", "state",
	"lists", "equipment", "request", "appearance", "deadline", "children", "notices", "pending", "sent",
}

// Has reports whether f holds all of want.
func (f Fields) Has(want Fields) bool { return f&want == want }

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
