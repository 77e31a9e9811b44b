// Package saved lets a replay begin in the middle of a long session (GAP-6). A saved state is spelled as
// the messages of a login that leads to it, so any client can start from one, and a case needs nothing else.
package saved

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Lead is how long a replay goes on from a saved state before it can stand for the whole session.
// The state holds no timers, and no messages that wait for their object, and by then those would have run out.
const Lead = 26 * time.Second

// State is a session at the end of one frame.
type State struct {
	Time time.Duration

	player  wire.GUID
	objects []object
	lists   map[wire.GUID]sim.Lists
	// login is the last PlayerDescription, or nil, and equipment what is now wielded.
	login     *wire.PlayerDescription
	equipment []wire.Placement
	// lastEvent is the number of the player's last game event.
	lastEvent uint32
}

// Resume appends to dst a log that goes on from the state with the records that followed it.
// Its times count from the state's, and its game events from 1. A nil state is a session's start, and changes nothing.
func (s *State) Resume(dst, following []record.Record) []record.Record {
	if s == nil {
		return append(dst, following...)
	}
	events := uint32(0)
	for _, body := range s.messages() {
		m := wire.Build(body, s.player, events+1)
		if m.Wrapped {
			events++
		}
		dst = append(dst, record.Record{Kind: record.In, Message: &m, Assumed: true})
	}
	for _, r := range following {
		if r.Time -= s.Time; r.Kind == record.Frame && r.Time <= 0 {
			continue
		}
		if m := r.Message; r.Kind == record.In && m.Class == wire.ClassEvent && m.Recipient == s.player {
			// One that came before is a repeat, and stays one.
			r.Message = m.Renumbered(events + max(m.Sequence, s.lastEvent) - s.lastEvent)
		}
		dst = append(dst, r)
	}
	return dst
}

// Origin returns what Resume takes off each time.
func (s *State) Origin() time.Duration {
	if s == nil {
		return 0
	}
	return s.Time
}

// messages returns a login in ACE's order: each holder comes before what it holds.
func (s *State) messages() []wire.Body {
	login := wire.NewPlayerDescription()
	if s.login != nil {
		*login = *s.login
	}
	login.Inventory, login.Equipment = contents(s.lists[s.player]), s.equipment
	all := []wire.Body{login, &wire.PlayerCreate{Player: s.player}}
	for i := range s.objects {
		o := &s.objects[i]
		all = append(all, &wire.CreateObject{Description: o.describe()})
		if lists, ok := s.lists[o.GUID]; ok && o.GUID != s.player {
			all = append(all, &wire.ViewContents{Container: o.GUID, Contents: contents(lists)})
		}
	}
	return all
}

func contents(l sim.Lists) []wire.Content {
	const plainItem, pack = 0, 1
	var all []wire.Content
	for _, g := range l.Items {
		all = append(all, wire.Content{Item: g, Type: plainItem})
	}
	for _, g := range l.Packs {
		all = append(all, wire.Content{Item: g, Type: pack})
	}
	return all
}

// object is what the core holds of an object, and what only its messages tell.
type object struct {
	sim.Object
	told
}

// describe returns the object's last description, brought up to date.
func (o *object) describe() wire.Description {
	d := *o.description
	if o.appearance != nil {
		d.Appearance = *o.appearance
	}
	w, p := &d.Weenie, &d.Physics
	w.Flags, w.Container, w.Wielder, w.Location = 0, o.Container, o.Wielder, o.Location
	if w.Stack != 0 || o.Stack > 1 {
		w.Stack = uint16(min(o.Stack, math.MaxUint16))
	}
	w.Icon, w.Structure, w.Behavior = o.Icon, uint16(o.Structure), w.Behavior&^wire.BehaviorOpenable
	if o.Openable {
		w.Behavior |= wire.BehaviorOpenable
	}
	p.Flags &= wire.PhysicsHasFriction
	p.State, p.Velocity, p.Stamps, p.Movement = o.State, o.Velocity, o.Stamps, nil
	p.Position, p.Parent, p.Children = wire.Position{}, wire.Link{}, nil
	if o.Parent != 0 {
		p.Parent = wire.Link{Object: o.Parent, Location: o.attachedAt}
	} else if o.Cell != 0 {
		p.Position = wire.Position{Cell: o.Cell, Origin: o.Origin, Rotation: o.Rotation}
	}
	return d
}
