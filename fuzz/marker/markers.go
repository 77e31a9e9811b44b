package marker

import (
	"hash/fnv"
	"math"
	"math/rand/v2"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// mark gives a field its two markers. They depend on its path and not on the shape, so that a simpler message keeps them.
func (r recipe) mark(l *leaf) {
	hash := fnv.New64a()
	hash.Write([]byte(l.path))
	random := rand.New(rand.NewPCG(hash.Sum64(), uint64(r.seed)<<8+uint64(r.variant)))
	f := l.Field
	l.other.Field = f
	switch l.values = valuesOf(r.kind, l); {
	case l.values != nil:
		l.Number, l.other.Number = l.values.markers(l)
	case f.Type.IsText():
		length := r.textLength(l, int(hash.Sum64()%variantsMax))
		l.Text, l.other.Text = letters(random, 'Q', length), letters(random, 'Z', length)
	case f.Type == schema.Float && f.Size == 4:
		eighths := 8001 + 2*random.IntN(16000)
		l.Number = uint64(math.Float32bits(float32(eighths) / 8))
		l.other.Number = uint64(math.Float32bits(float32(eighths+32002) / 8))
	case f.Type == schema.Float:
		// Thousandths fill the low four bytes too, which a parser that takes it for an f32 would read.
		thousandths := 100_000_001 + 10*random.IntN(40_000_000)
		l.Number = math.Float64bits(float64(thousandths) / 1000)
		l.other.Number = math.Float64bits(float64(thousandths+412_345_672) / 1000)
	case f.Type == schema.Packed:
		l.Number, l.other.Number = integers(random, 2+r.variant%2) // its short form, or its long one
		l.Number += uint64(f.Base)
		l.other.Number += uint64(f.Base)
	default:
		l.Number, l.other.Number = integers(random, f.Size)
		if r.variant%2 == 1 && (f.Type == schema.Signed || wire.IsGUID(f)) {
			l.Number |= 1 << (8*f.Size - 1)
			l.other.Number |= 1 << (8*f.Size - 1)
		}
	}
}

func (r recipe) textLength(l *leaf, offset int) int {
	const short, long = 6, 300
	switch {
	case l.Field.Type == schema.Bytes:
		return len(l.Text)
	case r.texts == emptyTexts:
		return 0
	case r.texts == longTexts && l.Field.Name == "text":
		return long
	}
	return short + (r.variant+offset)%variantsMax
}

// integers returns two numbers that differ in every byte, and have no byte that is 0.
// Their top bits are clear, since some fields keep a flag there.
func integers(random *rand.Rand, size int) (a, b uint64) {
	const least, span = 0x11, 0x37
	for range size {
		a = a<<8 | uint64(least+random.IntN(span))
		b = b<<8 | uint64(least+span+random.IntN(span))
	}
	return a, b
}

// letters returns a word that no language would take for a number.
func letters(random *rand.Rand, first byte, length int) string {
	text := []byte{first}
	for len(text) < length {
		text = append(text, byte('g'+random.IntN(20)))
	}
	return string(text[:length])
}
