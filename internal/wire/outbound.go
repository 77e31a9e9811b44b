package wire

// EnterWorldRequest asks whether the server is ready.
type EnterWorldRequest struct{}

// EnterWorld picks the character to play.
type EnterWorld struct {
	Player  GUID
	Account string
}

// LogOffRequest asks to leave the world. A Player of 0 may be absent on the wire.
type LogOffRequest struct{ Player GUID }

// ForceObjectDescSend asks for an object to be described again.
type ForceObjectDescSend struct{ Object GUID }

// Bits of the Contact byte of a MoveToState or AutonomousPosition.
const (
	ContactGround   uint8 = 0x1
	ContactLongJump uint8 = 0x2
)

// MoveToState reports what the player's keys say.
type MoveToState struct {
	State    RawState
	Position Position
	Stamps   PlayerStamps
	Contact  uint8
}

// AutonomousPosition reports where the player is.
type AutonomousPosition struct {
	Position Position
	Stamps   PlayerStamps
	Contact  uint8
}

// JumpForm tells the three layouts of a Jump apart.
type JumpForm uint8

// The layouts. Only retail's has a Position.
const (
	JumpRetail JumpForm = iota
	JumpPadded
	JumpShort
)

// Jump reports a take-off. Velocity is in the body's own axes.
type Jump struct {
	Form     JumpForm
	Extent   float32
	Velocity Vec3
	Position Position
	Stamps   PlayerStamps
	Padding  [2]uint32 // JumpPadded
}

// GetAndWieldItem asks to wield an item.
type GetAndWieldItem struct {
	Item     GUID
	Location EquipMask
}

// StackableSplitToWield asks to wield part of a stack.
type StackableSplitToWield struct {
	Item     GUID
	Location EquipMask
	Amount   int32
}

// PutItemInContainer asks to move an item into a container.
type PutItemInContainer struct {
	Item, Container GUID
	Slot            uint32
}

// DropItem asks to put an item on the ground.
type DropItem struct{ Item GUID }

// StackableMerge asks to move some of one stack onto another.
type StackableMerge struct {
	Item, Target GUID
	Amount       int32
}

// StackableSplitToContainer asks to make a new stack in a container.
type StackableSplitToContainer struct {
	Item, Container GUID
	Slot            uint32
	Amount          int32
}

// StackableSplitTo3D asks to make a new stack on the ground.
type StackableSplitTo3D struct {
	Item   GUID
	Amount int32
}

// GiveObjectRequest asks to hand an item to somebody.
type GiveObjectRequest struct {
	Target, Item GUID
	Amount       int32
}

// Use asks to use an object.
type Use struct{ Item GUID }

// UseWithTarget asks to use an item on another object.
type UseWithTarget struct{ Item, Target GUID }

// NoLongerViewingContents says that a container was closed.
type NoLongerViewingContents struct{ Container GUID }

// Attack is a TargetedMeleeAttack, or with Missile a TargetedMissileAttack.
type Attack struct {
	Missile bool
	Target  GUID
	Height  uint32
	Power   float32
}

// CancelAttack stops an attack from repeating.
type CancelAttack struct{}

// ChangeCombatMode asks for another combat mode.
type ChangeCombatMode struct{ Mode CombatMode }

// LoginComplete says that the client has arrived, after login or a teleport.
type LoginComplete struct{}
