package canary_test

import (
	"testing"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// settled ends a script well after its last message of any consequence.
	settled  = "\nwait 3s\nUseDone"
	heldBow  = "CreateObject guid=bow wielder=player location=MissileWeapon valid_locations=MissileWeapon parent=player:LeftHand\n"
	dropRing = `input {"kind": "drop", "item": "ring"}` + "\nwait 200ms\nInventoryServerSaveFailed item=ring"
	launcher = "CreateObject guid=bow valid_locations=MissileWeapon combat_use=Missile ammo_type=1 "
)

// quietCanaries are for the rules that hold once all is quiet, and those on a log or a client as a whole.
var quietCanaries = []canary{
	{"matches-server", fails, "state", "an early state is thrown away", planted("drops-early-messages", `
		SetState guid=ring state=0x404 stamp=1
		CreateObject guid=ring
		truth {"guid": "ring", "state": 1028}`).toldAsDifference()},
	{"matches-server", fails, "place", "an early pickup is thrown away", planted("drops-early-messages", `
		PickupEvent guid=ring stamp=1
		CreateObject guid=ring cell=0xA9B4001F origin=84,150,94
		truth {"guid": "ring", "in_world": false}`).toldAsDifference()},
	{"matches-server", fails, "known", "a deleted object stays", planted("stamp-no-wrap", `
		CreateObject guid=ring instance=65535 cell=0xA9B4001F origin=84,150,94
		CreateObject guid=ring
		DeleteObject guid=ring
		truth {"guid": "ring", "known": false}`).toldAsDifference()},
	{"lists-agree", fails, "known", "an entry is unknown", fromLastLine(settled, list(player, ring))},
	{"lists-agree", fails, "container", "an entry has another container", fromLastLine(looseBow+settled, list(player, bow))},
	{"lists-agree", fails, "lists", "an entry comes twice", fromLastLine(packedRing+settled, list(player, ring, ring))},
	{"lists-agree", fails, "packs", "a pack is among the items", fromLastLine("CreateObject guid=pack container=player item_capacity=9"+settled, list(player, pack))},
	{"lists-agree", fails, "unlisted", "an item is not listed", fromLastLine(packedRing+settled, list(player))},
	{"equipment-agrees", fails, "known", "an entry is unknown", fromLastLine(settled, equip(ring))},
	{"equipment-agrees", fails, "wielder", "an entry is not wielded", fromLastLine(packedRing+settled, equip(ring))},
	{"equipment-agrees", fails, "location", "an entry has another location",
		fromLastLine(wornRing+settled, func(r *sim.Report) { r.Equipment[0].Location = wire.Shield })},
	{"equipment-agrees", fails, "equipment", "an entry is missing", fromLastLine(wornRing+settled, equip())},
	{"items-in-place", fails, "parent", "a hand item hangs on nobody", fromLastLine(heldBow+settled, both(parent(bow, 0), children(player))).toldAsDifference()},
	{"items-in-place", fails, "parent", "a packed item is attached",
		fromLastLine(packedRing+settled, both(parent(ring, player), children(player, ring))).toldAsDifference()},
	{"items-in-place", fails, "cell", "a packed item is in the world", fromLastLine(packedRing+settled, edit(ring, putInWorld)).toldAsDifference()},
	{"nothing-pending", warns, "request", "a refusal of another guid is ignored", fromLastLine(ringAsked+"InventoryServerSaveFailed item=bow", request(ring))},
	{"nothing-pending", warns, "events", "an event is held", fromLastLine(settled, func(r *sim.Report) { r.HeldEvents = 1 })},
	{"nothing-pending", warns, "placeholders", "a placeholder stays", fromLastLine(settled, func(r *sim.Report) { r.Placeholders = 1 })},
	{"stack-totals", fails, "stack", "a stack counts twice", beforeTail("CreateObject guid=coins container=player class=273 stack=5 max_stack=100",
		`truth {"guid": "coins", "stack": 5, "container": "player", "wielder": 0, "location": 0}`,
		edit(coins, func(o *sim.Object) { o.Stack *= 2 })).toldAsDifference()},
	{"combat-ready", fails, "ammunition", "wielded arrows are no ammunition", beforeTail("CreateObject guid=arrows wielder=player location=Ammunition valid_locations=Ammunition stack=5 max_stack=100",
		`truth {"guid": "arrows", "container": 0, "wielder": "player", "location": 8388608}`,
		func(r *sim.Report) { r.Ammunition = 0 })},
	{"combat-ready", fails, "mode", "a bow gives melee mode", inArena(launcher+`wielder=player location=MissileWeapon parent=player:LeftHand
		truth {"guid": "bow", "container": 0, "wielder": "player", "location": 4194304}`,
		simtest.Resend(func(m *wire.ChangeCombatMode) bool { m.Mode = wire.ModeMelee; return true }))},
	{"combat-ready", fails, "use", "a double click wields nothing", clients(simtest.Login+launcher+`container=player
		truth {"guid": "bow", "container": "player", "wielder": 0, "location": 0}`,
		func(_ *testing.T, c *simtest.Client) { c.Rewrite = simtest.Ignore(sim.InputUse) })},
	{"expected-state", fails, "state", "an early state is thrown away", planted("drops-early-messages", `
		SetState guid=ring state=0x404 stamp=1
		CreateObject guid=ring
		expect {"guid": "ring", "state": 1028}`)},
	{"order-independent", fails, "state", "a state that overtakes its description is thrown away", planted("drops-early-messages", `
		SetState guid=ring state=4 stamp=1
		late 160ms CreateObject guid=ring cell=0xA9B4001F origin=84,150,94`).toldAsDifference()},
	{"differs-from-core", fails, "state", "a state is ignored",
		beforeTail(looseBow+"SetState guid=bow state=4 stamp=1", settled, edit(bow, func(o *sim.Object) { o.State = 0 })).foreignOnly()},
	{"sent-as-due", fails, "missing", "a drop is never asked for", inArena(packedRing+dropRing,
		simtest.Resend(func(*wire.DropItem) bool { return false })).foreignOnly()},
	{"sent-as-due", fails, "item", "a drop names another item", inArena(packedRing+dropRing,
		simtest.Resend(func(m *wire.DropItem) bool { m.Item = bow; return true })).foreignOnly()},
	{"list-order", warns, "order", "an item is appended where its slot was named",
		fromLastLine(packedRing+looseBow+"PickupEvent guid=bow stamp=1\nPutObjInContainer item=bow container=player slot=0", list(player, ring, bow)).foreignOnly()},
	{"next-login", warns, "lost", "an item is gone at the next login", reported("ghost-item")},
	{"race", informs, "stack", "a stack size overtakes its description", marked(`
		good CreateObject guid=coins container=player stack=5 max_stack=100
		bad SetStackSize item=coins stack=3
		bad late 160ms CreateObject guid=coins container=player stack=5 max_stack=100
		good UseDone
		good late 80ms SetStackSize item=coins stack=3`)},
	{"damaged-log", warns, "1", "a DeleteObject is cut short", marked(looseBow + `
		bad 47f700000100
		good 47f700000100008000000000`)},
	{"client-failed", fails, "panic", "it panics", fromLastLine(packedRing, func(*sim.Report) { panic("out of mana") })},
	{"unparsed", fails, "message", "it cannot read a state", inArena("SetState guid=rival state=Gravity stamp=1", func(step *sim.Step, r *sim.Report) {
		if step.Kind == sim.StepIn {
			r.Unparsed = []sim.Message{step.Message}
		}
	})},
}
