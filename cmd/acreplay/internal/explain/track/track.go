// Package track follows a client's state from its reports, field by field and
// in words, for the commands that explain a replay.
package track

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Fields lists what can be followed of an object, in the order that explains most.
var Fields = []string{
	"known", "container", "wielder", "location", "stack", "parent", "cell", "origin", "rotation", "velocity", "state", "stamps",
	"items", "packs", "equipment", "request",
}

// AllFields adds those that are only compared.
var AllFields = slices.Concat(Fields, []string{"openable", "icon", "structure"})

// Object is what a client shows of one guid.
type Object struct {
	sim.Object
	Known bool
	Holdings
}

// Holdings is what a guid has. The equipment and the request are the player's.
type Holdings struct {
	Items, Packs []sim.GUID
	Equipment    []sim.Placement
	Request      sim.Request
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
		return "in no container and not in the world"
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
