package wire

import "errors"

// MoveToState reports what the player's keys say.
type MoveToState struct {
	State    RawState
	Position Position
	Stamps   PlayerStamps
	Contact  uint8
}

func (m *MoveToState) code(c *coder) {
	m.State.walk(c)
	m.Position.walk(c)
	m.Stamps.walk(c)
	u8(c, &m.Contact)
	c.align()
}

func (m *MoveToState) spell(l *line) {
	m.State.spell(l)
	m.Position.spell(l)
	spellContact(l, &m.Contact)
	m.Stamps.spell(l)
}

// AutonomousPosition reports where the player is.
type AutonomousPosition struct {
	Position Position
	Stamps   PlayerStamps
	Contact  uint8
}

func (m *AutonomousPosition) code(c *coder) {
	m.Position.walk(c)
	m.Stamps.walk(c)
	u8(c, &m.Contact)
	c.align()
}

func (m *AutonomousPosition) spell(l *line) {
	m.Position.spell(l)
	spellContact(l, &m.Contact)
	m.Stamps.spell(l)
}

// Bits of the Contact byte of a MoveToState or AutonomousPosition.
const (
	ContactGround   uint8 = 0x1
	ContactLongJump uint8 = 0x2
)

func spellContact(l *line, contact *uint8) {
	bitField(l, "grounded", contact, ContactGround, true)
	bitField(l, "long_jump", contact, ContactLongJump, false)
}

// Jump reports a take-off. Velocity is in the body's own axes.
type Jump struct {
	Form     JumpForm
	Extent   float32
	Velocity Vec3
	Position Position
	Stamps   PlayerStamps
	Padding  [2]uint32 // JumpPadded
}

func (m *Jump) code(c *coder) {
	if c.reading() {
		switch c.left() {
		case jumpPaddedSize:
			m.Form = JumpPadded
		case jumpShortSize:
			m.Form = JumpShort
		}
	}
	f32(c, &m.Extent)
	m.Velocity.walk(c)
	if m.Form == JumpRetail {
		m.Position.walk(c)
	}
	m.Stamps.walk(c)
	if m.Form == JumpPadded {
		u32(c, &m.Padding[0])
		u32(c, &m.Padding[1])
	}
}

func (m *Jump) spell(l *line) {
	field(l, "form", &m.Form, asEnum[JumpForm](jumpFormNames))
	if m.Form > JumpShort {
		l.fail("form", errors.New("must be Retail, Padded or Short"))
	}
	l.float("extent", &m.Extent, 0)
	l.vector("velocity", &m.Velocity)
	if m.Form == JumpRetail {
		m.Position.spell(l)
	}
	m.Stamps.spell(l)
}

// JumpForm tells the three layouts of a Jump apart.
type JumpForm uint8

// The layouts. Only retail's has a Position.
const (
	JumpRetail JumpForm = iota
	JumpPadded
	JumpShort
)

// The payload sizes of the two forms of Jump without a position.
const (
	jumpPaddedSize = 32
	jumpShortSize  = 24
)

// PlayerStamps are the stamps that a client sends with its position.
type PlayerStamps struct {
	Instance, ServerControl, Teleport, ForcePosition Stamp
}

func (s *PlayerStamps) walk(c *coder) {
	u16(c, &s.Instance)
	u16(c, &s.ServerControl)
	u16(c, &s.Teleport)
	u16(c, &s.ForcePosition)
}

func (s *PlayerStamps) spell(l *line) {
	l.stamp("instance", ChannelInstance, &s.Instance)
	l.stamp("server_control", ChannelServerControl, &s.ServerControl)
	l.stamp("teleport", ChannelTeleport, &s.Teleport)
	l.stamp("force_position", ChannelForcePosition, &s.ForcePosition)
}

// RawState is what the player's keys say. Its defaults are IdleRaw's.
type RawState struct {
	Flags                   uint32
	HoldKey                 HoldKey
	Stance                  Command
	Forward, Sidestep, Turn RawAxis
	Actions                 []Action
}

func (s *RawState) walk(c *coder) {
	if c.reading() {
		*s = IdleRaw()
	}
	f := c.flags(&s.Flags)
	if f.has(0x1, s.HoldKey != HoldNone) {
		u32(c, &s.HoldKey)
	}
	if f.has(0x2, s.Stance != NonCombat) {
		u32(c, &s.Stance)
	}
	s.Forward.walk(&f, 0x4, Ready)
	s.Sidestep.walk(&f, 0x20, 0)
	s.Turn.walk(&f, 0x100, 0)
	walkActions(&f, 11, &s.Actions)
	f.close()
}

func (s *RawState) spell(l *line) {
	fieldOr(l, "hold", &s.HoldKey, HoldNone, asEnum[HoldKey](holdNames))
	fieldOr(l, "stance", &s.Stance, NonCombat, asCommand)
	s.Forward.spell(l, "forward", Ready)
	s.Sidestep.spell(l, "sidestep", 0)
	s.Turn.spell(l, "turn", 0)
	spellActions(l, &s.Actions)
}

// RawAxis is one axis of a RawState.
type RawAxis struct {
	Command Command
	HoldKey HoldKey
	Speed   float32
}

// walk walks an axis whose three flags start at bit.
func (a *RawAxis) walk(f *flagWord, bit uint32, absent Command) {
	if f.has(bit, a.Command != absent) {
		u32(f.c, &a.Command)
	}
	opt32(f, bit<<1, &a.HoldKey)
	optFloat(f, bit<<2, &a.Speed, 1)
}

func (a *RawAxis) spell(l *line, key string, absent Command) {
	fieldOr(l, key, &a.Command, absent, asCommand)
	field(l, key+"_hold", &a.HoldKey, asEnum[HoldKey](holdNames))
	l.float(key+"_speed", &a.Speed, 1)
}

// IdleRaw returns the state with every field at its default.
func IdleRaw() RawState {
	return RawState{
		HoldKey: HoldNone, Stance: NonCombat,
		Forward: RawAxis{Command: Ready, Speed: 1}, Sidestep: RawAxis{Speed: 1}, Turn: RawAxis{Speed: 1},
	}
}

// HoldKey says whether a motion is walked or run.
type HoldKey uint32

// The hold keys. An axis with HoldInvalid uses the current one.
const (
	HoldInvalid HoldKey = iota
	HoldNone
	HoldRun
)
