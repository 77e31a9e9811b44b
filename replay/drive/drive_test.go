package drive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

func TestAPanicInTheObserverIsNotTheClientsFailure(t *testing.T) {
	steps := []sim.Step{{Kind: sim.StepReset}, {Kind: sim.StepState}}
	assert.PanicsWithValue(t, "ours", func() {
		_ = drive.New(drive.CorrectCore()).Run(steps, drive.Func(func(*sim.Report) { panic("ours") }))
	})
}
