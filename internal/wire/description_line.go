package wire

import (
	"errors"
	"fmt"
)

// appearanceMax is the largest number that "appearance=" takes.
const appearanceMax = 0xFFFFFF

func (d *Description) spell(l *line) {
	l.guid("guid", &d.Object)
	d.Weenie.spell(l)
	d.Physics.spell(l)
	d.Appearance.spell(l)
}

// spell stands a number in for the appearance. Each number parses to an ObjDesc
// of its own, and any other ObjDesc prints as a number made from its hash.
func (d *ObjDesc) spell(l *line) {
	var n uint32
	switch changes := len(d.Subpalettes) + len(d.Textures) + len(d.Parts); {
	case changes == 0:
	case changes == 1 && len(d.Parts) == 1 && d.Parts[0].Part == 0 && d.Parts[0].Mesh-baseMesh-1 < appearanceMax:
		n = d.Parts[0].Mesh - baseMesh
	default:
		n = uint32(d.Hash()%appearanceMax) + 1
	}
	number(l, "appearance", &n)
	switch {
	case n > appearanceMax:
		l.fail("appearance", fmt.Errorf("%d exceeds limit %d", n, appearanceMax))
	case l.parsing && n != 0:
		d.Parts = []PartChange{{Mesh: baseMesh + n}}
	}
}

func (d *WeenieDesc) spell(l *line) {
	field(l, "name", &d.Name, asText)
	fieldOr(l, "class", &d.Class, 0, plain(showClass, parseClass))
	field(l, "type", &d.ItemType, asMask[uint32](itemTypeNames))
	behavior := d.Behavior &^ BehaviorHasFlags2
	field(l, "behavior", &behavior, asMask[uint32](behaviorNames))
	if l.parsing {
		d.Behavior = behavior
	}
	l.guid("container", &d.Container)
	l.guid("wielder", &d.Wielder)
	l.slots("location", &d.Location)
	l.slots("valid_locations", &d.ValidLocations)
	field(l, "priority", &d.Priority, asHex[uint32]())
	number(l, "stack", &d.Stack)
	number(l, "max_stack", &d.MaxStack)
	number(l, "value", &d.Value)
	number(l, "burden", &d.Burden)
	number(l, "item_capacity", &d.ItemCapacity)
	number(l, "container_capacity", &d.ContainerCapacity)
	field(l, "ammo_type", &d.AmmoType, asHex[uint16]())
	field(l, "combat_use", &d.CombatUse, asEnum[uint8](combatUseNames))
	field(l, "usable", &d.Usable, asHex[uint32]())
	unprinted(l, "use_radius", &d.UseRadius, asFloat)
	unprinted(l, "target_type", &d.TargetType, asMask[uint32](itemTypeNames))
}

func showClass(class uint32) string { return asDecimal[uint32]().show(nil, class) }

// parseClass takes the 31 bits that a packed number has.
func parseClass(s string) (uint32, error) {
	n, err := parseUint(s, 31)
	return uint32(n), err
}

func (d *PhysicsDesc) spell(l *line) {
	field(l, "parent", &d.Parent, asLink)
	listField(l, "children", &d.Children, asLink)
	if l.parsing || d.Position.Cell != 0 {
		posed := l.has("origin", "heading", "rotation")
		d.Position.spell(l)
		if posed && d.Position.Cell == 0 {
			l.fail("cell", errors.New("an object with an origin or a heading needs one"))
		}
	}
	field(l, "state", &d.State, asMask[uint32](stateNames))
	l.float("scale", &d.Scale, 0)
	if l.has("friction") {
		d.Flags |= PhysicsHasFriction
	}
	if l.parsing || d.Flags&PhysicsHasFriction != 0 || d.Friction != 0 {
		always(l, "friction", &d.Friction, asFloat)
	}
	l.vector("velocity", &d.Velocity)
	l.vector("omega", &d.Omega)
	unprinted(l, "acceleration", &d.Acceleration, asVec3)
	unprinted(l, "elasticity", &d.Elasticity, asFloat)
	unprinted(l, "setup", &d.Setup, asHex[uint32]())
	unprinted(l, "motion_table", &d.MotionTable, asHex[uint32]())
	d.spellMovement(l)
	d.Stamps.spell(l)
}

// spellMovement spells the motion or the placement; the wire has room for only one.
func (d *PhysicsDesc) spellMovement(l *line) {
	if l.has("motion", "stance", "forward", "sidestep", "turn", "actions", "sticky") {
		d.Movement = new(MovementBody)
	}
	if d.Movement == nil {
		l.take("motion")
		spellPlacement(l, &d.Placement)
		return
	}
	if l.has("placement") {
		l.fail("placement", errors.New("cannot be given with a motion"))
	}
	always(l, "motion", &d.Movement.Type, asEnum[MovementType](movementTypeNames))
	d.Movement.spellFields(l, "to_")
	bitField(l, "autonomous", &d.Autonomous, ^uint32(0), false)
}

func spellPlacement(l *line, p *uint32) { field(l, "placement", p, asEnum[uint32](placementNames)) }

func (s *Stamps) spell(l *line) {
	if l.parsing {
		for channel := range ChannelInstance {
			s[channel] = l.takeStamp(channel)
		}
		l.stamp("instance", ChannelInstance, &s[ChannelInstance])
		return
	}
	var set []channelStamp
	for channel, stamp := range s {
		if stamp != 0 {
			set = append(set, channelStamp{Channel(channel), stamp})
		}
	}
	listField(l, "stamps", &set, asChannelStamp)
}
