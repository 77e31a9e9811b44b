package root

import (
	"slices"
	"time"
)

// Probes is a set of probes.
type Probes uint64

const maxProbes = 64

var everyProbe = Probes(1)<<len(probes) - 1

// ProbeOf returns the probes of some kinds of message or mistakes. A name that has none adds nothing.
func ProbeOf(names ...string) (set Probes) {
	for _, name := range names {
		set |= probeByName[name]
	}
	return set
}

var probeByName = func() map[string]Probes {
	index := map[string]Probes{}
	for i, p := range probes {
		index[p.name] = 1 << i
	}
	return index
}()

// probe is a short session in which only one thing can go wrong.
type probe struct {
	// name is a kind of message, which comes in order and fresh. With isMistake it is the root that any fault here has.
	name      string
	isMistake bool
	// exact says that only a fault that was guessed to have that root counts, whenever it comes.
	exact bool
	// despite names an earlier probe whose mistake cannot fail this one.
	despite string
	// Otherwise faults during setup, which follows the login, count for nothing. The first line of test is the plainest.
	// A line is an inbound message, or starts with "out " or "input ".
	setup, test []string
}

// A test's lines come at these times, far enough apart for a player to stop and report.
const (
	testBegins = 4 * time.Second
	testGap    = 2 * time.Second
)

const here = " cell=0xA9B40019 origin=84,9,94"

var (
	login = []string{"PlayerCreate guid=player", "CreateObject guid=player behavior=Player state=Gravity cell=0xA9B40019 origin=84,7,94"}
	// scene has an object in each kind of place.
	scene = []string{
		"PlayerDescription items=ring,coins packs=pack equipment=bow:MissileWeapon:0,shirt:ChestWear:8",
		"CreateObject guid=ring container=player valid_locations=LeftFinger",
		"CreateObject guid=coins container=player stack=5 max_stack=100",
		"CreateObject guid=pack container=player item_capacity=24",
		"ViewContents container=pack",
		"CreateObject guid=bow wielder=player location=MissileWeapon valid_locations=MissileWeapon parent=player:LeftHand",
		"CreateObject guid=shirt wielder=player location=ChestWear valid_locations=ChestWear priority=8",
		"CreateObject guid=gem" + here,
		"CreateObject guid=chest item_capacity=24" + here,
		"CreateObject guid=rival type=Creature state=Gravity" + here,
		"CreateObject guid=sword wielder=rival location=MeleeWeapon parent=rival:RightHand",
	}
	objects = []string{"ring", "coins", "pack", "bow", "shirt", "gem", "chest", "rival", "sword", "loot", "door"}
)

func onScene(kind string, test ...string) probe { return probe{name: kind, setup: scene, test: test} }

func (p probe) after(setup ...string) probe {
	p.setup = slices.Concat(p.setup, setup)
	return p
}

func (p probe) unaffectedBy(mistake string) probe {
	p.despite = mistake
	return p
}

func mistake(root string, test ...string) probe {
	return probe{name: root, isMistake: true, setup: scene, test: test}
}

func exactMistake(root string, test ...string) probe {
	p := mistake(root, test...)
	p.exact = true
	return p
}

const (
	startsRunning = `input {"kind": "key", "key": "forward", "down": true}`
	stopsRunning  = `input {"kind": "key", "key": "forward", "down": false}`
)

