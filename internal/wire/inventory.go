package wire

// PutObjInContainer moves an item into a container. Type is the item's own (INV-1).
type PutObjInContainer struct {
	Item, Container GUID
	Slot, Type      uint32
}

func (m *PutObjInContainer) identify() identity { return identity{formEvent, 0x0022, m.Item} }

func (m *PutObjInContainer) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Container)
	u32(c, &m.Slot)
	u32(c, &m.Type)
}

func (m *PutObjInContainer) spell(l *line) {
	l.guid("item", &m.Item)
	l.guid("container", &m.Container)
	number(l, "slot", &m.Slot)
	field(l, "type", &m.Type, asEnum[uint32](containerTypeNames))
}

// WieldObject puts an item on the player.
type WieldObject struct {
	Item     GUID
	Location EquipMask
}

func (m *WieldObject) identify() identity { return identity{formEvent, 0x0023, m.Item} }

func (m *WieldObject) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Location)
}

func (m *WieldObject) spell(l *line) {
	l.guid("item", &m.Item)
	l.slots("location", &m.Location)
}

// PutObjectIn3D takes an item from whoever had it.
type PutObjectIn3D struct{ Item GUID }

func (m *PutObjectIn3D) identify() identity { return identity{formEvent, 0x019A, m.Item} }
func (m *PutObjectIn3D) code(c *coder)      { u32(c, &m.Item) }
func (m *PutObjectIn3D) spell(l *line)      { l.guid("item", &m.Item) }

// InventoryRemoveObject takes an item from the player.
type InventoryRemoveObject struct{ Item GUID }

func (m *InventoryRemoveObject) identify() identity { return identity{formUI, 0x0024, m.Item} }
func (m *InventoryRemoveObject) code(c *coder)      { u32(c, &m.Item) }
func (m *InventoryRemoveObject) spell(l *line)      { l.guid("item", &m.Item) }

// ViewContents lists what a container holds.
type ViewContents struct {
	Container GUID
	Contents  []Content
}

func (m *ViewContents) identify() identity { return identity{formEvent, 0x0196, m.Container} }

func (m *ViewContents) code(c *coder) {
	u32(c, &m.Container)
	list(c, &m.Contents, 8, (*Content).walk)
}

func (m *ViewContents) spell(l *line) {
	l.guid("container", &m.Container)
	spellContents(l, &m.Contents)
}

// Content is one entry of a container. Type 0 is a plain item, 1 a pack, 2 a focus.
type Content struct {
	Item GUID
	Type uint32
}

func (m *Content) walk(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Type)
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

// Placement is one entry of the player's equipment.
type Placement struct {
	Item     GUID
	Location EquipMask
	Priority uint32
}

func (m *Placement) walk(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Location)
	u32(c, &m.Priority)
}

// CloseGroundContainer closes a chest or corpse.
type CloseGroundContainer struct{ Container GUID }

func (m *CloseGroundContainer) identify() identity { return identity{formEvent, 0x0052, m.Container} }
func (m *CloseGroundContainer) code(c *coder)      { u32(c, &m.Container) }
func (m *CloseGroundContainer) spell(l *line)      { l.guid("container", &m.Container) }

// InventoryServerSaveFailed refuses an inventory request.
type InventoryServerSaveFailed struct {
	Item  GUID
	Error uint32
}

func (m *InventoryServerSaveFailed) identify() identity { return identity{formEvent, 0x00A0, m.Item} }

func (m *InventoryServerSaveFailed) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Error)
}

func (m *InventoryServerSaveFailed) spell(l *line) {
	l.guid("item", &m.Item)
	l.errorCode(&m.Error)
}

// UseDone ends a use.
type UseDone struct{ Error uint32 }

func (*UseDone) identify() identity { return identity{formEvent, 0x01C7, 0} }
func (m *UseDone) code(c *coder)    { u32(c, &m.Error) }
func (m *UseDone) spell(l *line)    { l.errorCode(&m.Error) }

// WeenieError reports an error by number.
type WeenieError struct{ Error uint32 }

func (*WeenieError) identify() identity { return identity{formEvent, 0x028A, 0} }
func (m *WeenieError) code(c *coder)    { u32(c, &m.Error) }
func (m *WeenieError) spell(l *line)    { l.errorCode(&m.Error) }

// WeenieErrorWithString reports an error with a text.
type WeenieErrorWithString struct {
	Error uint32
	Text  string
}

func (*WeenieErrorWithString) identify() identity { return identity{formEvent, 0x028B, 0} }

func (m *WeenieErrorWithString) code(c *coder) {
	u32(c, &m.Error)
	text(c, &m.Text)
}

func (m *WeenieErrorWithString) spell(l *line) {
	l.errorCode(&m.Error)
	field(l, "text", &m.Text, asText)
}
