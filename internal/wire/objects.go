package wire

// CreateObject describes an object.
type CreateObject struct{ Description }

func (m *CreateObject) identify() identity { return identity{formWorld, 0xF745, m.Object} }
func (m *CreateObject) code(c *coder)      { m.walk(c) }

// UpdateObject replaces an object, with no stamp test.
type UpdateObject struct{ Description }

func (m *UpdateObject) identify() identity { return identity{formWorld, 0xF7DB, m.Object} }
func (m *UpdateObject) code(c *coder)      { m.walk(c) }

// ObjDescEvent replaces an object's appearance.
type ObjDescEvent struct {
	Object          GUID
	Appearance      ObjDesc
	Instance, Stamp Stamp
}

func (m *ObjDescEvent) identify() identity { return identity{formWorld, 0xF625, m.Object} }

func (m *ObjDescEvent) code(c *coder) {
	u32(c, &m.Object)
	m.Appearance.walk(c)
	u16(c, &m.Instance)
	u16(c, &m.Stamp)
}

func (m *ObjDescEvent) spell(l *line) {
	l.guid("guid", &m.Object)
	m.Appearance.spell(l)
	l.stamp("instance", ChannelInstance, &m.Instance)
	l.stamp("stamp", ChannelObjDesc, &m.Stamp)
}

// DeleteObject destroys one instance of an object.
type DeleteObject struct {
	Object   GUID
	Instance Stamp
}

func (m *DeleteObject) identify() identity { return identity{formWorld, 0xF747, m.Object} }

func (m *DeleteObject) code(c *coder) {
	u32(c, &m.Object)
	u16(c, &m.Instance)
	c.align()
}

func (m *DeleteObject) spell(l *line) {
	l.guid("guid", &m.Object)
	l.stamp("instance", ChannelInstance, &m.Instance)
}

// ParentEvent attaches a child. Instance is the parent's; Stamp is the child's position stamp.
type ParentEvent struct {
	Parent, Child       GUID
	Location, Placement uint32
	Instance, Stamp     Stamp
}

func (m *ParentEvent) identify() identity { return identity{formWorld, 0xF749, m.Child} }

func (m *ParentEvent) code(c *coder) {
	u32(c, &m.Parent)
	u32(c, &m.Child)
	u32(c, &m.Location)
	u32(c, &m.Placement)
	u16(c, &m.Instance)
	u16(c, &m.Stamp)
}

func (m *ParentEvent) spell(l *line) {
	l.guid("parent", &m.Parent)
	l.guid("child", &m.Child)
	field(l, "location", &m.Location, asEnum[uint32](parentPlaceNames))
	spellPlacement(l, &m.Placement)
	l.stamp("instance", ChannelInstance, &m.Instance)
	l.stamp("stamp", ChannelPosition, &m.Stamp)
}

// PickupEvent takes an object out of the world. Stamp is its position stamp.
type PickupEvent struct {
	Object          GUID
	Instance, Stamp Stamp
}

func (m *PickupEvent) identify() identity { return identity{formWorld, 0xF74A, m.Object} }

func (m *PickupEvent) code(c *coder) {
	u32(c, &m.Object)
	u16(c, &m.Instance)
	u16(c, &m.Stamp)
}

func (m *PickupEvent) spell(l *line) {
	l.guid("guid", &m.Object)
	l.stamp("instance", ChannelInstance, &m.Instance)
	l.stamp("stamp", ChannelPosition, &m.Stamp)
}

// SetState replaces an object's physics state word.
type SetState struct {
	Object          GUID
	State           uint32
	Instance, Stamp Stamp
}

func (m *SetState) identify() identity { return identity{formWorld, 0xF74B, m.Object} }

func (m *SetState) code(c *coder) {
	u32(c, &m.Object)
	u32(c, &m.State)
	u16(c, &m.Instance)
	u16(c, &m.Stamp)
}

func (m *SetState) spell(l *line) {
	l.guid("guid", &m.Object)
	always(l, "state", &m.State, asMask[uint32](stateNames))
	l.stamp("instance", ChannelInstance, &m.Instance)
	l.stamp("stamp", ChannelState, &m.Stamp)
}

// ForceObjectDescSend asks for an object to be described again.
type ForceObjectDescSend struct{ Object GUID }

func (m *ForceObjectDescSend) identify() identity { return identity{formRequest, 0xF6EA, m.Object} }
func (m *ForceObjectDescSend) code(c *coder)      { u32(c, &m.Object) }
func (m *ForceObjectDescSend) spell(l *line)      { l.guid("guid", &m.Object) }
