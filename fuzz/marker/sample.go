package marker

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
	"github.com/acreplay/acreplay/sim/wire/schema/generate"
)

const (
	samplesMax = 40
	// variantsMax is how many messages of one shape are made: one for each amount of padding that a text can have.
	variantsMax = 4
	// The envelope of every game event. Its number is that of no kind.
	recipient, eventNumber = 0x50000001, 0x0BAD
)

// recipe is all that decides a message.
type recipe struct {
	kind    *wire.Kind
	shape   shape
	seed    int64
	variant int
	texts   textLength
	// zeros is how many zero bytes follow the message.
	zeros int
}

type textLength uint8

const (
	shortTexts textLength = iota
	longTexts
	emptyTexts
)

// shape holds, by path, each number that decides which fields follow, and the length of each list. What it lacks is the least.
type shape map[string]uint64

// lengthOf is the key of a list's length.
func lengthOf(path string) string { return path + "#" }

// walk visits a value and all within it, in wire order.
func walk(path string, v *schema.Value, visit func(path string, v *schema.Value)) {
	visit(path, v)
	for i := range v.Items {
		walk(schema.Join(path, v.NameOf(i)), &v.Items[i], visit)
	}
}

func shapeOf(fields *schema.Value) shape {
	s := shape{}
	walk("", fields, func(path string, v *schema.Value) {
		if v.Field.Item != nil {
			s[lengthOf(path)] = uint64(len(v.Items))
		} else if v.Field.Role == schema.Shape {
			s[path] = v.Number
		}
	})
	return s
}

// shapeSource builds a shape, with no value in any other field.
type shapeSource struct {
	shape shape
	path  string
}

func (s shapeSource) Member(name string) schema.Source {
	return shapeSource{s.shape, schema.Join(s.path, name)}
}

func (s shapeSource) Items(f *schema.Field, count int) (items []schema.Source) {
	if count < 0 {
		count = int(s.shape[lengthOf(s.path)])
	}
	for i := range count {
		if f.Type == schema.Block || f.Type == schema.Optional {
			return []schema.Source{s}
		}
		items = append(items, s.Member(fmt.Sprint(i)))
	}
	return items
}

func (s shapeSource) Number(f *schema.Field) uint64 {
	n, isGiven := s.shape[s.path]
	if !isGiven {
		for _, choices := range f.Choices {
			n |= choices[0]
		}
	}
	return n
}

func (shapeSource) Text(*schema.Field) string { return "" }

// sample is a message with a marker in each field.
type sample struct {
	recipe
	fields *schema.Value
	leaves []leaf
	// start is where the payload begins in message.
	start   int
	message []byte
}

// leaf is a number or a text that a receiver should keep.
type leaf struct {
	*schema.Value
	// path is such as "friends.0.name", and general such as "friends.*.name".
	path, general string
	// parent holds it. entry is its place in the table or list that it is in.
	parent *schema.Value
	entry  int
	// other is the marker that takes the place of the one that it holds.
	other schema.Value
	// values holds those that an enum or a mask may take. It is nil for any other field.
	values *enumValues
}

// samplesOf returns the least and the fullest message of a kind and some of random shapes, the shortest first.
func samplesOf(kind *wire.Kind, seed int64) (samples []*sample) {
	generator := generate.New(seed)
	// The variants of one shape have numbers in a row, from that of the draw that first gave it.
	variants, first := map[string]int{}, map[string]int{}
	add := func(s *sample) {
		if !slices.ContainsFunc(samples, func(other *sample) bool { return slices.Equal(other.message, s.message) }) {
			samples = append(samples, s)
		}
	}
	for n := range samplesMax - 2 {
		r := recipe{kind: kind, seed: seed, shape: shapeOf(generator.Fields(kind, min(generate.Shape(n), generate.Random)))}
		key := fmt.Sprint(r.shape)
		if variants[key] == variantsMax {
			continue
		}
		if variants[key] == 0 {
			first[key] = n
		}
		r.variant = first[key] + variants[key]
		variants[key]++
		add(r.make())
		if generate.Shape(n) == generate.Fullest {
			for _, r.texts = range []textLength{longTexts, emptyTexts} {
				add(r.make())
			}
		}
	}
	slices.SortStableFunc(samples, func(a, b *sample) int { return a.rank() - b.rank() })
	return samples
}

