package wire

// The sides of a trade, as each player sees them (EXC-2).
const (
	OwnSide      = 1
	PartnersSide = 2
)

// TradeComplete is the WeenieError that ends a trade which went through.
const TradeComplete = 0x529

// OpenTradeNegotiations asks to trade with another player.
type OpenTradeNegotiations struct{ Partner GUID }

// TradeCommand is an action with no payload: CommandClose, CommandDecline or CommandReset.
type TradeCommand struct{ Code uint32 }

// The codes of a TradeCommand.
const (
	CommandClose   = 0x01F7
	CommandDecline = 0x01FB
	CommandReset   = 0x0204
)

func (m *TradeCommand) opcode() uint32 { return m.Code }

// OfferItem is the action AddToTrade.
type OfferItem struct {
	Item GUID
	Slot uint32
}

// AcceptOffer is the action AcceptTrade.
type AcceptOffer struct {
	Partner                                        GUID
	Stamp                                          float64
	Status, IsInitiator, Accepted, PartnerAccepted uint32
	// HasLists says that both offers follow, as retail sends them.
	HasLists      bool
	Own, Partners []Content
}

func (m *AcceptOffer) code(c *coder) {
	u32(c, &m.Partner)
	f64(c, &m.Stamp)
	u32(c, &m.Status)
	u32(c, &m.IsInitiator)
	u32(c, &m.Accepted)
	u32(c, &m.PartnerAccepted)
	if c.reading() {
		m.HasLists = c.left() > 0
	}
	if m.HasLists {
		list(c, &m.Own, 8, (*Content).walk)
		list(c, &m.Partners, 8, (*Content).walk)
	}
}

func (m *AcceptOffer) spell(l *line) {
	always(l, "partner", &m.Partner, asGUID)
	own, partners := m.Own, m.Partners
	if !m.HasLists {
		own, partners = nil, nil
	}
	listField(l, "own", &own, asContent(0))
	listField(l, "partners", &partners, asContent(0))
	if l.parsing {
		m.Own, m.Partners, m.HasLists = own, partners, true
	}
}

// RegisterTrade opens a trade.
type RegisterTrade struct {
	Initiator, Partner GUID
	Stamp              float64
}

// TradeNotice is an event that says what one of the two players did.
type TradeNotice struct {
	Code  uint32
	Actor GUID
}

// The codes of a TradeNotice.
const (
	NoticeOpen    = 0x01FE
	NoticeAccept  = 0x0202
	NoticeDecline = 0x0203
	NoticeReset   = 0x0205
)

func (m *TradeNotice) opcode() uint32 { return m.Code }

// CloseTrade ends the negotiation.
type CloseTrade struct{ Reason uint32 }

// AddToTrade puts an item into one side's offer.
type AddToTrade struct {
	Item       GUID
	Side, Slot uint32
	// LacksSlot says that the message ends after its side.
	LacksSlot bool
}

func (m *AddToTrade) subject() GUID { return m.Item }

func (m *AddToTrade) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Side)
	if c.reading() {
		m.LacksSlot = c.left() == 0
	}
	if !m.LacksSlot {
		u32(c, &m.Slot)
	}
}

func (m *AddToTrade) spell(l *line) {
	always(l, "item", &m.Item, asGUID)
	fieldOr(l, "side", &m.Side, OwnSide, asDecimal[uint32]())
}

// RemoveFromTrade takes an item out of one side's offer.
type RemoveFromTrade struct {
	Item GUID
	Side uint32
}

// TradeFailure refuses an item that the player offered.
type TradeFailure struct {
	Item  GUID
	Error uint32
}

// ClearTradeAcceptance empties both offers of a trade that cannot go through.
type ClearTradeAcceptance struct{}
