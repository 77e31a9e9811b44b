package report

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/sim"
)

// lane is who had one item over time.
type lane struct {
	Item  sim.GUID `json:"item"`
	Spans []span   `json:"spans"`
}

// span lasts until the next one.
type span struct {
	moment
	ownership
}

type ownership struct {
	// Kind is "wielded" or "carried" by the player, "both" at once, "held" by another, "ground", "nowhere" or "gone".
	Kind   string   `json:"kind"`
	Holder sim.GUID `json:"holder,omitempty"`
	Slot   string   `json:"slot,omitempty"`
	Stack  uint32   `json:"stack,omitempty"`
}

// laneSet has a lane, from its first sight on, for each item that the player has at some time, or that a finding is about.
type laneSet struct {
	index  *names.Index
	byItem map[sim.GUID]*lane
	order  []*lane
	wanted map[sim.GUID]bool
	// lanesLeft and spansLeft are the budget; full is when it ran out, if it has.
	lanesLeft, spansLeft int
	full                 *moment
}

func (s *laneSet) start(findings []*finding, index *names.Index, lanes, spans int) {
	*s = laneSet{index: index, byItem: map[sim.GUID]*lane{}, order: []*lane{}, wanted: map[sim.GUID]bool{}, lanesLeft: lanes, spansLeft: spans}
	for _, f := range findings {
		s.wanted[f.Finding.GUID] = true
	}
}

func (s *laneSet) note(at moment, o *track.Object, state *track.State) {
	next, l, isWanted := ownershipOf(o, state), s.byItem[o.GUID], s.wanted[o.GUID]
	if l == nil {
		isPlayers := s.index.WasOwned(o.GUID) || slices.Contains([]string{"wielded", "carried", "both"}, next.Kind)
		if !o.Known || !isWanted && (!isPlayers || !s.spend(&s.lanesLeft, at)) {
			return
		}
		l = &lane{Item: o.GUID}
		s.byItem[o.GUID], s.order = l, append(s.order, l)
	}
	if n := len(l.Spans); n > 0 && l.Spans[n-1].ownership == next {
		return
	}
	if isWanted && len(l.Spans) < spansMax/10 || s.spend(&s.spansLeft, at) {
		l.Spans = append(l.Spans, span{at, next})
	}
}

func (s *laneSet) spend(left *int, at moment) bool {
	if *left--; *left < 0 && s.full == nil {
		s.full = &at
	}
	return *left >= 0
}

func ownershipOf(o *track.Object, state *track.State) ownership {
	s := ownership{Holder: o.Container}
	if o.Stack > 1 {
		s.Stack = o.Stack
	}
	if o.Location != 0 {
		s.Slot = o.Location.String()
	}
	player := state.Player
	isWielded := o.Wielder != 0 && o.Wielder == player
	switch {
	case !o.Known:
		return ownership{Kind: "gone"}
	case isWielded && o.Container != 0:
		s.Kind = "both"
	case isWielded:
		s.Kind = "wielded"
	case o.Container != 0 && (o.Container == player || state.Get(o.Container).Container == player):
		s.Kind = "carried"
	case o.Container != 0:
		s.Kind = "held"
	case o.Wielder != 0:
		s.Kind, s.Holder = "held", o.Wielder
	case o.Cell != 0:
		s.Kind = "ground"
	default:
		s.Kind = "nowhere"
	}
	return s
}

func (s *laneSet) shown() []*lane {
	return slices.DeleteFunc(s.order, func(l *lane) bool { return len(l.Spans) == 0 })
}

func (s *laneSet) leftOut() string {
	if s.full == nil {
		return ""
	}
	return fmt.Sprintf("Lanes and the inventory are complete up to %.0f s only, except for the items that findings name.", s.full.Time)
}
