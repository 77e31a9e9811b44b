package recorded_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/invariants/internal/recorded"
)

// boundaries holds scripts that break no rule with one word for "?", and just the one rule with another.
var boundaries = []struct {
	rule                 int
	script, keeps, fails string
}{
	{1, "1 MTS cell=? teleport=1", "0xFEFE0100", "0xFFFE0100"},
	{1, "1 MTS cell=?", "0xA9B4FFFD", "0xA9B4FFFE"},
	{1, "1 MTS cell=? origin=170,170,0 teleport=1", "0x01010040", "0x01010041"},
	{1, "1 MTS origin=1,0,0 rotation=?,0,0,0", "1.004", "1.006"},
	{1, "1 Position stamp=1 teleport=1 rotation=0,0,0,0; 1 MTS teleport=1 rotation=0,0,0,0 origin=?,0,0", "0.0009", "0.0011"},
	{2, "1 MTS cell=0xA9B4000A origin=?,30,0 teleport=1", "49", "49.1"},
	{2, "1 MTS cell=0xA9B4000A origin=30,?,0 teleport=1", "23", "22.9"},
	{2, "1 Position stamp=1 teleport=1 cell=0xA9B40001 origin=50,0,0; 1 MTS teleport=1 cell=0xA9B40001 origin=?,0,0", "50", "50.01"},
	{3, "1 MTS grounded=false; 2 MTS grounded=false origin=?,0,0", "140", "140.1"},
	{3, "1 MTS grounded=false; 2 MTS grounded=false cell=0xA9B50100 origin=0,?,0", "-192", "0"},
	// A rate of 4.5 allows 1.15 × 18.386 × 1.25 + 1 = 27.43 m in a second, and one of 1 allows 8.88 m.
	{4, "1 MTS; 2 MTS origin=?,0,0", "27.4", "27.5"},
	{4, "0 Motion stamp=1 autonomous=true forward=RunForward; 1 MTS; 2 MTS origin=?,0,0", "8.8", "8.9"},
	{4, "0 Motion stamp=1 motion=MoveToPosition run_rate=1; 4 MTS; 5 MTS origin=?,0,0", "8.8", "8.9"},
	{4, "0 Update scale=2; 1 MTS; 2 MTS origin=?,0,0", "53.8", "53.9"},
	{4, "1 MTS; 2 MTS origin=30,0,?", "2", "1.9"},
	{4, "1 MTS grounded=false; ? MTS; 5 MTS origin=30,0,0", "4", "4.1"},
	{4, "1 Motion stamp=1; ? MTS; 5 MTS origin=30,0,0", "4", "4.1"},
	{5, "1 MTS origin=?,0,0", "25", "25.1"},
	{5, "1 MTS; 2 Position stamp=1 teleport=1 origin=100,0,0; 2.5 MTS teleport=1 origin=?,0,0", "85", "84.9"},
	{5, "1 MTS; 2 Position force_position=1 origin=10,0,0; 2 AP force_position=1 origin=?,0,0", "5", "4.9"},
	{6, "1 Motion stamp=1 server_control=1; 1 MTS server_control=1; 2 MTS server_control=?", "1", "0"},
	{6, "0 Update stamps=teleport:65535; 1 MTS teleport=65535; 2 MTS teleport=?", "0", "65534"},
	{6, "1 MTS teleport=1; ? Position stamp=1", "3", "3.1"},
	{6, "1 MTS teleport=1; 4 Position stamp=1 teleport=?", "1", "0"},
	{6, "1 MTS teleport=1; 4 Position stamp=?", "0", "1"},
	{6, "1 MTS server_control=1; 4 ? stamp=1", "Position", "Motion"},
	{6, "1 MTS instance=?; 4 in SetState guid=player stamp=1", "0", "1"},
	{7, "1 AP grounded=?", "true", "false"},
	{8, "1 AP; 2 AP; 3 AP; 4 AP origin=?,0,0", "0.0003", "0.0001"},
	{8, "1 AP; 2 AP; 3 AP; 4 AP server_control=?", "1", "0"},
	{9, "1 AP; 2 MTS heading=?; 5 Other", "1.9", "2.1"},
	{9, "1 AP; 2 MTS origin=?,0,0; 5 Other", "0.04", "0.06"},
	{9, "1 AP; 2 MTS heading=9; ? Other", "4.5", "4.6"},
	{9, "1 AP; 2 MTS heading=9; ? AP heading=9; 5 Other", "3", "4.6"},
	{9, "1 AP; 2 MTS heading=9 ?; 5 Other", running, ""},
	{9, "1 AP; 2 MTS heading=9 grounded=?; 5 Other", "false", "true"},
	{9, "1 AP; 2 MTS heading=9; 5 Other seq=?", "4", "3"},
	{9, "1 AP; 2 MTS heading=9; 3 in ?; 5 Other", "PlayerTeleport", "UseDone"},
	{9, "1 AP; 2 MTS heading=9; 3 Position stamp=1 teleport=?; 5 Other", "1", "0"},
	{10, "1 AP; 4 MTS heading=?", "9.9", "10.1"},
	{10, "1 AP; 4 MTS origin=?,0,0", "1", "1.1"},
	{10, "1 AP; ? MTS heading=90", "3.5", "3.6"},
	{10, "1 AP; 4 MTS origin=5,0,?", "0.5", "0.4"},
	{10, "1 MTS ?; 4 AP origin=5,0,0", "", running},
	{10, "1 MTS" + running + "; 2 Motion stamp=1 autonomous=?; 4 AP origin=5,0,0", "false", "true"},
	{11, "1 MTS; 1.25 MTS heading=?", "101.9", "102.1"},
	{11, "1 MTS heading=10; 1.25 MTS heading=?", "268.1", "267.9"},
	{11, "1 Motion stamp=1 motion=?; 9 AP; 9 AP heading=180", "TurnToHeading", "Interpreted"},
	{11, "1 Motion stamp=1 motion=TurnToHeading; 9 ?; 9 AP heading=180", "AP", "MTS"},
	{11, "0 Update motion=?; 9 AP; 9 AP heading=180", "TurnToHeading", "Interpreted"},
	{12, "1 MTS hold=?", "2", "3"},
	{12, "1 MTS forward_hold=?" + running, "2", "3"},
	{12, "1 MTS sidestep=?", "SideStepLeft", "TurnLeft"},
	{12, "1 MTS turn=?", "TurnRight", "13"},
	{13, "1 MTS forward=?", "WalkForward", "RunForward"},
	{13, "1 MTS turn=TurnLeft turn_speed=?", "1.5", "1.51"},
	{13, "1 MTS turn=TurnLeft turn_speed=?", "0.01", "0"},
	{14, "1 Jump velocity=0,0,2.6 extent=?", "1.0009", "1.002"},
	{14, "1 Attack power=?", "-0.0009", "-0.002"},
	{14, "1 Attack height=?", "3", "4"},
	{14, "1 Attack height=?", "1", "0"},
	{15, "1 Jump extent=1 velocity=0,0,?", "2.59", "2.58"},
	{15, "1 Jump extent=1 velocity=0,0,?", "21.09", "21.1"},
	{15, "1 Jump extent=0.001 velocity=0,0,? form=Short", "2.64", "2.65"},
	{15, "1 Jump extent=1 velocity=0,?,3", "18.1", "18.3"},
	{15, "1 MTS; 1 Jump extent=1 velocity=?,4,3", "-0.09", "-0.11"},
	{15, "1 MTS ?; 1 Jump extent=1 velocity=1,4,3", "sidestep=SideStepRight", running},
	{15, "1 Motion stamp=1 autonomous=?; 1 MTS; 1 Jump extent=1 velocity=1,4,3", "false", "true"},
	{16, "1 MTS ?; 2 Attack", "", "turn=TurnLeft"},
	{16, "1 Attack; 1.5 in AttackDone; 2 MTS" + running + "; ? Attack", "6", "6.1"},
	{16, "1 AP; 1 ?; 1 MTS" + running + "; 2 Attack", "Cancel", "Other"},
	{16, "1 Cancel; 1 ?; 1 MTS" + running + "; 2 Attack", "Other", "AP"},
	{16, "1 MTS" + running + "; 1 Motion stamp=1 autonomous=?; 2 Attack", "false", "true"},
	{16, "1 Motion stamp=1 server_control=1; 1 MTS server_control=?" + running + "; 2 Attack", "0", "1"},
	{16, "1 MTS" + running + "; 2 AP server_control=?; 2 Attack", "1", "0"},
	{17, "1 MTS actions=Wave:1:1:?", "true", "false"},
	{17, "1 MTS actions=Wave:5:1:true; 2 MTS actions=Wave:?:1:true", "5", "4"},
	{17, "1 MTS actions=Wave:32767:1:true; 2 MTS actions=Wave:?:1:true", "16383", "16384"},
	{17, series(33, 0, "MTS actions=Wave:#:1:true") + "2 MTS actions=Wave:?:1:true", "1", "0"},
	{18, "1 Motion stamp=1 server_control=1; 1 MTS; ? MTS", "6", "6.1"},
	{18, "1 Motion stamp=1 server_control=1; 1 MTS; 2 Motion stamp=2 server_control=2; 7 MTS server_control=?", "1", "0"},
	{18, "0 Create instance=1; 1 MTS; 7 MTS instance=?", "1", "0"},
	{19, series(5, 0.7, "AP origin=#,0,0") + "? AP origin=5,0,0", "4.6", "4.5"},
	{19, series(5, 0.7, "AP origin=#,0,0") + "4.5 AP origin=5,0,?", "0.01", "0"},
	{19, "1 AP; 1 MTS" + running + "; 3 AP origin=1,0,0; 5 AP origin=2,0,0; ? AP origin=3,0,0", "6.5", "6.6"},
	{19, "1 AP; 1 MTS ?; 3 AP origin=1,0,0; 5 AP origin=2,0,0; 7 AP origin=3,0,0", "", running},
	{19, "1 AP; 1 MTS heading=5; 3 AP heading=5; 3 MTS heading=10; 5 AP heading=10; 5 MTS heading=?; 7 AP heading=15", "11", "15"},
	{9, "0 AP; 1 MTS heading=9; ? Motion motion=TurnToHeading stamp=1; 9 Other", "2.5", "2.6"},
	{20, "1 AP; 2 MTS cell=?", "0xA9B40100", "0xA9B40101"},
	{20, "1 AP; 2 MTS cell=0xA9B40101 grounded=?", "false", "true"},
	{22, twoStacks + "1 in CreateObject guid=0x80000002 class=?; 2 out StackableMerge item=0x80000001 target=0x80000002", "5", "6"},
	{22, twoStacks + "2 out StackableMerge item=0x80000001 target=?", "0x80000002", "0x80000001"},
	{22, twoStacks + "2 out StackableSplitTo3D item=0x80000001 amount=?", "1", "0"},
	{22, twoStacks + "2 out GiveObjectRequest item=0x80000001 amount=?", "9", "10"},
	{22, twoStacks + "2 out StackableSplitToWield item=0x80000001 location=?", "Shield", "Held"},
	{22, twoStacks + "1 in CreateObject guid=0x80000002 type=0x80 item_capacity=?; 2 out PutItemInContainer item=0x80000001 container=0x80000002", "1", "0"},
	{23, "1 MTS; 1 Attack; 2 ?; 2 MTS turn=TurnLeft; 3 Other", "Cancel", "Other"},
	{23, "1 MTS; 1 Attack; 2 MTS turn=TurnLeft; ? Cancel; 3 Other", "2.1", "2.2"},
	{23, "1 MTS; 1 Attack; 2 MTS turn=TurnLeft; ? in AttackDone; 3 Other", "2.1", "2.2"},
	{23, "1 MTS; 1 in CommenceAttack; ? MTS turn=TurnLeft; 3 Other", "1.1", "1.2"},
}

