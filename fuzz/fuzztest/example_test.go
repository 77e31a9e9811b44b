package fuzztest_test

import (
	"fmt"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz/fuzztest"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// The core, with a bug planted, stands in for a client of your own.
func ExampleSuite_Check() {
	suite := fuzztest.Suite{NewClient: func() (sim.Client, error) {
		return sim.New(sim.Config{Bugs: []string{"stale-wielder"}})
	}}
	log, err := corpus.OpenScenario("bow")
	if err != nil {
		panic(err)
	}
	failures, err := suite.Check(log)
	if err != nil {
		panic(err)
	}
	fmt.Println(failures[0].Cause)
	// Output: move-applied/PutObjInContainer/wielder
}

// In a test, draw from the generator inside rapid.Check, and assert a property of your own.
func ExampleSessions() {
	core, _ := sim.New(sim.Config{})
	session := fuzztest.Sessions(core.Hello(), replay.OrderLoss).Example(1)
	result, err := replay.Play(session.Log, core, replay.Options{KeepState: true})
	if err != nil {
		panic(err)
	}
	fmt.Println("order:", session.Log.Header.Order)
	fmt.Println("the player is known:", result.State.Object(result.State.Player) != nil)
	// Output:
	// order: loss
	// the player is known: true
}

// Any bytes make a session, so a fuzz target of your own can start with this call.
func ExampleFromBytes() {
	core, _ := sim.New(sim.Config{})
	session := fuzztest.FromBytes([]byte("any bytes at all"), core.Hello())
	result, err := replay.Play(session.Log, core, replay.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println("failed:", result.Failed())
	// Output: failed: false
}
