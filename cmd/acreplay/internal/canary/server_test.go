package canary_test

const (
	// vendorsList offers a sword for 150 coins and arrows for 3 each.
	vendorsList = "VendorInfoEvent vendor=vendor buy_rate=0.5 sell_rate=1.5 wares=ware:350:100,more:300:2:-1:1:250\n"
	openShop    = "CreateObject guid=vendor type=Creature cell=0xA9B40019 origin=85,7,94\nout Use item=vendor\n" + vendorsList + "UseDone\n"
	withCoins   = "CreateObject guid=coins class=273 container=player stack=500 max_stack=25000 value=500\n"
	swordBought = withCoins + openShop + "out Buy vendor=vendor items=ware\n"
	swordComes  = "CreateObject guid=sword class=350 container=player value=100\n"
	purchaseEnd = "\n" + vendorsList + "UseDone\n"

	hundredArrows = "CreateObject guid=arrows class=300 container=player stack=100 max_stack=250\n"
	twoStacks     = hundredArrows + "CreateObject guid=more class=300 container=player stack=50 max_stack=250\n"
	arrowsMerged  = twoStacks + "out StackableMerge item=arrows target=more amount=100\nInventoryRemoveObject item=arrows\nSetStackSize item=more stack=150\n"

	// tradeOffered has the player offer a ring for the rival's sword.
	tradeOffered = packedRing + `
		RegisterTrade initiator=player partner=rival
		out AddToTrade item=ring
		AddToTrade item=ring side=1
		CreateObject guid=sword class=350 container=rival
		AddToTrade item=sword side=2
		wait 1s
	`
	playerAccepts  = "out AcceptTrade partner=rival\nAcceptTrade actor=player\n"
	bothAccept     = playerAccepts + "AcceptTrade actor=rival\n"
	ringGoes       = "DeleteObject guid=ring\n"
	swordArrives   = swordComes + "PutObjInContainer item=sword container=player\n"
	tradeCompletes = "\nWeenieError error=0x529\nResetTrade actor=player\n"
	tradeDone      = "\n" + ringGoes + swordArrives + tradeCompletes
)

