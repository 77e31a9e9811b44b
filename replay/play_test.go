package replay_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const unwieldLog = `{"acreplay": 1, "names": {"player": "0x50000001", "ring": "0x80000012"}}
{"t": 0.1, "in": "PlayerCreate guid=player"}
{"in": "CreateObject guid=player behavior=Player"}
{"in": "PlayerDescription equipment=ring:LeftFinger:0"}
{"in": "CreateObject guid=ring wielder=player location=LeftFinger valid_locations=LeftFinger"}
{"t": 1, "out": "PutItemInContainer item=ring container=player"}
{"t": 1.2, "in": "PutObjInContainer item=ring container=player"}
`

func ExamplePlay() {
	log, err := replay.Parse("unwield.jsonl", []byte(unwieldLog))
	if err != nil {
		panic(err)
	}
	core, _ := sim.New(sim.Config{Bugs: []string{"stale-wielder"}})
	result, err := replay.Play(log, core, replay.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.MessagesIn, "in,", result.MessagesOut, "out")
	for _, f := range result.Findings {
		fmt.Println(f.Level, f.GUID, f.Cause)
	}
	// Output:
	// 5 in, 1 out
	// error 0x80000012 move-applied/PutObjInContainer/wielder
}

func ExampleStateAt() {
	log, err := replay.Parse("unwield.jsonl", []byte(unwieldLog))
	if err != nil {
		panic(err)
	}
	core, _ := sim.New(sim.Config{})
	for _, at := range []time.Duration{time.Second, 2 * time.Second} {
		state, err := replay.StateAt(log, core, at, replay.Options{})
		if err != nil {
			panic(err)
		}
		fmt.Println(at, "container", state.Object(0x80000012).Container, "waiting", state.Request.Outstanding)
	}
	// Output:
	// 1s container 0x00000000 waiting true
	// 2s container 0x50000001 waiting false
}

func parseAndCore(t *testing.T, text string) (*replay.Log, *sim.Core) {
	log, err := replay.Parse("test.jsonl", []byte(text))
	require.NoError(t, err)
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	return log, core
}

func TestStateAtAnyTime(t *testing.T) {
	const removed = unwieldLog + `{"t": 2, "in": "InventoryRemoveObject item=ring"}` + "\n"
	for name, text := range map[string]string{"default frames": removed, "marked frames": removed + `{"t": 30, "frame": 750}`} {
		t.Run(name, func(t *testing.T) {
			log, core := parseAndCore(t, text)
			for at, objects := range map[time.Duration]int{
				0: 0, 100*time.Millisecond - 1: 0, 100 * time.Millisecond: 2,
				// The ring expires at the first tick more than 25 s after its removal.
				27 * time.Second: 2, 27039 * time.Millisecond: 2, 27040 * time.Millisecond: 1, time.Hour: 1,
			} {
				state, err := replay.StateAt(log, core, at, replay.Options{})
				require.NoError(t, err)
				assert.Len(t, state.Objects, objects, "at %v", at)
			}
			_, err := replay.StateAt(log, core, -1, replay.Options{})
			assert.ErrorContains(t, err, "before the start")
		})
	}
}

func TestTheClosingSilenceIsNoPartOfTheState(t *testing.T) {
	log, core := parseAndCore(t, unwieldLog+`{"t": 2, "in": "InventoryRemoveObject item=ring"}`)
	result, err := replay.Play(log, core, replay.Options{KeepState: true})
	require.NoError(t, err)
	assert.NotNil(t, result.State.Object(0x80000012))
	assert.Equal(t, 2*time.Second, result.Duration)
}

func TestAFrameIsInputsAdvanceMessagesAndEnd(t *testing.T) {
	header, _, _ := strings.Cut(unwieldLog, "\n")
	log, core := parseAndCore(t, header+`
{"t": 0.01, "in": "PlayerCreate guid=player"}
{"t": 0.02, "out": "LoginComplete"}
{"t": 0.03, "input": {"kind": "use", "item": "ring"}}
{"t": 0.04, "in": "CreateObject guid=player"}`)
	var kinds []sim.StepKind
	_, err := replay.Play(log, core, replay.Options{Watch: func(_ time.Duration, step *sim.Step, _ *sim.Report) { kinds = append(kinds, step.Kind) }})
	require.NoError(t, err)
	assert.Equal(t, []sim.StepKind{sim.StepReset, sim.StepInput, sim.StepAdvance, sim.StepIn, sim.StepOut, sim.StepIn, sim.StepEndFrame}, kinds)
}

func TestAHostileLogIsNeverJudgedAsQuiet(t *testing.T) {
	log, core := parseAndCore(t, unwieldLog+`{"out": "DropItem item=ring"}`+"\n"+`{"t": 9, "in": "CharacterLogOff"}`)
	for order, findings := range map[replay.Order]int{"": 1, replay.OrderHostile: 0} {
		log.Header.Order = order
		result, err := replay.Play(log, core, replay.Options{})
		require.NoError(t, err)
		assert.Len(t, result.Findings, findings, order)
	}
}
