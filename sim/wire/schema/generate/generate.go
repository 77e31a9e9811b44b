// Package generate makes up payloads for any kind of message, in the shapes that real senders give it.
//
//	fields := generate.New(seed).Fields(kind, generate.Random)
//	m, err := kind.Make(fields, player, 1)
package generate

import (
	"math"
	"math/rand"
	"strings"

	gofuzz "github.com/google/gofuzz"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// Shape says which of a message's optional fields are there, and how long its lists are.
type Shape uint8

// The shapes.
const (
	// Least has as few fields as can be, and Fullest every gate open and two items in each list.
	Least Shape = iota
	Fullest
	Random
)

// Generator gives the same payloads for the same seed and calls.
type Generator struct {
	random *rand.Rand
	filler *gofuzz.Fuzzer
}

// New returns a generator.
func New(seed int64) *Generator {
	source := rand.NewSource(seed)
	letters := gofuzz.UnicodeRanges{{First: 'a', Last: 'z'}, {First: 'A', Last: 'Z'}}
	return &Generator{rand.New(source), gofuzz.New().RandSource(source).Funcs(letters.CustomStringFuzzFunc())}
}

// Fields makes up a payload. Each enum has a value with a name, no table has a key twice, and each float is exact in a few decimals.
func (g *Generator) Fields(kind *wire.Kind, shape Shape) *schema.Value {
	return kind.Layout().Build(place{Generator: g, shape: shape})
}

// place is the schema.Source of one field.
type place struct {
	*Generator
	shape Shape
	// depth counts the lists that it is in. keys holds those that its table has so far, if it is an entry or its key.
	depth int
	keys  map[uint64]bool
}

func (p place) Member(name string) schema.Source {
	if name != "key" {
		p.keys = nil
	}
	return p
}

// choose returns a number below n: the first for the least shape, and the last for the fullest.
func (p place) choose(n int) int {
	const deepest = 4 // so that a struct which holds its own kind comes to an end
	switch {
	case p.shape == Least || p.depth > deepest:
		return 0
	case p.shape == Fullest:
		return n - 1
	}
	return p.random.Intn(n)
}

func (p place) Items(f *schema.Field, count int) []schema.Source {
	switch {
	case f.Type == schema.Block || f.Type == schema.Optional:
		count = p.choose(2)
	case count < 0:
		count = p.choose(3)
	}
	if p.depth++; f.HasKeys {
		p.keys = map[uint64]bool{}
	}
	items := make([]schema.Source, count)
	for i := range items {
		items[i] = p
	}
	return items
}

func (p place) Number(f *schema.Field) uint64 {
	n := p.number(f)
	for p.keys != nil && p.keys[n] {
		n = p.number(f)
	}
	if p.keys != nil {
		p.keys[n] = true
	}
	return n
}

func (p place) number(f *schema.Field) (n uint64) {
	p.filler.Fuzz(&n)
	named := wire.NamedValues(f)
	switch {
	case f.Role == schema.Shape:
		n = 0
		for _, choices := range f.Choices {
			n |= choices[p.choose(len(choices))]
		}
	case f.Role == schema.Filler:
		return f.Default
	case f.Type == schema.Float && f.Size == 4:
		return uint64(math.Float32bits(float32(int16(n)) / 8))
	case f.Type == schema.Float:
		return math.Float64bits(float64(int32(n)) / 8)
	case f.Type == schema.Packed:
		return uint64(f.Base) + n>>40>>(8*p.random.Intn(3))
	case wire.IsMask(f):
		var bits uint64
		for _, bit := range named {
			bits |= n & uint64(bit)
		}
		return bits
	case len(named) > 0:
		return uint64(named[n%uint64(len(named))])
	}
	return n
}

func (p place) Text(f *schema.Field) (text string) {
	if f.Role == schema.Filler {
		return ""
	}
	p.filler.Fuzz(&text)
	if p.shape == Fullest {
		text += strings.Repeat("x", 1+p.random.Intn(4))
	}
	return text
}
