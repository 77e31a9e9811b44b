package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/track"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

// historyMax bounds the spans kept of an item that may never be the player's.
const historyMax = 8

// lane is who had one item over time.
type lane struct {
	Item  sim.GUID `json:"item"`
	Spans []span   `json:"spans"`
	// shown says that the player had it at some time, or that a finding is about it.
	shown bool
}

// span lasts until the next one.
type span struct {
	From float64 `json:"t"`
	// Kind is "wielded" or "carried" by the player, "held" by another, "ground", "nowhere" or "gone".
	Kind   string   `json:"kind"`
	Holder sim.GUID `json:"holder,omitempty"`
	Slot   string   `json:"slot,omitempty"`
	Stack  uint32   `json:"stack,omitempty"`
}

type laneSet struct {
	byItem map[sim.GUID]*lane
	order  []*lane
	wanted []sim.GUID
	// lanesLeft and spansLeft are the budget; full is when it ran out, if it has.
	lanesLeft, spansLeft int
	full                 *time.Duration
}

func (s *laneSet) start(findings []invariants.Finding, lanes, spans int) {
	s.byItem, s.order, s.lanesLeft, s.spansLeft = map[sim.GUID]*lane{}, []*lane{}, lanes, spans
	for _, f := range findings {
		s.wanted = append(s.wanted, f.GUID)
	}
}

func (s *laneSet) note(now time.Duration, o *track.Object, state *track.State) {
	next := spanOf(o, state)
	l := s.byItem[o.GUID]
	if l == nil {
		l = &lane{Item: o.GUID}
		s.byItem[o.GUID] = l
	}
	if n := len(l.Spans); n > 0 {
		if next.From = l.Spans[n-1].From; next == l.Spans[n-1] {
			return
		}
	}
	next.From = seconds(now)
	wanted := slices.Contains(s.wanted, o.GUID)
	if !l.shown && (wanted || next.Kind == "wielded" || next.Kind == "carried") && (wanted || s.spend(&s.lanesLeft, now)) {
		l.shown, s.order = true, append(s.order, l)
	}
	switch {
	case l.shown && (wanted && len(l.Spans) < spansMax/10 || s.spend(&s.spansLeft, now)):
		l.Spans = append(l.Spans, next)
	case l.shown:
	case next.Kind == "gone":
		delete(s.byItem, o.GUID)
	default:
		l.Spans = append(l.Spans[max(0, len(l.Spans)-historyMax):], next)
	}
}

func (s *laneSet) spend(left *int, now time.Duration) bool {
	if *left--; *left < 0 && s.full == nil {
		s.full = &now
	}
	return *left >= 0
}

func spanOf(o *track.Object, state *track.State) span {
	s := span{Holder: o.Container}
	if o.Stack > 1 {
		s.Stack = o.Stack
	}
	switch player := state.Player; {
	case !o.Known:
		return span{Kind: "gone"}
	case o.Wielder == player:
		s.Kind, s.Slot = "wielded", o.Location.String()
	case o.Container == player || o.Container != 0 && state.Get(o.Container).Container == player:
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
	return fmt.Sprintf("Lanes and the inventory are complete up to %.0f s only, except for the items that findings name.", s.full.Seconds())
}
