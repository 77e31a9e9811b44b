package invariants_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const leftFinger sim.EquipMask = 0x40000

// fault is a client that breaks one clause of one rule, from the script's last message on.
type fault struct {
	// name starts with the id of the rule.
	name, script string
	// field is the last part of the finding's cause.
	field  string
	tamper func(*sim.Report)
}

// faulty returns a core that tampers with its reports from the log's last record on.
func faulty(t *testing.T, log *replay.Log, tamper func(*sim.Report)) *wrapped {
	records, _, err := log.Records()
	require.NoError(t, err)
	client := wrap(newCore(t))
	client.from, client.tamper = uint32(len(records)), tamper
	return client
}

func checkFaults(t *testing.T, tail string, faults []fault) {
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			client := faulty(t, script(t, login+f.script), f.tamper)
			log := script(t, login+f.script+tail)
			require.False(t, play(t, log, wrap(newCore(t))).Failed(), "the script must be fair")

			result := play(t, log, client)
			require.NotEmpty(t, result.Findings)
			got := result.Findings[0]
			assert.Equal(t, strings.Fields(f.name)[0], ruleID(t, got), got)
			assert.True(t, strings.HasSuffix(got.Cause, "/"+f.field), "%s: %v", got.Cause, got)
			assert.Equal(t, f.name[:6] != "CHK-21", result.Failed(), got)
		})
	}
}

// edit changes one object, while it is known.
func edit(g sim.GUID, change func(*sim.Object)) func(*sim.Report) {
	return func(r *sim.Report) {
		if o := r.Object(g); o != nil {
			change(o)
		}
	}
}

func both(a, b func(*sim.Report)) func(*sim.Report) {
	return func(r *sim.Report) { a(r); b(r) }
}

func stamp(g sim.GUID, channel wire.Channel, to sim.Stamp) func(*sim.Report) {
	return edit(g, func(o *sim.Object) { o.Stamps[channel] = to })
}

func lose(g sim.GUID) func(*sim.Report) {
	return func(r *sim.Report) {
		r.Objects = slices.DeleteFunc(r.Objects, func(o sim.Object) bool { return o.GUID == g })
	}
}

func list(container sim.GUID, items ...sim.GUID) func(*sim.Report) {
	return func(r *sim.Report) {
		r.Lists = slices.DeleteFunc(r.Lists, func(l sim.Lists) bool { return l.Container == container })
		r.Lists = append(r.Lists, sim.Lists{Container: container, Items: items})
	}
}

func equip(items ...sim.GUID) func(*sim.Report) {
	return func(r *sim.Report) {
		r.Equipment = nil
		for _, g := range items {
			r.Equipment = append(r.Equipment, sim.Placement{Item: g, Location: leftFinger})
		}
	}
}

func request(g sim.GUID) func(*sim.Report) {
	return func(r *sim.Report) { r.Request = sim.Request{Outstanding: g != 0, Item: g} }
}

func notices(change func([]sim.Notice) []sim.Notice) func(*sim.Report) {
	return func(r *sim.Report) {
		if len(r.Notices) > 0 {
			r.Notices = change(r.Notices)
		}
	}
}

func parent(g, to sim.GUID) func(*sim.Report) {
	return edit(g, func(o *sim.Object) { o.Parent = to })
}

func children(g sim.GUID, to ...sim.GUID) func(*sim.Report) {
	return edit(g, func(o *sim.Object) { o.Children = to })
}

const (
	agedBow     = "CreateObject guid=bow cell=0xA9B4001F stamps=position:5,movement:5,state:5,teleport:5,server_control:5,instance:5\n"
	bowPosition = "UpdatePosition guid=bow cell=0xA9B4001F origin=1,2,94 velocity=1,0,0 "
	bowInHand   = looseBow + "ParentEvent parent=player child=bow location=LeftHand stamp=1"
	ringPutAway = wornRing + "PutObjInContainer item=ring container=player"
	ringAsked   = packedRing + looseBow + "out DropItem item=ring\n"
)

