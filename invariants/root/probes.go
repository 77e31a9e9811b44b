package root

import (
	"slices"
	"strings"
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

// EarlyProbe returns the probe of whether a kind of message is kept until its object is described.
func EarlyProbe(kind string) Probes { return probesAbout[kind] & probeByName[DropsEarly] }

// StaleProbe returns the probe of whether a kind of message is applied though it is stale.
func StaleProbe(kind string) Probes { return probesAbout[kind] & probeByName[AppliesStale] }

var (
	probeByName = indexProbes(func(p probe) string { return p.name })
	probesAbout = indexProbes(func(p probe) string { return p.about })
)

func indexProbes(key func(probe) string) map[string]Probes {
	index := map[string]Probes{}
	for i, p := range probes {
		index[key(p)] |= 1 << i
	}
	return index
}

// probe is a short session in which only one thing can go wrong.
type probe struct {
	// name is a kind of message, which comes in order and fresh. With isMistake it is the root that the probe can confirm.
	name      string
	isMistake bool
	// about is the kind of message on which the mistake is tried, if each kind has a probe of its own.
	about string
	// despite names an earlier probe whose mistake cannot fail this one.
	despite string
	// setup follows the login. A line is an inbound message, or starts with "out " or "input ".
	setup, test []string
	// control, if it is not nil, takes the place of test in a second session, and gives the mistake no chance.
	// The mistake is confirmed if the client ends the two otherwise. So no other mistake can be taken for it.
	control []string
	// otherStamps says that the two sessions end with different stamps.
	otherStamps bool
}

// A test's lines come at these times, far enough apart for a player to stop and report. A line
// that starts with "soon " comes sooner, and one that starts with "and " comes with the line before it.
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

// mistake returns a probe that confirms a root if the judge guesses at that very root.
func mistake(root string, test ...string) probe {
	return probe{name: root, isMistake: true, setup: scene, test: test}
}

// updates holds each kind of message that has a stamp. In a line, @ stands for the stamp.
var updates = []string{
	"SetState guid=door state=Ethereal stamp=@",
	"PickupEvent guid=door stamp=@",
	"ParentEvent parent=rival child=door location=LeftHand stamp=@",
	"UpdatePosition guid=door cell=0xA9B40019 origin=86,9,94 stamp=@",
	"PositionAndMovement guid=door cell=0xA9B40019 origin=86,9,94 stamp=@ movement_stamp=@",
	"UpdateMotion guid=door forward=WalkForward stamp=@",
	"VectorUpdate guid=door velocity=0,1,4 stamp=@",
	"ObjDescEvent guid=door appearance=1 stamp=@",
}

// doorAt describes the subject of the updates, with one value for the stamps that they test.
func doorAt(stamp string) string {
	return stamped("CreateObject guid=door type=Creature state=Gravity stamps=position:@,movement:@,state:@,vector:@,objdesc:@"+here, stamp)
}

func stamped(line, stamp string) string { return strings.ReplaceAll(line, "@", stamp) }

// controlled returns a probe with a control. The messages of each session come in one frame, so that bodies move alike in both.
func controlled(root, about string, test, control []string) probe {
	inOneFrame := func(lines []string) []string {
		joined := slices.Clone(lines)
		for i := 1; i < len(joined); i++ {
			joined[i] = "and " + joined[i]
		}
		return joined
	}
	return probe{name: root, isMistake: true, about: about, setup: scene, test: inOneFrame(test), control: inOneFrame(control)}
}

func kindOf(line string) string { return strings.Fields(line)[0] }

// early has a message overtake the description that it needs.
func early(message, description string) probe {
	return controlled(DropsEarly, kindOf(message), []string{message, description}, []string{description, message})
}

// stale has a message that is older than its object's description.
func stale(message, description string) probe {
	return controlled(AppliesStale, kindOf(message), []string{description, message}, []string{description})
}

// orderProbes returns those of the mistakes in telling when a message counts.
func orderProbes() []probe {
	const laterDoor = "CreateObject guid=door stamps=instance:2" + here
	all := []probe{
		early("DeleteObject guid=door", doorAt("0")),
		early("CreateObject guid=loot parent=door:RightHand", doorAt("0")),
		stale("DeleteObject guid=door instance=1", laterDoor),
		stale("CreateObject guid=door state=Ethereal stamps=instance:1"+here, laterDoor),
	}
	wrapping, ordinary := []string{doorAt("65535")}, []string{doorAt("5")}
	for i, update := range updates {
		all = append(all, early(stamped(update, "1"), doorAt("0")), stale(stamped(update, "4"), doorAt("5")))
		if i < 2 { // the others would undo these
			wrapping, ordinary = append(wrapping, stamped(update, "0")), append(ordinary, stamped(update, "6"))
		}
	}
	wrap := controlled(NoWrap, "", wrapping, ordinary)
	wrap.otherStamps = true
	return append(all, wrap)
}

const (
	startsRunning = `input {"kind": "key", "key": "forward", "down": true}`
	stopsRunning  = `input {"kind": "key", "key": "forward", "down": false}`
)

// probes has the kinds of message first, since a client that gets a plain one wrong fails the harder probes too.
var probes = slices.Concat(kindProbes, magicProbes, orderProbes(), mistakeProbes)

var kindProbes = []probe{
	{name: "CreateObject", test: []string{
		"CreateObject guid=gem" + here,
		"CreateObject guid=ring container=player",
		"CreateObject guid=shirt wielder=player location=ChestWear",
		"CreateObject guid=sword wielder=gem location=MeleeWeapon parent=gem:RightHand" + here,
		"CreateObject guid=gem state=Ethereal stamps=state:1" + here,
		"CreateObject guid=ring container=gem",
	}},
	onScene("UpdateObject", "UpdateObject guid=coins container=player stack=6 max_stack=100 state=Ethereal", "UpdateObject guid=ring container=pack"),
	onScene("DeleteObject", "DeleteObject guid=gem", "DeleteObject guid=rival", "DeleteObject guid=ring"),
	onScene("UpdatePosition",
		"UpdatePosition guid=gem cell=0xA9B40019 origin=90,9,94 stamp=1 teleport=1",
		"UpdatePosition guid=sword stamp=1"+here,
		"UpdatePosition guid=rival cell=0xA9B40019 origin=86,9,94 stamp=1",
		"UpdatePosition guid=player cell=0xA9B40019 origin=90,7,94 stamp=1 teleport=1"),
	onScene("PositionAndMovement", "PositionAndMovement guid=rival cell=0xA9B40019 origin=86,9,94 stamp=1 movement_stamp=1"),
	onScene("UpdateMotion", "UpdateMotion guid=rival forward=Sitting stamp=1", "UpdateMotion guid=player motion=TurnToHeading heading=90 stamp=1 server_control=1", "UpdateMotion guid=rival forward=WalkForward stamp=2"),
	onScene("VectorUpdate", "VectorUpdate guid=rival velocity=0,1,4 stamp=1"),
	onScene("ObjDescEvent", "ObjDescEvent guid=rival appearance=1 stamp=1"),
	onScene("SetState", "SetState guid=gem state=Ethereal stamp=1", "SetState guid=chest state=ReportCollisions stamp=1", "SetState guid=player state=Gravity|Hidden stamp=1"),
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
}

// onEnchanted returns the probe of a magic event, for a player with one spell in its book and a harmful one on it.
func onEnchanted(test string) probe {
	return probe{name: kindOf(test), test: []string{test}, setup: []string{
		"PlayerDescription", "MagicUpdateSpell spell=1", "MagicUpdateEnchantment spell=3 layer=1 duration=60 type=0x8000",
	}}
}

var magicProbes = []probe{
	onEnchanted("MagicUpdateSpell spell=2"),
	onEnchanted("MagicRemoveSpell spell=1"),
	onEnchanted("MagicUpdateEnchantment spell=1 layer=1 category=1 duration=60 type=0x8000"),
	onEnchanted("MagicUpdateMultipleEnchantments enchantments.0.spell=1 enchantments.0.category=1 enchantments.0.duration=60 enchantments.0.type=0x8000"),
	onEnchanted("MagicRemoveEnchantment spell=3 layer=1"),
	onEnchanted("MagicRemoveMultipleEnchantments spells.0.spell=3 spells.0.layer=1"),
	onEnchanted("MagicDispelEnchantment spell=3 layer=1"),
	onEnchanted("MagicDispelMultipleEnchantments spells.0.spell=3 spells.0.layer=1"),
	onEnchanted("MagicPurgeEnchantments"),
	onEnchanted("MagicPurgeBadEnchantments"),
}

var mistakeProbes = []probe{
	mistake(MovesOnRequest, "out GetAndWieldItem item=ring location=LeftFinger"),
	mistake(MakesStubs, "PutObjInContainer item=loot container=player"),
	mistake(EventsOutOfOrder, "PutObjectIn3D item=ring seq=4", "UseDone seq=3"),
	mistake(ListOrder, "PutObjInContainer item=ring container=player slot=1", "CreateObject guid=loot container=player", "PutObjInContainer item=loot container=player slot=1"),
	mistake(EquipmentOrder, "WieldObject item=ring location=LeftFinger", "WieldObject item=shirt location=ChestWear"),

	mistake(AppliesEcho, startsRunning, "soon UpdateMotion guid=player forward=RunForward autonomous=true stamp=1"),
	mistake(ReportsEarly, startsRunning, stopsRunning),
	mistake(MovesUnreported, startsRunning, "soon "+stopsRunning),
	// A turn that the server orders brings no MoveToState, which another mistake would take for a report.
	mistake(TurnUnreported, stopsRunning, "UpdateMotion guid=player motion=TurnToHeading heading=90 stamp=1 server_control=1").unaffectedBy(MovesUnreported),
}
