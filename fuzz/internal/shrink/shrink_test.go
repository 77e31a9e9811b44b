package shrink_test

import (
	"context"
	"flag"
	"hash/fnv"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/fuzz/internal/shrink"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func spell(t require.TestingT, lines ...string) []replay.Record {
	var speller wire.Speller
	var records []replay.Record
	for i, line := range lines {
		m, err := speller.Parse(wire.In, line)
		require.NoError(t, err)
		records = append(records, replay.Record{Kind: replay.RecordIn, Message: m, ID: uint32(i + 1), Time: time.Duration(i+1) * time.Minute})
	}
	return records
}

// deletes returns n records about a few objects, in operations of three.
func deletes(n int) []replay.Record {
	records := make([]replay.Record, n)
	for i := range records {
		records[i] = replay.Record{Kind: replay.RecordIn, Message: wire.New(&wire.DeleteObject{Object: wire.GUID(1 + i%5)}), ID: uint32(i + 1), Op: uint32(i / 3)}
	}
	return records
}

func ids(records []replay.Record) []uint32 {
	list := []uint32{}
	for _, r := range records {
		list = append(list, r.ID)
	}
	return list
}

func TestOnlyTheNeededRecordsStay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		needed := rapid.SliceOfNDistinct(rapid.Uint32Range(1, 100), 0, 6, rapid.ID).Draw(t, "needed")
		got := shrink.Minimal(context.Background(), deletes(100), wire.GUID(rapid.IntRange(0, 5).Draw(t, "focus")), func(records []replay.Record) bool {
			have := ids(records)
			return !slices.ContainsFunc(needed, func(id uint32) bool { return !slices.Contains(have, id) })
		})
		require.ElementsMatch(t, needed, ids(got))
	})
}

// A real fault can vanish with one deletion and return with the next, so this one comes and goes at random.
func TestNoSingleRecordCanGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, salt := rapid.IntRange(1, 40).Draw(t, "records"), rapid.Byte().Draw(t, "salt")
		shows := func(records []replay.Record) bool {
			h := fnv.New32a()
			for _, r := range records {
				_, _ = h.Write([]byte{salt, byte(r.ID)})
			}
			return len(records) == n || len(records) > n/4 && h.Sum32()%3 == 0
		}
		got := shrink.Minimal(context.Background(), deletes(n), 0, shows)
		require.True(t, shows(got))
		for i := range got {
			require.False(t, shows(slices.Delete(slices.Clone(got), i, i+1)), "record %d can go", got[i].ID)
		}
	})
}

func TestDelaysGapsAndListsShrinkAndTheLoginStays(t *testing.T) {
	records := spell(t, "PlayerCreate guid=0x50000001", "DeleteObject guid=9", "ViewContents container=5 items=6,7,8")
	for i := range records {
		records[i].Delay = 9 * time.Second
	}
	got := shrink.Minimal(context.Background(), records, 0, func(records []replay.Record) bool {
		last := records[len(records)-1]
		return last.Delay > time.Second/2 && slices.Contains(last.Message.AppendNamed(nil), 7)
	})
	require.Equal(t, []uint32{1, 3}, ids(got))
	assert.Equal(t, []wire.GUID{5, 7}, got[1].Message.AppendNamed(nil))
	assert.Equal(t, []time.Duration{0, time.Second}, []time.Duration{got[0].Delay, got[1].Delay})
	assert.Equal(t, 200*time.Millisecond, got[1].Time)
}

func TestRenumberClosesGapsAndKeepsOrder(t *testing.T) {
	records := spell(t, "UseDone to=1 seq=9", "UseDone to=1 seq=4", "UseDone to=2 seq=7", "UseDone to=1 seq=9", "CharacterLogOff", "UseDone to=1 seq=12")
	shrink.Renumber(records)
	var numbers []uint32
	for _, r := range records {
		numbers = append(numbers, r.Message.Sequence)
	}
	assert.Equal(t, []uint32{2, 1, 1, 2, 0, 1}, numbers)
}

func TestAMessageKeepsWhatItNeedsToMakeSense(t *testing.T) { // VRD-7
	records := spell(t, "PlayerCreate guid=1", "CreateObject guid=2", "CreateObject guid=3", "CreateObject guid=4 container=2",
		"CreateObject guid=5 parent=3:RightHand", "PublicUpdatePropertyInstanceId guid=6 key=Container value=2", "PutObjInContainer item=6 container=2")
	for i := range records {
		records[i].Op = 1
	}
	for faulty, want := range map[uint32][]uint32{4: {1, 2, 4}, 5: {1, 3, 5}, 6: {1, 2, 6, 7}} {
		got := shrink.Minimal(context.Background(), records, 0, func(records []replay.Record) bool { return slices.Contains(ids(records), faulty) })
		assert.Equal(t, want, ids(got))
	}
}

func TestAnEndedContextEndsTheShrinking(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	tries := 0
	got := shrink.Minimal(ctx, deletes(50_000), 0, func([]replay.Record) bool {
		tries++
		cancel()
		return false
	})
	assert.Len(t, got, 50_000)
	assert.Equal(t, 1, tries)
}
