// Package sim is the core, a pure model of the retail client, and the one
// interface through which every client is driven: the core, a child process or
// a Go type of your own.
//
//	core, _ := sim.New(sim.Config{})
//	login, _ := sim.Inbound([]byte{0x46, 0xf7, 0, 0, 0x01, 0, 0, 0x50})
//	core.Run([]sim.Step{
//		{Kind: sim.StepReset},
//		{Kind: sim.StepAdvance, Length: 40 * time.Millisecond},
//		{Kind: sim.StepIn, Message: login},
//		{Kind: sim.StepEndFrame},
//		{Kind: sim.StepState},
//	}, func(r *sim.Report) { fmt.Println(r.Player) })
package sim

import (
	"time"

	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// Client is a game client under test. It must be a pure function of its steps.
type Client interface {
	// Hello describes the client. The answer never changes.
	Hello() Hello
	// Run takes the steps in order and calls report once for each StepState.
	// A report is valid only during that call.
	Run(steps []Step, report func(*Report)) error
}

// Hello says what a client reports and what it can be asked to do.
type Hello struct {
	Name string
	// Reports is what the client's states fill in. Checks that need anything
	// else are skipped.
	Reports Fields
	// Unordered holds FieldLists or FieldEquipment if their order means nothing.
	Unordered Fields
	// Only lists, for a client that keeps just a few keys of some of the player's tables, those keys.
	Only map[quality.Part][]uint32
	// Inputs lists the kinds of input that the client takes.
	Inputs []InputKind
	// Outs names the actions that StepOut honours; nil means all but those of vendors, trade and salvage.
	// A client that names Buy is given vendors' messages, and one that names AddToTrade those of trade.
	Outs []string
	// Unsequenced says that the client handles game events as they come, so
	// searches deliver them in number order.
	Unsequenced bool
	// OrdersPackets says that the client's transport sorts packets, so
	// captures are delivered in packet order and searches lose none.
	OrdersPackets bool
	// Idles says that the client takes StepIdle.
	Idles bool
	// ChangesOnly says that its reports are cheap whatever the number of
	// objects. Other clients are asked for fewer of them on a long log.
	ChangesOnly bool
	// Exact asks for no slack in the rules of movement, as suits a client whose
	// timers and motion follow retail's frame for frame.
	Exact bool
	// Reference is set by the core alone. It must follow every rule to the
	// letter; any other client is judged by whether its faults last.
	Reference bool
}

// StepKind says what a Step asks for.
type StepKind uint8

// A frame is its inputs, one advance, its in and out steps, and its end (CLK-5).
const (
	// StepReset forgets everything; time is 0.
	StepReset StepKind = iota + 1
	// StepInput takes one input.
	StepInput
	// StepOut has the client behave as if it had just sent the message.
	StepOut
	// StepAdvance lets time pass.
	StepAdvance
	// StepIn handles one inbound message.
	StepIn
	// StepEndFrame does the work that follows inbound messages.
	StepEndFrame
	// StepState asks for a report.
	StepState
	// StepIdle stands for Frames times advance, state, end of frame, state.
	// The client may leave out those reports in which nothing changed.
	StepIdle
)

// Step is one thing for a client to do.
type Step struct {
	Kind StepKind
	// Player, in StepReset, is the guid that will log in, if that is known.
	Player GUID
	// ID, in StepIn and StepOut, is the message's number in its log.
	ID uint32
	// Frames is the number of frames in a StepIdle.
	Frames int64
	// Length is the time that passes in StepAdvance, or in each frame of StepIdle.
	Length  time.Duration
	Message Message
	Input   *Input
}

// GUID names an object; 0 is none. It prints as "0x50002B16".
type GUID = wire.GUID

// CellID names a cell, and prints like a GUID.
type CellID = wire.CellID

// Stamp is the 16-bit, wrapping number that orders one channel's updates.
type Stamp = wire.Stamp

// EquipMask is a set of equipment slots.
type EquipMask = wire.EquipMask

// Message is one whole game message, which never changes. Its method Bytes returns it from its
// opcode on, and String as one line of text.
type Message = *wire.Message

// Inbound wraps the bytes of a server's message, and keeps them. A message
// that will not decode comes with an error but is still usable: it does nothing.
func Inbound(data []byte) (Message, error) { return wire.Decode(wire.In, data) }

// Outbound is Inbound for a client's message.
func Outbound(data []byte) (Message, error) { return wire.Decode(wire.Out, data) }
