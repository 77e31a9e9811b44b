package sim_test

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/sim"
)

func ExampleCore_Run() {
	core, _ := sim.New(sim.Config{})
	login, _ := sim.Inbound([]byte{0x46, 0xf7, 0, 0, 0x01, 0, 0, 0x50})
	fmt.Println(login)
	err := core.Run([]sim.Step{
		{Kind: sim.StepReset},
		{Kind: sim.StepState},
		{Kind: sim.StepAdvance, Length: 40 * time.Millisecond},
		{Kind: sim.StepIn, Message: login},
		{Kind: sim.StepEndFrame},
		{Kind: sim.StepState},
	}, func(r *sim.Report) { fmt.Println("step", r.Step, "player", r.Player) })
	if err != nil {
		panic(err)
	}
	// Output:
	// PlayerCreate guid=0x50000001
	// step 1 player 0x00000000
	// step 5 player 0x50000001
}
