package race

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// A login describes every item in the same way, so most windows are alike up to their last member. Their orders
// then meet in the same states, and only the first such window needs a search to learn which those are.

// endings is what the search of a window has shown of all that are like it.
type endings struct {
	// orders holds one order for each state in which the members can leave the client.
	orders [][]int
	runs   int64
}

var likenessSeed = maphash.MakeSeed()

// likeness returns a hash of the steps up to the last member, and of how the members can swap. It leaves out
// which guids the related objects have, though not their order, and what a description says only of looks and worth.
func (s *search) likeness() uint64 {
	var h maphash.Hash
	h.SetSeed(likenessSeed)
	maphash.WriteComparable(&h, [2][maxMembers]uint64{s.impassable, s.lossy})
	for _, at := range s.at {
		maphash.WriteComparable(&h, at)
	}
	related := slices.Sorted(maps.Keys(s.related))
	var data []byte
	for _, step := range s.steps[:s.at[len(s.at)-1]+1] {
		if data = data[:0]; step.Message != nil {
			data = withRanks(plain(step.Message).Append(data), related)
		}
		maphash.WriteComparable(&h, [4]int64{int64(step.Kind), int64(step.Length), step.Frames, int64(len(data))})
		_, _ = h.Write(data) // it never fails
	}
	return h.Sum64()
}

// plain returns a message without the parts of a description that decide nothing about where an object is.
func plain(m *wire.Message) *wire.Message {
	create, isCreate := m.Body.(*wire.CreateObject)
	if !isCreate {
		return m
	}
	d := create.Description
	d.Appearance = wire.ObjDesc{}
	w := &d.Weenie
	w.Name, w.PluralName, w.Class, w.Icon, w.Value, w.Burden, w.Workmanship = "", "", 0, 0, 0, 0, 0
	return wire.New(&wire.CreateObject{Description: d})
}

// withRanks overwrites each of some guids in a message's bytes with its rank among them. The highest byte, which tells its kind, stays.
func withRanks(data []byte, guids []sim.GUID) []byte {
	for rank, g := range guids {
		var spelled [4]byte
		binary.LittleEndian.PutUint32(spelled[:], uint32(g))
		for rest := data; ; {
			at := bytes.Index(rest, spelled[:])
			if at < 0 {
				break
			}
			binary.LittleEndian.PutUint32(rest[at:], (uint32(g)|0xFFFFFF)-uint32(rank))
			rest = rest[at+len(spelled):]
		}
	}
	return data
}

// endsAsLogged reports whether the object ends up as in the log after each of the orders of a window like this one.
func (s *search) endsAsLogged(like *endings) bool {
	for _, order := range like.orders {
		if slices.IsSorted(order) {
			continue // the steps were chosen by that order
		}
		s.scratch = appendOrder(append(s.scratch[:0], s.steps[:s.at[0]]...), s.steps, s.at, 0, order, true)
		if outcome, err := s.finish(s.client, s.scratch); err != nil || outcome != (Outcome{}) {
			return false
		}
	}
	return true
}
