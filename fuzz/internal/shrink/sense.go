package shrink

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// sameOperation is how far apart two messages of one operation may be sent, in a log that does not number them.
const sameOperation = time.Second

// needs holds, by a record's id, the ids of those without which no server would have sent it (VRD-7).
// Any one of each inner list will do.
type needs map[uint32][][]uint32

// needsOf works out what the records of a baseline need. They must have ids.
func needsOf(baseline []replay.Record) needs {
	descriptions, moves := map[sim.GUID][]uint32{}, map[sim.GUID][]*replay.Record{}
	for i := range baseline {
		r := &baseline[i]
		switch m := r.Message; {
		case r.Kind != replay.RecordIn:
		case m.Description() != nil:
			descriptions[m.Subject] = append(descriptions[m.Subject], r.ID)
		case m.Is(wire.Move):
			moves[m.Subject] = append(moves[m.Subject], r)
		}
	}
	all := exchangeNeeds(baseline)
	for i := range baseline {
		r := &baseline[i]
		if r.Kind != replay.RecordIn {
			continue
		}
		m := r.Message
		for _, holder := range holdersNamed(m) {
			all.add(r.ID, descriptions[holder])
		}
		if !isPlacementProperty(m) {
			continue
		}
		var own []uint32
		for _, move := range moves[m.Subject] {
			if move.Op == r.Op && (r.Op != 0 || (move.Time-r.Time).Abs() <= sameOperation) {
				own = append(own, move.ID)
			}
		}
		all.add(r.ID, own)
	}
	return all
}

// exchangeNeeds ties each order to the vendor's list before it, and each message of a trade to the event that opened it.
func exchangeNeeds(baseline []replay.Record) needs {
	all := needs{}
	var list, opening []uint32
	for i := range baseline {
		r := &baseline[i]
		if r.Kind != replay.RecordIn && r.Kind != replay.RecordOut {
			continue
		}
		switch m := r.Message; m.Body.(type) {
		case *wire.VendorInfo:
			list = []uint32{r.ID}
		case *wire.RegisterTrade:
			opening = []uint32{r.ID}
		case *wire.Buy, *wire.Sell:
			all.add(r.ID, list)
		case *wire.OpenTradeNegotiations:
		default:
			if m.Kind.Is(wire.Trade) {
				all.add(r.ID, opening)
			}
		}
	}
	return all
}

func (n needs) add(id uint32, anyOf []uint32) {
	if len(anyOf) > 0 {
		n[id] = append(n[id], anyOf)
	}
}

// restore returns the records of from that are in kept, with all that those need.
func (n needs) restore(kept, from []replay.Record) []replay.Record {
	if len(n) == 0 {
		return kept
	}
	available, has := make(map[uint32]bool, len(from)), make(map[uint32]bool, len(kept))
	var unchecked []uint32
	for i := range from {
		available[from[i].ID] = true
	}
	for i := range kept {
		has[kept[i].ID], unchecked = true, append(unchecked, kept[i].ID)
	}
	for ; len(unchecked) > 0; unchecked = unchecked[1:] {
		for _, anyOf := range n[unchecked[0]] {
			at := slices.IndexFunc(anyOf, func(id uint32) bool { return available[id] })
			if at >= 0 && !slices.ContainsFunc(anyOf, func(id uint32) bool { return has[id] }) {
				has[anyOf[at]], unchecked = true, append(unchecked, anyOf[at])
			}
		}
	}
	if len(has) == len(kept) {
		return kept
	}
	return slices.DeleteFunc(slices.Clone(from), func(r replay.Record) bool { return !has[r.ID] })
}

// IsNeeded reports whether another record of a baseline would make no sense without record i.
func IsNeeded(baseline []replay.Record, i int) bool {
	return len(needsOf(baseline).restore(slices.Delete(slices.Clone(baseline), i, i+1), baseline)) == len(baseline)
}

func isPlacementProperty(m *wire.Message) bool {
	return !m.Kind.Is(wire.WritesOwner) && m.Writes()&(wire.WritesOwner|wire.WritesLocation) != 0
}

// holdersNamed returns the holders that m gives its subject, or the container whose contents it lists.
func holdersNamed(m *wire.Message) []sim.GUID {
	if _, isView := m.Body.(*wire.ViewContents); isView {
		return []sim.GUID{m.Subject}
	}
	return m.Holders()
}
