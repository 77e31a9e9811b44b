package track

import (
	"slices"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// State is a client's state as of its last report.
type State struct {
	mirror.Mirror
	// Follows, if set, picks the guids of which Apply tells. In a crowd, telling of all takes longer than the replay.
	Follows func(sim.GUID) bool

	// held has the holdings of each guid that has any. heldBefore has those that the last report may have changed, as they were.
	held, heldBefore idmap.Map[sim.GUID, Holdings]
	guids            []sim.GUID
	before, after    Object
}

// New returns the empty state of a client that fills in reports.
func New(reports sim.Fields) *State {
	s := &State{}
	s.Reset(reports)
	return s
}

// Get returns what the client shows of g.
func (s *State) Get(g sim.GUID) (o Object) {
	s.Fill(&o, g)
	return o
}

// Fill is Get for a caller who asks very often.
func (s *State) Fill(o *Object, g sim.GUID) { o.set(g, s.Mirror.Get(g), s.held.Get(g)) }

func (o *Object) set(g sim.GUID, known *sim.Object, held *Holdings) {
	if o.Known = known != nil; o.Known {
		o.Object = *known
		o.Children = nil
	} else {
		o.Object = sim.Object{GUID: g}
	}
	if held != nil {
		o.Holdings = *held
	} else {
		o.Holdings = Holdings{}
	}
}

// Apply takes a report, and calls changed, in guid order, for each guid that it may have changed.
// The objects are valid during the call, and their lists for ever.
func (s *State) Apply(r *sim.Report, changed func(before, after *Object)) {
	lastPlayer := s.Player
	s.Mirror.Apply(r)
	s.guids = s.guids[:0]
	s.heldBefore.Clear()
	for _, g := range s.ChangedLists {
		s.updateHoldings(g)
	}
	if s.EquipmentChanged || s.Request != s.RequestBefore || s.Player != lastPlayer {
		s.updateHoldings(s.Player)
		s.updateHoldings(lastPlayer)
	}
	for _, o := range s.Changed {
		s.note(o.Now.GUID)
	}
	slices.Sort(s.guids)
	for _, g := range slices.Compact(s.guids) {
		held := s.held.Get(g)
		s.after.set(g, s.Mirror.Get(g), held)
		if was := s.heldBefore.Get(g); was != nil {
			held = was
		}
		s.before.set(g, s.Before(g), held)
		changed(&s.before, &s.after)
	}
}

func (s *State) note(g sim.GUID) {
	if s.Follows == nil || s.Follows(g) {
		s.guids = append(s.guids, g)
	}
}

// updateHoldings copies those of g from the mirror, which reuses its buffers.
func (s *State) updateHoldings(g sim.GUID) {
	if s.heldBefore.Has(g) {
		return
	}
	s.note(g)
	held := s.held.Ensure(g)
	*s.heldBefore.Ensure(g) = *held
	var lists sim.Lists
	if l := s.Lists(g); l != nil {
		lists = *l
	}
	held.Items, held.Packs = copyOf(lists.Items, held.Items), copyOf(lists.Packs, held.Packs)
	if g == s.Player {
		held.Equipment, held.Request = copyOf(s.Equipment, held.Equipment), s.Request
	} else {
		held.Equipment, held.Request = nil, sim.Request{}
	}
	if len(held.Items)+len(held.Packs)+len(held.Equipment) == 0 && held.Request == (sim.Request{}) {
		s.held.Delete(g)
	}
}

// copyOf returns a copy of a list, which is the last one if that is still right.
func copyOf[T comparable](list, last []T) []T {
	if slices.Equal(list, last) {
		return last
	}
	return slices.Clone(list)
}

// HasOnlyMoved reports whether the last report left all of g as it was but for its pose, its motion and its stamps.
func (s *State) HasOnlyMoved(g sim.GUID) bool {
	const movement = mirror.Pose | sim.FieldVelocity | sim.FieldMotion | sim.FieldStamps
	before, after := s.Before(g), s.Mirror.Get(g)
	return before != nil && after != nil && (before.Cell == 0) == (after.Cell == 0) && mirror.Diff(before, after)&^movement == 0 && !s.heldBefore.Has(g)
}
