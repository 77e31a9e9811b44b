package wire

func (m *PutObjInContainer) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Container)
	u32(c, &m.Slot)
	u32(c, &m.Type)
}

func (m *WieldObject) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Location)
}

func (m *PutObjectIn3D) code(c *coder) { u32(c, &m.Item) }

func (m *ViewContents) code(c *coder) {
	u32(c, &m.Container)
	list(c, &m.Contents, 8, (*Content).walk)
}

func (m *Content) walk(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Type)
}

func (m *Placement) walk(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Location)
	u32(c, &m.Priority)
}

func (m *CloseGroundContainer) code(c *coder) { u32(c, &m.Container) }

func (m *InventoryServerSaveFailed) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Error)
}

func (m *UseDone) code(c *coder) { u32(c, &m.Error) }

func (m *AttackDone) code(c *coder) { u32(c, &m.Error) }

func (*CommenceAttack) code(*coder) {}

func (m *AttackerNotification) code(c *coder) {
	text(c, &m.Name)
	u32(c, &m.DamageType)
	f64(c, &m.Fraction)
	u32(c, &m.Damage)
	u32(c, &m.Critical)
	u64(c, &m.Conditions)
}

func (m *DefenderNotification) code(c *coder) {
	text(c, &m.Name)
	u32(c, &m.DamageType)
	f64(c, &m.Fraction)
	u32(c, &m.Damage)
	u32(c, &m.BodyPart)
	u32(c, &m.Critical)
	u64(c, &m.Conditions)
}

func (m *EvasionAttackerNotification) code(c *coder) { text(c, &m.Name) }

func (m *EvasionDefenderNotification) code(c *coder) { text(c, &m.Name) }

func (m *VictimNotification) code(c *coder) { text(c, &m.Text) }

func (m *KillerNotification) code(c *coder) { text(c, &m.Text) }

func (m *UpdateHealth) code(c *coder) {
	u32(c, &m.Object)
	f32(c, &m.Fraction)
}

func (m *WeenieError) code(c *coder) { u32(c, &m.Error) }

func (m *WeenieErrorWithString) code(c *coder) {
	u32(c, &m.Error)
	text(c, &m.Text)
}
