package invariants_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/invariants"
)

const (
	arrows      = "CreateObject guid=arrows class=300 stack=100 max_stack=250 "
	splitForty  = "\nout StackableSplitToContainer item=arrows container=player amount=40\n"
	fortyArrows = "CreateObject guid=more class=300 container=player stack=40 max_stack=250\n"
	playGoesOn  = "\nwait 35s\nUpdateHealth guid=player fraction=1"
)

func TestOtherUsesOfAStackAreNotTheSplitsFault(t *testing.T) { // SND-10
	const packed, wielded = arrows + "container=player", arrows + "wielder=player location=Ammunition"
	for name, lines := range map[string]string{
		"a spell takes one first": packed + "\nout CastTargetedSpell\nwait 3s" + splitForty +
			"SetStackSize item=arrows stack=99\n" + fortyArrows + "SetStackSize item=arrows stack=59\nUseDone",
		"a shot takes one first": wielded + "\nout TargetedMissileAttack target=rival" + splitForty +
			"SetStackSize item=arrows stack=99\n" + fortyArrows + "SetStackSize item=arrows stack=59",
		"another player takes some first": arrows + "container=chest" + splitForty +
			"SetStackSize item=arrows stack=90\n" + fortyArrows + "SetStackSize item=arrows stack=50",
		"a purchase follows its refusal": packed + splitForty +
			"InventoryServerSaveFailed item=arrows\nout Buy vendor=vendor items=ware\nSetStackSize item=arrows stack=90\nVendorInfoEvent vendor=vendor\nUseDone",
	} {
		for _, f := range play(t, script(t, login+lines+playGoesOn), newCore(t)).Findings {
			assert.NotEqual(t, "stack-conserved", f.Rule, "%s: %v", name, f)
		}
	}
}

func TestAUsedUpGUIDMayBeANewItemAfterARestart(t *testing.T) { // SND-11, EXC-10
	const merged = arrows + "container=player\n" + fortyArrows + `
		out StackableMerge item=arrows target=more amount=100
		InventoryRemoveObject item=arrows
		SetStackSize item=more stack=140
		CharacterLogOff
	`
	const bothAreBack = login + "CreateObject guid=more class=300 container=player stack=140 max_stack=250\n" + arrows + "container=player" + playGoesOn
	result := play(t, script(t, login+merged+"wait 20s"+bothAreBack), newCore(t))
	assert.False(t, result.Failed(), result.Findings)
	assert.Equal(t, map[string]int{"stays-used-up": 1}, result.Undecided)

	result = play(t, script(t, login+merged+"wait 19s"+bothAreBack), newCore(t))
	assert.Equal(t, []string{"stays-used-up/CreateObject/known"}, errorCauses(result))
	assert.Equal(t, invariants.ServerFault, result.Findings[0].Fault)
}

func TestATradeMayTakeOffAnItemThatARefusedRequestNames(t *testing.T) { // SND-20
	const lines = arrows + `wielder=player location=Ammunition
		out OpenTradeNegotiations partner=rival
		RegisterTrade initiator=player partner=rival
		out AddToTrade item=arrows
		AddToTrade item=arrows side=1
		wait 1s
		AcceptTrade actor=rival
		out AcceptTrade partner=rival
		out PutItemInContainer item=arrows container=player
		AcceptTrade actor=player
		PublicUpdatePropertyInstanceId guid=arrows key=Wielder value=none
		InventoryServerSaveFailed item=arrows
		DeleteObject guid=arrows
		WeenieError error=0x529
		ResetTrade actor=player`
	assert.Empty(t, errorCauses(play(t, script(t, login+lines+playGoesOn), newCore(t))))
}

func TestAWareThatAnotherPlayerBuysFirstAndGivesIsNotBought(t *testing.T) { // LED-3
	const lines = `out Use item=vendor
		VendorInfoEvent vendor=vendor sell_rate=1.5 wares=ring:297:60:1
		UseDone
		out Buy vendor=vendor items=ring
		VendorInfoEvent vendor=vendor sell_rate=1.5
		UseDone
		wait 700ms
		CreateObject guid=ring class=297 value=60 container=player
		PutObjInContainer item=ring container=player
`
	assert.Empty(t, errorCauses(play(t, script(t, login+lines+"ServerMessage text=given"+playGoesOn), newCore(t))))
	assert.Equal(t, []string{"price-paid/Buy/coins"}, errorCauses(play(t, script(t, login+lines+playGoesOn), newCore(t))), "with no word of a gift")
}
