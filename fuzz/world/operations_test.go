package world

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Operation is one row of SRV-4 to SRV-7: how to bring it about, and a pattern for its messages as Words gives them.
type Operation struct {
	Name    string
	retail  bool
	do      func(stage)
	Pattern string
}

// The building blocks of SRV-3.
const (
	burden = "Burden "
	reach  = "(Walk )?Position Motion "
	stoop  = "Position Motion "
	rise   = "Sound Motion "
	put    = "Container Contain "
	on     = "ObjDesc Wielder=0 Location=0 Wield Sound "
	off    = "ObjDesc Wielder=0 Location=0 Pickup Sound "
	stance = "Motion Mode "
	reload = "Motion Motion Parent "
	land   = "Create Position State "
	loose  = "Turn Motion Sound Create Int134 Script Pickup "
	hit    = "(Hit Health|Evaded) "
)

var ring, apple = itemClasses[14], itemClasses[15]

// Operations lists what the server does when asked, and unasked.
var Operations = []Operation{
	{"pick up", false, func(s stage) { s.put(s.lying(&sword), s.player) }, reach + put + burden + rise + "Pickup "},
	{"pick up coins", false, func(s stage) { s.put(s.lying(&coin), s.player) }, reach + put + burden + "Coins " + rise + "Pickup "},
	{"pick up a pack", false, func(s stage) {
		k := s.lying(&pack)
		s.within(k, &sword)
		s.put(k, s.player)
	}, reach + put + burden + "View Create " + rise + "Pickup "},
	{"take from a chest", false, func(s stage) { s.put(s.within(s.opened(), &sword), s.player) }, reach + put + burden + rise},
	{"put a wielded item in a chest", false, func(s stage) { s.put(s.held(s.player, &sword), s.opened()) }, reach + off + burden + put + burden + rise},
	{"move between packs", false, func(s stage) { s.put(s.carried(&sword), s.carried(&pack)) }, put},
	{"drop", false, func(s stage) { s.drops(s.carried(&sword)) }, stoop + "Container=0 " + burden + land + "Container=0 In3D Position " + rise},
	{"drop a wielded item", false, func(s stage) { s.drops(s.held(s.player, &sword)) }, stoop + off + burden + land + "Container=0 In3D Position " + rise},
	{"wield", false, func(s stage) { s.wields(s.carried(&sword), wire.MeleeWeapon) }, "Parent " + on},
	{"wear", false, func(s stage) { s.wields(s.carried(ring), 0x40000) }, on},
	{"wield in combat", false, func(s stage) { s.mode = wire.ModeMelee; s.wields(s.carried(&sword), wire.MeleeWeapon) }, "Parent " + on + stance},
	{"wield from the ground", false, func(s stage) { s.wields(s.lying(&sword), wire.MeleeWeapon) }, reach + "Parent " + on + burden + rise + "Pickup Parent "},
	{"change hands", false, func(s stage) { s.wields(s.held(s.player, &sword), wire.Shield) }, "Location Wield Parent Sound "},
	{"change fingers", false, func(s stage) { s.wields(s.held(s.player, ring), 0x40000) }, "Location Wield "},
	{"unwield", false, func(s stage) { s.put(s.held(s.player, &sword), s.player) }, off + put},
	{"unwield in combat", false, func(s stage) { s.mode = wire.ModeMelee; s.put(s.held(s.player, &sword), s.player) }, stance + off + put},
	{"unwield nocked arrows", false, func(s stage) { s.mode = wire.ModeMissile; s.put(s.armed(), s.player) }, stance + off + put},
	{"split", false, func(s stage) { s.splits(s.carried(&arrow)) }, "Create Contain Stack "},
	{"split from the ground", false, func(s stage) { s.splits(s.lying(&arrow)) }, reach + "Create Contain Stack " + burden + rise},
	{"split to the ground", false, func(s stage) { s.ask(&wire.StackableSplitTo3D{Item: s.carried(&arrow).guid, Amount: 1}) }, stoop + "Stack " + burden + land + rise},
	{"split to wield", false, stage.splitsToWield, "Stack " + on + "Create "},
	{"merge all", false, func(s stage) { s.merges(s.carried(&arrow), &arrow, 5) }, "Remove Stack "},
	{"merge all that is wielded", false, func(s stage) { s.merges(s.held(s.player, &arrow), &arrow, 5) }, "Remove " + off + "Stack "},
	{"merge a part", false, func(s stage) { s.merges(s.carried(&arrow), &arrow, 2) }, "Stack Stack "},
	{"merge from the ground", false, func(s stage) { s.merges(s.lying(&arrow), &arrow, 5) }, reach + "Remove Stack Create " + burden + rise + "Delete "},
	{"give to a player", false, func(s stage) { s.gives(s.carried(&sword), &adventurer, 1) }, "Walk Remove " + burden + "Contain Line Delete Sound "},
	{"give a wielded item", false, func(s stage) { s.gives(s.held(s.player, &sword), &adventurer, 1) }, "Walk " + off + burden + "Contain Line Delete Sound "},
	{"give to a merchant", false, func(s stage) { s.gives(s.carried(&sword), &merchant, 1) }, "Walk Remove " + burden + "Contain Line Sound "},
	{"give a part", false, func(s stage) { s.gives(s.carried(&arrow), &merchant, 2) }, "Walk Stack " + burden + "Line Sound "},
	{"receive", false, func(s stage) { s.within(s.lying(&adventurer), &sword); s.Happen(Gift, 0) }, "Create Contain " + burden + "Line "},
	{"receive a pack", false, func(s stage) { s.within(s.within(s.lying(&adventurer), &pack), &sword); s.Happen(Gift, 0) }, "Create View Create Contain " + burden + "Line "},
	{"eat one", false, func(s stage) { s.uses(s.carried(apple)) }, "Stack " + burden + "UseDone "},
	{"eat the last", false, func(s stage) { s.uses(single(s.carried(apple))) }, "Remove " + burden + "UseDone "},
	{"open a chest", false, func(s stage) {
		c := s.lying(&chest)
		s.within(s.within(c, &pack), &sword)
		s.uses(c)
	}, "Walk Motion View View Create Create UseDone "},
	{"open another", false, func(s stage) { s.opened(); s.uses(s.lying(&chest)) }, "Motion Close Walk Motion View UseDone "},
	{"open a corpse", false, func(s stage) { s.uses(s.within(s.lying(&corpse), &sword).container) }, "Walk View Create UseDone "},
	{"close by use", false, func(s stage) { s.uses(s.opened()) }, "Motion Close UseDone "},
	{"close by looking away", false, func(s stage) { s.ask(&wire.NoLongerViewingContents{Container: s.opened().guid}) }, "Motion Close "},
	{"enter missile mode", false, func(s stage) { s.armed(); s.ask(&wire.ChangeCombatMode{Mode: wire.ModeMissile}) }, stance + reload},
	{"leave missile mode", false, func(s stage) { s.armed(); s.ask(&wire.ChangeCombatMode{Mode: wire.ModePeace}) }, stance + "Pickup "},
	{"shoot", false, func(s stage) { s.armed(); s.attacks(wire.ModeMissile) }, loose + "Stack " + burden + reload + "Delete " + hit},
	{"shoot the last", false, func(s stage) { single(s.armed()); s.attacks(wire.ModeMissile) }, loose + off + "Delete " + burden + "Delete Text " + stance + "AttackDone:36 "},
	{"swing", false, func(s stage) { s.attacks(wire.ModeMelee) }, "(Turn|Walk) Motion " + hit},
	{"swing again", false, func(s stage) {
		s.fight = fight{target: s.lying(&drudge), swings: 1}
		s.fightOn()
	}, "AttackDone:0 Motion Commence " + hit},
	{"attack in peace", false, func(s stage) { s.attacks(wire.ModePeace) }, "AttackDone:36 "},
	{"tinker", false, func(s stage) { s.carried(&sword); s.Happen(Tinkering, 0) }, "Update "},
	{"tinker a wielded item", false, func(s stage) { s.held(s.player, &sword); s.Happen(Tinkering, 0) }, "Update ObjDesc "},
	{"ask for a description", false, func(s stage) { s.ask(&wire.ForceObjectDescSend{Object: s.lying(&drudge).guid}) }, "ObjDesc "},

	{"another wields", false, func(s stage) { s.lying(&drudge); s.Happen(OthersWield, 0) }, "Sound Parent ObjDesc Create "},
	{"another unwields", false, func(s stage) { s.held(s.lying(&drudge), &sword); s.Happen(OthersWield, 0) }, "Sound ObjDesc Delete "},
	{"another picks up", false, func(s stage) { s.lying(&drudge); s.lying(&sword); s.Happen(OthersLoot, 0) }, "Motion Pickup " + rise},
	{"another drops a weapon", false, func(s stage) { s.held(s.lying(&drudge), &sword); s.Happen(OthersLoot, 0) }, "Motion ObjDesc " + land + "Position " + rise},
	{"a creature dies", false, func(s stage) { s.held(s.lying(&drudge), &sword); s.Happen(Death, 0) }, "Motion Create Delete Delete "},
	{"an archer at peace dies", false, func(s stage) {
		q := s.lying(&drudge)
		s.held(q, &bow)
		s.held(q, &arrow)
		s.Happen(Death, 0)
	}, "Motion Create Delete Delete Delete "},
	{"a player logs in again", false, func(s stage) { s.lying(&adventurer); s.Happen(Relogin, 0) }, "Delete Create (Turn )?"},
	{"a player logs out", false, func(s stage) { s.held(s.lying(&adventurer), &sword); s.Happen(Death, 0) }, "Delete Delete "},
	{"an item decays", false, func(s stage) { s.lying(&sword); s.Happen(Decay, 0) }, "Delete "},
	{"a return after 25 s", false, func(s stage) {
		s.held(s.lying(&drudge), &sword)
		s.Happen(Absence, 0)
		s.Happen(OthersMove, 26*time.Second)
	}, "Create Create (Turn )?"},
	{"teleport", false, func(s stage) { s.Happen(Teleport, 0) }, "Teleport Position State Position (Create (Turn )?)+State "},

	{"a chest that is not open", false, func(s stage) {
		s.ask(&wire.PutItemInContainer{Item: s.carried(&sword).guid, Container: s.lying(&chest).guid})
	}, "Text Fail:0 "},
	{"a closed container", false, func(s stage) { s.put(s.within(s.lying(&chest), &sword), s.player) }, "Fail:3ee "},
	{"a slot in use", false, func(s stage) { s.held(s.player, &bow); s.wields(s.carried(&sword), wire.MeleeWeapon) }, "Fail:3f3 "},
	{"a wrong slot", false, func(s stage) { s.wields(s.carried(ring), wire.Shield) }, "Error:3f0 Fail:0 "},
	{"another's item", false, func(s stage) { s.put(s.held(s.lying(&drudge), &sword), s.player) }, "Error:29 Fail:0 "},
	{"different stacks", false, func(s stage) { s.merges(s.carried(&arrow), &coin, 1) }, "Fail:427 (Coins )?"},
	{"too busy", false, func(s stage) { s.fail(1, errorTooBusy) }, "Error:1d Fail:0 "},
	{"cancelled", false, func(s stage) { s.fail(1, errorCancelled) }, "Fail:36 "},
	{"attuned", false, func(s stage) { s.fail(1, errorAttuned) }, "Fail:426 "},
	{"a pick-up into a full pack", false, func(s stage) { s.put(s.lying(&sword), s.full()) }, "Text Fail:0 Pickup Delete Create "},
	{"a wielded item into a full pack", false, func(s stage) { s.put(s.held(s.player, &sword), s.full()) }, off + "Text Fail:0 "},
	{"a put into a corpse", false, func(s stage) { s.open = s.lying(&corpse); s.put(s.carried(&sword), s.open) }, "Text Fail:0 "},
	{"a wield from the ground in combat", false, func(s stage) { s.mode = wire.ModeMelee; s.wields(s.lying(&sword), wire.MeleeWeapon) }, "Text Fail:0 "},
	{"a refused split to wield", false, func(s stage) { s.held(s.player, &arrow); s.splitsToWield() }, "Stack Fail:3f3 " + burden + "Stack "},

	{"retail wield", true, func(s stage) { s.wields(s.carried(&sword), wire.MeleeWeapon) }, "Wield Container=0 Wielder Location Parent "},
	{"retail wear", true, func(s stage) { s.wields(s.carried(ring), 0x40000) }, "Wield Container=0 Wielder Location ObjDesc "},
	{"retail unwield", true, func(s stage) { s.put(s.held(s.player, &sword), s.player) }, off + put},
	{"retail pick up", true, func(s stage) { s.put(s.lying(&sword), s.player) }, reach + "Pickup Contain Container " + burden + rise},
	{"retail move", true, func(s stage) { s.put(s.carried(&sword), s.carried(&pack)) }, "Contain Container "},
	{"retail drop", true, func(s stage) { s.drops(s.carried(&sword)) }, stoop + "Container=0 In3D Container=0 Position " + rise},
	{"retail drop of a wielded item", true, func(s stage) { s.drops(s.held(s.player, &sword)) }, stoop + "ObjDesc Wielder=0 Location=0 In3D Container=0 Position " + rise},
	{"retail gift to a merchant", true, func(s stage) { s.gives(s.carried(&sword), &merchant, 1) }, "Walk Contain Remove "},
	{"retail merge", true, func(s stage) { s.merges(s.carried(&arrow), &arrow, 5) }, "Stack Remove "},
	{"retail purchase", true, func(s stage) { s.carried(&coin); s.Happen(Purchase, 0) }, "Contain Create Stack Coins "},
	{"retail's last shot", true, func(s stage) { single(s.armed()); s.attacks(wire.ModeMissile) }, loose + "Remove Delete Text " + stance + "AttackDone:36 "},

	// EXC-4 and EXC-5.
	{"buy", false, func(s stage) { s.buys() }, "Stack Create Contain " + burden + "Coins Sound VendorInfoEvent UseDone "},
	{"retail buy", true, func(s stage) { s.buys() }, "VendorInfoEvent Stack Contain UseDone Create Coins "},
	{"buy with no coins", false, func(s stage) {
		s.ask(&wire.Buy{Vendor: s.shopping(), Wares: []wire.Ware{{Item: stockGUID, Amount: 1}}})
	}, "Text Fail:0 UseDone "},
	{"sell", false, func(s stage) { s.sells() }, "Contain VendorInfoEvent Create Contain " + burden + "Coins Sound UseDone "},
	{"retail sell", true, func(s stage) { s.sells() }, "Contain VendorInfoEvent Contain UseDone Create Coins "},
	{"complete a trade", false, func(s stage) {
		s.ask(&wire.OpenTradeNegotiations{Partner: s.lying(&adventurer).guid})
		s.ask(&wire.OfferItem{Item: s.carried(&sword).guid})
		s.ask(&wire.AcceptOffer{})
		s.outbox = nil
		s.PartnerAccepts(0)
	}, "AcceptTrade Text Container=0 " + burden + "Delete Error:529 ResetTrade "},
	{"trade away the only pack with room", false, func(s stage) {
		offered := s.carried(&pack)
		s.player.room = len(s.player.items)
		s.ask(&wire.OpenTradeNegotiations{Partner: s.lying(&adventurer).guid})
		s.ask(&wire.OfferItem{Item: offered.guid})
		_, partner := s.sides()
		s.trade.add(partner, s.within(partner.player, &sword))
		s.ask(&wire.AcceptOffer{})
		s.outbox = nil
		s.PartnerAccepts(0)
	}, "AcceptTrade Text Text ClearTradeAcceptance "},
	{"salvage", false, func(s stage) { s.ask(&wire.CreateTinkeringTool{Items: []wire.GUID{s.carried(&sword).guid}}) }, "Remove " + burden + "Create Contain " + burden + "SalvageResult "},
}

func (s stage) shopping() wire.GUID {
	s.vendor = s.lying(&merchant)
	return s.vendor.guid
}

func (s stage) buys() {
	s.carried(&coin)
	s.ask(&wire.Buy{Vendor: s.shopping(), Wares: []wire.Ware{{Item: stockGUID, Amount: 1}}})
}

func (s stage) sells() {
	s.ask(&wire.Sell{Vendor: s.shopping(), Wares: []wire.Ware{{Item: s.carried(&sword).guid, Amount: 1}}})
}
