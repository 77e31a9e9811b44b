package world

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// trade is a secure trade, which both its players share.
type trade struct {
	sides [2]side
	// isInEscrow says that both offers have left their owners, and have yet to arrive.
	isInEscrow bool
}

// side is one player's part in a trade. One that is no client has no session.
type side struct {
	player   *thing
	session  *Session
	offer    []*thing
	accepted bool
}

func (t *trade) isWith(player *thing) bool {
	return t.sides[0].player == player || t.sides[1].player == player
}

// clients yields each side that has a session, with the other side.
func (t *trade) clients(yield func(own, other *side) bool) {
	for i := range t.sides {
		if t.sides[i].session != nil && !yield(&t.sides[i], &t.sides[1-i]) {
			return
		}
	}
}

// sides returns the player's side of its trade, and the partner's.
func (s *Session) sides() (own, other *side) {
	if own, other = &s.trade.sides[0], &s.trade.sides[1]; own.session != s {
		return other, own
	}
	return own, other
}

// isOffered reports whether the player offers t, or anything in it.
func (s *Session) isOffered(t *thing) bool {
	if s.trade == nil {
		return false
	}
	own, _ := s.sides()
	return slices.ContainsFunc(own.offer, func(offered *thing) bool {
		return offered == t || offered.container == t && !s.has(tradeLacksItem)
	})
}

// isLocked reports whether a trade keeps t where it is.
func (s *Session) isLocked(t *thing) bool {
	if !s.isOffered(t) {
		return false
	}
	_, isSale := s.asked.Body.(*wire.Sell)
	_, isDrop := s.asked.Body.(*wire.DropItem)
	return !s.has(offeredItemMoves) || t.isPack() || !isSale && !isDrop
}

// receiveTrade answers a message about a trade, and reports whether m is one (EXC-4).
func (s *Session) receiveTrade(m *wire.Message) bool {
	if open, isOpen := m.Body.(*wire.OpenTradeNegotiations); isOpen {
		s.openTrade(s.find(open.Partner))
	}
	if s.trade == nil || s.trade.isInEscrow {
		return m.Is(wire.Trade)
	}
	own, _ := s.sides()
	switch r := m.Body.(type) {
	case *wire.OfferItem:
		s.offerOwn(r.Item)
	case *wire.AcceptOffer:
		s.acceptFor(own)
	case *wire.TradeCommand:
		switch r.Code {
		case wire.CommandDecline:
			own.accepted = false
			s.trade.notify(wire.NoticeDecline, own)
		case wire.CommandReset:
			s.trade.empty()
			s.trade.notify(wire.NoticeReset, own)
		default:
			s.closeTrade()
		}
	}
	return m.Is(wire.Trade)
}

// openTrade refuses in silence, as ACE does, a partner who is gone or is no player.
func (s *Session) openTrade(with *thing) {
	const errorAlreadyTrading = 0x44D
	partner := s.sessionOf(with)
	switch {
	case with == nil || with == s.player || with.WeenieDesc != &adventurer || s.isLeaving || partner != nil && partner.isLeaving:
	case s.trade != nil || partner != nil && partner.trade != nil:
		s.sendEvent(&wire.WeenieError{Error: errorAlreadyTrading})
	case s.goTo(with):
		s.trade = &trade{sides: [2]side{{player: s.player, session: s}, {player: with, session: partner}}}
		s.sendEvent(&wire.RegisterTrade{Initiator: s.player.guid, Partner: with.guid})
		if partner != nil {
			partner.trade = s.trade
			partner.sendEvent(&wire.RegisterTrade{Initiator: s.player.guid, Partner: s.player.guid})
		} else if s.Live {
			s.partnerOffers()
		}
	}
}

func (s *Session) offerOwn(item wire.GUID) {
	own, _ := s.sides()
	switch t := s.find(item); {
	case t != nil && slices.Contains(own.offer, t):
	case t == nil || !s.owned(t) || t.isAttuned():
		s.sendEvent(&wire.TradeFailure{Item: item})
	default:
		s.trade.add(own, t)
	}
}

func (t *trade) add(to *side, item *thing) {
	to.offer, t.sides[0].accepted, t.sides[1].accepted = append(to.offer, item), false, false
	for own := range t.clients {
		if own == to {
			own.session.sendEvent(&wire.AddToTrade{Item: item.guid, Side: wire.OwnSide})
		} else {
			own.session.create(item)
			own.session.sendEvent(&wire.AddToTrade{Item: item.guid, Side: wire.PartnersSide})
		}
	}
}

func (t *trade) notify(code uint32, actor *side) {
	for own := range t.clients {
		own.session.sendEvent(&wire.TradeNotice{Code: code, Actor: actor.player.guid})
		if code != wire.NoticeReset {
			own.session.sendStubEvent(codeTransient)
		}
	}
}

func (t *trade) empty() {
	for i := range t.sides {
		t.sides[i].offer, t.sides[i].accepted = nil, false
	}
}

