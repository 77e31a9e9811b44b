package protocol_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

func TestLargeWholeStatesLoseNoChange(t *testing.T) {
	const fillers, item, pack = 300, 1000, 1001
	var resting strings.Builder
	for g := 1; g <= fillers; g++ {
		fmt.Fprintf(&resting, `,"%d":{"stack":1}`, g)
	}
	const one, two, listed = `,"1000":{"stack":1}`, `,"1000":{"stack":2}`, `"1001":{"items":[1000]}`
	states := []struct {
		name, object, lists string
		// stack is the item's, or 0 if it is unknown, and given is how many objects the report has.
		stack uint32
		given int
	}{
		{"the first", one, listed, 1, fillers + 1},
		{"the same", one, listed, 1, 0},
		{"a change", two, listed, 2, 1},
		{"an object goes", "", listed, 0, fillers},
		{"it comes back as it was", two, listed, 2, 1},
		{"a list goes", two, "", 2, fillers + 1},
		{"the list comes back", two, listed, 2, 0},
	}
	answers, steps := protocol.Answers{Reports: protocol.Plain}, []sim.Step{{Kind: sim.StepState}}
	var state mirror.Mirror
	state.Reset(protocol.Plain)
	for _, s := range slices.Concat(states, states) {
		if s.name == states[0].name {
			answers.Begin(false)
		}
		line := fmt.Sprintf(`{"states":[{"objects":{%s%s},"lists":{%s}}]}`, resting.String()[1:], s.object, s.lists)
		reports, err := answers.Read([]byte(line), steps, 0, 1)
		require.NoError(t, err, s.name)
		state.Apply(&reports[0])
		var stack uint32
		if o := state.Get(item); o != nil {
			stack = o.Stack
		}
		assert.Equal(t, s.stack, stack, s.name)
		assert.Equal(t, s.lists != "", state.Listed(item, pack), s.name)
		assert.NotNil(t, state.Get(fillers), s.name)
		assert.Len(t, reports[0].Objects, s.given, s.name)
	}
}
