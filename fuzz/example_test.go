package fuzz_test

import (
	"context"
	"fmt"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const session = `{"acreplay": 1, "names": {"player": "0x50000001", "ring": "0x80000012", "door": "0x70000001"}}
{"t": 0.1, "in": "PlayerCreate guid=player"}
{"in": "CreateObject guid=player behavior=Player"}
{"in": "PlayerDescription items=ring"}
{"in": "CreateObject guid=ring container=player valid_locations=LeftFinger"}
{"t": 1, "in": "CreateObject guid=door cell=0xA9B4001F"}
{"t": 1.1, "in": "SetState guid=door state=4 stamp=1"}
{"t": 2, "out": "GetAndWieldItem item=ring location=LeftFinger"}
{"t": 2.1, "in": "WieldObject item=ring location=LeftFinger"}
{"t": 3, "out": "PutItemInContainer item=ring container=player"}
{"t": 3.1, "in": "PutObjInContainer item=ring container=player"}
`

// This client passes the log as it is, and fails when the door's state comes before the door.
func ExampleSearch() {
	log, err := replay.Parse("session.jsonl", []byte(session))
	if err != nil {
		panic(err)
	}
	result, err := fuzz.Search(context.Background(), fuzz.Config{
		NewClient: func() (sim.Client, error) { return sim.New(sim.Config{Bugs: []string{"drops-early-messages"}}) },
		Logs:      []*replay.Log{log},
		Runs:      200,
	})
	if err != nil {
		panic(err)
	}
	for _, c := range result.Cases {
		if c.Finding.GUID == 0x70000001 {
			fmt.Println(c.Finding.Rule, "in", c.Finding.Messages, "messages")
			break
		}
	}
	// Output: order-independent in 3 messages
}

func ExampleShrink() {
	log, err := replay.Parse("session.jsonl", []byte(session))
	if err != nil {
		panic(err)
	}
	core, _ := sim.New(sim.Config{Bugs: []string{"optimistic-wield"}})
	c, err := fuzz.Shrink(context.Background(), log, core, fuzz.ShrinkOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Println(c.Finding.Rule, "from", c.Before, "messages to", c.Finding.Messages)
	// Output: server-moves-items from 8 messages to 3
}