// probes has the kinds of message first, since a client that gets a plain one wrong fails the harder probes too.
var probes = []probe{
	{name: "CreateObject", test: []string{
		"CreateObject guid=gem" + here,
		"CreateObject guid=ring container=player",
		"CreateObject guid=shirt wielder=player location=ChestWear",
		"CreateObject guid=sword wielder=gem location=MeleeWeapon parent=gem:RightHand" + here,
		"CreateObject guid=gem state=Ethereal stamps=state:1" + here,
		"CreateObject guid=ring container=gem",
	}},
	onScene("UpdateObject", "UpdateObject guid=coins container=player stack=6 max_stack=100 state=Ethereal"),
	onScene("DeleteObject", "DeleteObject guid=gem", "DeleteObject guid=rival", "DeleteObject guid=ring"),
	onScene("UpdatePosition",
		"UpdatePosition guid=gem cell=0xA9B40019 origin=90,9,94 stamp=1 teleport=1",
		"UpdatePosition guid=sword stamp=1"+here,
		"UpdatePosition guid=rival cell=0xA9B40019 origin=86,9,94 stamp=1"),
	onScene("PositionAndMovement", "PositionAndMovement guid=rival cell=0xA9B40019 origin=86,9,94 stamp=1 movement_stamp=1"),
	onScene("UpdateMotion", "UpdateMotion guid=rival forward=Sitting stamp=1"),
	onScene("VectorUpdate", "VectorUpdate guid=rival velocity=0,1,4 stamp=1"),
	onScene("ObjDescEvent", "ObjDescEvent guid=rival appearance=1 stamp=1"),
	onScene("SetState", "SetState guid=gem state=Ethereal stamp=1"),
	onScene("ParentEvent", "ParentEvent parent=rival child=gem location=LeftHand stamp=1", "ParentEvent parent=player child=ring location=RightHand stamp=1"),
	onScene("PickupEvent", "PickupEvent guid=gem stamp=1", "PickupEvent guid=shirt stamp=1", "PickupEvent guid=bow stamp=1"),
	{name: "PlayerDescription", setup: []string{"CreateObject guid=ring container=player"}, test: []string{"PlayerDescription items=ring equipment=bow:MissileWeapon:0"}},
	onScene("PutObjInContainer", "PutObjInContainer item=ring container=pack", "PutObjInContainer item=shirt container=pack"),
	onScene("WieldObject", "WieldObject item=ring location=LeftFinger"),
	onScene("PutObjectIn3D", "PutObjectIn3D item=ring", "PutObjectIn3D item=shirt"),
	onScene("InventoryRemoveObject", "InventoryRemoveObject item=ring", "InventoryRemoveObject item=shirt"),
	onScene("SetStackSize", "SetStackSize item=coins stack=7"),
	onScene("ViewContents", "ViewContents container=chest items=loot", "ViewContents container=chest items=loot,ring").after("CreateObject guid=loot container=chest"),
	onScene("CloseGroundContainer", "CloseGroundContainer container=chest").after("CreateObject guid=loot container=chest", "ViewContents container=chest items=loot"),
	onScene("InventoryServerSaveFailed", "InventoryServerSaveFailed item=ring").after(`input {"kind": "drop", "item": "ring"}`, "out DropItem item=ring"),
	onScene("PublicUpdatePropertyInstanceId",
		"PublicUpdatePropertyInstanceId guid=sword key=Wielder value=none", "PublicUpdatePropertyInstanceId guid=shirt key=Wielder value=none"),
	onScene("PublicUpdatePropertyInt", "PublicUpdatePropertyInt guid=coins key=12 value=7", "PublicUpdatePropertyInt guid=shirt key=Location value=none"),

	exactMistake(MovesOnRequest, "out GetAndWieldItem item=ring location=LeftFinger"),
	exactMistake(MakesStubs, "PutObjInContainer item=loot container=player"),
	exactMistake(EventsOutOfOrder, "PutObjectIn3D item=ring seq=4", "UseDone seq=3"),
	mistake(DropsEarly,
		"SetState guid=door state=Ethereal stamp=1", "CreateObject guid=door"+here,
		"PickupEvent guid=loot stamp=1", "CreateObject guid=loot"+here,
		"CreateObject guid=0x80000100 parent=0x80000101:RightHand", "CreateObject guid=0x80000101"+here),
	mistake(AppliesStale,
		"SetState guid=door state=Ethereal instance=2 stamp=4", "PickupEvent guid=loot stamp=4", "DeleteObject guid=0x80000100 instance=1",
	).after("CreateObject guid=door stamps=state:5,instance:2"+here, "CreateObject guid=loot stamps=position:5"+here, "CreateObject guid=0x80000100 stamps=instance:2"+here),
	mistake(NoWrap,
		"SetState guid=door state=Ethereal stamp=0", "PickupEvent guid=loot stamp=0",
	).after("CreateObject guid=door stamps=state:65535"+here, "CreateObject guid=loot stamps=position:65535"+here),
	exactMistake(ListOrder, "PutObjInContainer item=ring container=player slot=1", "CreateObject guid=loot container=player", "PutObjInContainer item=loot container=player slot=1"),
	exactMistake(EquipmentOrder, "WieldObject item=ring location=LeftFinger", "WieldObject item=shirt location=ChestWear"),

	exactMistake(AppliesEcho, startsRunning, "soon UpdateMotion guid=player forward=RunForward autonomous=true stamp=1"),
	exactMistake(ReportsEarly, startsRunning, stopsRunning),
	exactMistake(MovesUnreported, startsRunning, "soon "+stopsRunning),
	// A turn that the server orders brings no MoveToState, which another mistake would take for a report.
	exactMistake(TurnUnreported, stopsRunning, "UpdateMotion guid=player motion=TurnToHeading heading=90 stamp=1 server_control=1").unaffectedBy(MovesUnreported),
}