func TestFaultsWithObjects(t *testing.T) {
	bowState := edit(bow, func(o *sim.Object) { o.State = 4 })
	checkFaults(t, "", []fault{
		{"CHK-1 an older stamp is stored", agedBow + "SetState guid=bow instance=5 stamp=4", "state-stamp", stamp(bow, wire.ChannelState, 4)},
		{"CHK-1 half way round is older", looseBow + "SetState guid=bow stamp=32768", "state-stamp", stamp(bow, wire.ChannelState, 32768)},
		{"CHK-1 only the player is forced back", agedBow + bowPosition + "instance=5 stamp=4 teleport=5 force_position=1", "position-stamp", stamp(bow, wire.ChannelPosition, 4)},
		{"CHK-2 a teleport stores its stamp", "PlayerTeleport stamp=1", "teleport-stamp", stamp(player, wire.ChannelTeleport, 1)},
		{"CHK-2 two channels share a counter", looseBow + "SetState guid=bow stamp=1", "vector-stamp", stamp(bow, wire.ChannelVector, 1)},
		{"CHK-2 the parent's stamp moves", bowInHand, "position-stamp", stamp(player, wire.ChannelPosition, 1)},
		{"CHK-3 an equal stamp is applied", agedBow + "SetState guid=bow state=4 instance=5 stamp=5", "state", bowState},
		{"CHK-3 an old teleport stores the position stamp", agedBow + bowPosition + "instance=5 stamp=6 teleport=4", "position-stamp", stamp(bow, wire.ChannelPosition, 6)},
		{"CHK-3 an old motion stores server control", agedBow + "UpdateMotion guid=bow instance=5 stamp=5 server_control=6", "server_control-stamp", stamp(bow, wire.ChannelServerControl, 6)},
		{"CHK-3 an old stack size is applied", packedRing + "SetStackSize item=ring stack=3 stamp=2\nSetStackSize item=ring stack=2 stamp=1", "stack", edit(ring, func(o *sim.Object) { o.Stack = 2 })},
		{"SIM-5 a state writes velocity", looseBow + "SetState guid=bow state=0x8 stamp=1", "velocity", edit(bow, func(o *sim.Object) { o.Velocity[0] = 1 })},
		{"SIM-5 an appearance writes velocity", looseBow + "ObjDescEvent guid=bow appearance=1 stamp=1", "velocity", edit(bow, func(o *sim.Object) { o.Velocity[0] = 1 })},
		{"SIM-5 a position writes velocity", looseBow + bowPosition + "stamp=1", "velocity", edit(bow, func(o *sim.Object) { o.Velocity[0] = 1 })},
		{"CHK-4 a pickup writes the state", looseBow + "PickupEvent guid=bow stamp=1", "state", bowState},
		{"CHK-4 a state writes the appearance", looseBow + "SetState guid=bow stamp=1", "appearance", edit(bow, func(o *sim.Object) { o.Appearance = 1 })},
		{"CHK-5 the last life's delete kills", agedBow + "DeleteObject guid=bow instance=4", "known", lose(bow)},
		{"CHK-5 the next life's state is applied", agedBow + "SetState guid=bow state=4 instance=6 stamp=6", "state", bowState},
		{"CHK-5 the last life's create is applied", agedBow + "CreateObject guid=bow state=4 instance=4", "state", bowState},
		{"CHK-5 a state leaks into the next life", "CreateObject guid=bow state=4\nCreateObject guid=bow instance=1", "state", bowState},
		{"CHK-5 a stamp leaks into the next life", agedBow + "CreateObject guid=bow instance=6", "state-stamp", stamp(bow, wire.ChannelState, 5)},
		{"CHK-6 attached and in the world", bowInHand, "cell", edit(bow, func(o *sim.Object) { o.Cell, o.Origin, o.Rotation = 0xA9B4001F, [3]float32{84, 150, 94}, [4]float32{1} })},
		{"CHK-6 the parent lacks the child", bowInHand, "children", children(player)},
		{"CHK-6 the parent keeps a child that left", bowInHand + "\nPickupEvent guid=bow stamp=2", "children", children(player, bow)},
		{"CHK-6 the parent keeps a deleted child", bowInHand + "\nDeleteObject guid=bow", "children", children(player, bow)},
		{"CHK-6 the parent is unknown", "CreateObject guid=bow", "parent", parent(bow, rival)},
		{"CHK-6 a cycle", "CreateObject guid=ring\nCreateObject guid=bow parent=ring:LeftHand\nParentEvent parent=bow child=ring stamp=1", "parent", both(parent(ring, bow), children(bow, ring))},
		{"CHK-13 a list entry makes an object", "ViewContents container=chest items=bow", "known", func(r *sim.Report) { r.Objects = append(r.Objects, sim.Object{GUID: bow}) }},
		{"CHK-16 the player is deleted", "DeleteObject guid=player", "known", lose(player)},
	})
}

