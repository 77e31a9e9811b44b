package replay

import (
	"errors"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/replay/internal/join"
	"github.com/acreplay/acreplay/sim"
)

// start is how a log begins.
type start struct {
	join.Plan
	// assumed holds the objects whose descriptions are assumed, by the plan or by the log itself.
	assumed []sim.GUID
}

// start reads as much of the log as it takes to tell whether it lacks its login.
func (l *Log) start(player sim.GUID) (start, error) {
	var s start
	var survey join.Survey
	surveying := true
	_, err := l.Scan(func(r *Record) error {
		if !surveying && !r.Assumed {
			return errStop
		}
		s.note(r)
		surveying = surveying && survey.Add(r)
		return nil
	})
	if err != nil && !errors.Is(err, errStop) {
		return s, err
	}
	if player == 0 {
		player = l.Header.Player
	}
	s.Plan = survey.Plan(player)
	for i := range s.Prelude {
		s.note(&s.Prelude[i])
	}
	return s, nil
}

func (s *start) note(r *Record) {
	if r.Assumed && r.Kind == RecordIn {
		if d := wire.Of(wire.In, r.Message).Description(); d != nil {
			s.assumed = append(s.assumed, d.Object)
		}
	}
}

// scanJoined is Scan with the assumed messages first, the events renumbered to
// follow them (JOIN-5), and an id in every record.
func (l *Log) scanJoined(s start, yield func(*Record) error) ([]Problem, error) {
	var joined Record
	place := uint32(0)
	for _, joined = range s.Prelude {
		place++
		joined.ID = place
		if err := yield(&joined); err != nil {
			return nil, err
		}
	}
	return l.Scan(func(r *Record) error {
		place++
		if r.ID != 0 && len(s.Prelude) == 0 {
			return yield(r)
		}
		joined = *r
		if r.ID == 0 {
			joined.ID = place
		} else {
			joined.ID += uint32(len(s.Prelude))
		}
		if r.Kind == RecordIn && len(s.Prelude) > 0 {
			joined.Message = s.Renumber(wire.Of(wire.In, r.Message))
		}
		return yield(&joined)
	})
}

// ScanJoined is Scan for the records as a replay meets them: each with its ID
// and, if the log begins after login, behind the messages that are assumed in
// its place. player is as in Options.
func (l *Log) ScanJoined(player sim.GUID, yield func(*Record) error) error {
	s, err := l.start(player)
	if err == nil {
		_, err = l.scanJoined(s, yield)
	}
	return err
}

// Joined returns the records that ScanJoined yields.
func (l *Log) Joined(player sim.GUID) ([]Record, error) {
	if l == nil {
		return nil, errNilLog
	}
	records := make([]Record, 0, len(l.records))
	err := l.ScanJoined(player, func(r *Record) error {
		records = append(records, *r)
		return nil
	})
	return records, err
}
