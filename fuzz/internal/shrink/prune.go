package shrink

import (
	"context"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// fewEnough is the number of records up to which each one's deletion is tried alone.
const fewEnough = 300

// Prune deletes from a log the records that are not pinned, as far as test
// allows, and changes no time. It first tries those that seldom matter. The
// objects that are needed may lose records, but are not tried whole.
func Prune(ctx context.Context, records []replay.Record, pinned func(*replay.Record) bool, needed func(sim.GUID) bool, test Test) []replay.Record {
	s := shrinker{ctx: ctx, records: records, test: test, pinned: pinned}
	s.deleteSuperseded()
	s.deleteGroups(func(r *replay.Record) uint32 {
		if g := subject(r); !needed(g) {
			return uint32(g)
		}
		return 0
	})
	free := 0
	for i := range s.records {
		if !pinned(&s.records[i]) {
			free++
		}
	}
	if free <= fewEnough {
		s.deleteRecords()
	}
	return s.records
}

// channel is one kind of message about one object.
type channel struct {
	subject sim.GUID
	code    uint32
}

// deleteSuperseded tries the messages that have no payload, and then all but
// the last few of each channel. A try costs a replay, so channels go whole, and
// one that needs more than a round's number is left as it is.
func (s *shrinker) deleteSuperseded() {
	s.deleteGroups(func(r *replay.Record) uint32 {
		if m := r.Message; m != nil && !s.pinned(r) && m.IsStub() {
			return m.Code
		}
		return 0
	})
	asked := map[channel]int{}
	for _, keep := range []int{32, 4, 1} {
		ids, numbers := map[channel][]uint32{}, map[channel]uint32{}
		for i := range s.records {
			if r, m := &s.records[i], s.records[i].Message; m != nil && !s.pinned(r) {
				c := channel{m.Subject, m.Code}
				if ids[c] = append(ids[c], r.ID); numbers[c] == 0 {
					numbers[c] = uint32(len(ids))
				}
			}
		}
		groups := map[uint32]uint32{}
		for c, list := range ids {
			if refused := asked[c] != 0 && len(list) > asked[c]; refused || len(list) <= keep {
				continue
			}
			asked[c] = keep
			for _, id := range list[:len(list)-keep] {
				groups[id] = numbers[c]
			}
		}
		s.deleteGroups(func(r *replay.Record) uint32 { return groups[r.ID] })
	}
}
