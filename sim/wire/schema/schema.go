// Package schema reads, writes and builds the payload of any message from a description of its fields.
// It knows no message itself. The language is explained at the top of ../structs.txt.
//
//	types, err := schema.NewTypes("Spell: id:u16 layer:u16")
//	layout, err := types.Layout("caster:u32 spells:list(Spell)")
//	fields, end, err := layout.Decode(message, payloadStart)
//	again := fields.Append(message[:payloadStart:payloadStart], payloadStart)
package schema

// Type is how a field lies on the wire.
type Type uint8

// The types. Those up to Packed are numbers, those up to Bytes hold a Text, and those from Struct on hold other values.
const (
	Unsigned Type = iota
	Signed
	Float
	// Packed takes two bytes or four, and leaves out its Base.
	Packed
	Text
	WideText
	Bytes
	// Pad fills up to a multiple of four bytes, counted from the message's start.
	Pad
	// Length counts the bytes from its own end to the message's.
	Length
	Struct
	List
	// Table is a list that also states a number of hash buckets. If it has keys, its Item is a struct of "key" and "value".
	Table
	// Runs is a list behind the total of what its numbers stand for: 1 each, but n-1 for -n.
	Runs
	// Block holds its Item or nothing, behind its length in bytes. Optional holds its Item if any bytes are left.
	Block
	Optional
)

// IsNumber reports whether a value of the type is in its Number.
func (t Type) IsNumber() bool { return t <= Packed }

// IsText reports whether a value of the type is in its Text.
func (t Type) IsText() bool { return t > Packed && t <= Bytes }

// Role is what a field is for.
type Role uint8

// The roles.
const (
	// Data is a value that a receiver should keep.
	Data Role = iota
	// Shape decides which fields follow, or how many.
	Shape
	// Constant always holds its Default, and Filler holds nothing of use.
	Constant
	Filler
)

// Field describes one part of a payload. It does not change once its layout is made.
type Field struct {
	Name string
	Type Type
	Role Role
	// Size is that of a number in bytes, and Base what a packed one leaves out.
	Size int
	Base uint32
	// Style says how a number is spelled, such as "hex", "guid" or the name of an enum. It may be empty.
	Style   string
	Default uint64
	// IsPrivate says that it must reach no log. IsJoined says that it may be read as one number with the field before.
	IsPrivate, IsJoined bool
	// Choices holds the values that senders give a Shape: one from each list, joined by OR. The first of each brings the fewest fields.
	Choices [][]uint64
	// Item describes what a list, a table, a block or an optional field holds. HasKeys is for a Table.
	Item    *Field
	HasKeys bool

	members *members
	// count says how many items or bytes there are. It is nil if they state that themselves, or run to the end.
	count *term
	// slot is where a field that others refer to is kept while its struct is walked, plus one.
	slot int
}

// members is the fields of a struct, with the tests that decide which of them are there.
type members struct {
	steps []step
	slots int
}

// step is a field, or else a choice of which the first arm that applies is taken.
type step struct {
	field *Field
	arms  []arm
}

type arm struct {
	// test is nil for a last "else".
	test  *term
	steps []step
}

// term is some bits of an earlier field, or a fixed number if there is no such field.
type term struct {
	of          *Field
	shift, mask uint64
	// offset is added to a count.
	offset int64
	// A test holds if the bits are one of values, or with no values if they are not 0.
	values    []uint64
	isNegated bool
}

func (t *term) bits(slots []uint64) uint64 {
	if t.of == nil {
		return 0
	}
	return slots[t.of.slot-1] >> t.shift & t.mask
}

func (t *term) count(slots []uint64) int { return int(max(int64(t.bits(slots))+t.offset, 0)) }

func (t *term) holds(slots []uint64) bool {
	bits := t.bits(slots)
	if t.values == nil {
		return (bits != 0) != t.isNegated
	}
	for _, v := range t.values {
		if v == bits {
			return !t.isNegated
		}
	}
	return t.isNegated
}

// taken returns the steps of the first arm that applies.
func (s *step) taken(slots []uint64) []step {
	for i := range s.arms {
		if a := &s.arms[i]; a.test == nil || a.test.holds(slots) {
			return a.steps
		}
	}
	return nil
}

// Layout is the fields of one kind of message.
type Layout struct {
	root Field
	// HasPrivate says that some field is private.
	HasPrivate bool
}

// depthMax bounds how deeply values nest, since a struct may hold its own kind.
const depthMax = 40
