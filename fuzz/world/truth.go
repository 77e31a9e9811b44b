package world

import (
	"slices"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// judged is what a client must have right of an object that it should know (ORD-6).
const judged = sim.FieldContainer | sim.FieldWielder | sim.FieldLocation | sim.FieldStack | sim.FieldParent | sim.FieldState |
	1<<wire.ChannelPosition | 1<<wire.ChannelState | 1<<wire.ChannelObjDesc | 1<<wire.ChannelInstance

// Truth returns what the client must know, and not know, once every message has
// reached it. Whatever has left the server's view of the player is not judged,
// and while a refusal has moved an item unsaid, nothing is.
func (s *Session) Truth() []invariants.Expected {
	if slices.ContainsFunc(s.things, func(t *thing) bool { return t.misplaced }) {
		return nil
	}
	truth := make([]invariants.Expected, 0, len(s.things))
	for _, t := range s.things {
		switch {
		case !t.described || t.root().away:
		case s.visible(t):
			truth = append(truth, s.expect(t))
		default:
			truth = append(truth, invariants.Expected{Object: sim.Object{GUID: t.guid}, Gone: true})
		}
	}
	return truth
}

func (s *Session) expect(t *thing) invariants.Expected {
	e := invariants.Expected{Fields: judged, Place: invariants.Nowhere, Object: sim.Object{
		GUID: t.guid, Container: guidOf(t.container), Wielder: guidOf(t.wielder), Location: t.location,
		Stack: uint32(t.stack), Parent: guidOf(t.parent), State: t.state, Stamps: t.stamps,
	}}
	if t.inWorld() {
		e.Place = invariants.InWorld
	}
	if root := t.root(); t == s.player || t == s.open || t.isPack() && (root == s.player || root == s.open) {
		e.Fields |= sim.FieldLists
		for _, item := range t.items {
			e.Items = append(e.Items, item.guid)
		}
		for _, item := range t.packs {
			e.Packs = append(e.Packs, item.guid)
		}
	}
	return e
}
