package wire

// UpdatePosition gives an object's position.
type UpdatePosition struct {
	Object GUID
	PositionPack
}

func (m *UpdatePosition) subject() GUID { return m.Object }

func (m *UpdatePosition) code(c *coder) {
	u32(c, &m.Object)
	m.walk(c)
}

func (m *UpdatePosition) spell(l *line) {
	l.guid("guid", &m.Object)
	m.PositionPack.spell(l)
}

// PositionAndMovement is an UpdatePosition and an UpdateMotion in one.
type PositionAndMovement struct {
	Object   GUID
	Position PositionPack
	Movement MovementData
}

func (m *PositionAndMovement) subject() GUID { return m.Object }

func (m *PositionAndMovement) code(c *coder) {
	u32(c, &m.Object)
	m.Position.walk(c)
	m.Movement.walk(c)
}

func (m *PositionAndMovement) spell(l *line) {
	l.guid("guid", &m.Object)
	m.Position.spell(l)
	m.Movement.spellWith(l, "to_", "movement_stamp")
}

// VectorUpdate gives an object's velocity and angular velocity.
type VectorUpdate struct {
	Object          GUID
	Velocity, Omega Vec3
	Instance, Stamp Stamp
}

// PlayerTeleport announces the player's teleport.
type PlayerTeleport struct{ Stamp Stamp }

// PositionPack is a position as the server sends it. Encoding omits the
// quaternion components that are 0 only where Flags says so.
type PositionPack struct {
	Flags                                         uint32
	Position                                      Position
	Velocity                                      Vec3
	Placement                                     uint32
	Instance, Stamp, TeleportStamp, ForcePosition Stamp
}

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

// PositionGrounded is the bit of PositionPack.Flags for contact with the ground.
const PositionGrounded uint32 = 0x4

func (p *Position) spell(l *line) {
	field(l, "cell", &p.Cell, asCell)
	l.vector("origin", &p.Origin)
	spellRotation(l, &p.Rotation)
}
