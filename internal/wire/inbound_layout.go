package wire

func (m *PlayerCreate) code(c *coder) { u32(c, &m.Player) }

func (m *CreateObject) code(c *coder) { m.walk(c) }

func (m *UpdateObject) code(c *coder) { m.walk(c) }

func (m *ObjDescEvent) code(c *coder) {
	u32(c, &m.Object)
	m.Appearance.walk(c)
	u16(c, &m.Instance)
	u16(c, &m.Stamp)
}

func (m *DeleteObject) code(c *coder) {
	u32(c, &m.Object)
	u16(c, &m.Instance)
	c.align()
}

func (m *ParentEvent) code(c *coder) {
	u32(c, &m.Parent)
	u32(c, &m.Child)
	u32(c, &m.Location)
	u32(c, &m.Placement)
	u16(c, &m.Instance)
	u16(c, &m.Stamp)
}

func (m *PickupEvent) code(c *coder) {
	u32(c, &m.Object)
	u16(c, &m.Instance)
	u16(c, &m.Stamp)
}

func (m *SetState) code(c *coder) {
	u32(c, &m.Object)
	u32(c, &m.State)
	u16(c, &m.Instance)
	u16(c, &m.Stamp)
}

func (m *UpdatePosition) code(c *coder) {
	u32(c, &m.Object)
	m.walk(c)
}

func (m *UpdateMotion) code(c *coder) {
	u32(c, &m.Object)
	u16(c, &m.Instance)
	m.walk(c)
}

func (m *PositionAndMovement) code(c *coder) {
	u32(c, &m.Object)
	m.Position.walk(c)
	m.Movement.walk(c)
}

func (m *VectorUpdate) code(c *coder) {
	u32(c, &m.Object)
	m.Velocity.walk(c)
	m.Omega.walk(c)
	u16(c, &m.Instance)
	u16(c, &m.Stamp)
}

func (m *PlayerTeleport) code(c *coder) {
	u16(c, &m.Stamp)
	c.align()
}

func (m *InventoryRemoveObject) code(c *coder) { u32(c, &m.Item) }

func (m *SetStackSize) code(c *coder) {
	u8(c, &m.Stamp)
	u32(c, &m.Item)
	u32(c, &m.Size)
	u32(c, &m.Value)
}

func (m *PropertyInt) code(c *coder) {
	u8(c, &m.Stamp)
	if !m.Private {
		u32(c, &m.Object)
	}
	u32(c, &m.Key)
	u32(c, &m.Value)
}

func (m *PropertyGUID) code(c *coder) {
	u8(c, &m.Stamp)
	if !m.Private {
		u32(c, &m.Object)
	}
	u32(c, &m.Key)
	u32(c, &m.Value)
}

func (m *CharacterList) code(c *coder) {
	u32(c, &m.Status)
	list(c, &m.Characters, 12, (*Character).walk)
	list(c, &m.Deleting, 12, (*Character).walk)
	u32(c, &m.Slots)
	text(c, &m.Account)
	u32(c, &m.ChatEnabled)
	u32(c, &m.HasExpansion)
}

func (m *Character) walk(c *coder) {
	u32(c, &m.Player)
	text(c, &m.Name)
	u32(c, &m.SecondsToDeletion)
}

func (m *CharacterError) code(c *coder) { u32(c, &m.Error) }

func (*ServerReady) code(*coder) {}

func (*LogOff) code(*coder) {}
