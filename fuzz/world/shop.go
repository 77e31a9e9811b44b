package world

import (
	"cmp"
	"math"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// The rates at which the model's vendors buy and sell.
const buyRate, sellRate = 0.75, 1.5

// stock is what every vendor has without limit. Each ware has the guid stockGUID plus its index.
var stock = []*wire.WeenieDesc{&sword, &arrow, &pack, &shield}

const stockGUID = 0x8F000000

// shop is the vendor whose list the player last got.
type shop struct{ vendor *thing }

// receiveExchange answers a message about a vendor, a trade or a salvage, and reports whether m is one.
func (s *Server) receiveExchange(m *wire.Message) bool {
	switch r := m.Body.(type) {
	case *wire.Buy:
		if s.acceptOrder(r.Vendor, r.Wares) {
			s.sellTo(r)
		}
	case *wire.Sell:
		if s.acceptOrder(r.Vendor, r.Wares) {
			s.buyFrom(r)
		}
	case *wire.CreateTinkeringTool:
		s.salvage(r.Items)
	default:
		return s.receiveTrade(m)
	}
	return true
}

func (s *Server) openShop(vendor *thing) {
	s.closeContainer()
	s.approach(s.player, vendor, wire.DefaultMoveParams())
	s.shop.vendor = vendor
	s.listWares()
}

func (s *Server) listWares() {
	info := &wire.VendorInfo{Vendor: s.shop.vendor.guid, BuyRate: buyRate, SellRate: sellRate}
	for i, class := range stock {
		ware := *class
		ware.Value = unitValue(class)
		info.Wares = append(info.Wares, wire.Ware{Item: stockGUID + wire.GUID(i), Amount: wire.Unlimited, Weenie: &ware})
	}
	for _, t := range s.shop.vendor.items {
		ware := *t.WeenieDesc
		ware.Stack, ware.Value = uint16(t.stack), t.appraise()
		info.Wares = append(info.Wares, wire.Ware{Item: t.guid, Amount: int32(t.stack), Weenie: &ware})
	}
	s.sendEvent(info)
}

// acceptOrder refuses an order that is empty, or is not for the vendor whose list the player has.
func (s *Server) acceptOrder(vendor wire.GUID, wares []wire.Ware) bool {
	isSound := len(wares) > 0 && s.shop.vendor != nil && s.shop.vendor == s.find(vendor)
	if !isSound {
		s.refuseOrder()
	}
	return isSound
}

func (s *Server) refuseOrder() {
	if s.shop.vendor == nil || !s.spoils(MissingAnswer, s.shop.vendor) {
		s.fail(s.player.guid, 0)
	}
	s.sendEvent(&wire.UseDone{})
}

// wareOf returns the one item that a purchase asks for, or nil. What a player sold keeps its guid, and goes whole.
func (s *Server) wareOf(order *wire.Buy) *thing {
	ordered := order.Wares[0]
	if at := int(ordered.Item - stockGUID); at < len(stock) {
		if ordered.Amount < 1 || ordered.Amount > int32(max(stock[at].MaxStack, 1)) {
			return nil
		}
		t := s.make(stock[at])
		t.stack = int(ordered.Amount)
		return t
	}
	return s.any(func(t *thing) bool { return t.guid == ordered.Item && t.container == s.shop.vendor })
}

// sellTo answers a purchase (EXC-4, EXC-5).
func (s *Server) sellTo(order *wire.Buy) {
	t := s.wareOf(order)
	if t == nil || s.firstRoomFor(t) == nil || s.Failing && s.oneIn(4) {
		s.refuseOrder()
		return
	}
	price := max(1, int(math.Ceil(sellRate*float64(t.appraise())-0.1)))
	if int(s.coins()) >= 2*price+2 && s.spoils(WrongPrice, s.shop.vendor) {
		price = 2*price + 2
	}
	if price > int(s.coins()) {
		s.refuseOrder()
		return
	}
	if !s.Retail {
		s.pay(price)
		s.receive(t)
		s.sound(s.player)
		s.listWares()
		s.sendEvent(&wire.UseDone{})
		return
	}
	slot := t.moveTo(s.firstRoomFor(t), 0)
	s.listWares()
	s.pay(price)
	if t.isPack() {
		s.view(t)
	}
	s.contain(t, slot)
	s.sendEvent(&wire.UseDone{})
	s.create(t)
	s.sayCoins()
}

func (s *Server) pay(price int) {
	for _, t := range s.things {
		switch {
		case price == 0 || t.WeenieDesc != &coin || !s.owned(t):
		case t.stack > price:
			s.resize(t, -price)
			price = 0
		default:
			price -= t.stack
			s.useUp(t)
		}
	}
}

func (s *Server) isSaleable(t *thing) bool {
	return s.owned(t) && t.WeenieDesc != &coin && !takesPackSlot(t.WeenieDesc) && !t.misplaced
}

// buyFrom answers a sale. The item goes to the vendor with no Remove or Delete (EXC-4).
func (s *Server) buyFrom(order *wire.Sell) {
	t, coins := s.find(order.Wares[0].Item), s.make(&coin)
	if t == nil || !s.isSaleable(t) || s.firstRoomFor(coins) == nil || s.Failing && s.oneIn(4) {
		s.refuseOrder()
		return
	}
	coins.stack = max(1, int(math.Floor(buyRate*float64(t.value)+0.1)))
	if t.wielder != nil {
		s.off(t)
	}
	s.contain(t, t.moveTo(s.shop.vendor, 0))
	s.listWares()
	if s.Retail {
		s.contain(coins, coins.moveTo(s.firstRoomFor(coins), 0))
		s.sendEvent(&wire.UseDone{})
		s.create(coins)
		s.sayCoins()
		return
	}
	s.receive(coins)
	s.sound(s.player)
	s.sendEvent(&wire.UseDone{})
}

// Vendor returns a vendor in view, after sending one if there is none. A player who is short of coins is given some.
func (s *Server) Vendor(now time.Duration) wire.GUID {
	s.begin(now)
	if s.coins() < 10 && s.mayGiveUnasked() && !s.oneIn(4) {
		coins := s.make(&coin)
		coins.stack = 10 + s.rng.IntN(40)
		s.receive(coins)
	}
	isVendor := func(t *thing) bool { return t.WeenieDesc == &merchant && s.visible(t) }
	if s.any(isVendor) == nil {
		s.appear(&merchant)
	}
	return s.any(isVendor).guid
}

// Order returns a purchase or a sale that the player might make in the open shop.
func (s *Server) Order() wire.Body {
	vendor := cmp.Or(s.shop.vendor, s.player) // it may have left before the player got there
	if t := s.any(s.isSaleable); t != nil && s.oneIn(2) {
		return &wire.Sell{Vendor: vendor.guid, Wares: []wire.Ware{{Item: t.guid, Amount: 1}}}
	}
	at := s.rng.IntN(len(stock))
	ware := wire.Ware{Item: stockGUID + wire.GUID(at), Amount: 1}
	if stock[at].MaxStack > 1 {
		ware.Amount += s.rng.Int32N(5)
	}
	if t := s.any(func(t *thing) bool { return t.container == vendor && s.isResold(t) }); t != nil && s.oneIn(2) {
		ware = wire.Ware{Item: t.guid, Amount: int32(t.stack)}
	}
	return &wire.Buy{Vendor: vendor.guid, Wares: []wire.Ware{ware}}
}

func (s *Server) isResold(t *thing) bool {
	return t.WeenieDesc != &coin && !takesPackSlot(t.WeenieDesc) && !t.handedIn
}
