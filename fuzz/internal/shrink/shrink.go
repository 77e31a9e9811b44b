// Package shrink deletes from a case until no single deletion keeps its fault.
package shrink

import (
	"context"
	"slices"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Test reports whether a baseline, with its delays, still shows the fault.
type Test func(baseline []replay.Record) bool

// shrinker holds the smallest baseline so far that passes the test.
type shrinker struct {
	ctx     context.Context
	records []replay.Record
	test    Test
	needs   needs
	// pinned, if set, tells the records that must stay.
	pinned func(*replay.Record) bool
}

// Minimal returns the smallest baseline it can reach from one that passes
// test, whose records have ids. What a record needs to make sense stays with it. focus is the object that the fault is about, or 0.
// If ctx ends, it returns the smallest so far.
func Minimal(ctx context.Context, baseline []replay.Record, focus sim.GUID, test Test) []replay.Record {
	s := shrinker{ctx: ctx, records: baseline, test: remembering(test), needs: needsOf(baseline)}
	// Most faults show without the server's truth, and the others with that of their object.
	if !s.keepIf(func(r *replay.Record) bool { return r.Expected == nil }) {
		s.keepIf(func(r *replay.Record) bool { return r.Expected == nil || subject(r) == focus })
	}
	s.keepOnly(focus)
	s.keepIf(func(r *replay.Record) bool { return r.Kind != replay.RecordFrame })
	s.deleteGroups(func(r *replay.Record) uint32 { return r.Op })
	s.deleteGroups(func(r *replay.Record) uint32 { return uint32(subject(r)) })
	for progress := true; progress && ctx.Err() == nil; {
		s.deleteRecords()
		// Each of these can make another record needless.
		progress = s.undoDelays()
		progress = s.trimLists() || progress
		progress = s.trimTruth() || progress
		progress = s.closeGaps() || progress
		progress = progress || s.roundUp()
	}
	return s.records
}

// remembering spares a test the small baselines that have just failed it. Each round of shrinking tries most of them again.
func remembering(test Test) Test {
	const mostRecords, mostBaselines = 32, 256
	var failed [][]replay.Record
	return func(baseline []replay.Record) bool {
		if slices.ContainsFunc(failed, func(known []replay.Record) bool { return slices.Equal(known, baseline) }) {
			return false
		}
		passes := test(baseline)
		if !passes && len(baseline) <= mostRecords {
			failed = append(failed[max(len(failed)-mostBaselines, 0):], slices.Clone(baseline))
		}
		return passes
	}
}

// try adopts a candidate if it passes.
func (s *shrinker) try(candidate []replay.Record) bool {
	if s.ctx.Err() != nil || !s.test(candidate) {
		return false
	}
	s.records = candidate
	return true
}

func (s *shrinker) mustStay(r *replay.Record) bool {
	return isLogin(r) || s.pinned != nil && s.pinned(r)
}

// keepIf tries to delete all the records that keep turns down.
func (s *shrinker) keepIf(keep func(*replay.Record) bool) bool {
	kept := make([]replay.Record, 0, len(s.records))
	for i := range s.records {
		if r := &s.records[i]; keep(r) || s.mustStay(r) {
			kept = append(kept, *r)
		}
	}
	kept = s.needs.restore(kept, s.records)
	return len(kept) < len(s.records) && s.try(kept)
}

// keepOnly tries the shortcut that mostly works: all that a fault needs is the
// messages about its object, and the descriptions of the player and its holders.
func (s *shrinker) keepOnly(focus sim.GUID) {
	if focus == 0 {
		return
	}
	needed := neededBy(s.records, focus)
	s.keepIf(func(r *replay.Record) bool {
		m := r.Message
		if m == nil {
			return r.Kind != replay.RecordInput || Names(r, focus)
		}
		_, describesPlayer := m.Body.(*wire.PlayerDescription)
		return Names(r, focus) || describesPlayer || m.Description() != nil && needed[m.Subject]
	})
}

// deleteGroups deletes whole operations or objects. Group 0 is no group.
func (s *shrinker) deleteGroups(group func(*replay.Record) uint32) {
	var groups []uint32
	seen := map[uint32]bool{0: true}
	for i := range s.records {
		if g := group(&s.records[i]); !seen[g] {
			groups, seen[g] = append(groups, g), true
		}
	}
	byChunks(s.ctx, len(groups), func(from, to int) bool {
		doomed := map[uint32]bool{}
		for _, g := range groups[from:to] {
			doomed[g] = true
		}
		return s.keepIf(func(r *replay.Record) bool { return !doomed[group(r)] })
	})
}

// deleteRecords deletes runs of records, and at last each one alone, until none can go.
func (s *shrinker) deleteRecords() {
	s.records = Fewest(s.ctx, s.records, func(r replay.Record) bool { return s.mustStay(&r) }, func(fewer []replay.Record) bool {
		return len(s.needs.restore(fewer, s.records)) == len(fewer) && s.test(fewer)
	})
}

// Fewest deletes runs of items, and at last each one alone, until test lets none go. Those that must stay are not tried.
func Fewest[T any](ctx context.Context, items []T, mustStay func(T) bool, test func([]T) bool) []T {
	for deleted := true; deleted; {
		// Later runs go first, so a deletion leaves the indexes that are still to come as they were.
		deleted = byChunks(ctx, len(items), func(from, to int) bool {
			staying := slices.DeleteFunc(slices.Clone(items[from:to]), func(item T) bool { return !mustStay(item) })
			fewer := slices.Concat(items[:from], staying, items[to:])
			if len(fewer) == len(items) || !test(fewer) {
				return false
			}
			items = fewer
			return true
		})
	}
	return items
}

// byChunks tries to act on all of n things, and where that fails on each half,
// down to single ones. Later things go first: nothing before them needs them.
func byChunks(ctx context.Context, n int, act func(from, to int) bool) bool {
	var split func(from, to int) bool
	split = func(from, to int) bool {
		if to == from || ctx.Err() != nil {
			return false
		}
		if acted := act(from, to); acted || to-from == 1 {
			return acted
		}
		middle := (from + to) / 2
		later := split(middle, to)
		return split(from, middle) || later
	}
	return split(0, n)
}

// isLogin reports whether r is a PlayerCreate. It always stays: without it the
// case would be replayed as a capture that begins in mid-play (JOIN-5).
func isLogin(r *replay.Record) bool {
	if r.Kind != replay.RecordIn {
		return false
	}
	_, ok := r.Message.Body.(*wire.PlayerCreate)
	return ok
}

func subject(r *replay.Record) sim.GUID {
	switch {
	case r.Message != nil:
		return r.Message.Subject
	case r.Input != nil:
		return r.Input.Item
	case r.Expected != nil:
		return r.Expected.Object.GUID
	}
	return 0
}

// Naming counts the inbound messages that name g, and the descriptions of the objects that they need.
func Naming(records []replay.Record, g sim.GUID) int {
	needed, n := neededBy(records, g), 0
	for i := range records {
		if r := &records[i]; r.Kind == replay.RecordIn && (Names(r, g) || r.Message.Description() != nil && needed[subject(r)]) {
			n++
		}
	}
	return n
}

// neededBy returns the player, and the objects that the messages about g rely on.
func neededBy(records []replay.Record, g sim.GUID) map[sim.GUID]bool {
	needed := map[sim.GUID]bool{}
	for i := range records {
		if r := &records[i]; isLogin(r) || Names(r, g) {
			for _, other := range related(r) {
				needed[other] = true
			}
		}
	}
	return needed
}

// Names reports whether a record is about g.
func Names(r *replay.Record, g sim.GUID) bool {
	m := r.Message
	return subject(r) == g || m != nil && slices.Contains(m.AppendNamed(nil), g)
}

// related returns the objects that must be known for r to have its effect.
func related(r *replay.Record) []sim.GUID {
	m := r.Message
	if m == nil {
		return nil
	}
	if d := m.Description(); d != nil {
		return []sim.GUID{d.Object, d.Physics.Parent.Object, d.Weenie.Container}
	}
	switch body := m.Body.(type) {
	case *wire.PlayerCreate:
		return []sim.GUID{body.Player}
	case *wire.ParentEvent:
		return []sim.GUID{body.Parent}
	}
	return []sim.GUID{m.Subject}
}
