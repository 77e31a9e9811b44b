package hold

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

// Swaps writes the rules under which the second of two inbound messages of a log overtakes the first.
type Swaps struct {
	// places holds the ids of the records of each kind that the pairs have, in order.
	places map[kind][]uint32
}

type kind struct {
	name    string
	subject wire.GUID
}

func kindOf(r *replay.Record) kind {
	m := r.Message
	return kind{m.Name(), m.Subject}
}

// NewSwaps reads a log once, for pairs of the records that a replay meets. player is as in replay.Options.
func NewSwaps(log *replay.Log, player wire.GUID, pairs [][2]replay.Record) (*Swaps, error) {
	s := &Swaps{places: map[kind][]uint32{}}
	for i := range pairs {
		s.places[kindOf(&pairs[i][0])], s.places[kindOf(&pairs[i][1])] = nil, nil
	}
	if len(pairs) == 0 {
		return s, nil
	}
	return s, log.ScanJoined(player, func(r *replay.Record) error {
		if r.Kind != replay.RecordIn {
			return nil
		}
		if places, isWanted := s.places[kindOf(r)]; isWanted {
			s.places[kindOf(r)] = append(places, r.ID)
		}
		return nil
	})
}

// Rule returns the rule for one of the pairs.
func (s *Swaps) Rule(pair [2]replay.Record) string {
	rule := s.pattern(&pair[0]) + " until " + s.pattern(&pair[1])
	const margin = 2 * time.Second
	if needed := pair[1].Time - pair[0].Time + margin; needed > DefaultLimit {
		rule += fmt.Sprintf(" for %ds", min(needed, longestLimit-time.Second)/time.Second+1)
	}
	return rule
}

func (s *Swaps) pattern(r *replay.Record) string {
	k := kindOf(r)
	text, places := k.name, s.places[k]
	if k.subject != 0 {
		text += " guid=" + k.subject.String()
	}
	for i, id := range places {
		if id == r.ID && len(places) > 1 {
			return fmt.Sprintf("%s nth=%d", text, i+1)
		}
	}
	return text
}
