package wire

import "math"

const (
	objDescVersion uint8 = 0x11

	physicsHasMovement  uint32 = 0x10000
	physicsHasPlacement uint32 = 0x20000
)

func (d *Description) walk(c *coder) {
	u32(c, &d.Object)
	d.Appearance.walk(c)
	d.Physics.walk(c)
	d.Weenie.walk(c)
}

func (d *ObjDesc) walk(c *coder) {
	count := func(n int) uint8 { return uint8(min(n, math.MaxUint8)) }
	head := [...]uint8{objDescVersion, count(len(d.Subpalettes)), count(len(d.Textures)), count(len(d.Parts))}
	for i := range head {
		u8(c, &head[i])
	}
	if head[1] > 0 {
		packed(c, &d.Palette, basePalette, &d.RetailPacking)
	}
	for i := range sized(c, &d.Subpalettes, uint32(head[1]), 4) {
		s := &d.Subpalettes[i]
		packed(c, &s.Palette, basePalette, &d.RetailPacking)
		u8(c, &s.Offset)
		u8(c, &s.Length)
	}
	for i := range sized(c, &d.Textures, uint32(head[2]), 5) {
		t := &d.Textures[i]
		u8(c, &t.Part)
		packed(c, &t.Old, baseTexture, &d.RetailPacking)
		packed(c, &t.New, baseTexture, &d.RetailPacking)
	}
	for i := range sized(c, &d.Parts, uint32(head[3]), 3) {
		u8(c, &d.Parts[i].Part)
		packed(c, &d.Parts[i].Mesh, baseMesh, &d.RetailPacking)
	}
	c.align()
}

// Hash returns a digest of the appearance as the wire carries it. It is never
// 0, and is the same on every machine.
func (d *ObjDesc) Hash() uint64 {
	const fnvBasis, fnvPrime = 14695981039346656037, 1099511628211
	h := uint64(fnvBasis)
	mix := func(high, low uint32) {
		h = (h ^ (uint64(high)<<32 | uint64(low))) * fnvPrime
		h ^= h >> 29
	}
	mix(uint32(len(d.Subpalettes)), uint32(len(d.Textures)))
	if len(d.Subpalettes) > 0 {
		mix(0, packedOffset(d.Palette, basePalette))
	}
	for _, s := range d.Subpalettes {
		mix(uint32(s.Offset)<<8|uint32(s.Length), packedOffset(s.Palette, basePalette))
	}
	for _, t := range d.Textures {
		mix(0, uint32(t.Part))
		mix(packedOffset(t.Old, baseTexture), packedOffset(t.New, baseTexture))
	}
	for _, p := range d.Parts {
		mix(uint32(p.Part), packedOffset(p.Mesh, baseMesh))
	}
	return max(h, 1)
}

func (l *Link) walk(c *coder) {
	u32(c, &l.Object)
	u32(c, &l.Location)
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

func (d *WeenieDesc) walk(c *coder) {
	f := c.flags(&d.Flags)
	text(c, &d.Name)
	packed(c, &d.Class, 0, new(bool))
	packed(c, &d.Icon, baseIcon, &d.RetailPacking)
	u32(c, &d.ItemType)
	behavior := c.flags(&d.Behavior)
	c.align()
	f2 := flagWord{c: c}
	hasFlags2 := behavior.has(BehaviorHasFlags2,
		d.Flags2|d.IconUnderlay|d.Cooldown|uint32(d.PetOwner) != 0 || math.Float64bits(d.CooldownSeconds) != 0)
	if hasFlags2 {
		f2 = c.flags(&d.Flags2)
	}
	d.walkItemFields(c, &f)
	if f.has(0x40000000, d.IconOverlay != 0) {
		packed(c, &d.IconOverlay, baseIcon, &d.RetailPacking)
	}
	if f2.has(0x1, d.IconUnderlay != 0) {
		packed(c, &d.IconUnderlay, baseIcon, &d.RetailPacking)
	}
	opt32(&f, 0x80000000, &d.Material)
	opt32(&f2, 0x2, &d.Cooldown)
	if f2.has(0x4, math.Float64bits(d.CooldownSeconds) != 0) {
		f64(c, &d.CooldownSeconds)
	}
	opt32(&f2, 0x8, &d.PetOwner)
	f.close()
	behavior.close()
	if hasFlags2 {
		f2.close()
	}
	c.align()
}

func (d *WeenieDesc) walkItemFields(c *coder, f *flagWord) {
	if f.has(0x1, d.PluralName != "") {
		text(c, &d.PluralName)
	}
	opt8(f, 0x2, &d.ItemCapacity)
	opt8(f, 0x4, &d.ContainerCapacity)
	opt16(f, 0x100, &d.AmmoType)
	opt32(f, 0x8, &d.Value)
	opt32(f, 0x10, &d.Usable)
	optFloat(f, 0x20, &d.UseRadius, 0)
	opt32(f, 0x80000, &d.TargetType)
	opt32(f, 0x80, &d.UIEffects)
	opt8(f, 0x200, &d.CombatUse)
	opt16(f, 0x400, &d.Structure)
	opt16(f, 0x800, &d.MaxStructure)
	opt16(f, 0x1000, &d.Stack)
	opt16(f, 0x2000, &d.MaxStack)
	opt32(f, 0x4000, &d.Container)
	opt32(f, 0x8000, &d.Wielder)
	opt32(f, 0x10000, &d.ValidLocations)
	opt32(f, 0x20000, &d.Location)
	opt32(f, 0x40000, &d.Priority)
	opt8(f, 0x100000, &d.RadarColor)
	opt8(f, 0x800000, &d.RadarBehavior)
	opt16(f, 0x8000000, &d.Script)
	optFloat(f, 0x1000000, &d.Workmanship, 0)
	opt16(f, 0x200000, &d.Burden)
	opt16(f, 0x400000, &d.Spell)
	opt32(f, 0x2000000, &d.HouseOwner)
	if f.has(0x4000000, d.House != nil) {
		if c.reading() {
			d.House = new(HouseRestrictions)
		}
		if d.House != nil {
			d.House.walk(c)
		} else {
			new(HouseRestrictions).walk(c)
		}
	}
	opt32(f, 0x20000000, &d.HookItemTypes)
	opt32(f, 0x40, &d.Monarch)
	opt16(f, 0x10000000, &d.HookType)
}

func (h *HouseRestrictions) walk(c *coder) {
	u32(c, &h.Version)
	u32(c, &h.Open)
	u32(c, &h.Monarch)
	table(c, &h.Guests, 4, u32[uint32])
}
