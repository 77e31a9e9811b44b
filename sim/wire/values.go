package wire

// GUID names an object; 0 is none.
type GUID uint32

// The guids that servers give to characters (SRV-1).
const (
	FirstPlayer GUID = 0x50000001
	LastPlayer  GUID = 0x5FFFFFFF
)

// IsPlayer reports whether g is one of those.
func (g GUID) IsPlayer() bool { return g >= FirstPlayer && g <= LastPlayer }

// CellID names a cell: landblock X and Y in the two top bytes, then the cell.
type CellID uint32

// Stamp orders the updates of one channel of one object. Stamps wrap, so they
// are compared by OBJ-2 and never sorted.
type Stamp uint16

// Channel is an index into Stamps (OBJ-1).
type Channel uint8

// The nine channels, in the order of a description.
const (
	ChannelPosition Channel = iota
	ChannelMovement
	ChannelState
	ChannelVector
	ChannelTeleport
	ChannelServerControl
	ChannelForcePosition
	ChannelObjDesc
	ChannelInstance
	Channels = 9
)

// Stamps holds one stamp for each Channel.
type Stamps [Channels]Stamp

// OfPlayer returns those of the stamps that a client sends with its position.
func (s *Stamps) OfPlayer() PlayerStamps {
	return PlayerStamps{s[ChannelInstance], s[ChannelServerControl], s[ChannelTeleport], s[ChannelForcePosition]}
}

// Vec3 is x (east), y (north) and z (up).
type Vec3 [3]float32

// Quat is an orientation: w, x, y, z.
type Quat [4]float32

// Position is a cell, an origin local to that cell's landblock, and an orientation.
type Position struct {
	Cell     CellID
	Origin   Vec3
	Rotation Quat
}

// EquipMask is a set of equipment slots (INV-19).
type EquipMask uint32

// The slots that rules single out.
const (
	MeleeWeapon   EquipMask = 0x00100000
	Shield        EquipMask = 0x00200000
	MissileWeapon EquipMask = 0x00400000
	Ammunition    EquipMask = 0x00800000
	Held          EquipMask = 0x01000000
	TwoHanded     EquipMask = 0x02000000
	HandSlots               = MeleeWeapon | Shield | MissileWeapon | Held | TwoHanded
)

// Bits of an object's physics state word.
const (
	StateStatic   uint32 = 0x1
	StateEthereal uint32 = 0x4
	StateMissile  uint32 = 0x40
	StateGravity  uint32 = 0x400
	StateHidden   uint32 = 0x4000
	StateFrozen   uint32 = 0x01000000
)

// Bits of WeenieDesc.Behavior.
const (
	BehaviorOpenable   uint32 = 0x1
	BehaviorStuck      uint32 = 0x4
	BehaviorPlayer     uint32 = 0x8
	BehaviorAttackable uint32 = 0x10
	BehaviorVendor     uint32 = 0x200
	BehaviorCorpse     uint32 = 0x2000
	BehaviorPackSlot   uint32 = 0x00800000
	BehaviorHasFlags2  uint32 = 0x04000000
	BehaviorWieldOnUse uint32 = 0x20000000
	BehaviorWieldLeft  uint32 = 0x40000000
)

// Bits of WeenieDesc.ItemType.
const (
	TypeCreature  uint32 = 0x10
	TypeContainer uint32 = 0x200
	TypeCaster    uint32 = 0x8000
	TypeTinkering uint32 = 0x20000000
	TypePortal    uint32 = 0x10000
	TypeGameboard uint32 = 0x80000000
)

// Values of WeenieDesc.CombatUse.
const (
	UseMelee uint8 = iota + 1
	UseMissile
	UseAmmunition
	UseShield
	UseTwoHanded
)

// CombatMode is the player's stance towards fighting.
type CombatMode uint32

// The combat modes.
const (
	ModePeace   CombatMode = 1
	ModeMelee   CombatMode = 2
	ModeMissile CombatMode = 4
	ModeMagic   CombatMode = 8
)

// Keys of instance id properties.
const (
	KeyContainer uint32 = 2
	KeyWielder   uint32 = 3
)

// Keys of int properties.
const (
	KeyItemType          uint32 = 1
	KeyPriority          uint32 = 4
	KeyBurden            uint32 = 5
	KeyItemCapacity      uint32 = 6
	KeyContainerCapacity uint32 = 7
	KeyValidLocations    uint32 = 9
	KeyLocation          uint32 = 10
	KeyMaxStack          uint32 = 11
	KeyStack             uint32 = 12
	KeyUsable            uint32 = 16
	KeyValue             uint32 = 19
	KeyCoins             uint32 = 20
	KeyCombatMode        uint32 = 40
	KeyAmmoType          uint32 = 50
	KeyCombatUse         uint32 = 51
)
