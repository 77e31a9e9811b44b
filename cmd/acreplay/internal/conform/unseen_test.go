package conform

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// narrow is the core behind an adapter that reports only owners, and that may take each game event for one that it does not know.
type narrow struct {
	*sim.Core
	misreadsEvents bool
}

func (narrow) Hello() sim.Hello { return sim.Hello{Reports: sim.FieldContainer | sim.FieldWielder} }

func (c narrow) Run(steps []sim.Step, report func(*sim.Report)) error {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if m := step.Message; c.misreadsEvents && step.Kind == sim.StepIn && m.Wrapped {
			steps[i].Message = wire.NewStub(wire.In, true, 0, m.Recipient, m.Sequence, 0)
		}
	}
	return c.Core.Run(steps, func(r *sim.Report) {
		shown := sim.Report{Step: r.Step, State: sim.State{Player: r.Player}}
		for _, o := range c.State().Objects {
			shown.Objects = append(shown.Objects, sim.Object{GUID: o.GUID, Container: o.Container, Wielder: o.Wielder, Stack: 1})
		}
		report(&shown)
	})
}

func TestAClientThatMisreadsEveryGameEventFails(t *testing.T) { // VRD-11
	client := narrow{drive.CorrectCore(), true}
	findings, _, err := layoutCheck{branches: eventBranches}.run(client, playingOn(client), nil)
	require.NoError(t, err)
	var roots []string
	for _, f := range findings {
		roots = append(roots, f.Root)
	}
	assert.ElementsMatch(t, []string{"ignores/PutObjInContainer", "ignores/WieldObject", "ignores/PutObjectIn3D"}, roots)
}

func TestALayoutThatLeavesNoTraceIsNotPassed(t *testing.T) { // VRD-11
	findings, unseen, err := layoutCheck{branches: eventBranches}.run(narrow{drive.CorrectCore(), false}, playingOn(narrow{drive.CorrectCore(), false}), nil)
	require.NoError(t, err)
	assert.Empty(t, findings)
	assert.Equal(t, `some forms of ViewContents, CloseGroundContainer changed nothing in the client's state; add what they write to "reports"`, unseen)
}
