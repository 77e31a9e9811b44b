package shrink

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// The gaps and delays that a case is rounded down to, where it allows.
var roundTimes = []time.Duration{tidy, time.Second}

// tidy is the unit of a time that reads well. Every class's longest delay is a multiple of it.
const tidy = 100 * time.Millisecond

// edit tries a copy of the records that change has altered.
func (s *shrinker) edit(change func(records []replay.Record)) bool {
	if s.ctx.Err() != nil {
		return false
	}
	candidate := slices.Clone(s.records)
	change(candidate)
	return s.try(candidate)
}

// undoDelays takes delays away, and shortens those that are needed.
func (s *shrinker) undoDelays() bool {
	var delayed []int
	for i := range s.records {
		if s.records[i].Delay != 0 {
			delayed = append(delayed, i)
		}
	}
	progress := byChunks(s.ctx, len(delayed), func(from, to int) bool {
		return s.edit(func(records []replay.Record) {
			for _, i := range delayed[from:to] {
				records[i].Delay = 0
			}
		})
	})
	for _, i := range delayed {
		for _, delay := range roundTimes {
			if delay < s.records[i].Delay && s.edit(func(records []replay.Record) { records[i].Delay = delay }) {
				progress = true
			}
		}
	}
	return progress
}

// closeGaps takes out idle time, by moving all that follows a gap closer.
func (s *shrinker) closeGaps() bool {
	progress := false
	for i := range s.records {
		for _, short := range roundTimes {
			if gap := s.gap(i); gap > short && s.shift(i, short-gap) {
				progress = true
			}
		}
	}
	return progress
}

// roundUp lengthens the gaps and delays that are not tidy, and could not be shortened.
func (s *shrinker) roundUp() bool {
	progress := false
	for i := range s.records {
		if odd := s.gap(i) % tidy; odd != 0 && (s.shift(i, tidy-odd) || s.shift(i, -odd)) {
			progress = true
		}
		if odd := s.records[i].Delay % tidy; odd != 0 && s.edit(func(records []replay.Record) { records[i].Delay += tidy - odd }) {
			progress = true
		}
	}
	return progress
}

// gap returns the time before record i.
func (s *shrinker) gap(i int) time.Duration {
	if i == 0 {
		return s.records[0].Time
	}
	return s.records[i].Time - s.records[i-1].Time
}

// shift tries to move record i and all that follow.
func (s *shrinker) shift(i int, by time.Duration) bool {
	return s.edit(func(records []replay.Record) {
		for j := i; j < len(records); j++ {
			records[j].Time += by
		}
	})
}

// trimTruth leaves out what an expected object need not state. The messages
// that only served to get those fields right can then go too.
func (s *shrinker) trimTruth() bool {
	progress := false
	for i := range s.records {
		e := s.records[i].Expected
		if e == nil || e.Gone || s.records[i].Kind != replay.RecordTruth {
			continue
		}
		for field := sim.Fields(1); field != 0; field <<= 1 {
			if e.Fields.Has(field) && s.restate(i, func(e *invariants.Expected) { e.Fields &^= field }) {
				progress = true
			}
		}
		if e.Place != invariants.AnyPlace && s.restate(i, func(e *invariants.Expected) { e.Place = invariants.AnyPlace }) {
			progress = true
		}
	}
	return progress
}

// restate tries a change to record i's object. It goes through its saved form,
// so that the values that are no longer stated are gone.
func (s *shrinker) restate(i int, change func(*invariants.Expected)) bool {
	e := *s.records[i].Expected
	change(&e)
	saved, err := e.MarshalJSON()
	return err == nil && e.UnmarshalJSON(saved) == nil && s.edit(func(records []replay.Record) { records[i].Expected = &e })
}

// trimLists deletes entries from the lists inside messages.
func (s *shrinker) trimLists() bool {
	progress := false
	for i := range s.records {
		if s.records[i].Kind != replay.RecordIn {
			continue
		}
		m := s.records[i].Message
		entries := slices.DeleteFunc(m.AppendNamed(nil), func(g wire.GUID) bool { return g == m.Subject })
		progress = byChunks(s.ctx, len(entries), func(from, to int) bool {
			return s.edit(func(records []replay.Record) {
				records[i].Message = withoutEntries(records[i].Message, entries[from:to])
			})
		}) || progress
	}
	return progress
}

// withoutEntries returns m with some guids left out of its lists.
func withoutEntries(m *wire.Message, doomed []wire.GUID) *wire.Message {
	content := func(c wire.Content) bool { return slices.Contains(doomed, c.Item) }
	trim := func(d wire.Description) wire.Description {
		d.Physics.Children = slices.DeleteFunc(slices.Clone(d.Physics.Children), func(l wire.Link) bool { return slices.Contains(doomed, l.Object) })
		return d
	}
	var body wire.Body
	switch old := m.Body.(type) {
	case *wire.ViewContents:
		body = &wire.ViewContents{Container: old.Container, Contents: slices.DeleteFunc(slices.Clone(old.Contents), content)}
	case *wire.PlayerDescription:
		trimmed := *old
		trimmed.Inventory = slices.DeleteFunc(slices.Clone(old.Inventory), content)
		trimmed.Equipment = slices.DeleteFunc(slices.Clone(old.Equipment), func(p wire.Placement) bool { return slices.Contains(doomed, p.Item) })
		body = &trimmed
	case *wire.CreateObject:
		body = &wire.CreateObject{Description: trim(old.Description)}
	case *wire.UpdateObject:
		body = &wire.UpdateObject{Description: trim(old.Description)}
	default:
		return m
	}
	if m.Wrapped {
		return wire.NewEvent(m.Recipient, m.Sequence, body)
	}
	return wire.New(body)
}

// Renumber closes the gaps that deletions leave in each session's event
// numbers, and keeps their order (JOIN-5). It changes records in place.
func Renumber(records []replay.Record) {
	numbers := map[wire.GUID][]uint32{}
	from := 0
	for i := 0; i <= len(records); i++ {
		if i < len(records) && !record.EndsSession(&records[i]) {
			if m := event(&records[i]); m != nil {
				numbers[m.Recipient] = append(numbers[m.Recipient], m.Sequence)
			}
			continue
		}
		for recipient, list := range numbers {
			slices.Sort(list)
			numbers[recipient] = slices.Compact(list)
		}
		for ; from < i; from++ {
			if m := event(&records[from]); m != nil {
				if rank, _ := slices.BinarySearch(numbers[m.Recipient], m.Sequence); uint32(rank+1) != m.Sequence {
					records[from].Message = m.Renumbered(uint32(rank + 1))
				}
			}
		}
		clear(numbers)
	}
}

func event(r *replay.Record) *wire.Message {
	if m := r.Message; m != nil && m.Class == wire.ClassEvent && m.Recipient != 0 {
		return m
	}
	return nil
}
