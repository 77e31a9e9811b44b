package conform

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// unsetFields names the fields of a struct that are zero in all of the values.
func unsetFields[T any](values ...T) (names []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		if !slices.ContainsFunc(values, func(v T) bool { return !reflect.ValueOf(v).FieldByIndex(field.Index).IsZero() }) {
			names = append(names, field.Name)
		}
	}
	return names
}

func TestEveryOptionalFieldIsSent(t *testing.T) { // VRD-8
	var weenies []wire.WeenieDesc
	var physics []wire.PhysicsDesc
	var properties []wire.Properties
	var qualities []wire.Qualities
	var options []wire.PlayerOptions
	for _, check := range layoutChecks {
		for _, b := range check.branches() {
			m, err := wire.Decode(wire.In, new(wire.Build(b.body, player, 1)).Bytes())
			require.NoError(t, err, b.name)
			switch body := m.Body.(type) {
			case *wire.CreateObject:
				weenies, physics = append(weenies, body.Weenie), append(physics, body.Physics)
			case *wire.PlayerDescription:
				properties, qualities, options = append(properties, body.Properties), append(qualities, body.Qualities), append(options, body.Options)
			}
		}
	}
	// What is left is on the wire in every message, or is no field of it.
	assert.Equal(t, []string{"ItemType", "RetailPacking"}, unsetFields(weenies...))
	assert.Equal(t, []string{"State", "Autonomous", "Stamps"}, unsetFields(physics...))
	assert.Empty(t, unsetFields(properties...))
	assert.Empty(t, unsetFields(qualities...))
	assert.Equal(t, []string{"Options", "Options2", "WindowsVersion"}, unsetFields(options...))
}

// picky is the core behind a parser that turns some messages down.
type picky struct {
	cutDown
	rejects func(*wire.Message) bool
}

func (p picky) Run(steps []sim.Step, report func(*sim.Report)) error {
	return p.cutDown.Run(steps, func(r *sim.Report) {
		if r.Step > 0 && steps[r.Step-1].Kind == sim.StepIn && p.rejects(steps[r.Step-1].Message) {
			r.Unparsed = []sim.Message{steps[r.Step-1].Message}
		}
		report(r)
	})
}

func TestALayoutsFindingNamesTheBranch(t *testing.T) {
	client := picky{cutDown{Client: drive.CorrectCore(), hello: sim.Hello{Reports: sim.FieldContainer}}, func(m *wire.Message) bool {
		return m.Description() != nil && m.Description().Weenie.House != nil
	}}
	findings, _, err := layoutCheck{branches: descriptionBranches}.run(client, playingOn(client), nil)
	require.NoError(t, err)
	require.Len(t, findings, 1)
	assert.Equal(t, "unparsed/CreateObject/message", findings[0].Cause)
	assert.Contains(t, findings[0].Message, "CreateObject with House; or every field of WeenieDesc")
}

func TestALayoutsFindingHasTheBytesOfTheMessageThatWentWrong(t *testing.T) {
	var rejected []string
	client := picky{cutDown{Client: drive.CorrectCore(), hello: sim.Hello{Reports: sim.FieldContainer}}, func(m *wire.Message) bool {
		isItem := m.Description() != nil && m.Subject != player
		if isItem {
			rejected = append(rejected, fmt.Sprintf("bytes: %x", m.Bytes()))
		}
		return isItem
	}}
	for _, check := range layoutChecks {
		findings, _, err := check.run(client, playingOn(client), nil)
		require.NoError(t, err)
		for _, f := range findings {
			_, bytes, _ := strings.Cut(f.Message, "\n")
			assert.True(t, slices.Contains(rejected, bytes), "%s: %s", check.name, f.Message)
		}
	}
	assert.NotEmpty(t, rejected)
}

func playingOn(client sim.Client) func(*replay.Log) (*replay.Result, error) {
	return func(log *replay.Log) (*replay.Result, error) { return replay.Play(log, client, replay.Options{}) }
}
