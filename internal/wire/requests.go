package wire

// GetAndWieldItem asks to wield an item.
type GetAndWieldItem struct {
	Item     GUID
	Location EquipMask
}

func (m *GetAndWieldItem) identify() identity { return identity{formAction, 0x001A, m.Item} }

func (m *GetAndWieldItem) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Location)
}

func (m *GetAndWieldItem) spell(l *line) {
	l.guid("item", &m.Item)
	l.slots("location", &m.Location)
}

// StackableSplitToWield asks to wield part of a stack.
type StackableSplitToWield struct {
	Item     GUID
	Location EquipMask
	Amount   int32
}

func (m *StackableSplitToWield) identify() identity { return identity{formAction, 0x019B, m.Item} }

func (m *StackableSplitToWield) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Location)
	u32(c, &m.Amount)
}

func (m *StackableSplitToWield) spell(l *line) {
	l.guid("item", &m.Item)
	l.slots("location", &m.Location)
	l.amount(&m.Amount)
}

// PutItemInContainer asks to move an item into a container.
type PutItemInContainer struct {
	Item, Container GUID
	Slot            uint32
}

func (m *PutItemInContainer) identify() identity { return identity{formAction, 0x0019, m.Item} }

func (m *PutItemInContainer) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Container)
	u32(c, &m.Slot)
}

func (m *PutItemInContainer) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("container", &m.Container)
	number(l, "slot", &m.Slot)
}

// DropItem asks to put an item on the ground.
type DropItem struct{ Item GUID }

func (m *DropItem) identify() identity { return identity{formAction, 0x001B, m.Item} }
func (m *DropItem) code(c *coder)      { u32(c, &m.Item) }
func (m *DropItem) spell(l *line)      { l.guid("item", &m.Item) }

// StackableMerge asks to move some of one stack onto another.
type StackableMerge struct {
	Item, Target GUID
	Amount       int32
}

func (m *StackableMerge) identify() identity { return identity{formAction, 0x0054, m.Item} }

func (m *StackableMerge) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Target)
	u32(c, &m.Amount)
}

func (m *StackableMerge) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("target", &m.Target)
	l.amount(&m.Amount)
}

// StackableSplitToContainer asks to make a new stack in a container.
type StackableSplitToContainer struct {
	Item, Container GUID
	Slot            uint32
	Amount          int32
}

func (m *StackableSplitToContainer) identify() identity { return identity{formAction, 0x0055, m.Item} }

func (m *StackableSplitToContainer) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Container)
	u32(c, &m.Slot)
	u32(c, &m.Amount)
}

func (m *StackableSplitToContainer) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("container", &m.Container)
	number(l, "slot", &m.Slot)
	l.amount(&m.Amount)
}

// StackableSplitTo3D asks to make a new stack on the ground.
type StackableSplitTo3D struct {
	Item   GUID
	Amount int32
}

func (m *StackableSplitTo3D) identify() identity { return identity{formAction, 0x0056, m.Item} }

func (m *StackableSplitTo3D) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Amount)
}

func (m *StackableSplitTo3D) spell(l *line) {
	l.guid("item", &m.Item)
	l.amount(&m.Amount)
}

// GiveObjectRequest asks to hand an item to somebody.
type GiveObjectRequest struct {
	Target, Item GUID
	Amount       int32
}

func (m *GiveObjectRequest) identify() identity { return identity{formAction, 0x00CD, m.Item} }

func (m *GiveObjectRequest) code(c *coder) {
	u32(c, &m.Target)
	u32(c, &m.Item)
	u32(c, &m.Amount)
}

func (m *GiveObjectRequest) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("target", &m.Target)
	l.amount(&m.Amount)
}

// Use asks to use an object.
type Use struct{ Item GUID }

func (m *Use) identify() identity { return identity{formAction, 0x0036, m.Item} }
func (m *Use) code(c *coder)      { u32(c, &m.Item) }
func (m *Use) spell(l *line)      { l.guid("item", &m.Item) }

// UseWithTarget asks to use an item on another object.
type UseWithTarget struct{ Item, Target GUID }

func (m *UseWithTarget) identify() identity { return identity{formAction, 0x0035, m.Item} }

func (m *UseWithTarget) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Target)
}

func (m *UseWithTarget) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("target", &m.Target)
}

// NoLongerViewingContents says that a container was closed.
type NoLongerViewingContents struct{ Container GUID }

func (m *NoLongerViewingContents) identify() identity {
	return identity{formAction, 0x0195, m.Container}
}

func (m *NoLongerViewingContents) code(c *coder) { u32(c, &m.Container) }
func (m *NoLongerViewingContents) spell(l *line) { l.guid("container", &m.Container) }
