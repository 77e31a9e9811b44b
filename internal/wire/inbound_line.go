package wire

func (*Stub) spell(*line) {}

func (m *PlayerCreate) spell(l *line) { l.guid("guid", &m.Player) }

func (m *ObjDescEvent) spell(l *line) {
	l.guid("guid", &m.Object)
	m.Appearance.spell(l)
	l.stamp("instance", ChannelInstance, &m.Instance)
	l.stamp("stamp", ChannelObjDesc, &m.Stamp)
}

func (m *DeleteObject) spell(l *line) {
	l.guid("guid", &m.Object)
	l.stamp("instance", ChannelInstance, &m.Instance)
}

func (m *ParentEvent) spell(l *line) {
	l.guid("parent", &m.Parent)
	l.guid("child", &m.Child)
	field(l, "location", &m.Location, asEnum[uint32](parentPlaceNames))
	spellPlacement(l, &m.Placement)
	l.stamp("instance", ChannelInstance, &m.Instance)
	l.stamp("stamp", ChannelPosition, &m.Stamp)
}

func (m *PickupEvent) spell(l *line) {
	l.guid("guid", &m.Object)
	l.stamp("instance", ChannelInstance, &m.Instance)
	l.stamp("stamp", ChannelPosition, &m.Stamp)
}

func (m *SetState) spell(l *line) {
	l.guid("guid", &m.Object)
	always(l, "state", &m.State, asMask[uint32](stateNames))
	l.stamp("instance", ChannelInstance, &m.Instance)
	l.stamp("stamp", ChannelState, &m.Stamp)
}

func (m *UpdatePosition) spell(l *line) {
	l.guid("guid", &m.Object)
	m.PositionPack.spell(l)
}

func (m *UpdateMotion) spell(l *line) {
	l.guid("guid", &m.Object)
	m.spellWith(l, "", "stamp")
	l.stamp("instance", ChannelInstance, &m.Instance)
}

func (m *PositionAndMovement) spell(l *line) {
	l.guid("guid", &m.Object)
	m.Position.spell(l)
	m.Movement.spellWith(l, "to_", "movement_stamp")
}

func (m *VectorUpdate) spell(l *line) {
	l.guid("guid", &m.Object)
	l.vector("velocity", &m.Velocity)
	l.vector("omega", &m.Omega)
	l.stamp("instance", ChannelInstance, &m.Instance)
	l.stamp("stamp", ChannelVector, &m.Stamp)
}

func (m *PlayerTeleport) spell(l *line) { l.stamp("stamp", ChannelTeleport, &m.Stamp) }

func (m *InventoryRemoveObject) spell(l *line) { l.guid("item", &m.Item) }

func (m *SetStackSize) spell(l *line) {
	l.guid("item", &m.Item)
	always(l, "stack", &m.Size, asDecimal[uint32]())
	number(l, "value", &m.Value)
	number(l, "stamp", &m.Stamp)
}

func (m *CharacterError) spell(l *line) { number(l, "error", &m.Error) }

func (*ServerReady) spell(*line) {}

func (*LogOff) spell(*line) {}

// spell leaves out the account and the characters' names, which are private.
func (m *CharacterList) spell(l *line) {
	listField(l, "characters", &m.Characters, asTuple(func(t *tuple, c *Character) { part(t, &c.Player, 0, asGUID) }))
	number(l, "slots", &m.Slots)
}

func (m *PropertyGUID) spell(l *line) {
	if !m.Private {
		l.guid("guid", &m.Object)
	}
	always(l, "key", &m.Key, asEnum[uint32](guidKeyNames))
	always(l, "value", &m.Value, asGUID)
	number(l, "stamp", &m.Stamp)
}

func (m *PropertyInt) spell(l *line) {
	if !m.Private {
		l.guid("guid", &m.Object)
	}
	always(l, "key", &m.Key, asEnum[uint32](intKeyNames))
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
