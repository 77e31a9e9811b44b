package wire

// Command is a full 32-bit motion command or stance.
type Command uint32

// ShortCommand is the low half of a Command, which is all that most messages carry.
type ShortCommand uint16

// Commands that are the same in every catalog.
const (
	Ready         Command = 0x41000003
	WalkForward   Command = 0x45000005
	WalkBackwards Command = 0x45000006
	RunForward    Command = 0x44000007
	TurnRight     Command = 0x6500000D
	TurnLeft      Command = 0x6500000E
	SideStepRight Command = 0x6500000F
	SideStepLeft  Command = 0x65000010
	NonCombat     Command = 0x8000003D
)

// Short returns the low half of c.
func (c Command) Short() ShortCommand { return ShortCommand(c) }

// HoldKey says whether a motion is walked or run.
type HoldKey uint32

// The hold keys. An axis with HoldInvalid uses the current one.
const (
	HoldInvalid HoldKey = iota
	HoldNone
	HoldRun
)

// PositionPack is a position as the server sends it. Encoding omits the
// quaternion components that are 0 only where Flags says so.
type PositionPack struct {
	Flags                                         uint32
	Position                                      Position
	Velocity                                      Vec3
	Placement                                     uint32
	Instance, Stamp, TeleportStamp, ForcePosition Stamp
}

// PositionGrounded is the bit of PositionPack.Flags for contact with the ground.
const PositionGrounded uint32 = 0x4

// MovementData is a MovementBody with its stamps.
type MovementData struct {
	Stamp, ServerControl Stamp
	Autonomous           uint8
	Body                 MovementBody
}

// MovementType selects the fields of a MovementBody that are in use.
type MovementType uint8

// The movement types that carry anything.
const (
	Interpreted    MovementType = 0
	MoveToObject   MovementType = 6
	MoveToPosition MovementType = 7
	TurnToObject   MovementType = 8
	TurnToHeading  MovementType = 9
)

// Bits of MovementBody.Options.
const (
	OptionSticky   uint8 = 0x1
	OptionLongJump uint8 = 0x2
)

// MovementBody is a motion that the server commands or echoes.
type MovementBody struct {
	Type    MovementType
	Options uint8
	Stance  ShortCommand
	State   InterpretedState // Interpreted
	// Target is the object to move or turn to, or for Interpreted the one to stick to.
	Target  GUID
	Cell    CellID     // MoveToObject, MoveToPosition
	Origin  Vec3       // MoveToObject, MoveToPosition
	Heading float32    // TurnToObject
	Params  MoveParams // a turn has only Flags, Speed and Heading
	RunRate float32    // MoveToObject, MoveToPosition
}

// MoveParams tunes a server-driven move or turn (MTO-1).
type MoveParams struct {
	Flags                               uint32
	Distance, MinDistance, FailDistance float32
	Speed, RunThreshold, Heading        float32
}

// InterpretedState is the motion that moves a body. Its defaults are IdleInterpreted's.
type InterpretedState struct {
	Flags                                  uint32
	Stance, Forward, Sidestep, Turn        ShortCommand
	ForwardSpeed, SidestepSpeed, TurnSpeed float32
	Actions                                []Action
}

// IdleInterpreted returns the state with every field at its default.
func IdleInterpreted() InterpretedState {
	return InterpretedState{
		Stance: NonCombat.Short(), Forward: Ready.Short(),
		ForwardSpeed: 1, SidestepSpeed: 1, TurnSpeed: 1,
	}
}

// Action is a one-off motion.
type Action struct {
	Command    ShortCommand
	Stamp      uint16 // 15 bits
	Autonomous bool
	Speed      float32
}

// RawState is what the player's keys say. Its defaults are IdleRaw's.
type RawState struct {
	Flags                   uint32
	HoldKey                 HoldKey
	Stance                  Command
	Forward, Sidestep, Turn RawAxis
	Actions                 []Action
}

// RawAxis is one axis of a RawState.
type RawAxis struct {
	Command Command
	HoldKey HoldKey
	Speed   float32
}

// IdleRaw returns the state with every field at its default.
func IdleRaw() RawState {
	return RawState{
		HoldKey: HoldNone, Stance: NonCombat,
		Forward: RawAxis{Command: Ready, Speed: 1}, Sidestep: RawAxis{Speed: 1}, Turn: RawAxis{Speed: 1},
	}
}

// PlayerStamps are the stamps that a client sends with its position.
type PlayerStamps struct {
	Instance, ServerControl, Teleport, ForcePosition Stamp
}
