package canary_test

import (
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
)

const (
	levelSeven  = "PrivateUpdatePropertyInt key=25 value=7 stamp=5\n"
	castSpell   = "MagicUpdateEnchantment spell=1 layer=1 category=1 power=50 duration=60 type=0x8000\n"
	equalSpell  = "MagicUpdateEnchantment spell=2 layer=1 category=1 power=50 duration=60 type=0x8000\n"
	itemSpell   = "MagicUpdateEnchantment spell=3 layer=1 category=2 power=50 duration=-1 type=0x8000\n"
	lockedChest = "CreateObject guid=chest behavior=Stuck item_capacity=9 cell=0xA9B40019 origin=84,8,94\n"
	plainChest  = "CreateObject guid=chest behavior=Openable|Stuck item_capacity=9 cell=0xA9B40019 origin=84,8,94\n"
	chestInUse  = plainChest + "out Use item=chest\nViewContents container=chest\n"
)

func holds(part quality.Part, entries ...quality.Entry) func(*sim.Report) {
	return func(r *sim.Report) { r.Qualities[part] = entries }
}

func single(part quality.Part, n int64) func(*sim.Report) {
	return func(r *sim.Report) { r.Qualities.SetNumber(part, n) }
}

// ownCanaries are for the rules on the player's own state.
var ownCanaries = []canary{
	{"quality-applied", fails, "ints", "an equal stamp is dropped",
		fromLastLine(levelSeven+"PrivateUpdatePropertyInt key=25 value=8 stamp=5", holds(quality.Ints, quality.Entry{Key: 25, Number: 7}))},
	{"quality-applied", fails, "ints", "a remove is ignored",
		fromLastLine(levelSeven+"PrivateRemovePropertyInt key=25 stamp=6", holds(quality.Ints, quality.Entry{Key: 25, Number: 7}))},
	{"quality-applied", fails, "ints", "a description keeps an old entry", fromLastLine(levelSeven+"PlayerDescription", holds(quality.Ints, quality.Entry{Key: 25, Number: 7}))},
	{"quality-applied", fails, "bools", "two types share a counter", fromLastLine(levelSeven+"PrivateUpdatePropertyBool key=25 value=true stamp=0", holds(quality.Bools))},
	{"quality-applied", fails, "int64s", "a value is cut to 32 bits",
		fromLastLine("PrivateUpdatePropertyInt64 key=1 value=4294967301", holds(quality.Int64s, quality.Entry{Key: 1, Number: 5}))},
	{"quality-applied", fails, "attributes", "ranks replace the starting value",
		fromLastLine("PrivateUpdateAttribute key=1 start=50 ranks=1\nPrivateUpdateAttributeLevel key=1 ranks=5", holds(quality.Attributes, quality.Entry{Key: 1, Number: 5}))},
	{"quality-applied", fails, "vitals", "a vital is kept under its odd id", fromLastLine("PrivateUpdateVital key=1 current=9", holds(quality.Vitals, quality.Entry{Key: 1, Number: 9}))},
	{"quality-stamps", fails, "any", "an older update is applied", planted("no-property-stamps", levelSeven+"PrivateUpdatePropertyInt key=25 value=6 stamp=4")},
	{"magic-applied", fails, "spells", "a forgotten spell stays", fromLastLine("MagicUpdateSpell spell=1\nMagicRemoveSpell spell=1", holds(quality.Spells, quality.Entry{Key: 1}))},
	{"magic-applied", fails, "enchantments", "a dispel is ignored", planted("dispel-ignored", castSpell+"MagicDispelEnchantment spell=1 layer=1")},
	{"magic-applied", fails, "enchantments", "a purge takes an item's spell", planted("purge-clears-all", itemSpell+"MagicPurgeEnchantments")},
	{"magic-applied", fails, "vitae", "a purge takes vitae",
		planted("purge-clears-all", "MagicUpdateEnchantment spell=666 duration=-1 type=0x804000 value=0.95\nMagicPurgeEnchantments")},
	{"magic-applied", fails, "ends", "the start's offset is left out",
		fromLastLine("MagicUpdateEnchantment spell=1 layer=1 start=-30 duration=60 type=0x8000", func(r *sim.Report) { r.Qualities[quality.Enchantments][0].Real += 30 })},
	{"strongest-in-force", fails, "in_force", "the older of two equal spells counts", planted("first-cast-wins", castSpell+equalSpell)},
	{"description-updated", fails, "openable", "an unlocked chest stays locked", planted("stays-locked", lockedChest+"PublicUpdatePropertyBool guid=chest key=3 value=false")},
	{"description-updated", fails, "structure", "a tool does not wear out",
		fromLastLine(packedRing+"PublicUpdatePropertyInt guid=ring key=92 value=4", edit(ring, func(o *sim.Object) { o.Structure = 0 }))},
	{"property-moves-nothing", fails, "place", "the player goes to its corpse",
		planted("property-moves-player", "PrivateUpdatePosition key=14 cell=0xA9B40021 origin=110,7,94 rotation=1,0,0,0")},
	{"ground-container", fails, "ground", "a locked chest is opened", beforeTail(lockedChest+"out Use item=chest", "UseDone", single(quality.Ground, int64(chest)))},
	{"ground-container", fails, "ground", "a View opens nothing", beforeTail(chestInUse, "UseDone", single(quality.Ground, 0))},
	{"ground-container", fails, "ground", "a Close is ignored", fromLastLine(chestInUse+"UseDone\nCloseGroundContainer container=chest", single(quality.Ground, int64(chest)))},
	{"combat-mode", fails, "combat_mode", "the client waits for an echo",
		beforeTail("out ChangeCombatMode mode=Melee", "UpdateMotion guid=player stance=HandCombat stamp=1\nPrivateUpdatePropertyInt key=CombatMode value=Melee", single(quality.CombatMode, 1))},
	{"combat-mode", fails, "combat_mode", "the server's change is ignored", fromLastLine("PrivateUpdatePropertyInt key=CombatMode value=Magic", single(quality.CombatMode, 1))},
	{"busy-count", fails, "busy", "the first answer ends two casts",
		beforeTail("out CastUntargetedSpell spell=1\nout CastUntargetedSpell spell=1\nUseDone", "UseDone", single(quality.Busy, 0))},
}