// rank puts a message with empty texts last, since it has fewer markers with which to name a fault.
func (s *sample) rank() int {
	if s.texts == emptyTexts {
		return 1 << 30
	}
	return len(s.message)
}

func (r recipe) make() *sample {
	s := &sample{recipe: r, fields: r.kind.Layout().Build(shapeSource{shape: r.shape})}
	s.collect(leaf{Value: s.fields})
	for i := range s.leaves {
		r.mark(&s.leaves[i])
	}
	m, _ := r.kind.Make(s.fields, recipient, eventNumber) // only its bytes are needed, and it has those even with an error
	s.start, s.message = m.PayloadStart(), slices.Concat(m.Bytes(), make([]byte, r.zeros))
	return s
}

func (s *sample) collect(l leaf) {
	f := l.Field
	if (f.Type.IsNumber() || f.Type.IsText()) && f.Role == schema.Data {
		s.leaves = append(s.leaves, l)
	}
	for i := range l.Items {
		name := l.NameOf(i)
		item := leaf{Value: &l.Items[i], parent: l.Value, entry: l.entry, path: schema.Join(l.path, name)}
		if f.Type == schema.List || f.Type == schema.Table {
			item.entry = i
			if f.Item.Type != schema.Float { // the parts of a vector are fields of their own
				name = "*"
			}
		}
		item.general = schema.Join(l.general, name)
		s.collect(item)
	}
}

// with returns the message with another value in one field.
func (s *sample) with(l *leaf, value schema.Value) []byte {
	encode := func() []byte { return s.fields.Append(slices.Clone(s.message[:s.start]), s.start) }
	number, text := l.Number, l.Text
	l.Number, l.Text = value.Number, value.Text
	message := encode()
	l.Number, l.Text = number, text
	if len(message)+s.zeros != len(s.message) {
		encode() // which notes again where each field lies
	}
	return append(message, make([]byte, s.zeros)...)
}

// simplification is one gate turned off, or one list cut short.
type simplification struct {
	key   string
	value uint64
}

// simplifications returns the ways to make the message simpler, the boldest first for each field.
func (s *sample) simplifications() (all []simplification) {
	walk("", s.fields, func(path string, v *schema.Value) {
		if n := uint64(len(v.Items)); v.Field.Item != nil && n > 0 && v.Field.Item.Type != schema.Float {
			all = append(all, simplification{lengthOf(path), 0}, simplification{lengthOf(path), n - 1})
		}
		if !v.Field.Type.IsNumber() {
			return
		}
		all = append(all, simplification{path, shapeSource{}.Number(v.Field)})
		for _, choices := range v.Field.Choices {
			var bits uint64
			for _, choice := range choices {
				bits |= choice
			}
			for _, choice := range choices[:max(0, slices.Index(choices, v.Number&bits))] {
				all = append(all, simplification{path, v.Number&^bits | choice})
			}
		}
	})
	return slices.DeleteFunc(all, func(c simplification) bool {
		current, isShape := s.shape[c.key]
		return !isShape || current == c.value
	})
}

func (s *sample) simplified(c simplification) *sample {
	r := s.recipe
	r.shape = maps.Clone(r.shape)
	r.shape[c.key] = c.value
	return r.make()
}

// optionalParts names what the message has that the least of its kind lacks.
func (s *sample) optionalParts() (parts []string) {
	least := map[string]bool{}
	walk("", s.kind.Layout().Build(shapeSource{}), func(path string, _ *schema.Value) { least[path] = true })
	walk("", s.fields, func(path string, _ *schema.Value) {
		if !least[path] && !slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(path+".", part+".") }) {
			parts = append(parts, path)
		}
	})
	return parts
}
