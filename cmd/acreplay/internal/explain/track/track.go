// Package track follows a client's state from its reports, field by field and
// in words, for the commands that explain a replay.
package track

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// Fields lists what can be followed of an object, in the order that explains most.
var Fields = []string{
	"known", "container", "wielder", "location", "stack", "parent", "cell", "origin", "rotation", "velocity", "state", "stamps",
	"items", "packs", "equipment", "request",
}

// Object is what a client shows of one guid. The equipment and the request are the player's.
type Object struct {
	sim.Object
	Known        bool
	Items, Packs []sim.GUID
	Equipment    []sim.Placement
	Request      sim.Request
}

// State is a client's state as of its last report.
type State struct {
	mirror.Mirror
	// told holds each guid as the last call of Apply showed it.
	told map[sim.GUID]Object
}

// New returns the empty state of a client that fills in reports.
func New(reports sim.Fields) *State {
	s := &State{told: map[sim.GUID]Object{}}
	s.Reset(reports)
	return s
}

// Get returns what the client shows of g.
func (s *State) Get(g sim.GUID) Object {
	o := s.told[g]
	o.GUID = g
	return o
}

// Apply takes a report, and calls changed, in guid order, for each guid that it may have changed.
func (s *State) Apply(r *sim.Report, changed func(before, after *Object)) {
	lastPlayer := s.Player
	s.Mirror.Apply(r)
	guids := slices.Clone(s.ChangedLists)
	for _, o := range s.Changed {
		guids = append(guids, o.Now.GUID)
	}
	if s.EquipmentChanged || s.Request != s.RequestBefore || s.Player != lastPlayer {
		guids = append(guids, s.Player, lastPlayer)
	}
	slices.Sort(guids)
	guids = slices.Compact(guids)
	before := make([]Object, len(guids))
	for i, g := range guids {
		before[i] = s.Get(g)
		s.update(g)
	}
	for i, g := range guids {
		changed(&before[i], new(s.Get(g)))
	}
}

// update copies all that the mirror has of g.
func (s *State) update(g sim.GUID) {
	var o Object
	if known := s.Mirror.Get(g); known != nil {
		o.Object, o.Known, o.Children = *known, true, nil
	}
	if l := s.Lists(g); l != nil {
		o.Items, o.Packs = slices.Clone(l.Items), slices.Clone(l.Packs)
	}
	if g == s.Player {
		o.Equipment, o.Request = slices.Clone(s.Equipment), s.Request
	}
	s.told[g] = o
	if !o.Known && len(o.Items)+len(o.Packs)+len(o.Equipment) == 0 && !o.Request.Outstanding {
		delete(s.told, g)
	}
}

// Shows reports whether the client gives a value for a field of o.
func (s *State) Shows(o *Object, field string) bool {
	switch field {
	case "known":
		return true
	case "items", "packs":
		return s.Reports.Has(sim.FieldLists)
	}
	return (s.Reports&^o.Missing)&sim.ParseField(field) != 0
}

// Differs reports whether two objects differ in a field. Floats may differ by the tolerance.
func Differs(a, b *Object, field string, tolerance float32) bool {
	far := func(x, y []float32) bool {
		return !slices.EqualFunc(x, y, func(p, q float32) bool { return max(p-q, q-p) <= tolerance })
	}
	switch field {
	case "known":
		return a.Known != b.Known
	case "items":
		return !slices.Equal(a.Items, b.Items)
	case "packs":
		return !slices.Equal(a.Packs, b.Packs)
	case "equipment":
		return !slices.Equal(a.Equipment, b.Equipment)
	case "request":
		return a.Request != b.Request
	case "origin":
		return a.Cell != 0 && b.Cell != 0 && far(a.Origin[:], b.Origin[:])
	case "rotation":
		return a.Cell != 0 && b.Cell != 0 && far(a.Rotation[:], b.Rotation[:])
	case "velocity":
		return far(a.Velocity[:], b.Velocity[:])
	case "stamps":
		return mirror.Diff(&a.Object, &b.Object)&sim.FieldStamps&^(a.Missing|b.Missing) != 0
	}
	return mirror.Diff(&a.Object, &b.Object)&sim.ParseField(field) != 0
}

