package wire

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
)

// enum names some of the values, or some of the bits, of a number.
type enum map[uint32]string

var (
	slotNames = enum{
		0x1: "HeadWear", 0x2: "ChestWear", 0x4: "AbdomenWear", 0x8: "UpperArmWear", 0x10: "LowerArmWear",
		0x20: "HandWear", 0x40: "UpperLegWear", 0x80: "LowerLegWear", 0x100: "FootWear",
		0x200: "ChestArmor", 0x400: "AbdomenArmor", 0x800: "UpperArmArmor", 0x1000: "LowerArmArmor",
		0x2000: "UpperLegArmor", 0x4000: "LowerLegArmor",
		0x8000: "Neck", 0x10000: "LeftWrist", 0x20000: "RightWrist", 0x40000: "LeftFinger", 0x80000: "RightFinger",
		0x100000: "MeleeWeapon", 0x200000: "Shield", 0x400000: "MissileWeapon", 0x800000: "Ammunition",
		0x1000000: "Held", 0x2000000: "TwoHanded", 0x4000000: "Trinket", 0x8000000: "Cloak",
		0x10000000: "SigilOne", 0x20000000: "SigilTwo", 0x40000000: "SigilThree",
	}
	modeNames    = enum{1: "Peace", 2: "Melee", 4: "Missile", 8: "Magic"}
	holdNames    = enum{0: "Invalid", 1: "None", 2: "Run"}
	channelNames = enum{
		0: "position", 1: "movement", 2: "state", 3: "vector", 4: "teleport",
		5: "server_control", 6: "force_position", 7: "objdesc", 8: "instance",
	}
	ownErrorNames = enum{
		0: "None", 0x1D: "TooBusy", 0x2A: "TooEncumbered", 0x36: "ActionCancelled", 0x37: "ObjectGone",
		0x38: "NoObject", 0x39: "CannotGetThere", 0x3A: "Dead", 0x3D: "ChargedTooFar",
		0x3F0: "InvalidInventoryLocation", 0x3F3: "ConflictingInventoryLocation",
	}
	ownGUIDKeyNames = enum{KeyContainer: "Container", KeyWielder: "Wielder"}
	ownIntKeyNames  = enum{
		KeyItemType: "ItemType", KeyPriority: "Priority", KeyBurden: "Burden", KeyItemCapacity: "ItemCapacity",
		KeyContainerCapacity: "ContainerCapacity", KeyValidLocations: "ValidLocations", KeyLocation: "Location",
		KeyMaxStack: "MaxStack", KeyStack: "Stack", KeyUsable: "Usable", KeyValue: "Value",
		KeyCombatMode: "CombatMode", KeyAmmoType: "AmmoType", KeyCombatUse: "CombatUse",
	}
	stateNames = enum{
		StateStatic: "Static", StateEthereal: "Ethereal", 0x8: "ReportCollisions", 0x10: "IgnoreCollisions", 0x20: "NoDraw",
		StateMissile: "Missile", StateGravity: "Gravity", StateHidden: "Hidden", 0x400000: "EdgeSlide",
		StateFrozen: "Frozen", 0x80: "Pushable", 0x100: "AlignPath", 0x200: "PathClipped", 0x800: "LightingOn", 0x1000: "ParticleEmitter",
		0x8000: "ScriptedCollision", 0x10000: "HasPhysicsBSP", 0x20000: "Inelastic", 0x40000: "HasDefaultAnim", 0x80000: "HasDefaultScript",
		0x100000: "Cloaked", 0x200000: "ReportCollisionsAsEnvironment", 0x800000: "Sledding",
	}
	behaviorNames = enum{
		BehaviorOpenable: "Openable", BehaviorStuck: "Stuck", BehaviorPlayer: "Player",
		BehaviorAttackable: "Attackable", BehaviorCorpse: "Corpse", BehaviorPackSlot: "PackSlot",
		BehaviorWieldOnUse: "WieldOnUse", BehaviorWieldLeft: "WieldLeft",
	}
	itemTypeNames = enum{
		0x1: "MeleeWeapon", 0x2: "Armor", 0x4: "Clothing", 0x8: "Jewelry", TypeCreature: "Creature",
		0x100: "MissileWeapon", TypeContainer: "Container", TypeCaster: "Caster", TypeTinkering: "Tinkering",
		TypeGameboard: "Gameboard", TypePortal: "Portal",
	}
	combatUseNames     = enum{0: "None", 1: "Melee", 2: "Missile", 3: "Ammunition", 4: "Shield", 5: "TwoHanded"}
	containerTypeNames = enum{0: "Item", 1: "Pack", 2: "Focus"}
	heightNames        = enum{1: "High", 2: "Medium", 3: "Low"}
	parentPlaceNames   = enum{
		0: "None", 1: "RightHand", 2: "LeftHand", 3: "Shield", 4: "Belt", 5: "Quiver", 6: "Heraldry",
		7: "Mouth", 8: "LeftWeapon", 9: "LeftUnarmed",
	}
	placementNames = enum{
		0: "Default", 1: "RightHandCombat", 2: "RightHandNonCombat", 3: "LeftHand", 4: "Belt", 5: "Quiver",
		6: "Shield", 7: "LeftWeapon", 8: "LeftUnarmed", 52: "MissileFlight", 101: "Resting",
	}
	movementTypeNames = enum{
		0: "Interpreted", 6: "MoveToObject", 7: "MoveToPosition", 8: "TurnToObject", 9: "TurnToHeading",
	}
	moveFlagNames = enum{
		0x1: "CanWalk", 0x2: "CanRun", 0x4: "CanSidestep", 0x8: "CanWalkBackwards", 0x10: "CanCharge",
		0x20: "FailWalk", 0x40: "UseFinalHeading", 0x80: "Sticky", 0x100: "MoveAway", 0x200: "MoveTowards",
		0x400: "UseSpheres", 0x800: "SetHoldKey", 0x1000: "Autonomous", 0x2000: "ModifyRawState",
		0x4000: "ModifyInterpretedState", 0x8000: "CancelMoveTo", 0x10000: "StopCompletely",
		0x20000: "DisableJumpDuringLink",
	}
	jumpFormNames = enum{0: "Retail", 1: "Padded", 2: "Short"}
)

