package schema

// Source chooses what goes into a new payload. Each stands for one place in it, such as a line of text has, or a generator makes up.
type Source interface {
	// Member returns the source of a struct's member.
	Member(name string) Source
	// Items returns a source for each item of f. If count is not negative, the layout wants just so many. A Block or an Optional takes one at most.
	Items(f *Field, count int) []Source
	// Number returns the bits of a number, with a packed one's base added. It is not asked for a Constant.
	Number(f *Field) uint64
	// Text is cut or filled to its size if the layout fixes that.
	Text(f *Field) string
}

// usualBuckets is the size of a hash table that Build makes. Any size will do for a receiver.
const usualBuckets = 8

// Build makes a payload whose shape follows from the numbers that a source gives.
func (l *Layout) Build(from Source) *Value {
	v := new(Value)
	build(&l.root, from, nil, v)
	return v
}

func build(f *Field, from Source, slots []uint64, v *Value) {
	v.Field = f
	count := -1
	if f.count != nil {
		count = f.count.count(slots)
	}
	switch {
	case f.Role == Constant:
		v.Number = f.Default
	case f.Type == Packed:
		v.Number = from.Number(f)
	case f.Type.IsNumber():
		v.Number = from.Number(f) & (1<<(8*f.Size) - 1)
	case f.Type.IsText():
		if v.Text = from.Text(f); count >= 0 {
			v.Text = (v.Text + string(make([]byte, count)))[:count]
		}
	case f.Type == Struct:
		var own [slotsMax]uint64
		buildSteps(f.members.steps, from, own[:], v)
	case f.Item != nil:
		for _, item := range from.Items(f, count) {
			build(f.Item, item, nil, v.next(1))
		}
		if v.Number = uint64(len(v.Items)); f.Type == Table {
			v.Number = usualBuckets
		}
	}
	if f.slot > 0 {
		slots[f.slot-1] = v.Number
	}
}

func buildSteps(steps []step, from Source, slots []uint64, v *Value) {
	for i := range steps {
		if s := &steps[i]; s.field != nil {
			build(s.field, from.Member(s.field.Name), slots, v.next(1))
		} else {
			buildSteps(s.taken(slots), from, slots, v)
		}
	}
}
