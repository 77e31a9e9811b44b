package wire

import "math"

// WeenieDesc is an object's name and item fields.
type WeenieDesc struct {
	Flags, Flags2                   uint32
	Name, PluralName                string
	Class, Icon                     uint32
	ItemType, Behavior              uint32
	ItemCapacity, ContainerCapacity uint8
	AmmoType                        uint16
	Value, Usable                   uint32
	UseRadius                       float32
	TargetType, UIEffects           uint32
	CombatUse                       uint8
	Structure, MaxStructure         uint16
	Stack, MaxStack                 uint16
	Container, Wielder              GUID
	ValidLocations, Location        EquipMask
	Priority                        uint32
	RadarColor, RadarBehavior       uint8
	Script                          uint16
	Workmanship                     float32
	Burden, Spell                   uint16
	HouseOwner                      GUID
	House                           *HouseRestrictions
	HookItemTypes                   uint32
	Monarch                         GUID
	HookType                        uint16
	IconOverlay, IconUnderlay       uint32
	Material, Cooldown              uint32
	CooldownSeconds                 float64
	PetOwner                        GUID
	// RetailPacking is for the icons what it is in an ObjDesc.
	RetailPacking bool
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

func (d *WeenieDesc) spell(l *line) {
	field(l, "name", &d.Name, asText)
	field(l, "class", &d.Class, asClass)
	field(l, "type", &d.ItemType, asMask[uint32](itemTypeNames))
	behavior := d.Behavior &^ BehaviorHasFlags2
	field(l, "behavior", &behavior, asMask[uint32](behaviorNames))
	if l.parsing {
		d.Behavior = behavior
	}
	l.guid("container", &d.Container)
	l.guid("wielder", &d.Wielder)
	l.slots("location", &d.Location)
	l.slots("valid_locations", &d.ValidLocations)
	field(l, "priority", &d.Priority, asHex[uint32]())
	number(l, "stack", &d.Stack)
	number(l, "max_stack", &d.MaxStack)
	number(l, "value", &d.Value)
	number(l, "burden", &d.Burden)
	number(l, "item_capacity", &d.ItemCapacity)
	number(l, "container_capacity", &d.ContainerCapacity)
	field(l, "ammo_type", &d.AmmoType, asHex[uint16]())
	field(l, "combat_use", &d.CombatUse, asEnum[uint8](combatUseNames))
	field(l, "usable", &d.Usable, asHex[uint32]())
	unprinted(l, "use_radius", &d.UseRadius, asFloat)
	unprinted(l, "target_type", &d.TargetType, asMask[uint32](itemTypeNames))
}

// HouseRestrictions says who may enter a house.
type HouseRestrictions struct {
	Version, Open uint32
	Monarch       GUID
	Guests        Table[uint32]
}

func (h *HouseRestrictions) walk(c *coder) {
	u32(c, &h.Version)
	u32(c, &h.Open)
	u32(c, &h.Monarch)
	table(c, &h.Guests, 4, u32[uint32])
}

// Table is a hash table as sent: its bucket count and its entries in wire order.
type Table[T any] struct {
	Buckets uint16
	Entries []TableEntry[T]
}

// TableEntry is one key of a Table with its value.
type TableEntry[T any] struct {
	Key   uint32
	Value T
}

// StockSetup returns the id of a model that every client's data files have, for
// a made-up description. A real one always names its model (VRD-8).
func (d *WeenieDesc) StockSetup() uint32 {
	const human, chest, apple = 0x02000001, 0x0200007C, 0x020000EB
	switch {
	case d.ItemType&TypeCreature != 0 || d.Behavior&BehaviorPlayer != 0:
		return human
	case d.Behavior&BehaviorStuck != 0:
		return chest
	}
	return apple
}
