package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"sync"
)

type coderMode uint8

const (
	reading coderMode = iota
	writing
	measuring
)

// coder reads, writes or measures one message. Its methods take pointers so
// that one walk serves all three; they store through them only when reading.
// After an error every read is a no-op, so walks need no checks of their own.
type coder struct {
	mode coderMode
	buf  []byte
	// pos counts from the opcode, which is what alignment goes by.
	pos int
	// skipped counts unread bytes inside a block that states its own length.
	skipped int
	err     error
}

// A coder escapes through the Body interface, so they are reused.
var coders = sync.Pool{New: func() any { return new(coder) }}

func newCoder(mode coderMode, buf []byte) *coder {
	c, _ := coders.Get().(*coder)
	c.mode, c.buf = mode, buf
	return c
}

func (c *coder) release() {
	*c = coder{}
	coders.Put(c)
}

func (c *coder) reading() bool { return c.mode == reading }

func (c *coder) left() int { return len(c.buf) - c.pos }

// fail stops a read. A cause never holds a value from the payload, which may be private.
func (c *coder) fail(at int, cause string) {
	if !c.reading() {
		return
	}
	if c.err == nil {
		c.err = fmt.Errorf("field at byte %d: %s", at, cause)
	}
	c.pos = len(c.buf)
}

func (c *coder) truncated(need int) {
	if c.err == nil {
		c.fail(c.pos, fmt.Sprintf("needs %d bytes, only %d left", need, c.left()))
	}
}

// next returns the n bytes to read or fill, or nil if there is nothing to do.
func (c *coder) next(n int) []byte {
	switch c.mode {
	case reading:
		if n > c.left() {
			c.truncated(n)
			return nil
		}
		c.pos += n
		return c.buf[c.pos-n : c.pos]
	case writing:
		var zeros [8]byte
		c.pos += n
		c.buf = append(c.buf, zeros[:n]...)
		return c.buf[len(c.buf)-n:]
	default:
		c.pos += n
		return nil
	}
}

func u8[T ~uint8](c *coder, p *T) {
	switch b := c.next(1); {
	case b == nil:
	case c.reading():
		*p = T(b[0])
	default:
		b[0] = uint8(*p)
	}
}

func u16[T ~uint16](c *coder, p *T) {
	switch b := c.next(2); {
	case b == nil:
	case c.reading():
		*p = T(binary.LittleEndian.Uint16(b))
	default:
		binary.LittleEndian.PutUint16(b, uint16(*p))
	}
}

func u32[T ~uint32 | ~int32](c *coder, p *T) {
	switch b := c.next(4); {
	case b == nil:
	case c.reading():
		*p = T(binary.LittleEndian.Uint32(b))
	default:
		binary.LittleEndian.PutUint32(b, uint32(*p))
	}
}

func u64[T ~uint64 | ~int64](c *coder, p *T) {
	switch b := c.next(8); {
	case b == nil:
	case c.reading():
		*p = T(binary.LittleEndian.Uint64(b))
	default:
		binary.LittleEndian.PutUint64(b, uint64(*p))
	}
}

func f32(c *coder, p *float32) {
	bits := math.Float32bits(*p)
	u32(c, &bits)
	if c.reading() {
		*p = math.Float32frombits(bits)
	}
}

func f64(c *coder, p *float64) {
	bits := math.Float64bits(*p)
	u64(c, &bits)
	if c.reading() {
		*p = math.Float64frombits(bits)
	}
}

// differs compares bit patterns, so that -0 and NaN survive a round trip.
func differs(a, b float32) bool { return math.Float32bits(a) != math.Float32bits(b) }

// align pads to four bytes. Senders may leave the padding off the very end.
func (c *coder) align() {
	n := -c.pos & 3
	if c.reading() {
		n = min(n, c.left())
	}
	c.next(n)
}

// patch overwrites the word that was written at pos.
func (c *coder) patch(pos int, word uint32) {
	if c.mode == writing {
		binary.LittleEndian.PutUint32(c.buf[len(c.buf)-(c.pos-pos):], word)
	}
}

// flagWord says which optional fields follow it. When writing, it collects the
// bits of the fields that are needed, and close puts them in place.
type flagWord struct {
	c    *coder
	pos  int
	bits uint32
}

func (c *coder) flags(p *uint32) flagWord {
	pos := c.pos
	u32(c, p)
	return flagWord{c, pos, *p}
}