func TestFaultsWithMoves(t *testing.T) {
	ringWielded := edit(ring, func(o *sim.Object) { o.Wielder = player })
	ringInChest := edit(ring, func(o *sim.Object) { o.Container = chest })
	checkFaults(t, "", []fault{
		{"CHK-7 the container stays", wornRing, "container", edit(ring, func(o *sim.Object) { o.Container = player })},
		{"CHK-7 no wielder after a wield", wornRing, "wielder", edit(ring, func(o *sim.Object) { o.Wielder = 0 })},
		{"CHK-7 the wielder stays after a drop", wornRing + "PutObjectIn3D item=ring", "wielder", ringWielded},
		{"CHK-7 the location stays", ringPutAway, "location", edit(ring, func(o *sim.Object) { o.Location = leftFinger })},
		{"CHK-7 a released event is lost", packedRing + "PutObjectIn3D item=ring seq=3\nUseDone seq=2", "container", ringInChest},
		{"CHK-8 listed twice", ringPutAway, "lists", list(player, ring, ring)},
		{"CHK-8 listed by two", ringPutAway, "lists", list(chest, ring)},
		{"CHK-8 listed by another", ringPutAway, "lists", both(list(player), list(chest, ring))},
		{"CHK-8 listed after a removal", packedRing + "InventoryRemoveObject item=ring", "lists", list(player, ring)},
		{"CHK-8 listed after destruction", packedRing + "DeleteObject guid=ring", "lists", list(player, ring)},
		{"CHK-9 no entry", wornRing, "equipment", equip()},
		{"CHK-9 two entries", wornRing, "equipment", equip(ring, ring)},
		{"CHK-9 not at the head", wornRing, "head", equip(bow, ring)},
		{"CHK-9 an entry after a put", ringPutAway, "equipment", equip(ring)},
		{"CHK-9 an entry after a drop", wornRing + "PutObjectIn3D item=ring", "equipment", equip(ring)},
		{"CHK-10 a description leaves the wielder", wornRing + packedRing, "container", ringWielded},
		{"CHK-11 a view", packedRing + "ViewContents container=chest items=ring", "container", ringInChest},
		{"CHK-11 a close", openChest + "CloseGroundContainer container=chest", "container", edit(bow, func(o *sim.Object) { o.Container = 0 })},
		{"CHK-11 a refusal", packedRing + "InventoryServerSaveFailed item=ring", "container", ringInChest},
		{"CHK-11 a stack size", packedRing + "SetStackSize item=ring stack=1", "container", ringInChest},
		{"CHK-11 a request", packedRing + "out PutItemInContainer item=ring container=chest", "container", ringInChest},
		{"CHK-11 a property of an owned item", wornRing + "PublicUpdatePropertyInt guid=ring key=Location value=none", "location", edit(ring, func(o *sim.Object) { o.Location = 0 })},
		{"CHK-11 a property of an item in a side pack", "CreateObject guid=pack container=player item_capacity=9\nCreateObject guid=ring container=pack\nPublicUpdatePropertyInstanceId guid=ring key=Container value=chest", "container", ringInChest},
		{"CHK-12 no notice", wornRing, "notices", notices(func([]sim.Notice) []sim.Notice { return nil })},
		{"CHK-12 two notices", wornRing, "notices", notices(func(n []sim.Notice) []sim.Notice { return append(n, n...) })},
		{"CHK-12 the old owner is read late", wornRing, "from", notices(func(n []sim.Notice) []sim.Notice { n[0].From = n[0].To; return n })},
		{"CHK-12 an unknown item has an old owner", "PutObjectIn3D item=ring", "from", notices(func(n []sim.Notice) []sim.Notice { n[0].From.Container = pack; return n })},
		{"CHK-12 another slot", ringPutAway, "to", notices(func(n []sim.Notice) []sim.Notice { n[0].Slot++; return n })},
		{"CHK-12 a notice with no event", packedRing, "notices", func(r *sim.Report) { r.Notices = []sim.Notice{{Item: ring}} }},
	})
}

func TestFaultsWithRequestsAndEvents(t *testing.T) {
	checkFaults(t, "", []fault{
		{"CHK-14 another item's move clears it", ringAsked + "PutObjectIn3D item=bow", "request", request(0)},
		{"CHK-14 UseDone clears it", ringAsked + "UseDone", "request", request(0)},
		{"CHK-14 a message replaces it", ringAsked + "UseDone", "request", request(bow)},
		{"CHK-14 a message makes one", packedRing, "request", request(ring)},
		{"CHK-14 a second is sent", ringAsked + `input {"kind": "drop", "item": "bow"}`, "sent", func(r *sim.Report) {
			r.Sent = []sim.Sent{{Message: wire.New(&wire.DropItem{Item: bow})}}
		}},
		{"CHK-15 an early event moves", packedRing + "PutObjectIn3D item=ring seq=3", "container", edit(ring, func(o *sim.Object) { o.Container = 0 })},
		{"CHK-15 a repeated event lists", "ViewContents container=chest seq=1", "lists", list(chest)},
		{"CHK-15 an early event equips", "WieldObject item=ring location=LeftFinger seq=3", "equipment", equip(ring)},
		{"CHK-15 an early refusal clears", ringAsked + "InventoryServerSaveFailed seq=3", "request", request(0)},
	})
}

func TestFaultsWithTime(t *testing.T) {
	const removed = packedRing + "InventoryRemoveObject item=ring"
	var last sim.Object
	checkFaults(t, "\nwait 26s\nUseDone", []fault{
		{"CHK-16 a deadline passes", removed, "deadline", func(r *sim.Report) {
			if o := r.Object(ring); o != nil {
				last = *o
			} else {
				r.Objects = append(r.Objects, last)
			}
		}},
		{"CHK-8 listed after expiry", removed, "lists", func(r *sim.Report) {
			if r.Object(ring) == nil {
				list(player, ring)(r)
			}
		}},
	})
	checkFaults(t, "\nwait 15s\nUseDone", []fault{
		{"CHK-14 a request times out", ringAsked + "wait 10s\nSound guid=ring", "request", request(0)},
	})
}
