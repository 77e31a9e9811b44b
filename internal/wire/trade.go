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

func (*OpenTradeNegotiations) identify() identity { return identity{formAction, 0x01F6, 0} }
func (m *OpenTradeNegotiations) code(c *coder)    { u32(c, &m.Partner) }
func (m *OpenTradeNegotiations) spell(l *line)    { always(l, "partner", &m.Partner, asGUID) }

// TradeCommand is an action with no payload: CommandClose, CommandDecline or CommandReset.
type TradeCommand struct{ Code uint32 }

// The codes of a TradeCommand.
const (
	CommandClose   = 0x01F7
	CommandDecline = 0x01FB
	CommandReset   = 0x0204
)

func (m *TradeCommand) identify() identity { return identity{formAction, m.Code, 0} }
func (*TradeCommand) code(*coder)          {}
func (*TradeCommand) spell(*line)          {}

// OfferItem is the action AddToTrade.
type OfferItem struct {
	Item GUID
	Slot uint32
}

func (m *OfferItem) identify() identity { return identity{formAction, 0x01F8, m.Item} }

func (m *OfferItem) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Slot)
}

func (m *OfferItem) spell(l *line) {
	always(l, "item", &m.Item, asGUID)
	number(l, "slot", &m.Slot)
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

func (*AcceptOffer) identify() identity { return identity{formAction, 0x01FA, 0} }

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

func (*RegisterTrade) identify() identity { return identity{formEvent, 0x01FD, 0} }

func (m *RegisterTrade) code(c *coder) {
	u32(c, &m.Initiator)
	u32(c, &m.Partner)
	f64(c, &m.Stamp)
}

func (m *RegisterTrade) spell(l *line) {
	l.guid("initiator", &m.Initiator)
	always(l, "partner", &m.Partner, asGUID)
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

func (m *TradeNotice) identify() identity { return identity{formEvent, m.Code, 0} }
func (m *TradeNotice) code(c *coder)      { u32(c, &m.Actor) }
func (m *TradeNotice) spell(l *line)      { always(l, "actor", &m.Actor, asGUID) }

// CloseTrade ends the negotiation.
type CloseTrade struct{ Reason uint32 }

func (*CloseTrade) identify() identity { return identity{formEvent, 0x01FF, 0} }
func (m *CloseTrade) code(c *coder)    { u32(c, &m.Reason) }
func (m *CloseTrade) spell(l *line)    { always(l, "reason", &m.Reason, asDecimal[uint32]()) }

// AddToTrade puts an item into one side's offer.
type AddToTrade struct {
	Item       GUID
	Side, Slot uint32
	// LacksSlot says that the message ends after its side.
	LacksSlot bool
}

func (m *AddToTrade) identify() identity { return identity{formEvent, 0x0200, m.Item} }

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

func (m *RemoveFromTrade) identify() identity { return identity{formEvent, 0x0201, m.Item} }

func (m *RemoveFromTrade) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Side)
}

func (m *RemoveFromTrade) spell(l *line) {
	always(l, "item", &m.Item, asGUID)
	fieldOr(l, "side", &m.Side, OwnSide, asDecimal[uint32]())
}

// TradeFailure refuses an item that the player offered.
type TradeFailure struct {
	Item  GUID
	Error uint32
}

func (m *TradeFailure) identify() identity { return identity{formEvent, 0x0207, m.Item} }

func (m *TradeFailure) code(c *coder) {
	u32(c, &m.Item)
	u32(c, &m.Error)
}

func (m *TradeFailure) spell(l *line) {
	always(l, "item", &m.Item, asGUID)
	l.errorCode(&m.Error)
}

// ClearTradeAcceptance empties both offers of a trade that cannot go through.
type ClearTradeAcceptance struct{}

func (*ClearTradeAcceptance) identify() identity { return identity{formEvent, 0x0208, 0} }
func (*ClearTradeAcceptance) code(*coder)        {}
func (*ClearTradeAcceptance) spell(*line)        {}
