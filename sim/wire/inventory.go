package wire

// PutObjInContainer moves an item into a container. Type is the item's own (INV-1).
type PutObjInContainer struct {
	Item, Container GUID
	Slot, Type      uint32
}

// WieldObject puts an item on the player.
type WieldObject struct {
	Item     GUID
	Location EquipMask
}

// PutObjectIn3D takes an item from whoever had it.
type PutObjectIn3D struct{ Item GUID }

// InventoryRemoveObject takes an item from the player.
type InventoryRemoveObject struct{ Item GUID }

// ViewContents lists what a container holds.
type ViewContents struct {
	Container GUID
	Contents  []Content
}

func (m *ViewContents) subject() GUID { return m.Container }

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

// InventoryServerSaveFailed refuses an inventory request.
type InventoryServerSaveFailed struct {
	Item  GUID
	Error uint32
}

// UseDone ends a use.
type UseDone struct{ Error uint32 }

// WeenieError reports an error by number.
type WeenieError struct{ Error uint32 }

// WeenieErrorWithString reports an error with a text.
type WeenieErrorWithString struct {
	Error uint32
	Text  string
}
