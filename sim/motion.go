package sim

import (
	"fmt"

	"github.com/acreplay/acreplay/sim/internal/presentation"
	"github.com/acreplay/acreplay/sim/wire"
)

// Command is a full 32-bit motion command or stance. It prints as its name.
type Command = wire.Command

// Motion is how a body moves: FieldMotion of an Object that is in the world.
type Motion struct {
	// Style and the three axes are the interpreted state (MOT-1).
	Style    Command    `json:"style"`
	Forward  Axis       `json:"forward"`
	Sidestep Axis       `json:"sidestep"`
	Turn     Axis       `json:"turn"`
	Omega    [3]float32 `json:"omega,omitzero"`
	// Ground is the height of the flat ground under the body, which a missile lacks.
	Ground   float32 `json:"ground"`
	Grounded bool    `json:"grounded"`
	// Node is what a server-driven move is doing, and Heading where a turn node ends.
	Node    Node    `json:"node,omitzero"`
	Heading float32 `json:"heading,omitzero"`
	// Stuck says that the body sticks to another (MOT-15), Interpolating that it
	// is on its way to a position from the server (NET-6).
	Stuck         bool `json:"stuck,omitzero"`
	Interpolating bool `json:"interpolating,omitzero"`
}

// Axis is one axis of an interpreted motion.
type Axis struct {
	Command Command `json:"command"`
	Speed   float32 `json:"speed"`
}

// Node is the present step of a server-driven move (MTO-2).
type Node uint8

// The nodes.
const (
	NoNode Node = iota
	TurnNode
	WalkNode
)

// Tick is what one advance did with one body's clock (CLK-2). Times are seconds.
type Tick struct {
	Object GUID `json:"object"`
	// Quanta counts the quanta that ran; Shortest, Longest and Spent are their least, most and sum.
	Quanta   int     `json:"quanta"`
	Shortest float32 `json:"shortest"`
	Longest  float32 `json:"longest"`
	Spent    float64 `json:"spent"`
	// Carried and Remainder are the clock's remainder before and after, and Dropped is the time thrown away.
	Carried   float64 `json:"carried,omitzero"`
	Remainder float64 `json:"remainder,omitzero"`
	Dropped   float64 `json:"dropped,omitzero"`
}

// Played is an action, or a combat motion, that a body played.
type Played struct {
	Object  GUID    `json:"object"`
	Command Command `json:"command"`
	Speed   float32 `json:"speed"`
	// Listed says that it came from a list of actions, with this Stamp, and not as a forward command.
	Listed bool   `json:"listed,omitzero"`
	Stamp  uint16 `json:"stamp,omitzero"`
	// Kind and Route are the combat animation plan (CAT-5). Kind is "" for a command with none.
	Kind  string `json:"kind,omitzero"`
	Route string `json:"route,omitzero"`
}

// String returns the command and its plan as one line.
func (p Played) String() string {
	line := fmt.Sprintf("%v plays %v at speed %v", p.Object, p.Command, p.Speed)
	if p.Kind != "" {
		line += fmt.Sprintf(": %s as %s", p.Kind, p.Route)
	}
	return line
}

// Project returns where a renderer would draw o, in metres from the corner of
// the RenderOrigin's landblock. It gives false until the player has had a position.
func (s *State) Project(o *Object) ([3]float32, bool) {
	return presentation.Project(s.RenderOrigin, wire.Position{Cell: o.Cell, Origin: o.Origin})
}
