package snapshot

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"
	"unsafe"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim/wire"
)

type padded struct {
	On   bool
	Wide uint64
	Half uint16
}

type exported struct {
	Name   string
	Grid   [2][2]padded
	Rows   [][]int32
	Padded []padded
	Maybe  *padded
	Texts  [2]*string
}

type sample struct {
	exported
	table   idmap.Map[uint32, []string]
	message *wire.Message
	scratch func() `snapshot:"-"`
}

func newSample(seed int64, keys ...uint32) *sample {
	s := &sample{message: wire.New(&wire.PlayerCreate{Player: wire.GUID(seed)})}
	s.message, _ = wire.Decode(wire.In, s.message.Bytes())
	fuzz.NewWithSeed(seed).NilChance(0.3).NumElements(1, 4).Fuzz(&s.exported)
	for _, key := range keys {
		value, _ := s.table.Add(key)
		*value = []string{string(rune('a' + key))}
	}
	return s
}

func codecFor[T any](t testing.TB) *Codec[T] {
	c, err := New[T]()
	require.NoError(t, err)
	return c
}

func TestRoundTripIntoNewAndUsedValues(t *testing.T) {
	c, used := codecFor[sample](t), &sample{scratch: func() {}}
	for seed := range int64(200) {
		keys := []uint32{7, 3, 9, 1}[:seed%5]
		from, fresh := newSample(seed, keys...), new(sample)
		data := c.Append(nil, from)
		for _, into := range []*sample{fresh, used} {
			require.NoError(t, c.Decode(data, into))
			require.Equal(t, data, c.Append(nil, into))
			require.Equal(t, from.message.Body, into.message.Body)
			for key := range uint32(10) {
				require.Equal(t, from.table.Get(key), into.table.Get(key))
			}
		}
		require.Equal(t, from.exported, fresh.exported)
	}
	assert.NotNil(t, used.scratch, "a tagged field is left alone")
}

func TestWarmBuffersAreReused(t *testing.T) {
	c, s := codecFor[sample](t), newSample(1, 1, 2, 3)
	data := c.Append(nil, s)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		data = c.Append(data[:0], s)
		require.NoError(t, c.Decode(data, s))
	}))
}

func TestDecodingLeavesASharedMessageAlone(t *testing.T) {
	c, s := codecFor[sample](t), newSample(1)
	shared := s.message
	require.NoError(t, c.Decode(c.Append(nil, newSample(2)), s))
	assert.Equal(t, &wire.PlayerCreate{Player: 1}, shared.Body)
	assert.Equal(t, &wire.PlayerCreate{Player: 2}, s.message.Body)
}

func TestPaddingIsLeftOut(t *testing.T) {
	var v padded
	bytesAt(unsafe.Pointer(&v), unsafe.Sizeof(v))[1] = 0xFF
	data := codecFor[padded](t).Append(nil, &v)
	assert.Equal(t, make([]byte, 1+8+2), data[fingerprintBytes:len(data)-checksumBytes])
}

func refusal[T any]() error {
	_, err := New[T]()
	return err
}

func TestWhatIsNotPlainDataIsRefused(t *testing.T) {
	type chain struct{ Next *chain }
	assert.ErrorContains(t, refusal[struct{ M map[int]int }](), ".M: map[int]int is not plain data")
	assert.ErrorContains(t, refusal[[]func()](), "func() is not plain data")
	assert.ErrorContains(t, refusal[*error](), "error is not plain data")
	assert.ErrorContains(t, refusal[chan int](), "chan int is not plain data")
	assert.ErrorContains(t, refusal[chain](), "contains itself")
	assert.ErrorContains(t, refusal[[]struct{}](), "hold no data")
}

func TestAnotherLayoutIsRefused(t *testing.T) {
	type before struct{ A, B uint32 }
	data := codecFor[before](t).Append(nil, &before{})
	type swapped struct{ B, A uint32 }
	assert.ErrorContains(t, codecFor[swapped](t).Decode(data, &swapped{}), "another version")
	type retyped struct{ A, B float32 }
	assert.ErrorContains(t, codecFor[retyped](t).Decode(data, &retyped{}), "another version")
}

func TestDamageIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	c, into := codecFor[sample](t), newSample(2, 5)
	data, before := c.Append(nil, newSample(1, 1, 2)), c.Append(nil, into)
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 0x10
		require.Error(t, c.Decode(flipped, into))
		require.Error(t, c.Decode(data[:i], into))
	}
	assert.Equal(t, before, c.Append(nil, into))
}

// forge gives any body a right fingerprint and checksum.
func forge[T any](c *Codec[T], body []byte) []byte {
	data := append(binary.LittleEndian.AppendUint64(nil, c.fingerprint), body...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func TestForgedDataIsRefused(t *testing.T) {
	c := codecFor[[]bool](t)
	for _, tc := range []struct {
		body []byte
		want string
	}{
		{binary.AppendUvarint(nil, 1<<62), "exceeds what the 0 bytes left can hold"},
		{[]byte{0x80}, "cut short"},
		{[]byte{1, 2}, "boolean is 2"},
		{[]byte{0, 0}, "left over"},
	} {
		assert.ErrorContains(t, c.Decode(forge(c, tc.body), new([]bool)), tc.want)
	}
}

func FuzzDecode(f *testing.F) {
	c := codecFor[sample](f)
	data := c.Append(nil, newSample(1, 1, 2))
	body := data[fingerprintBytes : len(data)-checksumBytes]
	for i := range body {
		f.Add(body[:i])
		f.Add(slices.Concat(body[:i], []byte{^body[i]}, body[i+1:]))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var first, second sample
		if c.Decode(forge(c, body), &first) == nil {
			require.NoError(t, c.Decode(c.Append(nil, &first), &second))
			require.Equal(t, first.exported, second.exported)
		}
	})
}

func TestHash(t *testing.T) {
	h, err := NewHasher[sample](HashOptions{Omit: []string{"snapshot.exported.Name"}, Unordered: []string{"snapshot.exported.Rows"}})
	require.NoError(t, err)
	sum := func(change func(*sample), keys ...uint32) uint64 {
		s := newSample(1, keys...)
		s.Rows = [][]int32{{1, 2}, {3}}
		change(s)
		return h.Sum(s)
	}
	same := func(*sample) {}
	base := sum(same, 1, 2)
	assert.Equal(t, base, sum(same, 2, 1), "order of an idmap")
	assert.Equal(t, base, sum(func(s *sample) { s.Name += "x" }, 1, 2), "omitted field")
	assert.Equal(t, base, sum(func(s *sample) { slices.Reverse(s.Rows) }, 1, 2), "unordered slice")
	assert.NotEqual(t, base, sum(same, 1, 3), "keys of an idmap")
	assert.NotEqual(t, base, sum(func(s *sample) { slices.Reverse(s.table.Values()) }, 1, 2), "values of an idmap")
	assert.NotEqual(t, base, sum(func(s *sample) { slices.Reverse(s.Rows[0]) }, 1, 2), "ordered slice")
	assert.NotEqual(t, base, sum(func(s *sample) { s.Grid[1][1].Half++ }, 1, 2), "number")
	assert.NotEqual(t, base, sum(func(s *sample) { s.message = newSample(2).message }, 1, 2), "message")

	_, err = NewHasher[sample](HashOptions{Omit: []string{"snapshot.sample.gone"}})
	assert.ErrorContains(t, err, "no field snapshot.sample.gone")
}