const twoStacks = "0 in CreateObject guid=0x80000001 class=5 max_stack=9 valid_locations=MeleeWeapon; 0 in CreateObject guid=0x80000002 class=5;"

func TestEachRuleOnBothSidesOfItsBoundary(t *testing.T) {
	covered := map[int]bool{}
	for _, c := range boundaries {
		covered[c.rule] = true
		t.Run(fmt.Sprintf("OUT-%d", c.rule), func(t *testing.T) {
			keeps, fails := strings.Replace(c.script, "?", c.keeps, 1), strings.Replace(c.script, "?", c.fails, 1)
			assert.Empty(t, broken(t, login+keeps), keeps)
			assert.Equal(t, []int{c.rule}, broken(t, login+fails), fails)
		})
	}
	assert.Len(t, covered, recorded.Rules-1, "all but OUT-21, which the judge of the server has")
}

func TestWhatRetailDoesIsNeverFlagged(t *testing.T) {
	for name, script := range map[string]string{
		"any height":                    "1 AP; 1.1 AP origin=0,0,900; 1.2 MTS origin=0,0,-900",
		"running into a wall":           "1 MTS" + running + "; 2 AP; 9 MTS",
		"one early report":              "1 AP; 1.1 AP origin=1,0,0; 2.2 AP origin=2,0,0",
		"no report in the air":          "1 MTS" + running + "; 1 Jump extent=1 velocity=0,4,20; 6 AP origin=0,20,0",
		"no report while keys change":   "0 AP;" + series(20, 0.5, "MTS origin=#,0,0"+running),
		"a turn with no turn command":   "1 MTS; 2 AP heading=120; 3 MTS heading=240",
		"moving with idle axes":         "1 MTS; 2 AP origin=2,0,0; 9 AP origin=4,0,0",
		"the same keys again":           series(9, 0.1, "MTS"),
		"leftovers on an idle axis":     "1 MTS turn_speed=-3 turn_hold=Run sidestep_speed=9",
		"either way to hold a key":      "1 MTS hold=Run" + running + "; 2 MTS hold=Run forward_hold=Run" + running,
		"entering the world":            "1 MTS grounded=false; 1.5 AP",
		"a rotation's sign":             "1 AP rotation=1,0,0,0; 1 MTS rotation=-1,0,0,0; 9 Other",
		"either order in one frame":     "1 MTS heading=9; 1 AP heading=9; 2 AP heading=18; 2 MTS heading=18; 9 Other",
		"the old place after teleports": "1 MTS; 2 Position stamp=1 teleport=1 origin=900,0,0; 2.1 MTS; 2.2 MTS teleport=1 origin=900,0,0",
		"requests back to back":         "1 MTS; 1 Attack power=1; 1 Attack power=0.5; 2 Cancel; 2 Cancel",
	} {
		assert.Empty(t, broken(t, login+script), name)
	}
}
