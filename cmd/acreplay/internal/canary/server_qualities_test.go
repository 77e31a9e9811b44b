package canary_test

const (
	healthDescribed = "PrivateUpdateVital key=MaxHealth current=50\n"
	vitaeGiven      = "MagicUpdateEnchantment spell=666 duration=-1 type=Vitae|Multiplicative value=0.95\n"
	minuteOfSpell   = "MagicUpdateEnchantment spell=2 layer=1 duration=60 type=Additive|Beneficial\n"
	// secondLogin leaves the player's CreateObject to the script.
	secondLogin   = "wait 1s\nCharacterLogOff\nPlayerDescription\nPlayerCreate guid=player\n"
	playerCreated = "CreateObject guid=player behavior=Player cell=0xA9B40019 origin=84,7,94 instance=1\n"
)

// serverQualityCanaries are for the rules on what a server says of the player's own state.
var serverQualityCanaries = []canary{
	{"fresh-property-stale", fails, "order", "the counter of a vital starts again", marked(healthDescribed + `
		PrivateUpdateVitalLevel key=Health current=40 stamp=7
		wait 5s
		bad PrivateUpdateVitalLevel key=Health current=45 stamp=0
		good PrivateUpdateVitalLevel key=Health current=45 stamp=9`)},
	{"fresh-property-stale", fails, "order", "a chest's counter starts again, with no new description", marked(`
		CreateObject guid=chest cell=0xA9B40019 origin=82,7,94
		PublicUpdatePropertyBool guid=chest key=Locked value=true stamp=3
		wait 5s
		PublicUpdatePropertyBool guid=chest key=Locked value=false stamp=0
		good CreateObject guid=chest cell=0xA9B40019 origin=82,7,94 instance=1`)},
	{"fresh-property-stale", warns, "order", "item experience is stamped from two items' counters", marked(`
		PrivateUpdatePropertyInt64 key=4 value=900 stamp=5
		wait 5s
		bad PrivateUpdatePropertyInt64 key=4 value=100 stamp=0
		good PrivateUpdatePropertyInt64 key=4 value=100 stamp=6`)},
	{"request-answered", warns, "done", "a cast never ends", marked(`
		out CastUntargetedSpell spell=2
		good UseDone`)},
	{"request-answered", warns, "done", "a purchase brings the sword and no UseDone", marked(swordBought + `
		SetStackSize item=coins stack=350
	` + swordComes + vendorsList + "good UseDone")},
	{"done-awaited", fails, "busy", "one use is answered twice", marked(packedRing + `
		out Use item=ring
		UseDone
		good out Use item=ring
		UseDone`)},
	{"attack-ended", fails, "busy", "a second swing begins before the first is done", marked(`
		CommenceAttack
		good AttackDone
		CommenceAttack
		AttackDone`)},
	{"enchantment-sound", fails, "type", "a spell is neither multiplicative nor additive", marked(`
		bad MagicUpdateEnchantment spell=2 layer=1 duration=600 type=Beneficial
		good MagicUpdateEnchantment spell=2 layer=1 duration=600 type=Additive|Beneficial`)},
	{"enchantment-sound", fails, "layer", "vitae is removed under the layer 1", marked(vitaeGiven + `
		bad MagicRemoveEnchantment spell=666 layer=1
		good MagicRemoveEnchantment spell=666 layer=0`)},
	{"entry-described", fails, "entry", "a skill that the login left out is trained", marked(`
		good PrivateUpdateSkill key=Run training=Untrained
		PrivateUpdateSkillAdvancement key=Run training=Trained stamp=1`)},
	{"enchantment-expires", warns, "enchantments", "the wrong layer of a spell is removed", marked(minuteOfSpell + `
		wait 64s
		bad MagicRemoveEnchantment spell=2 layer=2
		good MagicRemoveEnchantment spell=2 layer=1`)},
	{"enchantment-expires", warns, "enchantments", "a purge of bad spells is taken to remove a good one", marked(minuteOfSpell + `
		wait 60s
		bad MagicPurgeBadEnchantments
		good MagicPurgeEnchantments`)},
	{"update-takes-effect", warns, "early", "the level is sent before the player is created", marked(secondLogin + `
		PrivateUpdatePropertyInt key=Level value=7
	` + playerCreated + "good PrivateUpdatePropertyInt key=Level value=7 stamp=1")},
	{"update-takes-effect", warns, "name", "a sign is renamed and not described again", marked(`
		CreateObject guid=chest name=Cottage cell=0xA9B40019 origin=82,7,94
		wait 5s
		PublicUpdatePropertyString guid=chest key=Name value="Tester's Cottage"
		good UpdateObject guid=chest name="Tester's Cottage" cell=0xA9B40019 origin=82,7,94`)},
}
