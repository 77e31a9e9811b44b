package wire

// Exchange is a family of messages that a client is given only if it says that it knows them.
type Exchange uint8

// The families. Most messages are of none.
const (
	NoExchange Exchange = iota
	Shopping
	Trading
	Salvaging
	Dying
)

var exchangeMakers = [...][]func() *Message{
	Shopping: {maker(VendorInfo{}), maker(Buy{}), maker(Sell{})},
	Trading: {
		maker(OpenTradeNegotiations{}), maker(OfferItem{}), maker(AcceptOffer{}),
		maker(TradeCommand{CommandClose}), maker(TradeCommand{CommandDecline}), maker(TradeCommand{CommandReset}),
		maker(RegisterTrade{}), maker(CloseTrade{}), maker(AddToTrade{}), maker(RemoveFromTrade{}), maker(TradeFailure{}), maker(ClearTradeAcceptance{}),
		maker(TradeNotice{Code: NoticeOpen}), maker(TradeNotice{Code: NoticeAccept}), maker(TradeNotice{Code: NoticeDecline}), maker(TradeNotice{Code: NoticeReset}),
	},
	Salvaging: {maker(CreateTinkeringTool{})},
	Dying:     {maker(PlayerKilled{})},
}

// exchangeCodes holds the family of each code, by Direction. All those codes are small.
var exchangeCodes = func() (codes [2][0x280]Exchange) {
	for family, blanks := range exchangeMakers {
		for _, blank := range blanks {
			id := blank().Body.identify()
			codes[id.form.direction()][id.code] = Exchange(family)
		}
	}
	return codes
}()

// Exchange returns the family of m, or of the message that it is the stub of.
func (m *Message) Exchange() Exchange {
	if m.Dir > Out || m.Code >= uint32(len(exchangeCodes[0])) || m.Dir == Out && !m.Wrapped {
		return NoExchange
	}
	return exchangeCodes[m.Dir][m.Code]
}

// IsShopRequest reports whether sending m makes a request outstanding on a vendor (EXC-7).
func (m *Message) IsShopRequest() bool {
	switch m.Body.(type) {
	case *Buy, *Sell:
		return true
	}
	return false
}

// IsVendorInfo reports whether m is a VendorInfo, or the stub of one, whose Subject is 0.
func (m *Message) IsVendorInfo() bool { return m.Dir == In && m.Code == CodeVendorInfo }

// AsStub returns m without its payload.
func (m *Message) AsStub() *Message {
	return NewStub(m.Dir, m.Wrapped, m.Code, m.Recipient, m.Sequence, m.Subject)
}

// ActionNames returns the name of each modelled message that a client sends.
func ActionNames() []string { return namesGoing(Out) }

// Completes reports whether m says that a trade went through.
func (m *Message) Completes() bool {
	switch body := m.Body.(type) {
	case *WeenieError:
		return body.Error == TradeComplete
	case *WeenieErrorWithString:
		return body.Error == TradeComplete
	}
	return false
}
