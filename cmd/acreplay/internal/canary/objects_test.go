package canary_test

import (
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	packedRing  = "CreateObject guid=ring container=player valid_locations=LeftFinger\n"
	wornRing    = packedRing + "WieldObject item=ring location=LeftFinger\n"
	ringPutAway = wornRing + "PutObjInContainer item=ring container=player"
	ringRemoved = packedRing + "InventoryRemoveObject item=ring"
	ringAsked   = packedRing + looseBow + "out DropItem item=ring\n"
	ringOffered = packedRing + openShop + "out Sell vendor=vendor items=ring\n"
	looseBow    = "CreateObject guid=bow cell=0xA9B4001F origin=80,7,94\n"
	agedBow     = "CreateObject guid=bow cell=0xA9B4001F stamps=position:5,movement:5,state:5,teleport:5,server_control:5,instance:5\n"
	bowPosition = "UpdatePosition guid=bow cell=0xA9B4001F origin=1,2,94 velocity=1,0,0 "
	bowInHand   = looseBow + "ParentEvent parent=player child=bow location=LeftHand stamp=1"
	openChest   = "CreateObject guid=chest item_capacity=9 cell=0xA9B4001F origin=82,7,94\nViewContents container=chest items=bow\nCreateObject guid=bow container=chest\n"

	// These tails end a script tidily.
	refusal    = "InventoryServerSaveFailed"
	ringLands  = "UpdatePosition guid=ring cell=0xA9B40019 origin=84,8,94 stamp=1"
	eventTwo   = "UseDone seq=2\n"
	pastExpiry = "wait 26s\nUseDone"
)

var (
	bowState    = edit(bow, func(o *sim.Object) { o.State = 4 })
	ringWielded = edit(ring, func(o *sim.Object) { o.Wielder = player })
	ringInChest = edit(ring, func(o *sim.Object) { o.Container = chest })
)

