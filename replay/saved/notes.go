package saved

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Notes keeps what a state needs of a session's messages, since the core does not report it. The zero value is ready.
type Notes struct {
	told      map[wire.GUID]told
	login     *wire.PlayerDescription
	lastEvent map[wire.GUID]uint32
}

// told is what the last messages about an object said of it.
type told struct {
	description *wire.Description
	appearance  *wire.ObjDesc
	attachedAt  uint32
	// fresh says that a message has come since the last state.
	fresh bool
}

// Take notes an inbound message.
func (n *Notes) Take(m *wire.Message) {
	if n.told == nil || m.EndsSession() {
		*n = Notes{told: map[wire.GUID]told{}, lastEvent: map[wire.GUID]uint32{}}
	}
	if m.Class == wire.ClassEvent {
		n.lastEvent[m.Recipient] = max(n.lastEvent[m.Recipient], m.Sequence)
	}
	switch body := m.Body.(type) {
	case *wire.PlayerDescription:
		n.login = body
	case *wire.CreateObject, *wire.UpdateObject:
		d := m.Description()
		n.change(d.Object, func(t *told) {
			t.description, t.appearance, t.attachedAt = d, nil, cmp.Or(d.Physics.Parent.Location, t.attachedAt)
		})
		for _, child := range d.Physics.Children {
			n.change(child.Object, func(t *told) { t.attachedAt = child.Location })
		}
	case *wire.ParentEvent:
		n.change(m.Subject, func(t *told) { t.attachedAt = body.Location })
	case *wire.ObjDescEvent:
		n.change(m.Subject, func(t *told) { t.appearance = &body.Appearance })
	}
}

func (n *Notes) change(g wire.GUID, edit func(*told)) {
	t := n.told[g]
	edit(&t)
	t.fresh = true
	n.told[g] = t
}

// Save returns the state of a core that has handled all the messages so far, or nil if it has no player yet.
func (n *Notes) Save(core *sim.State, now time.Duration) *State {
	if core.Object(core.Player) == nil {
		return nil
	}
	s := &State{Time: now, player: core.Player, login: n.login, lastEvent: n.lastEvent[core.Player], lists: map[wire.GUID]sim.Lists{}}
	for _, o := range core.Objects {
		isLeaving := o.Deadline != 0 && o.Cell == 0
		if t := n.told[o.GUID]; t.description != nil && !isLeaving {
			s.objects = append(s.objects, object{o, t})
		}
	}
	depths := make(map[wire.GUID]int, len(s.objects))
	for i := range s.objects {
		depths[s.objects[i].GUID] = depth(core, s.objects[i].GUID)
	}
	slices.SortStableFunc(s.objects, func(a, b object) int { return depths[a.GUID] - depths[b.GUID] })
	for _, l := range core.Lists {
		s.lists[l.Container] = l
	}
	for _, p := range core.Equipment {
		worn := wire.Placement{Item: p.Item, Location: p.Location}
		if d := n.told[p.Item].description; d != nil {
			worn.Priority = d.Weenie.Priority
		}
		s.equipment = append(s.equipment, worn)
	}
	n.forgetAllBut(core)
	return s
}

// forgetAllBut drops the notes on objects that the core does not know, unless their description may still be waiting.
func (n *Notes) forgetAllBut(core *sim.State) {
	for g, t := range n.told {
		if !t.fresh && core.Object(g) == nil {
			delete(n.told, g)
		} else {
			t.fresh = false
			n.told[g] = t
		}
	}
}

// depth counts the known holders above an object. The player comes before everything.
func depth(core *sim.State, g wire.GUID) (n int) {
	const deepest = 4
	if g == core.Player {
		return -1
	}
	for o := core.Object(g); o != nil && n < deepest; n++ {
		o = core.Object(cmp.Or(o.Container, o.Wielder, o.Parent))
	}
	return n
}
