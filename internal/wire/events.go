package wire

// PutObjInContainer moves an item into a container. Type is the item's own (INV-1).
type PutObjInContainer struct {
	Item, Container GUID
	Slot, Type      uint32
}

// WieldObject puts an item on the player.
type WieldObject struct {
	Item     GUID
	Location EquipMask
}

// PutObjectIn3D takes an item from whoever had it.
type PutObjectIn3D struct{ Item GUID }

// ViewContents lists what a container holds.
type ViewContents struct {
	Container GUID
	Contents  []Content
}

// Content is one entry of a container. Type 0 is a plain item, 1 a pack, 2 a focus.
type Content struct {
	Item GUID
	Type uint32
}

// Placement is one entry of the player's equipment.
type Placement struct {
	Item     GUID
	Location EquipMask
	Priority uint32
}

// CloseGroundContainer closes a chest or corpse.
type CloseGroundContainer struct{ Container GUID }

// InventoryServerSaveFailed refuses an inventory request.
type InventoryServerSaveFailed struct {
	Item  GUID
	Error uint32
}

// UseDone ends a use.
type UseDone struct{ Error uint32 }

// AttackDone ends an attack.
type AttackDone struct{ Error uint32 }

// CommenceAttack announces a repeated attack.
type CommenceAttack struct{}

// AttackerNotification tells of a hit by the player.
type AttackerNotification struct {
	Name             string
	DamageType       uint32
	Fraction         float64
	Damage, Critical uint32
	Conditions       uint64
}

// DefenderNotification tells of a hit on the player.
type DefenderNotification struct {
	Name                       string
	DamageType                 uint32
	Fraction                   float64
	Damage, BodyPart, Critical uint32
	Conditions                 uint64
}

// EvasionAttackerNotification tells of a miss by the player.
type EvasionAttackerNotification struct{ Name string }

// EvasionDefenderNotification tells of an attack that the player evaded.
type EvasionDefenderNotification struct{ Name string }

// VictimNotification tells of the player's death.
type VictimNotification struct{ Text string }

// KillerNotification tells of a kill by the player.
type KillerNotification struct{ Text string }

// UpdateHealth gives a creature's health.
type UpdateHealth struct {
	Object   GUID
	Fraction float32
}

// WeenieError reports an error by number.
type WeenieError struct{ Error uint32 }

// WeenieErrorWithString reports an error with a text.
type WeenieErrorWithString struct {
	Error uint32
	Text  string
}
