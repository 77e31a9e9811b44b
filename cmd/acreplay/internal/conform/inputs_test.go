package conform

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
)

func TestEachInputCheckFailsAClientThatIgnoresItsInput(t *testing.T) { // VRD-12
	for _, check := range inputChecks {
		t.Run(check.name(), func(t *testing.T) {
			log, err := check.log()
			require.NoError(t, err)
			client := simtest.Foreign(drive.CorrectCore(), 0)
			client.Greeting.Reports, client.Greeting.Inputs = sim.FieldSent, []sim.InputKind{check.kind}
			require.Empty(t, check.needs(client.Greeting))
			result, err := replay.Play(log, client, replay.Options{})
			require.NoError(t, err)
			assert.Empty(t, faults(result))

			client.Rewrite = simtest.Ignore(check.kind)
			result, err = replay.Play(log, client, replay.Options{})
			require.NoError(t, err)
			require.NotEmpty(t, faults(result))
			assert.Regexp(t, `^sent-as-due/\w+/missing$`, result.Findings[0].Cause)
		})
	}
}

func TestAnInputCheckSaysWhatHelloLacks(t *testing.T) {
	check := inputCheck{kind: sim.InputAttack}
	assert.Equal(t, `hello must add "inputs": attack; "reports": sent`, check.needs(sim.Hello{}))
}