// objectCanaries are for the rules on a client's objects that hold after every step.
var objectCanaries = []canary{
	{"stamp-order", fails, "state-stamp", "an older stamp is stored", fromLastLine(agedBow+"SetState guid=bow instance=5 stamp=4", stamp(bow, wire.ChannelState, 4))},
	{"stamp-order", fails, "state-stamp", "half way round is older", fromLastLine(looseBow+"SetState guid=bow stamp=32768", stamp(bow, wire.ChannelState, 32768))},
	{"stamp-order", fails, "position-stamp", "only the player is forced back",
		fromLastLine(agedBow+bowPosition+"instance=5 stamp=4 teleport=5 force_position=1", stamp(bow, wire.ChannelPosition, 4))},
	{"stamp-channel", fails, "teleport-stamp", "a teleport stores its stamp", fromLastLine("PlayerTeleport stamp=1", stamp(player, wire.ChannelTeleport, 1))},
	{"stamp-channel", fails, "vector-stamp", "two channels share a counter", fromLastLine(looseBow+"SetState guid=bow stamp=1", stamp(bow, wire.ChannelVector, 1))},
	{"stamp-channel", fails, "position-stamp", "the parent's stamp moves", fromLastLine(bowInHand, stamp(player, wire.ChannelPosition, 1))},
	{"dropped-message", fails, "state", "an equal stamp is applied", fromLastLine(agedBow+"SetState guid=bow state=4 instance=5 stamp=5", bowState)},
	{"dropped-message", fails, "position-stamp", "an old teleport stores the position stamp",
		fromLastLine(agedBow+bowPosition+"instance=5 stamp=6 teleport=4", stamp(bow, wire.ChannelPosition, 6))},
	{"dropped-message", fails, "server_control-stamp", "an old motion stores server control",
		fromLastLine(agedBow+"UpdateMotion guid=bow instance=5 stamp=5 server_control=6", stamp(bow, wire.ChannelServerControl, 6))},
	{"dropped-message", fails, "stack", "an old stack size is applied",
		fromLastLine(packedRing+"SetStackSize item=ring stack=3 stamp=2\nSetStackSize item=ring stack=2 stamp=1", edit(ring, func(o *sim.Object) { o.Stack = 2 }))},
	{"one-writer", fails, "state", "a pickup writes the state", fromLastLine(looseBow+"PickupEvent guid=bow stamp=1", bowState)},
	{"one-writer", fails, "appearance", "a state writes the appearance",
		fromLastLine(looseBow+"SetState guid=bow stamp=1", edit(bow, func(o *sim.Object) { o.Appearance = 1 }))},
	{"one-instance", fails, "known", "the last life's delete kills", fromLastLine(agedBow+"DeleteObject guid=bow instance=4", lose(bow))},
	{"one-instance", fails, "state", "the next life's state is applied", fromLastLine(agedBow+"SetState guid=bow state=4 instance=6 stamp=6", bowState)},
	{"one-instance", fails, "state", "the last life's create is applied", fromLastLine(agedBow+"CreateObject guid=bow state=4 instance=4", bowState)},
	{"one-instance", fails, "state", "a state leaks into the next life", fromLastLine("CreateObject guid=bow state=4\nCreateObject guid=bow instance=1", bowState)},
	{"one-instance", fails, "state-stamp", "a stamp leaks into the next life",
		fromLastLine(agedBow+"CreateObject guid=bow instance=6", stamp(bow, wire.ChannelState, 5))},
	{"one-place", fails, "cell", "attached and in the world", fromLastLine(bowInHand, edit(bow, putInWorld))},
	{"one-place", fails, "children", "the parent lacks the child", fromLastLine(bowInHand, children(player))},
	{"one-place", fails, "children", "the parent keeps a child that left", fromLastLine(bowInHand+"\nPickupEvent guid=bow stamp=2", children(player, bow))},
	{"one-place", fails, "children", "the parent keeps a deleted child", fromLastLine(bowInHand+"\nDeleteObject guid=bow", children(player, bow))},
	{"one-place", fails, "parent", "the parent is unknown", fromLastLine("CreateObject guid=bow", parent(bow, rival))},
	{"one-place", fails, "parent", "a cycle",
		fromLastLine("CreateObject guid=ring\nCreateObject guid=bow parent=ring:LeftHand\nParentEvent parent=bow child=ring stamp=1", both(parent(ring, bow), children(bow, ring)))},
	{"move-applied", fails, "container", "the container stays", fromLastLine(wornRing, edit(ring, func(o *sim.Object) { o.Container = player }))},
	{"move-applied", fails, "wielder", "no wielder after a wield", fromLastLine(wornRing, edit(ring, func(o *sim.Object) { o.Wielder = 0 }))},
	{"move-applied", fails, "wielder", "the wielder stays after a drop", beforeTail(wornRing+"PutObjectIn3D item=ring", ringLands, ringWielded)},
	{"move-applied", fails, "location", "the location stays", fromLastLine(ringPutAway, edit(ring, func(o *sim.Object) { o.Location = leftFinger }))},
	{"move-applied", fails, "container", "a released event is lost", beforeTail(packedRing+"PutObjectIn3D item=ring seq=3\nUseDone seq=2", ringLands, ringInChest)},
	{"one-list", fails, "lists", "listed twice", fromLastLine(ringPutAway, list(player, ring, ring))},
	{"one-list", fails, "lists", "listed by two", fromLastLine(ringPutAway, list(chest, ring))},
	{"one-list", fails, "lists", "listed by another", fromLastLine(ringPutAway, both(list(player), list(chest, ring)))},
	{"one-list", fails, "lists", "listed after a removal", fromLastLine(packedRing+"InventoryRemoveObject item=ring", list(player, ring))},
	{"one-list", fails, "lists", "listed after destruction", fromLastLine(packedRing+"DeleteObject guid=ring", list(player, ring))},
	{"one-list", fails, "lists", "listed after expiry", beforeTail(ringRemoved, pastExpiry, func(r *sim.Report) {
		if r.Object(ring) == nil {
			list(player, ring)(r)
		}
	})},
	{"equipment-order", fails, "equipment", "no entry", fromLastLine(wornRing, equip())},
	{"equipment-order", fails, "equipment", "two entries", fromLastLine(wornRing, equip(ring, ring))},
	{"equipment-order", fails, "head", "not at the head", fromLastLine(wornRing, equip(bow, ring))},
	{"equipment-order", fails, "equipment", "an entry after a put", fromLastLine(ringPutAway, equip(ring))},
	{"equipment-order", fails, "equipment", "an entry after a drop", beforeTail(wornRing+"PutObjectIn3D item=ring", ringLands, equip(ring))},
	{"one-owner", fails, "container", "a description leaves the wielder", fromLastLine(wornRing+packedRing, ringWielded)},
	{"server-moves-items", fails, "container", "a view",
		beforeTail(packedRing+"ViewContents container=chest items=ring", "CloseGroundContainer container=chest", ringInChest)},
	{"server-moves-items", fails, "container", "a close",
		fromLastLine(openChest+"CloseGroundContainer container=chest", edit(bow, func(o *sim.Object) { o.Container = 0 }))},
	{"server-moves-items", fails, "container", "a refusal", fromLastLine(packedRing+"InventoryServerSaveFailed item=ring", ringInChest)},
	{"server-moves-items", fails, "container", "a stack size", fromLastLine(packedRing+"SetStackSize item=ring stack=1", ringInChest)},
	{"server-moves-items", fails, "container", "a request", beforeTail(packedRing+"out PutItemInContainer item=ring container=chest", refusal, ringInChest)},
	{"server-moves-items", fails, "location", "a property of an owned item",
		fromLastLine(wornRing+"PublicUpdatePropertyInt guid=ring key=Location value=none", edit(ring, func(o *sim.Object) { o.Location = 0 }))},
	{"server-moves-items", fails, "container", "a property of an item in a side pack",
		fromLastLine("CreateObject guid=pack container=player item_capacity=9\nCreateObject guid=ring container=pack\nPublicUpdatePropertyInstanceId guid=ring key=Container value=chest", ringInChest)},
	{"move-notice", fails, "notices", "no notice", fromLastLine(wornRing, notices(func([]sim.Notice) []sim.Notice { return nil }))},
	{"move-notice", fails, "notices", "two notices", fromLastLine(wornRing, notices(func(n []sim.Notice) []sim.Notice { return append(n, n...) }))},
	{"move-notice", fails, "from", "the old owner is read late", fromLastLine(wornRing, notices(func(n []sim.Notice) []sim.Notice { n[0].From = n[0].To; return n }))},
	{"move-notice", fails, "from", "an unknown item has an old owner",
		fromLastLine("PutObjectIn3D item=ring", notices(func(n []sim.Notice) []sim.Notice { n[0].From.Container = pack; return n }))},
	{"move-notice", fails, "to", "another slot", fromLastLine(ringPutAway, notices(func(n []sim.Notice) []sim.Notice { n[0].Slot++; return n }))},
	{"move-notice", fails, "notices", "a notice with no event", fromLastLine(packedRing, func(r *sim.Report) { r.Notices = []sim.Notice{{Item: ring}} })},
	{"no-stubs", fails, "known", "a list entry makes an object",
		fromLastLine("ViewContents container=chest items=bow", func(r *sim.Report) { r.Objects = append(r.Objects, sim.Object{GUID: bow}) })},
	{"one-request", fails, "request", "another item's move clears it",
		beforeTail(ringAsked+"PutObjectIn3D item=bow", "UpdatePosition guid=bow cell=0xA9B40019 origin=84,8,94 stamp=1\n"+refusal, request(0))},
	{"one-request", fails, "request", "UseDone clears it", beforeTail(ringAsked+"UseDone", refusal, request(0))},
	{"one-request", fails, "request", "a message replaces it", beforeTail(ringAsked+"UseDone", refusal, request(bow))},
	{"one-request", fails, "request", "a message makes one", fromLastLine(packedRing, request(ring))},
	{"one-request", fails, "sent", "a second is sent", beforeTail(ringAsked+`input {"kind": "drop", "item": "bow"}`, refusal, func(r *sim.Report) {
		r.Sent = []sim.Sent{{Message: wire.New(&wire.DropItem{Item: bow})}}
	})},
	{"one-request", fails, "request", "a request times out", beforeTail(ringAsked+"wait 10s\nUpdateHealth guid=player fraction=1", "wait 15s\n"+refusal, request(0))},
	{"event-order", fails, "container", "an early event moves",
		beforeTail(packedRing+"PutObjectIn3D item=ring seq=3", eventTwo+ringLands, edit(ring, func(o *sim.Object) { o.Container = 0 }))},
	{"event-order", fails, "lists", "a repeated event lists", fromLastLine("ViewContents container=chest seq=1", list(chest))},
	{"event-order", fails, "equipment", "an early event equips", beforeTail("WieldObject item=ring location=LeftFinger seq=3", packedRing+eventTwo, equip(ring))},
	{"event-order", fails, "request", "an early refusal clears", beforeTail(ringAsked+"InventoryServerSaveFailed seq=3", eventTwo, request(0))},
	{"expiry", fails, "known", "the player is deleted", fromLastLine("DeleteObject guid=player", lose(player))},
	{"expiry", fails, "deadline", "a deadline passes", beforeTail(ringRemoved, pastExpiry, keepForEver(ring))},
	{"exchange-moves-nothing", fails, "container", "an item leaves as soon as it is sold",
		planted("optimistic-sale", ringOffered+"InventoryServerSaveFailed item=player\nUseDone")},
	{"shop-request", fails, "request", "the vendor's list does not clear it", planted("stuck-shop-request", ringOffered+vendorsList+"UseDone")},
	{"shop-request", fails, "cleared", "UseDone clears it", beforeTail(ringOffered+"UseDone", vendorsList, request(0))},
}
