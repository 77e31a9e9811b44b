package wire

func (m *PlayerDescription) spell(l *line) {
	spellContents(l, &m.Inventory)
	listField(l, "equipment", &m.Equipment, asPlacement)
}

func (m *PutObjInContainer) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("container", &m.Container)
	number(l, "slot", &m.Slot)
	field(l, "type", &m.Type, asEnum[uint32](containerTypeNames))
}

func (m *WieldObject) spell(l *line) {
	l.guid("item", &m.Item)
	l.slots("location", &m.Location)
}

func (m *PutObjectIn3D) spell(l *line) { l.guid("item", &m.Item) }

func (m *ViewContents) spell(l *line) {
	l.guid("container", &m.Container)
	spellContents(l, &m.Contents)
}

func (m *CloseGroundContainer) spell(l *line) { l.guid("container", &m.Container) }

func (m *InventoryServerSaveFailed) spell(l *line) {
	l.guid("item", &m.Item)
	l.errorCode(&m.Error)
}

func (m *UseDone) spell(l *line) { l.errorCode(&m.Error) }

func (m *AttackDone) spell(l *line) { l.errorCode(&m.Error) }

func (*CommenceAttack) spell(*line) {}

func (m *AttackerNotification) spell(l *line) {
	field(l, "name", &m.Name, asText)
	number(l, "damage", &m.Damage)
	field(l, "fraction", &m.Fraction, asDouble)
	field(l, "damage_type", &m.DamageType, asHex[uint32]())
	number(l, "critical", &m.Critical)
	number(l, "conditions", &m.Conditions)
}

func (m *DefenderNotification) spell(l *line) {
	field(l, "name", &m.Name, asText)
	number(l, "damage", &m.Damage)
	field(l, "fraction", &m.Fraction, asDouble)
	field(l, "damage_type", &m.DamageType, asHex[uint32]())
	number(l, "body_part", &m.BodyPart)
	number(l, "critical", &m.Critical)
	number(l, "conditions", &m.Conditions)
}

func (m *EvasionAttackerNotification) spell(l *line) { field(l, "name", &m.Name, asText) }

func (m *EvasionDefenderNotification) spell(l *line) { field(l, "name", &m.Name, asText) }

func (m *VictimNotification) spell(l *line) { field(l, "text", &m.Text, asText) }

func (m *KillerNotification) spell(l *line) { field(l, "text", &m.Text, asText) }

func (m *UpdateHealth) spell(l *line) {
	l.guid("guid", &m.Object)
	l.float("fraction", &m.Fraction, 0)
}

func (m *WeenieError) spell(l *line) { l.errorCode(&m.Error) }

func (m *WeenieErrorWithString) spell(l *line) {
	l.errorCode(&m.Error)
	field(l, "text", &m.Text, asText)
}

// spellContents splits a list as the client does, into plain items and the rest.
func spellContents(l *line, contents *[]Content) {
	const plainItem, pack = 0, 1
	var items, packs []Content
	for _, c := range *contents {
		if c.Type == plainItem {
			items = append(items, c)
		} else {
			packs = append(packs, c)
		}
	}
	listField(l, "items", &items, asContent(plainItem))
	listField(l, "packs", &packs, asContent(pack))
	if l.parsing {
		items = append(items, packs...)
		*contents = items
	}
}