// Text returns a field's value in words, with label for the guids in it.
func (o *Object) Text(field string, label func(sim.GUID) string) string {
	var parts []string
	switch field {
	case "known":
		if o.Known {
			return "known"
		}
		return "unknown"
	case "container":
		return label(o.Container)
	case "wielder":
		return label(o.Wielder)
	case "parent":
		return label(o.Parent)
	case "items", "packs":
		for _, g := range o.Members(field) {
			parts = append(parts, label(g))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case "equipment":
		for _, p := range o.Equipment {
			parts = append(parts, label(p.Item)+" in "+p.Location.String())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case "request":
		return label(o.Request.Item)
	case "stamps":
		for channel, stamp := range o.Stamps {
			parts = append(parts, fmt.Sprintf("%v:%d", wire.Channel(channel), stamp))
		}
		return strings.Join(parts, ", ")
	case "cell":
		if o.Cell == 0 {
			return "none"
		}
	}
	return o.Value(sim.ParseField(field))
}

// Changed names the bits of a state or the stamps that differ. For any other field it returns "".
func Changed(before, after *Object, field string) string {
	var words []string
	switch field {
	case "state":
		if set := after.State &^ before.State; set != 0 {
			words = append(words, wire.StateNames(set)+" set")
		}
		if cleared := before.State &^ after.State; cleared != 0 {
			words = append(words, wire.StateNames(cleared)+" cleared")
		}
	case "stamps":
		for channel, stamp := range after.Stamps {
			if was := before.Stamps[channel]; was != stamp {
				words = append(words, fmt.Sprintf("%v stamp %d -> %d", wire.Channel(channel), was, stamp))
			}
		}
	}
	return strings.ReplaceAll(strings.Join(words, "; "), "|", ", ")
}

// Whereabouts says in words who has o, or where it is.
func (o *Object) Whereabouts(label func(sim.GUID) string) string {
	var words []string
	if o.Wielder != 0 && o.Location == 0 {
		words = append(words, "wielded by "+label(o.Wielder)+" in no slot")
	} else if o.Wielder != 0 {
		words = append(words, fmt.Sprintf("wielded by %s in %v", label(o.Wielder), o.Location))
	}
	switch {
	case o.Container != 0:
		words = append(words, "held by "+label(o.Container))
	case o.Cell != 0:
		words = append(words, fmt.Sprintf("in the world at cell %v (%.1f, %.1f)", o.Cell, o.Origin[0], o.Origin[1]))
	case o.Wielder == 0 && o.Parent != 0:
		words = append(words, "attached to "+label(o.Parent))
	case !o.Known:
		return "unknown to the client"
	case o.Wielder == 0:
		return "nowhere and nobody's"
	}
	if o.Stack > 1 {
		words = append(words, fmt.Sprintf("a stack of %d", o.Stack))
	}
	return strings.Join(words, ", ")
}

// Members returns the other objects that a list, the equipment or the request names.
func (o *Object) Members(field string) []sim.GUID {
	var members []sim.GUID
	switch {
	case field == "items":
		return o.Items
	case field == "packs":
		return o.Packs
	case field == "request" && o.Request.Outstanding:
		return []sim.GUID{o.Request.Item}
	case field == "equipment":
		for _, p := range o.Equipment {
			members = append(members, p.Item)
		}
	}
	return members
}

// Reported returns the position that a client's message reports as it walks or stands, or nil.
func Reported(m *wire.Message) *wire.Position {
	switch body := m.Body.(type) {
	case *wire.MoveToState:
		return &body.Position
	case *wire.AutonomousPosition:
		return &body.Position
	}
	return nil
}
