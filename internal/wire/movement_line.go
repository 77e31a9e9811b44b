package wire

import (
	"fmt"
	"math"
)

// DefaultMoveParams returns what ACE sends unless told otherwise (MTO-1).
func DefaultMoveParams() MoveParams {
	return MoveParams{Flags: 0x1EE0F, Distance: 0.6, FailDistance: math.MaxFloat32, Speed: 1, RunThreshold: 15}
}

func (p *Position) spell(l *line) {
	field(l, "cell", &p.Cell, asCell)
	l.vector("origin", &p.Origin)
	spellRotation(l, &p.Rotation)
}

func (p *PositionPack) spell(l *line) {
	p.Position.spell(l)
	bitField(l, "grounded", &p.Flags, PositionGrounded, true)
	l.vector("velocity", &p.Velocity)
	spellPlacement(l, &p.Placement)
	l.stamp("instance", ChannelInstance, &p.Instance)
	l.stamp("stamp", ChannelPosition, &p.Stamp)
	l.stamp("teleport", ChannelTeleport, &p.TeleportStamp)
	l.stamp("force_position", ChannelForcePosition, &p.ForcePosition)
}

func (d *MovementData) spellWith(l *line, prefix, stampKey string) {
	field(l, "motion", &d.Body.Type, asEnum[MovementType](movementTypeNames))
	d.Body.spellFields(l, prefix)
	bitField(l, "autonomous", &d.Autonomous, math.MaxUint8, false)
	l.stamp(stampKey, ChannelMovement, &d.Stamp)
	l.stamp("server_control", ChannelServerControl, &d.ServerControl)
}

// spellFields spells what the type has. The prefix sets the destination's keys
// apart in a message that also has a position.
func (b *MovementBody) spellFields(l *line, prefix string) {
	fieldOr(l, "stance", &b.Stance, NonCombat.Short(), asShortCommand)
	defaults := DefaultMoveParams()
	switch b.Type {
	case Interpreted:
		b.State.spell(l, b.Stance)
		l.guid("sticky", &b.Target)
		bitField(l, "long_jump", &b.Options, OptionLongJump, false)
		return
	case MoveToObject:
		l.guid("target", &b.Target)
		fallthrough
	case MoveToPosition:
		field(l, prefix+"cell", &b.Cell, asCell)
		l.vector(prefix+"origin", &b.Origin)
		l.float("distance", &b.Params.Distance, defaults.Distance)
		l.float("min_distance", &b.Params.MinDistance, defaults.MinDistance)
		l.float("fail_distance", &b.Params.FailDistance, defaults.FailDistance)
		l.float("run_threshold", &b.Params.RunThreshold, defaults.RunThreshold)
		l.float("run_rate", &b.RunRate, 1)
	case TurnToObject:
		l.guid("target", &b.Target)
		l.float("target_heading", &b.Heading, 0)
	case TurnToHeading:
	default:
		return
	}
	l.float(prefix+"heading", &b.Params.Heading, defaults.Heading)
	l.float("speed", &b.Params.Speed, defaults.Speed)
	// Named, the usual ten flags would fill the line.
	fieldOr(l, "move_flags", &b.Params.Flags, defaults.Flags, plain(hex, moveFlagNames.parseMask))
}

func (s *InterpretedState) spell(l *line, outerStance ShortCommand) {
	if outerStance == 0 {
		outerStance = NonCombat.Short()
	}
	fieldOr(l, "inner_stance", &s.Stance, outerStance, asShortCommand)
	fieldOr(l, "forward", &s.Forward, Ready.Short(), asShortCommand)
	l.float("forward_speed", &s.ForwardSpeed, 1)
	field(l, "sidestep", &s.Sidestep, asShortCommand)
	l.float("sidestep_speed", &s.SidestepSpeed, 1)
	field(l, "turn", &s.Turn, asShortCommand)
	l.float("turn_speed", &s.TurnSpeed, 1)
	spellActions(l, &s.Actions)
}

func spellActions(l *line, actions *[]Action) {
	listField(l, "actions", actions, asAction)
	if len(*actions) > actionsMax {
		l.fail("actions", fmt.Errorf("count %d exceeds limit %d", len(*actions), actionsMax))
	}
}

func (s *RawState) spell(l *line) {
	fieldOr(l, "hold", &s.HoldKey, HoldNone, asEnum[HoldKey](holdNames))
	fieldOr(l, "stance", &s.Stance, NonCombat, asCommand)
	s.Forward.spell(l, "forward", Ready)
	s.Sidestep.spell(l, "sidestep", 0)
	s.Turn.spell(l, "turn", 0)
	spellActions(l, &s.Actions)
}

func (a *RawAxis) spell(l *line, key string, absent Command) {
	fieldOr(l, key, &a.Command, absent, asCommand)
	field(l, key+"_hold", &a.HoldKey, asEnum[HoldKey](holdNames))
	l.float(key+"_speed", &a.Speed, 1)
}

func (s *PlayerStamps) spell(l *line) {
	l.stamp("instance", ChannelInstance, &s.Instance)
	l.stamp("server_control", ChannelServerControl, &s.ServerControl)
	l.stamp("teleport", ChannelTeleport, &s.Teleport)
	l.stamp("force_position", ChannelForcePosition, &s.ForcePosition)
}

func spellContact(l *line, contact *uint8) {
	bitField(l, "grounded", contact, ContactGround, true)
	bitField(l, "long_jump", contact, ContactLongJump, false)
}
