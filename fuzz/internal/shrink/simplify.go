package shrink

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/replay"
)

// The gaps and delays that a case is rounded down to, where it allows.
var roundTimes = []time.Duration{100 * time.Millisecond, time.Second}

// edit tries a copy of the records that change has altered.
func (s *shrinker) edit(change func(records []replay.Record)) bool {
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
	progress := byChunks(len(delayed), func(from, to int) bool {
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
			gap := s.records[i].Time
			if i > 0 {
				gap -= s.records[i-1].Time
			}
			if gap > short && s.edit(func(records []replay.Record) {
				for j := i; j < len(records); j++ {
					records[j].Time -= gap - short
				}
			}) {
				progress = true
			}
		}
	}
	return progress
}

// trimLists deletes entries from the lists inside messages.
func (s *shrinker) trimLists() bool {
	progress := false
	for i := range s.records {
		if s.records[i].Kind != replay.RecordIn {
			continue
		}
		m := message(&s.records[i])
		entries := slices.DeleteFunc(m.AppendNamed(nil), func(g wire.GUID) bool { return g == m.Subject })
		progress = byChunks(len(entries), func(from, to int) bool {
			return s.edit(func(records []replay.Record) {
				records[i].Message = withoutEntries(message(&records[i]), entries[from:to])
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
		if i < len(records) && !endsSession(&records[i]) {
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
	if m := message(r); m != nil && m.Class == wire.ClassEvent && m.Recipient != 0 {
		return m
	}
	return nil
}

func endsSession(r *replay.Record) bool { return r.Kind == replay.RecordIn && message(r).EndsSession() }
