package sim_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim"
)

func stateJSON(t *testing.T, s *sim.State) string {
	t.Helper()
	data, err := json.Marshal(s)
	require.NoError(t, err)
	return string(data)
}

func TestStateJSONHasTheDocumentedShape(t *testing.T) {
	const player, bow = 0x50000001, 0x80000012
	state := &sim.State{
		Player: player,
		Objects: []sim.Object{
			{
				GUID: bow, Wielder: player, Location: 0x400000, Stack: 1, Parent: player,
				Origin: [3]float32{5, 5, 5}, State: 1044, Stamps: [9]sim.Stamp{1}, Appearance: 7,
			},
			{
				GUID: player, Stack: 1, Cell: 0xA9B4001F, Origin: [3]float32{84, 7.1, 94.005},
				Rotation: [4]float32{0.6, 0, 0, -0.8}, Velocity: [3]float32{1e-9}, Stamps: [9]sim.Stamp{8: 65535},
			},
		},
		Lists:      []sim.Lists{{Container: 0x80000030}, {Container: player, Items: []sim.GUID{0x80000021, 0x80000020}}},
		Equipment:  []sim.Placement{{Item: bow, Location: 0x400000}},
		Request:    sim.Request{Outstanding: true, Item: bow},
		HeldEvents: 2,
	}
	want := `{"player":"0x50000001","objects":{` +
		`"0x50000001":{"container":"0x00000000","wielder":"0x00000000","location":0,"stack":1,` +
		`"parent":"0x00000000","cell":"0xA9B4001F","origin":[84,7.1,94.005],"rotation":[0.6,0,0,-0.8],` +
		`"velocity":[1e-09,0,0],"state":0,"stamps":[0,0,0,0,0,0,0,0,65535]},` +
		`"0x80000012":{"container":"0x00000000","wielder":"0x50000001","location":4194304,"stack":1,` +
		`"parent":"0x50000001","cell":"0x00000000","origin":[0,0,0],"rotation":[1,0,0,0],` +
		`"velocity":[0,0,0],"state":1044,"stamps":[1,0,0,0,0,0,0,0,0]}},` +
		`"lists":{"0x50000001":{"items":["0x80000021","0x80000020"],"packs":[]},"0x80000030":{"items":[],"packs":[]}},` +
		`"equipment":[{"item":"0x80000012","location":4194304}],"request":{"item":"0x80000012"}}`
	assert.Equal(t, want, stateJSON(t, state))
	assert.Equal(t, sim.GUID(bow), state.Objects[0].GUID, "the state itself is not sorted")
}

func TestStateJSONOfNothing(t *testing.T) {
	assert.Equal(t, `{"player":"0x00000000","objects":{},"lists":{},"equipment":[],"request":null}`,
		stateJSON(t, &sim.State{}))
}

func TestStateJSONSpellsWhatIsMissingAsNull(t *testing.T) {
	const secondStamp = sim.Fields(1 << 1)
	state := &sim.State{
		Objects: []sim.Object{
			{GUID: 1, Missing: ^sim.Fields(0)},
			{GUID: 2, Stack: 1, Velocity: [3]float32{float32(math.NaN()), float32(math.Inf(1))}, Missing: sim.FieldWielder | secondStamp},
		},
		Request: sim.Request{Outstanding: true},
		Missing: sim.FieldLists | sim.FieldEquipment | sim.FieldRequest,
	}
	want := `{"player":"0x00000000","objects":{` +
		`"0x00000001":{"container":null,"wielder":null,"location":null,"stack":null,"parent":null,"cell":null,` +
		`"origin":null,"rotation":null,"velocity":null,"state":null,"stamps":null},` +
		`"0x00000002":{"container":"0x00000000","wielder":null,"location":0,"stack":1,"parent":"0x00000000",` +
		`"cell":"0x00000000","origin":[0,0,0],"rotation":[1,0,0,0],"velocity":[null,null,0],"state":0,` +
		`"stamps":[0,null,0,0,0,0,0,0,0]}},"lists":null,"equipment":null,"request":null}`
	assert.Equal(t, want, stateJSON(t, state))
}
