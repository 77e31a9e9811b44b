package invariants_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
)

func TestAClientMayRefuseOnlyARequestThatIsRuledOut(t *testing.T) { // VRD-12
	for class, mayRefuse := range map[string]bool{"5": false, "6": true} {
		client := simtest.Foreign(newCore(t), 0)
		client.Rewrite = simtest.Ignore(sim.InputMerge)
		log := script(t, login+`
			CreateObject guid=ring container=player class=5 stack=2 max_stack=9
			CreateObject guid=bow container=player class=`+class+` stack=2 max_stack=9
			input {"kind": "merge", "item": "ring", "target": "bow"}
			InventoryServerSaveFailed item=ring`)
		faults := faultsOf(play(t, log, client))
		if mayRefuse {
			assert.Empty(t, faults)
		} else if assert.Len(t, faults, 1) {
			assert.Equal(t, "sent-as-due/StackableMerge/missing", faults[0].Cause)
		}
	}
}

func TestAClientIsNotBlamedForADoubleClickThatItWasNotGiven(t *testing.T) {
	client := simtest.Foreign(newCore(t), 0)
	client.Greeting.Inputs = nil
	assert.Empty(t, faultsOf(play(t, script(t, login+`
		CreateObject guid=chest item_capacity=9 cell=0xA9B4001F
		CreateObject guid=pack item_capacity=9 behavior=Openable|Stuck cell=0xA9B4001F
		ViewContents container=chest items=bow
		CreateObject guid=bow container=chest
		input {"kind": "use", "item": "pack"}
		wait 11s
		CloseGroundContainer container=chest
		wait 17s
		CreateObject guid=bow container=chest
		truth {"guid": "bow"}`), client)))
}

func TestAStateSentInALongFrameIsNoLeap(t *testing.T) {
	log, err := replay.Parse("hitch", []byte(`{"acreplay": 1, "shrunk": true}
{"t": 0.1, "in": "PlayerCreate guid=0x50000001"}
{"t": 0.1, "in": "CreateObject guid=0x50000001 behavior=Player cell=0xA9B40019 origin=84,7,94 state=Gravity"}
{"t": 0.3, "frame": true}
{"t": 0.4, "input": {"kind": "key", "key": "forward", "down": true}}
{"t": 0.4, "input": {"kind": "mouse_look", "down": true}}
{"t": 0.45, "frame": true}
{"t": 2.3, "frame": true}
`))
	require.NoError(t, err)
	assert.Empty(t, faultsOf(play(t, log, simtest.Foreign(newCore(t), 0))))
}
