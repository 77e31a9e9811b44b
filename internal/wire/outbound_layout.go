package wire

// The payload sizes of the two forms of Jump without a position.
const (
	jumpPaddedSize = 32
	jumpShortSize  = 24
)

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

func (m *LogOffRequest) code(c *coder) {
	if !c.reading() || c.left() > 0 {
		u32(c, &m.Player)
	}
}

func (*EnterWorldRequest) code(*coder) {}

func (m *EnterWorld) code(c *coder) {
	u32(c, &m.Player)
	text(c, &m.Account)
}

func (m *ForceObjectDescSend) code(c *coder) { u32(c, &m.Object) }

func (m *MoveToState) code(c *coder) {
	m.State.walk(c)
	m.Position.walk(c)
	m.Stamps.walk(c)
	u8(c, &m.Contact)
	c.align()
}

func (m *AutonomousPosition) code(c *coder) {
	m.Position.walk(c)
	m.Stamps.walk(c)
	u8(c, &m.Contact)
	c.align()
}

func (m *GetAndWieldItem) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Location)
}

func (m *StackableSplitToWield) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Location)
	u32(c, &m.Amount)
}

func (m *PutItemInContainer) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Container)
	u32(c, &m.Slot)
}

func (m *DropItem) code(c *coder) { u32(c, &m.Item) }

func (m *StackableMerge) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Target)
	u32(c, &m.Amount)
}

func (m *StackableSplitToContainer) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Container)
	u32(c, &m.Slot)
	u32(c, &m.Amount)
}

func (m *StackableSplitTo3D) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Amount)
}

func (m *GiveObjectRequest) code(c *coder) {
	u32(c, &m.Target)
	u32(c, &m.Item)
	u32(c, &m.Amount)
}

func (m *Use) code(c *coder) { u32(c, &m.Item) }

func (m *UseWithTarget) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Target)
}

func (m *NoLongerViewingContents) code(c *coder) { u32(c, &m.Container) }

func (m *Attack) code(c *coder) {
	u32(c, &m.Target)
	u32(c, &m.Height)
	f32(c, &m.Power)
}

func (*CancelAttack) code(*coder) {}

func (m *ChangeCombatMode) code(c *coder) { u32(c, &m.Mode) }

func (*LoginComplete) code(*coder) {}
