package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// shape is a kind of play that strains a command in a way of its own.
type shape struct {
	name string
	// length is that of the usual log, and gap the mean time between its happenings.
	length, gap time.Duration
	// begin queues what follows the login, and returns what queues one happening.
	begin func(*town) (happen func())
	// loss is the share of inbound messages that are lost, and come again later.
	loss float64
}

var shapes = []shape{
	{name: "town", length: time.Minute, gap: 5 * time.Millisecond, begin: (*town).fillWithPlayers},
	{name: "packs", length: 5 * time.Minute, gap: 500 * time.Millisecond, begin: (*town).fillPacks},
	{name: "shop", length: 5 * time.Minute, gap: 3 * time.Second, begin: (*town).enterShop},
	{name: "loss", length: 5 * time.Minute, gap: townGap, begin: (*town).hunt, loss: 0.1},
}

// shapeScales are the sizes at which each shape is measured, as multiples of its usual length.
var shapeScales = []int{1, 10}

// shapeLog writes a log of a shape, unless that is done, and returns its path.
func (l *lab) shapeLog(s shape, scale int) (string, error) {
	type arrival struct {
		at      time.Duration
		message *wire.Message
	}
	const soonestResend, latestResend = 200 * time.Millisecond, 2 * time.Second
	return l.writeLog(fmt.Sprintf("%s-x%d.acr", s.name, scale), func(write func(time.Duration, *wire.Message)) {
		t := newTown(0)
		happen := s.begin(t)
		var arrivals []arrival
		for at := time.Duration(0); at < s.length*time.Duration(scale); at += time.Duration(t.rng.Int64N(int64(2 * s.gap))) {
			for _, m := range t.queue {
				a := arrival{at, m}
				if at > 0 && m.Dir == wire.In && t.rng.Float64() < s.loss {
					a.at += soonestResend + time.Duration(t.rng.Int64N(int64(latestResend-soonestResend)))
				}
				arrivals = append(arrivals, a)
			}
			t.queue = nil
			happen()
		}
		slices.SortStableFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.at, b.at) })
		for _, a := range arrivals {
			write(a.at, a.message)
		}
	})
}

func (t *town) hunt() func() {
	t.loots = true
	return t.happen
}

// fillWithPlayers has 1,000 armed players walk about. Now and then one leaves, and another comes.
func (t *town) fillWithPlayers() func() {
	const players, leavesOneIn = 1000, 200
	crowd, swords, last := make([]creature, players), make([]wire.GUID, players), t.player
	arrive := func(i int) {
		last++
		t.send(&wire.CreateObject{Description: wire.Description{
			Object: last, Physics: t.standing(), Weenie: wire.WeenieDesc{Name: "Visitor", Behavior: wire.BehaviorPlayer},
		}})
		var held wire.PhysicsDesc
		held.Parent.Object = last
		crowd[i], swords[i] = creature{guid: last}, t.create(held, wire.WeenieDesc{Name: "Sword", Wielder: last})
	}
	for i := range crowd {
		arrive(i)
	}
	return func() {
		switch i, roll := t.rng.IntN(players), t.rng.IntN(leavesOneIn); {
		case roll == 0:
			t.send(&wire.DeleteObject{Object: swords[i]})
			t.send(&wire.DeleteObject{Object: crowd[i].guid})
			arrive(i)
		case roll%3 == 0:
			t.startOrStop(&crowd[i])
		default:
			t.reposition(&crowd[i])
		}
	}
}

// fillPacks gives the player 1,500 items in 15 packs, and moves one at a time to another pack.
func (t *town) fillPacks() func() {
	const packCount, itemsEach, room = 15, 100, 255
	var packs, items []wire.GUID
	login, _ := t.queue[0].Body.(*wire.PlayerDescription)
	for range packCount {
		pack := t.create(wire.PhysicsDesc{}, wire.WeenieDesc{Name: "Pack", ItemType: wire.TypeContainer, ItemCapacity: room, Container: t.player})
		listing := &wire.ViewContents{Container: pack}
		for range itemsEach {
			item := t.create(wire.PhysicsDesc{}, wire.WeenieDesc{Name: "Ring", Container: pack})
			items, listing.Contents = append(items, item), append(listing.Contents, wire.Content{Item: item})
		}
		t.event(listing)
		packs, login.Inventory = append(packs, pack), append(login.Inventory, wire.Content{Item: pack, Type: 1})
	}
	t.queue[0] = wire.NewEvent(t.player, 1, login)
	return func() {
		item, pack := items[t.rng.IntN(len(items))], packs[t.rng.IntN(len(packs))]
		t.act(&wire.PutItemInContainer{Item: item, Container: pack})
		t.event(&wire.PutObjInContainer{Item: item, Container: pack})
	}
}

// enterShop has the player buy rings from a vendor with 100 wares, and sell them back.
func (t *town) enterShop() func() {
	const wares, mostCarried, price, firstWare = 100, 20, 10, 0x8F000000
	vendor := t.create(t.standing(), wire.WeenieDesc{Name: "Jeweller", Behavior: wire.BehaviorVendor})
	ring := wire.WeenieDesc{Name: "Ring", Class: 297, Value: price}
	list := &wire.VendorInfo{Vendor: vendor, ItemTypes: 1<<32 - 1, ValueMax: 1 << 20, BuyRate: 1, SellRate: 1}
	for i := range wire.GUID(wares) {
		list.Wares = append(list.Wares, wire.Ware{Item: firstWare + i, Amount: wire.Unlimited, Weenie: &ring})
	}
	const pyreal, funds = 273, 20_000
	coins := wire.SetStackSize{Size: funds}
	coins.Item = t.create(wire.PhysicsDesc{}, wire.WeenieDesc{Name: "Pyreal", Class: pyreal, Value: funds, Stack: funds, MaxStack: 25_000, Container: t.player})
	t.event(&wire.PutObjInContainer{Item: coins.Item, Container: t.player})
	t.act(&wire.Use{Item: vendor})
	t.event(list)
	t.event(&wire.UseDone{})
	return func() {
		if len(t.carried) > t.rng.IntN(2*mostCarried) {
			t.act(&wire.Sell{Vendor: vendor, Wares: wire.Ordered{{Item: t.carried[0], Amount: 1}}})
			t.event(&wire.PutObjInContainer{Item: t.carried[0], Container: vendor})
			t.carried, coins.Size = t.carried[1:], coins.Size+price
		} else {
			t.act(&wire.Buy{Vendor: vendor, Wares: wire.Ordered{{Item: firstWare, Amount: 1}}})
			bought := ring
			bought.Container = t.player
			item := t.create(wire.PhysicsDesc{}, bought)
			t.event(&wire.PutObjInContainer{Item: item, Container: t.player})
			t.carried, coins.Size = append(t.carried, item), coins.Size-price
		}
		coins.Stamp, coins.Value = coins.Stamp+1, coins.Size
		t.send(new(coins))
		t.event(list)
		t.event(&wire.UseDone{})
	}
}
