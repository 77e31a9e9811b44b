package schema

import (
	"iter"
	"math"
	"strconv"
)

// Value is what one field holds in one message.
type Value struct {
	Field *Field
	// Number holds the bits of a number, with a packed one's base added. For a Table it is the number
	// of buckets, and for a Length by how much the sender overstates it.
	Number uint64
	// Text is UTF-8, or the bytes themselves for Bytes.
	Text string
	// Items holds the members of a struct that are there, or the items of a list.
	Items []Value
	// Offset and Size say where it lies in its message, since it was last decoded or appended.
	Offset, Size int

	// isLong says that a packed number took four bytes, though it may fit into two.
	isLong bool
}

// Signed returns a number of the type Signed.
func (v *Value) Signed() int64 {
	unused := 64 - 8*v.Field.Size
	return int64(v.Number<<unused) >> unused
}

// Float returns a number of the type Float.
func (v *Value) Float() float64 {
	if v.Field.Size == 4 {
		return float64(math.Float32frombits(uint32(v.Number)))
	}
	return math.Float64frombits(v.Number)
}

// Leaves yields each number and text in wire order, with a path such as "friends.0.name". They may be changed, but for a Shape.
func (v *Value) Leaves() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) { v.leaves("", yield) }
}

func (v *Value) leaves(path string, yield func(string, *Value) bool) bool {
	if t := v.Field.Type; t.IsNumber() || t.IsText() {
		return yield(path, v)
	}
	for i := range v.Items {
		if !v.Items[i].leaves(Join(path, v.NameOf(i)), yield) {
			return false
		}
	}
	return true
}

// NameOf returns the name of a member, or the number of an item. The only item of a block or an optional field has none.
func (v *Value) NameOf(i int) string {
	switch v.Field.Type {
	case Struct:
		return v.Items[i].Field.Name
	case Block, Optional:
		return ""
	default:
		return strconv.Itoa(i)
	}
}

// Join adds a name to a path. Either may be empty.
func Join(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}

// BlankPrivate empties each private field.
func (v *Value) BlankPrivate() {
	if v.Field.IsPrivate {
		v.Number, v.Text = 0, ""
	}
	for i := range v.Items {
		v.Items[i].BlankPrivate()
	}
}
