package wire

// Description is the payload of CreateObject and UpdateObject.
//
// Here and in the other structures with a Flags word, a field that the wire
// omits holds its default, which is zero unless stated. Encoding sets the flag
// of every field that differs from its default, so builders may leave Flags 0.
type Description struct {
	Object     GUID
	Appearance ObjDesc
	Physics    PhysicsDesc
	Weenie     WeenieDesc
}

// ObjDesc is an object's appearance. Ids include their base.
type ObjDesc struct {
	Palette     uint32
	Subpalettes []Subpalette
	Textures    []TextureChange
	Parts       []PartChange
	// RetailPacking says that ids 0x4000 to 0x7FFF above their base take four
	// bytes, as retail sends them. ACE uses two; the meaning is the same.
	RetailPacking bool
}

// Subpalette recolours a range of the palette.
type Subpalette struct {
	Palette        uint32
	Offset, Length uint8
}

// TextureChange replaces a texture of one part.
type TextureChange struct {
	Part     uint8
	Old, New uint32
}

// PartChange replaces the mesh of one part.
type PartChange struct {
	Part uint8
	Mesh uint32
}

// PhysicsDesc is an object's physical state and its nine stamps.
type PhysicsDesc struct {
	Flags, State uint32
	// Movement is nil if absent or empty.
	Movement   *MovementBody
	Autonomous uint32
	Placement  uint32
	// Position has cell 0 if the object is not in the world.
	Position                                    Position
	MotionTable, SoundTable, EffectTable, Setup uint32
	Parent                                      Link
	Children                                    []Link
	// Scale and Friction are 0 if absent.
	Scale, Friction, Elasticity, Translucency float32
	Velocity, Acceleration, Omega             Vec3
	Script                                    uint32
	ScriptIntensity                           float32
	Stamps                                    Stamps
}

// PhysicsHasFriction is the bit of PhysicsDesc.Flags that tells a friction of 0 from none.
const PhysicsHasFriction uint32 = 0x100

// Link is one end of an attachment: the other object and the place on the parent.
type Link struct {
	Object   GUID
	Location uint32
}

// WeenieDesc is an object's name and item fields.
type WeenieDesc struct {
	Flags, Flags2                   uint32
	Name, PluralName                string
	Class, Icon                     uint32
	ItemType, Behavior              uint32
	ItemCapacity, ContainerCapacity uint8
	AmmoType                        uint16
	Value, Usable                   uint32
	UseRadius                       float32
	TargetType, UIEffects           uint32
	CombatUse                       uint8
	Structure, MaxStructure         uint16
	Stack, MaxStack                 uint16
	Container, Wielder              GUID
	ValidLocations, Location        EquipMask
	Priority                        uint32
	RadarColor, RadarBehavior       uint8
	Script                          uint16
	Workmanship                     float32
	Burden, Spell                   uint16
	HouseOwner                      GUID
	House                           *HouseRestrictions
	HookItemTypes                   uint32
	Monarch                         GUID
	HookType                        uint16
	IconOverlay, IconUnderlay       uint32
	Material, Cooldown              uint32
	CooldownSeconds                 float64
	PetOwner                        GUID
	// RetailPacking is for the icons what it is in an ObjDesc.
	RetailPacking bool
}

// HouseRestrictions says who may enter a house.
type HouseRestrictions struct {
	Version, Open uint32
	Monarch       GUID
	Guests        Table[uint32]
}

// Table is a hash table as sent: its bucket count and its entries in wire order.
type Table[T any] struct {
	Buckets uint16
	Entries []TableEntry[T]
}

// TableEntry is one key of a Table with its value.
type TableEntry[T any] struct {
	Key   uint32
	Value T
}
