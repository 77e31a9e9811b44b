package wire

// CreateObject describes an object.
type CreateObject struct{ Description }

// UpdateObject replaces an object, with no stamp test.
type UpdateObject struct{ Description }

// ObjDescEvent replaces an object's appearance.
type ObjDescEvent struct {
	Object          GUID
	Appearance      ObjDesc
	Instance, Stamp Stamp
}

func (m *ObjDescEvent) subject() GUID { return m.Object }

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

// ParentEvent attaches a child. Instance is the parent's; Stamp is the child's position stamp.
type ParentEvent struct {
	Parent, Child       GUID
	Location, Placement uint32
	Instance, Stamp     Stamp
}

// PickupEvent takes an object out of the world. Stamp is its position stamp.
type PickupEvent struct {
	Object          GUID
	Instance, Stamp Stamp
}

// SetState replaces an object's physics state word.
type SetState struct {
	Object          GUID
	State           uint32
	Instance, Stamp Stamp
}

// ForceObjectDescSend asks for an object to be described again.
type ForceObjectDescSend struct{ Object GUID }
