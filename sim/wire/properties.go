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

// Property updates one property of an object. The private form has no Object and is about the player.
type Property[T int32 | GUID] struct {
	Private bool
	Stamp   uint8
	Object  GUID
	Key     uint32
	Value   T
}

type (
	// PropertyInt updates an int property.
	PropertyInt = Property[int32]
	// PropertyGUID updates an instance id property.
	PropertyGUID = Property[GUID]
)

func (m *Property[T]) opcode() uint32 {
	const privateInt, publicInt, privateGUID, publicGUID = 0x02CD, 0x02CE, 0x02D9, 0x02DA
	switch _, isGUID := any(m).(*PropertyGUID); {
	case isGUID && m.Private:
		return privateGUID
	case isGUID:
		return publicGUID
	case m.Private:
		return privateInt
	}
	return publicInt
}

func (m *Property[T]) subject() GUID {
	if m.Private {
		return 0
	}
	return m.Object
}

func (m *Property[T]) code(c *coder) {
	u8(c, &m.Stamp)
	if !m.Private {
		u32(c, &m.Object)
	}
	u32(c, &m.Key)
	u32(c, &m.Value)
}

func (m *Property[T]) spell(l *line) {
	if !m.Private {
		l.guid("guid", &m.Object)
	}
	switch value := any(&m.Value).(type) {
	case *GUID:
		always(l, "key", &m.Key, asEnum[uint32](guidKeyNames()))
		always(l, "value", value, asGUID)
	case *int32:
		always(l, "key", &m.Key, asEnum[uint32](intKeyNames()))
		always(l, "value", value, asIntProperty(m.Key))
	}
	number(l, "stamp", &m.Stamp)
}

// asIntProperty spells the value of the int property with a key.
func asIntProperty(key uint32) notation[int32] {
	switch key {
	case KeyLocation, KeyValidLocations:
		return signed(asMask[uint32](slotNames))
	case KeyItemType:
		return signed(asMask[uint32](itemTypeNames))
	case KeyCombatUse:
		return signed(asEnum[uint32](combatUseNames))
	case KeyCombatMode:
		return signed(asMode)
	}
	return asInt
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
