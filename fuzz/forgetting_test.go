package fuzz_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
	"github.com/acreplay/acreplay/sim/wire"
)

// playRewriting plays a text log on the core as another client, which takes some kinds of message for others.
func playRewriting(t *testing.T, text string, instead map[string]wire.Body) *replay.Result {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	client := simtest.Foreign(core, ^sim.FieldContainer)
	client.Greeting.Inputs = nil
	client.Rewrite = func(step sim.Step) []sim.Step {
		if step.Message != nil && instead[step.Message.Name()] != nil {
			step.Message = new(wire.Build(instead[step.Message.Name()], 0x50000001, 1))
		}
		return []sim.Step{step}
	}
	result, err := replay.Play(logOfText(t, text), client, replay.Options{})
	require.NoError(t, err)
	return result
}

func TestAClientThatDoesNotWalkMayForgetWhatTheCoreWalksBackTo(t *testing.T) { // OBJ-15, VRD-2
	const away = `{"acreplay": 1, "names": {"player": "0x50000001", "chest": "0x80000010"}}
{"t": 0.1, "in": "PlayerCreate guid=player"}
{"t": 0.1, "in": "CreateObject guid=player behavior=Player cell=0x736B0028 origin=96.75,191,14 state=Gravity"}
{"t": 0.1, "in": "CreateObject guid=chest cell=0x736B0020 origin=95,185.75,14"}
{"t": 0.2, "in": "UpdatePosition guid=player cell=0x756B0005 origin=0.25,96.25,9 stamp=5 teleport=2"}
`
	const walk = `{"t": 0.4, "in": "UpdateMotion guid=player motion=MoveToPosition cell=0x746B003D origin=185,101,9 stamp=1 server_control=1"}`
	walked := playRewriting(t, away+walk, map[string]wire.Body{"UpdateMotion": &wire.PlayerCreate{Player: 0x50000001}})
	assert.False(t, walked.Failed(), "%v", walked.Findings)
	assert.True(t, slices.ContainsFunc(walked.Findings, func(f invariants.Finding) bool { return f.GUID == 0x80000010 }), "the client did not forget the chest")

	const teleport = `{"t": 0.4, "in": "UpdatePosition guid=player cell=0x746B003D origin=185,101,9 stamp=6 teleport=3"}
{"t": 0.5, "in": "SetState guid=chest stamp=1"}`
	assert.True(t, playRewriting(t, away+teleport, map[string]wire.Body{"SetState": &wire.DeleteObject{Object: 0x80000010}}).Failed())
}

func TestAClientMayForgetWhatIsInAClosedContainerAndNoOther(t *testing.T) { // INV-8, QUA-14
	// The player has gone on to use a door, so for retail the chest's listing opens nothing.
	const opened = `{"acreplay": 1, "names": {"player": "0x50000001", "chest": "0x80000010", "spear": "0x80000011", "door": "0x80000012"}}
{"t": 0.1, "in": "PlayerCreate guid=player"}
{"t": 0.1, "in": "CreateObject guid=player behavior=Player cell=0xA9B4001F origin=84,150,94"}
{"t": 0.2, "in": "CreateObject guid=chest behavior=Openable item_capacity=120 cell=0xA9B4001F origin=85,150,94"}
{"t": 0.5, "out": "Use item=door"}
{"t": 1.4, "in": "ViewContents container=chest items=spear"}
{"t": 1.4, "in": "CreateObject guid=spear container=chest"}
`
	opensOnAnyListing := map[string]wire.Body{"Use": &wire.CancelAttack{}}
	closed := playRewriting(t, opened+`{"t": 1.5, "in": "CloseGroundContainer container=chest"}`, opensOnAnyListing)
	assert.False(t, closed.Failed(), "%v", closed.Findings)
	assert.True(t, slices.ContainsFunc(closed.Findings, func(f invariants.Finding) bool { return f.GUID == 0x80000011 }), "the client did not forget the spear")

	losesTheSpear := map[string]wire.Body{"SetState": &wire.DeleteObject{Object: 0x80000011}}
	assert.True(t, playRewriting(t, opened+`{"t": 1.5, "in": "SetState guid=chest stamp=1"}`, losesTheSpear).Failed())
}
