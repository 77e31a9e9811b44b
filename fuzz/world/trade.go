package world

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// trade is a secure trade. Arrays hold the player's side, and then the partner's.
type trade struct {
	with     *thing
	offers   [2][]*thing
	accepted [2]bool
}

// mirror has the other server of a pair do its side of an operation, if the trade is with its player.
func (s *Server) mirror(do func(peer *Server)) {
	if s.peer != nil && s.trade.with == s.partner {
		s.peer.begin(s.cursor)
		do(s.peer)
	}
}

// receiveTrade answers a message about a trade, and reports whether m is one (EXC-4).
func (s *Server) receiveTrade(m *wire.Message) bool {
	switch r := m.Body.(type) {
	case *wire.OpenTradeNegotiations:
		s.openTrade(s.find(r.Partner))
	case *wire.OfferItem:
		s.offerOwn(r.Item)
	case *wire.AcceptOffer:
		if s.trade.with != nil {
			s.accept(0)
			s.mirror(func(peer *Server) { peer.accept(1) })
			s.completeIfAgreed()
		}
	case *wire.TradeCommand:
		if s.trade.with != nil {
			s.mirror((*Server).closeTrade)
			s.closeTrade()
		}
	default:
		return false
	}
	return true
}

// openTrade refuses in silence, as ACE does, a partner who is gone or is no player.
func (s *Server) openTrade(with *thing) {
	if with == nil || with == s.player || with.WeenieDesc != &adventurer {
		return
	}
	s.approach(s.player, with, wire.DefaultMoveParams())
	s.register(s.player, with)
	s.mirror(func(peer *Server) { peer.register(peer.partner, peer.partner) })
}

func (s *Server) offerOwn(item wire.GUID) {
	switch t := s.find(item); {
	case s.trade.with == nil:
	case t == nil || !s.owned(t):
		s.sendEvent(&wire.TradeFailure{Item: item})
	default:
		s.offer(t, 0)
		s.mirror(func(peer *Server) { peer.offer(peer.adopt(t, peer.partner), 1) })
	}
}

func (s *Server) register(initiator, with *thing) {
	s.trade = trade{with: with}
	s.sendEvent(&wire.RegisterTrade{Initiator: initiator.guid, Partner: with.guid})
}

func (s *Server) offer(t *thing, side int) {
	s.trade.offers[side], s.trade.accepted = append(s.trade.offers[side], t), [2]bool{}
	if side == 1 {
		s.create(t)
	}
	s.sendEvent(&wire.AddToTrade{Item: t.guid, Side: uint32(side + 1)})
}

func (s *Server) accept(side int) {
	s.trade.accepted[side] = true
	s.sendEvent(&wire.TradeNotice{Code: wire.NoticeAccept, Actor: [...]*thing{s.player, s.trade.with}[side].guid})
	s.sendStubEvent(codeTransient)
}

func (s *Server) closeTrade() {
	const normal, errorTradeClosed = 1, 0x451
	s.trade = trade{}
	s.sendEvent(&wire.CloseTrade{Reason: normal})
	s.sendEvent(&wire.WeenieError{Error: errorTradeClosed})
}

// hasRoomForOffer reports whether all of the partner's offer fits in the main pack.
func (s *Server) hasRoomForOffer() bool {
	offered := len(s.trade.offers[1])
	return len(s.player.items)+offered <= s.player.room && len(s.player.packs)+offered <= int(s.player.ContainerCapacity)
}

func (s *Server) completeIfAgreed() {
	if s.trade.accepted != [2]bool{true, true} {
		return
	}
	fits := s.hasRoomForOffer()
	s.mirror(func(peer *Server) { fits = fits && peer.hasRoomForOffer() })
	both := func(do func(*Server)) {
		s.mirror(do)
		do(s)
	}
	if !fits {
		both(func(s *Server) {
			s.sendStubEvent(codeTransient)
			s.sendEvent(&wire.ClearTradeAcceptance{})
			s.trade = trade{with: s.trade.with}
		})
		return
	}
	both((*Server).giveUpOffer)
	both((*Server).takeOffer)
}

func (s *Server) giveUpOffer() {
	for _, t := range s.trade.offers[0] {
		switch {
		case s.trade.with == s.partner && s.spoils(Dupe, t):
			continue
		case t.wielder != nil:
			s.takeWielded(t)
		default:
			t.release()
			s.sayContainer(t, 0)
			s.sayBurden()
			s.delete(t)
		}
		t.moveTo(s.trade.with, 0)
	}
	s.cursor += 500 * time.Millisecond
}

func (s *Server) takeOffer() {
	for _, t := range s.trade.offers[1] {
		if !s.spoils(LostGift, t) {
			s.receive(t)
		}
	}
	s.sendEvent(&wire.WeenieError{Error: wire.TradeComplete})
	s.countedAt = s.cursor
	s.sendEvent(&wire.TradeNotice{Code: wire.NoticeReset, Actor: s.player.guid})
	s.trade = trade{with: s.trade.with}
}

// Trader returns another player in view, after sending one if there is none.
func (s *Server) Trader(now time.Duration) wire.GUID {
	isTrader := func(t *thing) bool {
		return t.WeenieDesc == &adventurer && t != s.player && t != s.partner && s.visible(t)
	}
	if s.any(isTrader) == nil {
		s.begin(now)
		s.appear(&adventurer)
	}
	return s.any(isTrader).guid
}

// Offerable returns an item that the player could add to its offer, or 0.
func (s *Server) Offerable() wire.GUID {
	return guidOf(s.any(func(t *thing) bool {
		overlaps := func(offered *thing) bool { return offered == t || offered == t.container || offered.container == t }
		return s.owned(t) && !t.misplaced && !slices.ContainsFunc(s.trade.offers[0], overlaps)
	}))
}

// PartnerOffers has a trader who is no real client add something new to its offer.
func (s *Server) PartnerOffers(now time.Duration) {
	if s.trade.with == nil {
		return
	}
	s.begin(now)
	t := s.makeItem()
	t.moveTo(s.trade.with, 0)
	s.offer(t, 1)
}

// PartnerAccepts has such a trader accept.
func (s *Server) PartnerAccepts(now time.Duration) {
	if s.trade.with == nil {
		return
	}
	s.begin(now)
	s.accept(1)
	s.completeIfAgreed()
}