// ErrorName returns the name of a server's error, or its number.
func ErrorName(code uint32) string { return errorNames().name(code) }

// StateNames returns the names of a physics state's bits, joined by "|", or "none".
func StateNames(state uint32) string { return stateNames.maskName(state) }

func hexOf(n uint32) string { return fmt.Sprintf("0x%X", n) }

// name returns the name of n, or its digits.
func (e enum) name(n uint32) string {
	if name, ok := e[n]; ok {
		return name
	}
	return strconv.FormatUint(uint64(n), 10)
}

// parse reads a number, or a name in any case.
func (e enum) parse(s string) (uint32, error) {
	for n, name := range e {
		if strings.EqualFold(name, s) {
			return n, nil
		}
	}
	if n, err := parseUint(s, 32); err == nil {
		return uint32(n), nil
	}
	var names []string
	for _, n := range slices.Sorted(maps.Keys(e)) {
		names = append(names, e[n])
	}
	return 0, fmt.Errorf("%q is not a 32-bit number or one of %s%s", s, words.Some(names, ", "), words.Suggest(s, names))
}

// maskName joins the names of the bits of n with "|". Bits without a name come last, as one number.
func (e enum) maskName(n uint32) string {
	if n == 0 {
		return "none"
	}
	var parts []string
	for bit := uint32(1); bit != 0; bit <<= 1 {
		if name, ok := e[n&bit]; ok {
			parts, n = append(parts, name), n&^bit
		}
	}
	if n != 0 {
		parts = append(parts, hexOf(n))
	}
	return strings.Join(parts, "|")
}

func (e enum) parseMask(s string) (uint32, error) {
	if strings.EqualFold(s, "none") {
		return 0, nil
	}
	var mask uint32
	for part := range strings.SplitSeq(s, "|") {
		bits, err := e.parse(part)
		if err != nil {
			return 0, err
		}
		mask |= bits
	}
	return mask, nil
}

// parseUint reads decimal, or hex after 0x. A leading zero does not mean octal.
func parseUint(s string, bits int) (uint64, error) {
	digits, base := s, 10
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") {
		digits, base = s[2:], 16
	}
	n, err := strconv.ParseUint(digits, base, bits)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number that fits %d bits", strings.Clone(s), bits) // so that s need not be on the heap
	}
	return n, nil
}

// String returns "in" or "out".
func (d Direction) String() string { return directionNames.name(uint32(d)) }

var directionNames = enum{0: "in", 1: "out"}

// String returns the names of the slots joined by "|", or "none".
func (m EquipMask) String() string { return slotNames.maskName(uint32(m)) }

// ParseEquipMask reads names of slots and numbers joined by "|", or "none".
func ParseEquipMask(s string) (EquipMask, error) {
	n, err := slotNames.parseMask(s)
	return EquipMask(n), err
}

// String returns Peace, Melee, Missile or Magic, or else the number.
func (m CombatMode) String() string { return modeNames.name(uint32(m)) }

// ParseCombatMode reads a mode's number, or its name in any case. NonCombat means Peace.
func ParseCombatMode(s string) (CombatMode, error) {
	if strings.EqualFold(s, "NonCombat") {
		return ModePeace, nil
	}
	n, err := modeNames.parse(s)
	return CombatMode(n), err
}

// String returns the channel's name, such as "server_control".
func (c Channel) String() string { return channelNames.name(uint32(c)) }

// String returns Invalid, None or Run, or else the number.
func (k HoldKey) String() string { return holdNames.name(uint32(k)) }

// embeddedRows splits a built-in table, which has a heading and no quoting.
func embeddedRows(csv string) [][]string {
	var rows [][]string
	for _, line := range strings.Fields(csv)[1:] {
		rows = append(rows, strings.Split(line, ","))
	}
	return rows
}

func embeddedNumber(s string) uint32 {
	n, err := strconv.ParseUint(s, 0, 32)
	if err != nil {
		panic("wire: built-in table: " + err.Error())
	}
	return uint32(n)
}
