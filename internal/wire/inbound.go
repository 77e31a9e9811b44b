package wire

// PlayerCreate names the player.
type PlayerCreate struct{ Player GUID }

// CreateObject describes an object.
type CreateObject struct{ Description }

// UpdateObject replaces an object, with no stamp test.
type UpdateObject struct{ Description }

// ObjDescEvent replaces an object's appearance.
type ObjDescEvent struct {
	Object          GUID
	Appearance      ObjDesc
	Instance, Stamp Stamp
}

// DeleteObject destroys one instance of an object.
type DeleteObject struct {
	Object   GUID
	Instance Stamp
}

// ParentEvent attaches a child. Instance is the parent's; Stamp is the child's position stamp.
type ParentEvent struct {
	Parent, Child       GUID
	Location, Placement uint32
	Instance, Stamp     Stamp
}

// PickupEvent takes an object out of the world. Stamp is its position stamp.
type PickupEvent struct {
	Object          GUID
	Instance, Stamp Stamp
}

// SetState replaces an object's physics state word.
type SetState struct {
	Object          GUID
	State           uint32
	Instance, Stamp Stamp
}

// UpdatePosition gives an object's position.
type UpdatePosition struct {
	Object GUID
	PositionPack
}

// UpdateMotion gives an object's motion.
type UpdateMotion struct {
	Object   GUID
	Instance Stamp
	MovementData
}

// PositionAndMovement is an UpdatePosition and an UpdateMotion in one.
type PositionAndMovement struct {
	Object   GUID
	Position PositionPack
	Movement MovementData
}

// VectorUpdate gives an object's velocity and angular velocity.
type VectorUpdate struct {
	Object          GUID
	Velocity, Omega Vec3
	Instance, Stamp Stamp
}

// PlayerTeleport announces the player's teleport.
type PlayerTeleport struct{ Stamp Stamp }

// InventoryRemoveObject takes an item from the player.
type InventoryRemoveObject struct{ Item GUID }

// SetStackSize gives a stack's size and value.
type SetStackSize struct {
	Stamp       uint8
	Item        GUID
	Size, Value uint32
}

// PropertyInt updates an int property. The private form has no Object and is about the player.
type PropertyInt struct {
	Private bool
	Stamp   uint8
	Object  GUID
	Key     uint32
	Value   int32
}

// PropertyGUID updates an instance id property. The private form has no Object and is about the player.
type PropertyGUID struct {
	Private bool
	Stamp   uint8
	Object  GUID
	Key     uint32
	Value   GUID
}

// CharacterList lists an account's characters.
type CharacterList struct {
	Status                    uint32
	Characters, Deleting      []Character
	Slots                     uint32
	Account                   string
	ChatEnabled, HasExpansion uint32
}

// Character is one entry of a CharacterList.
type Character struct {
	Player            GUID
	Name              string
	SecondsToDeletion uint32
}

// CharacterError refuses a request at character selection.
type CharacterError struct{ Error uint32 }

// ServerReady lets the client enter the world, and ends any session (OBJ-17).
type ServerReady struct{}

// LogOff ends a session (OBJ-17).
type LogOff struct{}
