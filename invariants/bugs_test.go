package invariants_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const (
	packedRing  = "CreateObject guid=ring container=player valid_locations=LeftFinger\n"
	wornRing    = packedRing + "WieldObject item=ring location=LeftFinger\n"
	looseBow    = "CreateObject guid=bow cell=0xA9B4001F origin=80,7,94\n"
	openChest   = "CreateObject guid=chest item_capacity=9 cell=0xA9B4001F origin=82,7,94\nViewContents container=chest items=bow\nCreateObject guid=bow container=chest\n"
	armedRival  = "CreateObject guid=rival cell=0xA9B4001F origin=70,7,94\nCreateObject guid=bow parent=rival:LeftHand\n"
	ringPutAway = wornRing + "PutObjInContainer item=ring container=player"
	ringAsked   = packedRing + looseBow + "out DropItem item=ring\n"
)

var plantedBugs = []struct {
	name, rule string
	guid       sim.GUID
	script     string
}{
	{"stale-wielder", "CHK-7", ring, ringPutAway},
	{"optimistic-wield", "CHK-11", ring, packedRing + "out GetAndWieldItem item=ring location=LeftFinger\nInventoryServerSaveFailed item=ring"},
	{"view-takes-ownership", "CHK-11", ring, packedRing + "ViewContents container=chest items=ring\nCloseGroundContainer container=chest"},
	{"stale-view-list", "CHK-8", bow, openChest + "PutObjInContainer item=bow container=player"},
	{"sorted-equipment", "CHK-9", ring, "CreateObject guid=bow container=player valid_locations=Neck\nWieldObject item=bow location=Neck\n" + wornRing},
	{"suppressed-notice", "CHK-12", ring, "PutObjInContainer item=ring container=player\n" + packedRing},
	{"stub-object", "CHK-13", ring, "PutObjInContainer item=ring container=player\n" + packedRing},
	{"obeys-zeros", "CHK-11", ring, wornRing + "PublicUpdatePropertyInstanceId guid=ring key=Wielder value=none"},
	{"unsequenced-events", "CHK-15", ring, packedRing + "PutObjectIn3D item=ring seq=3\nUseDone seq=2"},
	{"orphaned-child", "CHK-6", bow, armedRival + "DeleteObject guid=rival"},
	{"stamp-no-wrap", "CHK-1", bow, looseBow + "SetState guid=bow state=4 stamp=65535"},
}

func TestPlantedBugsAreCaughtByTheirRules(t *testing.T) {
	for _, bug := range plantedBugs {
		t.Run(bug.name, func(t *testing.T) {
			log := script(t, login+bug.script)
			assert.Empty(t, play(t, log, newCore(t)).Findings)
			assertCaught(t, play(t, log, newCore(t, bug.name)), bug.rule, bug.guid)
		})
	}
}

func assertCaught(t *testing.T, result *replay.Result, rule string, g sim.GUID) {
	t.Helper()
	require.True(t, result.Failed(), "findings: %v", result.Findings)
	f := result.Findings[0]
	assert.Equal(t, rule, ruleID(t, f), f)
	assert.Equal(t, g, f.GUID, f)
	assert.Equal(t, invariants.ClientFault, f.Fault, f)
}
