package world

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// The rates at which the model's vendors buy and sell.
const buyRate, sellRate = 0.75, 1.5

// stock is what every vendor has without limit. Each ware has the guid stockGUID plus its index.
var stock = []*wire.WeenieDesc{&sword, &arrow, &pack, &shield, &dart}

const stockGUID = 0x8F000000

// maxResold bounds what a vendor keeps of the things that it has bought.
const maxResold = 40

// receiveExchange answers a message about a vendor, a trade or a salvage, and reports whether m is one.
func (s *Session) receiveExchange(m *wire.Message) bool {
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

func (s *Session) openShop(vendor *thing) {
	s.closeContainer()
	s.approach(s.player, vendor, wire.DefaultMoveParams())
	s.vendor = vendor
	s.listWares()
}

func (s *Session) listWares() {
	info := &wire.VendorInfo{Vendor: s.vendor.guid, ItemTypes: math.MaxUint32, ValueMax: math.MaxInt32, BuyRate: buyRate, SellRate: sellRate}
	for i, class := range stock {
		ware := *class
		ware.Value = unitValue(class)
		info.Wares = append(info.Wares, wire.Ware{Item: stockGUID + wire.GUID(i), Amount: wire.Unlimited, Weenie: &ware})
	}
	for _, t := range s.vendor.items {
		ware := *t.WeenieDesc
		ware.Stack, ware.Value = uint16(t.stack), t.appraise()
		info.Wares = append(info.Wares, wire.Ware{Item: t.guid, Amount: int32(t.stack), Weenie: &ware})
	}
	s.sendEvent(info)
}

// acceptOrder refuses an order that is empty, comes at a bad time, or is not for the vendor whose list the player has.
func (s *Session) acceptOrder(vendor wire.GUID, wares []wire.Ware) bool {
	const mostWares = 100
	isSound := len(wares) > 0 && len(wares) <= mostWares && s.vendor != nil && s.vendor == s.find(vendor) && !s.isTooBusy()
	if !isSound || s.Failing && s.oneIn(4) {
		s.refuseOrder()
		return false
	}
	return true
}

func (s *Session) refuseOrder() {
	s.fail(s.player.guid, 0)
	s.sendEvent(&wire.UseDone{})
}

// waresOf returns the items that a purchase asks for, or nil if any cannot be had. What a player sold keeps its guid, and goes whole.
func (s *Session) waresOf(order *wire.Buy) (wares []*thing) {
	for _, ordered := range order.Wares {
		t := s.any(func(t *thing) bool {
			return t.guid == ordered.Item && t.container == s.vendor && !slices.Contains(wares, t)
		})
		if at := int(ordered.Item - stockGUID); at < len(stock) && ordered.Amount > 0 && ordered.Amount <= int32(max(stock[at].MaxStack, 1)) {
			t = s.make(stock[at])
			t.stack, t.gone = int(ordered.Amount), true // until it is paid for
		}
		if t == nil {
			return nil
		}
		wares = append(wares, t)
	}
	return wares
}

// hasRoomFor reports whether some items would all fit into the player's packs, other than those that are leaving.
func (s *Session) hasRoomFor(items, leaving []*thing) bool {
	room, packRoom := s.player.room-len(s.player.items), int(s.player.ContainerCapacity)-len(s.player.packs)
	for _, side := range s.player.packs {
		if !slices.Contains(leaving, side) {
			room += side.room - len(side.items)
		}
	}
	for _, t := range items {
		if takesPackSlot(t.WeenieDesc) {
			packRoom--
		} else {
			room--
		}
	}
	return room >= 0 && packRoom >= 0
}

// sellTo answers a purchase (EXC-4, EXC-5).
func (s *Session) sellTo(order *wire.Buy) {
	wares, price, funds := s.waresOf(order), 0, 0
	for _, t := range wares {
		price += max(1, int(math.Ceil(sellRate*float64(t.appraise())-0.1)))
	}
	for t := range s.purse {
		funds += t.stack
	}
	switch {
	case price > funds && s.has(orderUnanswered):
		s.sendEvent(&wire.UseDone{})
		return
	case wares == nil || !s.hasRoomFor(wares, nil) || price > funds:
		s.refuseOrder()
		return
	}
	for _, t := range wares {
		t.gone = false
	}
	if s.Retail {
		s.sellAsRetail(wares, price)
		return
	}
	if s.pay(price); s.has(staleCoinTotal) {
		s.saidCoins = s.coins()
	}
	for _, t := range wares {
		s.take(t)
	}
	s.sound(s.player)
	s.listWares()
	s.sendEvent(&wire.UseDone{})
}

func (s *Session) sellAsRetail(wares []*thing, price int) {
	for _, t := range wares {
		t.moveTo(s.firstRoomFor(t), 0)
	}
	s.listWares()
	s.pay(price)
	for _, t := range wares {
		if t.isPack() {
			s.view(t)
		}
		s.contain(t, 0)
	}
	s.sendEvent(&wire.UseDone{})
	for _, t := range wares {
		s.create(t)
	}
}

// purse yields the coins that the player may spend.
func (s *Session) purse(yield func(*thing) bool) {
	for _, t := range s.things {
		if t.WeenieDesc == &coin && s.owned(t) && !s.isOffered(t) && !yield(t) {
			return
		}
	}
}

func (s *Session) pay(price int) {
	for t := range s.purse {
		if t.stack > price {
			s.resize(t, -price)
			return
		}
		price -= t.stack
		if s.useUp(t); price == 0 {
			return
		}
	}
}

func (s *Session) isSaleable(t *thing) bool {
	return s.owned(t) && t.WeenieDesc != &coin && !takesPackSlot(t.WeenieDesc) && !t.misplaced && !t.isAttuned() && !s.isLocked(t)
}

// buyFrom answers a sale. Each item goes to the vendor with no Remove or Delete (EXC-4).
func (s *Session) buyFrom(order *wire.Sell) {
	var sold []*thing
	for _, w := range order.Wares {
		if t := s.find(w.Item); t != nil && s.isSaleable(t) && !slices.Contains(sold, t) {
			sold = append(sold, t)
		}
	}
	coins := s.make(&coin)
	if coins.stack = 0; sold == nil || s.firstRoomFor(coins) == nil {
		coins.destroy()
		s.refuseOrder()
		return
	}
	for _, t := range sold {
		value := float64(t.value)
		if s.has(saleOverpaid) {
			value *= float64(t.stack)
		}
		if coins.stack += max(1, int(math.Floor(buyRate*value+0.1))); t.wielder != nil {
			s.off(t)
		}
		s.contain(t, t.moveTo(s.vendor, 0))
	}
	for len(s.vendor.items) > maxResold {
		s.vendor.items[maxResold].destroy()
	}
	s.listWares()
	if s.Retail {
		s.contain(coins, coins.moveTo(s.firstRoomFor(coins), 0))
		s.sendEvent(&wire.UseDone{})
		s.create(coins)
		return
	}
	s.receive(coins)
	s.sound(s.player)
	s.sendEvent(&wire.UseDone{})
}

// Vendor returns a vendor in view, after sending one if there is none. A player who is short of coins is given some.
func (s *Session) Vendor(now time.Duration) wire.GUID {
	s.begin(now)
	if s.coins() < 10 && !s.oneIn(4) {
		coins := s.make(&coin)
		coins.stack = 10 + s.rng.IntN(40)
		if s.receive(coins) {
			s.say("You are given something.")
		}
	}
	isVendor := func(t *thing) bool { return t.WeenieDesc == &merchant && s.visible(t) }
	if s.any(isVendor) == nil {
		s.appear(&merchant)
	}
	return s.any(isVendor).guid
}

// Order returns a purchase or a sale that the player might make in the open shop.
func (s *Session) Order() wire.Body {
	vendor := cmp.Or(s.vendor, s.player) // it may have left before the player got there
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

func (s *Session) isResold(t *thing) bool {
	return t.WeenieDesc != &coin && !takesPackSlot(t.WeenieDesc) && !t.handedIn
}
