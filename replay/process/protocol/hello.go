// Package protocol spells the client protocol, for both of its ends: one JSON
// request a line, and one JSON answer a line.
package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
)

// Version is the protocol's.
const Version = 1

// HelloRequest is the first line that a client reads.
const HelloRequest = `{"op":"hello","protocol":1}` + "\n"

// Plain is what a client can report with no optional key.
const Plain = sim.FieldContainer | sim.FieldWielder | sim.FieldLocation | sim.FieldStack | sim.FieldParent |
	sim.FieldCell | sim.FieldOrigin | sim.FieldRotation | sim.FieldVelocity | sim.FieldState | sim.FieldStamps |
	sim.FieldLists | sim.FieldEquipment | sim.FieldRequest

// Greeting is a client's answer to hello.
type Greeting struct {
	sim.Hello
	// Saves says that it takes the save and restore requests.
	Saves bool
	// Dumps says that it takes the parse request, and ParsesOnly that it takes no run request.
	Dumps, ParsesOnly bool
	// Unknown holds the names in its reports that mean nothing here.
	Unknown []string
}

type greetingJSON struct {
	Protocol        *int                `json:"protocol"`
	Name            string              `json:"name"`
	Reports         []string            `json:"reports"`
	SequencesEvents *bool               `json:"sequences_events,omitempty"`
	Unordered       []string            `json:"unordered,omitempty"`
	Only            map[string][]uint32 `json:"only,omitempty"`
	Inputs          json.RawMessage     `json:"inputs,omitempty"`
	Outs            []string            `json:"outs,omitzero"`
	OrdersPackets   bool                `json:"orders_packets,omitempty"`
	Exact           bool                `json:"exact,omitempty"`
	Changes         bool                `json:"changes,omitempty"`
	Idles           bool                `json:"idles,omitempty"`
	Saves           bool                `json:"saves,omitempty"`
	Dumps           bool                `json:"dumps,omitempty"`
	Runs            *bool               `json:"runs,omitempty"`
	Error           *string             `json:"error,omitempty"`
}

// ParseGreeting reads the answer to hello.
func ParseGreeting(line []byte) (Greeting, error) {
	var j greetingJSON
	switch err := json.Unmarshal(line, &j); {
	case err != nil:
		return Greeting{}, explain(err)
	case j.Error != nil:
		return Greeting{}, fmt.Errorf("it is the error %q", *j.Error)
	case j.Protocol == nil:
		return Greeting{}, errors.New(`it lacks "protocol": 1`)
	case *j.Protocol != Version:
		return Greeting{}, fmt.Errorf("it names protocol %d, and this acreplay speaks %d", *j.Protocol, Version)
	}
	g := Greeting{Saves: j.Saves, Dumps: j.Dumps, ParsesOnly: j.Runs != nil && !*j.Runs, Hello: sim.Hello{
		Name: j.Name, Outs: j.Outs, OrdersPackets: j.OrdersPackets, ChangesOnly: j.Changes, Idles: j.Idles, Exact: j.Exact,
		Unsequenced: j.SequencesEvents != nil && !*j.SequencesEvents,
	}}
	for _, name := range j.Reports {
		field := sim.ParseField(name)
		g.Reports |= field
		if field == 0 && name != "player" && name != "objects" {
			g.Unknown = append(g.Unknown, name)
		}
	}
	for _, name := range j.Unordered {
		g.Unordered |= sim.ParseField(name)
	}
	for _, name := range slices.Sorted(maps.Keys(j.Only)) {
		part, isPart := quality.ParsePart(name)
		if !isPart || part > quality.Spells {
			return Greeting{}, fmt.Errorf(`"only" names %q: want some of %s`, name, strings.Join(quality.PartNames()[:quality.Spells+1], ", "))
		}
		if g.Only == nil {
			g.Only = map[quality.Part][]uint32{}
		}
		g.Only[part] = j.Only[name]
	}
	var all bool
	if json.Unmarshal(j.Inputs, &all) != nil && j.Inputs != nil && json.Unmarshal(j.Inputs, &g.Inputs) != nil {
		return Greeting{}, errors.New(`"inputs" is neither true, false nor a list of kinds`)
	}
	if all {
		g.Inputs = sim.InputKinds()
	}
	return g, nil
}

// MarshalJSON writes the answer to hello.
func (g Greeting) MarshalJSON() ([]byte, error) {
	j := greetingJSON{
		Protocol: new(Version), Name: g.Name, Reports: names(g.Reports), SequencesEvents: new(!g.Unsequenced),
		Unordered: names(g.Unordered), Outs: g.Outs, OrdersPackets: g.OrdersPackets,
		Changes: g.ChangesOnly, Idles: g.Idles, Saves: g.Saves, Exact: g.Exact, Dumps: g.Dumps,
	}
	if g.ParsesOnly {
		j.Runs = new(false)
	}
	j.Only = map[string][]uint32{}
	for part, keys := range g.Only {
		j.Only[part.String()] = keys
	}
	if slices.Equal(g.Inputs, sim.InputKinds()) {
		j.Inputs = json.RawMessage("true")
	} else if len(g.Inputs) > 0 {
		j.Inputs, _ = json.Marshal(g.Inputs) // strings always marshal
	}
	return json.Marshal(j)
}

func names(fields sim.Fields) []string {
	if fields == 0 {
		return []string{}
	}
	return strings.Split(fields.String(), ", ")
}

// explain words an error of encoding/json without Go's types.
func explain(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q cannot be a %s", mismatch.Field, mismatch.Value)
	}
	return fmt.Errorf("it is not valid JSON: %w", err)
}