// closeTrade ends the player's trade, if it has one. One that is in escrow goes through first.
func (s *Session) closeTrade() {
	const normal, errorTradeClosed = 1, 0x451
	if s.trade == nil || s.trade.isInEscrow {
		return
	}
	for own := range s.trade.clients {
		own.session.trade = nil
		own.session.sendEvent(&wire.CloseTrade{Reason: normal})
		own.session.sendEvent(&wire.WeenieError{Error: errorTradeClosed})
	}
}

// acceptFor has one side accept. In a live world, a partner who is no client agrees to anything.
func (s *Session) acceptFor(accepting *side) {
	t := s.trade
	accepting.accepted = true
	t.notify(wire.NoticeAccept, accepting)
	switch _, other := s.sides(); {
	case !other.accepted && other.session == nil && s.Live:
		s.acceptFor(other)
	case !t.sides[0].accepted || !t.sides[1].accepted:
	case s.mayComplete():
		s.complete()
	default:
		for own := range t.clients {
			own.session.sendStubEvent(codeTransient)
			own.session.sendEvent(&wire.ClearTradeAcceptance{})
		}
		t.empty()
	}
}

// mayComplete reports whether each player is free, has all that it offers, and has room for all that it gets.
func (s *Session) mayComplete() bool {
	for own, other := range s.trade.clients {
		isAmiss := func(t *thing) bool {
			return t.isAttuned() || !own.session.owned(t) && !s.has(tradeLacksItem|offeredItemMoves)
		}
		if own.session.busy > 0 || slices.ContainsFunc(own.offer, isAmiss) || !own.session.hasRoomFor(other.offer, own.offer) {
			return false
		}
		// A partner who is no client may have dropped an item, or given it away, as others do.
		if other.session == nil && slices.ContainsFunc(other.offer, func(t *thing) bool { return t.container != other.player }) {
			return false
		}
	}
	return true
}

func (s *Session) complete() {
	t, here := s.trade, s.place
	t.isInEscrow = true
	for own, other := range t.clients {
		own.offer = own.session.giveUp(own.offer)
		own.session.busy++
		if other.session == nil {
			for _, item := range other.offer {
				item.release()
			}
		}
	}
	s.after(animation, func() {
		for own, other := range t.clients {
			own.session.takeOffer(here, other.offer)
			if other.session == nil {
				for _, item := range own.offer {
					item.moveTo(other.player, 0)
				}
			}
		}
		t.empty()
		t.isInEscrow = false
		for own := range t.clients {
			if own.session.isLeaving || own.session.place != here {
				own.session.closeTrade()
			}
		}
	})
}

// giveUp takes an offer from the player, and returns the items that then are nowhere. What is in an offered pack stays in it.
func (s *Session) giveUp(offer []*thing) (taken []*thing) {
	for _, t := range offer {
		switch {
		case !s.owned(t) || slices.Contains(offer, t.container):
			continue
		case t.wielder != nil:
			s.takeWielded(t)
		default:
			t.release()
			s.sayContainer(t, 0)
			s.sayBurden()
			s.delete(t)
		}
		taken = append(taken, t)
	}
	return taken
}

func (s *Session) takeOffer(from *place, offer []*thing) {
	s.busy--
	for _, t := range offer {
		s.bringFrom(from, t)
		s.take(t)
	}
	s.sendEvent(&wire.WeenieError{Error: wire.TradeComplete})
	s.sendEvent(&wire.TradeNotice{Code: wire.NoticeReset, Actor: s.player.guid})
	s.noteAnswered()
}

// Trader returns another player in view, after sending one if there is none.
func (s *Session) Trader(now time.Duration) wire.GUID {
	isTrader := func(t *thing) bool { return t.WeenieDesc == &adventurer && !t.isPlayed && s.visible(t) }
	if s.any(isTrader) == nil {
		s.begin(now)
		s.appear(&adventurer)
	}
	return s.any(isTrader).guid
}

// Offerable returns an item that the player could add to its offer, or 0.
func (s *Session) Offerable() wire.GUID {
	return guidOf(s.any(func(t *thing) bool {
		return s.owned(t) && !t.misplaced && !s.isOffered(t) && (t.container == nil || !t.container.isPack() || !s.isOffered(t.container))
	}))
}

// PartnerOffers has a trader who is no client add something new to its offer.
func (s *Session) PartnerOffers(now time.Duration) {
	if s.trade != nil {
		s.begin(now)
		s.partnerOffers()
	}
}

func (s *Session) partnerOffers() {
	t := s.makeItem()
	_, other := s.sides()
	t.moveTo(other.player, 0)
	s.trade.add(other, t)
}

// PartnerAccepts has such a trader accept.
func (s *Session) PartnerAccepts(now time.Duration) {
	if s.trade != nil {
		s.begin(now)
		_, other := s.sides()
		s.acceptFor(other)
	}
}
