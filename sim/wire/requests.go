package wire

// GetAndWieldItem asks to wield an item.
type GetAndWieldItem struct {
	Item     GUID
	Location EquipMask
}

// StackableSplitToWield asks to wield part of a stack.
type StackableSplitToWield struct {
	Item     GUID
	Location EquipMask
	Amount   int32
}

// PutItemInContainer asks to move an item into a container.
type PutItemInContainer struct {
	Item, Container GUID
	Slot            uint32
}

// DropItem asks to put an item on the ground.
type DropItem struct{ Item GUID }

// StackableMerge asks to move some of one stack onto another.
type StackableMerge struct {
	Item, Target GUID
	Amount       int32
}

// StackableSplitToContainer asks to make a new stack in a container.
type StackableSplitToContainer struct {
	Item, Container GUID
	Slot            uint32
	Amount          int32
}

// StackableSplitTo3D asks to make a new stack on the ground.
type StackableSplitTo3D struct {
	Item   GUID
	Amount int32
}

// GiveObjectRequest asks to hand an item to somebody.
type GiveObjectRequest struct {
	Target, Item GUID
	Amount       int32
}

func (m *GiveObjectRequest) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("target", &m.Target)
	fieldOr(l, "amount", &m.Amount, 1, asInt)
}

// Use asks to use an object.
type Use struct{ Item GUID }

// UseWithTarget asks to use an item on another object.
type UseWithTarget struct{ Item, Target GUID }

// NoLongerViewingContents says that a container was closed.
type NoLongerViewingContents struct{ Container GUID }
