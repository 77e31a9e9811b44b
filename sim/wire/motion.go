package wire

import (
	"fmt"
	"math"
)

// UpdateMotion gives an object's motion.
type UpdateMotion struct {
	Object   GUID
	Instance Stamp
	MovementData
}

func (m *UpdateMotion) subject() GUID { return m.Object }

func (m *UpdateMotion) code(c *coder) {
	u32(c, &m.Object)
	u16(c, &m.Instance)
	m.walk(c)
}

func (m *UpdateMotion) spell(l *line) {
	l.guid("guid", &m.Object)
	m.spellWith(l, "", "stamp")
	l.stamp("instance", ChannelInstance, &m.Instance)
}

// MovementData is a MovementBody with its stamps.
type MovementData struct {
	Stamp, ServerControl Stamp
	Autonomous           uint8
	Body                 MovementBody
}

func (d *MovementData) walk(c *coder) {
	u16(c, &d.Stamp)
	u16(c, &d.ServerControl)
	u8(c, &d.Autonomous)
	c.align()
	d.Body.walk(c)
}

func (d *MovementData) spellWith(l *line, prefix, stampKey string) {
	field(l, "motion", &d.Body.Type, asEnum[MovementType](movementTypeNames))
	d.Body.spellFields(l, prefix)
	bitField(l, "autonomous", &d.Autonomous, math.MaxUint8, false)
	l.stamp(stampKey, ChannelMovement, &d.Stamp)
	l.stamp("server_control", ChannelServerControl, &d.ServerControl)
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

func (b *MovementBody) walk(c *coder) {
	u8(c, &b.Type)
	options := b.Options
	if b.Type == Interpreted && b.Target != 0 {
		options |= OptionSticky
	}
	u8(c, &options)
	if c.reading() {
		b.Options = options
	}
	u16(c, &b.Stance)
	switch b.Type {
	case Interpreted:
		b.State.walk(c)
		if options&OptionSticky != 0 {
			u32(c, &b.Target)
		}
	case MoveToObject:
		u32(c, &b.Target)
		fallthrough
	case MoveToPosition:
		u32(c, &b.Cell)
		b.Origin.walk(c)
		b.Params.walkMove(c)
		f32(c, &b.RunRate)
	case TurnToObject:
		u32(c, &b.Target)
		f32(c, &b.Heading)
		fallthrough
	case TurnToHeading:
		b.Params.walkTurn(c)
	}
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
	fieldOr(l, "move_flags", &b.Params.Flags, defaults.Flags, plain(hexOf, moveFlagNames.parseMask))
}

// MoveParams tunes a server-driven move or turn (MTO-1).
type MoveParams struct {
	Flags                               uint32
	Distance, MinDistance, FailDistance float32
	Speed, RunThreshold, Heading        float32
}

func (p *MoveParams) walkMove(c *coder) {
	u32(c, &p.Flags)
	f32(c, &p.Distance)
	f32(c, &p.MinDistance)
	f32(c, &p.FailDistance)
	f32(c, &p.Speed)
	f32(c, &p.RunThreshold)
	f32(c, &p.Heading)
}

func (p *MoveParams) walkTurn(c *coder) {
	u32(c, &p.Flags)
	f32(c, &p.Speed)
	f32(c, &p.Heading)
}

// DefaultMoveParams returns what ACE sends unless told otherwise (MTO-1).
func DefaultMoveParams() MoveParams {
	return MoveParams{Flags: 0x1EE0F, Distance: 0.6, FailDistance: math.MaxFloat32, Speed: 1, RunThreshold: 15}
}

// InterpretedState is the motion that moves a body. Its defaults are IdleInterpreted's.
type InterpretedState struct {
	Flags                                  uint32
	Stance, Forward, Sidestep, Turn        ShortCommand
	ForwardSpeed, SidestepSpeed, TurnSpeed float32
	Actions                                []Action
}

func (s *InterpretedState) walk(c *coder) {
	if c.reading() {
		*s = IdleInterpreted()
	}
	f := c.flags(&s.Flags)
	if f.has(0x1, s.Stance != NonCombat.Short()) {
		u16(c, &s.Stance)
	}
	if f.has(0x2, s.Forward != Ready.Short()) {
		u16(c, &s.Forward)
	}
	opt16(&f, 0x8, &s.Sidestep)
	opt16(&f, 0x20, &s.Turn)
	optFloat(&f, 0x4, &s.ForwardSpeed, 1)
	optFloat(&f, 0x10, &s.SidestepSpeed, 1)
	optFloat(&f, 0x40, &s.TurnSpeed, 1)
	walkActions(&f, 7, &s.Actions)
	f.close()
	c.align()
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

const (
	// actionsMax is the most actions that the five bits of a flag word can count.
	actionsMax = 0x1F
	// actionAutonomous shares a word with an action's stamp.
	actionAutonomous uint16 = 0x8000
	// positionOmitsW is followed by the bits for x, y and z.
	positionOmitsW uint32 = 0x8
)

// walkActions walks the actions whose count is in the flag word at shift.
func walkActions(f *flagWord, shift int, actions *[]Action) {
	c := f.c
	if !c.reading() {
		f.bits = f.bits&^(actionsMax<<shift) | uint32(min(len(*actions), actionsMax))<<shift
	}
	for i := range sized(c, actions, f.bits>>shift&actionsMax, 8) {
		a := &(*actions)[i]
		u16(c, &a.Command)
		word := a.Stamp &^ actionAutonomous
		if a.Autonomous {
			word |= actionAutonomous
		}
		u16(c, &word)
		if c.reading() {
			a.Stamp, a.Autonomous = word&^actionAutonomous, word&actionAutonomous != 0
		}
		f32(c, &a.Speed)
	}
}

func spellActions(l *line, actions *[]Action) {
	listField(l, "actions", actions, asAction)
	if len(*actions) > actionsMax {
		l.fail("actions", fmt.Errorf("count %d exceeds limit %d", len(*actions), actionsMax))
	}
}
