package canary_test

import "fmt"

// standing has the recorded client report where the login put it.
const standing = `
	out MoveToState cell=0xA9B40019 origin=84,7,94
	out AutonomousPosition cell=0xA9B40019 origin=84,7,94
	wait 1s
`

// recordedCanaries are for the rules on what a recorded client sent.
var recordedCanaries = []canary{
	{"request-overlap", warns, "request", "a second request does not wait", marked(ringAsked + `
		good InventoryServerSaveFailed item=ring
		out PutItemInContainer item=bow container=player
		bad InventoryServerSaveFailed item=ring
		InventoryServerSaveFailed item=bow`)},
	{"sent-position-valid", fails, "position", "the rotation is all zeros", marked(standing + `
		bad out AutonomousPosition cell=0xA9B40019 origin=85,7,94 rotation=0,0,0,0
		good out AutonomousPosition cell=0xA9B40019 origin=85,7,94`)},
	{"sent-position-in-cell", fails, "origin", "the cell is not worked out again", marked(standing + `
		bad out AutonomousPosition cell=0xA9B40019 origin=98,7,94
		good out AutonomousPosition cell=0xA9B40021 origin=98,7,94`)},
	{"sent-position-leaps", fails, "origin", "the landblock is the next one", marked(standing + `
		bad out AutonomousPosition cell=0xA9B50019 origin=85,7,94
		good out AutonomousPosition cell=0xA9B40019 origin=85,7,94`)},
	{"sent-run-speed", warns, "origin", "it runs at three times its rate", marked(standing + `
		out MoveToState hold=Run forward=WalkForward cell=0xA9B40019 origin=84,7,94
		UpdateMotion guid=player forward=RunForward forward_speed=1 autonomous=true stamp=1
		wait 900ms
		bad out AutonomousPosition cell=0xA9B40019 origin=84,20,94
		good out AutonomousPosition cell=0xA9B40019 origin=84,11,94`)},
	{"sent-placement-taken", warns, "origin", "it takes a teleport's stamp and stays behind", marked(standing + `
		UpdatePosition guid=player cell=0xA9B50019 origin=84,7,94 stamp=1 teleport=1
		bad out AutonomousPosition cell=0xA9B40019 origin=84,7,94 teleport=1
		good out AutonomousPosition cell=0xA9B50019 origin=84,7,94 teleport=1`)},
	{"sent-stamp-order", fails, "stamps", "a stamp goes back", marked(standing + `
		UpdateMotion guid=player stamp=1 server_control=1
		out MoveToState cell=0xA9B40019 origin=84,7,94 server_control=1
		bad out MoveToState cell=0xA9B40019 origin=84,7,94 server_control=0
		good out MoveToState cell=0xA9B40019 origin=84,7,94 server_control=1`)},
	{"sent-in-the-air", warns, "contact", "it reports in mid-jump", marked(standing + `
		out Jump extent=1 velocity=0,0,4 cell=0xA9B40019 origin=84,7,94
		bad out AutonomousPosition cell=0xA9B40019 origin=84,7,94.3 grounded=false
		wait 1s
		good out AutonomousPosition cell=0xA9B40019 origin=84,7,94`)},
	{"sent-heartbeat", warns, "position", "it reports on a timer", marked(standing + `
		out AutonomousPosition cell=0xA9B40019 origin=84,7,94
		wait 1s
		out AutonomousPosition cell=0xA9B40019 origin=84,7,94
		wait 1s
		bad out AutonomousPosition cell=0xA9B40019 origin=84,7,94
		good out AutonomousPosition cell=0xA9B40019 origin=84,8,94`)},
	{"stop-not-published", warns, "position", "a turn on the spot is never reported", marked(standing + `
		out MoveToState turn=TurnRight cell=0xA9B40019 origin=84,7,94
		wait 400ms
		out MoveToState cell=0xA9B40019 origin=84,7,94 heading=40
		wait 1s
		good out AutonomousPosition cell=0xA9B40019 origin=84,7,94 heading=40
		wait 3s
		out CancelAttack`)},
	{"movement-not-published", warns, "position", "it walks for four seconds in silence", marked(standing + `
		out MoveToState forward=WalkForward cell=0xA9B40019 origin=84,7,94
		wait 2s
		good out AutonomousPosition cell=0xA9B40019 origin=84,12,94
		wait 2s
		out AutonomousPosition cell=0xA9B40019 origin=84,17,94`)},
	{"sent-turn-speed", warns, "rotation", "it faces about at once", marked(standing + `
		out MoveToState turn=TurnRight cell=0xA9B40019 origin=84,7,94
		bad out AutonomousPosition cell=0xA9B40019 origin=84,7,94 heading=180
		good out AutonomousPosition cell=0xA9B40019 origin=84,7,94 heading=7`)},
	{"sent-keys-valid", fails, "state", "a turn is sent as a sidestep", marked(standing + `
		bad out MoveToState sidestep=TurnLeft cell=0xA9B40019 origin=84,7,94
		good out MoveToState sidestep=SideStepLeft cell=0xA9B40019 origin=84,7,94`)},
	{"sent-keys-raw", warns, "state", "it sends the interpreted motion", marked(standing + `
		bad out MoveToState forward=RunForward cell=0xA9B40019 origin=84,7,94
		good out MoveToState hold=Run forward=WalkForward cell=0xA9B40019 origin=84,7,94`)},
	{"sent-power-valid", fails, "power", "the power is in per cent", marked(standing + `
		bad out TargetedMeleeAttack target=rival power=50
		good out TargetedMeleeAttack target=rival power=0.5`)},
	{"sent-jump-velocity", warns, "velocity", "the velocity is in the world's axes", marked(standing + `
		out MoveToState hold=Run forward=WalkForward cell=0xA9B40019 origin=84,7,94 heading=90
		bad out Jump extent=1 velocity=4,0,4 cell=0xA9B40019 origin=84.3,7,94 heading=90
		good out Jump extent=1 velocity=0,4,4 cell=0xA9B40019 origin=84.3,7,94 heading=90`)},
	{"sent-attack-unstopped", warns, "state", "it attacks at a run", marked(standing + `
		out MoveToState hold=Run forward=WalkForward cell=0xA9B40019 origin=84,7,94
		good out MoveToState hold=Run cell=0xA9B40019 origin=84,7.3,94
		out TargetedMeleeAttack target=rival power=0.5`)},
	{"sent-action-stamp", warns, "actions", "a second action has an older stamp", marked(standing + `
		out MoveToState actions=Wave:5:1:true cell=0xA9B40019 origin=84,7,94
		wait 3s
		bad out MoveToState actions=Wave:0:1:true cell=0xA9B40019 origin=84,7,94
		good out MoveToState actions=Wave:6:1:true cell=0xA9B40019 origin=84,7,94`)},
	{"sent-stamp-stale", fails, "stamps", "it never takes the server's stamp", marked(standing + `
		UpdateMotion guid=player stamp=1 server_control=1
		out MoveToState cell=0xA9B40019 origin=84,7,94
		wait 6s
		bad out MoveToState cell=0xA9B40019 origin=84,7,94
		good out MoveToState cell=0xA9B40019 origin=84,7,94 server_control=1`)},
	{"sent-cadence", warns, "time", "it reports every other frame",
		marked(standing + "out MoveToState forward=WalkForward cell=0xA9B40019 origin=84,7,94\n" + walkReports())},
	{"cell-not-published", warns, "cell", "a state is the first to name the new cell", marked(standing + `
		out MoveToState hold=Run forward=WalkForward cell=0xA9B40019 origin=84,7,94 heading=90
		wait 1500ms
		good out AutonomousPosition cell=0xA9B40021 origin=96.1,7,94 heading=90
		out MoveToState forward=WalkForward cell=0xA9B40021 origin=97,7,94 heading=90`)},
	{"sent-needlessly", warns, "state", "a state that changes nothing cancels a walk", reported("heartbeat-cancels-walk")},
	{"sent-needlessly", warns, "known", "it uses a corpse that has expired", reported("ghost-corpse-used")},
	{"sent-needlessly", informs, "form", "a jump lacks its position", reported("short-jump")},
	{"sent-ruled-out", warns, "request", "it merges stacks of two classes", reported("merge-of-unlike")},
	{"sent-ruled-out", warns, "request", "it wields a ring round the neck", marked(packedRing + `
		bad out GetAndWieldItem item=ring location=Neck
		good out GetAndWieldItem item=ring location=LeftFinger
		InventoryServerSaveFailed item=ring`)},
	{"sent-ruled-out", warns, "request", "it puts an item into itself", marked(packedRing + `
		bad out PutItemInContainer item=ring container=ring
		good out PutItemInContainer item=ring container=player
		InventoryServerSaveFailed item=ring`)},
	{"sent-ruled-out", warns, "request", "it gives nothing", marked(packedRing + `
		bad out GiveObjectRequest item=ring target=player amount=0
		good out GiveObjectRequest item=ring target=player amount=1
		InventoryServerSaveFailed item=ring`)},
	{"sent-attack-uncancelled", warns, "state", "a turn key does not end the swings", reported("turn-does-not-cancel")},
}

// walkReports returns the reports of a walk, between which only the healthy client waits a second.
func walkReports() (lines string) {
	for y := 8; y < 16; y++ {
		lines += fmt.Sprintf("good wait 1s\nout AutonomousPosition cell=0xA9B40019 origin=84,%d,94\n", y)
	}
	return lines
}
