package shrink

import (
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// fewEnough is the number of records up to which each one's deletion is tried alone.
const fewEnough = 300

// Prune deletes from a log the records that are not pinned, as far as test
// allows, and changes no time. It first tries those that seldom matter.
func Prune(records []replay.Record, pinned func(*replay.Record) bool, test Test) []replay.Record {
	s := shrinker{records: records, test: test, pinned: pinned}
	s.deleteSuperseded()
	s.deleteGroups(func(r *replay.Record) uint32 { return uint32(subject(r)) })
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

// Names reports whether a record is about g.
func Names(r *replay.Record, g sim.GUID) bool { return names(r, g) }

// deleteSuperseded tries the messages that a later one of the same kind and
// object follows, and those that have no payload.
func (s *shrinker) deleteSuperseded() {
	type channel struct {
		subject sim.GUID
		code    uint32
	}
	seen, superseded := map[channel]bool{}, map[uint32]bool{}
	for i := len(s.records) - 1; i >= 0; i-- {
		if r, m := &s.records[i], message(&s.records[i]); m != nil && !s.pinned(r) {
			_, isStub := m.Body.(*wire.Stub)
			superseded[r.ID], seen[channel{m.Subject, m.Code}] = isStub || seen[channel{m.Subject, m.Code}], true
		}
	}
	s.deleteGroups(func(r *replay.Record) uint32 {
		if superseded[r.ID] {
			return r.ID
		}
		return 0
	})
}