// serverCanaries are for the rules on what a server sent to one client, and to several.
var serverCanaries = []canary{
	{"wield-location", fails, "location", "a ring is worn round the neck", marked(packedRing + `
		bad WieldObject item=ring location=Neck
		good WieldObject item=ring location=LeftFinger`)},
	{"wielder-without-location", fails, "location", "a ring is worn nowhere", marked(`
		bad CreateObject guid=ring wielder=player valid_locations=LeftFinger
		good CreateObject guid=ring wielder=player valid_locations=LeftFinger location=LeftFinger`)},
	{"fresh-property-stale", fails, "stamp", "a stamp has gone half way round", marked(`
		PrivateUpdatePropertyInt key=Burden value=1 stamp=0
		bad PrivateUpdatePropertyInt key=Burden value=2 stamp=130
		good PrivateUpdatePropertyInt key=Burden value=2 stamp=1`)},
	{"removed-then-refused", fails, "known", "a merge takes the stack and then fails", marked(twoStacks + `
		out StackableMerge item=arrows target=more amount=100
		InventoryRemoveObject item=arrows
		bad +InventoryServerSaveFailed item=arrows
		good +SetStackSize item=more stack=150`)},
	{"request-answered", fails, "request", "a purchase gets UseDone alone", marked(swordBought + `
		good InventoryServerSaveFailed item=player
		UseDone`)},
	{"request-answered", fails, "request", "a drop gets no answer", reported("drop-unanswered")},
	{"request-answered", warns, "done", "a use never ends", reported("use-never-done")},
	{"wares-delivered", fails, "count", "a sword is paid for and never comes", marked(swordBought + `
		SetStackSize item=coins stack=350
		good ` + swordComes + purchaseEnd)},
	{"wares-delivered", fails, "count", "ten arrows are bought and a hundred come", marked(withCoins + openShop + `
		out Buy vendor=vendor items=more:10
		SetStackSize item=coins stack=470
		bad CreateObject guid=arrows class=300 container=player stack=100 max_stack=250
		good CreateObject guid=arrows class=300 container=player stack=10 max_stack=250
		PutObjInContainer item=arrows container=player` + purchaseEnd)},
	{"wares-delivered", fails, "count", "a refused purchase brings the sword", marked(swordBought + `
		bad ` + swordComes + `
		good CommunicationTransientString
		InventoryServerSaveFailed item=player
		UseDone`)},
	{"wares-delivered", fails, "count", "the sword never comes, just after a stack was split", marked(hundredArrows + withCoins + `
		out StackableSplitToContainer item=arrows container=player amount=40
		CreateObject guid=bow class=300 container=player stack=40 max_stack=250
		SetStackSize item=arrows stack=60
		wait 3s
	` + openShop + `
		out Buy vendor=vendor items=ware
		SetStackSize item=coins stack=350
		good ` + swordComes + purchaseEnd)},
	{"price-paid", fails, "coins", "a sword costs its bare value", marked(swordBought + `
		bad SetStackSize item=coins stack=400
		good SetStackSize item=coins stack=350
	` + swordComes + purchaseEnd)},
	{"price-paid", fails, "coins", "a sold stack pays its value times its size", marked(openShop + `
		CreateObject guid=arrows class=300 container=player stack=10 max_stack=250 value=20
		out Sell vendor=vendor items=arrows
		PutObjInContainer item=arrows container=vendor
		bad CreateObject guid=coins class=273 container=player stack=100 max_stack=25000
		good CreateObject guid=coins class=273 container=player stack=10 max_stack=25000` + purchaseEnd)},
	{"price-paid", fails, "item", "the vendor takes what was not sold", marked(packedRing + swordComes + openShop + `
		out Sell vendor=vendor items=sword
		bad PutObjInContainer item=ring container=vendor
		PutObjInContainer item=sword container=vendor
		CreateObject guid=coins class=273 container=player stack=50 max_stack=25000
		good PutObjInContainer item=coins container=player` + purchaseEnd)},
	{"trade-delivered", fails, "missing", "the partner's sword never comes", marked(tradeOffered + bothAccept + ringGoes + "good " + swordComes + tradeCompletes)},
	{"trade-delivered", fails, "kept", "the player keeps its ring", marked(tradeOffered + bothAccept + "good " + ringGoes + swordArrives + tradeCompletes)},
	{"trade-agreed", fails, "accepted", "the partner never accepts", marked(tradeOffered + playerAccepts + "good AcceptTrade actor=rival" + tradeDone)},
	{"trade-agreed", fails, "accepted", "an accept outlives a change of the offer", marked(tradeOffered + playerAccepts + `
		wait 1s
		RemoveFromTrade item=sword side=2
		AddToTrade item=sword side=2
		AcceptTrade actor=rival
		good AcceptTrade actor=player` + tradeDone)},
	{"trade-agreed", fails, "accepted", "an accept outlives a decline", marked(tradeOffered + playerAccepts + `
		DeclineTrade actor=player
		AcceptTrade actor=rival
		good AcceptTrade actor=player` + tradeDone)},
	{"stack-conserved", fails, "stack", "100 and 50 merge into 900", marked(twoStacks + `
		out StackableMerge item=arrows target=more amount=100
		InventoryRemoveObject item=arrows
		bad SetStackSize item=more stack=900
		good SetStackSize item=more stack=150`)},
	{"stack-conserved", fails, "stack", "a split leaves the stack whole, and another request is refused", marked(packedRing + hundredArrows + `
		out StackableSplitToContainer item=arrows container=player amount=40
		CreateObject guid=more class=300 container=player stack=40 max_stack=250
		bad SetStackSize item=arrows stack=100
		good SetStackSize item=arrows stack=60
		out DropItem item=ring
		InventoryServerSaveFailed item=ring`)},
	{"stack-conserved", fails, "stack", "a split from a chest leaves the stack whole", marked(`
		CreateObject guid=chest item_capacity=9 cell=0xA9B40019 origin=82,7,94
		ViewContents container=chest items=arrows
		CreateObject guid=arrows class=300 container=chest stack=100 max_stack=250
		out StackableSplitToContainer item=arrows container=player amount=40
		CreateObject guid=more class=300 container=player stack=40 max_stack=250
		bad SetStackSize item=arrows stack=100
		good SetStackSize item=arrows stack=60`)},
	{"stack-conserved", fails, "stack", "a gift of a part takes too little, long after a shot", marked(hundredArrows + `
		out TargetedMissileAttack target=rival power=0.5
		AttackDone
		wait 10s
		out GiveObjectRequest item=arrows target=rival amount=40
		bad SetStackSize item=arrows stack=99
		good SetStackSize item=arrows stack=60`)},
	{"stack-conserved", fails, "stack", "a gift takes one more, which only a shot explains", marked(`
		CreateObject guid=arrows class=300 wielder=player location=Ammunition valid_locations=Ammunition stack=100 max_stack=250
		wait 3s
		out GiveObjectRequest item=arrows target=rival amount=40
		bad UpdateMotion guid=rival forward=AimLevel stamp=1
		good UpdateMotion guid=player forward=AimLevel stamp=1
		SetStackSize item=arrows stack=60
		SetStackSize item=arrows stack=59 stamp=1`)},
	{"stack-conserved", fails, "stack", "looted coins count twice", marked(withCoins + `
		CreateObject guid=more class=273 container=chest stack=20 max_stack=25000
		out StackableMerge item=more target=coins amount=20
		InventoryRemoveObject item=more
		bad SetStackSize item=coins stack=540
		good SetStackSize item=coins stack=520`)},
	{"stack-conserved", fails, "stack", "a dropped part never appears", reported("split-to-ground-lost")},
	{"stack-conserved", fails, "stack", "a split of a whole stack doubles it", reported("whole-split-dupe")},
	{"stays-used-up", fails, "known", "a merged stack comes back", marked(arrowsMerged + `
		wait 10s
		bad CreateObject guid=arrows class=300 container=player stack=100 max_stack=250
		good CreateObject guid=ware class=300 container=player stack=100 max_stack=250`)},
	{"stays-used-up", fails, "known", "a merged stack is back at the next login", marked(arrowsMerged + `
		wait 10s
		CharacterLogOff
		PlayerCreate guid=player
		CreateObject guid=player behavior=Player cell=0xA9B40019 origin=84,7,94 instance=1
		bad PlayerDescription items=more,arrows
		good PlayerDescription items=more
		CreateObject guid=more class=300 container=player stack=150 max_stack=250
		bad ` + hundredArrows)},
	{"stays-used-up", fails, "known", "a salvaged sword can be picked up", marked(packedRing + swordComes + `
		out CreateTinkeringTool tool=ring items=sword
		InventoryRemoveObject item=sword
		wait 10s
		out PutItemInContainer item=sword container=player
		bad PutObjInContainer item=sword container=player
		good InventoryServerSaveFailed item=sword`)},
	{"stays-used-up", fails, "known", "a stack that was merged from the ground is merged again", marked(`
		CreateObject guid=arrows class=300 stack=100 max_stack=250 cell=0xA9B40019 origin=85,7,94
		CreateObject guid=more class=300 container=player stack=50 max_stack=250
		out StackableMerge item=arrows target=more amount=100
		InventoryRemoveObject item=arrows
		SetStackSize item=more stack=150
		wait 3s
		out PutItemInContainer item=arrows container=player
		bad PickupEvent guid=arrows stamp=1
		bad PutObjInContainer item=arrows container=player
		good InventoryServerSaveFailed item=arrows`)},
	{"coin-total", warns, "coins", "the total misses the coins in a pack", reported("coin-total-stale")},
	{"slot-shared", fails, "location", "a dart is wielded beside a dagger", reported("dart-and-dagger")},
	{"slot-shared", warns, "parent", "an arrow and a sword are in one hand", reported("arrow-and-sword")},
	{"item-placed", fails, "cell", "a dropped item gets a stale position", reported("dropped-item-invisible")},
	{"item-placed", warns, "container", "an item is in the corpse and in the pack", reported("death-item-in-two-places")},
	{"item-placed", fails, "known", "an item of a pack is never described", marked(`
		CreateObject guid=pack container=player item_capacity=9
		ViewContents container=pack items=ring
		good CreateObject guid=ring container=pack`)},
	{"position-sound", warns, "position", "a rotation is not of length 1", reported("bad-quaternion")},
	{"position-sound", warns, "cell", "a player is described far away", reported("created-far-away")},
	{"teleport-ends", warns, "state", "the player stays in portal space", reported("stuck-in-portal")},
	{"launch-direction", warns, "velocity", "the echo of a jump is turned twice", reported("jump-rotated-twice")},
	{"launch-direction", warns, "velocity", "an arrow leaves backwards", reported("arrow-from-the-back")},
	{"client-can-keep", warns, "known", "a delete comes before any description", marked(`
		good CreateObject guid=arrows class=300 parent=player:RightHand
		DeleteObject guid=arrows
		` + hundredArrows)},
	{"refusal-moves", fails, "wielder", "a ring is taken off for a request that then fails", marked(wornRing + `
		out PutItemInContainer item=ring container=player
		PublicUpdatePropertyInstanceId guid=ring key=Wielder value=none
		good WieldObject item=ring location=LeftFinger
		InventoryServerSaveFailed item=ring`)},
	{"held-by-two", fails, "dupe", "the giver keeps the gift", twoPlayers(
		swordComes+"good PutObjInContainer item=sword container=rival",
		"CreateObject guid=sword class=350 container=rival")},
	{"used-up-for-all", fails, "held", "another player picks up a merged stack", twoPlayers(arrowsMerged, `
		wait 1s
		bad CreateObject guid=arrows class=300 container=rival stack=100 max_stack=250
		good CreateObject guid=arrows class=300 stack=100 max_stack=250 cell=0xA9B40019 origin=85,7,94`)},
	{"transfer-arrives", fails, "lost", "a gift never arrives", twoPlayers(
		swordComes+"out GiveObjectRequest item=sword target=rival\nPutObjInContainer item=sword container=rival",
		"good CreateObject guid=sword class=350 container=rival")},
	{"transfer-arrives", fails, "grown", "40 arrows arrive as 100", twoPlayers(
		hundredArrows+"out GiveObjectRequest item=arrows target=rival amount=40\nSetStackSize item=arrows stack=60", `
		wait 200ms
		bad CreateObject guid=more class=300 container=rival stack=100 max_stack=250
		good CreateObject guid=more class=300 container=rival stack=40 max_stack=250`)},
}
