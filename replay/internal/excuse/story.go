package excuse

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// story is one run's trace, by message and by guid.
type story struct {
	player   wire.GUID
	messages map[uint32]*message
	naming   map[wire.GUID][]uint32
	expiries map[wire.GUID][]expiry
}

// message is what became of one message.
type message struct {
	trace.Arrival
	// turn is its place in the order of handling: when it arrived, or for an
	// event or a description, when it stopped waiting.
	turn int
	// reached says that it got to its handler, rather than waiting for ever.
	reached, applied bool
	// guarded says that INV-11 had a placement property ignored.
	guarded                bool
	parked, futureInstance bool
	// unslots says that, as a position, it took its object from another's hand and so zeroed its location (OBJ-6).
	unslots bool
}

type expiry struct {
	turn int
	time time.Duration
}

func tell(t *trace.Trace) *story {
	s := &story{messages: map[uint32]*message{}, naming: map[wire.GUID][]uint32{}, expiries: map[wire.GUID][]expiry{}}
	var named []wire.GUID
	for turn := range t.Entries {
		e := &t.Entries[turn]
		if e.Outcome == trace.Expired {
			s.expiries[e.Object] = append(s.expiries[e.Object], expiry{turn, e.Time})
			continue
		}
		switch body := e.Body.(type) {
		case *wire.Stub, *wire.QualityUpdate: // neither writes a field that an excuse is for
			continue
		case *wire.PlayerCreate:
			s.player = body.Player
		}
		m := s.messages[e.ID]
		named = named[:0]
		if m == nil {
			m = &message{Arrival: e.Arrival}
			s.messages[e.ID], named = m, e.AppendNamed(named)
		}
		m.take(e, turn)
		// A PlayerDescription also decides about the items that it leaves out (INV-6).
		_, relists := e.Body.(*wire.PlayerDescription)
		for _, w := range e.Writes {
			if w.Part == trace.Contents || relists && w.Part == trace.Triple {
				named = append(named, w.Object)
			}
		}
		for _, g := range named {
			s.naming[g] = append(s.naming[g], e.ID)
		}
	}
	return s
}

func (m *message) take(e *trace.Entry, turn int) {
	if !m.parked || m.Description() != nil {
		m.turn = turn
	}
	m.parked = m.parked || e.Outcome == trace.Parked
	m.reached = e.Outcome != trace.Parked && e.Outcome != trace.Held
	m.applied = e.Outcome == trace.Applied
	m.guarded = e.Outcome == trace.Ignored && e.Rule == "INV-11"
	m.unslots = kindOf(e.Message) == stamped && slices.Contains(e.Writes, trace.Write{Object: e.Object, Part: trace.Triple})
	m.futureInstance = e.Rule == "OBJ-13"
}

func (s *story) expiriesBefore(g wire.GUID, m *message) int {
	n := 0
	for _, e := range s.expiries[g] {
		if e.turn < m.turn {
			n++
		}
	}
	return n
}
