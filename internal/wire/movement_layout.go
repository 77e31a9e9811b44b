package wire

const (
	// actionsMax is the most actions that the five bits of a flag word can count.
	actionsMax = 0x1F
	// actionAutonomous shares a word with an action's stamp.
	actionAutonomous uint16 = 0x8000
	// positionOmitsW is followed by the bits for x, y and z.
	positionOmitsW uint32 = 0x8
)

func (p *PositionPack) walk(c *coder) {
	f := c.flags(&p.Flags)
	u32(c, &p.Position.Cell)
	p.Position.Origin.walk(c)
	for i := range p.Position.Rotation {
		component, omitted := &p.Position.Rotation[i], positionOmitsW<<i
		if differs(*component, 0) {
			f.bits &^= omitted
		}
		if f.bits&omitted == 0 {
			f32(c, component)
		}
	}
	optVec(&f, 0x1, &p.Velocity)
	opt32(&f, 0x2, &p.Placement)
	f.close()
	u16(c, &p.Instance)
	u16(c, &p.Stamp)
	u16(c, &p.TeleportStamp)
	u16(c, &p.ForcePosition)
}

func (d *MovementData) walk(c *coder) {
	u16(c, &d.Stamp)
	u16(c, &d.ServerControl)
	u8(c, &d.Autonomous)
	c.align()
	d.Body.walk(c)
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

// walk walks an axis whose three flags start at bit.
func (a *RawAxis) walk(f *flagWord, bit uint32, absent Command) {
	if f.has(bit, a.Command != absent) {
		u32(f.c, &a.Command)
	}
	opt32(f, bit<<1, &a.HoldKey)
	optFloat(f, bit<<2, &a.Speed, 1)
}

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

func (s *PlayerStamps) walk(c *coder) {
	u16(c, &s.Instance)
	u16(c, &s.ServerControl)
	u16(c, &s.Teleport)
	u16(c, &s.ForcePosition)
}
