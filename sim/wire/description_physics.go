package wire

import "errors"

// PhysicsDesc is an object's physical state and its nine stamps.
type PhysicsDesc struct {
	Flags, State uint32
	// Movement is nil if absent or empty.
	Movement   *MovementBody
	Autonomous uint32
	Placement  uint32
	// Position has cell 0 if the object is not in the world.
	Position                                    Position
	MotionTable, SoundTable, EffectTable, Setup uint32
	Parent                                      Link
	Children                                    []Link
	// Scale and Friction are 0 if absent.
	Scale, Friction, Elasticity, Translucency float32
	Velocity, Acceleration, Omega             Vec3
	Script                                    uint32
	ScriptIntensity                           float32
	Stamps                                    Stamps
}

func (d *PhysicsDesc) walk(c *coder) {
	f := c.flags(&d.Flags)
	u32(c, &d.State)
	if f.has(physicsHasMovement, d.Movement != nil) {
		d.walkMovement(c)
	} else {
		opt32(&f, physicsHasPlacement, &d.Placement)
	}
	if f.has(0x8000, d.Position.Cell != 0) {
		d.Position.walk(c)
	}
	opt32(&f, 0x2, &d.MotionTable)
	opt32(&f, 0x800, &d.SoundTable)
	opt32(&f, 0x1000, &d.EffectTable)
	opt32(&f, 0x1, &d.Setup)
	if f.has(0x20, d.Parent != Link{}) {
		d.Parent.walk(c)
	}
	if f.has(0x40, len(d.Children) > 0) {
		list(c, &d.Children, 8, (*Link).walk)
	}
	optFloat(&f, 0x80, &d.Scale, 0)
	optFloat(&f, PhysicsHasFriction, &d.Friction, 0)
	optFloat(&f, 0x200, &d.Elasticity, 0)
	optFloat(&f, 0x40000, &d.Translucency, 0)
	optVec(&f, 0x4, &d.Velocity)
	optVec(&f, 0x8, &d.Acceleration)
	optVec(&f, 0x10, &d.Omega)
	opt32(&f, 0x2000, &d.Script)
	optFloat(&f, 0x4000, &d.ScriptIntensity, 0)
	f.close()
	for i := range d.Stamps {
		u16(c, &d.Stamps[i])
	}
	c.align()
}

// walkMovement walks the one block that states its own length.
func (d *PhysicsDesc) walkMovement(c *coder) {
	var length uint32
	u32(c, &length)
	start := c.pos
	switch {
	case !c.reading() && d.Movement != nil:
		d.Movement.walk(c)
		c.patch(start-4, uint32(c.pos-start))
	case length == 0:
		return
	case uint64(length) > uint64(c.left()):
		c.fail(start, "movement runs past the end")
	default:
		whole := c.buf
		c.buf = whole[:start+int(length)]
		d.Movement = new(MovementBody)
		d.Movement.walk(c)
		if c.err != nil {
			return
		}
		c.skipped += c.left()
		c.pos, c.buf = len(c.buf), whole
	}
	u32(c, &d.Autonomous)
}

func (d *PhysicsDesc) spell(l *line) {
	field(l, "parent", &d.Parent, asLink)
	listField(l, "children", &d.Children, asLink)
	if l.parsing || d.Position.Cell != 0 {
		posed := l.has("origin", "heading", "rotation")
		d.Position.spell(l)
		if posed && d.Position.Cell == 0 {
			l.fail("cell", errors.New("an object with an origin or a heading needs one"))
		}
	}
	field(l, "state", &d.State, asMask[uint32](stateNames))
	l.float("scale", &d.Scale, 0)
	if l.has("friction") {
		d.Flags |= PhysicsHasFriction
	}
	if l.parsing || d.Flags&PhysicsHasFriction != 0 || d.Friction != 0 {
		always(l, "friction", &d.Friction, asFloat)
	}
	l.vector("velocity", &d.Velocity)
	l.vector("omega", &d.Omega)
	unprinted(l, "acceleration", &d.Acceleration, asVec3)
	unprinted(l, "elasticity", &d.Elasticity, asFloat)
	unprinted(l, "setup", &d.Setup, asHex[uint32]())
	unprinted(l, "motion_table", &d.MotionTable, asHex[uint32]())
	d.spellMovement(l)
	d.Stamps.spell(l)
}

// spellMovement spells the motion or the placement; the wire has room for only one.
func (d *PhysicsDesc) spellMovement(l *line) {
	if l.has("motion", "stance", "forward", "sidestep", "turn", "actions", "sticky") {
		d.Movement = new(MovementBody)
	}
	if d.Movement == nil {
		l.take("motion")
		spellPlacement(l, &d.Placement)
		return
	}
	if l.has("placement") {
		l.fail("placement", errors.New("cannot be given with a motion"))
	}
	always(l, "motion", &d.Movement.Type, asEnum[MovementType](movementTypeNames))
	d.Movement.spellFields(l, "to_")
	bitField(l, "autonomous", &d.Autonomous, ^uint32(0), false)
}

// PhysicsHasFriction is the bit of PhysicsDesc.Flags that tells a friction of 0 from none.
const PhysicsHasFriction uint32 = 0x100

func spellPlacement(l *line, p *uint32) { field(l, "placement", p, asEnum[uint32](placementNames)) }

// Link is one end of an attachment: the other object and the place on the parent.
type Link struct {
	Object   GUID
	Location uint32
}

func (l *Link) walk(c *coder) {
	u32(c, &l.Object)
	u32(c, &l.Location)
}

func (s *Stamps) spell(l *line) {
	if l.parsing {
		for channel := range ChannelInstance {
			s[channel] = l.takeStamp(channel)
		}
		l.stamp("instance", ChannelInstance, &s[ChannelInstance])
		return
	}
	var set []channelStamp
	for channel, stamp := range s {
		if stamp != 0 {
			set = append(set, channelStamp{Channel(channel), stamp})
		}
	}
	listField(l, "stamps", &set, asChannelStamp)
}
