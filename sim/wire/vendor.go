package wire

// Ware is one entry of a vendor's list, a purchase or a sale (EXC-1).
type Ware struct {
	Item GUID
	// Amount has 24 bits in a vendor's list, where Unlimited marks its own stock. In an action it is whatever the client sent (LED-8).
	Amount int32
	// Weenie is set in a vendor's list, and nil in an action.
	Weenie *WeenieDesc
}

// Ordered is the wares of a purchase or a sale, which have no descriptions.
type Ordered []Ware

// Unlimited is the amount of a ware that never runs out.
const Unlimited = -1

const (
	wareAmountBits = 24
	wareDescribed  = 0xFF
	wareBytesMin   = 8
)

func (w *Ware) walkOrdered(c *coder) {
	u32(c, &w.Amount)
	u32(c, &w.Item)
}

func (w *Ware) walk(c *coder) {
	word := uint32(w.Amount) & (1<<wareAmountBits - 1)
	if w.Weenie != nil {
		word |= wareDescribed << wareAmountBits
	}
	start := c.pos
	u32(c, &word)
	u32(c, &w.Item)
	if c.reading() {
		w.Amount = int32(word<<(32-wareAmountBits)) >> (32 - wareAmountBits)
		switch word >> wareAmountBits {
		case wareDescribed:
			w.Weenie = &WeenieDesc{}
		case 0:
		default:
			c.fail(start, "a ware's kind is neither 0 nor 0xFF")
		}
	}
	if w.Weenie != nil {
		w.Weenie.walk(c)
	}
}

// asOrder spells a ware of a purchase or sale as guid:amount.
var asOrder = asTuple(func(t *tuple, w *Ware) {
	part(t, &w.Item, 0, asGUID)
	part(t, &w.Amount, 1, asInt)
})

// These are made once, since a list has hundreds of wares.
var (
	asValue    = asDecimal[uint32]()
	asStack    = asDecimal[uint16]()
	asItemType = asMask[uint32](itemTypeNames)
)

// asListing spells a vendor's ware as guid:class:value:amount:stack:max_stack:type.
var asListing = asTuple(func(t *tuple, w *Ware) {
	d := w.Weenie
	if d == nil {
		d = &WeenieDesc{}
	}
	part(t, &w.Item, 0, asGUID)
	part(t, &d.Class, 0, asClass)
	part(t, &d.Value, 0, asValue)
	part(t, &w.Amount, Unlimited, asInt)
	part(t, &d.Stack, 0, asStack)
	part(t, &d.MaxStack, 0, asStack)
	part(t, &d.ItemType, 0, asItemType)
	if t.l.parsing {
		w.Weenie = d
	}
})

// VendorInfo opens a shop, and answers a purchase or a sale. The vendor buys at BuyRate and sells at SellRate.
type VendorInfo struct {
	Vendor             GUID
	ItemTypes          uint32
	ValueMin, ValueMax int32
	DealsInMagic       uint32
	BuyRate, SellRate  float32
	// Currency is the class of what the vendor takes, or 0 for coins.
	Currency, CurrencyHeld uint32
	CurrencyName           string
	Wares                  []Ware
}

func (m *VendorInfo) spell(l *line) {
	always(l, "vendor", &m.Vendor, asGUID)
	l.float("buy_rate", &m.BuyRate, 1)
	l.float("sell_rate", &m.SellRate, 1)
	number(l, "currency", &m.Currency)
	listField(l, "wares", &m.Wares, asListing)
}

// Buy asks a vendor for some wares.
type Buy struct {
	Vendor   GUID
	Wares    Ordered
	Currency uint32
}

// Sell offers a vendor some of the player's items.
type Sell struct {
	Vendor GUID
	Wares  Ordered
}

// CreateTinkeringTool asks to salvage some items.
type CreateTinkeringTool struct {
	Tool  GUID
	Items []GUID
}

// PlayerKilled tells all who are near of a player's death.
type PlayerKilled struct {
	Text           string
	Victim, Killer GUID
}

func (m *PlayerKilled) spell(l *line) {
	always(l, "victim", &m.Victim, asGUID)
	l.guid("killer", &m.Killer)
	field(l, "text", &m.Text, asText)
}
