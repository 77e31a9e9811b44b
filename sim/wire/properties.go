package wire

// SetStackSize gives a stack's size and value.
type SetStackSize struct {
	Stamp       uint8
	Item        GUID
	Size, Value uint32
}

func (m *SetStackSize) spell(l *line) {
	l.guid("item", &m.Item)
	always(l, "stack", &m.Size, asDecimal[uint32]())
	number(l, "value", &m.Value)
	number(l, "stamp", &m.Stamp)
}

// PropertyInt updates an int property. The private form has no Object and is about the player.
type PropertyInt struct {
	Private bool
	Stamp   uint8
	Object  GUID
	Key     uint32
	Value   int32
}

func (m *PropertyInt) opcode() uint32 {
	const private, public = 0x02CD, 0x02CE
	if m.Private {
		return private
	}
	return public
}

func (m *PropertyInt) subject() GUID {
	if m.Private {
		return 0
	}
	return m.Object
}

func (m *PropertyInt) code(c *coder) {
	u8(c, &m.Stamp)
	if !m.Private {
		u32(c, &m.Object)
	}
	u32(c, &m.Key)
	u32(c, &m.Value)
}

func (m *PropertyInt) spell(l *line) {
	if !m.Private {
		l.guid("guid", &m.Object)
	}
	always(l, "key", &m.Key, asEnum[uint32](intKeyNames()))
	switch m.Key {
	case KeyLocation, KeyValidLocations:
		always(l, "value", &m.Value, signed(asMask[uint32](slotNames)))
	case KeyItemType:
		always(l, "value", &m.Value, signed(asMask[uint32](itemTypeNames)))
	case KeyCombatUse:
		always(l, "value", &m.Value, signed(asEnum[uint32](combatUseNames)))
	case KeyCombatMode:
		always(l, "value", &m.Value, signed(asMode))
	default:
		always(l, "value", &m.Value, asInt)
	}
	number(l, "stamp", &m.Stamp)
}

// signed spells an int property as the unsigned value that it stands for.
func signed[T ~uint32](n notation[T]) notation[int32] {
	return notation[int32]{
		func(l *line, v int32) string { return n.show(l, T(v)) },
		func(l *line, s string) (int32, error) {
			v, err := n.parse(l, s)
			return int32(v), err
		},
	}
}

// PropertyGUID updates an instance id property. The private form has no Object and is about the player.
type PropertyGUID struct {
	Private bool
	Stamp   uint8
	Object  GUID
	Key     uint32
	Value   GUID
}

func (m *PropertyGUID) opcode() uint32 {
	const private, public = 0x02D9, 0x02DA
	if m.Private {
		return private
	}
	return public
}

func (m *PropertyGUID) subject() GUID {
	if m.Private {
		return 0
	}
	return m.Object
}

func (m *PropertyGUID) code(c *coder) {
	u8(c, &m.Stamp)
	if !m.Private {
		u32(c, &m.Object)
	}
	u32(c, &m.Key)
	u32(c, &m.Value)
}

func (m *PropertyGUID) spell(l *line) {
	if !m.Private {
		l.guid("guid", &m.Object)
	}
	always(l, "key", &m.Key, asEnum[uint32](guidKeyNames()))
	always(l, "value", &m.Value, asGUID)
	number(l, "stamp", &m.Stamp)
}