// has reports whether the field of a bit is on the wire.
func (f *flagWord) has(bit uint32, needed bool) bool {
	if needed && !f.c.reading() {
		f.bits |= bit
	}
	return f.bits&bit != 0
}

func (f *flagWord) close() { f.c.patch(f.pos, f.bits) }

// The opt functions walk an optional field whose default is zero.

func opt8[T ~uint8](f *flagWord, bit uint32, p *T) {
	if f.has(bit, *p != 0) {
		u8(f.c, p)
	}
}

func opt16[T ~uint16](f *flagWord, bit uint32, p *T) {
	if f.has(bit, *p != 0) {
		u16(f.c, p)
	}
}

func opt32[T ~uint32](f *flagWord, bit uint32, p *T) {
	if f.has(bit, *p != 0) {
		u32(f.c, p)
	}
}

func optFloat(f *flagWord, bit uint32, p *float32, absent float32) {
	if f.has(bit, differs(*p, absent)) {
		f32(f.c, p)
	}
}

func optVec(f *flagWord, bit uint32, v *Vec3) {
	if f.has(bit, differs(v[0], 0) || differs(v[1], 0) || differs(v[2], 0)) {
		v.walk(f.c)
	}
}

func optTable[T any](f *flagWord, bit uint32, t *Table[T], size int, value func(*coder, *T)) {
	if f.has(bit, len(t.Entries) > 0) {
		table(f.c, t, size, value)
	}
}

// sized returns the n items to walk, each at least size bytes long. When
// reading it makes them, if that many can fit in what is left.
func sized[T any](c *coder, items *[]T, n uint32, size int) []T {
	if !c.reading() {
		return (*items)[:n]
	}
	if uint64(n)*uint64(size) > uint64(c.left()) {
		c.fail(c.pos, fmt.Sprintf("count is more than the %d bytes left can hold", c.left()))
		return nil
	}
	if n > 0 {
		*items = make([]T, n)
	}
	return *items
}

func list[T any](c *coder, p *[]T, size int, item func(*T, *coder)) {
	n := uint32(len(*p))
	u32(c, &n)
	items := sized(c, p, n, size)
	for i := range items {
		item(&items[i], c)
	}
}

func table[T any](c *coder, t *Table[T], size int, value func(*coder, *T)) {
	n := uint16(min(len(t.Entries), math.MaxUint16))
	u16(c, &n)
	u16(c, &t.Buckets)
	entries := sized(c, &t.Entries, uint32(n), 4+size)
	for i := range entries {
		u32(c, &entries[i].Key)
		value(c, &entries[i].Value)
	}
}

// The bases of packed ids.
const (
	baseMesh    uint32 = 0x01000000
	basePalette uint32 = 0x04000000
	baseTexture uint32 = 0x05000000
	baseIcon    uint32 = 0x06000000
)

// The largest offsets that ACE and retail pack into two bytes.
const (
	shortIDMax       = 0x7FFF
	shortIDMaxRetail = 0x3FFF
)

// packedOffset is what the wire holds for id. An id below its base, such as 0, becomes the base.
func packedOffset(id, base uint32) uint32 {
	switch {
	case base == 0:
		return id & 0x7FFFFFFF
	case id < base:
		return 0
	default:
		return (id - base) & 0x3FFFFFFF
	}
}

// packed walks an id that takes two bytes if it is near its base, else four.
// Retail and ACE draw that line differently, and reading notes retail's way.
func packed(c *coder, p *uint32, base uint32, retail *bool) {
	offset := packedOffset(*p, base)
	first, second := uint16(offset), uint16(offset)
	if offset > shortIDMax || *retail && offset > shortIDMaxRetail {
		first = 0x8000 | uint16(offset>>16)
	}
	u16(c, &first)
	offset = uint32(first)
	if first&0x8000 != 0 {
		u16(c, &second)
		offset = packedOffset(base+(offset&0x7FFF)<<16+uint32(second), base)
	}
	if c.reading() {
		*p = base + offset
		*retail = *retail || first&0x8000 != 0 && offset > shortIDMaxRetail && offset <= shortIDMax
	}
}

func (v *Vec3) walk(c *coder) {
	for i := range v {
		f32(c, &v[i])
	}
}

func (p *Position) walk(c *coder) {
	u32(c, &p.Cell)
	p.Origin.walk(c)
	for i := range p.Rotation {
		f32(c, &p.Rotation[i])
	}
}
