package wire

import "errors"

func (*EnterWorldRequest) spell(*line) {}

func (m *EnterWorld) spell(l *line) {
	l.guid("guid", &m.Player)
	unprinted(l, "account", &m.Account, asText)
}

func (m *LogOffRequest) spell(l *line) { l.guid("guid", &m.Player) }

func (m *ForceObjectDescSend) spell(l *line) { l.guid("guid", &m.Object) }

func (m *MoveToState) spell(l *line) {
	m.State.spell(l)
	m.Position.spell(l)
	spellContact(l, &m.Contact)
	m.Stamps.spell(l)
}

func (m *AutonomousPosition) spell(l *line) {
	m.Position.spell(l)
	spellContact(l, &m.Contact)
	m.Stamps.spell(l)
}

func (m *GetAndWieldItem) spell(l *line) {
	l.guid("item", &m.Item)
	l.slots("location", &m.Location)
}

func (m *StackableSplitToWield) spell(l *line) {
	l.guid("item", &m.Item)
	l.slots("location", &m.Location)
	l.amount(&m.Amount)
}

func (m *PutItemInContainer) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("container", &m.Container)
	number(l, "slot", &m.Slot)
}

func (m *DropItem) spell(l *line) { l.guid("item", &m.Item) }

func (m *StackableMerge) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("target", &m.Target)
	l.amount(&m.Amount)
}

func (m *StackableSplitToContainer) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("container", &m.Container)
	number(l, "slot", &m.Slot)
	l.amount(&m.Amount)
}

func (m *StackableSplitTo3D) spell(l *line) {
	l.guid("item", &m.Item)
	l.amount(&m.Amount)
}

func (m *GiveObjectRequest) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("target", &m.Target)
	l.amount(&m.Amount)
}

func (m *Use) spell(l *line) { l.guid("item", &m.Item) }

func (m *UseWithTarget) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("target", &m.Target)
}

func (m *NoLongerViewingContents) spell(l *line) { l.guid("container", &m.Container) }

func (*CancelAttack) spell(*line) {}

func (m *ChangeCombatMode) spell(l *line) { always(l, "mode", &m.Mode, asMode) }

func (*LoginComplete) spell(*line) {}

func (m *Attack) spell(l *line) {
	const medium = 2
	l.guid("target", &m.Target)
	fieldOr(l, "height", &m.Height, medium, asEnum[uint32](heightNames))
	l.float("power", &m.Power, 0)
}

func (m *Jump) spell(l *line) {
	field(l, "form", &m.Form, asEnum[JumpForm](jumpFormNames))
	if m.Form > JumpShort {
		l.fail("form", errors.New("must be Retail, Padded or Short"))
	}
	l.float("extent", &m.Extent, 0)
	l.vector("velocity", &m.Velocity)
	if m.Form == JumpRetail {
		m.Position.spell(l)
	}
	m.Stamps.spell(l)
}
